// Who calls a symbol, and what it calls.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "query/definitions.hpp"

namespace pmm {

/// In falling order of certainty.
enum class How : std::uint8_t {
  direct,
  dispatch,   ///< Through an interface or a base method.
  reference,  ///< Used as a value, a type or a base.
  possible,   ///< The name is the same, and the receiver unknown.
};
std::string_view to_string(How how);

struct Call {
  SymbolId from;  ///< The enclosing symbol, in whose file `line` is.
  SymbolId to;
  std::uint32_t line = 0;
  How how = How::direct;
};

/// The most certain first, then the product before its tests, then by path and line.
/// The callers of a type include those of its constructors.
std::vector<Call> callers_of(const Graph& graph, const Definition& definition);
/// The same in two parts. A possible call stands once, however many of the definitions it could reach.
std::vector<Call> resolved_callers_of(const Graph& graph, const Definition& definition);
std::vector<Call> possible_callers_of(const Graph& graph, std::span<const Definition> definitions);
/// The calls made in the symbol and in those nested in it, the most certain first, then by line.
std::vector<Call> callees_of(const Graph& graph, const Definition& definition);

/// A possible call is listed under this many of its candidates at most, the first by path.
constexpr std::size_t kMaxCandidates = 16;

/// Whether an edge to a method may end, at run time, in one that overrides it.
bool dispatches(const Graph& graph, const Edge& edge);
}  // namespace pmm
