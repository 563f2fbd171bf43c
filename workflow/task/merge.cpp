#include "workflow/task/merge.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "workflow/gate/checks.hpp"
#include "workflow/task/branches.hpp"
#include "workflow/task/github.hpp"
#include "workflow/task/planning.hpp"
#include "workflow/task/repository_lock.hpp"
#include "workflow/task/worker.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

/// Under the step's lock. Refuses unless the tip of the branch is the commit that passed.
Task verified_task(const TaskBook& book, const fs::path& folder, std::string_view id) {
  Task task = book.get(id);
  task.require(TaskStep::merge);
  const std::string& branch = task.place.value().branch;
  const std::string& passed = task.report.value().commit;
  if (const std::string tip = tip_of(folder, branch); !tip.empty() && tip != passed)
    refuse("{} passed the gate at {}, but {} is now at {}: run `pmm task verify {}`", task.id, abbreviated(passed),
           branch, abbreviated(tip), task.id);
  return task;
}

[[noreturn]] void refuse_merge(const Task& task, const std::string& head, std::string_view why) {
  const TaskPlace& place = task.place.value();
  refuse("{} {}\nNothing was changed. In {}, run `git merge {}`, mend it, commit, and run `pmm task verify {}`",
         task.id, why, place.worktree.native(), shell_quote(place.into.empty() ? head : place.into), task.id);
}

std::string merge_commit(const fs::path& folder, const Task& task, const std::string& head, const std::string& commit) {
  const Git git = Git::online(folder);
  const Finished merged =
      git.attempt({"merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", head, commit});
  const std::vector<std::string_view> fields = split(merged.out, '\0');
  if (fields.empty()) fail("git merge-tree, which needs git 2.38, failed: {}", one_line(merged.err, 200));
  if (!merged.ok()) refuse_merge(task, head, "conflicts in " + some_of({fields.begin() + 1, fields.end()}));
  std::vector<std::string> command{"commit-tree", "-p", head, "-p", commit, std::string(fields[0])};
  if (git.line({"config", "--bool", "commit.gpgSign"}) == "true") command.emplace_back("-S");
  return std::string(trim(git.run(command, formatted("Merge {}: {}\n", task.id, task.title))));
}

/// Git merges without complaint one side that removes a symbol and another that starts to use it.
std::vector<std::string> uses_of_removed(Project& project, const Task& task, const std::string& head,
                                         const std::string& merge) {
  const TrialCheckout trial(project.workspace(), task.place.value(), merge);
  Project merged = open_worktree(project, {.worktree = trial.folder()});
  const Diff ours = diff_against(merged, head);
  std::vector<Leftover> leftovers = find_leftovers(merged, ours.changes);
  for (Leftover& leftover : find_leftovers(merged, diff_against(merged, task.report.value().commit).changes))
    if (std::binary_search(ours.paths.begin(), ours.paths.end(), merged.graph().path(leftover.from.file)))
      leftovers.push_back(std::move(leftover));
  std::vector<std::string> uses;
  for (const Leftover& leftover : leftovers)
    if (leftover.certain) uses.push_back(describe(merged.graph(), leftover));
  return uses;
}

void advance(Project& project, const Task& task, const fs::path& folder) {
  const std::string& commit = task.report.value().commit;
  const std::string head = [&] {
    const RepositoryLock lock(project.workspace());  // The git of a merge that was killed may still be at work.
    return Git(folder).commit_of("HEAD");
  }();
  if (is_ancestor(folder, commit, head)) return;
  std::string merge = commit;
  if (!is_ancestor(folder, head, commit)) {
    merge = merge_commit(folder, task, head, commit);
    if (const std::vector<std::string> uses = uses_of_removed(project, task, head, merge); !uses.empty())
      refuse_merge(task, head, "and what was merged since would break each other: " + some_of(uses));
  }
  const Finished moved = RepositoryLock(project.workspace())
                             .attempt(folder, {"merge", "-q", "--ff-only", "--no-squash", "--no-autostash",
                                               "--no-overwrite-ignore", merge});
  if (!moved.ok())
    refuse("{} was not merged, and nothing was changed in {}: {}", task.id, folder.native(), one_line(moved.err, 600));
}

Task open_rework(const TaskBook& book, const Task& task, const GateCheck& check) {
  for (Task& other : book.all().tasks)  // A kill may have come between opening it and logging the merge.
    if (other.rework_of == task.id) return std::move(other);
  return book.create(
      {{"title", formatted("Rework {}: {}", task.id, task.title)},
       {"goal", formatted("After {} was merged, {}:\n{}", task.id, check.summary, joined(check.details, "\n"))},
       {"sprint", task.sprint},
       {"tier", task.tier},
       {"rework_of", task.id},
       {"targets", task.plan.targets},
       {"criteria", Json::array({"The post-merge check passes"})}});
}

}  // namespace

MergeResult merge_task(Project& project, std::string_view id) {
  require_outside_worker("merge");
  const Workspace& workspace = project.workspace();
  const TaskBook book(workspace);
  const FileLock step = book.lock_step(book.get(id));
  const Task task = verified_task(book, project.root(), id);
  const TaskPlace& place = task.place.value();
  const std::optional<fs::path> folder = place.into.empty() ? place.origin : checkout_of(project.root(), place.into);
  if (!folder) refuse("{} merges into {}, which is not checked out: switch to it", task.id, place.into);

  MergeResult result;
  {
    const FileLock one_at_a_time(workspace.state_folder / "merge.lock", Deadline(std::chrono::hours(1)));
    const Settings settings = settings_at(*folder, task.report.value().base);
    const CommandRunner runner(book, task, settings, *folder);
    const bool has_check = !settings.list("task.post_merge").empty();  // A wrong value fails before the merge.
    advance(project, verified_task(book, *folder, id), *folder);
    Json event{{"event", "merged"}, {"commit", Git(*folder).commit_of("HEAD")}};
    if (has_check) result.post_merge = runner.run_setting("post_merge");
    if (result.post_merge && result.post_merge->failed()) {
      result.rework = open_rework(book, task, *result.post_merge);
      event["rework"] = result.rework->id;
    }
    result.task = book.append(id, event);
  }
  result.task = await_worker(book, result.task);
  result.remarks = clean_up(book, workspace, result.task);
  return result;
}

MergeResult propose_task(Project& project, std::string_view id) {
  require_outside_worker("merge");
  const TaskBook book(project.workspace());
  const FileLock step = book.lock_step(book.get(id));
  const std::string url = open_pull_request(project.root(), verified_task(book, project.root(), id));
  MergeResult result;
  result.task = book.take(id, TaskStep::merge, {{"event", "proposed"}, {"url", url}});
  return result;
}

}  // namespace pmm
