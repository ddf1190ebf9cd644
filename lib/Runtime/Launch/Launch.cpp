#include "Launch.h"
#include "Checks/BoundsCheck.h"
#include "Checks/Profile.h"
#include "Modules.h"
#include "Settings.h"
#include "acc2cuda/Runtime/RoundUp.h"

#include <algorithm>
#include <cstring>

namespace acc2cuda::runtime {
namespace {

constexpr std::size_t ArgumentAlignment = 16;
constexpr std::size_t ScratchAlignment = 256;
/// No device has this much, so sums of such sizes fail without wrapping.
constexpr std::size_t Unaffordable = std::size_t(1) << 52;
/// Scratch memory takes at most this part of the device, if one gang allows.
constexpr std::size_t ScratchShare = 16;
constexpr Subject ScratchName("private and reduction data", /*Implicit=*/true);

long long residentBlocks(Work &W, LoadedKernel &Loaded, int Threads) {
  if (Loaded.ResidentThreads != Threads) {
    int Blocks = 0;
    check(W.Cuda.occupancyMaxActiveBlocks(&Blocks, Loaded.Function, Threads, 0),
          W.Where, "ask for a kernel's occupancy");
    Loaded.ResidentBlocks = 1LL * std::max(Blocks, 1) * W.State.Multiprocessors;
    Loaded.ResidentThreads = Threads;
  }
  return Loaded.ResidentBlocks;
}

/// Returns whether the buffer is a new one.
bool reserve(Work &W, DeviceBuffer &Buffer, std::size_t Bytes) {
  if (Buffer.Bytes >= Bytes)
    return false;
  if (const DevicePtr Old = std::exchange(Buffer, {}).Address)
    W.retire(Old, ScratchName);
  Buffer = {W.allocate(Bytes, ScratchName), Bytes};
  return true;
}

void notifyLaunch(const Work &W, const acc2cuda_kernel &Kernel,
                  const Extent &Grid, const Extent &Block) {
  notify("launch CUDA kernel", {W.Where.File, W.Where.Function, Kernel.line},
         W.Dev.Number,
         W.Q.detail() + format("kernel=%s num_gangs=%lld num_workers=%lld "
                               "vector_length=%lld grid=%s block=%s",
                               Kernel.name, Grid.volume(), Block[1] * Block[2],
                               Block[0], Grid.str().c_str(),
                               Block.str().c_str()));
}

/// An edited kernel may declare a smaller block than was planned. Otherwise the
/// size may be built into the kernel, and a smaller block would skip work.
void limitBlock(const Work &W, const acc2cuda_kernel &Kernel, int MaxThreads,
                Geometry &Shape) {
  if (W.Cuda.hasEnded())
    return;
  if (!W.Cuda.Emulated && declaredThreads(Kernel) != MaxThreads)
    fail(W.Where,
         format("cannot launch kernel %s with %lld threads in a block: its "
                "registers allow %d; compile it again, or give a smaller "
                "vector_length",
                Kernel.name, Shape.block().volume(), MaxThreads));
  Shape.limitBlock(MaxThreads);
}

} // namespace

char *Launch::addSlot(std::size_t Bytes) {
  Offsets.push_back(Used);
  Used += roundUp(std::max<std::size_t>(Bytes, 1), ArgumentAlignment);
  if (Values.size() < Used)
    Values.resize(2 * Used);
  return lastValue();
}

void Launch::setPointer(std::size_t Slot, DevicePtr Address) {
  std::memcpy(&Values[Slot], &Address, sizeof Address);
}

void Launch::addValue(const void *Value, std::size_t Bytes) {
  std::memcpy(addSlot(Bytes), Value, Bytes);
}

void Launch::addCopy(const void *Host, std::size_t Bytes) {
  addSlot(sizeof(DevicePtr));
  Temporaries.push_back({Offsets.back(), PerLaunch, Bytes, Copies.size()});
  const char *Start = static_cast<const char *>(Host);
  Copies.insert(Copies.end(), Start, Start + Bytes);
}

void Launch::addZeros(std::size_t Bytes) {
  addSlot(sizeof(DevicePtr));
  Temporaries.push_back({Offsets.back(), PerLaunch, Bytes});
}

void Launch::addScratch(int Owner, std::size_t Bytes) {
  addSlot(sizeof(DevicePtr));
  Temporaries.push_back({Offsets.back(), Owner, Bytes});
}

void Launch::addReduction(DevicePtr Result, std::size_t Bytes) {
  addSlot(3 * sizeof(DevicePtr));
  const std::size_t Slot = Offsets.back();
  setPointer(Slot, Result);
  Temporaries.push_back({Slot + sizeof(DevicePtr), ACC2CUDA_PER_GANG, Bytes});
  TicketSlots.push_back(Slot + 2 * sizeof(DevicePtr));
}

void Launch::addOffset(int Axis) {
  addSlot(sizeof(long long));
  OffsetSlots[Axis] = Offsets.back();
}

std::size_t Launch::bytesOf(const Temporary &T, const Extent &Block,
                            long long Gangs) {
  long long PerGang = 1;
  if (T.Owner == ACC2CUDA_PER_WORKER)
    PerGang = Block[1] * Block[2];
  else if (T.Owner == ACC2CUDA_PER_THREAD)
    PerGang = Block.volume();
  std::size_t Bytes = T.Bytes;
  if (T.Owner != PerLaunch && (__builtin_mul_overflow(Bytes, PerGang, &Bytes) ||
                               __builtin_mul_overflow(Bytes, Gangs, &Bytes)))
    return Unaffordable;
  return std::clamp<std::size_t>(Bytes, 1, Unaffordable);
}

Extent Launch::chooseGrid(Work &W, LoadedKernel &Loaded,
                          const Extent &Block) const {
  std::size_t BytesPerGang = 0;
  for (const Temporary &T : Temporaries)
    if (T.Owner != PerLaunch)
      BytesPerGang += bytesOf(T, Block, 1);
  if (BytesPerGang == 0 && !Shape.hasUnknownTrips())
    return Shape.grid(Block, 0, 0);
  const long long Resident = residentBlocks(W, Loaded, int(Block.volume()));
  if (BytesPerGang == 0)
    return Shape.grid(Block, Resident, 0);
  // From the device's size, not from what is free, so that a reduction adds in
  // the same order on every run.
  const std::size_t Affordable =
      W.State.TotalBytes / ScratchShare / BytesPerGang;
  return Shape.grid(Block, Resident,
                    std::clamp<long long>(long(Affordable), 1, Resident));
}

void Launch::placeTickets(Work &W) {
  DeviceBuffer &Tickets = W.Q.Tickets;
  if (reserve(W, Tickets, TicketSlots.size() * sizeof(unsigned)))
    W.zero(Tickets.Address, Tickets.Bytes);
  for (std::size_t I = 0; I < TicketSlots.size(); ++I)
    setPointer(TicketSlots[I], Tickets.Address + I * sizeof(unsigned));
}

void Launch::placeTemporaries(Work &W, const Extent &Block, long long Gangs) {
  if (W.Cuda.Exact) {
    for (Temporary &T : Temporaries)
      T.Address = W.allocate(bytesOf(T, Block, Gangs), ScratchName);
  } else {
    std::size_t Total = 0;
    for (Temporary &T : Temporaries) {
      T.Address = Total;
      Total += roundUp(bytesOf(T, Block, Gangs), ScratchAlignment);
    }
    reserve(W, W.Q.Scratch, Total);
    for (Temporary &T : Temporaries)
      T.Address += W.Q.Scratch.Address;
  }
  for (const Temporary &T : Temporaries) {
    setPointer(T.Slot, T.Address);
    if (T.Owner != PerLaunch || T.Bytes == 0)
      continue;
    if (T.CopyOffset)
      W.uploadSnapshot(T.Address, &Copies[*T.CopyOffset], T.Bytes);
    else
      W.zero(T.Address, T.Bytes);
  }
}

void Launch::placeOffsets(const Work &W, const Extent &Offset) {
  for (int Axis = 0; Axis < 3; ++Axis)
    if (const std::optional<std::size_t> Slot = OffsetSlots[Axis])
      std::memcpy(&Values[*Slot], &Offset[Axis], sizeof Offset[Axis]);
    else if (Offset[Axis])
      fail(W.Where, "the loop has more iterations than its index can count");
}

void Launch::start(Work &W, const acc2cuda_kernel &Kernel,
                   const LoadedKernel &Loaded, const Extent &Grid,
                   const Extent &Block) {
  if (settings().Notify & NotifyLaunches)
    notifyLaunch(W, Kernel, Grid, Block);
  std::array<std::size_t, 4> Gangs;
  Span Event;
  if (hasTools()) {
    Gangs = {Grid[2] > 1   ? 3U
             : Grid[1] > 1 ? 2U
                           : 1U,
             std::size_t(Grid[0]), std::size_t(Grid[1]), std::size_t(Grid[2])};
    Event.open(W.occasion(), launchEvent(Kernel.name, Gangs.data(),
                                         Block[1] * Block[2], Block[0]));
  }
  W.describeSteps("a kernel");
  const cuda::Result Outcome = W.Cuda.launchKernel(
      Loaded.Function, Grid[0], Grid[1], Grid[2], Block[0], Block[1], Block[2],
      0, W.Q.Stream, Parameters.empty() ? nullptr : Parameters.data(), nullptr);
  if (Outcome != cuda::Result::Success)
    failInDriver(Outcome, W.Where,
                 format("launch kernel %s with grid=%s block=%s", Kernel.name,
                        Grid.str().c_str(), Block.str().c_str()),
                 acc_error_execution);
  W.issued(Outcome, "launch a kernel");
  W.Q.LastKernel = &Kernel;
}

void Launch::run(Work &W, const acc2cuda_kernel &Kernel) {
  LoadedKernel &Loaded = loadKernel(W, Kernel);
  if (Shape.block().volume() > Loaded.MaxThreads)
    limitBlock(W, Kernel, Loaded.MaxThreads, Shape);
  const Extent Block = Shape.block();
  std::optional<Slice> Part =
      Shape.spans() ? Shape.slice(Block) : Slice{chooseGrid(W, Loaded, Block)};
  if (!Part)
    return clear();
  const long long Gangs = Part->Grid.volume();
  if (!Temporaries.empty()) {
    // Tickets first: an allocation that finds the device full takes back the
    // scratch memory.
    placeTickets(W);
    placeTemporaries(W, Block, Gangs);
  }
  DevicePtr Sections = 0;
  if (!W.State.BoundsVariables.empty()) {
    std::vector<DeviceBuffer> Own;
    for (const Temporary &T : Temporaries)
      Own.push_back({T.Address, bytesOf(T, Block, Gangs)});
    Sections = publishSections(W, Own);
  }
  for (const std::size_t Offset : Offsets)
    Parameters.push_back(&Values[Offset]);

  const Settings &Asked = settings();
  const std::uint64_t Start = Asked.Time ? nowInNanoseconds() : 0;
  while (Part) {
    placeOffsets(W, Part->Offset);
    start(W, Kernel, Loaded, Part->Grid, Block);
    Part = Shape.spans() ? Shape.slice(Block, Part) : std::nullopt;
  }
  if (Sections)
    reportOverrun(W, Sections);
  if (W.Cuda.Exact)
    for (const Temporary &T : Temporaries)
      W.retire(T.Address, ScratchName);
  clear();

  if (Asked.Synchronous)
    W.complete();
  if (Asked.Time)
    recordUsage(W.Where, {.Launches = 1,
                          .KernelNanoseconds = nowInNanoseconds() - Start});
}

void Launch::clear() {
  Shape.clear();
  Used = 0;
  Offsets.clear();
  Parameters.clear();
  Temporaries.clear();
  Copies.clear();
  TicketSlots.clear();
  OffsetSlots = {};
}

} // namespace acc2cuda::runtime
