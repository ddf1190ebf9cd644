#include "acc2cuda/Translate/Translate.h"

#include "Check/Review.h"
#include "acc2cuda/Emit/Declarations/HostOnlyCode.h"
#include "acc2cuda/Emit/Host/HostCode.h"
#include "acc2cuda/Lower/Lower.h"
#include "acc2cuda/Plan/Warnings.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// The routines and `declare` variables that other files may count on.
SmallVector<const DeclaratorDecl *> findExports(const Unit &U) {
  std::map<SourceLocation, const DeclaratorDecl *> Exports;
  for (const auto &[Named, Routine] : U.Directives.Routines) {
    const auto *F = dyn_cast<FunctionDecl>(Named);
    F = F ? F->getDefinition() : nullptr;
    if (F && F->isExternallyVisible() && !F->isTemplated() &&
        !F->isTemplateInstantiation() && !F->isInlined() &&
        !U.Context.getSourceManager().isInSystemHeader(F->getLocation()))
      Exports[F->getLocation()] = F;
  }
  for (const auto &[Named, Item] : U.Directives.Declared)
    if (const auto *V = cast<VarDecl>(Named);
        V->hasDefinition() && Item->Clause != DataClause::DevicePtr)
      Exports[V->getLocation()] = V;
  return llvm::to_vector(llvm::make_second_range(Exports));
}

WrittenKernels writeKernels(const Unit &U, const Plan &Decided,
                            DeviceSource &Source) {
  WrittenKernels Kernels;
  for (const Region &R : Decided.Regions)
    forEachStep(R.Root, [&](const HostStep &Step) {
      for (const Kernel *K : {Step.Main.get(), Step.Fallback.get()})
        for (; K; K = K->Smaller.get())
          Kernels[K] = writeKernel(U, Source, *K);
    });
  return Kernels;
}

KernelSources sourcesOf(const WrittenKernels &Kernels) {
  KernelSources Sources;
  for (const Kernel *K : Kernels.keys())
    Sources[K->Name] = K->Function;
  return Sources;
}

std::optional<Translation> translate(const Unit &U) {
  const llvm::TimeTraceScope Timed("Translate");
  Translation Result;
  Result.HasDirectives = !U.Directives.All.empty() || !U.CudaBuiltins.empty();
  if (!Result.HasDirectives)
    return Result;

  std::optional<HostOnlyCodeHidden> Hidden(U);
  KernelPlanner Planner(U, lower);
  Plan Decided = planRegions(Planner);
  if (U.hasErrors())
    return std::nullopt;

  std::vector<const Kernel *> Routines;
  DeviceSource Source(U, [&](const FunctionDecl *F) {
    const Kernel *K = Planner.routine(F);
    if (K && routineLevelOf(U, F))
      Routines.push_back(K);
    return K ? editRoutine(U, Source, *K) : Edits();
  });
  WrittenKernels Kernels;
  if (U.Options.Gpu) {
    Kernels = writeKernels(U, Decided, Source);
    for (const DeclaratorDecl *Export : findExports(U))
      Source.exportDefinition(Export);
    Result.Cuda = Source.finish();
    Result.Cuda.Review = createReview(U, Result.Cuda, sourcesOf(Kernels));
    for (const Region &R : Decided.Regions)
      forEachStep(R.Root, [&](const HostStep &Step) {
        if (Step.Fallback)
          Result.Cuda.Fallbacks.push_back(Step.Fallback->Name);
      });
  }
  Hidden.reset();
  Result.Host =
      writeHostFile(U, Decided, Kernels, Source, !Result.Cuda.Text.empty());
  if (U.Options.Gpu) {
    warnOfSlowLoops(U, Decided);
    warnOfRaces(U, Decided);
    warnOfStoredPointers(U, Decided);
  }
  describe(U, Decided, Kernels, Source.links(), Result);
  if (U.Options.DumpsPlan) {
    for (const Kernel *K : Kernels.keys())
      Result.Plan += dumpTree(U, *K);
    for (const Kernel *K : Routines)
      Result.Plan += dumpTree(U, *K);
  }
  return U.hasErrors() ? std::nullopt : std::optional(std::move(Result));
}

} // namespace

std::unique_ptr<ASTConsumer>
createTranslator(CompilerInstance &Compiler, const TranslateOptions &Options,
                 std::function<void(Translation)> Translated) {
  return parseUnit(Compiler, Options,
                   [Translated = std::move(Translated)](const Unit &U) {
                     if (std::optional<Translation> Result = translate(U))
                       Translated(std::move(*Result));
                   });
}

} // namespace acc2cuda
