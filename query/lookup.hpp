// From the spelling of a symbol to the symbols that it means, and back.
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

/// The same, but a spelling that names nothing is then tried as a glob.
std::vector<SymbolId> find_or_match_symbols(const Graph& graph, std::string_view spelling);
/// Whether it has `*`, `?` or `[` in it.
bool is_glob(std::string_view spelling);
std::vector<SymbolId> match_symbols(const Graph& graph, std::string_view glob);

/// The `name` of any such spelling.
std::string_view last_name_of(std::string_view spelling);

/// The source files in a folder and below it.
std::span<const FileId> files_below(const Graph& graph, std::string_view folder);
/// Every symbol that a file defines, without the file itself.
std::vector<SymbolId> symbols_of(const Graph& graph, FileId file);

/// `path#Type.name`, which `find_symbols` reads back; for a file, its path.
std::string spell(const Graph& graph, SymbolId id);

}  // namespace pmm
