// Which files a workspace holds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/scan/witnesses.hpp"
#include "index/tree.hpp"

namespace pmm {

struct ListedFile {
  std::string path;
  bool regular = false;  ///< Or else a link.
  bool excluded = false;
};

struct Listing {
  std::vector<ListedFile> files;          ///< Sorted.
  std::vector<std::string> repositories;  ///< Sorted.
  Witnesses witnesses;
};

/// Reads the folders itself, and asks git only what is tracked and what is ignored. `root` is the workspace's, open.
Listing list_files(const Workspace& workspace, int root, const ScanOptions& options, const ScanTime& time);

}  // namespace pmm
