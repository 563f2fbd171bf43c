// One git repository of the project.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "index/project.hpp"
#include "support/git.hpp"

namespace pmm {

/// Larger files are never read as evidence about a note.
constexpr std::size_t kMaxEvidenceBytes = 2 << 20;

class Repository {
 public:
  /// `folder` is its top, from the root.
  Repository(const Project& project, std::string_view folder);
  /// The one that a commit made from here would go to, reading the index that git gave its hook.
  static Repository being_committed(Project& project);

  const std::string& folder() const { return folder_; }
  const Git& git() const { return git_; }
  /// A blob by its id, or by `REVISION:PATH`.
  std::optional<std::string> read(const std::string& name) const;

  bool is_partial_clone() const;
  bool is_merging() const;
  /// Changes when a shallow clone is deepened, which changes its past but not its head.
  Hash depth() const;

 private:
  std::string folder_;
  Git git_;
  std::optional<Checkout> checkout_;
};

}  // namespace pmm
