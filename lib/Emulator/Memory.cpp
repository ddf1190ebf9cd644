#include "Memory.h"
#include "Report.h"
#include "acc2cuda/Runtime/RoundUp.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>

namespace acc2cuda::emulator {

namespace {
constexpr std::uint64_t LeastAlignment = 256, PageBytes = 4096;
constexpr std::size_t FreedRegionsRemembered = 1024;
} // namespace

/// The unused space on each side of an allocation, in which overruns land.
static std::uint64_t margin(std::uint64_t Bytes) {
  return roundUp(std::min<std::uint64_t>(Bytes, 1 << 20), LeastAlignment);
}

std::string Region::describe() const {
  const std::string Size = " of " + bytes(Bytes);
  switch (Kind) {
  case RegionKind::Allocation:
    return "a device allocation" + Size;
  case RegionKind::Managed:
    return "a managed allocation" + Size;
  case RegionKind::Pinned:
    return "a pinned allocation" + Size;
  case RegionKind::Heap:
    return "a block from malloc" + Size;
  case RegionKind::Variable:
    return "the variable '" + Name + "'" + Size;
  case RegionKind::Constant:
    return "the constant '" + Name + "'" + Size;
  case RegionKind::Shared:
    return "the shared variable '" + Name + "'" + Size;
  case RegionKind::Function:
    break;
  }
  return "the function '" + Name + "'";
}

Memory::Memory(int Devices, std::uint64_t BytesPerDevice,
               std::uint64_t PinnedBytes)
    : Capacity(BytesPerDevice), PinnedLeft(PinnedBytes), Used(Devices),
      // Margins may triple an allocation, and small ones take more still.
      ArenaBytes(roundUp(3 * Capacity * Devices, PageBytes) + (256 << 20)) {
  void *Open = mmap(nullptr, ArenaBytes, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  // With an old size of zero, mremap maps the same pages again.
  void *Closed =
      Open == MAP_FAILED ? Open : mremap(Open, 0, ArenaBytes, MREMAP_MAYMOVE);
  if (Closed == MAP_FAILED || mprotect(Closed, ArenaBytes, PROT_NONE) != 0)
    giveUp(std::string("cannot reserve addresses for device memory: ") +
           std::strerror(errno) +
           "; a smaller ACC2CUDA_EMULATOR_MEMORY needs fewer");
  madvise(Open, ArenaBytes, MADV_DONTDUMP);
  madvise(Closed, ArenaBytes, MADV_DONTDUMP);
  Backing = static_cast<char *>(Open);
  Cursor = ArenaStart = reinterpret_cast<std::uintptr_t>(Closed);
}

std::uintptr_t Memory::findRoom(std::uint64_t Bytes, std::uint64_t Alignment) {
  const std::uint64_t Needed = roundUp(Bytes, LeastAlignment) +
                               2 * margin(Bytes) + (Alignment - LeastAlignment);
  const std::uintptr_t ArenaEnd = ArenaStart + ArenaBytes;
  for (std::uintptr_t From : {Cursor, ArenaStart}) {
    for (auto Next = Regions.lower_bound(From);
         Next != Regions.end() &&
         Next->first < std::min(From + Needed, ArenaEnd);
         ++Next)
      From = roundUp(Next->first + Next->second.Bytes, LeastAlignment);
    if (From + Needed <= ArenaEnd) {
      Cursor = From + Needed;
      return roundUp(From + margin(Bytes), Alignment);
    }
  }
  return 0;
}

std::uintptr_t Memory::allocate(RegionKind Kind, int Device,
                                std::uint64_t Bytes, std::uint64_t Alignment) {
  Alignment = std::max(Alignment, LeastAlignment);
  Region New{0, Bytes, Kind, Device};
  if (New.isOnHost()) {
    // Like the real thing, managed memory is limited only by the host's.
    const std::uint64_t Locked = Kind == RegionKind::Pinned ? Bytes : 0;
    void *Block = nullptr;
    if (Bytes + Alignment < Bytes || Locked > PinnedLeft ||
        posix_memalign(&Block, Alignment, Bytes + Alignment) != 0)
      return 0;
    PinnedLeft -= Locked;
    New.Start = reinterpret_cast<std::uintptr_t>(Block);
  } else {
    const bool FromHeap = Kind == RegionKind::Heap;
    std::uint64_t &Taken =
        FromHeap ? Used[Device].Heap : Used[Device].Allocated;
    if (Bytes > (FromHeap ? Used[Device].HeapLimit : Capacity) - Taken)
      return 0;
    New.Start = findRoom(Bytes, Alignment);
    if (!New.Start)
      return 0;
    New.Shift = reinterpret_cast<std::uintptr_t>(Backing) - ArenaStart;
    Taken += Bytes;
  }
  const std::uintptr_t Start = New.Start;
  std::memset(New.data(Start), Poison, Bytes);
  Regions.emplace(Start, std::move(New));
  return Start;
}

void Memory::add(const Variable &V, int Device) {
  constexpr RegionKind Kinds[] = {RegionKind::Variable, RegionKind::Constant,
                                  RegionKind::Shared, RegionKind::Function};
  const auto Start = reinterpret_cast<std::uintptr_t>(V.Address);
  if (V.Bytes)
    Regions.emplace(Start, Region{Start, V.Bytes, Kinds[std::size_t(V.Kind)],
                                  Device, 0, V.Name});
}

/// Gives the system back the pages that no other allocation shares.
void Memory::releasePages(const Region &Old) {
  std::uintptr_t First = Old.Start / PageBytes * PageBytes;
  std::uintptr_t End = roundUp(Old.Start + Old.Bytes, PageBytes);
  const auto Self = Regions.find(Old.Start);
  if (Self != Regions.begin()) {
    const Region &Before = std::prev(Self)->second;
    First = std::max(First, roundUp(Before.Start + Before.Bytes, PageBytes));
  }
  if (std::next(Self) != Regions.end())
    End = std::min(End, std::next(Self)->first / PageBytes * PageBytes);
  if (First < End)
    madvise(Old.data(First), End - First, MADV_REMOVE);
}

void Memory::remove(Region &Old) {
  if (Old.isOnHost()) {
    PinnedLeft += Old.Kind == RegionKind::Pinned ? Old.Bytes : 0;
    std::free(Old.data(Old.Start));
  } else if (isDeviceAddress(Old.Start)) {
    Usage &Of = Used[Old.Device];
    (Old.Kind == RegionKind::Heap ? Of.Heap : Of.Allocated) -= Old.Bytes;
    releasePages(Old);
    RecentlyFreed.push_front(
        {Old.Start, Old.Bytes, Old.Kind, Old.Device, 0, Old.Name});
    if (RecentlyFreed.size() > FreedRegionsRemembered)
      RecentlyFreed.pop_back();
  }
  const std::uintptr_t Start = Old.Start;
  Regions.erase(Start);
}

void Memory::reset(int Device) {
  for (auto Next = Regions.begin(); Next != Regions.end();) {
    Region &R = (Next++)->second;
    if (R.Device == Device)
      remove(R);
  }
  Used[Device] = {};
  std::erase_if(Peers, [&](const auto &Pair) {
    return Pair.first == Device || Pair.second == Device;
  });
}

Region *Memory::find(std::uintptr_t Address) {
  const auto After = Regions.upper_bound(Address);
  if (After == Regions.begin())
    return nullptr;
  Region &R = std::prev(After)->second;
  return R.holds(Address, 1) ? &R : nullptr;
}

std::string Memory::explain(std::uintptr_t Address, int Device) const {
  const std::string At = "at " + hex(Address);
  for (const Region &Freed : RecentlyFreed)
    if (Freed.holds(Address, 1))
      return At + " is in " + Freed.describe() + " that has been freed";

  // Host data lies right beside managed memory and variables, so only a near
  // miss of these is an overrun.
  std::uint64_t Closest = isDeviceAddress(Address) ? ArenaBytes : 16;
  const Region *Nearest = nullptr;
  for (const auto &[Start, R] : Regions) {
    const std::uint64_t Distance = R.holds(Address, 1) ? 0
                                   : Address < Start
                                       ? Start - Address
                                       : Address - (Start + R.Bytes) + 1;
    if (Distance < Closest) {
      Closest = Distance;
      Nearest = &R;
    }
  }
  if (Nearest && Closest == 0 && !reaches(Device, *Nearest))
    return At + " is in the memory of device " +
           std::to_string(Nearest->Device) + ", not of device " +
           std::to_string(Device);
  if (Nearest)
    return describeMiss(Address, Nearest->Start, Nearest->Bytes) +
           Nearest->describe();
  if (isDeviceAddress(Address))
    return At + " is in no device allocation";
  if (Address < PageBytes)
    return At + " goes through a null pointer";
  if (Address >> 48 == Poison * 0x101U)
    return At + " goes through a pointer that was never set";
  return At + " is in host memory, which a kernel cannot reach";
}

} // namespace acc2cuda::emulator
