// Builds the emulator::Program of a module, and the calls of its hooks.

#ifndef ACC2CUDA_LIB_CODEGEN_EMULATE_EMULATORPROGRAM_H
#define ACC2CUDA_LIB_CODEGEN_EMULATE_EMULATORPROGRAM_H

#include "acc2cuda/Emulator/Program.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

#include <array>

namespace acc2cuda {

/// Names a member of emulator::Hooks.
#define ACC2CUDA_HOOK(Member) offsetof(emulator::Hooks, Member)

/// Whether code is the user's, not that of our headers or of the C++ library.
bool isUsersCode(const llvm::DIScope &Scope);

class EmulatorProgram {
public:
  enum Coordinate { ThreadIdx, BlockIdx, BlockDim, GridDim };

  /// Takes the module's variables out of the GPU's address spaces.
  EmulatorProgram(llvm::Module &M, bool RaceCheck);

  /// Calls a hook with a new site, which has the line of the builder's place.
  llvm::CallInst *call(llvm::IRBuilder<> &At, std::size_t Hook,
                       llvm::Type *Result,
                       llvm::ArrayRef<llvm::Value *> Arguments,
                       emulator::Site Site = {});
  llvm::Value *read(llvm::IRBuilder<> &At, Coordinate Which, unsigned Axis);
  [[nodiscard]] bool isConstant(const llvm::GlobalVariable &V) const;
  /// Lets a debugger print `threadIdx` and kin.
  void describeCoordinates();
  void finish(llvm::ArrayRef<llvm::Function *> Kernels);

  llvm::Module &M;
  const bool RaceCheck;

private:
  struct DeviceVariable {
    llvm::GlobalVariable *Definition;
    emulator::VariableKind Kind;
  };

  llvm::GlobalVariable *define(llvm::Constant *Value, const llvm::Twine &Name);
  llvm::Constant *number(std::uint64_t Value);
  llvm::Constant *string(llvm::StringRef Text);
  llvm::Constant *table(llvm::ArrayRef<llvm::Constant *> Words);
  void describeKernel(llvm::Function &Kernel,
                      std::vector<llvm::Constant *> &Words);
  llvm::Function *defineEntry(llvm::Function &Kernel,
                              std::vector<llvm::Constant *> &Parameters);

  std::vector<DeviceVariable> Variables;
  llvm::DenseMap<const llvm::Value *, unsigned> VariableIndex;
  std::vector<emulator::Site> Sites;
  std::string Files;
  llvm::StringMap<unsigned> FileOffsets;
  /// Stands for the sites until their number is known.
  llvm::GlobalVariable *SiteTable;
  llvm::GlobalVariable *HookTable;
  std::array<llvm::GlobalVariable *, 4> Coordinates{};
};

/// Checks each access that might be illegal, and the depth of recursion.
void insertEmulatorChecks(EmulatorProgram &Program);
/// Replaces the GPU's intrinsics and library by hooks and the host's libm.
llvm::Error lowerGpuCalls(EmulatorProgram &Program);

} // namespace acc2cuda

#endif
