#include "Clauses.h"

#include <cstring>

namespace acc2cuda::runtime {
namespace {

/// More than any host can address, so a larger section is a mistake.
constexpr std::size_t LargestSection = std::size_t(1) << 56;

[[noreturn]] void failTooLarge(const Site &Where, const char *Name) {
  fail(Where,
       format("the section of '%s' is larger than any memory; check its "
              "bounds",
              Name),
       acc_error_invalid_data_section);
}

} // namespace

void Clauses::addObject(const Site &Where, unsigned Action, const char *Name,
                        HostPtr Object, std::size_t Bytes) {
  if (Bytes > LargestSection)
    failTooLarge(Where, Name);
  Piece &P = Pieces.emplace_back(Piece{.Action = Action, .Name = Name});
  if (Action & ACC2CUDA_ATTACH) {
    P.Holder = Object;
    std::memcpy(&P.Base, pointerTo(Object), sizeof P.Base);
  } else {
    P.Base = Object;
    P.RunBytes = Object ? Bytes : 0;
  }
  P.Host = rangeAt(P.Base, P.RunBytes);
  finishClause(Where, Pieces.size() - 1);
}

void Clauses::addSection(const Site &Where, unsigned Action, const char *Name,
                         HostPtr Base, HostPtr Holder, Bounds Shape) {
  const std::size_t Head = Pieces.size();
  // Nearly every section has one dimension, and is on the path of each launch.
  const acc2cuda_bound &First = Shape.front();
  const HostPtr Begin = Base + First.start * First.stride;
  if (std::size_t Bytes = 0;
      Shape.size() == 1 && Base && First.length > 0 &&
      !__builtin_mul_overflow(First.length, First.stride, &Bytes) &&
      Bytes <= LargestSection && Begin + Bytes > Begin)
    Pieces.push_back({.Action = Action,
                      .Name = Name,
                      .Host = rangeAt(Begin, Bytes),
                      .Base = Base,
                      .Holder = Holder,
                      .RunBytes = Bytes});
  else
    addPieces(Where,
              {.Action = Action, .Name = Name, .Base = Base, .Holder = Holder},
              Shape);
  finishClause(Where, Head);
}

void Clauses::addPieces(const Site &Where, Piece P, Bounds Shape) {
  std::size_t Direct = 1;
  while (Direct < Shape.size() && !Shape[Direct - 1].indirect)
    ++Direct;
  measure(Where, P, Shape.first(Direct));
  P.IsRowTable = Direct < Shape.size();
  Pieces.push_back(P);
  if (!P.IsRowTable || P.Host.empty())
    return;
  forEachStart(P.Host.Begin, Shape.first(Direct), [&](HostPtr Holder) {
    Piece Row{.Action = P.Action, .Name = P.Name, .Holder = Holder};
    std::memcpy(&Row.Base, pointerTo(Holder), sizeof Row.Base);
    addPieces(Where, Row, Shape.subspan(Direct));
  });
}

void Clauses::measure(const Site &Where, Piece &P, Bounds Shape) {
  HostPtr Begin = P.Base;
  bool Empty = P.Base == 0;
  for (const acc2cuda_bound &B : Shape) {
    if (B.length < 0 && !(P.Action & ACC2CUDA_INFERRED))
      fail(Where,
           format("the section of '%s' has a negative length, %lld", P.Name,
                  B.length),
           acc_error_invalid_data_section);
    Empty |= B.length <= 0 || B.stride == 0;
    Begin += B.start * B.stride;
  }
  P.Host = {Begin, Begin};
  if (Empty)
    return;

  std::size_t Extent = Shape.back().stride;
  std::size_t Gapped = 0;
  P.RunBytes = Extent;
  for (std::size_t I = Shape.size(); I-- > 0;) {
    const acc2cuda_bound &B = Shape[I];
    if (Gapped == 0 && B.length > 1 && B.stride > Extent)
      Gapped = I + 1;
    std::size_t More = 0;
    if (__builtin_mul_overflow(B.length - 1, B.stride, &More) ||
        More > LargestSection)
      failTooLarge(Where, P.Name);
    Extent += More;
    if (Gapped == 0)
      P.RunBytes = Extent;
  }
  P.Host.End = Begin + Extent;
  if (P.Host.End < Begin)
    failTooLarge(Where, P.Name);
  P.FirstStride = Strides.size();
  P.StrideCount = Gapped;
  Strides.insert(Strides.end(), Shape.begin(), Shape.begin() + long(Gapped));
}

// `copyin(a) copyout(a)` is one clause with both actions, and counts once. The
// copies of `update` stay apart, since they are made in the order written.
void Clauses::finishClause(const Site &Where, std::size_t Head) {
  const Piece &New = Pieces[Head];
  const auto IsPlain = [](const Piece &P) {
    constexpr unsigned Lookups = ACC2CUDA_PRESENT | ACC2CUDA_NO_CREATE |
                                 ACC2CUDA_ATTACH | ACC2CUDA_IMPLICIT |
                                 ACC2CUDA_INFERRED;
    return !(P.Action & Lookups) && !P.IsRowTable && P.StrideCount == 0;
  };
  if (IsPlain(New) && Where.Construct != acc_construct_update)
    for (const unsigned Index : Heads) {
      Piece &Old = Pieces[Index];
      if (Old.Host == New.Host && Old.Base == New.Base &&
          Old.Holder == New.Holder && IsPlain(Old) &&
          std::strcmp(Old.Name, New.Name) == 0) {
        Old.Action |= New.Action;
        Pieces.pop_back();
        return;
      }
    }
  Heads.push_back(Head);
}

void Clauses::clear() {
  Pieces.clear();
  Heads.clear();
  Strides.clear();
}

} // namespace acc2cuda::runtime
