// The host code that takes the place of directives.

#ifndef ACC2CUDA_EMIT_HOST_HOSTCODE_H
#define ACC2CUDA_EMIT_HOST_HOSTCODE_H

#include "acc2cuda/Emit/Host/RoutineGlobals.h"
#include "acc2cuda/Emit/Kernel/KernelWriter.h"
#include "acc2cuda/Plan/Plan.h"

namespace acc2cuda {

using WrittenKernels = llvm::MapVector<const Kernel *, WrittenKernel>;

// HostClauses.cpp

/// The bytes of the object \p Name, which is \p V if that is not null.
std::string hostSize(const clang::VarDecl *V, llvm::StringRef Name);
/// Opens the region \p Name for a directive.
std::string beginRegion(const Unit &U, const Directive &D,
                        llvm::StringRef Name = HostRegion);
/// The `async` and `wait` clauses.
std::string queueCalls(const Unit &U, const Directive &D);
std::string waitCalls(const Unit &U, const Directive &D);
std::string dataCalls(const Unit &U, const Directive &D,
                      llvm::StringRef Name = HostRegion);
std::string clauseCall(const Unit &U, const VarRef &Ref, llvm::StringRef Action,
                       llvm::StringRef Name = HostRegion);
std::string implicitCalls(const Unit &U, const Region &R);
/// The flags for `acc2cuda_object` and its kin.
std::string actionOf(const DataItem &Item);
/// Hides a variable by a private copy, in the host version of a region.
std::string hostPrivate(const Unit &U, const Private &Copy);

// HostData.cpp

/// What opens a `host_data` construct. The uses inside it go to \p Changes.
std::string useDevice(const Unit &U, const Directive &D, Edits &Changes);
/// That text is written once for all the instantiations of a template.
void requireSameUseDevice(const Unit &U, llvm::ArrayRef<const Directive *> All);

// Instances.cpp

/// A constant condition: whether the host compiler is in the instantiation of
/// \p D, or in one that prints alike.
std::string instanceTest(const Directive &D);
/// Of \p Codes, one for each of \p All, runs that of the instantiation that the
/// host compiler is in.
std::string selectInstance(const Unit &U, llvm::ArrayRef<const Directive *> All,
                           llvm::ArrayRef<std::string> Codes,
                           bool &NeedsTypeInfo);

// HostLaunch.cpp

/// All that the host does for a region that runs on the device.
std::string offloadCode(const Unit &U, const Region &R,
                        const WrittenKernels &Kernels, RoutineGlobals &Globals);

// HostTests.cpp

/// The condition under which Step.Main is right.
std::string launchTest(const Unit &U, const HostStep &Step);
/// The condition under which each scalar of \p R has one name. \p OnCores, it
/// cannot ask the device's mappings.
std::string scalarTest(const Unit &U, const Region &R, bool OnCores);

// Comparisons.cpp

std::string comparisonCalls(const Unit &U, const Region &R);

// Multicore.cpp

/// Holds the value of a compute construct's `if` clause.
constexpr llvm::StringLiteral IfValue = "acc2cuda_if";
using StatementSet = llvm::SmallPtrSet<const clang::Stmt *, 4>;
/// These take the instantiations of one directive. The first adds to
/// \p OwnAtomics the `atomic` constructs that need no protection.
void spreadOverCores(const Unit &U, llvm::ArrayRef<const Region *> Instances,
                     Edits &Changes, StatementSet &OwnAtomics);
void makeAtomic(const Unit &U, llvm::ArrayRef<const Directive *> Instances,
                Edits &Changes);

// HostBuiltins.cpp

void defineCudaBuiltins(const Unit &U, std::string &Prologue,
                        std::string &Epilogue);

// HostPointers.cpp

void registerPointerTargets(const DeviceSource &Source, std::string &Prologue,
                            std::string &Registrations);

// HostDirectives.cpp

std::string writeHostFile(const Unit &U, const Plan &Decided,
                          const WrittenKernels &Kernels, DeviceSource &Source,
                          bool HasDeviceCode);

// Remarks.cpp

void describe(const Unit &U, const Plan &Decided, const WrittenKernels &Kernels,
              const LinkNames &Links, Translation &Result);

} // namespace acc2cuda

#endif
