#include "Syntax.h"

namespace acc2cuda::ptx {

/// In the order of Type.
static constexpr std::pair<std::string_view, unsigned> Types[] = {
    {"pred", 1},  {"b8", 1},   {"b16", 2},    {"b32", 4}, {"b64", 8},
    {"b128", 16}, {"u8", 1},   {"u16", 2},    {"u32", 4}, {"u64", 8},
    {"s8", 1},    {"s16", 2},  {"s32", 4},    {"s64", 8}, {"f16", 2},
    {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"f32", 4}, {"f32x2", 8},
    {"f64", 8}};

std::optional<Type> typeNamed(std::string_view Word) {
  for (const auto &Entry : Types)
    if (Entry.first == Word)
      return Type(&Entry - Types);
  return std::nullopt;
}

unsigned bytesOf(Type T) { return Types[std::size_t(T)].second; }

std::optional<Space> spaceNamed(std::string_view Word) {
  static constexpr std::pair<std::string_view, Space> Spaces[] = {
      {"reg", Space::Register},       {"global", Space::Global},
      {"const", Space::Const},        {"shared", Space::Shared},
      {"shared::cta", Space::Shared}, {"local", Space::Local},
      {"param", Space::Param},        {"param::entry", Space::Param},
      {"param::func", Space::Param}};
  for (const auto &[Name, Which] : Spaces)
    if (Name == Word)
      return Which;
  return std::nullopt;
}

} // namespace acc2cuda::ptx
