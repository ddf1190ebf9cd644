// The `routine` directive (OpenACC 2.15.1). With a name it applies to every
// overload of it; without, to the function or lambda that is declared next.

#include "Records.h"

#include "acc2cuda/Frontend/TokenLog.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/LiteralSupport.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace acc2cuda {

/// `f`, `ns::f` or `operator+`; "" if \p List is no name.
static std::string nameIn(const Unit &U, ArrayRef<Token> List) {
  std::string Name;
  for (const Token &Tok : List) {
    if (wordOf(Tok).empty() && Tok.isNot(tok::coloncolon) &&
        !StringRef(Name).contains("operator"))
      return "";
    Name += U.Tokens.preprocessor().getSpelling(Tok);
  }
  return Name;
}

static void readBind(const Unit &U, const WrittenClause &Clause, Directive &D) {
  if (!Clause.Argument.empty() &&
      llvm::all_of(Clause.Argument, [](const Token &Tok) {
        return Tok.is(tok::string_literal);
      }))
    D.BindName = StringLiteralParser(Clause.Argument, U.Tokens.preprocessor())
                     .GetString();
  else
    D.BindName = nameIn(U, Clause.Argument);
  if (D.BindName.empty())
    U.error(Clause.location(), "expected a name or a string in 'bind'");
}

static void readGang(const Unit &U, const WrittenClause &Clause, Directive &D) {
  D.Gang.emplace();
  if (!Clause.HasParentheses)
    return;
  const Tokens &Dim = Clause.Argument;
  if (Dim.size() != 3 || wordOf(Dim[0]) != "dim" || Dim[1].isNot(tok::colon) ||
      !llvm::to_integer(U.Tokens.preprocessor().getSpelling(Dim[2]),
                        D.Gang->Dim) ||
      D.Gang->Dim < 1 || D.Gang->Dim > 3)
    U.error(Clause.location(),
            "'gang' on a routine takes only 'dim:1', 'dim:2' or 'dim:3'");
}

void readRoutine(const Unit &U, const WrittenDirective &Written,
                 Reading &Result) {
  Directive &D = Result.Known;
  const WrittenClause &Head = Written.Head[0];
  Result.RoutineName = nameIn(U, Head.Argument);
  if (Head.HasParentheses && Result.RoutineName.empty())
    U.error(Head.location(), "expected the name of a function");

  unsigned Levels = 0;
  for (const WrittenClause &Clause : Written.Clauses) {
    if (Clause.isOneOf({"gang", "worker", "vector", "seq"}) && ++Levels == 2)
      U.error(Clause.location(), "a routine has only one of 'gang', 'worker', "
                                 "'vector' and 'seq'");
    if (Clause.word() == "bind")
      readBind(U, Clause, D);
    else if (Clause.word() == "gang")
      readGang(U, Clause, D);
    else if (!Clause.isOneOf({"worker", "vector", "seq", "nohost"}))
      U.error(Clause.location(),
              "clause '" + Clause.word() + "' is not valid on 'routine'");
    else if (Clause.HasParentheses)
      U.error(Clause.location(),
              "clause '" + Clause.word() + "' takes no argument on 'routine'");
  }
  if (Levels == 0)
    reportNonStandard(U, Head.location(), "'routine' without a level or 'seq'");
  if (Written.has({"worker"}))
    D.Worker.emplace();
  if (Written.has({"vector"}))
    D.Vector.emplace();
  if (Levels == 0 || Written.has({"seq"}))
    D.Order = LoopOrder::Seq;
  D.NoHost = Written.has({"nohost"});
}

/// The function that \p D declares, or whose closure it holds.
static const FunctionDecl *functionOf(const Decl *D) {
  if (const FunctionDecl *Function = D->getAsFunction())
    return Function;
  const Expr *Value = nullptr;
  if (const auto *Variable = dyn_cast<VarDecl>(D))
    Value = Variable->getInit();
  else if (const auto *Field = dyn_cast<FieldDecl>(D))
    Value = Field->getInClassInitializer();
  if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(
          Value ? Value->IgnoreUnlessSpelledInSource() : nullptr))
    return Lambda->getCallOperator();
  return nullptr;
}

namespace {

class RoutineFinder {
public:
  RoutineFinder(const Unit &U, ArrayRef<const Decl *> Declarations);

  /// The overloads of \p Name that are nearest in scope to \p Where.
  std::vector<const FunctionDecl *> named(StringRef Name,
                                          SourceLocation Where) const;
  const FunctionDecl *following(SourceLocation Where) const;

private:
  unsigned depthAround(const DeclContext *Scope, SourceLocation Where) const;

  const Unit &U;
  llvm::StringMap<std::vector<const NamedDecl *>> ByName;
  /// By the index of the token that is their name.
  std::map<unsigned, const Decl *> ByPosition;
};

} // namespace

RoutineFinder::RoutineFinder(const Unit &U, ArrayRef<const Decl *> Declarations)
    : U(U) {
  for (const Decl *D : Declarations) {
    const auto *Named = dyn_cast<NamedDecl>(D);
    if (!Named || isa<ParmVarDecl>(D) || D->isTemplateParameter())
      continue;
    if (functionOf(D))
      ByName[Named->getNameAsString()].push_back(Named);
    if (std::optional<unsigned> Position = U.Tokens.find(D->getLocation()))
      ByPosition.try_emplace(*Position, D);
  }
}

const FunctionDecl *RoutineFinder::following(SourceLocation Where) const {
  unsigned From = *U.Tokens.find(Where);
  for (auto Next = ByPosition.upper_bound(From); Next != ByPosition.end();
       ++Next) {
    // `struct point *nearest(...)` may declare the struct on the way.
    const auto *Tag = dyn_cast<TagDecl>(Next->second);
    if (Tag && !Tag->isThisDeclarationADefinition())
      continue;
    for (unsigned Between = From; Between < Next->first; ++Between)
      if (U.Tokens[Between].isOneOf(tok::semi, tok::r_brace))
        return nullptr;
    return functionOf(Next->second);
  }
  return nullptr;
}

/// How deeply \p Scope is nested if it encloses \p Where, and 0 otherwise.
unsigned RoutineFinder::depthAround(const DeclContext *Scope,
                                    SourceLocation Where) const {
  Scope = Scope->getRedeclContext();
  if (Scope->isTranslationUnit())
    return 1;
  const SourceManager &SM = U.Context.getSourceManager();
  bool Encloses =
      llvm::any_of(cast<Decl>(Scope)->redecls(), [&](const Decl *Part) {
        return Part->getSourceRange().isValid() &&
               SM.isPointWithin(Where, Part->getBeginLoc(), Part->getEndLoc());
      });
  const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
  if (!Encloses && Namespace &&
      (Namespace->isInline() || Namespace->isAnonymousNamespace()))
    return depthAround(Scope->getParent(), Where);
  return Encloses ? 1 + depthAround(Scope->getParent(), Where) : 0;
}

std::vector<const FunctionDecl *>
RoutineFinder::named(StringRef Name, SourceLocation Where) const {
  Name.consume_front("::");
  bool IsQualified = Name.contains("::");
  StringRef Last = IsQualified ? Name.rsplit("::").second : Name;

  std::vector<const FunctionDecl *> Nearest;
  unsigned Deepest = 0;
  for (const NamedDecl *Candidate : ByName.lookup(Last)) {
    if (IsQualified && !("::" + Candidate->getQualifiedNameAsString())
                            .ends_with(("::" + Name).str()))
      continue;
    // What a `using` brings in has depth 0, so it counts if nothing else does.
    unsigned Depth =
        IsQualified ? 0 : depthAround(Candidate->getDeclContext(), Where);
    if (Depth > Deepest)
      Nearest.clear();
    Deepest = std::max(Deepest, Depth);
    if (Depth == Deepest)
      Nearest.push_back(functionOf(Candidate));
  }
  return Nearest;
}

static bool sameLevel(const Directive &A, const Directive &B) {
  auto Level = [](const Directive &D) {
    return std::tuple(D.Gang ? D.Gang->Dim : 0, D.Worker.has_value(),
                      D.Vector.has_value());
  };
  return Level(A) == Level(B);
}

/// Of the functions that `bind` names, the one that best stands in for \p For.
static const FunctionDecl *
chooseBound(const Unit &U, ArrayRef<const FunctionDecl *> Candidates,
            const FunctionDecl *For) {
  const auto *Same = llvm::find_if(Candidates, [&](const FunctionDecl *F) {
    return U.Context.hasSameFunctionTypeIgnoringExceptionSpec(F->getType(),
                                                              For->getType());
  });
  if (Same != Candidates.end())
    return *Same;
  return Candidates.empty() ? nullptr : Candidates.front();
}

static void applyRoutine(Unit &U, Directive Routine, const FunctionDecl *To,
                         const RoutineFinder &Finder) {
  const Directive *&Known = U.Directives.Routines[To->getCanonicalDecl()];
  if (Known && (!sameLevel(*Known, Routine) ||
                (!Known->BindName.empty() && !Routine.BindName.empty() &&
                 Known->BindName != Routine.BindName))) {
    U.error(Routine.Location, "this conflicts with an earlier 'routine' for '" +
                                  To->getNameAsString() + "'");
    return U.note(Known->Location, "the earlier directive is here");
  }
  if (Known) {
    Routine.NoHost |= Known->NoHost;
    if (Routine.BindName.empty())
      Routine.BindName = Known->BindName;
  }
  Routine.Bind =
      chooseBound(U, Finder.named(Routine.BindName, Routine.Location), To);
  Known = &U.Directives.All.emplace_back(std::move(Routine));
}

void recordRoutines(Unit &U, const Readings &Read,
                    ArrayRef<const Decl *> Declarations) {
  std::optional<RoutineFinder> Finder;
  for (const auto &[Where, Source] : Read) {
    if (Source.Known.Kind != OpenACCDirectiveKind::Routine)
      continue;
    if (!Finder)
      Finder.emplace(U, Declarations);

    if (Source.RoutineName.empty()) {
      if (const FunctionDecl *Next = Finder->following(Where))
        applyRoutine(U, Source.Known, Next, *Finder);
      else
        U.error(Where, "expected a function or a lambda after 'routine'");
      continue;
    }

    llvm::SetVector<const FunctionDecl *> Overloads;
    for (const FunctionDecl *F : Finder->named(Source.RoutineName, Where))
      if (!F->isTemplateInstantiation())
        Overloads.insert(F->getCanonicalDecl());
    if (Overloads.empty())
      U.error(Where, "'" + Source.RoutineName + "' does not name a function");
    if (Overloads.size() > 1)
      reportNonStandard(U, Where, "'routine' for a set of overloads");
    for (const FunctionDecl *F : Overloads)
      applyRoutine(U, Source.Known, F, *Finder);
  }
}

} // namespace acc2cuda
