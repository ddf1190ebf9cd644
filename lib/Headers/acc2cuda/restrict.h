/* C++ makes a `void *` of the address of a `__restrict__` pointer only by a
 * cast. These overloads of the runtime's calls do that; any other address goes
 * to the call itself, which is the better match. */
#ifndef ACC2CUDA_RESTRICT_H
#define ACC2CUDA_RESTRICT_H

#include <acc2cuda/runtime.h>

extern "C++" {

struct acc2cuda_cast {
  void *address;
  acc2cuda_cast(acc2cuda_address any) : address((void *)any) {}
  template <class T>
  acc2cuda_cast(T *__restrict__ const volatile *any) : address((void *)any) {}
  template <class T, acc2cuda_size N>
  acc2cuda_cast(T (*any)[N]) : address((void *)any) {}
};

inline void acc2cuda_object(acc2cuda_region *region, unsigned action,
                            const char *name, acc2cuda_cast object,
                            acc2cuda_size bytes) {
  acc2cuda_object(region, action, name, object.address, bytes);
}
inline void acc2cuda_section(acc2cuda_region *region, unsigned action,
                             const char *name, acc2cuda_cast base,
                             acc2cuda_cast holder, int rank,
                             const acc2cuda_bound *bounds) {
  acc2cuda_section(region, action, name, base.address, holder.address, rank,
                   bounds);
}
inline void acc2cuda_elements(acc2cuda_region *region, unsigned action,
                              const char *name, acc2cuda_cast base,
                              acc2cuda_cast holder, long long start,
                              long long length, acc2cuda_size stride) {
  acc2cuda_elements(region, action, name, base.address, holder.address, start,
                    length, stride);
}
inline void *acc2cuda_use_device(acc2cuda_region *region, unsigned action,
                                 const char *name, acc2cuda_cast host) {
  return acc2cuda_use_device(region, action, name, host.address);
}
inline int acc2cuda_separate(acc2cuda_region *region, acc2cuda_cast a,
                             acc2cuda_cast b) {
  return acc2cuda_separate(region, a.address, b.address);
}
inline int acc2cuda_is_mapped(acc2cuda_region *region, acc2cuda_cast host,
                              acc2cuda_size bytes) {
  return acc2cuda_is_mapped(region, host.address, bytes);
}
inline void acc2cuda_load(acc2cuda_region *region, acc2cuda_cast scalar,
                          acc2cuda_cast value, acc2cuda_size bytes) {
  acc2cuda_load(region, scalar.address, value.address, bytes);
}
inline void acc2cuda_store(acc2cuda_region *region, acc2cuda_cast scalar,
                           acc2cuda_cast value, acc2cuda_size bytes) {
  acc2cuda_store(region, scalar.address, value.address, bytes);
}
inline void acc2cuda_declare(acc2cuda_module *module, unsigned action,
                             const char *name, const char *symbol,
                             acc2cuda_cast host, acc2cuda_size bytes) {
  acc2cuda_declare(module, action, name, symbol, host.address, bytes);
}
inline void acc2cuda_arg_value(acc2cuda_region *region, acc2cuda_cast value,
                               acc2cuda_size bytes) {
  acc2cuda_arg_value(region, value.address, bytes);
}
inline void acc2cuda_arg_address(acc2cuda_region *region, const char *name,
                                 acc2cuda_cast host, unsigned flags) {
  acc2cuda_arg_address(region, name, host.address, flags);
}
inline void acc2cuda_arg_copy(acc2cuda_region *region, acc2cuda_cast host,
                              acc2cuda_size bytes) {
  acc2cuda_arg_copy(region, host.address, bytes);
}
inline void acc2cuda_keep(acc2cuda_region *region, acc2cuda_cast variable,
                          acc2cuda_size bytes) {
  acc2cuda_keep(region, variable.address, bytes);
}
inline void acc2cuda_compare(acc2cuda_region *region, const char *name,
                             acc2cuda_cast base, int depth,
                             acc2cuda_size stride, acc2cuda_size elements,
                             const char *member, acc2cuda_size offset,
                             acc2cuda_size count, acc2cuda_size bytes,
                             int kind) {
  acc2cuda_compare(region, name, base.address, depth, stride, elements, member,
                   offset, count, bytes, kind);
}
}

#endif
