// Dependencies between files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/graph.hpp"

namespace pmm {

/// The resolved edges from one file to another.
struct Dependency {
  FileId from = kNoFile;
  FileId to = kNoFile;
  std::uint32_t line = 0;         ///< Of the first edge, which is usually the import.
  std::uint32_t count = 0;        ///< Of edges.
  std::vector<SymbolId> symbols;  ///< Those of `to` that are used, the most used first. None for a bare import.
};

/// What the file uses of other files, by path.
std::vector<Dependency> dependencies_of(const Graph& graph, FileId file);
/// What other files use of this one, by path.
std::vector<Dependency> dependencies_on(const Graph& graph, FileId file);

}  // namespace pmm
