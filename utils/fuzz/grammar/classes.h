struct Random {
  unsigned state;
  explicit Random(unsigned seed) : state(seed * 77 + 1) {}
  unsigned next() { return state = state * 1664525 + 1013904223; }
};
struct Preset {
  unsigned value = 3;
};
struct Ramp {
  unsigned row[ROW];
  explicit Ramp(unsigned first) { ramp(row, first); }
  unsigned &operator[](int at) { return row[at]; }
};
struct Memo {
  mutable unsigned hits;
  unsigned get(unsigned key) const { return hits += key | 1; }
};
struct Heir : pair {
  unsigned z;
};
template <class Base> struct Derived : Base {
  using Base::Base;
};

// A copy of its bytes still points to the original.
struct Anchored {
  unsigned value, *self;
  explicit Anchored(unsigned first) : value(first), self(&value) {}
};

// Each of these reaches other memory in a way that its user's text does not
// show.
struct Guard {
  unsigned *to, value = 5;
  explicit Guard(unsigned *to) : to(to) {}
  ~Guard() { *to = *to * 3 + value; }
};
struct Ticket {
  unsigned *from, value = ++*from;
};
struct Copied {
  unsigned *to;
  Copied(unsigned *to) : to(to) {}
  Copied(const Copied &other) : to(other.to) { *to += 7; }
};
struct Tap {
  unsigned &to;
  explicit operator unsigned() const { return to++; }
};
struct Countdown {
  unsigned *steps, left = 2;
  Countdown begin() const { return *this; }
  unsigned end() const { return 0; }
  bool operator!=(unsigned last) const { return left != last; }
  unsigned operator*() const { return left; }
  void operator++() { --left, ++*steps; }
};
struct Witness {
  const unsigned &seen;
  ~Witness() { keep(seen); }
};
struct Range {
  const unsigned *first, *last;
  const unsigned *begin() const { return first; }
  const unsigned *end() const { return last; }
};
struct Sized : Range {
  const unsigned *data() const { return first; }
  size_t size() const { return last - first; }
};
struct Span {
  unsigned *data;
  unsigned &operator()(int at) const { return data[at]; }
};

inline unsigned twice(unsigned &x) { return x = 2 * x + 1; }
inline unsigned by_value(Copied first) { return *Copied(first).to; }
inline const unsigned &larger(const unsigned &a, const unsigned &b) {
  return a < b ? b : a;
}

template <class Body> void each_gang(int count, Body body) {
#pragma acc parallel loop gang
  for (int k = 0; k < count; k++)
    body(k);
}
#pragma acc routine worker
template <class Body> void each_worker(int count, Body body) {
#pragma acc loop worker
  for (int k = 0; k < count; k++)
    body(k);
}
#pragma acc routine vector
template <class Body> void each_vector(int count, const Body &body) {
#pragma acc loop vector
  for (int k = 0; k < count; k++)
    body(k);
}
