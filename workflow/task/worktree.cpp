#include "workflow/task/worktree.hpp"

#include "support/ascii.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workflow/task/branches.hpp"
#include "workflow/task/loose.hpp"
#include "workflow/task/repository_lock.hpp"
#include "workflow/task/runner.hpp"

namespace pmm {
namespace {

/// `-round-totals`: whole words, up to about 25 bytes.
std::string slug_of(std::string_view title) {
  std::string slug = "-";
  for (const char letter : lower(title)) {
    if (is_letter(letter) || is_digit(letter)) {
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
  std::string stem = "pmm/" + task.id + slug_of(task.title);
  if (stem.ends_with('-')) stem.pop_back();
  std::string name = stem;
  for (int copy = 2; !tip_of(folder, name).empty(); ++copy) name = formatted("{}-{}", stem, copy);
  return name;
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
  if (!checkout && fs::exists(place.worktree / ".git"))
    Git(workspace.root).attempt({"worktree", "repair", place.worktree});
}

/// Why the worktree must stay; empty if it has been removed.
std::string remove_worktree(const Workspace& workspace, const Task& task, const TaskPlace& place) {
  const fs::path& repository = workspace.checkout.value().common_folder;
  if (has_worktree(place)) {
    if (branch_at(place.worktree) != place.branch) return "it is no longer on the task's branch";
    const Loose loose = Loose::in(place.worktree);
    const std::vector<std::string> work = loose.unsaved(task);
    if (!work.empty()) return "it holds unsaved work: " + some_of(work);
    for (const std::string& cache : loose.untracked) fs::remove(place.worktree / cache);
  }
  const RepositoryLock lock(workspace);
  const Finished removed = lock.attempt(repository, {"worktree", "remove", place.worktree});
  return fs::exists(place.worktree) ? one_line(removed.err) : "";
}

}  // namespace

TaskPlace choose_place(const Workspace& workspace, const Task& task) {
  if (!workspace.checkout || workspace.checkout->folder != workspace.root)
    refuse("a task needs a branch, and {} is not the top of a git repository: keep the task in one, with --root",
           workspace.root.native());
  const fs::path& root = workspace.root;
  TaskPlace place{.base = Git(root).commit_of("HEAD"), .into = branch_at(root), .origin = root};
  if (place.base.empty()) refuse("a task starts from HEAD, and this repository has no commit yet");
  place.branch = branch_name(root, task);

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
    lock.run(place.worktree, {"reset", "-q", fs::exists(partial->git_folder / "locked") ? "--hard" : "--mixed"});
    lock.attempt(repository, {"worktree", "unlock", place.worktree});
    return task;
  }
  make_room_for(place.worktree);
  if (tip_of(repository, place.branch).empty())
    lock.run(repository, {"branch", "--no-track", place.branch, place.base});
  if (const std::optional<fs::path> other = checkout_of(repository, place.branch); other && other != place.worktree)
    refuse("{} is checked out in {}: switch that to another branch", place.branch, other->native());
  // Forced twice, it takes over the record of a worktree that was deleted by hand. It never overwrites a file.
  lock.run(repository, {"worktree", "add", "-q", "-f", "-f", place.worktree, place.branch});
  return task;
}

Task prepare(const TaskBook& book, const Workspace& workspace, Task task, const Settings& settings) {
  task = check_out(book, workspace, std::move(task));
  if (task.prepared) return task;
  Json event{{"event", "prepared"}};
  if (!settings.list("task.setup").empty()) {
    const fs::path& worktree = task.place.value().worktree;
    const Loose before = Loose::in(worktree);
    const GateCheck setup = CommandRunner(book, task, settings, worktree).run_setting("setup");
    if (setup.failed())
      refuse("the setup of {} failed, and `pmm task start {}` tries it again: {}\n{}", task.id, task.id, setup.summary,
             joined(setup.details, "\n"));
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
  lock.run(workspace_.root, {"worktree", "add", "-q", "-f", "-f", "--detach", folder_, commit});
}

TrialCheckout::~TrialCheckout() {
  try {
    remove();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next trial removes it.
  }
}

void TrialCheckout::remove() const {
  const RepositoryLock lock(workspace_);
  lock.attempt(workspace_.root, {"worktree", "remove", "-f", "-f", folder_});
}

std::vector<std::string> clean_up(const TaskBook& book, const Workspace& workspace, const Task& task) {
  if (!task.place) return {};
  const TaskPlace& place = *task.place;
  const fs::path& repository = workspace.checkout.value().common_folder;
  const std::string why =
      book.get(task.id).worker_alive ? "its worker has not stopped yet" : remove_worktree(workspace, task, place);
  if (!why.empty()) return {formatted("Kept {} and the branch {}: {}", place.worktree.native(), place.branch, why)};

  const std::string tip = tip_of(repository, place.branch);
  if (tip.empty()) return {};
  if (!is_ancestor(repository, tip, parent_tip(repository, place)))
    return {formatted("Kept the branch {}: it has commits that are not merged", place.branch)};
  const Finished deleted = RepositoryLock(workspace).attempt(repository, {"branch", "-q", "-D", place.branch});
  if (!deleted.ok()) return {formatted("Kept the branch {}: {}", place.branch, one_line(deleted.err))};
  return {};
}

}  // namespace pmm
