/* What translated host code computes by itself, without the runtime. */
#ifndef ACC2CUDA_HOST_H
#define ACC2CUDA_HOST_H

/* The runtime's structs keep their layout under -fpack-struct. */
#pragma pack(push, 16)
#include <acc2cuda/runtime.h>
#pragma pack(pop)
#ifdef __cplusplus
#include <acc2cuda/restrict.h>
#endif

#define ACC2CUDA_HELPER static __inline__ __attribute__((unused, always_inline))

/* Trip counts, as acc::trips_below and its kin compute them on the device. */

#define ACC2CUDA_TRIPS(low, compare, high, strict, step)                       \
  __extension__({                                                              \
    const __typeof__((low) + (high)) acc2cuda_low = (low),                     \
                                     acc2cuda_high = (high);                   \
    acc2cuda_low compare acc2cuda_high                                         \
        ? (long long)(((unsigned long long)acc2cuda_high -                     \
                       (unsigned long long)acc2cuda_low - (strict)) /          \
                          (unsigned long long)(step) +                         \
                      1)                                                       \
        : 0;                                                                   \
  })
#define acc2cuda_trips_below(start, limit, step)                               \
  ACC2CUDA_TRIPS(start, <, limit, 1, step)
#define acc2cuda_trips_up_to(start, limit, step)                               \
  ACC2CUDA_TRIPS(start, <=, limit, 0, step)
#define acc2cuda_trips_above(start, limit, step)                               \
  ACC2CUDA_TRIPS(limit, <, start, 1, step)
#define acc2cuda_trips_down_to(start, limit, step)                             \
  ACC2CUDA_TRIPS(limit, <=, start, 0, step)

/* For limits that are not integers. The program may not link libm. */
ACC2CUDA_HELPER long long acc2cuda_floor(double x) {
  return (long long)x - ((double)(long long)x > x);
}
ACC2CUDA_HELPER long long acc2cuda_ceil(double x) {
  return -acc2cuda_floor(-x);
}

ACC2CUDA_HELPER long long acc2cuda_min(long long a, long long b) {
  return a < b ? a : b;
}
ACC2CUDA_HELPER long long acc2cuda_max(long long a, long long b) {
  return a > b ? a : b;
}

/* Whether a[a_first..a_last] and b[b_first..b_last] share no byte. */
#define ACC2CUDA_DISJOINT(a, a_first, a_last, b, b_first, b_last)              \
  ((__UINTPTR_TYPE__)((a) + (a_last) + 1) <=                                   \
       (__UINTPTR_TYPE__)((b) + (b_first)) ||                                  \
   (__UINTPTR_TYPE__)((b) + (b_last) + 1) <=                                   \
       (__UINTPTR_TYPE__)((a) + (a_first)))

/* The same for many pointers. `space` is 0 if what is touched is not known, and
 * else tells host addresses from the device's. */
typedef struct {
  acc2cuda_address base;
  __UINTPTR_TYPE__ begin, end;
  int empty, space, written;
} acc2cuda_range;
#define ACC2CUDA_RANGE(a, first, last, empty, space, written)                  \
  {(acc2cuda_address)(a),                                                      \
   (__UINTPTR_TYPE__)((a) + (first)),                                          \
   (__UINTPTR_TYPE__)((a) + (last) + 1),                                       \
   empty,                                                                      \
   space,                                                                      \
   written}

/* Whether no range that is written meets another. */
ACC2CUDA_HELPER int acc2cuda_all_apart(acc2cuda_region *region,
                                       const acc2cuda_range *ranges,
                                       int count) {
  const acc2cuda_range *a, *b;
  for (a = ranges; a != ranges + count; ++a)
    for (b = ranges; b != a; ++b)
      if ((a->written || b->written) && !a->empty && !b->empty &&
          !(a->space && a->space == b->space &&
            (a->end <= b->begin || b->end <= a->begin)) &&
          !acc2cuda_separate(region, a->base, b->base))
        return 0;
  return 1;
}

/* Whether the device has a[first..last]. */
#define ACC2CUDA_MAPPED(region, a, first, last)                                \
  ((last) < (first) ||                                                         \
   acc2cuda_is_mapped(region, (a) + (first),                                   \
                      ((last) - (first) + 1) * sizeof *(a)))

/* Whether a scalar is no part of anything larger that the device has. */
ACC2CUDA_HELPER int acc2cuda_is_alone(acc2cuda_region *region,
                                      acc2cuda_address scalar,
                                      acc2cuda_size bytes) {
  return !acc2cuda_is_mapped(region, scalar, bytes + 1) &&
         !acc2cuda_is_mapped(region,
                             (acc2cuda_address)((__UINTPTR_TYPE__)scalar - 1),
                             bytes + 1);
}

/* The pointer that lies `offset` bytes into a closure. */
ACC2CUDA_HELPER const char *acc2cuda_captured(const void *closure,
                                              acc2cuda_size offset) {
  return *(const char *const *)((const char *)closure + offset);
}

/* Private copies for the host version of a region. Each hides the original. */

#define ACC2CUDA_PRIVATE(x) __typeof__(x) x
#define ACC2CUDA_FIRSTPRIVATE(x)                                               \
  __typeof__(x) *acc2cuda_outer_##x = &x;                                      \
  __typeof__(x) x = *acc2cuda_outer_##x
#define ACC2CUDA_FIRSTPRIVATE_ARRAY(x)                                         \
  __typeof__(x) *acc2cuda_outer_##x = &x;                                      \
  __typeof__(x) x;                                                             \
  __builtin_memcpy((void *)x, (const void *)acc2cuda_outer_##x, sizeof x)

ACC2CUDA_HELPER void acc2cuda_free_private(char **memory) {
  __builtin_free(*memory);
}
#define ACC2CUDA_PRIVATE_SECTION(x, start, length, first)                      \
  const long long acc2cuda_start_##x = (start);                                \
  const acc2cuda_size acc2cuda_bytes_##x = (length) * sizeof x[0];             \
  char *acc2cuda_copy_##x __attribute__((cleanup(acc2cuda_free_private))) =    \
      (char *)__builtin_malloc(acc2cuda_bytes_##x);                            \
  if (first)                                                                   \
    __builtin_memcpy(acc2cuda_copy_##x, (const void *)&x[acc2cuda_start_##x],  \
                     acc2cuda_bytes_##x);                                      \
  __typeof__(&x[0]) acc2cuda_first_##x = (__typeof__(&x[0]))acc2cuda_copy_##x; \
  __typeof__(&x[0]) x = acc2cuda_first_##x - acc2cuda_start_##x

#ifdef __cplusplus
/* Not `__remove_cv` itself, on which Clang crashes in some templates. */
extern "C++" {
template <class T> struct acc2cuda_unqualified {
  typedef __remove_cv(T) type;
};
}
#define ACC2CUDA_UNQUALIFIED(x)                                                \
  typename acc2cuda_unqualified<__typeof__(x)>::type
#else
#define ACC2CUDA_UNQUALIFIED(x) __typeof_unqual__(x)
#endif

/* Hides `x` by its value on the device, if it is there. */
#define ACC2CUDA_LOAD(region, x)                                               \
  acc2cuda_address acc2cuda_home_##x = (acc2cuda_address) & x;                 \
  ACC2CUDA_UNQUALIFIED(x) x;                                                   \
  acc2cuda_load(region, acc2cuda_home_##x, &x, sizeof x)
#define ACC2CUDA_STORE(region, x)                                              \
  acc2cuda_store(region, acc2cuda_home_##x, &x, sizeof x)

#ifdef __cplusplus
/* Which instantiation of a template this is. */
#define ACC2CUDA_IN(function)                                                  \
  (__builtin_strcmp(__PRETTY_FUNCTION__, function) == 0)

/* Hides `x` by a copy if `copies`, else by a reference to it. */
extern "C++" {
template <bool Copies, class T> struct acc2cuda_copy_if {
  typedef T type;
};
template <class T> struct acc2cuda_copy_if<false, T> {
  typedef T &type;
};
}
#define ACC2CUDA_FIRSTPRIVATE_IF(copies, x)                                    \
  __typeof__(x) &acc2cuda_outer_##x = x;                                       \
  typename acc2cuda_copy_if<(copies), __typeof__(x)>::type x =                 \
      acc2cuda_outer_##x

/* Declares `local`, the mangled name of something in this function. Without
 * RTTI the assembler spells a variable's symbol, of which `_Z` is skipped. */
#ifdef __GXX_RTTI
#define ACC2CUDA_LOCAL_NAME(local)                                             \
  struct acc2cuda_tag {};                                                      \
  const char *local = typeid(acc2cuda_tag).name()
#else
#define ACC2CUDA_LOCAL_NAME(local)                                             \
  static char acc2cuda_tag;                                                    \
  const char *local;                                                           \
  __asm__(".pushsection .rodata\n0: .asciz \"%p1\"\n.popsection\n"             \
          "lea 0b+2(%%rip), %0"                                                \
          : "=r"(local)                                                        \
          : "Ws"(&acc2cuda_tag))
#endif

/* For instantiations that print alike, as on lambdas from a template: whether
 * `local` names something in the function whose mangled name is `function`.
 * Clang numbers some lambdas, `$_0`, in the order in which it meets them. */
ACC2CUDA_HELPER bool acc2cuda_is_local_to(const char *local,
                                          const char *function) {
  for (++function; *function; ++local, ++function) {
    if (*local != *function)
      return false;
    if (*function == '_' && function[-1] == '$' && function[1]) {
      ++local;
      ++function;
    }
  }
  return true;
}
#endif

#endif
