#include "Tracer.h"

using namespace clang;

namespace acc2cuda {

size_t Place::baseLength() const {
  size_t Length = Path.size();
  while (Length > 0 && Path[Length - 1].What != Step::Kind::Follow)
    --Length;
  return Length;
}

Place Place::pointer() const {
  return {Start, ArrayRef(Path).take_front(baseLength() - 1).vec()};
}

bool Place::varies() const {
  return Start.Varies || Blurred ||
         llvm::any_of(Path, [](const Step &S) { return S.Index.varies(); });
}

bool Place::startsWith(const Place &Prefix) const {
  return Start == Prefix.Start &&
         ArrayRef(Path).take_front(Prefix.Path.size()) == ArrayRef(Prefix.Path);
}

std::unique_ptr<AccessList>
accessesOfLoop(const Unit &U, const LoopForm &Loop, const Stmt *Code,
               const llvm::SmallPtrSetImpl<const VarDecl *> &Private) {
  auto Result = std::make_unique<AccessList>();
  Tracer Trace(U, *Result, Code, &Loop);
  for (const VarDecl *V : Private)
    Trace.makePrivate(V);
  const Effects &InLoop = effectsOf(U, Loop.Loop);
  for (const auto &[V, Use] : InLoop.Variables)
    if (Use.Written && objectType(V)->isScalarType())
      Trace.makePrivate(V);
  Trace.run(Code);
  return Result;
}

std::unique_ptr<AccessList> accessesOfCode(const Unit &U, const Stmt *Code,
                                           const Expr *Base, Place &First) {
  auto Result = std::make_unique<AccessList>();
  Tracer Trace(U, *Result, Code, nullptr);
  First = Trace.firstElement(Base);
  Trace.run(Code);
  return Result;
}

} // namespace acc2cuda
