// From what a person writes to the symbols and files it means.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"

namespace pmm {

/// The symbols written as `name`, `Type.name`, `Type::name`, `pkg.mod.name` or `path#Type.name`, by path and line.
/// Names match whole and with their case. A member that a type inherits is found through that type too.
std::vector<SymbolId> find_symbols(const Graph& graph, std::string_view spelling);

/// The `name` of any such spelling.
std::string_view last_name_of(std::string_view spelling);

bool is_glob(std::string_view spelling);
/// The same for a spelling with `*`, `?` or `[…]` in it.
std::vector<SymbolId> match_symbols(const Graph& graph, std::string_view glob);

/// The source files in a folder and below it.
std::span<const FileId> files_below(const Graph& graph, std::string_view folder);
/// Every symbol that a file defines, without the file itself.
std::vector<SymbolId> symbols_of(const Graph& graph, FileId file);

/// `path#Type.name`, which `find_symbols` reads back; for a file, its path.
std::string spell(const Graph& graph, SymbolId id);

/// A symbol, with the prototypes and overload signatures that announce it.
struct Definition {
  SymbolId id;
  std::vector<SymbolId> declarations;
};

/// One entry per definition, those of the product before those of tests.
std::vector<Definition> group_definitions(const Graph& graph, std::span<const SymbolId> symbols);

/// Spellings near to an unknown one, best first.
std::vector<std::string> suggest_symbols(const Graph& graph, std::string_view spelling);
std::vector<std::string> suggest_paths(const Tree& tree, std::string_view path);

/// The path from the root of a file or folder of the tree, written from the current folder, from the root or in full.
/// A file may also be written as the end of its path, if no other file's ends so.
std::optional<std::string> find_path(Project& project, std::string_view written);

struct Unknown {
  std::string word;
  std::vector<std::string> suggestions;
  std::string_view sought = "symbol";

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
