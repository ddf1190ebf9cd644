// A copy of `char *next = buffer;` holds the host's address, which device code
// cannot follow. So for the length of a region, each such pointer is translated
// by the value that it has then:
//
//   on entry   it points into a static object of the compiler's list: that is
//              mapped, unless any of it is present, and searched in its turn
//   on exit    it points into the copy of one: it gets the host's address back,
//              so `next++` on the device reaches the host, or the next region
//
// A pointer that the program has attached, or aimed elsewhere, is left alone.

#include "StaticPointers.h"
#include "DataActions.h"
#include "Transfer.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

namespace acc2cuda::runtime {
namespace {

/// Whether a clause of this region made `M`, and does any of `Actions` to it.
bool isCreated(const Clauses &Data, const Mapping &M, unsigned Actions = ~0U) {
  bool Created = false, Acts = false;
  for (const Piece &P : Data.Pieces)
    if (P.Mapped == &M) {
      Created |= P.Created;
      Acts |= Actions == ~0U || (P.Action & Actions);
    }
  return Created && Acts;
}

bool isAttached(Work &W, HostPtr Holder) {
  auto &All = W.State.Table.Attachments;
  return All.find(Holder) != All.end();
}

HostRange sharedBy(HostRange A, HostRange B) {
  return {std::max(A.Begin, B.Begin), std::min(A.End, B.End)};
}

HostPtr pointerAt(const void *Bytes) {
  HostPtr Value = 0;
  std::memcpy(&Value, Bytes, sizeof Value);
  return Value;
}

/// What the device has for some bytes of the host's.
class DeviceBytes {
public:
  DeviceBytes(Work &W, const Mapping &M, HostRange Host, const char *Name)
      : Begin(Host.Begin), Bytes(Host.bytes()) {
    W.download(hostPtr(Bytes.data()), M.translate(Begin), Bytes.size(),
               {Name, /*Implicit=*/true});
    W.drain();
  }
  HostPtr operator[](HostPtr Holder) const {
    return pointerAt(&Bytes[Holder - Begin]);
  }

private:
  HostPtr Begin;
  std::vector<char> Bytes;
};

} // namespace

void StaticPointers::add(std::span<const acc2cuda_static_object> NewObjects,
                         std::span<const acc2cuda_static_pointers> Pointers) {
  // A routine of another file may list an object again.
  std::vector<Object *> Listed;
  for (const acc2cuda_static_object &New : NewObjects) {
    const HostRange Host = rangeAt(hostPtr(New.address), New.bytes);
    Object &O = Objects.try_emplace(Host.Begin, New.name, Host).first->second;
    O.Host.End = std::max(O.Host.End, Host.End);
    O.Action |= New.action;
    if (New.is_named && !std::exchange(O.IsSearched, true))
      Named.push_back(&O);
    Listed.push_back(&O);
  }
  for (const acc2cuda_static_pointers &Each : Pointers) {
    Object &Holder = *Listed[Each.holder];
    Holder.Pointers.push_back(
        {Holder.Host.Begin + Each.offset, Each.count, Each.stride,
         Each.target == ACC2CUDA_NO_TARGET ? nullptr : Listed[Each.target],
         Each.are_followed != 0, Each.is_end != 0});
  }
}

void StaticPointers::noteEscape(const char *From, const char *To) {
  if (From && (To || !EscapesFrom))
    EscapesFrom = From;
  if (To && (From || !EscapesTo))
    EscapesTo = To;
}

/// Once for each region of the program.
void StaticPointers::warnOfEscape(const Site &Where) const {
  static std::mutex Mutex;
  static auto *const Warned = new std::set<std::string>;
  const std::scoped_lock Lock(Mutex);
  if (Warned->insert(Where.str()).second)
    printLine(format("%s: warning: a routine of this region follows the "
                     "pointers of '%s', so '%s' may get a device address, "
                     "which the host cannot use; store an index instead",
                     Where.str().c_str(), EscapesFrom, EscapesTo));
}

/// Visits each pointer once, and one with an initial target as such.
template <class Visitor>
void StaticPointers::forEachPointer(const Object &O, HostRange Within,
                                    Visitor Visit) {
  std::map<HostPtr, Run> All;
  for (const Run &R : O.Pointers)
    for (std::size_t I = 0; I < R.Count; ++I)
      if (const HostPtr Holder = R.First + I * R.Stride;
          Within.holds(rangeAt(Holder, sizeof(void *)))) {
        Run &Known = All.try_emplace(Holder, R).first->second;
        Known.Initial = Known.Initial ? Known.Initial : R.Initial;
        Known.IsFollowed |= R.IsFollowed;
        Known.IsEnd |= R.IsEnd;
      }
  for (const auto &[Holder, R] : All)
    Visit(Holder, R);
}

/// The end of one object may be the start of the next; `Likely` decides.
StaticPointers::Object *StaticPointers::objectAt(HostPtr Address,
                                                 Object *Likely) {
  if (Likely && Likely->Host.Begin <= Address && Address <= Likely->Host.End)
    return Likely;
  const auto After = Objects.upper_bound(Address);
  if (After == Objects.begin())
    return nullptr;
  Object &Before = std::prev(After)->second;
  return Address <= Before.Host.End ? &Before : nullptr;
}

void StaticPointers::findAims(Work &W, const Clauses &Data, const Object &O,
                              std::vector<Aim> &Found) {
  if (O.Pointers.empty())
    return;
  // With no copy, a kernel gets the host's value as an argument.
  const Mapping *M = W.State.Table.findOverlap(O.Host);
  const bool IsAsOnHost = !M || isCreated(Data, *M, ACC2CUDA_COPYIN);
  if (!IsAsOnHost && isCreated(Data, *M))
    return;
  const HostRange Within = M ? sharedBy(O.Host, M->Host) : O.Host;
  const auto IsOpen = [&](const Run &R) {
    return R.Initial && R.IsFollowed && !isAttached(W, R.First);
  };
  std::optional<DeviceBytes> OnDevice;
  if (!IsAsOnHost) {
    if (std::ranges::none_of(O.Pointers, IsOpen))
      return;
    OnDevice.emplace(W, *M, Within, O.Name);
  }
  forEachPointer(O, Within, [&](HostPtr Holder, const Run &R) {
    if (!R.IsFollowed || (OnDevice && isAttached(W, Holder)))
      return;
    const HostPtr Value =
        OnDevice ? (*OnDevice)[Holder] : pointerAt(pointerTo(Holder));
    // An address at which one object ends and another starts is taken for the
    // start, as after a swap of two buffers, unless it began as an end.
    Object *Target = objectAt(Value, R.IsEnd ? R.Initial : nullptr);
    if (Target && (R.IsEnd || Value < Target->Host.End ||
                   !W.State.Table.findOverlap(rangeAt(Value, 1))))
      Found.push_back({Holder, Value, Target});
  });
}

void StaticPointers::enter(Work &W, Clauses &Data) {
  PresentTable &Table = W.State.Table;
  std::vector<Aim> Aims;
  for (std::vector<Object *> Next = Named; !Next.empty();) {
    const std::size_t Known = Aims.size();
    for (const Object *O : std::exchange(Next, {}))
      findAims(W, Data, *O, Aims);
    Clauses Targets;
    for (const Aim &New : std::span(Aims).subspan(Known)) {
      Object &Target = *New.Target;
      if (!std::exchange(Target.IsSearched, true))
        Next.push_back(&Target);
      if (std::exchange(Target.IsTarget, true))
        continue;
      // An implicit `copyin` did not count on a write through this pointer.
      const Mapping *M = Table.findOverlap(Target.Host);
      MapsTargets |= !M;
      if (!M || (M->Implicit && M->Host.holds(Target.Host)))
        Targets.addObject(W.Where, Target.Action | ACC2CUDA_IMPLICIT,
                          Target.Name, Target.Host.Begin, Target.Host.bytes());
    }
    enterData(W, Targets, Lifetime::Structured);
    Data.Pieces.insert(Data.Pieces.end(), Targets.Pieces.begin(),
                       Targets.Pieces.end());
  }

  PointerUpdates Updates(W);
  for (const auto &[Holder, Value, Target] : Aims) {
    Mapping *M = Table.findWhole(Target->Host);
    M = M ? M : Table.findForPointer(Value);
    if (M && Updates.attach(Holder, M->translate(Value))) {
      M->Aliased = true;
      Translated.insert(Holder);
    }
  }
  Updates.flush();
  if (EscapesFrom && EscapesTo && !Translated.empty())
    warnOfEscape(W.Where);
}

/// 0 unless `Address` lies in the copy of one of the objects, or at its end.
HostPtr StaticPointers::hostAddress(Work &W, DevicePtr Address,
                                    Object *Likely) {
  PresentTable &Table = W.State.Table;
  const Mapping *Candidates[] = {
      Likely ? Table.findOverlap(Likely->Host) : nullptr,
      Table.findByDevice(Address), Table.findByDevice(Address - 1)};
  for (const Mapping *M : Candidates)
    if (M && Address - M->Device <= M->Host.bytes())
      if (const HostPtr Host = M->Host.Begin + (Address - M->Device);
          objectAt(Host, Likely))
        return Host;
  return 0;
}

void StaticPointers::restore(Work &W, const Clauses &Data, const Object &O,
                             const Mapping &M) {
  const bool Ends = isCreated(Data, M);
  if (Ends && !isCreated(Data, M, ACC2CUDA_COPYOUT))
    return;
  const HostRange Within = sharedBy(O.Host, M.Host);
  const DeviceBytes OnDevice(W, M, Within, O.Name);
  forEachPointer(O, Within, [&](HostPtr Holder, const Run &R) {
    const bool IsOurs = Translated.contains(Holder);
    const HostPtr Host = IsOurs || !isAttached(W, Holder)
                             ? hostAddress(W, OnDevice[Holder], R.Initial)
                             : 0;
    if (!Host)
      return;
    // What device code has aimed from one lasting copy at another stays so.
    const Mapping *Target = W.State.Table.findOverlap({Host - 1, Host + 1});
    if (IsOurs || Ends || isCreated(Data, *Target))
      W.uploadSnapshot(M.translate(Holder), &Host, sizeof Host);
  });
}

void StaticPointers::leave(Work &W, const Clauses &Data) {
  if (Translated.empty() && !MapsTargets)
    return;
  PresentTable &Table = W.State.Table;
  for (const auto &[Begin, O] : Objects)
    if (const Mapping *M = Table.findOverlap(O.Host);
        M && O.IsSearched && !O.Pointers.empty())
      restore(W, Data, O, *M);
  for (const HostPtr Holder : Translated)
    if (const auto Known = Table.Attachments.find(Holder);
        Known != Table.Attachments.end())
      Table.Attachments.erase(Known);
}

} // namespace acc2cuda::runtime
