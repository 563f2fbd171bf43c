// Who calls a symbol, and what it calls.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "query/lookup.hpp"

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
/// The calls made in the symbol and in those nested in it, the most certain first, then by line.
std::vector<Call> callees_of(const Graph& graph, const Definition& definition);

/// A possible call with more candidates than this says nothing about any of them, and is not listed under each.
constexpr std::size_t kMaxCandidates = 16;

/// The methods that this one overrides or implements, at any distance.
std::vector<SymbolId> overridden_by(const Graph& graph, SymbolId method);
/// The constructors that a type declares.
std::vector<SymbolId> constructors_of(const Graph& graph, SymbolId type);
/// The type that a member belongs to, also if it is defined in an extension or outside the type's body.
std::optional<SymbolId> owner_of(const Graph& graph, SymbolId member);

}  // namespace pmm
