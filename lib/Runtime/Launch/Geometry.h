// The block and the grid of a launch: what the host code asks for, and what a
// kernel and a device can give.

#ifndef ACC2CUDA_RUNTIME_LAUNCH_GEOMETRY_H
#define ACC2CUDA_RUNTIME_LAUNCH_GEOMETRY_H

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace acc2cuda::runtime {

struct Extent : std::array<long long, 3> {
  Extent(long long X = 1, long long Y = 1, long long Z = 1)
      : std::array<long long, 3>{X, Y, Z} {}

  [[nodiscard]] long long volume() const {
    return (*this)[0] * (*this)[1] * (*this)[2];
  }
  /// `32x4`.
  [[nodiscard]] std::string str() const;
};

/// One of the grids that it takes to give each iteration a place.
struct Slice {
  Extent Grid;
  /// The iterations before it on each axis.
  Extent Offset{0, 0, 0};
};

class Geometry {
public:
  void setBlock(const Extent &Wanted);
  void fitBlock(int Threads, const Extent &Trips);
  void limitBlock(int Threads);
  void setGangs(int Axis, long long Count);
  void cover(int Axis, long long Trips, unsigned ThreadAxes);
  void span(int Axis, long long Trips, unsigned ThreadAxes);
  void clear();

  [[nodiscard]] const Extent &block() const { return Threads; }
  /// Whether grid needs to know how many blocks fill the device.
  [[nodiscard]] bool hasUnknownTrips() const { return UnknownTrips; }
  /// Unless `MostBlocks` is 0, the axes that the user left open are cut down to
  /// keep within it.
  [[nodiscard]] Extent grid(const Extent &Block, long long ResidentBlocks,
                            long long MostBlocks) const;

  /// Whether slices take the place of grid.
  [[nodiscard]] bool spans() const { return Spans; }
  /// The slice after `Previous`, or with none the first.
  [[nodiscard]] std::optional<Slice>
  slice(const Extent &Block, const std::optional<Slice> &Previous = {}) const;

private:
  struct Loop {
    int Axis;
    long long Trips;
    unsigned ThreadAxes;

    [[nodiscard]] long long perBlock(const Extent &Block) const;
  };

  Extent Threads;
  /// 0 where the user gave none.
  Extent Gangs{0, 0, 0};
  std::vector<Loop> Loops;
  bool UnknownTrips = false;
  bool Spans = false;
};

} // namespace acc2cuda::runtime

#endif
