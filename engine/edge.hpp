#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string_view>

namespace pmm {

/// Small, and stable while the file stays in one index. Two indexes number files differently, so sort by path.
using FileId = std::uint32_t;
constexpr FileId kNoFile = UINT32_MAX;

struct SymbolId {
  FileId file = kNoFile;
  std::uint32_t tag = 0;  ///< See `Symbol::tag`; 0 is the file itself.

  constexpr std::uint64_t bits() const { return std::uint64_t{file} << 32 | tag; }
  auto operator<=>(const SymbolId&) const = default;
};

enum class EdgeKind : std::uint32_t {
  call,           ///< To the statically bound target. A construction leads to the constructor, or else to the type.
  possible_call,  ///< The receiver is unknown.
  reference,      ///< A function as a value, a decorator, or a use of a type, constant or variable.
  import,         ///< To a symbol, or to a whole file.
  inherit,        ///< From a type to its base.
  override_,      ///< From a method to the one it overrides or implements.
};

constexpr std::string_view to_string(EdgeKind kind) {
  constexpr std::string_view kNames[] = {"call", "possible-call", "reference", "import", "inherit", "override"};
  return kNames[static_cast<std::size_t>(kind)];
}

struct Edge {
  SymbolId from;
  /// For a possible call this is no symbol, but a hash of the called name: see `Graph::candidates`.
  SymbolId to;
  std::uint32_t line = 0;
  EdgeKind kind = EdgeKind::call;

  auto operator<=>(const Edge&) const = default;
};

}  // namespace pmm

template <>
struct std::hash<pmm::SymbolId> {
  std::size_t operator()(pmm::SymbolId id) const noexcept { return id.bits() * 0x9E3779B97F4A7C15 >> 16; }
};
