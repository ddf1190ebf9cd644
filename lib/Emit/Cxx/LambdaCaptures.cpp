// In a kernel, `this` and the globals are parameters, which a lambda must
// capture:
//
//   [this] { return rate * size; }                in the source
//   [self, &rate] { return rate * self->size; }   in the kernel

#include "CxxWalker.h"
#include "acc2cuda/Analysis/Syntax.h"

using namespace clang;

namespace acc2cuda {

void CxxWalker::captureSelf(const LambdaExpr *Lambda,
                            const LambdaCapture &Capture) {
  if (Capture.getCaptureKind() == LCK_This)
    return replace(Capture.getLocation(), "self");
  unsigned Star = *Log.find(Capture.getLocation());
  Star -= Log[Star].is(tok::kw_this);
  const std::string Copy = Device.freshName("self_copy");
  replace({Log[Star].getLocation(), Log[Star + 1].getLocation()},
          Copy + " = *self");
  wrap(Lambda->getBody()->getBeginLoc(), "", "\nauto *self = &" + Copy + ";");
}

/// A global needs no capture, but the kernel's parameter for it does.
void CxxWalker::captureGlobals(const LambdaExpr *Lambda) {
  if (Lambda->getCaptureDefault() != LCD_None)
    return;
  llvm::SetVector<const VarDecl *> Globals;
  acc2cuda::walk(Lambda->getBody(), [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    if (const auto *V = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
        V && V->hasGlobalStorage() && !Name->isNonOdrUse() &&
        Device.isKernelInput(V))
      Globals.insert(V->getCanonicalDecl());
    const auto *Member = dyn_cast<MemberExpr>(S);
    if (const auto *V =
            Member ? dyn_cast<VarDecl>(Member->getMemberDecl()) : nullptr;
        V && Device.isKernelInput(V))
      Globals.insert(V->getCanonicalDecl());
    return true;
  });
  std::string Text;
  for (const VarDecl *V : Globals)
    Text += (Text.empty() && Lambda->capture_size() == 0 ? "&" : ", &") +
            Device.name(V);
  if (!Text.empty())
    wrap(Lambda->getIntroducerRange().getEnd(), Text, "");
}

bool CxxWalker::TraverseLambdaExpr(const LambdaExpr *Lambda) {
  captureGlobals(Lambda);
  for (auto [Capture, Value] :
       llvm::zip(Lambda->captures(), Lambda->capture_inits())) {
    if (Capture.isExplicit() && Capture.capturesThis() && hasLeftObject())
      captureSelf(Lambda, Capture);
    if (Capture.isExplicit() && Lambda->isInitCapture(&Capture))
      TraverseStmt(Value);
    else
      walkUnwritten(Value);
  }
  walkLambda(Lambda);
  return true;
}

} // namespace acc2cuda
