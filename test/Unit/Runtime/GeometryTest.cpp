#include "Launch/Geometry.h"

#include <acc2cuda/runtime.h>
#include <climits>
#include <gtest/gtest.h>

namespace {

using acc2cuda::runtime::Extent;
using acc2cuda::runtime::Geometry;

std::string block(const Extent &Wanted, int MaxThreads = 1024) {
  Geometry G;
  G.setBlock(Wanted);
  G.limitBlock(MaxThreads);
  return G.block().str();
}

std::string fit(int Threads, const Extent &Trips) {
  Geometry G;
  G.fitBlock(Threads, Trips);
  return G.block().str();
}

TEST(Geometry, ClampsBlocks) {
  EXPECT_EQ(block({33}), "64");
  EXPECT_EQ(block({0, -4, 0}), "32");
  EXPECT_EQ(block({LLONG_MAX, LLONG_MAX}), "1024");
  EXPECT_EQ(block({32, 100}), "32x32");
  EXPECT_EQ(block({128, 8}, 384), "128x3");
}

TEST(Geometry, FitsBlocksToTrips) {
  EXPECT_EQ(fit(128, {1000}), "128");
  EXPECT_EQ(fit(128, {1000, 1000}), "32x4");
  EXPECT_EQ(fit(128, {3, 1000}), "4x32");
  EXPECT_EQ(fit(128, {1000, 2}), "64x2");
  EXPECT_EQ(fit(128, {1, 1, 1000}), "1x1x64");
  EXPECT_EQ(fit(256, {ACC2CUDA_UNKNOWN_TRIPS, ACC2CUDA_UNKNOWN_TRIPS}), "64x4");
  EXPECT_EQ(fit(128, {0, 0, 0}), "32");
  EXPECT_EQ(fit(128, {3, 3}), "8x4");
}

TEST(Geometry, CoversLoopsWithinTheLimits) {
  Geometry G;
  G.cover(0, 129, ACC2CUDA_THREADS_X | ACC2CUDA_THREADS_Y);
  G.cover(0, 0, 0);
  EXPECT_EQ(G.grid({32, 4}, 40, 0).str(), "2");
  G.cover(1, ACC2CUDA_UNKNOWN_TRIPS, 0);
  EXPECT_EQ(G.grid({32, 4}, 40, 0).str(), "2x40");
  G.cover(0, LLONG_MAX, ACC2CUDA_THREADS_X);
  G.cover(1, LLONG_MAX, 0);
  EXPECT_EQ(G.grid({1024}, 40, 0).str(), "1048576x65535");
}

TEST(Geometry, SlicesLoopsThatOutgrowAGrid) {
  Geometry G;
  G.span(0, (1LL << 38) + 1, ACC2CUDA_THREADS_X);
  G.span(1, 70000, 0);
  std::string Slices;
  for (auto Part = G.slice({128}); Part; Part = G.slice({128}, Part))
    Slices += Part->Grid.str() + " from " + std::to_string(Part->Offset[0]) +
              "," + std::to_string(Part->Offset[1]) + "\n";
  EXPECT_EQ(Slices, "2147483647x65535 from 0,0\n"
                    "2x65535 from 274877906816,0\n"
                    "2147483647x4465 from 0,65535\n"
                    "2x4465 from 274877906816,65535\n");
  G.span(2, 0, 0);
  EXPECT_FALSE(G.slice({128}));
}

TEST(Geometry, CapsOnlyWhatTheUserLeftOpen) {
  Geometry G;
  G.cover(0, 8, 0);
  G.cover(1, 1000, 0);
  EXPECT_EQ(G.grid({32}, 40, 40).str(), "8x5");
  G.setGangs(0, 1000);
  EXPECT_EQ(G.grid({32}, 40, 40).str(), "1000");
  G.setGangs(0, 0);
  EXPECT_EQ(G.grid({32}, 40, 40).str(), "1x40");
}

} // namespace
