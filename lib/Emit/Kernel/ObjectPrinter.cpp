// Objects in a thread, in shared memory or in scratch. The user's name stays,
// as a reference where the storage needs another:
//
//   Tally tally(count);    __shared__ acc::room<Tally> tally_copy;
//                          Tally &tally = tally_copy.object();
//                          if (threadIdx.x == 0)
//                            ::new (acc::at(tally)) Tally(count);
//                          acc::destroyer<acc::block, Tally> tally_end(tally);

#include "ObjectPrinter.h"

#include "acc2cuda/Emit/Text/HostSource.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// An assignment of more would put a large temporary in the thread's frame.
constexpr int64_t MostAssignedBytes = 256;

/// \p T, which we assign after declaring it, without `const` or `restrict`.
QualType assignable(const Unit &U, QualType T) {
  Qualifiers Dropped;
  return U.Context.getUnqualifiedArrayType(T, Dropped);
}

StringRef ownerIndex(Team Owner) {
  return Owner == Team::Thread ? "acc::thread_index()"
         : Owner == Team::Warp ? "acc::worker_index()"
                               : "acc::gang_index()";
}

std::string alignment(const Unit &U, const VarDecl *V) {
  const int64_t Bytes = extraAlignmentOf(U, V);
  return Bytes ? concat("alignas(", Bytes, ") ") : "";
}

/// In C++, `const` chooses among overloads, so a declaration must keep it.
bool staysConstant(const Printer &Out, const Node &N) {
  return Out.U.Context.getLangOpts().CPlusPlus && N.Object.Var &&
         Out.K.Homes.contains(N.Object.Var) &&
         Out.U.Context.getBaseElementType(N.Type).isConstQualified();
}

} // namespace

std::string ObjectPrinter::typeOf(const Node &N) {
  return N.Nameless ? concat("decltype(", Makers[N.Object.Var], "())")
                    : Source.declare(assignable(U, N.Type));
}

std::string ObjectPrinter::scratch(const Node &N, const std::string &Name,
                                   const std::string &Alias) {
  ASTContext &Context = U.Context;
  const auto &[V, Section, At, First] = N.Object;
  const std::string Host = V ? hostName(U, V) : "";
  const SourceLocation Where = V ? V->getLocation() : N.Code->getBeginLoc();
  const QualType Element =
      assignable(U, Section ? N.Type->getPointeeType() : N.Type);
  if (Element->isVariablyModifiedType()) {
    std::vector<std::string> Extents = Passed.hostExtents(V);
    if (Section)
      Extents[0] = concat("(", hostStart(U, *Section), " + ",
                          hostLength(U, *Section, Host), ")");
    std::string Scalars = llvm::join(Extents, " * ");
    QualType Row = Context.getAsArrayType(Element)->getElementType();
    bool View = Section || Row->isVariablyModifiedType();
    if (!View)
      Scalars = Extents[0];
    std::string Copies = Passed.addScratch(
        Name, Where, View ? Context.getBaseElementType(Element) : Row, At.Owner,
        Scalars);
    std::string Own =
        concat(Copies, " + ", ownerIndex(At.Owner), " * ",
               Passed.fromHost(Name + "_length", Where, "long long", Scalars));
    return View ? Passed.declareView(V, Name, Own)
                : concat(Alias, " = ", Own, ";\n");
  }
  std::string Copies =
      Passed.addScratch(Name, Where, Element, At.Owner,
                        Section ? hostLength(U, *Section, Host) : "1");
  if (!Section)
    return concat(Alias, " = ", Copies, "[", ownerIndex(At.Owner), "];\n");
  const std::string Start = Passed.sectionStart(*Section, Name);
  return concat(Alias, " = ", Copies, " + ", ownerIndex(At.Owner), " * ",
                Passed.sectionLength(*Section, Name, Host),
                Start.empty() ? "" : " - ", Start, ";\n");
}

std::string ObjectPrinter::declareStorage(const Node &N,
                                          const std::string &Name) {
  ASTContext &Context = U.Context;
  const auto &[V, Section, At, First] = N.Object;
  const QualType T = assignable(U, N.Type);
  const QualType Element = Section ? assignable(U, T->getPointeeType()) : T;
  const bool Constant = staysConstant(*this, N);
  const std::string Start = Section ? Passed.sectionStart(*Section, Name) : "";
  const std::string Alias =
      N.Nameless ? concat(Constant ? "const " : "", "auto &", Name)
                 : Source.declare(Section || Element->isVariablyModifiedType()
                                      ? Context.getAdjustedParameterType(T)
                                      : Context.getLValueReferenceType(
                                            Constant ? N.Type : T),
                                  Name, V);
  if (At.Where == Storage::Scratch)
    return scratch(N, Name, Alias);

  const bool Shared = At.Where == Storage::Shared;
  const bool PerWorker = Shared && At.Owner != Team::Block && K.MostWorkers > 1;
  const CXXRecordDecl *Class =
      Context.getBaseElementType(Element)->getAsCXXRecordDecl();
  const bool Raw =
      N.Nameless || N.Captured ||
      (Class && (!Class->hasDefaultConstructor() ||
                 (Shared && (!Class->isTrivial() ||
                             Class->hasUninitializedReferenceMember()))));
  const std::string Space =
      concat(V && !Section ? alignment(U, V) : "", Shared ? "__shared__ " : "");
  if (!Section && !PerWorker && !Raw && !Constant)
    return concat(Space, Source.declare(T, Name, V), ";\n");
  const std::string Copy =
      uniqueName(Name + (PerWorker ? "_of_worker" : "_copy"),
                 V ? V->getLocation() : N.Code->getBeginLoc());
  const std::string Rows = PerWorker ? concat("[", K.MostWorkers, "]") : "";
  const std::string Length =
      Section
          ? concat("[", Passed.sectionLength(*Section, Name, hostName(U, V)),
                   "]")
          : "";
  const std::string Declaration =
      Raw ? concat("acc::room<",
                   N.Nameless ? typeOf(N) : Source.declare(Element, Length),
                   "> ", Copy, Rows)
          : Source.declare(Element, Copy + Rows + Length, V);
  return concat(Space, Declaration, ";\n", Alias, " = ", Copy,
                PerWorker ? "[threadIdx.y]" : "", Raw ? ".object()" : "",
                Start.empty() ? "" : " - ", Start, ";\n");
}

std::string ObjectPrinter::literal(const Node &N) {
  const auto *Literal = cast<CompoundLiteralExpr>(N.Code);
  const std::string Name = uniqueName("team_literal", Literal->getBeginLoc());
  Changes.replace(Literal->getSourceRange(),
                  concat("acc::initialize(", Name, ", ",
                         text(Literal->getInitializer()), ")"));
  return marked(Literal->getBeginLoc(), declareStorage(N, Name));
}

std::string ObjectPrinter::storage(const Node &N) {
  const VarDecl *V = N.Object.Var;
  if (!V)
    return literal(N);
  if (objectType(V)->isPointerType() &&
      objectType(V)->isVariablyModifiedType() && !N.Object.Section)
    return Passed.declareView(V, name(V), "nullptr");
  if (!N.Object.Section && !N.Object.First &&
      (!N.NeedsConstruction || N.Object.At.Where == Storage::Thread))
    Source.needLifetime(N.Type, nullptr);
  Source.noteRedeclared(V);
  std::string Maker;
  if (N.Nameless) {
    Makers[V] = uniqueName("make_" + name(V), V->getLocation());
    Maker = concat("auto ", Makers[V], " = [&] { return ", text(V->getInit()),
                   "; };\n");
  }
  return Maker + declareStorage(N, name(V));
}

std::string ObjectPrinter::arguments(const Expr *Value) {
  const Expr *Bare = Value->IgnoreImplicit();
  const auto *Construction = dyn_cast<CXXConstructExpr>(Bare);
  const auto *Members = dyn_cast<CXXParenListInitExpr>(Bare);
  if (isa<InitListExpr>(Bare))
    return text(Value);
  if (isa<StringLiteral>(Value->IgnoreParens()))
    return concat("{", text(Value), "}");
  if (!Members && (!Construction || isa<CXXTemporaryObjectExpr>(Construction)))
    return concat("(", text(Value), ")");
  SmallVector<std::string, 4> Written;
  for (const Expr *Argument :
       Members ? ArrayRef<const Expr *>(Members->getUserSpecifiedInitExprs())
               : ArrayRef(Construction->getArgs(), Construction->getNumArgs()))
    if (!Argument->isDefaultArgument())
      Written.push_back(text(Argument));
  if (Construction && Construction->isListInitialization())
    return concat("{", llvm::join(Written, ", "), "}");
  return Written.empty() ? "" : concat("(", llvm::join(Written, ", "), ")");
}

std::string ObjectPrinter::construct(const Node &N) {
  const std::string Name = name(N.Object.Var);
  const auto *Value = cast_or_null<Expr>(N.Code);
  Source.needLifetime(N.Type, Value);
  const std::string Place = concat("::new (acc::at(", Name, ")) ");
  if (N.Nameless)
    return concat(Place, "auto(", Makers[N.Object.Var], "());\n");
  if (N.Type->isScalarType() && !staysConstant(*this, N))
    return concat(Name, " = ", text(Value), ";\n");
  const QualType Element = U.Context.getBaseElementType(N.Type);
  if (Value && Element.isTrivialType(U.Context) && !staysConstant(*this, N) &&
      !isa<CXXConstructExpr, CXXParenListInitExpr>(Value->IgnoreImplicit()) &&
      bytesOf(U, N.Type) <= MostAssignedBytes)
    return concat("acc::initialize(", Name, ", ",
                  isa<StringLiteral>(Value->IgnoreParens()) ? arguments(Value)
                                                            : text(Value),
                  ");\n");
  std::string Type = typeOf(N);
  // Clang 22 destroys the temporaries of `new T[m][n]{...}` too late.
  if (const ArrayType *Rows = U.Context.getAsArrayType(N.Type);
      Rows && Rows->getElementType()->isArrayType() &&
      isa_and_nonnull<ExprWithCleanups>(Value) &&
      isa<InitListExpr>(Value->IgnoreImplicit()))
    return concat(Place, "acc::array_object<", Type, ">{", arguments(Value),
                  "};\n");
  if (StringRef(Type).contains('('))
    Type = concat("acc::detail::same_as<", Type, ">");
  return concat(Place, Type, Value ? arguments(Value) : "", ";\n");
}

std::string ObjectPrinter::copy(const Node &N) {
  const Private &Copy = N.Object;
  const VarDecl *V = Copy.Var;
  std::string Name = name(V), Initial = Passed.Initials[V];
  std::string Call = concat("acc::copy<", teamName(Copy.At.Owner), ">(");
  QualType T = objectType(V);
  if (T->isVariablyModifiedType()) {
    std::vector<std::string> Extents = Passed.hostExtents(V);
    std::string First = "&" + Name;
    bool View =
        Copy.Section ||
        U.Context.getAsArrayType(T)->getElementType()->isVariablyModifiedType();
    for (size_t Axis = 0; Axis < (View ? Extents.size() : 1); ++Axis)
      First +=
          Axis || !Copy.Section
              ? "[0]"
              : concat("[0",
                       Passed.sectionStart(*Copy.Section, Name).empty()
                           ? ""
                           : " + " + Passed.sectionStart(*Copy.Section, Name),
                       "]");
    if (Copy.Section)
      Extents[0] =
          concat("(", hostLength(U, *Copy.Section, hostName(U, V)), ")");
    return concat(
        Call, First, ", ", Initial, ", ",
        Passed.fromHost(Name + "_length", V->getLocation(), "long long",
                        View ? llvm::join(Extents, " * ") : Extents[0]),
        ");\n");
  }
  if (Copy.Section) {
    std::string Start = Passed.sectionStart(*Copy.Section, Name);
    return concat(
        Call, Name, Start.empty() ? "" : " + " + Start, ", ", Initial, ", ",
        Passed.sectionLength(*Copy.Section, Name, hostName(U, V)), ");\n");
  }
  if (const auto *Array = U.Context.getAsConstantArrayType(T))
    return concat(Call, Name, ", ", Initial, ", ", Array->getZExtSize(),
                  ");\n");
  return concat(Call, "&", Name, ", &", Initial, ", 1);\n");
}

std::string ObjectPrinter::destroy(const Node &N) {
  const VarDecl *V = N.Object.Var;
  return concat("acc::destroyer<", teamName(N.By), ", ", typeOf(N), "> ",
                uniqueName(name(V) + "_end", V->getLocation()), "(", name(V),
                ");\n");
}

/// nvcc ignores the attribute.
std::string ObjectPrinter::cleanUp(const Node &N) {
  const VarDecl *V = N.Object.Var;
  return concat("const auto ",
                uniqueName(name(V) + "_cleanup", V->getLocation()),
                " = acc::at_end<", teamName(N.By), ">([&] { ",
                Source.callee(V->getAttr<CleanupAttr>()->getFunctionDecl()),
                "(&", name(V), "); });\n");
}

std::string ObjectPrinter::define(const Node &N) {
  const VarDecl *V = N.Object.Var;
  if (const auto *Whole = dyn_cast<DecompositionDecl>(V)) {
    SmallVector<std::string, 4> Parts;
    for (const BindingDecl *Part : Whole->bindings())
      Parts.push_back(name(Part));
    return concat("auto &[", llvm::join(Parts, ", "), "] = ", name(V), ";\n");
  }
  Source.needLifetime(V->getType(), V->getInit());
  const std::string Declarator =
      concat(alignment(U, V), V->isConstexpr() ? "constexpr " : "",
             Source.declare(V->getType(), name(V), V));
  if (!N.Code)
    return Declarator + ";\n";
  if (V->getInitStyle() == VarDecl::CInit &&
      !isa<CXXConstructExpr>(V->getInit()->IgnoreImplicit()))
    return concat(Declarator, " = ", text(V->getInit()), ";\n");
  const std::string Arguments = arguments(V->getInit());
  // In parentheses, some arguments would read as a function's parameters.
  return StringRef(Arguments).starts_with("(") && V->getType()->isRecordType()
             ? concat(Declarator, " = ", typeOf(N), Arguments, ";\n")
             : concat(Declarator, Arguments, ";\n");
}

std::string ObjectPrinter::initial(const Node &N) {
  const VarDecl *V = N.Object.Var;
  Passed.Initials[V] = uniqueName(name(V) + "_initial", V->getLocation());
  return concat("const auto &", Passed.Initials[V], " = ", name(V), ";\n");
}

std::string ObjectPrinter::writeBack(const Node &N) {
  const VarDecl *V = N.Object.Var;
  const std::string Own = Source.freshName(name(V) + "_own");
  const QualType T = objectType(V).getUnqualifiedType();
  return concat("acc::write_back<", Source.declare(T), "> ", Own, "(", name(V),
                ");\n",
                Source.declare(U.Context.getLValueReferenceType(T), name(V)),
                " = ", Own, ".value;\n");
}

} // namespace acc2cuda
