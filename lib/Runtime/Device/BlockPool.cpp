#include "BlockPool.h"
#include "acc2cuda/Runtime/RoundUp.h"

#include <algorithm>
#include <iterator>
#include <vector>

namespace acc2cuda::runtime {
namespace {

/// Beyond any device, and far enough from the top that rounding cannot wrap.
constexpr std::size_t LargestBlock = std::size_t(1) << 60;

} // namespace

BlockPool::Address BlockPool::allocate(std::size_t Bytes,
                                       std::size_t Alignment) {
  if (Bytes > LargestBlock || Alignment > LargestBlock)
    return 0;
  Bytes = std::max<std::size_t>(Bytes, 1);
  Alignment = std::max(Alignment, Slabs.Granule);
  if (Slabs.Exact)
    return allocateExactly(Bytes, Alignment);

  // A byte more, so that a pointer to the end of a block is not in the next.
  Bytes = roundUp(Bytes + 1, Slabs.Granule);
  const std::size_t Needed = Bytes + Alignment - Slabs.Granule;
  auto Fit = IdleBySize.lower_bound({Needed, 0});
  // A small block must not keep a large idle slab from being given back.
  if (Fit == IdleBySize.end() ||
      Fit->first / 4 > std::max(Needed, SlabGranule)) {
    addSlab(roundUp(Needed, SlabGranule));
    Fit = IdleBySize.lower_bound({Needed, 0});
  }
  if (Fit == IdleBySize.end())
    return 0;

  const Address Found = Fit->second;
  const Block Whole = takeIdle(Found);
  const Address Start = roundUp(Found, Alignment);
  addIdle(Found, Start - Found, Whole.Slab);
  Blocks.insert(Start, {Bytes, Whole.Slab, false});
  addIdle(Start + Bytes, Found + Whole.Bytes - Start - Bytes, Whole.Slab);
  return Start;
}

BlockPool::Address BlockPool::allocateExactly(std::size_t Bytes,
                                              std::size_t Alignment) {
  const std::size_t Needed = Bytes + Alignment - Slabs.Granule;
  const Address Slab = Slabs.Acquire(Needed);
  if (!Slab)
    return 0;
  SlabSizes[Slab] = Needed;
  const Address Start = roundUp(Slab, Alignment);
  Blocks.insert(Start, {Bytes, Slab, false});
  return Start;
}

void BlockPool::free(Address Start) {
  const auto At = Blocks.find(Start);
  Block Freed = Blocks[At];
  const auto IdleAt = [&](BlockMap::Place Neighbour) -> Address {
    return Neighbour != Blocks.end() && Blocks[Neighbour].Idle &&
                   Blocks[Neighbour].Slab == Freed.Slab
               ? Blocks.key(Neighbour)
               : 0;
  };
  const Address Before = IdleAt(Blocks.previous(At));
  const Address After = IdleAt(Blocks.next(At));
  Blocks.erase(At);
  if (Slabs.Exact) {
    SlabSizes.erase(Freed.Slab);
    Slabs.Release(Freed.Slab);
    return;
  }
  for (const Address Neighbour : {Before, After})
    if (Neighbour)
      Freed.Bytes += takeIdle(Neighbour).Bytes;
  addIdle(Before ? Before : Start, Freed.Bytes, Freed.Slab);
}

std::size_t BlockPool::sizeOf(Address Start) const {
  const auto At = Start ? Blocks.find(Start) : Blocks.end();
  return At == Blocks.end() || Blocks[At].Idle ? 0 : Blocks[At].Bytes;
}

BlockPool::Address BlockPool::blockHolding(Address Inside) const {
  const auto At = Blocks.previous(Blocks.after(Inside));
  return At != Blocks.end() && !Blocks[At].Idle &&
                 Inside - Blocks.key(At) < Blocks[At].Bytes
             ? Blocks.key(At)
             : 0;
}

BlockPool::Address BlockPool::slabHolding(Address Inside) const {
  const Address Start = blockHolding(Inside);
  return Start ? Blocks[Blocks.find(Start)].Slab : 0;
}

void BlockPool::trim(std::size_t KeepBytes) {
  std::vector<Address> Unused;
  std::size_t Left = IdleBytes;
  for (auto It = IdleBySize.rbegin();
       It != IdleBySize.rend() && Left > KeepBytes && It->first >= SlabGranule;
       ++It) {
    const auto [Bytes, Start] = *It;
    const auto Slab = SlabSizes.find(Start);
    if (Slab != SlabSizes.end() && Slab->second == Bytes) {
      Unused.push_back(Start);
      Left -= Bytes;
    }
  }
  for (const Address Slab : Unused) {
    takeIdle(Slab);
    SlabSizes.erase(Slab);
    Slabs.Release(Slab);
  }
}

void BlockPool::clear() {
  for (const auto &[Slab, Bytes] : SlabSizes)
    Slabs.Release(Slab);
  SlabSizes.clear();
  Blocks = {};
  IdleBySize.clear();
  IdleBytes = 0;
}

void BlockPool::addSlab(std::size_t Bytes) {
  Address Slab = Slabs.Acquire(Bytes);
  if (!Slab) {
    trim(0);
    Slab = Slabs.Acquire(Bytes);
  }
  if (Slab) {
    SlabSizes[Slab] = Bytes;
    addIdle(Slab, Bytes, Slab);
  }
}

void BlockPool::addIdle(Address Start, std::size_t Bytes, Address Slab) {
  if (Bytes == 0)
    return;
  Blocks.insert(Start, {Bytes, Slab, true});
  IdleBySize.emplace(Bytes, Start);
  IdleBytes += Bytes;
}

BlockPool::Block BlockPool::takeIdle(Address Start) {
  const auto At = Blocks.find(Start);
  const Block Taken = Blocks[At];
  IdleBySize.erase({Taken.Bytes, Start});
  IdleBytes -= Taken.Bytes;
  Blocks.erase(At);
  return Taken;
}

} // namespace acc2cuda::runtime
