// The call graph of the working tree. Records load on first use, so a query costs what it touches.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/edge.hpp"
#include "engine/outline.hpp"
#include "grammars/source.hpp"
#include "support/hash.hpp"

namespace pmm {

/// What is known of a source file without loading its records.
struct SourceFile {
  enum Flag : std::uint8_t { has_tests = 1, has_entry = 2, has_routes = 4, has_errors = 8 };

  std::string_view path;
  Hash content = 0;  ///< `hash_of` its bytes.
  std::uint32_t lines = 0;
  std::uint32_t symbols = 0;
  std::uint32_t edges = 0;
  Skip skipped = Skip::none;  ///< A skipped file has an outline with no definitions.
  std::uint8_t flags = 0;

  bool is(Flag flag) const { return (flags & flag) != 0; }
};

/// Whether the id stands for a file as a whole, or for its code outside any definition.
constexpr bool is_file(SymbolId id) { return id.tag == 0; }
/// Whether the edge is resolved, and more than an import.
constexpr bool is_use(const Edge& edge) {
  return edge.kind != EdgeKind::possible_call && edge.kind != EdgeKind::import;
}

/// How many uses lead from one file to a symbol of another.
struct Usage {
  SymbolId symbol;
  std::uint32_t count = 0;
};

class Records;

/// Views and references last as long as the graph. Every method is safe to call from several threads.
/// Lists of symbols and edges come sorted by path, then line.
class Graph {
 public:
  explicit Graph(std::unique_ptr<Records> records);
  ~Graph();

  /// Source files, skipped ones included, sorted by path.
  std::span<const FileId> files() const;
  /// Every id is below this, for tables indexed by file.
  FileId file_limit() const;
  const SourceFile& file(FileId id) const;
  std::string_view path(FileId id) const { return file(id).path; }
  std::optional<FileId> find_file(std::string_view path) const;

  std::string_view language(FileId id) const { return language_of(path(id)); }
  bool has_tests(FileId id) const { return file(id).is(SourceFile::has_tests); }
  void sort_by_path(std::vector<FileId>& files) const;

  const Outline& outline(FileId id) const;
  const Symbol& symbol(SymbolId id) const;
  std::string_view name(SymbolId id) const { return outline(id.file).name(symbol(id)); }
  std::string qualified(SymbolId id) const { return outline(id.file).qualified(symbol(id)); }
  /// Of the name; 1 for a file.
  std::uint32_t line(SymbolId id) const { return is_file(id) ? 1 : symbol(id).line; }
  /// The symbol around this one, or else the file.
  SymbolId parent(SymbolId id) const { return {id.file, outline(id.file).symbols[symbol(id).parent].tag}; }
  /// The symbols with exactly this unqualified name.
  std::vector<SymbolId> named(std::string_view name) const;
  /// The unqualified names of a file's symbols, for searching them all without loading outlines.
  std::vector<std::string_view> names(FileId id) const;

  /// Possible calls included.
  std::span<const Edge> edges_from(FileId id) const;
  /// Those that inherit or override, which are few.
  std::span<const Edge> ancestry_from(FileId id) const;
  /// Resolved edges only. A C or C++ call leads to the definition if the project has one, not to its prototype.
  std::vector<Edge> edges_to(SymbolId id) const;
  /// The files with a resolved edge to the symbol, unsorted, without loading their edges.
  /// Like `dependants`, it may include a rare file that has none.
  std::vector<FileId> users(SymbolId id) const;
  /// The other files with a resolved edge to any symbol of this one or to the file itself, unsorted.
  std::vector<FileId> dependants(FileId id) const;
  /// A digest of `edges_from`, for ranking the whole graph. Sorted by symbol id.
  std::vector<Usage> usages(FileId id) const;
  /// The modules that the file imports from outside the project, as written, sorted.
  std::vector<std::string> external_imports(FileId id) const;

  /// The calls on an unknown receiver that could reach the symbol.
  std::vector<Edge> possible_calls_to(SymbolId id) const;
  /// The symbols that a possible call could reach.
  std::vector<SymbolId> candidates(const Edge& possible_call) const;

  /// Changes with any indexed file's path, id or content: the key for caching what is derived from the graph.
  Hash stamp() const;
  /// How many files this process parsed to bring the graph up to date.
  std::size_t parsed() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pmm
