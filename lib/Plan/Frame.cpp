// Keeps a thread's local memory small. A GPU reserves the whole frame, with
// those of the routines that the kernel calls, for every thread that it can
// hold. Scratch memory is only as large as the launch, which shrinks to fit.
//
//   double a[1500], b[1000];    =>    double (&a)[1500] = a_copies[...];
//                                     double b[1000];

#include "Objects.h"
#include "Routines.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Smaller objects are likely to live in registers.
constexpr int64_t FewestMovedBytes = 256;
/// No GPU gives a thread more.
constexpr int64_t DeviceFrameBytes = 512 * 1024;

/// A thread's data that could live in scratch memory instead.
struct Movable {
  int64_t Bytes;
  std::function<void()> Move;
};

struct Frame {
  int64_t Own = 0;
  /// Of the chain of calls that needs most.
  int64_t Callees = 0;
  /// The declaration, literal or call that adds most.
  SourceLocation Largest;
  int64_t LargestBytes = 0;
};

int64_t localBytes(const Unit &U, const VarDecl *V) {
  return V->hasLocalStorage() && !V->getType()->isReferenceType() &&
                 !V->getType()->isDependentType()
             ? bytesOf(U, foldExtents(U, V->getType())).value_or(0)
             : 0;
}

int64_t bytesOfCopy(const Unit &U, const Private &Copy) {
  QualType T = objectType(Copy.Var);
  return bytesOf(U, Copy.Section ? T->getPointeeType() : T, Copy.Section)
      .value_or(0);
}

class FrameMeter {
public:
  FrameMeter(const Unit &U, bool FollowsCalls)
      : U(U), FollowsCalls(FollowsCalls) {}
  /// Leaves out the variables for which \p Counts is false.
  Frame measure(ArrayRef<const Stmt *> Code,
                llvm::function_ref<bool(const VarDecl *)> Counts);
  /// Some routine's own frame is too large, and it has said so.
  bool HasLargeRoutine = false;

private:
  int64_t bytesOfCall(const FunctionDecl *Callee);

  const Unit &U;
  bool FollowsCalls;
  llvm::DenseMap<const FunctionDecl *, int64_t> Known;
};

int64_t FrameMeter::bytesOfCall(const FunctionDecl *Callee) {
  if (!FollowsCalls || !Callee || !Callee->hasBody(Callee))
    return 0;
  // Recursion runs on the stack, which has its own limit.
  if (auto [Entry, IsNew] = Known.try_emplace(Callee, 0); !IsNew)
    return Entry->second;
  const Frame Inside =
      measure(Callee->getBody(), [](const VarDecl *) { return true; });
  HasLargeRoutine |= Inside.Own > MostFrameBytes && !isLambda(Callee);
  return Known[Callee] = Inside.Own + Inside.Callees;
}

Frame FrameMeter::measure(ArrayRef<const Stmt *> Code,
                          llvm::function_ref<bool(const VarDecl *)> Counts) {
  Frame Result;
  auto Note = [&](int64_t Bytes, SourceLocation Where) {
    if (Bytes > Result.LargestBytes) {
      Result.LargestBytes = Bytes;
      Result.Largest = Where;
    }
    return Bytes;
  };
  auto NoteDestructor = [&](QualType T, SourceLocation Where) {
    if (const auto *Class = T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
        Class && Class->hasDefinition() && !Class->hasTrivialDestructor())
      Result.Callees = std::max(
          Result.Callees, Note(bytesOfCall(Class->getDestructor()), Where));
  };
  for (const Stmt *Root : Code)
    walk(Root, [&](const Stmt *S) {
      const FunctionDecl *Callee = nullptr;
      if (isa<CXXConstructExpr, InitListExpr, CXXBindTemporaryExpr>(S))
        NoteDestructor(cast<Expr>(S)->getType(), S->getBeginLoc());
      if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
        for (const Decl *D : Declaration->decls())
          if (const auto *V = dyn_cast<VarDecl>(D); V && Counts(V))
            Result.Own += Note(localBytes(U, V), V->getLocation());
      } else if (isa<CompoundLiteralExpr, MaterializeTemporaryExpr>(S)) {
        Result.Own += Note(bytesOf(U, cast<Expr>(S)->getType()).value_or(0),
                           S->getBeginLoc());
      } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
        Callee = Call->getDirectCallee();
      } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(S)) {
        Callee = Construction->getConstructor();
      }
      Result.Callees =
          std::max(Result.Callees, Note(bytesOfCall(Callee), S->getBeginLoc()));
      return !isa<LambdaExpr>(S);
    });
  return Result;
}

void report(const Unit &U, SourceLocation Where, StringRef What,
            int64_t Bytes) {
  const std::string Needs =
      (What + " needs " + Twine(Bytes / 1024) + " KiB of local memory").str();
  if (Bytes > DeviceFrameBytes)
    U.error(Where, Needs + ", and a GPU's thread has 512 KiB; declare the "
                           "arrays in the region's loop, and pass them on");
  else
    U.warning(Where, Needs +
                         ", which a GPU reserves for every thread that it can "
                         "hold; declare the arrays in the region's loop, and "
                         "pass them on");
}

/// The privates, partial results and declarations that are a thread's own.
std::vector<Movable> findMovable(Planner &P, VariableSet &Declared) {
  Kernel &K = P.K;
  std::vector<Movable> Found;
  auto AddPrivate = [&](Private &Copy) {
    if (Copy.At.Where == Storage::Thread && !extraAlignmentOf(P.U, Copy.Var))
      Found.push_back({bytesOfCopy(P.U, Copy),
                       [&Copy] { Copy.At.Where = Storage::Scratch; }});
  };
  auto AddPartial = [&](Reduction &R) {
    if (!R.InScratch && (R.Section || R.Type->isArrayType()))
      Found.push_back({bytesOf(P.U, R.Type, R.Section).value_or(0),
                       [&R] { R.InScratch = true; }});
  };
  llvm::for_each(K.Privates, AddPrivate);
  llvm::for_each(K.Reductions, AddPartial);
  for (Loop &L : K.Loops) {
    llvm::for_each(L.Privates, AddPrivate);
    llvm::for_each(L.Reductions, AddPartial);
  }
  for (const Stmt *Root : K.Code)
    walk(Root, [&](const Stmt *S) {
      if (!isa<DeclStmt>(S))
        return !isa<Expr>(S);
      if (!isa<CompoundStmt>(P.Live.parentOf(S)))
        return false;
      for (const Decl *D : cast<DeclStmt>(S)->decls())
        if (const auto *V = dyn_cast<VarDecl>(D);
            V && !K.Homes.contains(V) && !P.isOutside(V) &&
            !V->isUsableInConstantExpressions(P.U.Context) &&
            canRedeclare(P, cast<DeclStmt>(S), V, {Storage::Scratch})) {
          Declared.insert(V);
          Found.push_back({localBytes(P.U, V),
                           [&K, V] { K.Homes[V] = {Storage::Scratch}; }});
        }
      return false;
    });
  return Found;
}

/// A routine has no scratch memory to move anything to.
void checkRoutine(Planner &P) {
  Frame Whole = FrameMeter(P.U, /*FollowsCalls=*/false)
                    .measure(P.K.Code, [&](const VarDecl *V) {
                      return !P.K.Homes.contains(V);
                    });
  for (const Loop &L : P.K.Loops)
    for (const Private &Copy : L.Privates)
      if (Copy.At.Where == Storage::Thread) {
        Whole.Own += bytesOfCopy(P.U, Copy);
        if (bytesOfCopy(P.U, Copy) > Whole.LargestBytes)
          Whole.Largest = L.Node->getBeginLoc();
      }
  if (Whole.Own > MostFrameBytes)
    report(P.U, Whole.Largest, "this routine", Whole.Own);
}

} // namespace

void limitFrame(Planner &P) {
  if (!P.Region)
    return checkRoutine(P);
  if (P.U.Options.FirstReleaseLaunches || !P.U.Options.Gpu)
    return;
  VariableSet Declared;
  std::vector<Movable> Data = findMovable(P, Declared);
  FrameMeter Meter(P.U, /*FollowsCalls=*/true);
  const Frame Fixed = Meter.measure(P.K.Code, [&](const VarDecl *V) {
    return !Declared.contains(V) && !P.K.Homes.contains(V) && !P.isOutside(V);
  });
  int64_t Bytes = Fixed.Own + Fixed.Callees;
  for (const Movable &Each : Data)
    Bytes += Each.Bytes;
  std::multimap<int64_t, const Movable *, std::greater<>> BySize;
  for (const Movable &Each : Data)
    BySize.emplace(Each.Bytes, &Each);
  for (auto [Size, Each] : BySize)
    if (Bytes > MostFrameBytes && Size > FewestMovedBytes) {
      Each->Move();
      Bytes -= Size;
    }
  if (Fixed.Own + Fixed.Callees > MostFrameBytes && !Meter.HasLargeRoutine)
    report(P.U, Fixed.Largest, "this code", Bytes);
}

} // namespace acc2cuda
