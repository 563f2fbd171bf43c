// What git tracks and ignores. Every pattern is matched by git itself.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/workspace.hpp"

namespace pmm {

/// The paths in git's index below `folder`, sorted and each ended by NUL; nothing if git refuses the repository.
std::optional<std::string> tracked_paths(const fs::path& folder, const Deadline& deadline);

/// The files outside the working tree that decide what git ignores in it, whether they exist or not.
std::vector<fs::path> rule_files(const fs::path& folder, const std::optional<Checkout>& checkout,
                                 const Deadline& deadline);

class IgnoreRules {
 public:
  /// Those of the repository around `folder`.
  static IgnoreRules of_repository(fs::path folder);
  /// For a folder outside git: its `.gitignore` files, the user's own rules, and what no project means as its source.
  static IgnoreRules of_plain_folder(fs::path folder);
  /// These lines of a `.gitignore`, and nothing else.
  static IgnoreRules of_patterns(std::string_view lines);

  /// For each path, relative to the folder, whether it or a folder above it is ignored.
  std::vector<bool> match(std::span<const std::string_view> paths, const Deadline& deadline) const;

 private:
  class Scratch;

  fs::path folder_;
  std::vector<std::string> git_options_;
  std::shared_ptr<Scratch> scratch_;
};

}  // namespace pmm
