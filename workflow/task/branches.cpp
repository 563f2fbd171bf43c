#include "workflow/task/branches.hpp"

#include "support/git.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kHeads = "refs/heads/";

std::string reference_to(std::string_view branch) { return formatted("{}{}", kHeads, branch); }

}  // namespace

std::string branch_at(const fs::path& folder) {
  const std::string head = Git(folder).line({"symbolic-ref", "-q", "HEAD"});
  return head.starts_with(kHeads) ? head.substr(kHeads.size()) : "";
}

std::string tip_of(const fs::path& folder, std::string_view branch) {
  return Git(folder).commit_of(reference_to(branch));
}

bool is_ancestor(const fs::path& folder, const std::string& older, const std::string& newer) {
  return Git(folder).attempt({"merge-base", "--is-ancestor", older, newer}).ok();
}

std::optional<fs::path> checkout_of(const fs::path& folder, std::string_view branch) {
  const std::string listing = Git(folder).run({"worktree", "list", "--porcelain", "-z"});
  std::string_view worktree;
  for (std::string_view value : split(listing, '\0')) {
    const std::string_view key = take_until(value, ' ');
    if (key == "worktree") worktree = value;
    if (key == "branch" && value == reference_to(branch) && fs::exists(worktree)) return worktree;
  }
  return std::nullopt;
}

std::string parent_tip(const fs::path& folder, const TaskPlace& place) {
  return place.into.empty() ? Git(place.origin).commit_of("HEAD") : tip_of(folder, place.into);
}

std::string fork_point(const fs::path& folder, const TaskPlace& place) {
  const std::string fork = Git(folder).line({"merge-base", parent_tip(folder, place), reference_to(place.branch)});
  if (fork.empty() || fork == place.base) return place.base;
  // Going back behind the base would bring back older, perhaps weaker, settings.
  return is_ancestor(folder, fork, place.base) ? place.base : fork;
}

std::vector<std::string> own_commits(const fs::path& folder, const TaskPlace& place) {
  const std::string range = fork_point(folder, place) + ".." + reference_to(place.branch);
  const std::string log = Git(folder).line({"log", "--format=%h %s", "--no-show-signature", range, "--"});
  const std::vector<std::string_view> lines = split(log, '\n');
  return {lines.begin(), lines.end()};
}

Settings settings_at(const fs::path& folder, const std::string& commit) {
  const Git git = Git::online(folder);
  const std::string name(kSettingsFile);
  if (git.run({"ls-tree", commit, "--", name}).empty()) return Settings();
  return Settings(git.run({"cat-file", "blob", commit + ":" + name}));
}

}  // namespace pmm
