#include "Work.h"
#include "Checks/Profile.h"
#include "Data/Declare.h"
#include "Settings.h"

namespace acc2cuda::runtime {
namespace {

/// A queue keeps at most twice this much retired memory, where each item
/// weighs at least LeastWeight.
constexpr std::size_t FenceWeight = std::size_t(256) << 20;
constexpr std::size_t LeastWeight = std::size_t(64) << 10;

DeviceState &activate(const Site &Where, Device &Dev) {
  if (!Dev.State)
    return Dev.State.emplace(Where, Dev.Number);
  // Each time, because the program may call CUDA itself in between.
  check(driver().ctxSetCurrent(Dev.State->Context), Where, "select the device");
  return *Dev.State;
}

} // namespace

Work::Work(const Site &Where, Device &Dev, QueueId Id)
    : Lock(Dev.Mutex), Where(Where), Cuda(driver()), Dev(Dev),
      State(activate(Where, Dev)), Q(State.queue(Where, Id)) {
  applyDeclarations(*this);
}

DevicePtr Work::tryAllocate(std::size_t Bytes, const char *Name) {
  DevicePtr Block = State.Pool.allocate(Bytes);
  if (!Block) {
    const auto DropScratch = [&](Queue &Owner) {
      if (Owner.Scratch.Address)
        State.Pool.free(Owner.Scratch.Address);
      Owner.Scratch = {};
    };
    drain();
    DropScratch(State.Sync);
    for (auto &[Id, Other] : State.Queues)
      DropScratch(Other);
    Block = State.Pool.allocate(Bytes);
  }
  if (Block && (settings().Notify & NotifyAllocations))
    notify("alloc CUDA data", Where, Dev.Number,
           format("variable=%s bytes=%zu devaddr=%p", Name, Bytes,
                  pointerTo(Block)));
  return Block;
}

DevicePtr Work::allocate(std::size_t Bytes, const char *Name) {
  if (const DevicePtr Block = tryAllocate(Bytes, Name))
    return Block;
  if (State.AllocationError != cuda::Result::OutOfMemory)
    failInDriver(State.AllocationError, Where, format("allocate '%s'", Name));
  fail(Where, format("out of memory on device %d: '%s' needs %zu bytes, and "
                     "%zu of %zu are free",
                     Dev.Number, Name, Bytes, State.freeBytes(Where),
                     State.TotalBytes) +
                  State.Table.describeAll());
}

void Work::retire(DevicePtr Block, const char *Name) {
  if (settings().Notify & NotifyAllocations)
    notify("free CUDA data", Where, Dev.Number,
           format("variable=%s devaddr=%p", Name, pointerTo(Block)));
  // A step on the default stream makes it wait for the other queues, which
  // may still use the block.
  if (&Q == &State.Sync && !State.Queues.empty())
    mark(Q);
  ++Q.Issued;
  keepUntilDone({Block, State.Pool.sizeOf(Block)}, {});
}

void Work::keepUntilDone(DeviceBuffer Block, std::vector<char> Staging) {
  Q.WeightSinceFence += std::max(Block.Bytes + Staging.size(), LeastWeight);
  Q.Retirees.push_back({Q.Issued, Block, std::move(Staging)});
  if (Q.WeightSinceFence < FenceWeight)
    return;
  if (Q.FenceStep > Q.Completed) {
    checkQueue(Cuda.eventSynchronize(Q.Fence), Q);
    State.advance(Q, Q.FenceStep);
  }
  record(Q.Fence, Q);
  Q.FenceStep = Q.Issued;
  Q.WeightSinceFence = 0;
}

void Work::upload(DevicePtr To, HostPtr From, std::size_t Bytes,
                  const char *Name) {
  noteTransfer(/*In=*/true, Bytes, Name);
  const cuda::Result Outcome =
      Cuda.memcpyHtoDAsync(To, pointerTo(From), Bytes, Q.Stream);
  if (isFailure(Outcome))
    failInDriver(Outcome, Where, format("copy '%s' to the device", Name));
  ++Q.Issued;
}

void Work::download(HostPtr To, DevicePtr From, std::size_t Bytes,
                    const char *Name) {
  noteTransfer(/*In=*/false, Bytes, Name);
  const cuda::Result Outcome =
      Cuda.memcpyDtoHAsync(pointerTo(To), From, Bytes, Q.Stream);
  if (Outcome != cuda::Result::Success) {
    // The copy is often the first call to see that a kernel failed.
    checkQueue(Cuda.streamSynchronize(Q.Stream), Q);
    failInDriver(Outcome, Where, format("copy '%s' from the device", Name));
  }
  ++Q.Issued;
}

void Work::uploadSnapshot(DevicePtr To, const void *From, std::size_t Bytes) {
  const char *Start = static_cast<const char *>(From);
  std::vector<char> Staging(Start, Start + Bytes);
  issued(Cuda.memcpyHtoDAsync(To, Staging.data(), Bytes, Q.Stream),
         "copy to the device");
  keepUntilDone({}, std::move(Staging));
}

void Work::zero(DevicePtr To, std::size_t Bytes) {
  issued(Cuda.memsetD8Async(To, 0, Bytes, Q.Stream), "clear device memory");
}

void Work::issued(cuda::Result Outcome, const char *Action) {
  check(Outcome, Where, Action);
  ++Q.Issued;
}

bool Work::isDeviceAccessible(HostPtr Address) const {
  unsigned Type = 0;
  return Cuda.pointerGetAttribute(&Type, cuda::PointerAttribute::MemoryType,
                                  Address) == cuda::Result::Success &&
         Type != 0;
}

void Work::waitFor(Queue &Other) {
  const std::uint64_t Steps = Other.Issued;
  const cuda::Stream Stream = Other.Stream;
  Lock.unlock();
  const cuda::Result Outcome = Cuda.streamSynchronize(Stream);
  Lock.lock();
  checkQueue(Outcome, Other);
  State.advance(Other, Steps);
}

void Work::complete() {
  if (Q.Completed < Q.Issued && (&Q == &State.Sync || settings().Synchronous))
    waitFor(Q);
}

void Work::drain() {
  checkQueue(Cuda.ctxSynchronize(), Q);
  for (auto &[Id, Other] : State.Queues)
    Other.Completed = Other.Issued;
  State.advance(State.Sync, State.Sync.Issued);
  for (auto &[Id, Other] : State.Queues)
    State.advance(Other, Other.Issued);
}

bool Work::isIdle(Queue &Other) {
  const cuda::Result Outcome = Cuda.streamQuery(Other.Stream);
  if (Outcome == cuda::Result::NotReady)
    return false;
  checkQueue(Outcome, Other);
  State.advance(Other, Other.Issued);
  return true;
}

cuda::Event Work::mark(Queue &Other) {
  record(Other.Marker, Other);
  return Other.Marker;
}

void Work::record(cuda::Event &Event, const Queue &On) {
  if (!Event)
    check(Cuda.eventCreate(&Event, cuda::EventDisableTiming), Where,
          "create an event");
  checkQueue(Cuda.eventRecord(Event, On.Stream), On);
}

void Work::checkQueue(cuda::Result Outcome, const Queue &Other) const {
  if (!isFailure(Outcome))
    return;
  std::string Message = format("work on device %d failed (%s)", Dev.Number,
                               Cuda.describe(Outcome).c_str());
  if (const acc2cuda_kernel *Last = Other.LastKernel)
    Message += format("\nthe last kernel on that queue was %s, from %s:%d",
                      Last->name, Last->module->source, Last->line);
  fail(Where, Message);
}

void Work::noteTransfer(bool In, std::size_t Bytes, const char *Name) const {
  if (settings().Notify & NotifyTransfers)
    notify(In ? "upload CUDA data" : "download CUDA data", Where, Dev.Number,
           Q.detail() + format("variable=%s bytes=%zu", Name, Bytes));
  if (settings().Time)
    recordUsage(Where, In ? Usage{.BytesIn = Bytes} : Usage{.BytesOut = Bytes});
}

} // namespace acc2cuda::runtime
