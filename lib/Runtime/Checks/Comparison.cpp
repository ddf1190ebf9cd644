#include "Comparison.h"
#include "Data/ManagedHeap.h"
#include "Data/Transfer.h"
#include "Settings.h"

#include <cmath>
#include <cstring>

namespace acc2cuda::runtime {
namespace {

constexpr double FloatTolerance = 1e-4;
constexpr double DoubleTolerance = 1e-9;

template <class T> T load(const void *From) {
  T Value;
  std::memcpy(&Value, From, sizeof Value);
  return Value;
}

std::vector<char> onHost(HostRange Host) {
  const auto *Start = static_cast<const char *>(pointerTo(Host.Begin));
  return {Start, Start + Host.bytes()};
}

void putOnHost(HostRange Host, const std::vector<char> &Bytes) {
  if (isWritable(Host.Begin))
    std::memcpy(pointerTo(Host.Begin), Bytes.data(), Bytes.size());
}

/// With the host's values in place of attached pointers.
std::vector<char> onDevice(Work &W, const Mapping &M) {
  std::vector<char> Bytes(M.Host.bytes());
  W.drain();
  W.download(hostPtr(Bytes.data()), M.Device, Bytes.size(), M.Name.c_str());
  W.drain();
  for (const HostPtr Holder : W.State.Table.attachedIn(M.Host))
    std::memcpy(&Bytes[Holder - M.Host.Begin], pointerTo(Holder),
                sizeof(void *));
  return Bytes;
}

/// Exact for every kind of number that is compared.
long double valueOf(const Comparison::Numbers &Data, const char *At) {
  if (Data.Kind == ACC2CUDA_FLOATING)
    return Data.Bytes == sizeof(float) ? load<float>(At) : load<double>(At);
  std::uint64_t Bits = 0;
  std::memcpy(&Bits, At, Data.Bytes);
  if (Data.Kind == ACC2CUDA_UNSIGNED)
    return Bits;
  const std::size_t Unused = 64 - 8 * Data.Bytes;
  return std::int64_t(Bits << Unused) >> Unused;
}

/// Calls `Visit` with each element's index and address within `Host`.
template <class Visitor>
void forEachElement(HostPtr Base, std::size_t Stride, std::size_t Elements,
                    HostRange Host, Visitor Visit) {
  const long long First =
      static_cast<long long>(Host.Begin - Base) / long(Stride);
  for (long long I = Elements ? std::max(First, 0LL) : First;
       Base + I * Stride < Host.End && (!Elements || I < long(Elements)); ++I)
    Visit(I, Base + I * Stride);
}

void sayNotCompared(const Site &Where) {
  static std::mutex Mutex;
  static auto *const Said = new std::set<std::string>;
  const std::scoped_lock Lock(Mutex);
  if (Said->insert(Where.str()).second)
    printLine(Where.str() + ": warning: this region is not compared, because "
                            "it may use managed memory or a device pointer");
}

} // namespace

void Comparison::watch(Work &W, const Mapping &M) {
  if (Mappings.contains(M.Host.End))
    return;
  Mappings[M.Host.End] = {M.Host, onDevice(W, M)};
  EndByBase[M.Base] = M.Host.End;
  for (const HostPtr Holder : W.State.Table.attachedIn(M.Host))
    if (const Mapping *Target =
            W.State.Table.findForPointer(load<HostPtr>(pointerTo(Holder))))
      watch(W, *Target);
}

void Comparison::keep(HostRange Variable) {
  Variables.push_back({Variable, onHost(Variable)});
}

void Comparison::inspectArgument(const Work &W, HostRange Value) {
  for (HostPtr At = Value.Begin; At + sizeof At <= Value.End; At += sizeof At)
    Comparable &= !W.isDeviceAccessible(load<HostPtr>(pointerTo(At)));
}

bool Comparison::replay(Work &W) {
  if (!Comparable || ManagedHeapInUse) {
    sayNotCompared(W.Where);
    return false;
  }
  W.drain();
  // Variables that were declared inside the region have gone.
  std::erase_if(Mappings, [&](const auto &Entry) {
    return !W.State.Table.findWhole(Entry.second.Host);
  });
  for (Watched &Each : Variables)
    Each.Restored = onHost(Each.Host);
  for (auto &[End, Each] : Mappings) {
    Each.Restored = onHost(Each.Host);
    Each.Result = onDevice(W, *W.State.Table.findWhole(Each.Host));
  }
  for (const Watched &Each : Variables)
    putOnHost(Each.Host, Each.Before);
  for (const auto &[End, Each] : Mappings)
    putOnHost(Each.Host, Each.Before);
  return Replaying = true;
}

const Comparison::Watched *Comparison::find(HostPtr Base) const {
  const auto Made = EndByBase.find(Base);
  if (Made != EndByBase.end() && Mappings.contains(Made->second))
    return &Mappings.at(Made->second);
  const auto Found = Mappings.upper_bound(Base);
  return Found != Mappings.end() && Found->second.Host.Begin <= Base
             ? &Found->second
             : nullptr;
}

void Comparison::compare(const Site &Where, const Numbers &Data) const {
  const Watched *In = find(Data.Base);
  if (!In)
    return;
  if (Data.Depth > 0)
    return forEachElement(Data.Base, sizeof(void *), 0, In->Host,
                          [&](long long I, HostPtr Holder) {
                            Numbers Row = Data;
                            Row.Name += format("[%lld]", I);
                            Row.Base = load<HostPtr>(pointerTo(Holder));
                            --Row.Depth;
                            compare(Where, Row);
                          });
  const auto ForEachNumber = [&](auto Visit) {
    forEachElement(
        Data.Base, Data.Stride, Data.Elements, In->Host,
        [&](long long I, HostPtr Element) {
          for (std::size_t J = 0; J < Data.Count; ++J)
            if (const HostPtr At = Element + Data.Offset + J * Data.Bytes;
                In->Host.holds(rangeAt(At, Data.Bytes)))
              Visit(I, J, valueOf(Data, static_cast<char *>(pointerTo(At))),
                    valueOf(Data, &In->Result[At - In->Host.Begin]),
                    valueOf(Data, &In->Before[At - In->Host.Begin]));
        });
  };
  // Rounding errors go with the size of the results, not of the one element.
  long double Largest = 0;
  if (Data.Kind == ACC2CUDA_FLOATING)
    ForEachNumber([&](long long, std::size_t, long double Host, long double,
                      long double Before) {
      if (Host != Before && std::isfinite(Host))
        Largest = std::max(Largest, std::fabs(Host));
    });
  const bool Float = Data.Bytes == sizeof(float);
  const long double Allowed =
      Largest *
      settings().Tolerance.value_or(Float ? FloatTolerance : DoubleTolerance);
  ForEachNumber([&](long long I, std::size_t J, long double Host,
                    long double Device, long double) {
    if (Host == Device || std::fabs(Host - Device) <= Allowed ||
        (std::isnan(Host) && std::isnan(Device)))
      return;
    const std::string Name =
        Data.Name + (Data.Elements == 1 ? "" : format("[%lld]", I)) +
        Data.Member + (Data.Count == 1 ? "" : format("[%zu]", J));
    const int Digits = Data.Kind != ACC2CUDA_FLOATING ? 20 : Float ? 9 : 17;
    fail(Where, format("the results differ: %s is %.*Lg on the device but "
                       "%.*Lg on the host",
                       Name.c_str(), Digits, Device, Digits, Host));
  });
}

void Comparison::finish(const Site &Where) {
  if (!Replaying)
    return;
  for (const Numbers &Data : Compared)
    compare(Where, Data);
  for (const Watched &Each : Variables)
    putOnHost(Each.Host, Each.Restored);
  for (const auto &[End, Each] : Mappings)
    putOnHost(Each.Host, Each.Restored);
}

} // namespace acc2cuda::runtime
