// The container in which an object file carries its device code. The compiler
// writes it and the runtime reads it, so this header stands alone.
//
// An image is a Header, then parts. A part is a PartHeader, its bytes, and
// one to sixteen zero bytes that end it as a string and align the next part.

#ifndef ACC2CUDA_RUNTIME_IMAGE_H
#define ACC2CUDA_RUNTIME_IMAGE_H

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace acc2cuda::image {

/// Equal to ACC2CUDA_ABI_VERSION in <acc2cuda/module.h>.
constexpr std::uint32_t Version = 1;
constexpr std::string_view Magic = "acc2cuda";
constexpr std::size_t Alignment = 16;
/// Holds the images of all objects, one after another.
constexpr std::string_view SectionName = "acc2cuda_images";
/// In a linked image, a name that two files use is followed by this and by the
/// file's Tag.
constexpr char TagSeparator = '$';

/// Readers skip the kinds that they do not know.
enum class PartKind : std::uint32_t {
  /// Letters and digits that tell this object from all others.
  Tag = 1,
  /// Only in a linked image: the Tag of each object it replaces, one a line.
  Members,
  /// Code, which the runtime tries in the order of the parts until one loads.
  Cubin,
  Fatbin,
  Ptx,
  /// A shared object for the emulator.
  Emulated,
  /// Only in an object that cannot run without the device link: the names that
  /// it needs, one a line.
  Undefined,
  Bitcode,
  LlvmText,
  CudaText,
  SourceMap,
  /// For the simulator: the PTX of one of the files that nvlink has linked.
  PtxPiece,
  /// For its profile: each source file's hash, a space and its name as PTX has
  /// it, without the folder. One a line.
  Sources,
  /// Likewise, after each kernel's name and a space: the hash of its CUDA, and
  /// the file that was compiled.
  Fingerprints,
  /// Kinds from here on mean something to the compiler alone.
  FirstPrivate = 256,
};

struct Header {
  char Magic[8];
  std::uint32_t Version;
  std::uint32_t PartCount;
  /// Of the whole image, this header included.
  std::uint64_t Bytes;
  std::uint64_t Reserved;
};

struct PartHeader {
  PartKind Kind;
  std::uint32_t Architecture;
  std::uint64_t Bytes;
};

struct Part {
  PartKind Kind;
  std::string_view Bytes;
  /// 90 for sm_90; 0 where it does not apply.
  std::uint32_t Architecture = 0;
};

struct Image {
  std::vector<Part> Parts;
  /// The next image of a section starts this far after this one.
  std::size_t Bytes = 0;

  /// The first part of that kind; empty if there is none.
  [[nodiscard]] std::string_view find(PartKind Kind) const {
    for (const Part &P : Parts)
      if (P.Kind == Kind)
        return P.Bytes;
    return {};
  }
};

constexpr std::size_t padded(std::size_t Bytes) {
  return (Bytes / Alignment + 1) * Alignment;
}

inline std::string write(const std::vector<Part> &Parts) {
  std::string Out(sizeof(Header), '\0');
  for (const Part &P : Parts) {
    const PartHeader Head{P.Kind, P.Architecture, P.Bytes.size()};
    Out.append(reinterpret_cast<const char *>(&Head), sizeof Head);
    Out.append(P.Bytes);
    Out.append(padded(P.Bytes.size()) - P.Bytes.size(), '\0');
  }
  Header Head{{}, Version, std::uint32_t(Parts.size()), Out.size(), 0};
  Magic.copy(Head.Magic, sizeof Head.Magic);
  std::memcpy(Out.data(), &Head, sizeof Head);
  return Out;
}

/// The header that `Bytes` starts with, whatever its version.
inline std::optional<Header> readHeader(std::string_view Bytes) {
  if (Bytes.size() < sizeof(Header) || !Bytes.starts_with(Magic))
    return std::nullopt;
  Header Head;
  std::memcpy(&Head, Bytes.data(), sizeof Head);
  return Head;
}

/// The image that `Bytes` starts with, unless it is damaged or of another
/// version. Its parts point into `Bytes`.
inline std::optional<Image> read(std::string_view Bytes) {
  const std::optional<Header> Head = readHeader(Bytes);
  if (!Head || Head->Version != Version || Head->Bytes > Bytes.size() ||
      Head->Bytes < sizeof(Header))
    return std::nullopt;
  Image Result{{}, Head->Bytes};
  Bytes = Bytes.substr(sizeof(Header), Head->Bytes - sizeof(Header));
  for (std::uint32_t I = 0; I < Head->PartCount; ++I) {
    PartHeader Next;
    if (Bytes.size() < sizeof Next)
      return std::nullopt;
    std::memcpy(&Next, Bytes.data(), sizeof Next);
    Bytes.remove_prefix(sizeof Next);
    if (Next.Bytes >= Bytes.size() || padded(Next.Bytes) > Bytes.size())
      return std::nullopt;
    Result.Parts.push_back(
        {Next.Kind, Bytes.substr(0, Next.Bytes), Next.Architecture});
    Bytes.remove_prefix(padded(Next.Bytes));
  }
  return Result;
}

/// The length of the part of an image whose bytes start at `Bytes`.
inline std::size_t sizeOfPart(const void *Bytes) {
  PartHeader Head;
  std::memcpy(&Head, static_cast<const char *>(Bytes) - sizeof Head,
              sizeof Head);
  return Head.Bytes;
}

} // namespace acc2cuda::image

#endif
