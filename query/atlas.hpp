// The whole graph in brief, for a page that draws it.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "index/graph.hpp"

namespace pmm {

/// A file, or a type, function, test or top-level value in one. What is smaller counts as part of its landmark.
struct Landmark {
  SymbolId id;
  std::uint32_t holder = 0;              ///< The landmark around it; for a file, its own number.
  std::vector<std::uint32_t> uses;       ///< The landmarks that it calls, refers to or extends.
  std::vector<std::uint32_t> overrides;  ///< The methods whose callers may reach it.
};

struct Atlas {
  std::vector<Landmark> landmarks;                          ///< By path. A file comes first, then the landmarks in it.
  std::unordered_map<SymbolId, std::uint32_t> landmark_of;  ///< Of every symbol.
};

Atlas atlas_of(const Graph& graph);

}  // namespace pmm
