#include "workflow/task/work.hpp"

#include "support/git.hpp"
#include "support/text.hpp"
#include "workflow/task/branches.hpp"
#include "workflow/task/planning.hpp"
#include "workflow/task/worker.hpp"
#include "workflow/task/worker_command.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

constexpr long kStallSeconds = 900;

void require_prerequisites(const TaskBook& book, const Task& task) {
  for (const std::string& id : task.after) {
    const Task earlier = book.get(id);
    if (earlier.state != TaskState::merged)
      refuse("{} waits for {}, which is {}. Merge that, or change the order with `pmm task edit {} --after ID`",
             task.id, id, to_string(earlier.state), task.id);
  }
}

/// Notes that `pmm init` has just made are among what a task would go without.
std::vector<std::string> remarks_on_origin(const TaskPlace& place) {
  const std::string status = Git::online(place.origin).run({"status", "--porcelain", "-z", "--no-renames"});
  std::vector<std::string> paths;
  for (const std::string_view entry : split(status, '\0')) paths.emplace_back(entry.substr(3));
  if (paths.empty()) return {};
  if (std::ranges::contains(paths, kSettingsFile))
    return {formatted("{} has uncommitted changes, and a task obeys only the committed file", kSettingsFile)};
  return {"The task starts from HEAD, without what is uncommitted here: " + some_of(paths, 3)};
}

Task brief_and_launch(Project& project, const TaskBook& book, const Task& task, BriefWriter write) {
  const std::string brief = write(make_brief(project, {}, task));
  return launch_worker(book, task, brief);
}

}  // namespace

Json climb_ladder(const Task& task, const std::optional<std::string>& cause, std::string_view step) {
  if (cause) return {{"cause", vetted("the root cause", *cause)}};
  if (task.hurdle() == Hurdle::root_cause)
    refuse(
        "{} has failed twice, so a third attempt needs the root cause. Find it, then run `pmm task {} {} --cause TEXT`",
        task.id, step, task.id);
  return Json::object();
}

StartResult start_task(Project& project, std::string_view id, const StartRequest& request, BriefWriter write) {
  if (request.run) require_outside_worker("launch a worker for");
  const Workspace& workspace = project.workspace();
  const TaskBook book(workspace);
  Task task = book.get(id);
  const FileLock step = book.lock_step(task);
  task = task.is_active() ? book.get(id) : await_worker(book, task);
  task.require(TaskStep::start);
  Json event{{"event", "started"}};
  event.update(climb_ladder(task, request.cause, "start"));

  StartResult result;
  const TaskPlace place = task.place ? *task.place : choose_place(workspace, task);
  if (!task.place) {
    require_prerequisites(book, task);
    event.update({{"base", place.base},
                  {"branch", place.branch},
                  {"into", place.into},
                  {"worktree", place.worktree},
                  {"origin", place.origin}});
    result.remarks = remarks_on_origin(place);
  }
  const Settings settings = settings_at(project.root(), fork_point(project.root(), place));
  {
    // The worktree's index starts as a copy of this one, which must be up to date and closed by then.
    Project here(workspace, project.options());
    here.graph();
    result.overlaps = find_overlaps(here, book.all().tasks, task.id);
    if (request.run) {
      event["worker"] = worker_command(here, settings, task);
      event["stall_seconds"] = settings.number("task.stall_seconds", kStallSeconds);
    }
  }
  // Logged before anything is made, so that after a kill the branch is known to be this task's.
  task = prepare(book, workspace, book.take(id, TaskStep::start, event), settings);
  if (!request.run) open_worktree(project, place).graph();
  result.task = request.run ? brief_and_launch(project, book, task, write) : task;
  return result;
}

StepResult pause_task(const Workspace& workspace, std::string_view id, const std::optional<std::string>& reason,
                      const std::optional<std::string>& question) {
  const TaskBook book(workspace);
  Json event{{"event", "paused"}};
  if (reason) event["reason"] = vetted("the reason", *reason);
  if (question) event["question"] = vetted("the question", *question);
  const Task task = book.take(id, TaskStep::pause, event);
  return {own_task() == task.id ? task : await_worker(book, task)};
}

StepResult resume_task(Project& project, std::string_view id, const std::optional<std::string>& answer,
                       BriefWriter write) {
  require_outside_worker("resume");
  const TaskBook book(project.workspace());
  Task task = book.get(id);
  task.require(TaskStep::resume);
  const FileLock step = book.lock_step(task);
  if (await_worker(book, task).worker_alive) refuse("the last worker of {} has not stopped yet: try again", task.id);

  Json event{{"event", "resumed"}};
  if (answer) event["answer"] = vetted("the answer", *answer);
  task = book.update(id, [&](const Task& now) {
    now.require(TaskStep::resume);
    if (now.state == TaskState::parked && !answer) refuse("{} is parked. Next: {}", now.id, now.next());
    return event;
  });
  task = check_out(book, project.workspace(), std::move(task));
  if (!task.prepared)
    return {task, {formatted("Its worktree had gone and was made again. `pmm task start {}` sets it up", task.id)}};
  if (task.worker.empty() || task.hurdle() != Hurdle::none) return {task};
  if (task.attempt_over) task = book.append(id, {{"event", "retried"}});
  return {brief_and_launch(project, book, task, write)};
}

StepResult cancel_task(const Workspace& workspace, std::string_view id, const std::optional<std::string>& reason) {
  require_outside_worker("cancel");
  const TaskBook book(workspace);
  Json event{{"event", "cancelled"}};
  if (reason) event["reason"] = vetted("the reason", *reason);
  const Task cancelled = book.take(id, TaskStep::cancel, event);
  const Task task = await_worker(book, cancelled);
  const FileLock step = book.lock_step(task, std::chrono::seconds(30));
  return {task, clean_up(book, workspace, task)};
}

}  // namespace pmm
