// Objects that the threads of a team share, and code that one runs for all.
#ifndef ACC2CUDA_DEVICE_OBJECTS_CUH
#define ACC2CUDA_DEVICE_OBJECTS_CUH

#include <acc2cuda/device/atomics.cuh>
#include <acc2cuda/device/teams.cuh>

namespace acc::detail {
struct place {
  void *address;
};

/// How a T is taken to be copied. A scalar goes by value, since a reference to
/// `const` cannot name a `volatile` one.
template <class T, bool = is_number<T>> struct source : holder<const T &> {};
template <class T> struct source<T, true> : holder<T> {};
template <class T> struct source<T *, false> : holder<T *> {};
} // namespace acc::detail

__device__ __forceinline__ void *operator new(size_t, acc::detail::place at) {
  return at.address;
}

#if !defined(__NVCC__) && !defined(ACC2CUDA_WITH_LIBRARIES)
// Only these forms put no count before an array.
__device__ inline void *operator new(size_t, void *place) noexcept {
  return place;
}
__device__ inline void *operator new[](size_t, void *place) noexcept {
  return place;
}
#endif

namespace acc {

/// A team of one.
struct thread {
  __device__ __forceinline__ static unsigned size() { return 1; }
  __device__ __forceinline__ static unsigned rank() { return 0; }
};
template <> __device__ __forceinline__ void sync<thread>() {}

/// Room for an object that has a constructor, which `__shared__` does not run.
template <class T> struct room {
  alignas(T) char bytes[sizeof(T)];
  __device__ __forceinline__ T &object() { return *(T *)bytes; }
};

/// An array, for `::new` to construct as one object.
template <class Array> struct array_object {
  Array elements;
};

/// Where `::new` constructs \p object, which has room but no value yet.
template <class T> __device__ __forceinline__ void *at(T &object) {
  return (void *)&(const volatile char &)object;
}

/// Assignment that also takes an array or a list in braces.
template <class T>
__device__ __forceinline__ T &
initialize(T &x, typename detail::source<T>::type value) {
  __builtin_memcpy(at(x), at(value), sizeof(T));
  return x;
}

/// The team copies `n` elements, and waits until all are there.
template <class Team, class T>
__device__ __forceinline__ void copy(T *to, const T *from, long long n) {
  for (long long k = Team::rank(); k < n; k += Team::size())
    initialize(to[k], from[k]);
  sync<Team>();
}

namespace detail {

template <class Team, class T, class Evaluate>
__device__ __forceinline__ T once(Evaluate evaluate, holder<T>) {
  room<T> result{};
  if (Team::rank() == 0)
    new (place{&result}) T(evaluate());
  broadcast<Team>(result);
  return result.object();
}

template <class Team, class T, class Evaluate>
__device__ __forceinline__ T &once(Evaluate evaluate, holder<T &>) {
  return *once<Team>([&] { return &evaluate(); }, holder<T *>());
}

template <class Team, class Evaluate>
__device__ __forceinline__ void once(Evaluate evaluate, holder<void>) {
  if (Team::rank() == 0)
    evaluate();
  sync<Team>();
}

template <class T> __device__ __forceinline__ void destroy(T &object) {
  object.~T();
}
template <class T, size_t Length>
__device__ void destroy(T (&objects)[Length]) {
  for (size_t i = Length; i > 0; --i)
    destroy(objects[i - 1]);
}

/// Runs \p action when its scope ends, after a result has been made.
template <class Action> struct finally {
  Action action;
  __device__ __forceinline__ ~finally() { action(); }
};
template <class Action>
__device__ __forceinline__ finally<Action> defer(Action action) {
  return {action};
}

} // namespace detail

/// The first thread evaluates an expression with side effects; all get its
/// value, and what it leaves in the variables \p changed.
template <class Team, class Evaluate, class... Changed>
__device__ __forceinline__ decltype(auto) once(Evaluate evaluate,
                                               Changed &...changed) {
  sync<Team>();
  const auto end = detail::defer([&] { (broadcast<Team>(changed), ...); });
  return detail::once<Team>(evaluate, detail::holder<decltype(evaluate())>());
}

/// All threads evaluate an expression, with a barrier on either side.
template <class Team, class Evaluate>
__device__ __forceinline__ decltype(auto) fenced(Evaluate evaluate) {
  sync<Team>();
  const auto end = detail::defer([] { sync<Team>(); });
  return evaluate();
}

/// Returns \p value once all threads have theirs.
template <class Team, class T> __device__ __forceinline__ T synced(T value) {
  sync<Team>();
  return value;
}

/// The first thread runs \p action when the result's scope ends.
template <class Team, class Action>
__device__ __forceinline__ auto at_end(Action action) {
  return detail::defer([action] { once<Team>(action); });
}

/// Destroys a team's object once, when the scope ends.
template <class Team, class T> class destroyer {
  T &object;

public:
  __device__ __forceinline__ explicit destroyer(const T &x)
      : object(const_cast<T &>(x)) {}
  __device__ __forceinline__ ~destroyer() {
    once<Team>([&] { detail::destroy(object); });
  }
};

/// Starts a routine that was translated for a block of one thread.
__device__ __forceinline__ void require_one_thread() {
  if (block::size() > 1) {
    printf("acc2cuda: a routine that needs a gang of one thread was called by "
           "more\n");
    __trap();
  }
}

/// Constructs a team's object now and destroys it with the scope, once each.
template <class Team, class T> class lifetime {
  T &object;

public:
  template <class Make>
  __device__ __forceinline__ lifetime(T &at, Make make) : object(at) {
    once<Team>([&] { new (detail::place{&object}) T(make()); });
  }
  __device__ __forceinline__ ~lifetime() {
    once<Team>([&] { object.~T(); });
  }
};

/// An iteration's own copy of a variable that is read after the loop. It is
/// stored only by the iterations that change it.
template <class T> class write_back {
  T &original;
  const T before;

public:
  T value;

  __device__ __forceinline__ explicit write_back(T &x)
      : original(x), before(atomic_read(x)), value(before) {}
  __device__ __forceinline__ ~write_back() {
    // By its bits, as a NaN differs from itself and -0.0 equals 0.0.
    bool changed = false;
    for (size_t i = 0; i < sizeof(T); ++i)
      changed |= ((const char *)&value)[i] != ((const char *)&before)[i];
    if (changed)
      atomic_write(original, value);
  }
};

} // namespace acc

#endif
