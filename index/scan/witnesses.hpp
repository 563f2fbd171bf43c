// The evidence that tells cheaply whether a listing still holds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/stamp.hpp"
#include "support/deadline.hpp"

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

  static Hash digest_of_rules(const char* path);
  static Hash digest_of_index(const std::optional<std::string>& tracked);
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

}  // namespace pmm
