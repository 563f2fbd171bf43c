// The files of the working tree, as they are now.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/store.hpp"
#include "index/workspace.hpp"
#include "support/hash.hpp"

namespace pmm {

struct TreeFile {
  std::string_view path;  ///< From the root. Valid as long as the tree.
  /// For a watched file, a value that changes whenever its content may have: a file modified so lately that a
  /// second change could keep its timestamp has a new stamp at each scan. 0 for the other files.
  Hash stamp = 0;
  std::uint64_t size = 0;  ///< Of a watched file.
  bool excluded = false;   ///< By `.codegraphignore`, the settings or `--exclude`: it exists, but is not indexed.
};

struct ScanOptions {
  /// Which files get a stamp, provided they are regular, not excluded, and reached through no link.
  bool (*watched)(std::string_view path) = nullptr;
  std::vector<std::string> exclude;  ///< Patterns as in `.gitignore`.
  Deadline deadline;
};

class Tree {
 public:
  /// `memory` keeps the listing between runs, so that a scan starts git only if the set of files may have changed.
  static Tree scan(const Workspace& workspace, Store& memory, const ScanOptions& options);

  /// Every file that exists and that git does not ignore, in all repositories of the workspace, sorted by path.
  std::span<const TreeFile> files() const { return files_; }
  const TreeFile* find(std::string_view path) const;
  /// The files below a folder; none if it does not exist.
  std::span<const TreeFile> below(std::string_view folder) const;
  /// The folders that are the top of a repository or a checked-out submodule, sorted. The root is the empty one.
  std::span<const std::string> repositories() const { return repositories_; }
  /// The innermost repository that holds the path.
  std::optional<std::string_view> repository_of(std::string_view path) const;

  /// Changes when a file comes, goes or is excluded.
  Hash listing_stamp() const { return listing_stamp_; }
  /// Changes with the listing or any file's stamp.
  Hash stamp() const { return stamp_; }

 private:
  std::vector<char> paths_;
  std::vector<TreeFile> files_;
  std::vector<std::string> repositories_;
  Hash listing_stamp_ = 0;
  Hash stamp_ = 0;
};

}  // namespace pmm
