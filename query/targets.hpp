// From the words of a command line to the files and symbols that they name, or to what may have been meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"

namespace pmm {

/// The path from the root of a file or folder of the tree, written from the current folder, from the root or in full.
/// A file may also be written as the end of its path, if no other file's ends so.
std::optional<std::string> find_path(Project& project, std::string_view written);

/// A word that names nothing.
struct Unknown {
  std::string word;
  std::vector<std::string> suggestions;  ///< Best first.
  std::string_view sought;

  static Unknown symbol(const Graph& graph, std::string_view spelling);
  static Unknown path(const Tree& tree, std::string_view written, std::string_view sought = "file");

  /// Names the word, and what may have been meant.
  std::string message() const;
};

/// What the words of `FILE|SYMBOL…` stand for. A folder stands for its source files.
struct Targets {
  std::vector<std::string> paths;
  std::vector<SymbolId> symbols;
  std::vector<Unknown> unknown;
};

Targets find_targets(Project& project, std::span<const std::string> words);

}  // namespace pmm
