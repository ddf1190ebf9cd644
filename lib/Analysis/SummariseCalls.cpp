// A call does what its function's summary says, to the arguments in place of
// the parameters. What the function does to its own locals stays there.
//
//   const T &max(const T &a, const T &b);    reads both, and returns either
//   m = max(m, x);                           so m and x are read, and no more

#include "Summariser.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace acc2cuda {

using namespace touch;

/// What the caller sees of \p Inside, which a function does to an argument.
/// \p ToResult is what the caller does with the result.
static Touches seenOutside(Touches Inside, const Effects *Callee,
                           Touches ToResult) {
  if (!Callee)
    return Read | Lose | Reach | ToResult;
  const bool Changes =
      (Inside & Writes) || ((Inside & Lose) && Callee->WritesElsewhere);
  const bool Reads = Inside & (Read | Hold | Capture | Lose);
  return (Inside & (Capture | Lose | Reach)) | (Reads ? Read : 0U) |
         (Changes ? Change : 0U) | (Inside & Return ? ToResult : 0U) |
         (Changes && (Inside & Capture) ? Lend : 0U);
}

static Touches exposedBy(QualType Target) {
  return Target.isNull() || Target.isConstQualified() ? 0U : Expose;
}

static const LambdaCapture *captureOf(const FunctionDecl *F, const VarDecl *V) {
  if (!isLambdaCallOperator(F))
    return nullptr;
  for (const LambdaCapture &Held :
       cast<CXXMethodDecl>(F)->getParent()->captures())
    if (Held.capturesVariable()) {
      const ValueDecl *Named = Held.getCapturedVar();
      if (const auto *Binding = dyn_cast<BindingDecl>(Named))
        Named = Binding->getDecomposedDecl();
      if (Named == V)
        return &Held;
    }
  return nullptr;
}

static bool isCopiedInto(const FunctionDecl *F, const VarDecl *V) {
  const LambdaCapture *Held = captureOf(F, V);
  return Held && Held->getCaptureKind() == LCK_ByCopy;
}

void Summariser::noteRoutine(const FunctionDecl *Callee,
                             const Effects *Inside) {
  const Directive *Routine = Callee ? U.Directives.routineOf(Callee) : nullptr;
  // What runs on the device is the function that it is bound to.
  if (Routine && Routine->Bind && U.Directives.routineOf(Routine->Bind))
    Routine = U.Directives.routineOf(Routine->Bind);
  if (Routine && (Routine->Gang || Routine->Worker || Routine->Vector))
    Result.ParallelRoutines.insert(Routine);
  else if (Inside)
    Result.ParallelRoutines.insert_range(Inside->ParallelRoutines);
}

/// Whether an address is kept where it may be written through. What a local
/// name or a closure does with one is known, and is among \p How.
static bool keepsToWrite(Touches How) {
  return (How & (Lose | Return)) || ((How & Keeps) && (How & Writes));
}

/// Whether a function that does \p Use with \p V, which is its caller's or a
/// global, may come by an address that it could write through.
static bool givesAddress(const VarDecl *V, const VariableUse &Use,
                         bool ByValue) {
  const QualType T = objectType(V);
  if (!ByValue && keepsToWrite(Use.Itself))
    return true;
  return T->isPointerType() ? keepsToWrite(Use.Target) ||
                                  (!ByValue && (Use.Target & Writes)) ||
                                  holdsPointers(T->getPointeeType())
                            : holdsPointers(T);
}

/// Only the pointer that was passed is the caller's to account for; any other
/// leads elsewhere. But a function that comes by no address from outside can
/// write only its own locals that way.
void Summariser::followOwnPointers(const FunctionDecl *Definition) {
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Definition->getNonClosureContext());
  const bool ThisGivesAddress =
      (Result.This || Result.Self.Target) &&
      (!Method || !Method->isImplicitObjectMemberFunction() ||
       keepsToWrite(Result.Self.Target) ||
       holdsPointers(Method->getFunctionObjectParameterType()));
  bool Confined = !Result.Roams && !Result.Atomics && !ThisGivesAddress &&
                  !knownEffects(U).Cycle;
  for (const Effects::VariableMap *Uses : {&Result.Variables, &Result.Unnamed})
    for (const auto &[V, Use] : *Uses) {
      const bool Own = Result.declares(V) && V->hasLocalStorage();
      const bool IsParameter =
          Own && V->getDeclContext() == Definition && isa<ParmVarDecl>(V);
      const bool IsReference = V->getType()->isReferenceType();
      if (!IsParameter || IsReference || Result.of(V).mayChange())
        touchElsewhere(Use.Target & (Read | Write | Change));
      if (Own && !IsParameter && IsReference)
        touchElsewhere(Use.Itself & (Read | Write | Change));
      if (!Own || IsParameter)
        Confined &= !givesAddress(V, Use, IsParameter && !IsReference) &&
                    (Own || !(Use.Itself & Writes));
    }
  Result.WritesElsewhere &= !Confined;
  // A recursive call may write any of its arguments.
  Result.WritesElsewhere |= knownEffects(U).Cycle && Result.WritesMemory;
}

/// Adds what \p Callee does apart from its arguments and its object. The result
/// is null if the call is recursive.
const Effects *Summariser::enter(const FunctionDecl *Callee) {
  Result.Calls = true;
  KnownEffects &Known = knownEffects(U);
  const FunctionDecl *Definition = visibleDefinition(U, Callee);
  if (auto Open = llvm::find(Known.Open, Definition);
      Open != Known.Open.end()) {
    const size_t Depth = Open - Known.Open.begin();
    Known.Cycle = std::min(Known.Cycle.value_or(Depth), Depth);
    Result.Repeats = true;
    noteRoutine(Callee, nullptr);
    return nullptr;
  }
  const Effects &Inside = effectsOfFunction(U, Callee);
  mergeFlags(Inside);
  noteRoutine(Callee, &Inside);
  if (!Definition)
    return &Inside;

  auto Add = [&](const VarDecl *V, const VariableUse &Use) {
    if (Inside.declares(V) && V->hasLocalStorage())
      return;
    const Touches Itself = isCopiedInto(Definition, V)
                               ? 0U
                               : seenOutside(Use.Itself, &Inside, Lose);
    // A constant is no memory that others could write.
    if (!V->isUsableInConstantExpressions(U.Context)) {
      Result.ReadsElsewhere |= (Itself & Read) != 0;
      Result.WritesElsewhere |= (Itself & Change) != 0;
      touchMemory(Itself & (Read | Change));
    }
    Result.Unnamed[V].add(isImmutable(U, V->getType()) ? Itself & Read : Itself,
                          seenOutside(Use.Target, &Inside, Lose));
  };
  for (const auto &[V, Use] : Inside.Variables)
    Add(V, Use);
  for (const auto &[V, Use] : Inside.Unnamed)
    if (!Inside.mentions(V))
      Add(V, Use);
  return &Inside;
}

void Summariser::callUnknown(const Invocation &Call) {
  unknown();
  noteRoutine(Call.Callee, nullptr);
  visit(Call.Selector, Anything);
  visit(Call.Object, Anything);
  for (const Expr *Argument : Call.Arguments)
    visit(Argument, Anything);
}

void Summariser::callLibrary(const Invocation &Call, Library Kind,
                             Touches How) {
  if (Kind == Library::Identity)
    return visit(Call.Arguments[0], How);
  Result.Calls |= Kind != Library::Arithmetic;
  Result.StoresPointer |= Kind == Library::Bytes || Kind == Library::Input;
  Result.Roams |= Kind == Library::Output || Kind == Library::Input;
  if (Kind == Library::Output || Kind == Library::Input)
    Result.WritesMemory = Result.WritesElsewhere = true;
  for (const Expr *Argument : Call.Arguments) {
    const QualType Target = Argument->getType()->getPointeeType();
    const bool Fills = Kind != Library::Output && exposedBy(Target);
    // `memcpy` and its kin return their first argument.
    visit(Argument, Read | Reach | (Fills ? Change | Expose | How : 0U));
  }
}

/// What a lambda's body does to the copies that its closure holds.
static Touches touchesOfClosure(const FunctionDecl *Operator,
                                const Effects &Body) {
  Touches How = Read;
  for (const auto &[V, Use] : Body.Variables)
    if (isCopiedInto(Operator, V))
      How |= Use.Itself;
  const auto *Method = cast<CXXMethodDecl>(Operator);
  for (const LambdaCapture &Held : Method->getParent()->captures())
    if (Held.getCaptureKind() == LCK_StarThis)
      How |= Body.Self.Target;
  return How;
}

void Summariser::call(const Invocation &Call, Touches How) {
  const FunctionDecl *Callee = Call.Callee;
  if (const Library Kind = libraryKindOf(Callee); Kind != Library::None) {
    noteRoutine(Callee, nullptr);
    return callLibrary(Call, Kind, How);
  }
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Method && Method->isTrivial()) {
    const bool Assigns = Method->getOverloadedOperator() == OO_Equal;
    Result.StoresPointer |=
        Assigns && !variableOf(Call.Object) &&
        holdsPointers(Method->getFunctionObjectParameterType());
    visit(Call.Object, Assigns ? Write | (How & ~Read) : 0U);
    for (const Expr *Argument : Call.Arguments)
      visit(Argument, Read);
    return;
  }
  const FunctionDecl *Definition = visibleDefinition(U, Callee);
  if (!Definition) {
    Constructed |= isa_and_nonnull<CXXConstructorDecl>(Callee) ? Lose : 0U;
    return callUnknown(Call);
  }

  const Effects *Inside = enter(Definition);
  auto Seen = [&](Touches Done) { return seenOutside(Done, Inside, How); };
  Touches ToObject = Inside ? Inside->Self.Target : 0U;
  if (Inside && isLambdaCallOperator(Definition)) {
    // Its `this` is the object around it, which the caller may not have.
    Result.Roams |= Inside->This;
    touchElsewhere(ToObject & (Read | Write | Change));
    ToObject = touchesOfClosure(Definition, *Inside);
  }
  if (isa<CXXConstructorDecl>(Definition))
    Constructed |= Seen(ToObject);
  if (isa<CXXDestructorDecl>(Definition))
    ToObject |= destroy(Method->getFunctionObjectParameterType());
  visit(Call.Selector, 0);
  if (Call.Object)
    visit(Call.Object,
          Seen(ToObject) | (Method->isConst() ? Read : Expose) |
              (Call.Object->getType()->isPointerType() ? Reach : 0U));
  for (auto [Position, Argument] : llvm::enumerate(Call.Arguments)) {
    if (Position >= Definition->getNumParams()) {
      visit(Argument, Anything);
      continue;
    }
    const ParmVarDecl *Parameter = Definition->getParamDecl(Position);
    const QualType T = Parameter->getType();
    const VariableUse Use = Inside ? Inside->of(Parameter) : VariableUse();
    if (T->isReferenceType())
      visit(Argument, Seen(Use.Itself) | exposedBy(T->getPointeeType()) |
                          (Use.Itself & Write ? 0U : Read));
    else if (T->isPointerType())
      visit(Argument, Seen(Use.Target) | exposedBy(T->getPointeeType()));
    else
      store(Argument);
  }
  // The result may lead to memory that no argument does.
  touchElsewhere(How & (Read | Write | Change));
}

void Summariser::construct(const CXXConstructExpr *Construction) {
  call({.Callee = Construction->getConstructor(),
        .Arguments = {Construction->getArgs(), Construction->getNumArgs()}},
       0);
}

/// Returns what the destructors do to the object; 0 if there are none.
Touches Summariser::destroy(QualType T) {
  Touches How = 0;
  for (const FunctionDecl *Destructor : destructorsOf(T)) {
    const Effects *Inside = enter(Destructor);
    How |=
        Read | (Inside && visibleDefinition(U, Destructor) ? Inside->Self.Target
                                                           : Anything);
  }
  return How;
}

/// Returns what the function of a `cleanup` attribute does to its variable.
Touches Summariser::cleanUp(const FunctionDecl *Function) {
  const Effects *Inside = enter(Function);
  const FunctionDecl *Definition = visibleDefinition(U, Function);
  return Inside && Definition && Definition->getNumParams() == 1
             ? Read | Inside->of(Definition->getParamDecl(0)).Target
             : Anything;
}

/// What code that runs later does, as seen from now.
static Touches postponed(Touches How) {
  return (How & (Read | Capture | Lose | Reach)) | (How & Writes ? Lend : 0U) |
         (How & Return ? Lose : 0U) | (How & Expose);
}

/// The body does not run yet, but all that it names must be at hand, and the
/// closure lets it do to them later what it does.
void Summariser::makeClosure(const LambdaExpr *Lambda) {
  const CXXMethodDecl *Operator = Lambda->getCallOperator();
  Summariser Calls(U);
  Calls.Result.Declared.insert_range(Operator->parameters());
  if (const FunctionTemplateDecl *Generic =
          Lambda->getDependentCallOperator()) {
    Calls.mention(Lambda->getBody());
    for (const FunctionDecl *Instance : Generic->specializations())
      if (Instance->hasBody()) {
        Calls.Result.Declared.insert_range(Instance->parameters());
        Calls.include(Instance->getBody());
      }
  } else {
    Calls.include(Lambda->getBody());
  }
  const Effects Body = Calls.finish();

  for (auto [Held, Value] :
       llvm::zip(Lambda->captures(), Lambda->capture_inits())) {
    const auto *V = Held.capturesVariable()
                        ? dyn_cast<VarDecl>(Held.getCapturedVar())
                        : nullptr;
    if (!V) {
      visit(Value,
            Held.getCaptureKind() == LCK_This
                ? Capture | (postponed(Body.Self.Target) & ~(Read | Reach))
                : Lose);
      continue;
    }
    const VariableUse Use = Body.of(V);
    if (V->isInitCapture())
      Result.Declared.insert(V);
    const bool Refers = Held.getCaptureKind() == LCK_ByRef;
    if (Refers && !V->isInitCapture())
      use(V, Held.getLocation(), Capture | postponed(Use.Itself),
          objectType(V)->isPointerType() ? Capture : 0U)
          .WholeArray |= objectType(V)->isArrayType();
    else
      visit(Value, Capture | (postponed(Refers ? Use.Itself : Use.Target) &
                              ~(Read | Reach)));
  }
  for (const auto &[V, Use] : Body.Variables) {
    const bool Own = Body.declares(V);
    const Touches Itself = Own                         ? Use.Itself
                           : isCopiedInto(Operator, V) ? Use.Itself & Read
                                                       : postponed(Use.Itself);
    VariableUse &Mine = use(V, Use.First, Itself & ~Change);
    Mine.WholeArray |= Use.WholeArray;
    Mine.Atomic |= Use.Atomic && !isCopiedInto(Operator, V);
    if (Own)
      Mine.add(Use);
    else
      Mine.add(0, postponed(Use.Target) | (Use.Dereferenced ? Reach : 0U));
  }
  // Its own references lead to no memory until it is called.
  for (const VarDecl *V : Body.Declared) {
    Result.Declared.insert(V);
    if (V->getType()->isReferenceType() && Result.mentions(V))
      Result.Variables[V].Itself &= ~(Read | Write);
  }
  Result.This |= Body.This;
}

} // namespace acc2cuda
