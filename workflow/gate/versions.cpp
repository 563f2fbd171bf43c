#include "workflow/gate/versions.hpp"

#include "support/git.hpp"

namespace pmm {
namespace {

/// Reads the blobs themselves, so that no attribute can hide a file from the gate by calling it binary.
std::vector<FileVersions> versions_in(const fs::path& folder, Git::Words command) {
  command.insert(command.begin() + 1,
                 {"--raw", "-z", "--no-abbrev", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"});
  const Git git = Git::online(folder);
  std::vector<FileVersions> files;
  std::vector<std::string> blobs;  // Two for each file.
  read_raw_differences(git.run(command), [&](const RawDifference& difference) {
    files.push_back({.path = std::string(difference.path),
                     .old_path = std::string(difference.status == 'A' ? "" : difference.old_path),
                     .deleted = difference.status == 'D'});
    blobs.emplace_back(difference.old_blob);
    blobs.emplace_back(difference.new_blob);
  });
  git.read_blobs(blobs, SIZE_MAX, [&](std::size_t place, std::string_view bytes) {
    FileVersions& file = files[place / 2];
    (place % 2 == 0 ? file.before : file.after) = bytes;
  });
  return files;
}

}  // namespace

std::vector<FileVersions> versions_between(const fs::path& folder, const std::string& base, const std::string& commit) {
  return versions_in(folder, {"diff-tree", "-r", base, commit});
}

std::vector<FileVersions> versions_along(const fs::path& folder, const std::string& base, const std::string& commit) {
  return versions_in(folder, {"log", "--format=", "--no-show-signature", base + ".." + commit});
}

}  // namespace pmm
