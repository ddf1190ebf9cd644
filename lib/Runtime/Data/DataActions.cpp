#include "DataActions.h"
#include "Declare.h"
#include "ManagedHeap.h"
#include "Transfer.h"

#include <algorithm>
#include <cstring>

namespace acc2cuda::runtime {
namespace {

constexpr unsigned MayBePartial = ACC2CUDA_IMPLICIT | ACC2CUDA_INFERRED;
/// A kernel reads and writes a result in host memory one word at a time.
constexpr std::size_t LargestResult = 64;

[[noreturn]] void failAbsent(Work &W, const char *Name, HostRange Host) {
  PresentTable &Table = W.State.Table;
  const bool Partly = Table.findOverlap(Host);
  fail(W.Where,
       format("'%s' is %s on device %d: host %p-%p (%zu bytes)", Name,
              Partly ? "only partly present" : "not present", W.Dev.Number,
              pointerTo(Host.Begin), pointerTo(Host.End), Host.bytes()) +
           Table.describe(Host),
       Partly ? acc_error_partly_present : acc_error_not_present);
}

/// Null if no byte of the piece is present.
Mapping *findMapping(Work &W, const Piece &P) {
  PresentTable &Table = W.State.Table;
  Mapping *M = Table.findOverlap(P.Host);
  if (M && M->Host.holds(P.Host))
    return M;
  if (P.Action & ACC2CUDA_INFERRED)
    if (Mapping *Own = Table.findForPointer(P.Base);
        Own && (Own->Host.overlaps(P.Host) || (!M && Own->Base == P.Base)))
      return Own;
  if (!M)
    return nullptr;
  // A kernel gets one address for the variable, so two parts will not do.
  if (!(P.Action & (MayBePartial | ACC2CUDA_NO_CREATE)) ||
      Table.findAllOverlaps(P.Host).size() > 1)
    failAbsent(W, P.Name, P.Host);
  return M;
}

bool needsDeviceCopy(const Piece &P) {
  return !P.Host.empty() && !isManaged(P.Host.Begin);
}

/// A GPU faults on a misaligned access, and a section of bytes or of members
/// may start anywhere, so its copy is aligned as it is. An exact block has no
/// room for that: padding would hide an access before the section.
DevicePtr allocateCopy(Work &W, HostRange Host, Subject Of) {
  constexpr std::size_t WidestAccess = 16;
  const std::size_t Padding = W.Cuda.Exact ? 0 : Host.Begin % WidestAccess;
  return W.allocate(Padding + Host.bytes(), Of) + Padding;
}

/// Pieces that overlap share one mapping. So do sections of one array that
/// touch, if they are sure to end together.
void createMappings(Work &W, std::vector<Piece *> &Absent, Lifetime Kind) {
  std::ranges::sort(Absent, [](const Piece *A, const Piece *B) {
    return A->Host.Begin != B->Host.Begin ? A->Host.Begin < B->Host.Begin
                                          : A->Host.End > B->Host.End;
  });
  for (auto First = Absent.begin(); First != Absent.end();) {
    const Piece &Lead = **First;
    HostRange Host = Lead.Host;
    const auto Joins = [&](const Piece &P) {
      return P.Host.Begin < Host.End ||
             (Kind == Lifetime::Structured && P.Host.Begin == Host.End &&
              P.Base == Lead.Base);
    };
    auto Last = First + 1;
    for (; Last != Absent.end() && Joins(**Last); ++Last)
      Host.End = std::max(Host.End, (*Last)->Host.End);
    const bool Aliased =
        Last - First > 1 ||
        std::ranges::any_of(W.State.Links, [&](const LinkedVariable &Link) {
          return Link.Host.overlaps(Host);
        });
    const DevicePtr OnHost = Lead.IsResult && !Aliased &&
                                     !(Lead.Action & ACC2CUDA_ZERO) &&
                                     Host.bytes() <= LargestResult
                                 ? W.allocateOnHost(Host)
                                 : 0;
    Mapping &M = addMapping(
        W, {.Host = Host,
            .Device = OnHost ? OnHost : allocateCopy(W, Host, Lead.subject()),
            .Base = Lead.Base,
            .Owner = OnHost ? Mapping::Memory::Pinned : Mapping::Memory::Pooled,
            .Name = Lead.Name,
            .Implicit = Lead.subject().Implicit,
            .Aliased = Aliased});
    for (; First != Last; ++First) {
      (*First)->Mapped = &M;
      (*First)->Created = true;
    }
  }
}

void mapPieces(Work &W, Clauses &Data, Lifetime Kind) {
  std::vector<Piece *> Absent;
  std::vector<Piece *> Wanted;
  for (Piece &P : Data.Pieces) {
    if (!needsDeviceCopy(P))
      continue;
    P.Mapped = findMapping(W, P);
    if (P.Mapped)
      P.Mapped->Aliased = true;
    else if (P.Action & (ACC2CUDA_PRESENT | ACC2CUDA_NO_CREATE))
      Wanted.push_back(&P);
    else if (!(P.Action & ACC2CUDA_INFERRED) ||
             !W.isDeviceAccessible(P.Host.Begin))
      Absent.push_back(&P);
  }
  if (!Absent.empty())
    createMappings(W, Absent, Kind);
  // Another clause may have just brought these.
  for (Piece *P : Wanted) {
    P->Mapped = findMapping(W, *P);
    if (P->Mapped)
      P->Mapped->Aliased = true;
    else if ((P->Action & ACC2CUDA_PRESENT) &&
             !W.isDeviceAccessible(P->Host.Begin))
      failAbsent(W, P->Name, P->Host);
  }
}

void fillPieces(Work &W, const Clauses &Data) {
  for (const Piece &P : Data.Pieces)
    if (P.Created && (P.Action & ACC2CUDA_ZERO) && !P.IsRowTable)
      W.zero(P.Mapped->translate(P.Host.Begin), P.Host.bytes());
  Transfers Uploads(W, Data);
  for (const Piece &P : Data.Pieces) {
    const bool Copies = P.Created && (P.Action & ACC2CUDA_COPYIN);
    if (P.Mapped && !P.IsRowTable &&
        (Copies || (P.Action & ACC2CUDA_ALWAYS_IN)))
      Uploads.add(P, *P.Mapped, Direction::ToDevice);
  }
  Uploads.flush();
}

/// What a pointer to the piece is on the device, if anything.
std::optional<DevicePtr> targetOf(Work &W, const Piece &P) {
  if (P.Mapped)
    return P.DeviceBase;
  if (P.Base == 0 || isManaged(P.Host.Begin))
    // The device may have set a pointer that the user never asked to attach.
    return P.Action & ACC2CUDA_IMPLICIT ? std::nullopt
                                        : std::optional<DevicePtr>(P.Base);
  if (P.Host.empty()) {
    PresentTable &Table = W.State.Table;
    if (Mapping *M = P.Host.Begin == P.Base ? Table.findForPointer(P.Base)
                                            : Table.findOverlap(P.Host)) {
      M->Aliased = true;
      return M->translate(P.Base);
    }
  }
  return std::nullopt;
}

void attachPieces(Work &W, Clauses &Data) {
  PointerUpdates Updates(W);
  for (Piece &P : Data.Pieces)
    if (P.Holder)
      if (const std::optional<DevicePtr> Target = targetOf(W, P))
        P.Attached = Updates.attach(P.Holder, *Target);
  Updates.flush();
}

/// A pointer that the program never asked to attach may have been moved by
/// device code, as in `*cursor++ = c`. The host's then moves likewise.
void followMovedPointers(Work &W, const Clauses &Data) {
  constexpr unsigned MayMove = ACC2CUDA_ATTACH | ACC2CUDA_COPYOUT;
  PresentTable &Table = W.State.Table;
  for (const Piece &P : Data.Pieces) {
    if (!P.Attached || (P.Action & MayMove) != MayMove)
      continue;
    const Mapping *In = Table.findWhole(rangeAt(P.Holder, sizeof(void *)));
    const auto Known = Table.Attachments.find(P.Holder);
    if (!In || Known == Table.Attachments.end())
      continue;
    const DevicePtr Before = Table.Attachments[Known].Target;
    DevicePtr Now = 0;
    W.download(hostPtr(&Now), In->translate(P.Holder), sizeof Now, P.subject());
    W.drain();
    if (Now == Before)
      continue;
    const Mapping *Target = Table.findByDevice(Before);
    if (!Target || Now - Target->Device > Target->Host.bytes())
      Target = Table.findByDevice(Now);
    if (!Target)
      Target = Table.findByDevice(Now - 1);
    const HostPtr Host =
        Target ? Target->Host.Begin + (Now - Target->Device) : Now;
    std::memcpy(pointerTo(P.Holder), &Host, sizeof Host);
  }
}

/// After the counters fell: copies out, and deletes what nothing refers to.
void releasePieces(Work &W, const Clauses &Data) {
  std::vector<Mapping *> Dead;
  Transfers Downloads(W, Data);
  for (const Piece &P : Data.Pieces) {
    if (!P.Mapped)
      continue;
    const bool Ends = P.Mapped->Structured == 0 && P.Mapped->Dynamic == 0;
    const unsigned Copies = ACC2CUDA_ALWAYS_OUT | (Ends ? ACC2CUDA_COPYOUT : 0);
    const bool Unchanged =
        (P.Action & ACC2CUDA_UNWRITTEN) && !P.Mapped->Aliased;
    if ((P.Action & Copies) && !P.IsRowTable && !Unchanged)
      Downloads.add(P, *P.Mapped, Direction::ToHost);
    if (Ends)
      Dead.push_back(P.Mapped);
  }
  Downloads.flush();
  std::ranges::sort(Dead);
  Dead.erase(std::unique(Dead.begin(), Dead.end()), Dead.end());
  for (Mapping *M : Dead)
    removeMapping(W, *M);
}

void announceMapping(const Work &W, acc_event_t Type, const Mapping &M) {
  if (hasTools())
    announce(W.occasion(), dataEvent(Type, {M.Name.c_str(), M.Implicit},
                                     M.Host.bytes(), M.Host.Begin, M.Device));
}

} // namespace

void enterData(Work &W, Clauses &Data, Lifetime Kind) {
  mapPieces(W, Data, Kind);
  for (Piece &P : Data.Pieces)
    if (P.Mapped) {
      ++(Kind == Lifetime::Structured ? P.Mapped->Structured
                                      : P.Mapped->Dynamic);
      P.DeviceBase = P.Mapped->translate(P.Base);
    }
  fillPieces(W, Data);
  attachPieces(W, Data);
}

void leaveData(Work &W, Clauses &Data) {
  followMovedPointers(W, Data);
  PointerUpdates Updates(W);
  for (const Piece &P : Data.Pieces) {
    if (P.Attached)
      Updates.detach(P.Holder, /*Finalize=*/false);
    if (P.Mapped)
      --P.Mapped->Structured;
  }
  Updates.flush();
  releasePieces(W, Data);
}

void exitData(Work &W, Clauses &Data) {
  for (Piece &P : Data.Pieces)
    if (needsDeviceCopy(P))
      P.Mapped = findMapping(W, P);
  PointerUpdates Updates(W);
  for (const Piece &P : Data.Pieces)
    if (P.Holder && (P.Mapped ? P.Mapped->Dynamic > 0 : !needsDeviceCopy(P)))
      Updates.detach(P.Holder, P.Action & ACC2CUDA_FINALIZE);
  Updates.flush();
  for (const Piece &P : Data.Pieces) {
    if (!P.Mapped)
      continue;
    // Only acc_unmap_data ends what acc_map_data began.
    const std::uint64_t Least = P.Mapped->Owner == Mapping::Memory::Users;
    std::uint64_t &Count = P.Mapped->Dynamic;
    Count =
        (P.Action & ACC2CUDA_FINALIZE) || Count <= Least ? Least : Count - 1;
  }
  releasePieces(W, Data);
}

void updateData(Work &W, const Clauses &Data) {
  Transfers Copies(W, Data, /*Updates=*/true);
  for (const Piece &P : Data.Pieces) {
    if (P.IsRowTable || !needsDeviceCopy(P))
      continue;
    const Direction Way =
        P.Action & ACC2CUDA_COPYOUT ? Direction::ToHost : Direction::ToDevice;
    if (const Mapping *M = W.State.Table.findWhole(P.Host)) {
      Copies.add(P, *M, Way);
      continue;
    }
    // Neighbours that were mapped one by one may hold it all between them.
    const std::vector<Mapping *> Parts = W.State.Table.findAllOverlaps(P.Host);
    HostPtr Covered = P.Host.Begin;
    for (const Mapping *M : Parts)
      if (M->Host.Begin <= Covered)
        Covered = M->Host.End;
    if (Covered >= P.Host.End)
      for (const Mapping *M : Parts)
        Copies.add(P, *M, Way);
    else if (!Parts.empty() || !((P.Action & ACC2CUDA_IF_PRESENT) ||
                                 W.isDeviceAccessible(P.Host.Begin)))
      failAbsent(W, P.Name, P.Host);
  }
  Copies.flush();
}

Mapping &requirePresent(Work &W, const char *Name, HostRange Host) {
  Mapping *M = W.State.Table.findWhole(Host);
  if (!M)
    failAbsent(W, Name, Host);
  return *M;
}

Mapping &addMapping(Work &W, Mapping New) {
  New.Origin = W.Where.str();
  Mapping &M = W.State.Table.insert(std::move(New));
  followMapping(W, M, /*Present=*/true);
  announceMapping(W, acc_ev_create, M);
  return M;
}

void removeMapping(Work &W, Mapping &Old) {
  followMapping(W, Old, /*Present=*/false);
  announceMapping(W, acc_ev_delete, Old);
  if (Old.Owner == Mapping::Memory::Pooled)
    W.retire(W.State.Pool.blockHolding(Old.Device),
             {Old.Name.c_str(), Old.Implicit});
  else if (Old.Owner == Mapping::Memory::Pinned)
    W.retireOnHost(Old.Device);
  W.State.Table.erase(Old);
}

} // namespace acc2cuda::runtime
