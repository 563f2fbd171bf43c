// A reference from a note to a file, a folder or a symbol.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/edge.hpp"

namespace pmm {

/// From best to worst.
enum class Status : std::uint8_t { ok, ambiguous, changed, moved, renamed, missing };

constexpr bool is_stale(Status status) { return status >= Status::moved; }
constexpr std::string_view to_string(Status status) {
  constexpr std::string_view kNames[] = {"ok", "ambiguous", "changed", "moved", "renamed", "missing"};
  return kNames[static_cast<std::size_t>(status)];
}

struct Anchor {
  std::string doc;
  std::uint32_t line = 0;
  std::string text;  ///< As written.
  Status status = Status::ok;
  std::string file;    ///< The file or folder it is tied to: the likeliest if ambiguous, the former one if stale.
  std::string symbol;  ///< Qualified; empty for a path.
  std::string now;     ///< A stale anchor's successor, as `path` or `path#Symbol`.
  SymbolId id;         ///< In this run's graph, if it is tied to a symbol that the graph has.
};

}  // namespace pmm
