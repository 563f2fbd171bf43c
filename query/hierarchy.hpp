// What a symbol is part of, and what it extends or overrides.
#pragma once

#include <optional>
#include <vector>

#include "index/graph.hpp"

namespace pmm {

/// Whether `inner` is `outer` or is defined inside it.
bool encloses(const Graph& graph, SymbolId outer, SymbolId inner);
/// The types that a type extends or implements, nearest first.
std::vector<SymbolId> bases_of(const Graph& graph, SymbolId type);
/// The methods that this one overrides or implements, at any distance.
std::vector<SymbolId> overridden_by(const Graph& graph, SymbolId method);
/// The constructors that a type declares.
std::vector<SymbolId> constructors_of(const Graph& graph, SymbolId type);
/// The types that extend this one directly, or the methods that override this one.
std::vector<SymbolId> heirs_of(const Graph& graph, SymbolId id);
/// The type that a member belongs to, also if it is defined in an extension or outside the type's body.
std::optional<SymbolId> owner_of(const Graph& graph, SymbolId member);

}  // namespace pmm
