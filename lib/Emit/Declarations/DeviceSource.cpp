#include "acc2cuda/Emit/Declarations/DeviceSource.h"

#include "DeviceUnit.h"

using namespace clang;

namespace acc2cuda {

DeviceSource::DeviceSource(const Unit &U, RoutineEditor EditRoutine)
    : Self(std::make_unique<DeviceUnit>(U, std::move(EditRoutine))) {}

DeviceSource::~DeviceSource() = default;

void DeviceSource::beginKernel(const FunctionDecl *Function) {
  Self->beginKernel(Function);
}

void DeviceSource::endKernel(StringRef Head, StringRef Body) {
  Self->endKernel(Head, Body);
}

void DeviceSource::dropRestrict() { Self->dropRestrict(); }

std::string DeviceSource::text(const Stmt *S, const Edits &Changes) {
  return Self->text(S, TokenEdits(Self->U, Changes));
}

std::string DeviceSource::text(ArrayRef<const Stmt *> Statements,
                               const Edits &Changes) {
  if (Statements.empty())
    return "";
  std::string Result = Self->text(Statements, TokenEdits(Self->U, Changes));
  if (auto First = tokensOf(Self->Log, Statements.front()))
    Result.insert(0, Self->Text.commentsBefore(First->First, false));
  if (auto Last = tokensOf(Self->Log, Statements.back()))
    Result += Self->Text.commentsAfter(Last->Last);
  return Result;
}

void DeviceSource::needLifetime(QualType T, const Expr *Value) {
  Self->needLifetime(T, Value);
}

void DeviceSource::noteRedeclared(const VarDecl *V) {
  Self->Redeclared.insert(V);
}

std::string DeviceSource::callee(const FunctionDecl *F) {
  if (std::optional<std::string> Bound = Self->boundName(F))
    return *Bound;
  Self->needFunction(F);
  return Self->qualifiedName(F);
}

void DeviceSource::include(StringRef Header) { Self->include(Header); }

std::string DeviceSource::mark(SourceLocation Where) {
  Self->LastVisited = Where;
  return CudaText::mark(Where);
}

std::string DeviceSource::name(const NamedDecl *D) { return Self->name(D); }

std::string DeviceSource::freshName(StringRef Wanted) {
  return Self->freshName(Wanted);
}

std::string DeviceSource::declare(QualType Type, StringRef Name,
                                  const VarDecl *Origin) {
  return Self->declare(Type, Name, Origin);
}

void DeviceSource::exportDefinition(const DeclaratorDecl *D) {
  Self->LastVisited = SourceLocation();
  Self->need(D);
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    Self->Pointers.Exported.push_back(F);
}

std::string DeviceSource::symbol(const VarDecl *V) { return Self->symbol(V); }

CudaFile DeviceSource::finish() { return Self->finish(); }

bool DeviceSource::usesHeapForArrays() const { return Self->UsesHeapForArrays; }

bool DeviceSource::followsPointers() const {
  return Self->Pointers.AreFollowed;
}

ArrayRef<PointerTarget> DeviceSource::pointerTargets() const {
  return Self->Pointers.Targets;
}

const LinkNames &DeviceSource::links() const { return Self->Links; }

} // namespace acc2cuda
