// The files that a task changed, before and after.
#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace pmm {

struct FileVersions {
  std::string path;
  std::string old_path;  ///< Empty if it was added.
  std::string before;
  std::string after;
  bool deleted = false;
};

/// What differs between two commits. A file that was moved is one entry.
std::vector<FileVersions> versions_between(const fs::path& folder, const std::string& base, const std::string& commit);
/// What each commit between them changed.
std::vector<FileVersions> versions_along(const fs::path& folder, const std::string& base, const std::string& commit);

}  // namespace pmm
