// A ranked overview of a project or of one folder.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct RankedSymbol {
  SymbolId id;
  float score = 0;  ///< The first of a ranking has 1.
};

struct MapRequest {
  std::string folder;  ///< Empty for the whole project.
  /// Symbols, files or words, towards which the ranking leans.
  std::vector<std::string> mentioned;
  std::size_t definitions = 200;  ///< How many to rank.
};

/// The definitions that the rest of the code leans on most, by PageRank, best first.
std::vector<RankedSymbol> key_definitions(Project& project, const MapRequest& request);

struct Share {
  std::string name;  ///< Of a language or a folder.
  std::uint32_t files = 0;
  std::uint32_t lines = 0;
  std::vector<FileId> members;  ///< Of a folder.
};

struct Map {
  std::string project;
  std::uint32_t files = 0;
  std::uint32_t lines = 0;
  std::vector<Share> languages;     ///< Largest first.
  std::vector<std::string> stack;   ///< The languages, then the build tools and frameworks that manifests name.
  std::vector<Share> folders;       ///< The product's first, then by size. `a/*` is what lies directly in `a/`.
  std::vector<FileId> entry_files;  ///< Where programs start, the likeliest first.
  std::vector<FileId> route_files;  ///< Those whose outlines have routes, tests aside.
  std::vector<RankedSymbol> definitions;
};

Map map_of(Project& project, const MapRequest& request);
/// One file's outline: its definitions in source order, all with the score 1.
Map map_of(Project& project, FileId file);

/// Uses of one part of the code by another, both given by their place in a list.
struct Traffic {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t count = 0;
};

/// Between the folders of a map, the heaviest first.
std::vector<Traffic> traffic_between(const Graph& graph, const std::vector<Share>& folders);

}  // namespace pmm
