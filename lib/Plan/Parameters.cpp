// How each variable from outside reaches a kernel.

#include "Reshape.h"

#include "acc2cuda/Analysis/DeviceVariables.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Passing = Parameter::Passing;

/// A larger object goes through memory, to leave room for other parameters.
constexpr int64_t MostValueBytes = 256;

const CXXRecordDecl *asClosure(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->isLambda() ? Class : nullptr;
}

/// Lists the pointers and references in an object of type \p T at \p Path.
void findCaptures(const Unit &U, QualType T, const std::string &Name,
                  const std::vector<int64_t> &Path,
                  std::vector<Capture> &Found) {
  if (T->isPointerType() && !T->isFunctionPointerType())
    return Found.push_back({Name, Path});
  const RecordDecl *Record = T->getAsRecordDecl();
  if (!Record || Record->isUnion())
    return;
  const CXXRecordDecl *Closure = asClosure(T);
  const CXXMethodDecl *Operator =
      Closure ? Closure->getLambdaCallOperator() : nullptr;
  // Whether a call may change what the closure refers to as \p V.
  auto Changes = [&](const VarDecl *V, bool SeenOnly) {
    auto In = [&](const FunctionDecl *F) {
      const Effects &Body = effectsOfFunction(U, F);
      const Touches How = V ? Body.of(V).Itself : Body.Self.Target;
      return (How & touch::Writes) ||
             (!SeenOnly && (!V || Body.of(V).mayChange()));
    };
    if (!Operator)
      return !SeenOnly;
    const FunctionTemplateDecl *Generic =
        Operator->getDescribedFunctionTemplate();
    return Generic ? llvm::any_of(Generic->specializations(), In)
                   : In(Operator);
  };
  for (auto [Position, Field] : llvm::enumerate(Record->fields())) {
    std::vector<int64_t> At = Path;
    At.back() +=
        int64_t(U.Context.getFieldOffset(Field) / U.Context.getCharWidth());
    const LambdaCapture *Captured =
        Closure ? Closure->getCapture(Position) : nullptr;
    const auto *V = Captured && Captured->capturesVariable()
                        ? dyn_cast<VarDecl>(Captured->getCapturedVar())
                        : nullptr;
    std::string Inner = V         ? V->getNameAsString()
                        : Closure ? "this"
                                  : Field->getNameAsString();
    bool IsThis = Captured && Captured->getCaptureKind() == LCK_This;
    if (!Field->getType()->isReferenceType() && !IsThis) {
      findCaptures(U, Field->getType(), Inner, At, Found);
      continue;
    }
    QualType Target = Field->getType()->getPointeeType();
    bool Written = Changes(V, /*SeenOnly=*/isImmutable(U, Target));
    Found.push_back({Inner, At, bytesOf(U, Target).value_or(0), Written});
    At.push_back(0);
    findCaptures(U, Target, Inner, At, Found);
  }
}

using Statements = SmallVector<const Stmt *, 8>;

/// What the kernel's text leaves out: the step of an index that nothing names,
/// and the members and elements for which a partial result stands everywhere.
Statements findUnprinted(const Planner &P) {
  const Kernel &K = P.K;
  Statements Found;
  for (const Loop &L : K.Loops)
    if (L.HostCounts && L.isPartitioned() && !hasStrips(K) &&
        L.Counting == Counter::Iteration && L.Hoisted.empty() &&
        L.Unused.contains(L.Form->Index.Var) && L.Form->Index.Step &&
        L.outermost().LastIndices.empty())
      Found.push_back(L.Form->Index.Step);
  for (const Reduction &R : K.Reductions)
    if (R.Part && !R.Section && !R.OriginalUsed && !R.OncePerGang)
      for (const Stmt *Root : K.Code)
        walk(Root, [&](const Stmt *S) {
          if (isa<MemberExpr, ArraySubscriptExpr>(S) &&
              sameExpression(P.U, cast<Expr>(S), R.Part))
            Found.push_back(S);
          return !isa<LambdaExpr>(S);
        });
  return Found;
}

/// What the kernel evaluates, apart from \p Skip: its code, and the clauses
/// that the host leaves.
const Effects &findNeeds(Planner &P, Statements Skip = {}) {
  Kernel &K = P.K;
  Statements Code(K.Code.begin(), K.Code.end());
  K.DeviceBounds.clear();
  auto AddSection = [&](const Bound *Section) {
    if (Section && Section->Start && !P.hostKnows(Section->Start)) {
      Code.push_back(Section->Start);
      K.DeviceBounds.push_back(Section);
    }
  };
  for (const Loop &L : K.Loops) {
    Code.push_back(L.Chunk);
    for (const Private &Copy : L.Privates)
      AddSection(Copy.Section);
    for (const Reduction &R : L.Reductions) {
      AddSection(R.Section);
      Code.push_back(R.Part);
    }
    if (L.HostCounts && L.isPartitioned() && !hasStrips(K) &&
        L.Counting != Counter::Limit && L.Counting != Counter::WideIndex &&
        L.outermost().LastIndices.empty() && !L.Form->ConstantTrips)
      Skip.push_back(L.Form->Limit);
    // With the count from the host, only the index needs its start.
    if (const Induction *Index =
            L.HostCounts && L.isPartitioned() ? &L.Form->Index : nullptr;
        Index && K.Reshaped && !hasStrips(K) &&
        L.Counting == Counter::Iteration && L.Unused.contains(Index->Var) &&
        L.Hoisted.empty() && L.outermost().LastIndices.empty() &&
        !constantOf(P.U, Index->Start)) {
      Skip.push_back(Index->Start);
      K.Reshaped->Moved = true;
    }
  }
  return effectsOf(P.U, Code, Skip);
}

/// The parameters stay in the plan, since they tell what data a region needs.
void findUnpassed(Planner &P) {
  Kernel &K = P.K;
  const Statements Unprinted = findUnprinted(P);
  if (Unprinted.empty() || !allowsEdition(P.U, K, 2) || P.U.Options.BoundsCheck)
    return;
  const Effects &Printed = findNeeds(P, Unprinted);
  for (const Parameter &Each : K.Parameters)
    if (!Printed.touches(Each.Var) && !Each.Initial &&
        !K.Exported.contains(Each.Var))
      K.Reshaped->Unpassed.insert(Each.Var);
  if (K.UsesThis && !Printed.This)
    K.Reshaped->Unpassed.insert(nullptr);
  if (!K.Reshaped->Unpassed.empty())
    K.Reshaped->Edition = 2;
}

/// Whether threads may hand each other what \p V leads to. Among strips, the
/// barriers are only for what the block loads into shared memory.
bool mayBeHandedOn(const Unit &U, const Kernel &K, const VarDecl *V) {
  if (!K.Atomics.empty())
    return true;
  if (!hasStrips(K) || !K.Reshaped->Binned.empty())
    return K.Synchronizes;
  auto Names = [&](const Stmt *Code) {
    return Code && effectsOf(U, Code).touches(V);
  };
  return anyNode(K.Tree, [&](const Node &N) {
    // Threads past the end of a loop repeat the first reads of another.
    return N.Is == Node::Kind::Scan ||
           (N.Is == Node::Kind::Index &&
            N.Cut->How == Strip::Layout::Nearest) ||
           (N.Is == Node::Kind::Stage && anyNode(N, [&](const Node &Load) {
              return Names(Load.Code) || (Load.Held && Names(Load.Held->Value));
            }));
  });
}

/// Says which parameters may be `__restrict__`: those whose memory no other way
/// can meet at a written address (C 6.7.3.1).
class AliasProof {
public:
  AliasProof(const Planner &P, const Effects &Needs);
  bool isUnaliased(const VarDecl *V) const;

private:
  /// A variable through which the kernel reaches memory.
  struct Way {
    const VarDecl *Var;
    bool IsObject, Restricted, Changes;
    /// No pointer that the kernel is given was computed from it.
    bool Alone;
  };
  Way wayOf(const VarDecl *V) const;
  bool excludes(const Way &One, const Way &Other) const;

  const Planner &P;
  const Effects &Needs;
  std::vector<Way> Ways;
  llvm::DenseSet<std::pair<const VarDecl *, const VarDecl *>> Tested;
};

AliasProof::AliasProof(const Planner &P, const Effects &Needs)
    : P(P), Needs(Needs) {
  for (const VarDecl *V : Needs.Variables.keys()) {
    const bool IsPointer = objectType(V)->isPointerType();
    if (P.isOutside(V) && (IsPointer || P.isMapped(V)) &&
        (IsPointer || !isScalar(V) ||
         P.bindingInside(nullptr, V).What == Binding::Kind::Memory))
      Ways.push_back(wayOf(V));
  }
  for (const AliasPair &Pair : P.K.Assumptions)
    Tested.insert(
        std::minmax({variableOf(Pair.First), variableOf(Pair.Second)}));
}

AliasProof::Way AliasProof::wayOf(const VarDecl *V) const {
  const VariableUse Use = Needs.of(V);
  // The promise is about the pointer's value, not about where that is kept.
  const bool Restricted = objectType(V).isRestrictQualified() &&
                          objectType(V)->isPointerType() && !P.isMapped(V);
  return {V,
          !objectType(V)->isPointerType() && !V->getType()->isReferenceType(),
          Restricted, changesData(Use),
          Restricted && !(Use.Target & touch::Lose) &&
              !mayBeBasedOn(P.U, nullptr, V, P.K.Code)};
}

/// `restrict` allows access through a pointer that is based on the one so
/// declared, as in `next = cells + 1`.
bool AliasProof::excludes(const Way &One, const Way &Other) const {
  return One.Restricted && (One.Alone || Other.Restricted || Other.IsObject ||
                            !mayBeBasedOn(P.U, Other.Var, One.Var));
}

bool AliasProof::isUnaliased(const VarDecl *V) const {
  const Way Own = wayOf(V);
  // A compiler may move an access through such a pointer across a barrier.
  const bool Barriers = Own.Changes && mayBeHandedOn(P.U, P.K, V);
  if (Own.Changes && (Barriers || Needs.Calls) &&
      (!Own.Restricted || Barriers ||
       (P.K.Top != Team::Thread &&
        (Needs.Unknown || Needs.Atomics || !Needs.ParallelRoutines.empty()))))
    return false;
  if (Own.Alone || P.U.Options.SafePointers)
    return true;
  if (Needs.Indirect || (Needs.Calls && !Own.Restricted))
    return false;
  return llvm::all_of(Ways, [&](const Way &Other) {
    return Other.Var == V || (Own.IsObject && Other.IsObject) ||
           (!Own.Changes && !Other.Changes) ||
           Tested.contains(std::minmax({V, Other.Var})) ||
           excludes(Own, Other) || excludes(Other, Own);
  });
}

Passing passingOf(const Planner &P, const VarDecl *V, VariableUse Use) {
  QualType T = objectType(V);
  const VarRef *Ref = P.privateClause(V);
  if (Ref && T->isPointerType())
    return !Ref->Bounds.empty()   ? Passing::Copy
           : P.isDevicePointer(V) ? Passing::Value
                                  : Passing::Address;
  Sharing How = P.sharingOf(V);
  if (How == Sharing::Pointer || (T->isArrayType() && P.isDevicePointer(V)))
    return Passing::Address;
  if (How == Sharing::FirstPrivate && !P.ReducedForHost.contains(V))
    return asClosure(T) || (!T->isArrayType() &&
                            bytesOf(P.U, T).value_or(0) <= MostValueBytes)
               ? Passing::Value
               : Passing::Copy;
  if (T->isArrayType())
    return Use.WholeArray && bytesOf(P.U, T) ? Passing::Reference
                                             : Passing::Address;
  // The host does not have the value that an earlier launch gave it.
  const bool MadeOnDevice = P.OnDevice.contains(V) && P.inKernels() &&
                            effectsOf(P.U, P.Region->Body).declares(V);
  return MadeOnDevice ||
                 P.bindingInside(nullptr, V).What == Binding::Kind::Memory
             ? Passing::Reference
             : Passing::Value;
}

} // namespace

void chooseParameters(Planner &P) {
  Kernel &K = P.K;
  const Effects &Needs = findNeeds(P);
  K.UsesThis = Needs.This;
  const AliasProof Aliases(P, Needs);
  // In the order of their declarations, as a person would list them.
  SmallVector<const VarDecl *, 16> Variables(Needs.Variables.keys());
  llvm::sort(Variables, [&](const VarDecl *A, const VarDecl *B) {
    return std::pair(!isa<ParmVarDecl>(A), A->getLocation()) <
           std::pair(!isa<ParmVarDecl>(B), B->getLocation());
  });
  for (const VarDecl *V : Variables) {
    bool Last = llvm::any_of(K.Loops, [V](const Loop &L) {
      return llvm::is_contained(L.LastValues, V) ||
             llvm::any_of(L.LastIndices, [V](const Loop *Each) {
               return Each->Form->Index.Var == V;
             });
    });
    if (!P.isOutside(V) || P.sharingOf(V) == Sharing::Provided ||
        (K.Used.mentions(V) && !Last && !P.freeUse(K.Code, V)) ||
        P.bindingInside(nullptr, V).What == Binding::Kind::Partial)
      continue;
    auto Copy = llvm::find_if(K.Privates,
                              [V](const Private &Any) { return Any.Var == V; });
    if (Copy != K.Privates.end() && !Copy->First)
      continue;
    VariableUse Use = Needs.of(V);
    Use.WholeArray |= K.Exported.contains(V) && V->hasInit();
    Parameter Passed{V, passingOf(P, V, Use)};
    if (Passed.How == Passing::Copy && objectType(V)->isPointerType())
      Passed.Section = &P.privateClause(V)->Bounds.front();
    // A parameter is a thread's own copy already.
    if (Copy != K.Privates.end() && Copy->At.Where == Storage::Thread &&
        Passed.How != Passing::Copy && Passed.How != Passing::Reference)
      K.Privates.erase(Copy);
    else
      Passed.Initial = Copy != K.Privates.end();
    // What the kernel follows may be only the values that it gives the pointer.
    const bool Overwritten =
        Use.Escapes || (Use.Written && V->isLocalVarDecl() && !V->hasInit());
    Passed.Dereferenced =
        (Use.Dereferenced && !Overwritten) || !objectType(V)->isPointerType();
    Passed.Restrict =
        (Passed.How == Passing::Address || P.isDevicePointer(V)) &&
        !Passed.Initial && !Use.Written && Aliases.isUnaliased(V);
    if (objectType(V)->isArrayType() && Passed.How == Passing::Address)
      Passed.Restrict = Aliases.isUnaliased(V);
    if (asClosure(objectType(V)))
      findCaptures(P.U, objectType(V), "", {0}, Passed.Captures);
    K.Parameters.push_back(std::move(Passed));
  }
  for (const VarDecl *V : K.Exported)
    if (V->hasInit() && !Needs.mentions(V))
      K.Parameters.push_back({V, Passing::Reference});
  findUnpassed(P);
}

} // namespace acc2cuda
