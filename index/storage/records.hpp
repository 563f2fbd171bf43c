// How the graph is laid out in its store: one table of files, a few records for each file, and four inverted lists.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/resolver.hpp"
#include "index/graph.hpp"
#include "index/storage/postings.hpp"
#include "index/store.hpp"

namespace pmm {

struct FileTable {
  struct Row {
    Span path;       ///< In `paths`; empty if the id is free.
    Hash stamp = 0;  ///< See `TreeFile::stamp`.
    Hash content = 0;
    std::uint32_t lines = 0;
    std::uint32_t symbols = 0;
    std::uint32_t edges = 0;
    Skip skipped = Skip::none;
    std::uint8_t flags = 0;
    bool is_source = false;  ///< Neither a manifest nor a prelude.
    std::uint8_t padding = 0;
  };

  Hash tree_stamp = 0;
  Hash graph_stamp = 0;
  std::uint32_t bucket_bits = 0;  ///< Of the inverted lists.
  std::string paths;
  std::vector<Row> rows;      ///< By id.
  std::vector<FileId> order;  ///< By path.

  std::string_view path(FileId id) const { return rows[id].path.in(paths); }

  /// Nothing if the store holds no graph.
  static std::optional<FileTable> load(const Store& store);
  void save(Store& store) const;

  static void fields(auto& self, auto& io) {
    io(self.tree_stamp, self.graph_stamp, self.bucket_bits, self.paths, self.rows, self.order);
  }
};

class Records : public Program {
 public:
  Records(Store& store, FileTable table);

  FileTable table;
  std::size_t parsed = 0;
  Postings by_shared_key;
  Postings by_name;
  Postings by_watched_key;
  Postings by_target;  ///< See `target_key`.

  std::array<Postings*, 4> lists() { return {&by_shared_key, &by_name, &by_watched_key, &by_target}; }

  /// Needed once `table.order` has changed.
  void renumber();
  /// A file's place in path order.
  std::uint32_t rank(FileId id) const { return ranks_[id]; }
  void sort_by_path(std::vector<FileId>& files) const;

  std::vector<FileId> sharers(Key key) const override;
  std::optional<FileId> find(std::string_view path) const override;
  File load(FileId id) const override;

  Outline outline(FileId id) const;
  std::string_view names(FileId id) const;
  void save(FileId id, Extraction extraction);

  std::vector<Edge> edges(FileId id) const;
  std::vector<Usage> usages(FileId id) const;
  std::vector<std::string> external_imports(FileId id) const;
  std::vector<ShortKey> watched(FileId id) const;
  void save(FileId id, const Links& links);

  void erase(FileId id);

 private:
  std::string_view get(char series, FileId id) const;

  Store& store_;
  std::vector<std::uint32_t> ranks_;
};

/// What `by_target` has for the files with an edge to a symbol, or with a possible call to a name.
constexpr ShortKey target_key(SymbolId target) { return shorten(combine(5, target.bits())); }
/// What it has for the other files with any edge into a file.
constexpr ShortKey target_key(FileId target) { return shorten(combine(6, target)); }

}  // namespace pmm
