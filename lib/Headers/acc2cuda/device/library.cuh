// Comes before the libraries that a .cu includes, and gives their code what the
// C and C++ run-time libraries give it on the host.
#ifndef ACC2CUDA_DEVICE_LIBRARY_CUH
#define ACC2CUDA_DEVICE_LIBRARY_CUH

#include <acc2cuda/device.cuh>
#include <acc2cuda/device/complex.cuh>
#include <acc2cuda/device/extras.cuh>
#include <acc2cuda/device/positions.cuh>

#ifdef __NVCC__

// nvcc compiles the standard library's constexpr functions, which call these.
extern "C" {
__host__ __device__ inline void *memmove(void *to, const void *from,
                                         size_t bytes) noexcept {
  return acc::memmove(to, from, bytes);
}
__host__ __device__ inline int memcmp(const void *a, const void *b,
                                      size_t bytes) noexcept {
  return acc::memcmp(a, b, bytes);
}
__host__ __device__ inline size_t strlen(const char *text) noexcept {
  return acc::strlen(text);
}
}

#define ACC2CUDA_THROWS(name, function, ...)                                   \
  __host__ __device__ inline void function(__VA_ARGS__) {                      \
    printf("acc2cuda: device code would throw std::" #name "\n");              \
    acc::abort();                                                              \
  }
namespace std {
ACC2CUDA_THROWS(length_error, __throw_length_error, const char *)
ACC2CUDA_THROWS(out_of_range, __throw_out_of_range, const char *)
ACC2CUDA_THROWS(out_of_range, __throw_out_of_range_fmt, const char *, ...)
} // namespace std
#undef ACC2CUDA_THROWS

#else

// A library is read as the host reads it, but for the host's vector
// instructions.
#undef __CUDA__
#undef __CUDA_ARCH__
#undef __NVPTX__
#undef __MMX__
#undef __SSE__
#undef __SSE2__
// Eigen's solvers have x86 assembly, unless these turn it off.
#ifndef EIGEN_NO_CPUID
#define EIGEN_NO_CPUID
#endif
#ifndef EIGEN_ASM_COMMENT
#define EIGEN_ASM_COMMENT(text)
#endif
// What is for the host alone is dropped with its `if`.
#define __builtin_is_device_code() 1
// Nothing may be left to libstdc++.so.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE (-1)

extern "C" __device__ void __assertfail(const char *message, const char *file,
                                        unsigned line, const char *function,
                                        size_t character_size);

// What the `atomic` constructs in a library become. Its functions count as the
// host's, and so cannot call the helpers themselves.
namespace acc::library {

template <class Op, class T, class V = int>
__host__ __device__ auto fetch(Op, T &x, V v = 1) {
  return atomic_fetch<Op>(x, v);
}
template <class Op, class T, class V = int>
__host__ __device__ auto update(Op, T &x, V v = 1) {
  return atomic_update<Op>(x, v);
}
template <class T, class V> __host__ __device__ auto exchange(T &x, V v) {
  return atomic_exchange(x, v);
}
template <class T> __host__ __device__ auto read(const T &x) {
  return atomic_read(x);
}
template <class Op> __host__ __device__ reversed<Op> reverse(Op) { return {}; }
void unreadable_atomic();

} // namespace acc::library

// Each of these takes the symbol of the function that it stands in for.
namespace acc::runtime {

#define ACC2CUDA_SYMBOL(symbol, ...)                                           \
  __device__ inline __VA_ARGS__ __asm__(#symbol);                              \
  __device__ inline __VA_ARGS__

ACC2CUDA_SYMBOL(strlen, size_t length(const char *text)) {
  return strlen(text);
}
ACC2CUDA_SYMBOL(strcmp, int compare(const char *a, const char *b)) {
  return strcmp(a, b);
}
ACC2CUDA_SYMBOL(memcmp, int compare(const void *a, const void *b, size_t n)) {
  return memcmp(a, b, n);
}
ACC2CUDA_SYMBOL(memchr, const void *find(const void *in, int c, size_t n)) {
  for (const char *at = (const char *)in; n > 0; ++at, --n)
    if (*at == char(c))
      return at;
  return nullptr;
}
ACC2CUDA_SYMBOL(__assert_fail, void fail(const char *test, const char *file,
                                         unsigned line, const char *function)) {
  __assertfail(test, file, line, function, 1);
}

// clang-format off
#define ACC2CUDA_POSITION(name) \
  ACC2CUDA_SYMBOL(__pgi_##name, int name()) { return acc::name(); }
ACC2CUDA_POSITION(gangidx)   ACC2CUDA_POSITION(numgangs)
ACC2CUDA_POSITION(workeridx) ACC2CUDA_POSITION(numworkers)
ACC2CUDA_POSITION(vectoridx) ACC2CUDA_POSITION(vectorlength)
#undef ACC2CUDA_POSITION
#define ACC2CUDA_POSITION(name) \
  ACC2CUDA_SYMBOL(__pgi_##name, int name(int axis)) { return acc::name(axis); }
ACC2CUDA_POSITION(blockidx)  ACC2CUDA_POSITION(numblocks)
ACC2CUDA_POSITION(threadidx) ACC2CUDA_POSITION(numthreads)
#undef ACC2CUDA_POSITION
// clang-format on

// <complex.h>, on which std::complex is built.

#define ACC2CUDA_COMPLEX_OF(T, symbol, name)                                   \
  ACC2CUDA_SYMBOL(symbol, __complex__ T of_##symbol(__complex__ T z)) {        \
    const complex<T> result =                                                  \
        complex_math::name(complex<T>(__real__ z, __imag__ z));                \
    return __builtin_complex(result.re, result.im);                            \
  }
#define ACC2CUDA_COMPLEX(name)                                                 \
  ACC2CUDA_COMPLEX_OF(double, c##name, name)                                   \
  ACC2CUDA_COMPLEX_OF(float, c##name##f, name)
    // clang-format off
ACC2CUDA_COMPLEX(exp)   ACC2CUDA_COMPLEX(log)   ACC2CUDA_COMPLEX(sqrt)
ACC2CUDA_COMPLEX(sin)   ACC2CUDA_COMPLEX(cos)   ACC2CUDA_COMPLEX(tan)
ACC2CUDA_COMPLEX(sinh)  ACC2CUDA_COMPLEX(cosh)  ACC2CUDA_COMPLEX(tanh)
ACC2CUDA_COMPLEX(asin)  ACC2CUDA_COMPLEX(acos)  ACC2CUDA_COMPLEX(atan)
ACC2CUDA_COMPLEX(asinh) ACC2CUDA_COMPLEX(acosh) ACC2CUDA_COMPLEX(atanh)
ACC2CUDA_COMPLEX(proj);
// clang-format on

#define ACC2CUDA_COMPLEX_REST(T, f)                                            \
  ACC2CUDA_SYMBOL(cabs##f, T length(__complex__ T z)) {                        \
    return hypot(__real__ z, __imag__ z);                                      \
  }                                                                            \
  ACC2CUDA_SYMBOL(carg##f, T angle(__complex__ T z)) {                         \
    return atan2(__imag__ z, __real__ z);                                      \
  }                                                                            \
  ACC2CUDA_SYMBOL(cpow##f,                                                     \
                  __complex__ T power(__complex__ T z, __complex__ T w)) {     \
    const complex<T> result =                                                  \
        complex_math::pow(complex<T>(__real__ z, __imag__ z),                  \
                          complex<T>(__real__ w, __imag__ w));                 \
    return __builtin_complex(result.re, result.im);                            \
  }
ACC2CUDA_COMPLEX_REST(double, )
ACC2CUDA_COMPLEX_REST(float, f)
#undef ACC2CUDA_COMPLEX_REST
#undef ACC2CUDA_COMPLEX
#undef ACC2CUDA_COMPLEX_OF

// operator new and operator delete, in their plain, sized and aligned forms.

ACC2CUDA_SYMBOL(_ZnwmRKSt9nothrow_t, void *request(size_t n, const void *)) {
  return malloc(n ? n : 1);
}
ACC2CUDA_SYMBOL(_Znwm, void *allocate(size_t bytes)) {
  if (void *memory = request(bytes, nullptr))
    return memory;
  printf("acc2cuda: device code would throw std::bad_alloc\n");
  abort();
}
ACC2CUDA_SYMBOL(_Znam, void *allocate_array(size_t n)) { return allocate(n); }
ACC2CUDA_SYMBOL(_ZdlPv, void release(void *memory)) { free(memory); }
ACC2CUDA_SYMBOL(_ZdaPv, void release_array(void *memory)) { free(memory); }
ACC2CUDA_SYMBOL(_ZdlPvm, void release(void *memory, size_t)) { free(memory); }
ACC2CUDA_SYMBOL(_ZdaPvm, void release_array(void *memory, size_t)) {
  free(memory);
}
ACC2CUDA_SYMBOL(_ZnwmSt11align_val_t,
                void *allocate(size_t bytes, size_t alignment)) {
  char *start = (char *)allocate(bytes + alignment);
  char *object = start + (alignment - uintptr_t(start) % alignment);
  ((void **)object)[-1] = start;
  return object;
}
ACC2CUDA_SYMBOL(_ZdlPvmSt11align_val_t,
                void release(void *object, size_t, size_t)) {
  free(((void **)object)[-1]);
}

/// A node of std::map and std::set.
struct tree_node {
  bool is_black;
  const tree_node *parent, *child[2];
};

/// The next node in order if \p side is 1, the one before if it is 0. The
/// header is the parent of the root, and stands for the end.
__device__ inline const tree_node *neighbour(const tree_node *at, int side) {
  if (side == 0 && !at->is_black && at->parent->parent == at)
    return at->child[1];
  if (at->child[side]) {
    for (at = at->child[side]; at->child[!side];)
      at = at->child[!side];
    return at;
  }
  const tree_node *above = at->parent;
  for (; at == above->child[side]; above = above->parent)
    at = above;
  return side == 1 && at->child[1] == above ? at : above;
}
#define ACC2CUDA_STEP(symbol, name, side)                                      \
  ACC2CUDA_SYMBOL(symbol, const tree_node *name(const tree_node *at)) {        \
    return neighbour(at, side);                                                \
  }
ACC2CUDA_STEP(_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base, next, 1)
ACC2CUDA_STEP(_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base, previous, 0)
ACC2CUDA_STEP(_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base, next_const, 1)
ACC2CUDA_STEP(_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base, previous_const,
              0)
#undef ACC2CUDA_STEP
#undef ACC2CUDA_SYMBOL

} // namespace acc::runtime

#endif
#endif
