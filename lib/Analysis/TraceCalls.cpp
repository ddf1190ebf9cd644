// Calls. A function with a visible body is run in place; the C and C++
// libraries are known by name; any other call is an obstacle.

#include "Tracer.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {

static StringRef nameOf(const NamedDecl *D) {
  return D->getIdentifier() ? D->getName() : "";
}

std::optional<Place> Tracer::elementsOf(Place Container, QualType Type,
                                        const Expr *Object,
                                        const Expr *Source) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Class || !Class->isInStdNamespace() || Container.Blurred)
    return std::nullopt;
  if (nameOf(Class) == "array") {
    Container = locateMember(Container, *Class->field_begin(), Source);
    Container.Path.push_back({Step::Kind::Index});
    return Container;
  }
  bool Owns = nameOf(Class) == "vector" &&
              !Class->getTemplateArgs()[0].getAsType()->isBooleanType();
  if (!Owns && nameOf(Class) != "span")
    return std::nullopt;
  Place First = std::get<Place>(load(Container, U.Context.VoidPtrTy, Source));
  First.Path[First.baseLength() - 1].Exclusive |=
      Owns && First.Start.What != Root::Kind::Lost;
  First.Name = nullptr;
  if (Object->isGLValue() && !Object->getType()->isPointerType())
    First.Container = hostName(Object);
  return First;
}

std::optional<TracedValue> Tracer::callContainer(const CallExpr *Call,
                                                 const Invocation &Parts,
                                                 const Place &Object) {
  const auto *Method = cast<CXXMethodDecl>(Parts.Callee);
  bool Indexes = Method->getOverloadedOperator() == OO_Subscript;
  if (!Indexes && nameOf(Method) != "data" && nameOf(Method) != "size")
    return std::nullopt;
  std::optional<Place> First = elementsOf(
      Object, Method->getFunctionObjectParameterType(), Parts.Object, Call);
  if (!First)
    return std::nullopt;
  if (nameOf(Method) != "size")
    return Indexes ? advance(*First, integer(Parts.Arguments[0])) : *First;
  if (Object.varies() || isPrivate(Object) || !InLoop)
    return TracedValue();
  return loadFixed(Object, Call->getType(), Call);
}

std::optional<TracedValue> Tracer::callLibrary(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  StringRef Name = nameOf(Callee);
  if (Callee->isInStdNamespace() && (Name == "min" || Name == "max") &&
      Call->getNumArgs() == 2 && Call->isGLValue() &&
      Call->getType()->isArithmeticType()) {
    TracedValue Left = read(Call->getArg(0)), Right = read(Call->getArg(1));
    Place Chosen = temporary();
    if (Call->getType()->isSignedIntegerType() && Left.index() && Right.index())
      Contents[Chosen] = Math.extreme(Name == "min", std::get<Polynomial>(Left),
                                      std::get<Polynomial>(Right));
    return Chosen;
  }
  const Library Kind = libraryKindOf(Callee);
  if (Kind == Library::Identity)
    return locate(Call->getArg(0));
  if (Kind == Library::Arithmetic || Callee->isNoReturn()) {
    for (const Expr *Argument : Call->arguments())
      evaluate(Argument);
    return TracedValue();
  }
  if (Kind != Library::Element && Kind != Library::Bytes)
    return std::nullopt;
  touchArguments(Call, Kind == Library::Element);
  return TracedValue();
}

/// Takes each pointer for read, and for written unless its target is const.
void Tracer::touchArguments(const CallExpr *Call, bool OneElement) {
  for (const Expr *Argument : Call->arguments()) {
    QualType Type = Argument->getType();
    if (!Argument->isGLValue() && !Type->isPointerType()) {
      evaluate(Argument);
      continue;
    }
    Place Where = Argument->isGLValue() ? locate(Argument) : target(Argument);
    QualType Target = Argument->isGLValue() ? Type : Type->getPointeeType();
    bool Writes = !Target.isConstQualified();
    if (!OneElement) {
      Where = blur(Where);
      Target = U.Context.CharTy;
    }
    if (Writes)
      store(Where, {}, Target, Argument);
    else
      load(Where, Target, Argument);
  }
}

TracedValue Tracer::call(const CallExpr *Call) {
  const Invocation Parts = invocationOf(Call);
  const FunctionDecl *Callee = Parts.Callee;
  if (!Callee) {
    const FunctionDecl *Named = Call->getDirectCallee();
    obstruct(Call, Named ? "'" + Named->getNameAsString() +
                               "' is called, and it is virtual"
                         : "a function is called through a pointer");
    touchArguments(Call, /*OneElement=*/false);
    return {};
  }
  if (!Parts.Object) {
    if (std::optional<TracedValue> Known = callLibrary(Call))
      return *Known;
    run(Parts.Selector);
    return enter(Callee, std::nullopt, Parts.Arguments, Call);
  }

  const auto *Method = cast<CXXMethodDecl>(Callee);
  const Expr *Object = Parts.Object;
  Place This =
      Object->getType()->isPointerType() ? target(Object) : locate(Object);
  if (Method->isTrivial() && Method->getOverloadedOperator() == OO_Equal) {
    read(Parts.Arguments[0]);
    store(This, {}, Method->getFunctionObjectParameterType(), Object);
    return This;
  }
  if (isa<CXXDestructorDecl>(Method))
    runLater(destructorsOf(Method->getFunctionObjectParameterType()), Call);
  if (Method->isTrivial())
    return {};
  if (std::optional<TracedValue> Known = callContainer(Call, Parts, This))
    return *Known;
  return enter(Callee, This, Parts.Arguments, Call);
}

void Tracer::construct(const CXXConstructExpr *Construction) {
  const CXXConstructorDecl *Constructor = Construction->getConstructor();
  ArrayRef<const Expr *> Arguments(Construction->getArgs(),
                                   Construction->getNumArgs());
  if (!Constructor->isTrivial())
    enter(Constructor, temporary(), Arguments, Construction);
  else if (!Arguments.empty())
    read(Arguments[0]);
}

/// For destructors and `cleanup` functions. They run later than we are, so they
/// are known to be harmless only if they keep to their own object.
void Tracer::runLater(ArrayRef<const FunctionDecl *> Functions,
                      const Stmt *Where) {
  for (const FunctionDecl *F : Functions) {
    const Effects &Inside = effectsOfFunction(U, F);
    auto IsForeign = [&](const auto &Entry) {
      const VarDecl *V = Entry.first;
      return V->hasLocalStorage()
                 ? !isa<ParmVarDecl>(V) && (Entry.second.Dereferenced ||
                                            V->getType()->isReferenceType())
                 : !isImmutable(U, V->getType());
    };
    if (Inside.ReadsElsewhere || Inside.WritesElsewhere ||
        llvm::any_of(Inside.Variables, IsForeign))
      obstruct(Where, "a destructor touches memory");
  }
}

std::optional<Place> Tracer::locateCapture(const VarDecl *V,
                                           const Expr *Source) {
  const Frame &Current = Frames.back();
  if (!Current.This || !isLambdaCallOperator(Current.Function))
    return std::nullopt;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *ThisField = nullptr;
  cast<CXXMethodDecl>(Current.Function)
      ->getParent()
      ->getCaptureFields(Fields, ThisField);
  const FieldDecl *Field = Fields.lookup(V);
  if (!Field)
    return std::nullopt;

  // Beside its variables, a closure holds them or their unchanged copies.
  const VarDecl *Closure = Current.This->Start.Variable;
  if (Closure && !isa<ParmVarDecl>(Closure) && !V->isInitCapture() &&
      (CopiesOfClosure.contains(Closure) ||
       !Locals.contains(Current.This->Start)) &&
      Closure->getDeclContext() == V->getDeclContext()) {
    if (Field->getType()->isReferenceType())
      return std::nullopt;
    if (V->getType()->isScalarType() && !useInFunction(U, V).mayChange())
      return std::nullopt;
  }
  return locateMember(*Current.This, Field, Source);
}

/// The object that \p Argument is a plain copy of, or null.
static const Expr *copiedObject(const Expr *Argument) {
  if (!Argument->getType()->isRecordType())
    return nullptr;
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Argument))
    return Copy->getConstructor()->isTrivial() && Copy->getNumArgs() == 1
               ? Copy->getArg(0)
               : nullptr;
  const auto *Load = dyn_cast<ImplicitCastExpr>(Argument);
  return Load && Load->getCastKind() == CK_LValueToRValue ? Load->getSubExpr()
                                                          : nullptr;
}

TracedValue Tracer::enter(const FunctionDecl *Callee, std::optional<Place> This,
                          ArrayRef<const Expr *> Arguments, const Expr *Where) {
  constexpr unsigned MostCalls = 5000;
  StringRef Why;
  if (const FunctionDecl *Definition = visibleDefinition(U, Callee))
    Callee = Definition;
  else
    Why = "its effects are not known here";
  if (llvm::is_contained(llvm::map_range(Frames, std::mem_fn(&Frame::Function)),
                         Callee))
    Why = "it is recursive";
  else if (++Calls > MostCalls)
    Why = "there are too many calls to follow";
  if (!Why.empty()) {
    obstruct(Where,
             "'" + Callee->getNameAsString() + "' is called, and " + Why);
    if (const auto *Call = dyn_cast<CallExpr>(Where))
      touchArguments(Call, /*OneElement=*/false);
    return {};
  }

  const Effects &Body = effectsOfFunction(U, Callee);
  for (const auto &[V, Use] : Body.Variables)
    if (Use.Escapes)
      Escaped.insert(V);
  std::map<const VarDecl *, Place> Bound;
  Variables Passed;
  for (auto [Position, Argument] : llvm::enumerate(Arguments)) {
    if (Position >= Callee->getNumParams()) {
      evaluate(Argument);
      continue;
    }
    const ParmVarDecl *Parameter = Callee->getParamDecl(Position);
    const Expr *Original = copiedObject(Argument);
    if (Parameter->getType()->isReferenceType()) {
      Bound.emplace(Parameter, locate(Argument));
    } else if (Original && !Body.of(Parameter).mayChange()) {
      load(Bound.emplace(Parameter, locate(Original)).first->second,
           Original->getType(), Original);
    } else {
      TracedValue Value = evaluate(Argument);
      // A definition in K&R style takes what it is given, unconverted.
      bool Fits = U.Context.hasSameUnqualifiedType(Argument->getType(),
                                                   Parameter->getType());
      Passed[Parameter] = Fits ? Value : unknown(Parameter->getType());
    }
  }
  llvm::SaveAndRestore Outer(Bindings);
  for (auto &[Parameter, Object] : Bound)
    Bindings.insert_or_assign(Parameter, Object);
  for (auto &[Parameter, Value] : Passed) {
    Values[Parameter] = Value;
    Locals.insert({Root::Kind::Variable, Parameter});
  }

  llvm::SaveAndRestore Outside(Around);
  llvm::SaveAndRestore OwnJumps(Jumps);
  llvm::SaveAndRestore Outermost(Site, Site ? Site : Where);
  llvm::SaveAndRestore Making(InInitializer, false);
  llvm::SaveAndRestore Names(Copies, CopyNumbers());
  if (This && isLambdaCallOperator(Callee))
    if (auto Made = CopiesOfClosure.find(This->Start.Variable);
        Made != CopiesOfClosure.end())
      Copies = Made->second;
  Frames.push_back({Callee, std::move(This)});
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      run(Initializer->getInit());
  run(Callee->getBody());
  std::vector<TracedValue> Returned = std::move(Frames.back().Returned);
  Frames.pop_back();
  return !Returned.empty() && llvm::all_equal(Returned) ? Returned.front()
                                                        : TracedValue();
}

} // namespace acc2cuda
