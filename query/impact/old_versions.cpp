#include "query/impact/old_versions.hpp"

#include <set>
#include <vector>

#include "support/git.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// Takes `A`, `A..` and `A...`, the last two also with `HEAD` after them. Empty if there is no such commit.
std::string commit_meant(const Git& git, std::string_view revision) {
  if (revision.ends_with("..HEAD")) revision.remove_suffix(4);
  const bool fork_point = revision.ends_with("...");
  if (revision.ends_with("..")) revision.remove_suffix(fork_point ? 3 : 2);
  const std::string commit = git.commit_of(revision);
  return fork_point && !commit.empty() ? git.line({"merge-base", commit, "HEAD"}) : commit;
}

void add_new_files(const Git& git, std::string_view repository, const Git::Words& listing, OldVersions& versions) {
  const std::string paths = git.run(listing);
  for (const std::string_view path : split(paths, '\0'))
    if (!path.ends_with('/')) versions[child_of(repository, path)];
}

void add_tracked_files(const Git& git, std::string_view repository, const std::string& commit, OldVersions& versions) {
  const std::string raw = git.run({"diff-index", "--raw", "-z", "--ignore-submodules=dirty", commit, "--"});
  if (raw.empty()) return;
  // That also lists the files that were only touched.
  std::set<std::string> differing = git.modified_files();
  const std::string staged = git.run({"diff-index", "--cached", "--name-only", "-z", commit, "--"});
  for (const std::string_view path : split(staged, '\0')) differing.emplace(path);

  std::vector<std::string> blobs;
  std::vector<std::optional<std::string>*> texts;
  read_raw_differences(raw, [&](const RawDifference& file) {
    if (!differing.contains(std::string(file.path))) return;
    std::optional<std::string>& text = versions[child_of(repository, file.path)];
    if (!file.old_mode.starts_with("100") || language_of(file.path).empty()) return;
    blobs.emplace_back(file.old_blob);
    texts.push_back(&text);
  });
  git.read_blobs(blobs, SIZE_MAX, [&](std::size_t place, std::string_view bytes) { *texts[place] = bytes; });
  if (std::ranges::any_of(texts, [](const auto* text) { return !*text; }))
    fail("this clone lacks files of commit {0:.12}: `git diff --stat {0:.12}` fetches them", commit);
}

}  // namespace

OldVersions old_versions(Project& project, std::string_view revision) {
  const std::span<const std::string> repositories = project.tree().repositories();
  if (repositories.empty()) fail("--diff needs a git repository: name the changed files instead");
  OldVersions versions;
  bool known = revision == "HEAD";  // Before the first commit, everything is new.
  for (const std::string& repository : repositories) {
    const Git git(project.root() / repository, project.options().deadline);
    std::string commit = commit_meant(git, revision);
    known = known || !commit.empty();
    if (commit.empty()) commit = git.commit_of("HEAD");
    add_new_files(git, repository, {"ls-files", "-z", "--others", "--exclude-standard"}, versions);
    if (commit.empty()) {
      add_new_files(git, repository, {"ls-files", "-z", "--cached"}, versions);
    } else {
      add_tracked_files(git.without_filters(), repository, commit, versions);
    }
  }
  if (!known) fail("--diff {}: no such revision (give one commit, or A... for where HEAD left A)", revision);
  return versions;
}

}  // namespace pmm
