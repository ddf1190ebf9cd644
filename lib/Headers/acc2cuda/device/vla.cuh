// C's pointers to variable-length arrays, which CUDA lacks.
#ifndef ACC2CUDA_DEVICE_VLA_CUH
#define ACC2CUDA_DEVICE_VLA_CUH

#include <acc2cuda/device.cuh>

namespace acc {

/// A routine's parameter of such a type. It is only the address, as in C.
using vla_data = const volatile void *;

/// `double (*a)[m][k]` is `vla<double, 3> a(address, m, k)`: it takes \p Rank
/// subscripts, and knows each extent but the outermost.
template <class T, int Rank> struct vla {
  T *data;
  long long extents[Rank - 1];

  vla() = default;
  template <class... Extents,
            class = detail::enable_if<sizeof...(Extents) == Rank - 1>>
  __device__ __forceinline__ vla(vla_data first, Extents... inner)
      : data((T *)first), extents{(long long)inner...} {}

  __device__ __forceinline__ auto operator[](long long index) const {
    if constexpr (Rank == 2) {
      return data + index * extents[0];
    } else {
      vla<T, Rank - 1> row;
      row.data = data + index * count(1);
      for (int axis = 1; axis < Rank - 1; axis++)
        row.extents[axis - 1] = extents[axis];
      return row;
    }
  }
  __device__ __forceinline__ auto operator*() const { return (*this)[0]; }

  /// The `sizeof` of what is left after this many subscripts.
  __device__ __forceinline__ size_t size_of(int subscripts) const {
    return count(subscripts) * sizeof(T);
  }

  /// It points elsewhere, and keeps its extents.
  __device__ vla &operator=(vla_data first) {
    data = (T *)first;
    return *this;
  }
  template <class Other> __device__ __forceinline__ operator Other *() const {
    return (Other *)data;
  }
  __device__ explicit operator bool() const { return data != nullptr; }

  __device__ vla &operator+=(long long rows) {
    data += rows * count(1);
    return *this;
  }
  __device__ vla &operator-=(long long rows) { return *this += -rows; }
  __device__ vla &operator++() { return *this += 1; }
  __device__ vla &operator--() { return *this -= 1; }
  __device__ vla operator++(int) { return ++*this - 1; }
  __device__ vla operator--(int) { return --*this + 1; }
  __device__ vla operator+(long long rows) const { return vla(*this) += rows; }
  __device__ vla operator-(long long rows) const { return vla(*this) -= rows; }
  __device__ long operator-(const vla &other) const {
    return (data - other.data) / count(1);
  }

  __device__ bool operator==(vla_data other) const { return data == other; }
  __device__ bool operator!=(vla_data other) const { return data != other; }
  __device__ bool operator==(const vla &b) const { return data == b.data; }
  __device__ bool operator!=(const vla &b) const { return data != b.data; }
  __device__ bool operator<(const vla &b) const { return data < b.data; }
  __device__ bool operator<=(const vla &b) const { return data <= b.data; }
  __device__ bool operator>(const vla &b) const { return data > b.data; }
  __device__ bool operator>=(const vla &b) const { return data >= b.data; }

private:
  __device__ __forceinline__ long long count(int subscripts) const {
    long long scalars = 1;
    for (int axis = subscripts - 1; axis < Rank - 1; axis++)
      scalars *= extents[axis];
    return scalars;
  }
};

namespace detail {

/// Other threads give their arrays back, so a full heap is worth asking again.
/// They may also be waiting for a second array, so not for ever.
__device__ inline void *allocate(size_t bytes) {
#pragma unroll 1
  for (int attempt = 0; attempt < 1024; ++attempt)
    if (void *memory = malloc(bytes))
      return memory;
  printf("acc2cuda: the device's heap has no room for a variable-length array "
         "of %llu bytes; NV_ACC_CUDA_HEAPSIZE sets a larger one\n",
         (unsigned long long)bytes);
  __trap();
  return nullptr;
}

} // namespace detail

/// The memory of a variable-length array that device code declares. A small one
/// is in the thread's own memory, a large one on the device's heap, which the
/// runtime enlarges for a program that has such arrays.
/// A recursive routine keeps no \p Local bytes, since its stack is small.
template <class T, size_t Local = 512> struct vla_storage {
  T small[sizeof(T) < Local ? Local / sizeof(T) : 1];
  const size_t bytes;
  T *const data;

  template <class... Extents>
  __device__ explicit vla_storage(Extents... extents)
      : bytes((sizeof(T) * ... * size_t(extents))),
        data(bytes <= sizeof small ? small : (T *)detail::allocate(bytes)) {}
  vla_storage(const vla_storage &) = delete;
  __device__ ~vla_storage() {
    if (data != small)
      free(data);
  }

  template <class Other> __device__ operator Other *() const {
    return (Other *)data;
  }
};

} // namespace acc

#endif
