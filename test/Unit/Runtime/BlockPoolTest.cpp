#include "Device/BlockPool.h"

#include <gtest/gtest.h>
#include <random>

namespace {

using acc2cuda::runtime::BlockPool;
using Address = BlockPool::Address;
constexpr std::size_t Megabyte = 1 << 20;

/// Hands out adjacent slabs, so that a block which spans two would show.
struct Memory {
  std::size_t Capacity = 64 * Megabyte;
  std::size_t Used = 0;
  Address Next = 4096;
  int Acquired = 0;
  std::map<Address, std::size_t> Slabs;

  BlockPool pool(bool Exact = false) {
    return BlockPool({.Acquire = [this](std::size_t Bytes) -> Address {
                        if (Used + Bytes > Capacity)
                          return 0;
                        ++Acquired;
                        Used += Slabs[Next] = Bytes;
                        return std::exchange(Next,
                                             Next + (Bytes + 255) / 256 * 256);
                      },
                      .Release =
                          [this](Address Slab) {
                            Used -= Slabs.at(Slab);
                            Slabs.erase(Slab);
                          },
                      .Exact = Exact});
  }
};

TEST(BlockPool, UsesFreedMemoryAgain) {
  Memory Source;
  BlockPool Pool = Source.pool();
  for (int I = 0; I < 100; ++I)
    Pool.free(Pool.allocate(3 * Megabyte));
  EXPECT_EQ(Source.Acquired, 1);
  EXPECT_EQ(Pool.idleBytes(), Source.Used);
}

TEST(BlockPool, GivesBackIdleSlabsWhenMemoryRunsOut) {
  Memory Source;
  BlockPool Pool = Source.pool();
  Pool.free(Pool.allocate(40 * Megabyte));
  const Address Small = Pool.allocate(8);
  EXPECT_NE(Pool.allocate(50 * Megabyte), 0U);
  EXPECT_EQ(Pool.allocate(50 * Megabyte), 0U);
  EXPECT_EQ(Pool.allocate(SIZE_MAX), 0U);
  EXPECT_EQ(Pool.blockHolding(Small + 7), Small);
}

TEST(BlockPool, ExactBlocksAreWholeSlabs) {
  Memory Source;
  BlockPool Pool = Source.pool(/*Exact=*/true);
  const Address Block = Pool.allocate(13);
  EXPECT_EQ(Source.Slabs.at(Block), 13U);
  Pool.free(Block);
  EXPECT_EQ(Source.Used, 0U);
}

TEST(BlockPool, RandomBlocksStayApartAndMergeAgain) {
  Memory Source;
  Source.Capacity = SIZE_MAX;
  BlockPool Pool = Source.pool();
  std::mt19937 Random(7);
  std::map<Address, std::size_t> Live;
  for (int Step = 0; Step < 5000; ++Step) {
    if (Live.size() > Random() % 200) {
      const auto Victim = std::next(Live.begin(), long(Random() % Live.size()));
      Pool.free(Victim->first);
      Live.erase(Victim);
      continue;
    }
    const std::size_t Bytes = 1 + Random() % (1U << Random() % 23);
    const std::size_t Alignment = 1U << Random() % 13;
    const Address Block = Pool.allocate(Bytes, Alignment);
    ASSERT_EQ(Block % Alignment, 0U);
    const auto [Slab, SlabBytes] = *std::prev(Source.Slabs.upper_bound(Block));
    ASSERT_LE(Block + Bytes, Slab + SlabBytes);
    const auto After = Live.lower_bound(Block);
    ASSERT_TRUE(After == Live.end() || Block + Bytes < After->first);
    ASSERT_TRUE(After == Live.begin() ||
                std::prev(After)->first + std::prev(After)->second < Block);
    Live[Block] = Bytes;
  }
  for (const auto &[Block, Bytes] : Live)
    Pool.free(Block);
  Pool.trim(0);
  EXPECT_EQ(Source.Used, 0U);
}

} // namespace
