#include "Summariser.h"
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

std::vector<QualType> Place::types() const {
  std::vector<QualType> Types{Start.Variable ? Start.Variable->getType()
                                             : QualType()};
  for (auto [Position, Next] : llvm::enumerate(Path)) {
    QualType T = Types.back();
    const bool Followed =
        Position > 0 && Path[Position - 1].What == Step::Kind::Follow;
    if (Next.Member)
      T = Next.Member->getType();
    else if (!T.isNull() && Next.What == Step::Kind::Follow)
      T = T->isReferenceType() && T->getPointeeType()->isPointerType() &&
                  Position == 0
              ? T->getPointeeType()->getPointeeType()
              : T->getPointeeType();
    else if (!T.isNull() && !Followed)
      T = T->isArrayType() ? T->getAsArrayTypeUnsafe()->getElementType()
                           : QualType();
    Types.push_back(T);
  }
  return Types;
}

std::unique_ptr<AccessList> accessesOfLoop(const Unit &U, const LoopForm &Loop,
                                           const Stmt *Code,
                                           const LoopSetting &Setting) {
  auto Result = std::make_unique<AccessList>();
  Tracer(U, *Result, Code, &Loop, &Setting).run(Code);
  return Result;
}

AccessList &allAccessesOfLoop(const Unit &U, const LoopForm &Loop) {
  std::shared_ptr<AccessList> &Result = knownEffects(U).LoopTraces[Loop.Loop];
  if (!Result) {
    Result = std::make_shared<AccessList>();
    Tracer(U, *Result, Loop.Loop, &Loop, nullptr).run(Loop.Loop);
  }
  return *Result;
}

AccessList &accessesOfCode(const Unit &U, const Stmt *Code) {
  std::shared_ptr<AccessList> &Result = knownEffects(U).Traces[Code];
  if (Result)
    return *Result;
  Result = std::make_shared<AccessList>();
  Tracer(U, *Result, Code).run(Code);
  for (auto [Position, Access] : llvm::enumerate(Result->All)) {
    Result->ByRoot[Access.Where.Start].push_back(Position);
    Result->LosesPointer |= Access.Where.Start.What == Root::Kind::Lost;
  }
  return *Result;
}

Place firstElementOf(const Unit &U, const Stmt *Code, const Expr *Base) {
  AccessList Unused;
  return Tracer(U, Unused, Code).firstElement(Base);
}

} // namespace acc2cuda
