// Values that a block loads once into shared memory, for all its threads. The
// caller puts a barrier between a load and the reads on either side of it.
#ifndef ACC2CUDA_DEVICE_TILES_CUH
#define ACC2CUDA_DEVICE_TILES_CUH

#include <acc2cuda/device/strips.cuh>
#include <acc2cuda/device/teams.cuh>

namespace acc {

namespace detail {

/// Bytes, since `__shared__` data can have no constructor and T may be const.
template <class T, int Count> struct cells {
  alignas(16) alignas(T) char bytes[Count * sizeof(T)];

  __device__ __forceinline__ T &operator[](int at) {
    return reinterpret_cast<T *>(bytes)[at];
  }
  __device__ __forceinline__ void set(int at, const unqualified<T> &value) {
    if constexpr (is_number<unqualified<T>>)
      reinterpret_cast<unqualified<T> *>(bytes)[at] = value;
    else
      __builtin_memcpy(bytes + at * sizeof(T), &value, sizeof(T));
  }
  __device__ __forceinline__ void clear(int at) {
    __builtin_memset(bytes + at * sizeof(T), 0, sizeof(T));
  }
};

} // namespace detail

/// A value for each iteration of one strip.
template <class T, int Size> class line {
public:
  __device__ __forceinline__ T &operator[](int at) { return values[at]; }

  /// `value(index)` gives each. The block has at least `Size` threads.
  template <class Strip, class Value>
  __device__ __forceinline__ void load(const Strip &strip, Value value) {
    if (const int at = block::rank(); strip.has(at))
      values.set(at, value(strip[at]));
  }

  /// For structs that lie side by side, from `address(index)` on: neighbouring
  /// threads take neighbouring words. The block has `Size` threads.
  template <class Strip, class Address>
  __device__ __forceinline__ void copy(const Strip &strip, Address address) {
    using word = detail::word<(alignof(T) < 8 ? alignof(T) : 8)>;
    constexpr int words = sizeof(T) / sizeof(word);
    const word *from = reinterpret_cast<const word *>(address(strip[0]));
#pragma unroll
    for (int round = 0; round < words; round++)
      if (const int at = round * Size + threadIdx.x; at < strip.size() * words)
        reinterpret_cast<word *>(values.bytes)[at] = from[at];
  }

private:
  detail::cells<T, Size> values;
};

/// A value for each pair of iterations of two strips. `Padding` more in each
/// row keep the threads of a warp on different banks.
template <class T, int Rows, int Columns, int Padding = 0> class tile {
public:
  __device__ __forceinline__ T &operator()(int row, int column) {
    return values[row * pitch + column];
  }

  /// `value(row index, column index)` gives each, and neighbouring threads take
  /// neighbouring columns. Beyond the end of a strip the tile holds zeros.
  template <int Threads, class RowStrip, class ColumnStrip, class Value>
  __device__ __forceinline__ void
  load_across(const RowStrip &rows, const ColumnStrip &columns, Value value) {
    const unsigned rank = rank_in<Threads>();
    load<Threads / Columns, Columns>(rank / Columns, rank % Columns, rows,
                                     columns, value);
  }

  /// Likewise, but they take neighbouring rows: eight, which fill a sector.
  template <int Threads, class RowStrip, class ColumnStrip, class Value>
  __device__ __forceinline__ void
  load_down(const RowStrip &rows, const ColumnStrip &columns, Value value) {
    const unsigned rank = rank_in<Threads>();
    load<8, Threads / 8>(rank % 8, rank / 8, rows, columns, value);
  }

private:
  static constexpr int pitch = Columns + Padding;

  /// The block is one row, or each of its rows is a warp.
  template <int Threads> __device__ __forceinline__ static unsigned rank_in() {
    return (threadIdx.y * 32 + threadIdx.x) % Threads;
  }

  /// The block covers `Height` by `Width` cells at a time.
  template <int Height, int Width, class RowStrip, class ColumnStrip,
            class Value>
  __device__ __forceinline__ void
  load(int own_row, int own_column, const RowStrip &rows,
       const ColumnStrip &columns, Value value) {
    static_assert(Rows % Height == 0 && Columns % Width == 0);
    constexpr int across = Columns / Width, rounds = Rows / Height * across;
    if (rows.is_full() && columns.is_full()) {
#pragma unroll
      for (int round = 0; round < rounds; round++) {
        const int row = own_row + round / across * Height;
        const int column = own_column + round % across * Width;
        values.set(row * pitch + column, value(rows[row], columns[column]));
      }
      return;
    }
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
      const int row = own_row + round / across * Height;
      const int column = own_column + round % across * Width;
      if (rows.has(row) && columns.has(column))
        values.set(row * pitch + column, value(rows[row], columns[column]));
      else
        values.clear(row * pitch + column);
    }
  }

  detail::cells<T, Rows * pitch> values;
};

/// The subscripts that the iterations of a strip reach, each from `index + Low`
/// to `index + High`.
template <int Low, int High> struct reach {
  unsigned first;
  int count;

  template <class Index, int Size>
  __device__ __forceinline__ explicit reach(const strip<Index, Size> &strip)
      : first(unsigned(strip[0]) + Low), count(strip.size() + High - Low),
        origin(static_cast<long long>(strip[0]) + Low) {}
  __device__ __forceinline__ long long operator[](int at) const {
    return origin + at;
  }

private:
  long long origin;
};

/// Part of an array, which takes the array's own subscripts.
template <class T> struct window {
  T *cells;
  unsigned first;

  template <class Index>
  __device__ __forceinline__ T &operator[](Index subscript) const {
    return cells[int(unsigned(subscript) - first)];
  }
};

template <class T, int Columns> struct window_of_rows {
  T *cells;
  unsigned first_row, first_column;

  template <class Index>
  __device__ __forceinline__ window<T> operator[](Index subscript) const {
    return {cells + int(unsigned(subscript) - first_row) * Columns,
            first_column};
  }
};

/// Room for what `cache` asks to keep. A load gives the window to read it by.
template <class T, int Columns, int Rows = 1> class cache {
public:
  template <class Array, class Reach>
  __device__ __forceinline__ window<T> load(const Array &array, Reach columns) {
    for (int at = threadIdx.x; at < columns.count; at += blockDim.x)
      values.set(at, array[columns[at]]);
    return {&values[0], columns.first};
  }

  template <class Array, class RowReach, class ColumnReach>
  __device__ __forceinline__ window_of_rows<T, Columns>
  load(const Array &array, RowReach rows, ColumnReach columns) {
    for (int row = threadIdx.y; row < rows.count; row += blockDim.y)
      for (int at = threadIdx.x; at < columns.count; at += blockDim.x)
        values.set(row * Columns + at, array[rows[row]][columns[at]]);
    return {&values[0], rows.first, columns.first};
  }

private:
  detail::cells<T, Rows * Columns> values;
};

} // namespace acc

#endif
