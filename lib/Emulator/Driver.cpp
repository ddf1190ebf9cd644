// The table of the CUDA driver's functions, on the emulated machine, and those
// for devices and contexts. One lock covers them all, and with them the work
// that they run.

#include "Compiled/CompiledModule.h"
#include "DriverMemory.h"
#include "DriverModules.h"
#include "DriverStreams.h"
#include "Limits.h"
#include "Simulator/Profile.h"
#include "Simulator/PtxModule.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace acc2cuda::emulator {

Machine *System = nullptr;

namespace {

using enum Result;

[[clang::no_destroy]] std::mutex Lock;
thread_local Context *CurrentContext = nullptr;
thread_local bool InHostFunction = false;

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
      {PeerAccessUnsupported,
       "peer access is not supported between these two devices"},
      {PeerAccessAlreadyEnabled, "peer access is already enabled"},
      {NotPermitted, "operation not permitted"},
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
          {MaxPitch, Machine::MostPitch},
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

Result ctxSetLimit(Context &C, cuda::Limit Which, std::size_t Value) {
  if (Which == cuda::Limit::MallocHeapSize)
    System->Space.setHeapBytes(C.Device, Value);
  else if (Which == cuda::Limit::StackSize && Value <= gpu::MostLocalBytes)
    C.StackLimit = Value;
  else
    return InvalidValue;
  return Success;
}

Result launchHostFunc(Context &C, cuda::Stream On, cuda::HostFunction Run,
                      void *Data) {
  return submit(C, On, [Run, Data](Footprint *) {
    InHostFunction = true;
    Run(Data);
    InHostFunction = false;
    return Success;
  });
}

// Beside the driver table

std::uintptr_t openAddress(std::uintptr_t Address) {
  Memory &Space = System->Space;
  if (!Space.isDeviceAddress(Address))
    return 0;
  if (System->Order.Enabled) {
    // MPI may now write any part of the allocation, unseen.
    const std::scoped_lock Guard(Lock);
    if (Region *In = Space.find(Address))
      In->Accesses.noteCopy(0, In->Bytes);
  }
  return Space.openAddress(Address);
}

void nameMemory(DevicePtr Inside, const char *Name) {
  const std::scoped_lock Guard(Lock);
  if (Region *In = System->Space.find(Inside))
    In->Name = Name;
}

Result useHostMemory(Context &C, cuda::Stream Handle, cuda::HostRows Rows,
                     bool Writes, const char *Name) {
  Stream *On = findStream(C, Handle);
  if (!On)
    return InvalidHandle;
  std::shared_ptr<QueueCheck::HostUse> Use;
  C.Fault = System->Order.useHost(On->Time, /*Waits=*/!Handle, Rows, Writes,
                                  Name, Use);
  if (Use)
    C.submit(*On, [Use] { return QueueCheck::checkUnchanged(*Use); });
  return C.Fault;
}

/// ACC2CUDA_EMULATOR_TRACE. `cuMemAlloc_v2` is shown as `cuMemAlloc`.
void trace(std::string_view Symbol) {
  static const bool Wanted = [] {
    const char *Value = std::getenv("ACC2CUDA_EMULATOR_TRACE");
    if (Value && *Value && std::strcmp(Value, "0") != 0 &&
        std::strcmp(Value, "1") != 0)
      giveUp(std::string("ACC2CUDA_EMULATOR_TRACE=") + Value +
             " is not 0 or 1");
    return Value && *Value == '1';
  }();
  if (Wanted)
    std::fprintf(stderr, "%s\n",
                 std::string(Symbol.substr(0, Symbol.find('_'))).c_str());
}

/// A function's first parameter says what must hold before it is called: an
/// initialised driver, or a current context in which nothing has failed.
template <auto Function, class... Types> Result enter(Types... Arguments) {
  if (InHostFunction)
    return refuse(NotPermitted, "a host function calls the driver");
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
  [](auto... Arguments) {                                                      \
    emulator::trace(#Symbol);                                                  \
    return emulator::enter<emulator::Member>(Arguments...);                    \
  },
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

const acc2cuda::cuda::Inspection &acc2cuda::cuda::inspection() {
  using namespace emulator;
  static constexpr Inspection Table = {
      .openAddress = openAddress,
      .checksQueues = [] { return System->Order.Enabled.load(); },
      .describeWork = QueueCheck::describe,
      .nameMemory = nameMemory,
      .useHostMemory = enter<useHostMemory>};
  return Table;
}
