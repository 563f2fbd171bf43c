// Which files a workspace holds, and the evidence that tells cheaply whether that is still so.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/stamp.hpp"
#include "index/tree.hpp"

namespace pmm {

/// The things that a listing was derived from. Each has a digest of what mattered in it, and a stamp that saves
/// working the digest out again. So saving a file by rename costs one folder read, and `git commit` one `git ls-files`.
class Witnesses {
 public:
  enum class Kind : std::uint32_t {
    folder,  ///< Its entries.
    rules,   ///< A file of patterns or settings, which may be absent.
    index,   ///< The paths in git's index. Its path is followed by that of the folder it was listed from.
  };
  enum class Verdict { same, restamped, changed };

  /// 0 if the stamp cannot be trusted yet. Taken before the digest, so that a change between the two is seen later.
  static Hash stamp(int root, const char* path, Kind kind, const ScanTime& time);

  void add(Kind kind, std::string_view path, Hash stamp, Hash digest);
  /// Compares all with the disk, and takes the new stamps of those that only look changed.
  Verdict verify(int root, const ScanTime& time, const Deadline& deadline);

  static void fields(auto& self, auto& io) { io(self.paths_, self.records_); }

 private:
  struct Record {
    Hash stamp;
    Hash digest;
    std::uint32_t path;  ///< Where it starts in `paths_`.
    Kind kind;
  };

  std::string paths_;  ///< Absolute or from the root, each ended by NUL.
  std::vector<Record> records_;
};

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
