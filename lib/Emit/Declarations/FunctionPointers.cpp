// A pointer to a function holds the host's address, on the device too:
//
//   step.apply = twice;     step.apply = acc::host_function(twice);
//   step.apply(x)           acc::device_function(step.apply)(x)
//
// For the runtime to pair the two addresses, each function that such a pointer
// may name gets a variable at the end of the .cu. A pointer that device code
// makes only to call it keeps the device's address, which both helpers take.

#include "DeviceWalker.h"
#include "acc2cuda/Analysis/Syntax.h"
#include "clang/AST/Mangle.h"

#include <acc2cuda/pointer_map.h>

using namespace clang;

namespace acc2cuda {
namespace {

/// \p E without parentheses, conversions, `*` and `&`.
const Expr *bare(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  const auto *Sign = dyn_cast<UnaryOperator>(E);
  return Sign && (Sign->getSubExpr()->getType()->isFunctionType() ||
                  (Sign->getOpcode() == UO_Deref &&
                   E->getType()->isFunctionType()))
             ? bare(Sign->getSubExpr())
             : E;
}

const ValueDecl *named(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(bare(E));
  return Name ? Name->getDecl() : nullptr;
}

bool isFunctionOrPointer(QualType Type) {
  return Type->isFunctionType() || Type->isFunctionPointerType();
}

/// The parameter that gets an argument, if the callee's body is in sight.
const ParmVarDecl *receiver(const CallExpr *Call, unsigned Position) {
  const FunctionDecl *F = Call->getDirectCallee();
  F = F && !isa<CXXOperatorCallExpr>(Call) ? F->getDefinition() : nullptr;
  return F && Position < F->getNumParams() ? F->getParamDecl(Position)
                                           : nullptr;
}

/// Whether the value of the local \p V goes nowhere but into calls.
bool isOnlyCalled(const ValueDecl *D, unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  const auto *V = dyn_cast_or_null<VarDecl>(D);
  const auto *F = V ? dyn_cast<FunctionDecl>(V->getDeclContext()) : nullptr;
  if (!F || !V->hasLocalStorage() || isa<CXXConstructorDecl>(F) ||
      Depth > Deepest || !isFunctionOrPointer(V->getType()))
    return false;
  int OtherUses = 0;
  walk(F->getBody(), [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      OtherUses += Name->getDecl() == V;
    } else if (const auto *Set = dyn_cast<BinaryOperator>(S)) {
      OtherUses -= Set->getOpcode() == BO_Assign && named(Set->getLHS()) == V;
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      OtherUses -= named(Call->getCallee()) == V;
      for (auto [Position, Argument] : llvm::enumerate(Call->arguments()))
        OtherUses -= named(Argument) == V &&
                     isOnlyCalled(receiver(Call, Position), Depth + 1);
    }
    return true;
  });
  return OtherUses == 0;
}

bool hasOneMeaning(const FunctionDecl *F) {
  return !isLibraryFunction(F) && !F->getPrimaryTemplate() &&
         F->getDeclContext()
             ->getRedeclContext()
             ->lookup(F->getDeclName())
             .isSingleResult();
}

/// The functions that the program's own text names other than to call them.
class AddressFinder : public ConstDynamicRecursiveASTVisitor {
public:
  AddressFinder() {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }
  bool TraverseDecl(const Decl *D) override {
    return !D || isInSystemHeader(D) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitCallExpr(const CallExpr *Call) override {
    Callees.insert(bare(Call->getCallee()));
    return true;
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    const auto *F = dyn_cast<FunctionDecl>(Name->getDecl());
    if (F && !Callees.erase(Name) && !Name->isNonOdrUse())
      Found.insert(F->getCanonicalDecl());
    return true;
  }

  llvm::SetVector<const FunctionDecl *> Found;

private:
  llvm::DenseSet<const Expr *> Callees;
};

bool isParallel(const Directive *Routine) {
  return Routine && (Routine->Gang || Routine->Worker || Routine->Vector);
}

bool isMath(const FunctionDecl *F) {
  return F->getIdentifier() && isMathFunction(F->getName()) &&
         isLibraryFunction(F) && F->isExternC();
}

} // namespace

/// Spares the addresses in \p Value their translation.
void DeviceWalker::keepOnDevice(const Expr *Value) {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(bare(Value))) {
    keepOnDevice(Choice->getTrueExpr());
    keepOnDevice(Choice->getFalseExpr());
  }
  KeptOnDevice.insert(bare(Value));
}

void DeviceWalker::translatePointer(const Expr *Pointer, StringRef Helper) {
  const auto Tokens = tokensOf(Log, Pointer->getSourceRange());
  if (!Tokens || Mode == Editing::None || Device.IsUnevaluated)
    return;
  std::string Type;
  if (const auto *F = dyn_cast_or_null<FunctionDecl>(named(Pointer));
      F && !hasOneMeaning(F))
    Type = "<" + Device.declare(F->getType()) + ">";
  // An object that converts to a pointer must do so before the lookup.
  if (Mode == Editing::All && Pointer->getType()->isPointerType() &&
      Pointer->IgnoreUnlessSpelledInSource()->getType()->isRecordType())
    Type = "<" + Device.declare(Pointer->getType()->getPointeeType()) + ">";
  Device.include(PointersHeader);
  Device.Pointers.AreFollowed = true;
  Changes.wrap(*Tokens, ("acc::" + Helper + Type + "(").str(), ")");
}

void DeviceWalker::followCall(const CallExpr *Call) {
  const Expr *Callee = Call->getCallee();
  keepOnDevice(Callee);
  if (!Call->getDirectCallee() && !Call->isTypeDependent() &&
      isFunctionOrPointer(Callee->getType()))
    translatePointer(Callee, "device_function");
  // In C, `int (*f)()` leaves the parameters to each call.
  if (const QualType Pointee = Callee->getType()->getPointeeType();
      !Call->getDirectCallee() && Call->getNumArgs() > 0 && !Pointee.isNull() &&
      Pointee->isFunctionNoProtoType()) {
    SmallVector<QualType> Parameters;
    for (const Expr *Argument : Call->arguments())
      Parameters.push_back(Argument->getType());
    const QualType Full =
        Context.getFunctionType(Call->getType(), Parameters, {});
    wrap(Callee->getSourceRange(),
         "((" + Device.declare(Context.getPointerType(Full)) + ")", ")");
  }
  const auto *Member = dyn_cast<BinaryOperator>(Callee->IgnoreParens());
  if (const auto *V = Member && Member->isPtrMemOp()
                          ? dyn_cast_or_null<VarDecl>(named(Member->getRHS()))
                          : nullptr;
      V && Device.isKernelInput(V))
    Device.error(Call->getBeginLoc(),
                 "device code cannot call a member function through a pointer "
                 "that the host made");

  for (auto [Position, Argument] : llvm::enumerate(Call->arguments())) {
    if (!isFunctionOrPointer(Argument->getType()))
      continue;
    const ParmVarDecl *Parameter = receiver(Call, Position);
    // A library's algorithm calls what it is given as it is.
    const bool IsForLibrary = Parameter && isInSystemHeader(Parameter) &&
                              Parameter->getType()->isFunctionPointerType();
    if (IsForLibrary || isOnlyCalled(Parameter))
      keepOnDevice(Argument);
    if (IsForLibrary && !isa_and_nonnull<FunctionDecl>(named(Argument)))
      translatePointer(Argument, "device_function");
  }
}

void DeviceWalker::followFunctionPointers(const Stmt *S) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return followCall(Call);
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declarations->decls())
      if (const auto *V = dyn_cast<VarDecl>(D);
          V && V->hasInit() && isOnlyCalled(V))
        keepOnDevice(V->getInit());
  const auto *E = dyn_cast<Expr>(S);
  if (!E || E->getType().isNull() || Mode != Editing::All ||
      !Device.Here->Function)
    return;

  const auto *Pair = dyn_cast<BinaryOperator>(E);
  if (Pair && Pair->getOpcode() == BO_Assign &&
      E->getType()->isFunctionPointerType() &&
      isOnlyCalled(named(Pair->getLHS())) &&
      Device.staysInPlace(named(Pair->getLHS())))
    keepOnDevice(Pair->getRHS());
  if (Pair && Pair->isEqualityOp()) {
    const std::array Sides{Pair->getLHS(), Pair->getRHS()};
    if (llvm::all_of(Sides, [](const Expr *Side) {
          return isFunctionOrPointer(Side->IgnoreParenImpCasts()->getType());
        }))
      for (const Expr *Side : Sides) {
        keepOnDevice(Side);
        translatePointer(Side, "host_function");
      }
  }

  const auto *F = E->getType()->isFunctionPointerType()
                      ? dyn_cast_or_null<FunctionDecl>(named(E))
                      : nullptr;
  if (!F || !KeptOnDevice.insert(bare(E)).second)
    return;
  if (isParallel(Device.U.Directives.routineOf(F)))
    Device.error(E->getBeginLoc(),
                 "a pointer in device code can name only a 'seq' routine");
  translatePointer(E, "host_function");
}

/// Those that this file defines, where their address is taken or other files
/// could take it, and the math functions whose address it takes.
void DeviceUnit::findPointerTargets() {
  AddressFinder Addresses;
  Addresses.TraverseAST(U.Context);
  for (const FunctionDecl *F : Pointers.Exported)
    Addresses.Found.insert(F->getCanonicalDecl());
  for (const FunctionDecl *F : Addresses.Found) {
    const Directive *Routine = U.Directives.routineOf(F);
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    if (isParallel(Routine) || F->isTemplated() || !F->getIdentifier() ||
        outermostFunction(F) || F->isVariadic() ||
        (Method && !Method->isStatic()) ||
        (!isMath(F) && (!F->hasBody() || isInSystemHeader(F))))
      continue;
    Pointers.Possible.push_back(F);
    LastVisited = F->getLocation();
    if (Routine && !boundName(F))
      need(F);
  }
}

std::string DeviceUnit::addPointerTarget(StringRef HostSymbol, StringRef Name,
                                         bool IsTable) {
  std::string Symbol = (ACC2CUDA_POINTER_TARGET + Name).str();
  while (llvm::is_contained(
      llvm::map_range(Pointers.Targets,
                      [](const PointerTarget &Each) { return Each.Symbol; }),
      Symbol))
    Symbol += '_';
  if (Pointers.Targets.empty())
    LateChecks += "\n\n// What the host's pointers stand for; the runtime "
                  "pairs the addresses.";
  Pointers.Targets.push_back({Symbol, HostSymbol.str(), IsTable});
  return Symbol;
}

void DeviceUnit::writePointerTargets() {
  ASTNameGenerator Mangler(U.Context);
  for (const FunctionDecl *F : Pointers.Possible) {
    const std::optional<std::string> Bound =
        U.Directives.routineOf(F) ? boundName(F) : std::nullopt;
    if (!Bound && !isMath(F) && !Routines.contains(F->getDefinition()))
      continue;
    // The host compiler may number lambdas in another order.
    const std::string HostSymbol = Mangler.getName(F);
    if (StringRef(HostSymbol).contains('$'))
      continue;
    LastVisited = F->getLocation();
    std::string Name = Bound       ? *Bound
                       : isMath(F) ? F->getName().str()
                                   : qualifiedName(F);
    if (const TemplateArgumentList *Arguments =
            F->getTemplateSpecializationArgs();
        Arguments && !Bound)
      Name += argumentList(Arguments->asArray());
    if (!hasOneMeaning(F))
      Name = "(" + declare(U.Context.getPointerType(F->getType())) + ")" + Name;
    const std::string Symbol =
        addPointerTarget(HostSymbol, F->getName(), false);
    LateChecks += "\n__device__ void *" + Symbol + " = (void *)" + Name + ";";
  }
}

void DeviceUnit::finishPointers() {
  findPointerTargets();
  // An overrider may make virtual calls, and objects, of its own.
  for (size_t Known = 0; Known != Needed.size();) {
    Known = Needed.size();
    finishPending();
    needOverriders();
  }
  writePointerTargets();
  writeVirtualTables();
  finishPending();
}

} // namespace acc2cuda
