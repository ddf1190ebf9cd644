#include "PresentTable.h"

#include <utility>

namespace acc2cuda::runtime {
namespace {

constexpr std::size_t MostMappingsShown = 10;

bool holdsItsBase(const Mapping &M) { return M.Host.holds(rangeAt(M.Base, 1)); }

DevicePtr deviceEnd(const Mapping &M) { return M.Device + M.Host.bytes(); }

/// Programs go through their rows or cells in order, and the mappings of those
/// lie anywhere on the heap. So a search fetches one that will soon be wanted.
template <class Pointer>
void fetchAhead(const AddressMap<Pointer> &Index,
                typename AddressMap<Pointer>::Place At) {
  constexpr std::size_t Distance = 3, CacheLine = 64;
  for (std::size_t Step = 0; Step < Distance && At != Index.end(); ++Step)
    At = Index.next(At);
  if (At == Index.end())
    return;
  for (std::size_t Offset = 0; Offset < sizeof(Mapping); Offset += CacheLine)
    __builtin_prefetch(reinterpret_cast<const char *>(&*Index[At]) + Offset);
}

std::string describeMapping(const Mapping &M) {
  return format("\n  '%s' host %p-%p (%zu bytes) device %p structured=%lu "
                "dynamic=%lu, mapped by %s",
                M.Name.c_str(), pointerTo(M.Host.Begin), pointerTo(M.Host.End),
                M.Host.bytes(), pointerTo(M.Device), M.Structured, M.Dynamic,
                M.Origin.c_str());
}

std::string list(const std::vector<Mapping *> &Mappings) {
  std::string Text;
  for (std::size_t I = 0; I < Mappings.size() && I < MostMappingsShown; ++I)
    Text += describeMapping(*Mappings[I]);
  if (Mappings.size() > MostMappingsShown)
    Text += format("\n  and %zu more", Mappings.size() - MostMappingsShown);
  return Text;
}

} // namespace

Mapping *PresentTable::firstEndingAfter(HostPtr Address) {
  // The top nine bits of a Fibonacci hash.
  Answer &Known = Recent[Address * 0x9e3779b97f4a7c15 >> 55];
  if (Known.Address != Address || Known.Generation != Generation) {
    const auto Found = ByEnd.after(Address);
    fetchAhead(ByEnd, Found);
    Known = {Address, Generation,
             Found == ByEnd.end() ? nullptr : ByEnd[Found].get()};
  }
  return Known.Found;
}

Mapping *PresentTable::findOverlap(HostRange Range) {
  Mapping *M = firstEndingAfter(Range.Begin);
  return M && (M->Host.Begin <= Range.Begin || M->Host.Begin < Range.End)
             ? M
             : nullptr;
}

Mapping *PresentTable::findWhole(HostRange Range) {
  Mapping *M = findOverlap(Range);
  return M && M->Host.holds(Range) ? M : nullptr;
}

std::vector<Mapping *> PresentTable::findAllOverlaps(HostRange Range) {
  std::vector<Mapping *> All;
  for (auto At = ByEnd.after(Range.Begin);
       At != ByEnd.end() && ByEnd[At]->Host.Begin < Range.End;
       At = ByEnd.next(At))
    All.push_back(ByEnd[At].get());
  return All;
}

Mapping *PresentTable::findForPointer(HostPtr Pointer) {
  Mapping *Holder = findOverlap(rangeAt(Pointer, 1));
  if (Holder && Holder->Base == Pointer)
    return Holder;
  // The pointer of `a[1:n]` may point into a neighbour of the array.
  const auto Made = ByBase.find(Pointer);
  return Made != ByBase.end() ? Made->second : Holder;
}

const Mapping *PresentTable::findByDevice(DevicePtr Address) const {
  const auto Found = ByDeviceEnd.after(Address);
  fetchAhead(ByDeviceEnd, Found);
  if (Found != ByDeviceEnd.end() && ByDeviceEnd[Found]->Device <= Address)
    return ByDeviceEnd[Found];
  for (auto It = SharingDevice.upper_bound(Address);
       It != SharingDevice.end() && It->first - Address <= LongestSharing; ++It)
    if (It->second->Device <= Address)
      return It->second;
  return nullptr;
}

std::vector<HostPtr> PresentTable::attachedIn(HostRange Range) const {
  std::vector<HostPtr> Holders;
  for (auto At = Attachments.after(Range.Begin - 1);
       At != Attachments.end() && Attachments.key(At) < Range.End;
       At = Attachments.next(At))
    Holders.push_back(Attachments.key(At));
  return Holders;
}

Mapping &PresentTable::insert(Mapping New) {
  auto Owned = std::make_unique<Mapping>(std::move(New));
  Mapping &M = *Owned;
  ByEnd.insert(M.Host.End, std::move(Owned));
  ++Generation;
  if (!holdsItsBase(M))
    M.InBases = ByBase.emplace(M.Base, &M);
  const auto Next = ByDeviceEnd.after(M.Device);
  if (Next == ByDeviceEnd.end() || ByDeviceEnd[Next]->Device >= deviceEnd(M)) {
    ByDeviceEnd.insert(deviceEnd(M), &M);
  } else {
    M.InSharing = SharingDevice.emplace(deviceEnd(M), &M);
    LongestSharing = std::max(LongestSharing, M.Host.bytes());
  }
  return M;
}

void PresentTable::erase(Mapping &Old) {
  for (const HostPtr Holder : attachedIn(Old.Host))
    Attachments.erase(Attachments.find(Holder));
  if (!holdsItsBase(Old))
    ByBase.erase(Old.InBases);
  if (Old.InSharing)
    SharingDevice.erase(*Old.InSharing);
  else
    ByDeviceEnd.erase(ByDeviceEnd.find(deviceEnd(Old)));
  ++Generation;
  ByEnd.erase(ByEnd.find(Old.Host.End));
}

std::string PresentTable::describe(HostRange Range) {
  const std::vector<Mapping *> Overlaps = findAllOverlaps(Range);
  return Overlaps.empty() ? describeAll()
                          : "\nmappings that overlap it:" + list(Overlaps);
}

std::string PresentTable::describeAll() {
  if (ByEnd.empty())
    return "\nnothing is present on the device";
  return "\npresent on the device:" + list(findAllOverlaps({0, UINTPTR_MAX}));
}

std::string PresentTable::listAll() {
  std::string Text;
  for (const Mapping *M : findAllOverlaps({0, UINTPTR_MAX}))
    Text += describeMapping(*M);
  return Text;
}

} // namespace acc2cuda::runtime
