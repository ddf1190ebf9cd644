// The CUDA driver's functions, on the emulated machine. One lock covers them
// all, and with them the work that they run.

#include "Compiled/CompiledModule.h"
#include "Limits.h"
#include "Machine.h"
#include "Simulator/Profile.h"
#include "Simulator/PtxModule.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace acc2cuda::emulator {
namespace {

using cuda::DevicePtr;
using enum Result;

[[clang::no_destroy]] std::mutex Lock;
/// Made by init and never destroyed, since exit handlers call the driver.
Machine *System = nullptr;
thread_local Context *CurrentContext = nullptr;

template <class Key>
Result
lookUp(Key Wanted,
       std::initializer_list<std::pair<std::type_identity_t<Key>, int>> All,
       int *Value) {
  for (const auto &[Known, Its] : All) {
    if (Known == Wanted) {
      *Value = Its;
      return Success;
    }
  }
  return InvalidValue;
}

// Devices and contexts

Result init(unsigned Flags) {
  if (!System)
    System = new Machine(loadCompiledModule);
  return Flags == 0 ? Success : InvalidValue;
}

/// NVIDIA's driver ends in an exit handler, before the destructors of the
/// globals that are older than it.
Result initSimulator(unsigned Flags) {
  if (!System) {
    DeviceName = "simulator";
    System = new Machine(simulator::loadModule);
    simulator::startProfile();
    std::atexit([] {
      const std::scoped_lock Guard(Lock);
      System->HasEnded = true;
      simulator::finishProfile();
    });
  }
  return init(Flags);
}

Result driverGetVersion(int *Version) {
  *Version = 13000;
  return Success;
}

Result getErrorString(Result Error, const char **Text) {
  static constexpr std::pair<Result, const char *> Texts[] = {
      {Success, "no error"},
      {InvalidValue, "invalid argument"},
      {OutOfMemory, "out of memory"},
      {NotInitialized, "initialization error"},
      {Deinitialized, "driver shutting down"},
      {InvalidDevice, "invalid device ordinal"},
      {InvalidImage, "device kernel image is invalid"},
      {InvalidContext, "invalid device context"},
      {NoBinaryForGpu,
       "no kernel image is available for execution on the device"},
      {InvalidPtx, "a PTX JIT compilation failed"},
      {InvalidHandle, "invalid resource handle"},
      {NotFound, "named symbol not found"},
      {NotReady, "device not ready"},
      {IllegalAddress, "an illegal memory access was encountered"},
      {LaunchOutOfResources, "too many resources requested for launch"},
      {Assert, "device-side assert triggered"},
      {LaunchFailed, "unspecified launch failure"},
  };
  *Text = nullptr;
  for (const auto &[Known, Its] : Texts)
    if (Known == Error)
      *Text = Its;
  return *Text ? Success : InvalidValue;
}

Result deviceGetCount(Machine &M, int *Count) {
  *Count = int(M.Contexts.size());
  return Success;
}

Result deviceGet(Machine &M, cuda::Device *Out, int Ordinal) {
  *Out = Ordinal;
  return M.context(Ordinal) ? Success : InvalidDevice;
}

Result deviceGetName(Machine &M, char *Name, int Length, cuda::Device Which) {
  if (!M.context(Which))
    return InvalidDevice;
  std::snprintf(Name, Length, "acc2cuda %s", DeviceName);
  return Success;
}

Result deviceGetAttribute(Machine &M, int *Value,
                          cuda::DeviceAttribute Attribute, cuda::Device Which) {
  if (!M.context(Which))
    return InvalidDevice;
  using enum cuda::DeviceAttribute;
  return lookUp(
      Attribute,
      {
          {MaxThreadsPerBlock, gpu::MostThreads},
          {MaxBlockDimX, gpu::MostThreads},
          {MaxBlockDimY, gpu::MostThreads},
          {MaxBlockDimZ, gpu::MostThreadsInZ},
          {MaxGridDimX, gpu::MostBlocksInX},
          {MaxGridDimY, gpu::MostBlocksInYZ},
          {MaxGridDimZ, gpu::MostBlocksInYZ},
          {MaxSharedMemoryPerBlock, gpu::MostSharedBytes},
          {MaxSharedMemoryPerBlockOptin, gpu::MostSharedBytes},
          {WarpSize, gpu::WarpSize},
          {MaxThreadsPerMultiprocessor, Machine::ThreadsPerMultiprocessor},
          {MultiprocessorCount, Machine::Multiprocessors},
          {ComputeCapabilityMajor, 7},
          {ComputeCapabilityMinor, 5},
      },
      Value);
}

Result primaryCtxRetain(Machine &M, cuda::Context *Out, cuda::Device Which) {
  Context *C = M.context(Which);
  if (!C)
    return InvalidDevice;
  ++C->References;
  *Out = reinterpret_cast<cuda::Context>(C);
  return Success;
}

Result primaryCtxRelease(Machine &M, cuda::Device Which) {
  Context *C = M.context(Which);
  if (!C)
    return InvalidDevice;
  if (C->References == 0)
    return InvalidContext;
  if (--C->References == 0)
    M.reset(*C);
  return Success;
}

Result ctxSetCurrent(Machine &M, cuda::Context Handle) {
  if (Handle && !M.context(Handle))
    return InvalidContext;
  CurrentContext = M.context(Handle);
  return Success;
}

Result ctxGetCurrent(Machine & /*M*/, cuda::Context *Out) {
  *Out = reinterpret_cast<cuda::Context>(CurrentContext);
  return Success;
}

Result ctxSynchronize(Context &C) { return C.synchronize(); }

Result ctxSetLimit(Context &C, cuda::Limit Which, std::size_t Value) {
  if (Which == cuda::Limit::MallocHeapSize)
    System->Space.setHeapBytes(C.Device, Value);
  else if (Which == cuda::Limit::StackSize && Value <= gpu::MostLocalBytes)
    C.StackLimit = Value;
  else
    return InvalidValue;
  return Success;
}

// Streams and events

Stream *findStream(Context &C, cuda::Stream Handle) {
  return Handle ? System->Streams.find(Handle) : &C.Null;
}

/// Queues work on a stream, which must be of the current context.
Result submit(Context &C, cuda::Stream Handle, std::function<Result()> Work) {
  Stream *On = findStream(C, Handle);
  if (!On || On->Owner != &C)
    return refuse(InvalidHandle, "the stream is not of the current context");
  C.submit(*On, std::move(Work));
  return Success;
}

Result streamCreate(Context &C, cuda::Stream *Out, unsigned Flags) {
  *Out = System->Streams.add({&C, !(Flags & cuda::StreamNonBlocking)});
  return Success;
}

Result streamDestroy(Machine &M, cuda::Stream Handle) {
  return M.Streams.remove(Handle) ? Success : InvalidHandle;
}

/// What a query or a wait says, once \p Ends have been polled or reached.
Result progress(const Context &Owner, const std::vector<Mark> &Ends) {
  if (Owner.Fault != Success)
    return Owner.Fault;
  return std::ranges::all_of(Ends, &Mark::isReached) ? Success : NotReady;
}

template <void (Mark::*Advance)() const>
Result advanceStream(Context &C, cuda::Stream Handle) {
  Stream *Which = findStream(C, Handle);
  if (!Which)
    return InvalidHandle;
  // Other streams hold up only the work that is in this one.
  const std::vector<Mark> Ends =
      Handle ? std::vector{Which->Work->end()} : C.endOf(C.Null);
  for (const Mark &End : Ends)
    (End.*Advance)();
  return progress(*Which->Owner, Ends);
}
constexpr auto streamQuery = advanceStream<&Mark::poll>;
constexpr auto streamSynchronize = advanceStream<&Mark::reach>;

Result streamWaitEvent(Context &C, cuda::Stream Handle, cuda::Event For,
                       unsigned /*Flags*/) {
  Stream *Waiter = findStream(C, Handle);
  const Event *Awaited = System->Events.find(For);
  if (!Waiter || !Awaited)
    return InvalidHandle;
  Waiter->Owner->submit(*Waiter, nullptr, Awaited->Recorded);
  return Success;
}

Result eventCreate(Context &C, cuda::Event *Out, unsigned /*Flags*/) {
  *Out = System->Events.add({&C});
  return Success;
}

Result eventDestroy(Machine &M, cuda::Event Handle) {
  return M.Events.remove(Handle) ? Success : InvalidHandle;
}

Result eventRecord(Context &C, cuda::Event Handle, cuda::Stream In) {
  Event *Which = System->Events.find(Handle);
  Stream *On = findStream(C, In);
  if (!Which || !On || Which->Owner != On->Owner)
    return refuse(InvalidHandle,
                  "the event and the stream are not of one context");
  On->Owner->submit(*On, nullptr);
  Which->Recorded = On->Work->end();
  return Success;
}

Result eventSynchronize(Machine &M, cuda::Event Handle) {
  const Event *Which = M.Events.find(Handle);
  if (!Which)
    return InvalidHandle;
  Which->Recorded.reach();
  return progress(*Which->Owner, {Which->Recorded});
}

// Modules and launches

Result moduleLoadData(Context &C, cuda::Module *Out, const void *Image) {
  std::unique_ptr<Module> Code;
  const Result Outcome = System->Load(Image, System->Space, C.Device, Code);
  if (Outcome == Success)
    *Out = System->Modules.add({&C, std::move(Code)});
  return Outcome;
}

Result moduleUnload(Context &C, cuda::Module Handle) {
  const LoadedModule *Old = System->Modules.find(Handle);
  if (!Old || Old->Owner != &C)
    return InvalidHandle;
  C.synchronize();
  System->Functions.removeIf(
      [&](const Function &F) { return F.In == Old->Code.get(); });
  System->Modules.remove(Handle);
  return Success;
}

Result moduleGetFunction(Context & /*C*/, cuda::Function *Out,
                         cuda::Module Handle, const char *Name) {
  const LoadedModule *In = System->Modules.find(Handle);
  if (!In)
    return InvalidHandle;
  const Runnable *Entry = nullptr;
  const Result Outcome = In->Code->findKernel(Name, Entry);
  if (Outcome == Success)
    *Out = System->Functions.add({In->Owner, In->Code.get(), Entry});
  return Outcome;
}

Result moduleGetGlobal(Context & /*C*/, DevicePtr *Out, std::size_t *Bytes,
                       cuda::Module Handle, const char *Name) {
  const LoadedModule *In = System->Modules.find(Handle);
  if (!In)
    return InvalidHandle;
  const std::optional<Buffer> Found = In->Code->findVariable(Name);
  if (!Found)
    return NotFound;
  if (Out)
    *Out = Found->Address;
  if (Bytes)
    *Bytes = Found->Bytes;
  return Success;
}

Result funcGetAttribute(Context & /*C*/, int *Value,
                        cuda::FunctionAttribute Attribute,
                        cuda::Function Handle) {
  const Function *F = System->Functions.find(Handle);
  if (!F)
    return InvalidHandle;
  const KernelNeeds &K = F->Entry->Needs;
  using enum cuda::FunctionAttribute;
  return lookUp(Attribute,
                {{MaxThreadsPerBlock, maxThreadsPerBlock(K)},
                 {SharedBytes, K.SharedBytes},
                 {LocalBytes, K.LocalBytes},
                 {Registers, K.Registers},
                 {PtxVersion, K.Architecture}},
                Value);
}

Result occupancyMaxActiveBlocks(Context & /*C*/, int *Blocks,
                                cuda::Function Handle, int BlockSize,
                                std::size_t SharedBytes) {
  const Function *F = System->Functions.find(Handle);
  if (!F)
    return InvalidHandle;
  if (BlockSize <= 0)
    return InvalidValue;
  *Blocks = int(residentBlocks(F->Entry->Needs, BlockSize, SharedBytes));
  return Success;
}

Result launchKernel(Context &C, cuda::Function Handle, unsigned GridX,
                    unsigned GridY, unsigned GridZ, unsigned BlockX,
                    unsigned BlockY, unsigned BlockZ, unsigned SharedBytes,
                    cuda::Stream On, void **Parameters, void **Extra) {
  const Function *F = System->Functions.find(Handle);
  if (!F || F->Owner != &C)
    return refuse(InvalidHandle, "the kernel is not of the current context");
  const Runnable &K = *F->Entry;
  Launch What{{GridX, GridY, GridZ},
              {BlockX, BlockY, BlockZ},
              SharedBytes,
              nullptr,
              C.Device,
              C.StackLimit,
              &System->Space};
  if (Extra || (!K.Needs.Parameters.empty() && !Parameters))
    return InvalidValue;
  if (const Result Error =
          checkLimits(K.Needs, What, System->Space.available(C.Device));
      Error != Success)
    return Error;

  std::vector<char> Arguments(K.Needs.parameterBytes());
  for (const Parameter &Each : K.Needs.Parameters)
    std::copy_n(static_cast<const char *>(*Parameters++), Each.Bytes,
                Arguments.data() + Each.Offset);
  return submit(C, On, [&K, What, Arguments = std::move(Arguments)]() mutable {
    What.Arguments = Arguments.data();
    return K.run(What);
  });
}

// Memory

Result memGetInfo(Context &C, std::size_t *Free, std::size_t *Total) {
  *Free = System->Space.available(C.Device);
  *Total = System->Space.capacity();
  return Success;
}

Result allocate(Context &C, RegionKind Kind, DevicePtr *Out,
                std::size_t Bytes) {
  if (Bytes == 0)
    return InvalidValue;
  *Out = System->Space.allocate(Kind, C.Device, Bytes);
  return *Out ? Success : OutOfMemory;
}

Result memAlloc(Context &C, DevicePtr *Out, std::size_t Bytes) {
  return allocate(C, RegionKind::Allocation, Out, Bytes);
}

Result memAllocManaged(Context &C, DevicePtr *Out, std::size_t Bytes,
                       unsigned /*Flags*/) {
  return allocate(C, RegionKind::Managed, Out, Bytes);
}

Result memFree(Context &C, DevicePtr Address) {
  Region *Old = System->Space.find(Address);
  if (!Old || Old->Start != Address ||
      (Old->Kind != RegionKind::Allocation && Old->Kind != RegionKind::Managed))
    return Address ? refuse(InvalidValue, "cannot free " + hex(Address) +
                                              ", where no allocation starts")
                   : Success;
  for (Context &User : System->Contexts)
    if (Old->isOn(User.Device))
      User.synchronize();
  System->Space.remove(*Old);
  return C.Fault;
}

Result pointerGetAttribute(Machine &M, void *Value,
                           cuda::PointerAttribute Attribute,
                           DevicePtr Address) {
  if (Attribute != cuda::PointerAttribute::MemoryType || !M.Space.find(Address))
    return InvalidValue;
  constexpr unsigned DeviceMemory = 2;
  *static_cast<unsigned *>(Value) = DeviceMemory;
  return Success;
}

/// One end of a copy.
struct Endpoint {
  Endpoint(DevicePtr Address) : Address(Address), OnDevice(true) {}
  Endpoint(const void *Host) : Address(reinterpret_cast<DevicePtr>(Host)) {}

  /// Where the bytes really are. If nowhere, prints why and returns null.
  [[nodiscard]] char *locate(const Context &C, std::size_t Bytes) const {
    Memory &Space = System->Space;
    if (!OnDevice && Address && !Space.isDeviceAddress(Address))
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer
      return reinterpret_cast<char *>(Address);
    const Region *In = Space.find(Address);
    if (OnDevice && In && In->holds(Address, Bytes))
      return In->data(Address);
    refuse(InvalidValue,
           "a copy of " + bytes(Bytes) + " " +
               (OnDevice && !In && !Space.isDeviceAddress(Address)
                    ? "takes " + hex(Address) + " for a device address"
                : OnDevice ? Space.explain(Address, In ? In->Device : C.Device)
                           : "takes " + hex(Address) + " for a host address"));
    return nullptr;
  }

  DevicePtr Address;
  bool OnDevice = false;
};

/// Queues a write to \p To. Its ends are checked now, and again when it runs.
Result write(Context &C, cuda::Stream On, Endpoint To, std::size_t Bytes,
             std::function<bool(char *)> Fill) {
  if (Bytes == 0)
    return Success;
  if (!To.locate(C, Bytes))
    return InvalidValue;
  return submit(C, On, [&C, To, Bytes, Fill = std::move(Fill)] {
    char *Data = To.locate(C, Bytes);
    if (!Data || !Fill(Data))
      return IllegalAddress;
    if (Region *In = To.OnDevice ? System->Space.find(To.Address) : nullptr)
      In->Accesses.noteCopy(To.Address - In->Start, Bytes);
    return Success;
  });
}

Result copy(Context &C, Endpoint To, Endpoint From, std::size_t Bytes,
            cuda::Stream On) {
  if (Bytes && !From.locate(C, Bytes))
    return InvalidValue;
  return write(C, On, To, Bytes, [&C, From, Bytes](char *Data) {
    const char *Source = From.locate(C, Bytes);
    return Source && std::memmove(Data, Source, Bytes);
  });
}
constexpr auto memcpyHtoDAsync = copy;
constexpr auto memcpyDtoHAsync = copy;
constexpr auto memcpyDtoDAsync = copy;

Result memcpyPeerAsync(Context &C, DevicePtr To, cuda::Context ToContext,
                       DevicePtr From, cuda::Context FromContext,
                       std::size_t Bytes, cuda::Stream On) {
  if (!System->context(ToContext) || !System->context(FromContext))
    return InvalidContext;
  return copy(C, To, From, Bytes, On);
}

Result memsetD8Async(Context &C, DevicePtr To, unsigned char Value,
                     std::size_t Bytes, cuda::Stream On) {
  return write(C, On, To, Bytes, [Value, Bytes](char *Data) {
    return std::memset(Data, Value, Bytes) != nullptr;
  });
}

/// A function's first parameter says what must hold before it is called: an
/// initialised driver, or a current context in which nothing has failed.
template <auto Function, class... Types> Result enter(Types... Arguments) {
  const std::scoped_lock Guard(Lock);
  if constexpr (std::is_invocable_v<decltype(Function), Types...>) {
    return Function(Arguments...);
  } else if (!System || System->HasEnded) {
    return System ? Deinitialized : NotInitialized;
  } else if constexpr (std::is_invocable_v<decltype(Function), Machine &,
                                           Types...>) {
    return Function(*System, Arguments...);
  } else {
    if (!CurrentContext || CurrentContext->References == 0)
      return InvalidContext;
    if (CurrentContext->Fault != Success)
      return CurrentContext->Fault;
    return Function(*CurrentContext, Arguments...);
  }
}

} // namespace
} // namespace acc2cuda::emulator

const acc2cuda::cuda::DriverTable &acc2cuda::cuda::emulatorTable() {
#define ACC2CUDA_ENTRY(Member, Symbol, Parameters)                             \
  emulator::enter<emulator::Member>,
  static constexpr DriverTable Table = {
      ACC2CUDA_DRIVER_FUNCTIONS(ACC2CUDA_ENTRY)};
#undef ACC2CUDA_ENTRY
  return Table;
}

const acc2cuda::cuda::DriverTable &acc2cuda::cuda::simulatorTable() {
  static const DriverTable Table = [] {
    DriverTable Same = emulatorTable();
    Same.init = emulator::enter<emulator::initSimulator>;
    return Same;
  }();
  return Table;
}
