// Declarations of private copies, in a thread, in shared memory or in scratch.

#include "acc2cuda/Emit/Kernel/KernelWriter.h"
#include "acc2cuda/Emit/Text/HostSource.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace acc2cuda {
namespace {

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

} // namespace

std::string KernelWriter::declareStorage(const VarDecl *V, const Bound *Section,
                                         Home At) {
  ASTContext &Context = U.Context;
  std::string Name = name(V), Host = hostName(U, V);
  SourceLocation Where = V->getLocation();
  QualType T = assignable(U, K.Used.declares(V) ? foldExtents(U, objectType(V))
                                                : objectType(V));
  QualType Element = Section ? assignable(U, T->getPointeeType()) : T;
  std::string Start = Section ? sectionStart(*Section, Name) : "";
  std::string Shift = Start.empty() ? "" : " - " + Start;
  std::string Alias =
      Source.declare(Section || Element->isVariablyModifiedType()
                         ? Context.getAdjustedParameterType(T)
                         : Context.getLValueReferenceType(T),
                     Name, V);
  if (At.Where == Storage::Scratch && Element->isVariablyModifiedType()) {
    std::vector<std::string> Extents = hostExtents(V);
    if (Section)
      Extents[0] = concat("(", hostStart(U, *Section), " + ",
                          hostLength(U, *Section, Host), ")");
    std::string Scalars = llvm::join(Extents, " * ");
    QualType Row = Context.getAsArrayType(Element)->getElementType();
    bool View = Section || Row->isVariablyModifiedType();
    if (!View)
      Scalars = Extents[0];
    std::string Copies = addScratch(
        Name, Where, View ? Context.getBaseElementType(Element) : Row, At.Owner,
        Scalars);
    std::string Own =
        concat(Copies, " + ", ownerIndex(At.Owner), " * ",
               fromHost(Name + "_length", Where, "long long", Scalars));
    return View ? declareView(V, Name, Own) : concat(Alias, " = ", Own, ";\n");
  }
  if (At.Where == Storage::Scratch) {
    std::string Copies =
        addScratch(Name, Where, Element, At.Owner,
                   Section ? hostLength(U, *Section, Host) : "1");
    if (!Section)
      return concat(Alias, " = ", Copies, "[", ownerIndex(At.Owner), "];\n");
    return concat(Alias, " = ", Copies, " + ", ownerIndex(At.Owner), " * ",
                  sectionLength(*Section, Name, Host), Shift, ";\n");
  }
  bool Shared = At.Where == Storage::Shared;
  bool PerWorker = Shared && At.Owner != Team::Block && K.MostWorkers > 1;
  const CXXRecordDecl *Class =
      Context.getBaseElementType(Element)->getAsCXXRecordDecl();
  bool Raw =
      Class && (Shared ? !Class->isTrivial() : !Class->hasDefaultConstructor());
  StringRef Space = Shared ? "__shared__ " : "";
  if (!Section && !PerWorker && !Raw)
    return concat(Space, Source.declare(T, Name, V), ";\n");
  std::string Copy =
      uniqueName(Name + (PerWorker ? "_of_worker" : "_copy"), Where);
  std::string Rows = PerWorker ? concat("[", K.MostWorkers, "]") : "";
  std::string Length =
      Section ? concat("[", sectionLength(*Section, Name, Host), "]") : "";
  std::string Declaration =
      Raw ? concat("acc::room<", Source.declare(Element, Length), "> ", Copy,
                   Rows)
          : Source.declare(Element, Copy + Rows + Length, V);
  return concat(Space, Declaration, ";\n", Alias, " = ", Copy,
                PerWorker ? "[threadIdx.y]" : "", Raw ? ".object()" : "", Shift,
                ";\n");
}

std::string KernelWriter::declarePrivate(const Private &Copy) {
  const VarDecl *V = Copy.Var;
  if (objectType(V)->isPointerType() &&
      objectType(V)->isVariablyModifiedType() && !Copy.Section)
    return declareView(V, name(V), "nullptr");
  std::string Text = declareStorage(V, Copy.Section, Copy.At);
  if (!Copy.First)
    return Text;
  std::string Name = name(V), Initial = Initials[V];
  std::string Call = concat("acc::copy<", teamName(Copy.At.Owner), ">(");
  QualType T = objectType(V);
  if (T->isVariablyModifiedType()) {
    std::vector<std::string> Extents = hostExtents(V);
    std::string First = "&" + Name;
    bool View =
        Copy.Section ||
        U.Context.getAsArrayType(T)->getElementType()->isVariablyModifiedType();
    for (size_t Axis = 0; Axis < (View ? Extents.size() : 1); ++Axis)
      First += Axis || !Copy.Section
                   ? "[0]"
                   : concat("[0",
                            sectionStart(*Copy.Section, Name).empty()
                                ? ""
                                : " + " + sectionStart(*Copy.Section, Name),
                            "]");
    if (Copy.Section)
      Extents[0] =
          concat("(", hostLength(U, *Copy.Section, hostName(U, V)), ")");
    return concat(Text, Call, First, ", ", Initial, ", ",
                  fromHost(Name + "_length", V->getLocation(), "long long",
                           View ? llvm::join(Extents, " * ") : Extents[0]),
                  ");\n");
  }
  if (Copy.Section) {
    std::string Start = sectionStart(*Copy.Section, Name);
    return concat(Text, Call, Name, Start.empty() ? "" : " + " + Start, ", ",
                  Initial, ", ",
                  sectionLength(*Copy.Section, Name, hostName(U, V)), ");\n");
  }
  if (const auto *Array = U.Context.getAsConstantArrayType(T))
    return concat(Text, Call, Name, ", ", Initial, ", ", Array->getZExtSize(),
                  ");\n");
  return concat(Text, Call, "&", Name, ", &", Initial, ", 1);\n");
}

/// Gives \p V, which is declared without its initialiser, its first value.
std::string KernelWriter::initialize(const VarDecl *V, Home At) {
  const Expr *Init = V->getInit();
  const auto *Construct =
      Init ? dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit()) : nullptr;
  QualType T = assignable(U, V->getType());
  bool Destroyed = T.isDestructedType();
  if (!Init || (Construct && Construct->getConstructor()->isTrivial() &&
                !Construct->getNumArgs() && !Destroyed))
    return "";
  std::string Name = name(V), Value;
  if (Construct && !isa<CXXTemporaryObjectExpr>(Construct)) {
    SmallVector<std::string, 4> Arguments;
    for (const Expr *Argument : Construct->arguments())
      if (!Argument->isDefaultArgument())
        Arguments.push_back(text(Argument));
    Value = concat(Construct->isListInitialization() ? "{" : "(",
                   llvm::join(Arguments, ", "),
                   Construct->isListInitialization() ? "}" : ")");
    Value = T->isArrayType() ? "{}" : Source.declare(T) + Value;
  } else {
    Value = isa<StringLiteral>(Init->IgnoreParenImpCasts()) && T->isArrayType()
                ? concat("{", text(Init), "}")
                : text(Init);
  }
  if (T->isRecordType() &&
      (Destroyed || !T.isTriviallyCopyableType(U.Context) ||
       (Construct && !Construct->getConstructor()->isTrivial())))
    return concat("acc::lifetime<", teamName(At.Owner), ", ", Source.declare(T),
                  "> ", uniqueName(Name + "_lifetime", V->getLocation()), "(",
                  Name, ", [&]() -> ", Source.declare(T), " { return ", Value,
                  "; });\n");
  std::string Text;
  if (At.Owner != Team::Thread && callsParallelRoutine(U, Init)) {
    std::string Initial = uniqueName(Name + "_initial", V->getLocation());
    Text = concat(Source.declare(T.withConst(), Initial), " = ", Value, ";\n",
                  barrier(At.Owner));
    Value = Initial;
  }
  std::string Assign =
      T->isScalarType() ? concat(Name, " = ", Value, ";\n")
                        : concat("acc::initialize(", Name, ", ", Value, ");\n");
  if (At.Owner == Team::Thread)
    return Assign;
  return concat(Text, "if (", leaderTest(At.Owner), ")\n", Assign,
                barrier(At.Owner));
}

/// Empty if the declaration can stay as it is.
std::string KernelWriter::redeclare(const DeclStmt *Declaration) {
  if (llvm::none_of(Declaration->decls(), [&](const Decl *D) {
        const auto *V = dyn_cast<VarDecl>(D);
        return K.Homes.contains(V) || K.Exported.contains(V);
      }))
    return "";
  std::string Text = Source.mark(Declaration->getBeginLoc());
  for (const Decl *D : Declaration->decls()) {
    const auto *V = dyn_cast<VarDecl>(D);
    if (!V)
      U.error(D->getLocation(), "declare this type apart from the variables, "
                                "which the threads of a gang share");
    else if (K.Exported.contains(V))
      Text += initialize(V, {Storage::Scratch, K.Top});
    else if (const auto *At = K.Homes.find(V); At != K.Homes.end())
      Text += concat(declareStorage(V, nullptr, At->second),
                     initialize(V, At->second));
    else
      Text += concat(
          Source.declare(V->getType(), name(V)),
          V->hasInit() && V->getInitStyle() == VarDecl::CInit
              ? " = " + text(V->getInit())
              : "",
          ";\n", V->getInitStyle() == VarDecl::CInit ? "" : initialize(V, {}));
  }
  return Text;
}

} // namespace acc2cuda
