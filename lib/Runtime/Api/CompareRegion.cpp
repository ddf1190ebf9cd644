// The calls of <acc2cuda/runtime.h> for -gpu=autocompare.

#include "Region.h"

using namespace acc2cuda::runtime;

void acc2cuda_record(acc2cuda_region *R) {
  Comparison &Record = R->Compared.emplace();
  Work W = R->work();
  for (const Piece &P : R->Data.Pieces)
    if (P.Mapped)
      Record.watch(W, *P.Mapped);
  // Routines reach these without an argument.
  for (const auto &[Module, M] : W.State.DeclaredData)
    Record.watch(W, *M);
  for (const LinkedVariable &Link : W.State.Links)
    if (const Mapping *M = W.State.Table.findOverlap(Link.Host))
      Record.watch(W, *M);
}

int acc2cuda_replay(acc2cuda_region *R) {
  Work W = R->work();
  return R->Compared->replay(W);
}

void acc2cuda_keep(acc2cuda_region *R, acc2cuda_address Variable,
                   acc2cuda_size Bytes) {
  R->Compared->keep(rangeAt(hostPtr(Variable), Bytes));
}

void acc2cuda_compare(acc2cuda_region *R, const char *Name,
                      acc2cuda_address Base, int Depth, acc2cuda_size Stride,
                      acc2cuda_size Elements, const char *Member,
                      acc2cuda_size Offset, acc2cuda_size Count,
                      acc2cuda_size Bytes, int Kind) {
  R->Compared->add({Name, hostPtr(Base), Depth, Stride, Elements, Member,
                    Offset, Count, Bytes, Kind});
}
