#include "DriverModules.h"
#include "DriverStreams.h"
#include "Limits.h"

#include <algorithm>

namespace acc2cuda::emulator {

using enum Result;

Result moduleLoadData(Context &C, cuda::Module *Out, const void *Image) {
  std::unique_ptr<Module> Code;
  const Result Outcome = System->Load(Image, System->Space, C.Device, Code);
  if (Outcome != Success)
    return Outcome;
  if (Code->checksRaces())
    System->Order.Enabled = true;
  *Out = System->Modules.add({&C, std::move(Code)});
  return Success;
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
  return submit(
      C, On,
      [&K, What, Arguments = std::move(Arguments)](Footprint *Touched) mutable {
        What.Arguments = Arguments.data();
        What.Touched = Touched;
        return K.run(What);
      });
}

} // namespace acc2cuda::emulator
