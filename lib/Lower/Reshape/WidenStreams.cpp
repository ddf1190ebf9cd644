// A warp that moves a byte for each thread uses a quarter of what one request
// can carry, and a sixteenth of the widest. So a thread runs several
// neighbouring iterations, on packs that it loads and stores whole:
//
//   for (i)                      strips i
//     out[i] = in[i] + 1;   =>     wide
//                                    load in_pack
//                                    own i: out_pack = in_pack + 1
//                                    store out_pack
//                                    own i, of the rest: out[i] = in[i] + 1
//
// The rest is what lies before the first aligned address or after the last
// whole pack, and is everything if the arrays are not aligned alike.
//
// Wider elements fill their sectors anyway. What a thread can save there is the
// work of finding its element, which counts only with an index of 64 bits. Its
// packs are then striped, so that each request is still for one piece of
// memory.

#include "../Passes.h"
#include "Elements.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Kind = Node::Kind;

constexpr int64_t WidestAccess = 16, MostNarrowBytes = 2;
/// A shorter loop would be all rest, or would leave most of a GPU idle.
constexpr int64_t FewestInRow = 256, FewestInAll = 16 * 1024;
/// A longer body is not held up by memory, and is printed twice.
constexpr size_t MostBodyParts = 250, MostPartsIfStriped = 60;
/// A thread's iterations, and about a block for each multiprocessor of a GPU.
constexpr int OwnIfStriped = 4, FewestStripedBlocks = 128;

bool isNarrow(const Unit &U, const Expr *E) {
  const QualType T = E->getType();
  return E->isLValue() && T->isIntegralOrEnumerationType() &&
         bytesOf(U, T) <= MostNarrowBytes;
}

bool hasNarrowElements(const Nest &Loops) {
  const llvm::DenseSet<const Stmt *> Parts = partsOf(Loops.body());
  double Trips = 1;
  for (const Loop *L : Loops.Parallel)
    Trips *= double(L->Form->ConstantTrips.value_or(FewestInAll));
  return Trips >= FewestInAll && Parts.size() <= MostBodyParts &&
         !isShorter(*Loops.Parallel.back(), FewestInRow) &&
         !effectsOf(Loops.U, Loops.body()).Repeats &&
         llvm::any_of(Parts, [&](const Stmt *S) {
           return isa<Expr>(S) && !isa<DeclRefExpr, ParenExpr>(S) &&
                  isNarrow(Loops.U, cast<Expr>(S));
         });
}

/// Whether much of a thread's work would be to find its one iteration.
bool hasCostlyIndex(const Nest &Loops) {
  const Kernel &K = Loops.K;
  const Loop &L = *Loops.Parallel.front();
  const Effects &Body = effectsOf(Loops.U, L.Body);
  return K.Loops.size() == 1 && L.Each == Share::OneOrNone &&
         bytesOf(Loops.U, objectType(L.Form->Index.Var)) == 8 &&
         !K.Reshaped->Facts->IsSmaller && K.Atomics.empty() && !Body.Repeats &&
         partsOf(L.Body).size() <= MostPartsIfStriped &&
         !isShorter(L,
                    K.Block[0].Constant * OwnIfStriped * FewestStripedBlocks);
}

class Stream {
public:
  Stream(Nest &Loops, bool Striped)
      : Loops(Loops), U(Loops.U), Body(statementsOf(Loops.body())),
        Touched(Loops.footprint()), Striped(Striped) {}
  bool findPacks();
  bool canWiden();
  void widen();

private:
  const Element *packOf(const Touch &T) const;

  Nest &Loops;
  const Unit &U;
  const Statements Body;
  const Footprint &Touched;
  const bool Striped;
  std::vector<Element> Packed;
};

const Element *Stream::packOf(const Touch &T) const {
  for (const Element &Each : Packed)
    if (llvm::is_contained(Each.Sites, T.Source->IgnoreParenImpCasts()))
      return &Each;
  return nullptr;
}

bool Stream::findPacks() {
  if (!Touched.obstacle().empty())
    return false;
  Loops.findDefinitions(Body);
  const LoopSet Own = Loops.bitOf(*Loops.Parallel.back());
  // A table's entry may be chosen by an element of the stream.
  Packed = findElements(
      Loops, Body, [&](LoopSet Depends) { return Depends & Own; },
      /*Writes=*/true, {},
      [&](const Expr *E) {
        return E->isLValue() && E->getType()->isRealType() &&
               bytesOf(U, E->getType()) <= 8 &&
               llvm::any_of(Touched.all(), [&](const Touch &T) {
                 return T.Source->IgnoreParenImpCasts() == E &&
                        Touched.isContiguous(T);
               });
      });
  return llvm::any_of(Packed, [&](const Element &Each) {
    return Striped ? bytesOf(U, Each.type()) > MostNarrowBytes
                   : isNarrow(U, Each.Value);
  });
}

bool Stream::canWiden() {
  for (const Element &Each : Packed)
    if (Each.When != Certainty::Always && !isAssignedFirst(Each, Body))
      return Loops.refuse("'" + spelling(U, Each.Value) +
                          "' is used only on some paths");
  for (const Touch &T : Touched.all()) {
    // Neighbouring threads would no longer take neighbouring elements of it.
    if (!packOf(T) && Touched.moves(T))
      return Loops.refuse("'" + spelling(U, T.Site) + "' cannot be packed");
    for (const Touch &Other : Touched.all())
      if (packOf(T) && packOf(Other) && Touched.areNeighbours(T, Other))
        return Loops.refuse("'" + spelling(U, T.Site) + "' and '" +
                            spelling(U, Other.Site) +
                            "' cannot both be aligned");
  }
  llvm::DenseSet<const Expr *> Certain;
  forEachEvaluated(Loops, Body, [&](const Expr *E, Occurrence At) {
    if (At.When == Certainty::Always)
      Certain.insert(E);
    return true;
  });
  // A named member, such as an accessor reads, is no element of a stream.
  auto IsCommon = [&](const Touch &T) {
    return Touched.isNamed(T) ||
           (Touched.isFixed(T) &&
            Certain.contains(T.Source->IgnoreParenImpCasts()));
  };
  // Loads move to the start of the iteration, and stores to its end. What every
  // iteration touches, none writes, since they are independent.
  return Loops.canBeCut(/*OwnBlock=*/false) &&
         Loops.keepsApart([&](const Touch &Write, const Touch &Other) {
           const Element *Stored = packOf(Write), *Loaded = packOf(Other);
           return Stored != Loaded && !IsCommon(Other) &&
                  (Write.Position < Other.Position ||
                   (Loaded && Loaded->Written));
         });
}

void Stream::widen() {
  Kernel &K = Loops.K;
  const Loop &L = *Loops.Parallel.back();
  int64_t Widest = 1;
  for (const Element &Each : Packed)
    Widest = std::max(Widest, *bytesOf(U, Each.type()));
  const int Count = int(WidestAccess / Widest);
  // A row may be much shorter than a whole stream.
  const bool Sized = K.Region->VectorLength ||
                     llvm::any_of(Loops.Parallel, [](const Loop *Each) {
                       return Each->Annotation && Each->Annotation->Vector &&
                              Each->Annotation->Vector->Count;
                     });
  const int Threads =
      Sized || (Loops.Parallel.size() == 1 && K.Block[0].Constant > WarpSize)
          ? int(K.Block[0].Constant)
          : 2 * WarpSize;
  const int Own = Striped ? OwnIfStriped : Count;
  Strip &Packs = Loops.cut(
      L, Striped ? Strip::Layout::StripedPacks : Strip::Layout::Packed,
      Threads * Own, Own, {0, ThreadsX});
  Packs.InPack = Count;
  const Strip &Rest =
      Loops.cut(L, Strip::Layout::Rest, Threads * Own, Own, {0, ThreadsX});
  if (Striped && !L.Form->ConstantTrips)
    K.Reshaped->FewestBlocks = FewestStripedBlocks;
  Loops.cutOthers(1);

  Nodes Wide, Stores;
  Statements Addresses;
  std::vector<const Operand *> Held;
  for (const Element &Each : Packed) {
    const Operand &Pack = Loops.hold({Operand::Place::Pack,
                                      Each.Value,
                                      nullptr,
                                      Each.type(),
                                      Each.Sites,
                                      {&Packs}});
    Held.push_back(&Pack);
    Addresses.push_back(Each.Value);
    Wide.push_back(operandNode(
        isAssignedFirst(Each, Body) ? Kind::Hold : Kind::Load, Pack));
    if (Each.Written)
      Stores.push_back(operandNode(Kind::Store, Pack));
  }
  Wide.push_back(ownNode(&Packs, Loops.run(Body, Held)));
  llvm::append_range(Wide, Stores);
  // Outside the thread's own iterations, the index is that of the strip's
  // first.
  Nodes Code = Loops.prepare(Addresses);
  Code.push_back(threadNode(Kind::Wide, std::move(Wide)));
  Code.back().Cut = &Packs;
  Code.push_back(ownNode(&Rest, Loops.run(Body)));
  Loops.commit(
      std::move(Code), {Threads, 1},
      llvm::formatv("Widened: a thread moves {0} elements of {1} in one "
                    "access, where they are aligned",
                    Count, namesOf(Packed)));
}

} // namespace

bool widenStreams(const Unit &U, Kernel &K) {
  Nest Loops(U, K);
  if (Loops.Parallel.empty())
    return false;
  const bool Striped = !hasNarrowElements(Loops);
  if (Striped && (!hasCostlyIndex(Loops) || !Loops.needsEdition(2)))
    return false;
  Stream Found(Loops, Striped);
  if (!Found.findPacks())
    return false;
  if (!Found.canWiden()) {
    // Most such loops are no streams at all, and lose little.
    if (!Striped)
      Loops.decline("Not widened");
    return false;
  }
  Found.widen();
  return true;
}

} // namespace acc2cuda
