#include "Cubin.h"

#include <cstring>
#include <elf.h>
#include <stdexcept>

namespace acc2cuda::simulator {
namespace {

/// `.nv.info` is a list of these. nvdisasm prints them by name.
struct Attribute {
  std::uint8_t Format, Kind;
  /// The value; or in the format Sized, the bytes that follow.
  std::uint16_t Bytes;
};
constexpr std::uint8_t Sized = 4;
constexpr std::uint8_t MinStackSize = 0x12, RegisterCount = 0x2f;
struct FunctionValue {
  std::uint32_t Symbol, Value;
};
/// What nvlink gives for the stack of a kernel that recurses.
constexpr std::uint32_t Unknown = ~0U;

// All of these throw std::out_of_range.

template <class T> T readAt(std::string_view Bytes, std::uint64_t Offset) {
  T Value;
  if (Bytes.substr(Offset).size() < sizeof Value)
    throw std::out_of_range("cubin");
  std::memcpy(&Value, Bytes.data() + Offset, sizeof Value);
  return Value;
}

std::string_view stringAt(std::string_view Table, std::uint64_t Offset) {
  Table = Table.substr(Offset);
  return Table.substr(0, Table.find('\0'));
}

CubinResources read(std::string_view Cubin) {
  const auto File = readAt<Elf64_Ehdr>(Cubin, 0);
  const auto Section = [&](std::uint64_t Index) {
    return readAt<Elf64_Shdr>(Cubin, File.e_shoff + Index * sizeof(Elf64_Shdr));
  };
  const auto Contents = [&](std::uint64_t Index) {
    return Cubin.substr(Section(Index).sh_offset, Section(Index).sh_size);
  };
  // With very many sections, their count is in the first.
  const std::uint64_t Count = File.e_shnum ? File.e_shnum : Section(0).sh_size;
  CubinResources All;
  for (std::uint64_t Index = 0; Index < Count; ++Index) {
    if (stringAt(Contents(File.e_shstrndx), Section(Index).sh_name) !=
        ".nv.info")
      continue;
    const std::uint32_t Table = Section(Index).sh_link;
    const std::string_view Info = Contents(Index), Symbols = Contents(Table),
                           Names = Contents(Section(Table).sh_link);
    for (std::size_t At = 0; At < Info.size();) {
      const auto Head = readAt<Attribute>(Info, At);
      At += sizeof Head;
      if (Head.Kind == MinStackSize || Head.Kind == RegisterCount) {
        const auto [Symbol, Value] = readAt<FunctionValue>(Info, At);
        KernelResources &Its = All[std::string(stringAt(
            Names,
            readAt<Elf64_Sym>(Symbols, Symbol * sizeof(Elf64_Sym)).st_name))];
        if (Head.Kind == RegisterCount)
          Its.Registers = Value;
        else if (Value != Unknown)
          Its.StackBytes = Value;
      }
      At += Head.Format == Sized ? Head.Bytes : 0;
    }
  }
  return All;
}

} // namespace

std::optional<CubinResources> readResources(std::string_view Cubin) try {
  return read(Cubin);
} catch (const std::out_of_range &) {
  return std::nullopt;
}

} // namespace acc2cuda::simulator
