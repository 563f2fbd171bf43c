// What the edges do not say about when code runs, told from names and from the text around a reference.
#pragma once

#include "query/sources.hpp"

namespace pmm {

enum class Callers : std::uint8_t { none, tests, product };

/// Whether a method may be called from outside the project's code, on any instance of its type.
bool is_called_unseen(const Graph& graph, Sources& sources, SymbolId method, SymbolId type, Callers known);

/// The other symbols of its file that have its name in a string, as `getattr` and generated code take it.
std::vector<SymbolId> quoting(const Graph& graph, Sources& sources, SymbolId id);

/// Whether a reference to a type only annotates, casts or tests for it, and so cannot lead to an instance being made.
bool only_names_type(const Graph& graph, Sources& sources, const Edge& reference);

/// Whether an edge from a file's top level only exports its target.
bool only_exports(Sources& sources, const Edge& edge);
/// The `A` of a top-level `A.b = …` or `A[b] = …` that holds the reference, and through which alone it takes effect.
std::optional<SymbolId> assigned_to(const Graph& graph, Sources& sources, const Edge& edge);
/// Whether code at a file's top level is skipped when the file is imported.
bool is_skipped_on_import(Sources& sources, const Edge& edge);

}  // namespace pmm
