// What differs between a revision and the working tree, symbol by symbol.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct Change {
  enum class Type : std::uint8_t { named, added, modified, deleted };  ///< `named`: given as a target.

  Type type = Type::named;
  std::string path;
  std::string symbol;  ///< Qualified. Empty for a whole file, or for its code outside any definition.
  Kind kind = Kind::file;
  std::uint32_t line = 0;      ///< For a deleted symbol, in the old file.
  std::optional<SymbolId> id;  ///< Nothing if it was deleted, or is no source file.

  /// `path#Type.name`, or the path.
  std::string spelling() const { return symbol.empty() ? path : path + "#" + symbol; }
};
std::string_view to_string(Change::Type type);

struct Diff {
  std::vector<std::string> paths;  ///< Every file that differs, sorted. A rename is a deletion and an addition.
  std::vector<Change> changes;     ///< A change to comments or blank lines alone is none.
};

/// Staged, unstaged and untracked changes alike, in every repository of the workspace. `A...` stands for the commit
/// at which HEAD left A. Fails if no repository knows the revision.
Diff diff_against(Project& project, std::string_view revision);

}  // namespace pmm
