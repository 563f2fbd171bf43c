// Searching the history for definitions that are gone.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchors/history/history.hpp"
#include "memory/anchors/history/names.hpp"

namespace pmm::anchors {

/// A definition in the old side of a revision.
struct Former {
  Defined defined;
  const Revision* revision = nullptr;
  bool in_sql = false;  ///< A table or an index, created by a string.
};

enum class Effort {
  thorough,
  quick,  ///< A name that was never looked for is looked for in the latest changes only.
};

/// Narrows a search for a dotted name to the versions of one file.
inline std::string within_file(std::string_view symbol, std::string_view file) {
  return std::string(file).append("#.").append(symbol);
}

using Formers = std::map<std::string, std::vector<Former>, std::less<>>;

/// For each dotted name, definitions of its last part, the latest first. Each old version is searched once.
Formers find_former(const History& history, const Names& symbols, Effort effort);

}  // namespace pmm::anchors
