// Members of dependent bases, static data, closures that hold `this`, and the
// overloads that the host chose.
// RUN: %{emulated} && %t
// RUN: %{cuda} | FileCheck %s
// RUN: %{nvcc}
#include <cmath>
#include <cstdio>

// Without `std::`, this is C's function of a double.
// CHECK: return exp(double(x));
template <class T> double grow(T x) { return exp(x); }

struct Physics {
  static const double Gravity;
  static double weight(double mass) { return mass * Gravity; }
};
const double Physics::Gravity = 10;

template <class T> struct Base {
  typedef T Value;
  T gain = 2;
  T doubled() const { return 2 * gain; }
};

template <class T> struct Derived : Base<T> {
  using Base<T>::gain;
  using Base<T>::doubled;
  using typename Base<T>::Value;

  T sum() {
    T total = 0;
    // CHECK: Derived<double> *self;
    auto scaled = [this](int i) { return gain * i; };
#pragma acc parallel loop copyin(this[0 : 1]) reduction(+ : total)
    for (int i = 0; i < 3; i++) {
      // CHECK: self->doubled() + self->Base<T>::doubled()
      Value value = doubled() + Base<T>::doubled();
      total += value + scaled(i) + Physics::weight(1);
    }
    return total;
  }
};

int main() {
  Derived<double> object;
  double grown = 0;
#pragma acc serial copy(grown)
  grown = grow(0.1f) + grow(1);
  if (object.sum() != 60 || std::fabs(grown - grow(0.1f) - grow(1)) > 1e-14)
    return std::printf("%g and %.17g\n", object.sum(), grown);
}
