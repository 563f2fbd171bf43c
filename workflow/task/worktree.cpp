#include "workflow/task/worktree.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "index/stamp.hpp"
#include "support/clock.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "workflow/task/repository_lock.hpp"
#include "workflow/task/runner.hpp"

namespace pmm {
namespace {

std::string slug_of(std::string_view title) {
  std::string slug;
  for (const char letter : lower(title)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      slug += letter;
    } else if (slug.size() > 24) {
      break;
    } else if (!slug.ends_with('-')) {
      slug += '-';
    }
  }
  return slug.substr(0, 40);
}

std::string branch_name(const fs::path& folder, const Task& task) {
  std::string stem = "pmm/" + task.id + slug_of(" " + task.title);
  if (stem.ends_with('-')) stem.pop_back();
  std::string name = stem;
  for (int copy = 2; !tip_of(folder, name).empty(); ++copy) name = fmt::format("{}-{}", stem, copy);
  return name;
}

/// What tools write beside the code and can write again, in projects that forget to ignore it.
bool is_cache(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '/');
  return std::any_of(parts.begin(), parts.end(), [](std::string_view part) {
    return is_one_of(part, {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store"});
  });
}

/// Whether the file, or anything in the folder but caches, was written or moved there after the time of an event.
bool has_news(const fs::path& path, const std::string& since) {
  struct stat status {};
  if (is_cache(path.filename().native()) || ::lstat(path.c_str(), &status) != 0) return false;
  const auto is_later = [&](const timespec& time) {
    const auto span = std::chrono::microseconds(nanoseconds(time) / 1000);
    return utc_timestamp(std::chrono::system_clock::time_point(span)) > since;
  };
  const bool written = is_later(modified_at(status));
  const bool changed = is_later(changed_at(status));
  // Package managers link one file into many checkouts, which changes its status in all of them.
  if (!S_ISDIR(status.st_mode)) return changed && (written || status.st_nlink == 1);
  std::error_code unreadable;
  return (changed && !written) ||
         std::any_of(fs::directory_iterator(path, unreadable), {},
                     [&](const fs::directory_entry& entry) { return has_news(entry.path(), since); });
}

/// Made by a configured command, and untouched since the last one ran.
bool is_by_product(const Task& task, const std::string& path) {
  const auto run = std::find_if(task.log.rbegin(), task.log.rend(), [](const Json& event) {
    return is_one_of(event.value("event", ""), {"prepared", "judged"});
  });
  return task.by_products.contains(path) && run != task.log.rend() &&
         !has_news(task.place.value().worktree / path, run->value("at", ""));
}

void require_no_link(const fs::path& worktree) {
  if (real_path_inside(worktree.parent_path().parent_path(), worktree) != worktree)
    refuse("{} is reached through a link: remove the link", worktree.native());
}

void make_room_for(const fs::path& worktree) {
  require_no_link(worktree);
  const fs::path ignore = worktree.parent_path() / ".gitignore";
  if (!fs::exists(fs::symlink_status(ignore))) replace_file(ignore, "/*\n");
}

/// A worktree knows its repository by an absolute path, which a move breaks and a copy leaves on the original.
void reconnect(const Workspace& workspace, const TaskPlace& place) {
  const fs::path& repository = workspace.checkout.value().common_folder;
  const std::optional<Checkout> checkout = Checkout::at(place.worktree);
  if (checkout && checkout->common_folder != repository)
    refuse("{} is a worktree of {}, from which this repository was copied: move it away", place.worktree.native(),
           checkout->common_folder.native());
  if (!checkout && fs::exists(place.worktree / ".git")) try_git(workspace.root, {"worktree", "repair", place.worktree});
}

/// Why the worktree must stay; empty if it has been removed.
std::string remove_worktree(const Workspace& workspace, const Task& task, const TaskPlace& place) {
  const fs::path& repository = workspace.checkout.value().common_folder;
  if (has_worktree(place)) {
    if (git_line(place.worktree, {"symbolic-ref", "-q", "HEAD"}) != "refs/heads/" + place.branch)
      return "it is no longer on the task's branch";
    const Loose loose = Loose::in(place.worktree);
    std::vector<std::string> work = loose.modified;
    for (const std::string& path : loose.untracked)
      if (!is_cache(path)) work.push_back(path);
    for (const std::string& path : loose.ignored)
      if (!is_cache(path) && !is_by_product(task, path)) work.push_back(path);
    if (!work.empty()) return "it holds unsaved work: " + some_of(work);
    for (const std::string& cache : loose.untracked) fs::remove(place.worktree / cache);
  }
  const RepositoryLock lock(workspace);
  const Finished removed = lock.try_git(repository, {"worktree", "remove", place.worktree});
  return fs::exists(place.worktree) ? one_line(removed.err) : "";
}

}  // namespace

std::string git_line(const fs::path& folder, std::vector<std::string> arguments) {
  const Finished finished = try_git(folder, std::move(arguments));
  return finished.ok() ? std::string(trim(finished.out)) : "";
}

std::string tip_of(const fs::path& folder, std::string_view branch) {
  return git_line(folder, {"rev-parse", "-q", "--verify", fmt::format("refs/heads/{}", branch)});
}

bool is_ancestor(const fs::path& folder, const std::string& older, const std::string& newer) {
  return try_git(folder, {"merge-base", "--is-ancestor", older, newer}).ok();
}

std::optional<fs::path> checkout_of(const fs::path& folder, std::string_view branch) {
  const std::string listing = git(folder, {"worktree", "list", "--porcelain", "-z"});
  std::string_view worktree;
  for (const std::string_view field : split(listing, '\0')) {
    if (field.starts_with("worktree ")) worktree = field.substr(9);
    if (field == fmt::format("branch refs/heads/{}", branch) && fs::exists(worktree)) return worktree;
  }
  return std::nullopt;
}

TaskPlace choose_place(const Workspace& workspace, const Task& task) {
  if (!workspace.checkout || workspace.checkout->folder != workspace.root)
    refuse("a task needs a branch, and {} is not the top of a git repository: keep the task in one, with --root",
           workspace.root.native());
  const fs::path& root = workspace.root;
  TaskPlace place{.base = git_line(root, {"rev-parse", "-q", "--verify", "HEAD"}), .origin = root};
  if (place.base.empty()) refuse("a task starts from HEAD, and this repository has no commit yet");
  place.branch = branch_name(root, task);
  constexpr std::string_view kBranches = "refs/heads/";
  if (const std::string head = git_line(root, {"symbolic-ref", "-q", "HEAD"}); head.starts_with(kBranches))
    place.into = head.substr(kBranches.size());

  // Nested in a linked worktree, it would go when that one is removed.
  place.worktree = main_checkout(workspace).value_or(root) / kWorktreesFolder / task.id;
  require_no_link(place.worktree);
  if (fs::exists(place.worktree)) refuse("{} is in the way: move it", place.worktree.native());
  return place;
}

bool has_worktree(const TaskPlace& place) {
  // Git writes the index once the files are all there.
  const std::optional<Checkout> checkout = Checkout::at(place.worktree);
  return checkout && fs::exists(checkout->git_folder / "index");
}

Task check_out(const TaskBook& book, const Workspace& workspace, Task task) {
  const TaskPlace place = task.place.value();
  const RepositoryLock lock(workspace);
  reconnect(workspace, place);
  if (has_worktree(place)) return task;
  task = book.append(task.id, {{"event", "checked-out"}});
  const fs::path& repository = workspace.checkout.value().common_folder;
  if (const std::optional<Checkout> partial = Checkout::at(place.worktree)) {
    // Git locks a worktree while it makes it. One that a crash left so has been given to nobody.
    lock.git(place.worktree, {"reset", "-q", fs::exists(partial->git_folder / "locked") ? "--hard" : "--mixed"});
    lock.try_git(repository, {"worktree", "unlock", place.worktree});
    return task;
  }
  make_room_for(place.worktree);
  if (tip_of(repository, place.branch).empty())
    lock.git(repository, {"branch", "--no-track", place.branch, place.base});
  if (const std::optional<fs::path> other = checkout_of(repository, place.branch); other && other != place.worktree)
    refuse("{} is checked out in {}: switch that to another branch", place.branch, other->native());
  // Forced twice, it takes over the record of a worktree that was deleted by hand. It never overwrites a file.
  lock.git(repository, {"worktree", "add", "-q", "-f", "-f", place.worktree, place.branch});
  return task;
}

Task prepare(const TaskBook& book, const Workspace& workspace, Task task, const Settings& settings) {
  task = check_out(book, workspace, std::move(task));
  if (task.prepared) return task;
  Json event{{"event", "prepared"}};
  if (const std::vector<std::string> commands = settings.list("task.setup"); !commands.empty()) {
    const fs::path& worktree = task.place.value().worktree;
    const Loose before = Loose::in(worktree);
    const GateCheck setup = CommandRunner(book, task, settings, worktree).run_lines("setup", commands);
    if (setup.outcome == GateCheck::Outcome::failed)
      refuse("the setup of {} failed, and `pmm task start {}` tries it again: {}\n{}", task.id, task.id, setup.summary,
             fmt::join(setup.details, "\n"));
    event["by_products"] = Loose::in(worktree).made_since(before);
  }
  return book.append(task.id, event);
}

Project open_worktree(const Project& project, const TaskPlace& place) {
  ProjectOptions options = project.options();
  options.exclude.clear();
  return {Workspace::at(place.worktree), std::move(options)};
}

void drop_worktree_caches(const Workspace& workspace) {
  for (const Task& task : TaskBook(workspace).all().tasks)
    if (task.place && has_worktree(*task.place)) Project(Workspace::at(task.place->worktree), {}).drop_caches();
}

TrialCheckout::TrialCheckout(const Workspace& workspace, const TaskPlace& place, const std::string& commit)
    : workspace_(workspace), folder_(place.worktree.parent_path() / "trial-merge") {
  make_room_for(folder_);
  remove();
  const RepositoryLock lock(workspace_);
  lock.git(workspace_.root, {"worktree", "add", "-q", "-f", "-f", "--detach", folder_, commit});
}

TrialCheckout::~TrialCheckout() {
  try {
    remove();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next trial removes it.
  }
}

void TrialCheckout::remove() const {
  const RepositoryLock lock(workspace_);
  lock.try_git(workspace_.root, {"worktree", "remove", "-f", "-f", folder_});
}

std::string parent_tip(const fs::path& folder, const TaskPlace& place) {
  return place.into.empty() ? git_line(place.origin, {"rev-parse", "HEAD"}) : tip_of(folder, place.into);
}

std::string fork_point(const fs::path& folder, const TaskPlace& place) {
  const std::string fork = git_line(folder, {"merge-base", parent_tip(folder, place), "refs/heads/" + place.branch});
  if (fork.empty() || fork == place.base) return place.base;
  // Going back behind the base would bring back older, perhaps weaker, settings.
  return is_ancestor(folder, fork, place.base) ? place.base : fork;
}

std::vector<std::string> own_commits(const fs::path& folder, const TaskPlace& place) {
  const std::string range = fmt::format("{}..refs/heads/{}", fork_point(folder, place), place.branch);
  const std::string log = git_line(folder, {"log", "--format=%h %s", "--no-show-signature", range, "--"});
  const std::vector<std::string_view> lines = split(log, '\n');
  return {lines.begin(), lines.end()};
}

Settings settings_at(const fs::path& folder, const std::string& commit) {
  const std::string name(kSettingsFile);
  if (git(folder, {"ls-tree", commit, "--", name}).empty()) return Settings();
  return Settings(git(folder, {"cat-file", "blob", commit + ":" + name}));
}

Loose Loose::in(const fs::path& worktree) {
  Loose loose;
  const std::string status = git(worktree, {"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
                                            "--ignored=matching", "--ignore-submodules=none"});
  for (std::string_view entry : split(status, '\0')) {
    if (entry.ends_with('/')) entry.remove_suffix(1);
    (entry[0] == '?'   ? loose.untracked
     : entry[0] == '!' ? loose.ignored
                       : loose.modified)
        .emplace_back(entry.substr(3));
  }
  // `status` does not look at a file that is marked `assume-unchanged` or `skip-worktree`.
  const std::string marks = git(worktree, {"ls-files", "-v", "-z"});
  for (const std::string_view entry : split(marks, '\0'))
    if ((entry[0] == 'h' || entry[0] == 'S') && fs::exists(worktree / entry.substr(2)))
      loose.modified.emplace_back(entry.substr(2));
  return loose;
}

std::vector<std::string> Loose::made_since(const Loose& earlier) const {
  std::set<std::string> known(earlier.untracked.begin(), earlier.untracked.end());
  known.insert(earlier.ignored.begin(), earlier.ignored.end());
  std::vector<std::string> made;
  for (const std::vector<std::string>* paths : {&untracked, &ignored})
    for (const std::string& path : *paths)
      if (!known.contains(path) && !is_cache(path)) made.push_back(path);
  return made;
}

std::vector<std::string> Loose::uncommitted(const Task& task) const {
  std::vector<std::string> paths = modified;
  for (const std::string& path : untracked)
    if (!is_cache(path) && !is_by_product(task, path)) paths.push_back(path);
  return paths;
}

std::vector<std::string> edited_by_products(const Task& task) {
  std::vector<std::string> paths;
  for (const std::string& path : task.by_products)
    if (!is_by_product(task, path)) paths.push_back(path);
  return paths;
}

std::vector<std::string> clean_up(const TaskBook& book, const Workspace& workspace, const Task& task) {
  if (!task.place) return {};
  const TaskPlace& place = *task.place;
  const fs::path& repository = workspace.checkout.value().common_folder;
  const std::string why =
      book.get(task.id).worker_alive ? "its worker has not stopped yet" : remove_worktree(workspace, task, place);
  if (!why.empty()) return {fmt::format("Kept {} and the branch {}: {}", place.worktree.native(), place.branch, why)};

  const std::string tip = tip_of(repository, place.branch);
  if (tip.empty()) return {};
  if (!is_ancestor(repository, tip, parent_tip(repository, place)))
    return {fmt::format("Kept the branch {}: it has commits that are not merged", place.branch)};
  const Finished deleted = RepositoryLock(workspace).try_git(repository, {"branch", "-q", "-D", place.branch});
  if (!deleted.ok()) return {fmt::format("Kept the branch {}: {}", place.branch, one_line(deleted.err))};
  return {};
}

}  // namespace pmm
