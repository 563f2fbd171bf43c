// A ranked overview of a project or of one folder.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/map/key_definitions.hpp"

namespace pmm {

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

/// Where the file's program starts; the file itself if no function is marked.
SymbolId entry_of(const Graph& graph, FileId file);

/// Uses of one part of the code by another, both given by their place in a list.
struct Traffic {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t count = 0;
};

/// Between the folders of a map, the heaviest first.
std::vector<Traffic> traffic_between(const Graph& graph, const std::vector<Share>& folders);

}  // namespace pmm
