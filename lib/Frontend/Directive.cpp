#include "acc2cuda/Frontend/Directive.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace acc2cuda {

bool Directive::isCompute() const {
  return isOpenACCComputeDirectiveKind(Kind) ||
         isOpenACCCombinedDirectiveKind(Kind);
}

bool Directive::isKernels() const {
  return Kind == OpenACCDirectiveKind::Kernels ||
         Kind == OpenACCDirectiveKind::KernelsLoop;
}

bool Directive::isSerial() const {
  return Kind == OpenACCDirectiveKind::Serial ||
         Kind == OpenACCDirectiveKind::SerialLoop;
}

bool Directive::isLoop() const {
  return Kind == OpenACCDirectiveKind::Loop ||
         isOpenACCCombinedDirectiveKind(Kind);
}

bool Directive::isConstruct() const {
  using enum OpenACCDirectiveKind;
  return isCompute() ||
         llvm::is_contained({Loop, Data, HostData, Atomic}, Kind);
}

/// The function that \p F is an instance of, one level of templates up.
static const FunctionDecl *instantiatedFrom(const FunctionDecl *F) {
  if (const FunctionTemplateDecl *Primary = F->getPrimaryTemplate())
    return Primary->getTemplatedDecl();
  if (const FunctionTemplateDecl *Own = F->getDescribedFunctionTemplate()) {
    const FunctionTemplateDecl *Outer =
        Own->getInstantiatedFromMemberTemplate();
    return Outer ? Outer->getTemplatedDecl() : nullptr;
  }
  return F->getInstantiatedFromMemberFunction();
}

const Directive *DirectiveTable::routineOf(const FunctionDecl *F) const {
  for (; F; F = instantiatedFrom(F))
    if (const Directive *Found = Routines.lookup(F->getCanonicalDecl()))
      return Found;
  return nullptr;
}

const DataItem *DirectiveTable::declareOf(const VarDecl *V) const {
  return Declared.lookup(V->getCanonicalDecl());
}

} // namespace acc2cuda
