// The container in which nvcc's objects carry their device code.

#ifndef ACC2CUDA_RUNTIME_FATBIN_H
#define ACC2CUDA_RUNTIME_FATBIN_H

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace acc2cuda::fatbin {

constexpr std::uint32_t Magic = 0xba55ed50;

struct Header {
  std::uint32_t Magic;
  std::uint16_t Version, HeaderBytes;
  /// Of the entries that follow.
  std::uint64_t Bytes;
};

enum class Kind : std::uint16_t { Ptx = 1, Cubin = 2 };

struct EntryHeader {
  Kind Holds;
  std::uint16_t Version;
  std::uint32_t HeaderBytes;
  std::uint64_t Bytes;
  std::uint32_t CompressedBytes, Unused[2];
  std::uint32_t Architecture;
  std::uint64_t Name, Flags, Reserved, PlainBytes;
};
constexpr std::uint64_t UsesLz4 = 0x2000, UsesZstandard = 0x8000;

struct Entry {
  std::string_view Bytes;
  unsigned Architecture;
  /// Not 0 if Bytes are compressed with Zstandard.
  std::size_t PlainBytes;
};

/// The length of the fatbin that \p Bytes starts with, or 0.
inline std::size_t lengthOf(std::string_view Bytes) {
  Header Head{};
  Bytes.copy(reinterpret_cast<char *>(&Head), sizeof Head);
  return Head.Magic == Magic && Head.HeaderBytes == sizeof Head
             ? sizeof Head + Head.Bytes
             : 0;
}

/// The entry of that kind for the oldest GPUs. Those in LZ4 are left out.
inline std::optional<Entry> find(std::string_view Fatbin, Kind Wanted) {
  std::optional<Entry> Oldest;
  for (std::size_t At = sizeof(Header);
       At + sizeof(EntryHeader) <= Fatbin.size();) {
    EntryHeader Head;
    std::memcpy(&Head, &Fatbin[At], sizeof Head);
    At += Head.HeaderBytes;
    if (Head.HeaderBytes < sizeof Head || At > Fatbin.size() ||
        Head.Bytes > Fatbin.size() - At)
      break;
    const std::string_view Bytes = Fatbin.substr(At, Head.Bytes);
    At += Head.Bytes;
    if (Head.Holds != Wanted || Head.Flags & UsesLz4 ||
        (Oldest && Oldest->Architecture <= Head.Architecture))
      continue;
    Oldest = Head.Flags & UsesZstandard
                 ? Entry{Bytes.substr(0, Head.CompressedBytes),
                         Head.Architecture, Head.PlainBytes}
                 : Entry{Bytes, Head.Architecture, 0};
  }
  return Oldest;
}

} // namespace acc2cuda::fatbin

#endif
