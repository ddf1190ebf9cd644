// Turns Clang's clause nodes into the fields of a Directive.

#include "Records.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// What `a[n]` at the end of a list's item means.
enum class Subscript { Length, Element };

class ClauseReader {
public:
  ClauseReader(Unit &U, const Reading &Read, Directive &D)
      : U(U), Read(Read), D(D) {}

  void read(const OpenACCClause *Clause);
  void addData(DataClause Kind, ArrayRef<Expr *> List,
               OpenACCModifierKind Modifiers = OpenACCModifierKind::Invalid);
  void addWait(const Expr *Device, ArrayRef<Expr *> Queues) {
    D.Waits.push_back({Device, {Queues.begin(), Queues.end()}});
  }

private:
  bool readDisguised(const OpenACCClause *Clause);
  void readCarried(const Expr *Argument);
  void addVariables(std::vector<VarRef> &To, ArrayRef<Expr *> List);
  void addReduction(ReductionOp Op, VarRef Ref);
  bool repeats(const VarRef &A, const VarRef &B, bool WholeArrays) const;
  VarRef readVariable(const Expr *Item, Subscript Meaning);
  void readLengths(VarRef &Ref);
  std::optional<int64_t> constant(const Expr *E) const;

  Unit &U;
  const Reading &Read;
  Directive &D;
  unsigned CarriersRead = 0;
};

} // namespace

std::optional<int64_t> ClauseReader::constant(const Expr *E) const {
  Expr::EvalResult Result;
  if (!E->EvaluateAsInt(Result, U.Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

static const VarDecl *rootOf(const Expr *E) {
  while (true) {
    E = E->IgnoreParenImpCasts();
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return dyn_cast<VarDecl>(Name->getDecl());
    if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      if (const auto *Static = dyn_cast<VarDecl>(Member->getMemberDecl()))
        return Static;
      E = Member->getBase();
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
      E = Element->getBase();
    } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E)) {
      E = Call->getArg(0);
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
      E = Unary->getSubExpr();
    } else {
      return nullptr;
    }
  }
}

static QualType declaredType(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Name->getDecl()))
      if (Parameter->getOriginalType()->isArrayType())
        return Parameter->getOriginalType();
  return E->getType();
}

static bool hasExtent(QualType Type) {
  return Type->isArrayType() && !Type->isIncompleteArrayType();
}

/// Reads the `[n]` that follow the last subarray, or that are all there is, as
/// `[0:n]`. Before a subarray, as in `rows[i][0:n]`, they select an element.
void ClauseReader::readLengths(VarRef &Ref) {
  bool Changed = false;
  for (Bound &Last : llvm::reverse(Ref.Bounds)) {
    // No one asks for `a[0:0]`.
    if (!Last.Single || constant(Last.Start) == 0)
      break;
    if (U.Options.Dialect != Strictness::Accept)
      return U.warning(Last.Start->getExprLoc(),
                       "this is one element in standard OpenACC; write "
                       "'[0:n]' for the first n");
    Last.Length = std::exchange(Last.Start, nullptr);
    Last.Single = false;
    Changed = true;
  }
  if (!Changed)
    return;
  std::string Spelled;
  llvm::raw_string_ostream Out(Spelled);
  Ref.Whole->printPretty(Out, nullptr, U.Context.getPrintingPolicy());
  U.Remarks.push_back(
      {D.Location, D.Function, "Reading [n] as [0:n] in " + Spelled});
}

VarRef ClauseReader::readVariable(const Expr *Item, Subscript Meaning) {
  VarRef Ref;
  Ref.Whole = Ref.Base = Item->IgnoreParenImpCasts();
  while (true) {
    if (const auto *Section = dyn_cast<ArraySectionExpr>(Ref.Base)) {
      // Take back what Dialect.cpp added.
      const Expr *Length = Section->getLength();
      if (Section->getColonLocFirst() == Read.MadeUp)
        Ref.Bounds.push_back({Length, nullptr, true});
      else if (Length && Length->getBeginLoc() == Read.MadeUp)
        Ref.Bounds.push_back({Section->getLowerBound()});
      else
        Ref.Bounds.push_back({Section->getLowerBound(), Length});
      Ref.Base = Section->getBase()->IgnoreParenImpCasts();
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Ref.Base)) {
      Ref.Bounds.push_back({Element->getRHS(), nullptr, true});
      Ref.Base = Element->getLHS()->IgnoreParenImpCasts();
    } else {
      break;
    }
  }
  std::ranges::reverse(Ref.Bounds);
  Ref.Root = rootOf(Ref.Base);

  QualType Type = declaredType(Ref.Base);
  if (Ref.Bounds.empty() && Meaning == Subscript::Length && hasExtent(Type) &&
      Ref.Base->getType()->isPointerType())
    Ref.Bounds.emplace_back();
  for (Bound &Next : Ref.Bounds) {
    if (!Type->isArrayType() && !Type->isPointerType()) {
      U.error(Item->getExprLoc(), "only an array or a pointer can have bounds");
      return Ref;
    }
    if (!Next.Single && !Next.Length && !hasExtent(Type))
      U.error(Item->getExprLoc(),
              "this subarray needs a length: its extent is not declared");
    Next.Indexed = Type;
    const ArrayType *Array = U.Context.getAsArrayType(Type);
    Type = Array ? Array->getElementType() : Type->getPointeeType();
  }
  if (Meaning == Subscript::Length)
    readLengths(Ref);
  return Ref;
}

/// Whether the two name the same data. Any section of an array is all of it to
/// `private`, which \p WholeArrays says.
bool ClauseReader::repeats(const VarRef &A, const VarRef &B,
                           bool WholeArrays) const {
  if (A.Root != B.Root)
    return false;
  const bool Whole = WholeArrays && A.Base->getType()->isArrayType();
  llvm::FoldingSetNodeID Left, Right;
  (Whole ? A.Base : A.Whole)->Profile(Left, U.Context, /*Canonical=*/true);
  (Whole ? B.Base : B.Whole)->Profile(Right, U.Context, /*Canonical=*/true);
  return Left == Right;
}

void ClauseReader::addReduction(ReductionOp Op, VarRef Ref) {
  auto Earlier = llvm::find_if(D.Reductions, [&](const ReductionItem &Other) {
    return repeats(Other.Ref, Ref, /*WholeArrays=*/false);
  });
  if (Earlier == D.Reductions.end())
    D.Reductions.push_back({Op, std::move(Ref)});
  else if (Earlier->Op != Op)
    U.error(Ref.Whole->getExprLoc(),
            "this is already reduced here, with another operator");
}

void ClauseReader::addVariables(std::vector<VarRef> &To,
                                ArrayRef<Expr *> List) {
  for (const Expr *Item : List) {
    VarRef Ref = readVariable(Item, Subscript::Length);
    auto Earlier = llvm::find_if(To, [&](const VarRef &Other) {
      return Other.namesVariable() && Ref.namesVariable() &&
             Other.Root == Ref.Root;
    });
    if (Earlier == To.end())
      To.push_back(std::move(Ref));
    else if (!repeats(*Earlier, Ref, /*WholeArrays=*/true))
      U.error(Item->getExprLoc(),
              "a pointer can have only one private section; "
              "name one that holds all that is used");
  }
}

void ClauseReader::addData(DataClause Kind, ArrayRef<Expr *> List,
                           OpenACCModifierKind Modifiers) {
  using enum DataClause;
  using Modifier = OpenACCModifierKind;
  auto Has = [&](Modifier Bits) {
    return isOpenACCModifierBitSet(Modifiers, Bits);
  };
  bool NamesElement =
      llvm::is_contained({Attach, Detach, DevicePtr, UseDevice, Cache}, Kind);
  for (const Expr *Item : List) {
    VarRef Ref = readVariable(Item, NamesElement ? Subscript::Element
                                                 : Subscript::Length);
    if (Kind == UseDevice && llvm::any_of(D.Data, [&](const DataItem &Other) {
          return repeats(Other.Ref, Ref, /*WholeArrays=*/true);
        }))
      continue;
    D.Data.push_back({.Clause = Kind,
                      .Ref = std::move(Ref),
                      .Zero = Has(Modifier::Zero),
                      .AlwaysIn = Kind != CopyOut &&
                                  Has(Modifier::Always | Modifier::AlwaysIn),
                      .AlwaysOut = Kind != CopyIn &&
                                   Has(Modifier::Always | Modifier::AlwaysOut),
                      .ReadOnly = Has(Modifier::Readonly),
                      .Capture = Has(Modifier::Capture)});
  }
}

void ClauseReader::readCarried(const Expr *Argument) {
  std::optional<int64_t> Value = constant(Argument);
  switch (Read.Arguments[CarriersRead++]) {
  case Carried::GangCount:
    D.Gang->Count = Argument;
    break;
  case Carried::GangDim:
    if (Value >= 1 && Value <= 3)
      D.Gang->Dim = *Value;
    else
      U.error(Argument->getExprLoc(),
              "a gang dimension must be the constant 1, 2 or 3");
    break;
  case Carried::GangChunk:
    D.Gang->Chunk = Argument;
    break;
  case Carried::WorkerCount:
    D.Worker->Count = Argument;
    break;
  case Carried::VectorCount:
    D.Vector->Count = Argument;
    break;
  case Carried::TileSize:
    if (!Value)
      reportNonStandard(U, Argument->getExprLoc(),
                        "a tile size that is not constant");
    else if (*Value <= 0)
      U.error(Argument->getExprLoc(), "a tile size must be positive");
    D.Tile.push_back(Argument);
    break;
  case Carried::AnyTileSize:
    D.Tile.push_back(nullptr);
    break;
  case Carried::Nothing:
    break;
  }
}

/// Reads a clause that Dialect.cpp made up or renamed.
bool ClauseReader::readDisguised(const OpenACCClause *Clause) {
  const auto *WithList = dyn_cast<OpenACCClauseWithVarList>(Clause);
  if (!WithList)
    return false;
  ArrayRef<Expr *> List = WithList->getVarList();
  auto Found = Read.RenamedClauses.find(Clause->getBeginLoc());
  if (Found == Read.RenamedClauses.end()) {
    if (Clause->getBeginLoc() != Read.MadeUp)
      return false;
    readCarried(
        cast<ArraySubscriptExpr>(List.front()->IgnoreImpCasts())->getRHS());
    return true;
  }
  switch (Found->second.Meant) {
  case Renamed::Reduction:
    for (const Expr *Item : List) {
      VarRef Ref = readVariable(Item, Subscript::Element);
      // An array parameter stands for its declared extent here too.
      if (Ref.Bounds.empty())
        Ref = readVariable(Item, Subscript::Length);
      addReduction(Found->second.Op, std::move(Ref));
    }
    break;
  case Renamed::Private:
    addVariables(D.Private, List);
    break;
  case Renamed::FirstPrivate:
    addVariables(D.FirstPrivate, List);
    break;
  case Renamed::Data:
    // Of the renamed clauses, only `cache` may have a modifier.
    addData(Found->second.Clause, List,
            Found->second.Clause == DataClause::Cache
                ? cast<OpenACCCopyInClause>(Clause)->getModifierList()
                : OpenACCModifierKind::Invalid);
    break;
  }
  return true;
}

static std::optional<DataClause> unmodifiedDataClause(OpenACCClauseKind Kind) {
  switch (Kind) {
  case OpenACCClauseKind::Present:
    return DataClause::Present;
  case OpenACCClauseKind::NoCreate:
    return DataClause::NoCreate;
  case OpenACCClauseKind::Delete:
    return DataClause::Delete;
  case OpenACCClauseKind::Attach:
    return DataClause::Attach;
  case OpenACCClauseKind::Detach:
    return DataClause::Detach;
  case OpenACCClauseKind::DevicePtr:
    return DataClause::DevicePtr;
  case OpenACCClauseKind::DeviceResident:
    return DataClause::DeviceResident;
  case OpenACCClauseKind::Link:
    return DataClause::Link;
  case OpenACCClauseKind::Host:
    return DataClause::UpdateSelf;
  case OpenACCClauseKind::Device:
    return DataClause::UpdateDevice;
  case OpenACCClauseKind::UseDevice:
    return DataClause::UseDevice;
  default:
    return std::nullopt;
  }
}

void ClauseReader::read(const OpenACCClause *Clause) {
  if (readDisguised(Clause))
    return;
  auto List = [&] {
    return cast<OpenACCClauseWithVarList>(Clause)->getVarList();
  };
  auto Integer = [&] {
    return cast<OpenACCClauseWithSingleIntExpr>(Clause)->getIntExpr();
  };
  if (auto Kind = unmodifiedDataClause(Clause->getClauseKind()))
    return addData(*Kind, List());
  // These four classes also stand for the `pcopy` and `present_or_` aliases.
  if (const auto *Copy = dyn_cast<OpenACCCopyClause>(Clause))
    return addData(DataClause::Copy, List(), Copy->getModifierList());
  if (const auto *In = dyn_cast<OpenACCCopyInClause>(Clause))
    return addData(DataClause::CopyIn, List(), In->getModifierList());
  if (const auto *Out = dyn_cast<OpenACCCopyOutClause>(Clause))
    return addData(DataClause::CopyOut, List(), Out->getModifierList());
  if (const auto *Create = dyn_cast<OpenACCCreateClause>(Clause))
    return addData(DataClause::Create, List(), Create->getModifierList());

  switch (Clause->getClauseKind()) {
  case OpenACCClauseKind::Private:
    return addVariables(D.Private, List());
  case OpenACCClauseKind::FirstPrivate:
    return addVariables(D.FirstPrivate, List());
  case OpenACCClauseKind::Default:
    D.Default = cast<OpenACCDefaultClause>(Clause)->getDefaultClauseKind() ==
                        OpenACCDefaultClauseKind::None
                    ? DefaultClause::None
                    : DefaultClause::Present;
    return;
  case OpenACCClauseKind::Finalize:
    D.Finalize = true;
    return;
  case OpenACCClauseKind::IfPresent:
    D.IfPresent = true;
    return;
  case OpenACCClauseKind::If:
    D.If = cast<OpenACCIfClause>(Clause)->getConditionExpr();
    return;
  case OpenACCClauseKind::Self: {
    const auto *Self = cast<OpenACCSelfClause>(Clause);
    if (Self->isVarListClause())
      return addData(DataClause::UpdateSelf, Self->getVarList());
    D.Self = Self->hasConditionExpr() ? Self->getConditionExpr() : nullptr;
    return;
  }
  case OpenACCClauseKind::Async:
    D.Async = Integer();
    return;
  case OpenACCClauseKind::Wait: {
    const auto *Wait = cast<OpenACCWaitClause>(Clause);
    return addWait(Wait->getDevNumExpr(), Wait->getQueueIdExprs());
  }
  case OpenACCClauseKind::NumGangs:
    return llvm::append_range(
        D.NumGangs, cast<OpenACCNumGangsClause>(Clause)->getIntExprs());
  case OpenACCClauseKind::NumWorkers:
    D.NumWorkers = Integer();
    return;
  case OpenACCClauseKind::VectorLength:
    D.VectorLength = Integer();
    return;
  case OpenACCClauseKind::Seq:
    D.Order = LoopOrder::Seq;
    return;
  case OpenACCClauseKind::Independent:
    D.Order = LoopOrder::Independent;
    return;
  case OpenACCClauseKind::Auto:
    D.Order = LoopOrder::Auto;
    return;
  case OpenACCClauseKind::Collapse:
    D.Collapse = constant(Integer()).value_or(1);
    return;
  case OpenACCClauseKind::Tile:
    // Clang has checked the nest; the sizes come in carriers.
    return;
  case OpenACCClauseKind::DeviceType:
  case OpenACCClauseKind::DType:
    for (const IdentifierLoc &Type :
         cast<OpenACCDeviceTypeClause>(Clause)->getArchitectures())
      D.DeviceTypes.push_back(Type.getIdentifierInfo()
                                  ? Type.getIdentifierInfo()->getName().lower()
                                  : "*");
    return;
  case OpenACCClauseKind::DeviceNum:
    D.DeviceNum = Integer();
    return;
  case OpenACCClauseKind::DefaultAsync:
    D.DefaultAsync = Integer();
    return;
  default:
    U.error(Clause->getBeginLoc(), "this clause is not supported here");
  }
}

void recordClauses(Unit &U, const Reading &Read,
                   const OpenACCConstructStmt *Node, Directive &D) {
  ClauseReader Reader(U, Read, D);
  if (const auto *Wait = dyn_cast<OpenACCWaitConstruct>(Node))
    Reader.addWait(Wait->getDevNumExpr(), Wait->getQueueIdExprs());
  for (const OpenACCClause *Clause : Node->clauses())
    Reader.read(Clause);
  // A copy that starts with the value is private too.
  if (!D.isLoop())
    llvm::erase_if(D.Private, [&](const VarRef &Ref) {
      return llvm::any_of(D.FirstPrivate, [&](const VarRef &Other) {
        return Other.Root == Ref.Root && Other.namesVariable() &&
               Ref.namesVariable();
      });
    });
}

void recordClauses(Unit &U, const Reading &Read,
                   const OpenACCConstructDecl *Node, Directive &D) {
  ClauseReader Reader(U, Read, D);
  for (const OpenACCClause *Clause : Node->clauses())
    Reader.read(Clause);
}

} // namespace acc2cuda
