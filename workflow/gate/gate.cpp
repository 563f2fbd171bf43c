#include "workflow/gate/gate.hpp"

#include "support/text.hpp"
#include "workflow/gate/checks.hpp"
#include "workflow/task/branches.hpp"
#include "workflow/task/loose.hpp"
#include "workflow/task/work.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

/// The commit to judge.
std::string committed_work(const Task& task, const TaskPlace& place, const Loose& loose) {
  if (branch_at(place.worktree) != place.branch)
    refuse("{} is not on the branch {}: switch back to it", place.worktree.native(), place.branch);
  if (const std::vector<std::string> paths = loose.uncommitted(task); !paths.empty())
    refuse("the gate judges a commit, and {} has uncommitted work: {}. Commit or remove it", place.worktree.native(),
           some_of(paths));
  return tip_of(place.worktree, place.branch);
}

GateReport judge(const TaskBook& book, const Submission& work) {
  // The graph is read before any command can write into the worktree.
  const CheckResult checked = check(work.project, {.base = work.base});
  const std::vector<GateCheck> readings{check_scope(work),    check_callers(work), check_anchors(checked),
                                        check_rules(checked), check_secrets(work), check_commands(work)};
  const CommandRunner runner(book, work.task, work.settings, work.project.root());
  GateReport report{.commit = work.commit, .base = work.base, .checks = {check_tests(work, runner)}};
  for (const std::string_view name : kGateCommands) report.checks.push_back(runner.run_setting(name));
  report.checks.append_range(readings);
  return report;
}

}  // namespace

Task verify_task(Project& project, std::string_view id, const std::optional<std::string>& cause) {
  const TaskBook book(project.workspace());
  const FileLock step = book.lock_step(book.get(id));
  Task task = book.get(id);
  task.require(TaskStep::verify);
  Json retry{{"event", "retried"}};
  retry.update(climb_ladder(task, cause, "verify"));

  const TaskPlace place = task.place.value();
  const std::string base = fork_point(project.root(), place);
  const Settings settings = settings_at(project.root(), base);
  task = prepare(book, project.workspace(), std::move(task), settings);
  const Loose before = Loose::in(place.worktree);
  const std::vector<std::string> edited = edited_by_products(task);
  const std::string commit = committed_work(task, place, before);
  std::vector<FileVersions> files = versions_between(place.worktree, base, commit);
  if (files.empty()) refuse("{} changes nothing: there is no work on {} to verify", task.id, place.branch);

  if (task.attempt_over) task = book.take(id, TaskStep::verify, retry);

  Project worktree = open_worktree(project, place);
  worktree.use_settings(settings);
  GateReport report = judge(book, {worktree, task, settings, base, commit, std::move(files),
                                   impact_of(worktree, diff_against(worktree, base))});

  const Loose after = Loose::in(place.worktree);
  std::vector<std::string> moved = after.modified;
  if (tip_of(place.worktree, place.branch) != commit) moved.push_back(place.branch);
  if (!moved.empty())
    report.checks.push_back(
        check_of("steady", std::move(moved), "change", "while the gate ran, which therefore did not test this commit"));
  Json verdict{{"event", "judged"}, {"by_products", after.made_since(before)}, {"edited", edited}};
  verdict.update(report.to_json());
  return book.take(id, TaskStep::verify, verdict);
}

}  // namespace pmm
