#include "DriverMemory.h"
#include "DriverStreams.h"

#include <cstring>

namespace acc2cuda::emulator {
namespace {

using enum Result;

Result allocate(Context &C, RegionKind Kind, DevicePtr *Out,
                std::size_t Bytes) {
  if (Bytes == 0)
    return InvalidValue;
  *Out = System->Space.allocate(Kind, C.Device, Bytes);
  return *Out ? Success : OutOfMemory;
}

/// Pinned memory has a function of its own that frees it.
Result release(Context &C, DevicePtr Address, bool Pinned) {
  Region *Old = System->Space.find(Address);
  if (!Old || Old->Start != Address ||
      (Pinned ? Old->Kind != RegionKind::Pinned
              : Old->Kind != RegionKind::Allocation &&
                    Old->Kind != RegionKind::Managed))
    return Address ? refuse(InvalidValue, "cannot free " + hex(Address) +
                                              ", where no allocation starts")
                   : Success;
  for (Context &User : System->Contexts)
    if (Old->isOn(User.Device))
      User.synchronize();
  System->Space.remove(*Old);
  return C.Fault;
}

struct Shape {
  std::size_t Width, Height = 1;
};

/// One end of a copy.
struct Endpoint {
  Endpoint(DevicePtr Address) : Address(Address), OnDevice(true) {}
  Endpoint(const void *Host) : Address(reinterpret_cast<DevicePtr>(Host)) {}
  Endpoint(const cuda::Copy2D::End &End)
      : Endpoint(End.Type == cuda::MemoryType::Host ? Endpoint(End.Host)
                                                    : Endpoint(End.Device)) {
    Address += End.Y * End.Pitch + End.X;
    Pitch = End.Pitch;
  }

  /// Where the bytes really are. If nowhere, prints why and returns null.
  [[nodiscard]] char *locate(const Context &C, Shape Rows) const {
    const std::size_t Bytes = (Rows.Height - 1) * Pitch + Rows.Width;
    Memory &Space = System->Space;
    const Region *In = Space.find(Address);
    const bool InRegion = OnDevice || (In && In->Kind == RegionKind::Pinned);
    if (!InRegion && Address && !Space.isDeviceAddress(Address))
      return reinterpret_cast<char *>(Address);
    if (InRegion && In && In->holds(Address, Bytes))
      return In->data(Address);
    refuse(InvalidValue,
           "a copy of " + bytes(Bytes) + " " +
               (OnDevice && !In && !Space.isDeviceAddress(Address)
                    ? "takes " + hex(Address) + " for a device address"
                : InRegion ? Space.explain(Address, In ? In->Device : C.Device)
                           : "takes " + hex(Address) + " for a host address"));
    return nullptr;
  }

  void note(Footprint *Touched, Shape Rows, AccessFlag How) const {
    Region *In = OnDevice ? System->Space.find(Address) : nullptr;
    for (std::size_t Row = 0; In && Row < Rows.Height; ++Row) {
      if (How == Writes)
        In->Accesses.noteCopy(Address + Row * Pitch - In->Start, Rows.Width);
      if (Touched)
        Touched->add(Address + Row * Pitch, Rows.Width, How);
    }
  }

  DevicePtr Address;
  bool OnDevice = false;
  std::size_t Pitch = 0;
};

/// The ends of a copy are checked now, and again when it runs.
Result copy(Context &C, Endpoint To, Endpoint From, Shape Rows,
            cuda::Stream On) {
  if (Rows.Width == 0 || Rows.Height == 0)
    return Success;
  if (!From.locate(C, Rows) || !To.locate(C, Rows))
    return InvalidValue;
  return submit(C, On, [&C, To, From, Rows](Footprint *Touched) {
    char *Target = To.locate(C, Rows);
    const char *Source = Target ? From.locate(C, Rows) : nullptr;
    if (!Source)
      return IllegalAddress;
    for (std::size_t Row = 0; Row < Rows.Height; ++Row)
      std::memmove(Target + Row * To.Pitch, Source + Row * From.Pitch,
                   Rows.Width);
    From.note(Touched, Rows, Reads);
    To.note(Touched, Rows, Writes);
    return Success;
  });
}

} // namespace

Result memGetInfo(Context &C, std::size_t *Free, std::size_t *Total) {
  *Free = System->Space.available(C.Device);
  *Total = System->Space.capacity();
  return Success;
}

Result memAlloc(Context &C, DevicePtr *Out, std::size_t Bytes) {
  return allocate(C, RegionKind::Allocation, Out, Bytes);
}

Result memAllocManaged(Context &C, DevicePtr *Out, std::size_t Bytes,
                       unsigned /*Flags*/) {
  return allocate(C, RegionKind::Managed, Out, Bytes);
}

Result memHostAlloc(Context &C, void **Out, std::size_t Bytes, unsigned Flags) {
  // Portable and mapped, which all pinned memory is under unified addressing.
  constexpr unsigned Harmless = 3;
  DevicePtr Block = 0;
  const Result Outcome = Flags & ~Harmless
                             ? InvalidValue
                             : allocate(C, RegionKind::Pinned, &Block, Bytes);
  *Out = reinterpret_cast<void *>(Block);
  return Outcome;
}

Result memFree(Context &C, DevicePtr Address) {
  return release(C, Address, /*Pinned=*/false);
}

Result memFreeHost(Context &C, void *Block) {
  return release(C, reinterpret_cast<DevicePtr>(Block), /*Pinned=*/true);
}

Result pointerGetAttribute(Machine &M, void *Value,
                           cuda::PointerAttribute Attribute,
                           DevicePtr Address) {
  const Region *In = M.Space.find(Address);
  if (Attribute != cuda::PointerAttribute::MemoryType || !In)
    return InvalidValue;
  *static_cast<cuda::MemoryType *>(Value) = In->Kind == RegionKind::Pinned
                                                ? cuda::MemoryType::Host
                                                : cuda::MemoryType::Device;
  return Success;
}

/// Devices sit in groups of four, as on a machine with several sockets.
Result deviceCanAccessPeer(Machine &M, int *Can, cuda::Device Which,
                           cuda::Device Peer) {
  if (!M.context(Which) || !M.context(Peer))
    return InvalidDevice;
  *Can = Which != Peer && Which / 4 == Peer / 4;
  return Success;
}

Result ctxEnablePeerAccess(Context &C, cuda::Context Peer, unsigned Flags) {
  const Context *Other = System->context(Peer);
  if (!Other || Other == &C)
    return InvalidContext;
  if (Flags != 0)
    return InvalidValue;
  int Can = 0;
  deviceCanAccessPeer(*System, &Can, C.Device, Other->Device);
  if (!Can)
    return PeerAccessUnsupported;
  return System->Space.addPeer(C.Device, Other->Device)
             ? Success
             : PeerAccessAlreadyEnabled;
}

Result memcpyHtoDAsync(Context &C, DevicePtr To, const void *From,
                       std::size_t Bytes, cuda::Stream On) {
  return copy(C, To, From, {Bytes}, On);
}

Result memcpyDtoHAsync(Context &C, void *To, DevicePtr From, std::size_t Bytes,
                       cuda::Stream On) {
  return copy(C, To, From, {Bytes}, On);
}

Result memcpyDtoDAsync(Context &C, DevicePtr To, DevicePtr From,
                       std::size_t Bytes, cuda::Stream On) {
  return copy(C, To, From, {Bytes}, On);
}

Result memcpyPeerAsync(Context &C, DevicePtr To, cuda::Context ToContext,
                       DevicePtr From, cuda::Context FromContext,
                       std::size_t Bytes, cuda::Stream On) {
  if (!System->context(ToContext) || !System->context(FromContext))
    return InvalidContext;
  return copy(C, To, From, {Bytes}, On);
}

Result memcpy2DAsync(Context &C, const cuda::Copy2D *What, cuda::Stream On) {
  for (const cuda::Copy2D::End &End : {What->From, What->To}) {
    if (End.Type != cuda::MemoryType::Host &&
        End.Type != cuda::MemoryType::Device)
      return refuse(InvalidValue, "a copy of rows has no kind of memory");
    if (End.Pitch < What->Width + End.X || End.Pitch > Machine::MostPitch)
      return refuse(InvalidValue, "rows of " + bytes(What->Width) +
                                      " cannot have a pitch of " +
                                      bytes(End.Pitch));
  }
  return copy(C, What->To, What->From, {What->Width, What->Height}, On);
}

Result memsetD8Async(Context &C, DevicePtr Start, unsigned char Value,
                     std::size_t Bytes, cuda::Stream On) {
  const Endpoint To(Start);
  if (Bytes == 0)
    return Success;
  if (!To.locate(C, {Bytes}))
    return InvalidValue;
  return submit(C, On, [&C, To, Value, Bytes](Footprint *Touched) {
    char *Target = To.locate(C, {Bytes});
    if (!Target)
      return IllegalAddress;
    std::memset(Target, Value, Bytes);
    To.note(Touched, {Bytes}, Writes);
    return Success;
  });
}

} // namespace acc2cuda::emulator
