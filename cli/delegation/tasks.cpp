// `pmm brief` and `pmm task`.

#include <memory>

#include "cli/delegation/answers.hpp"
#include "cli/delegation/brief_view.hpp"
#include "cli/delegation/task_view.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workflow/gate/gate.hpp"
#include "workflow/task/branches.hpp"
#include "workflow/task/github.hpp"
#include "workflow/task/merge.hpp"
#include "workflow/task/planning.hpp"
#include "workflow/task/worker.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t kActivityLines = 15;

const Workspace& workspace_of(Invocation& invocation) { return invocation.project().workspace(); }

/// The task whose worktree this is.
std::string id_here(Invocation& invocation) {
  const Workspace& workspace = workspace_of(invocation);
  const std::optional<Task> task = TaskBook(workspace).at_worktree(workspace.root);
  if (!task) fail("name a task, as in T1: `pmm task list` shows them");
  return task->id;
}

std::string id_of(Invocation& invocation) {
  return invocation.arguments().has("id") ? invocation.arguments().text("id") : id_here(invocation);
}

/// For `[ID] [TEXT]`, where the parser takes a lone text for the id.
std::pair<std::string, std::optional<std::string>> id_and_text(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  if (arguments.has("id") && !arguments.has("text") && !is_task_id(arguments.text("id")))
    return {id_here(invocation), arguments.text("id")};
  return {id_of(invocation), arguments.find("text")};
}

std::optional<Lines> list_of(const Arguments& arguments, std::string_view name) {
  return arguments.has(name) ? std::optional(arguments.all(name)) : std::nullopt;
}

TaskDescription description_of(const Arguments& arguments) {
  return {arguments.find("title"), arguments.find("goal"), arguments.find("sprint"), arguments.find("tier"),
          list_of(arguments, "after")};
}

PlanRevision revision_of(const Arguments& arguments, std::optional<std::string> text = {}) {
  PlanRevision revision{std::move(text), list_of(arguments, "target"), list_of(arguments, "criterion"),
                        list_of(arguments, "scope"), list_of(arguments, "exempt")};
  if (revision.text == "-") revision.text = without_bom(standard_input("the plan", kMaxTaskTextBytes));
  return revision;
}

/// A task's line, what `fill` adds, and its next step. A page and an object are both cheap here, so both are made.
Reply task_reply(Invocation& invocation, const StepResult& result, const std::function<void(Page&, Json&)>& fill = {}) {
  Page page(invocation.arguments(), 4000);
  Json object = task_json(result.task);
  object["remarks"] = result.remarks;
  page.line(task_line(result.task));
  if (fill) fill(page, object);
  for (const std::string& remark : result.remarks) page.line(remark + ".");
  add_next(page, result.task);
  return {.text = [text = page.text()] { return text; }, .json = [object] { return object; }};
}

void add_place(Page& page, const Task& task) {
  if (!task.place) return;
  const TaskPlace& place = *task.place;
  if (has_worktree(place)) {
    page.line(formatted("Worktree {}, on the branch {}", shell_quote(place.worktree.native()), place.branch));
  } else if (task.is_open()) {
    page.line(formatted("Its worktree has gone; the next step that needs it makes it again from {}.", place.branch));
  }
}

}  // namespace

Reply answer_brief(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const Lines words = arguments.all("targets");
  const TaskBook book(workspace_of(invocation));
  std::optional<Task> task = arguments.has("task") ? book.get(arguments.text("task")) : std::optional<Task>();
  if (!task && words.empty()) task = book.at_worktree(workspace_of(invocation).root);
  if (!task && words.empty()) fail("name a file or a symbol, or give --task ID");

  const auto brief = std::make_shared<Brief>(make_brief(invocation.project(), words, std::move(task)));
  for (const Unknown& unknown : brief->targets.unknown)
    if (std::ranges::contains(words, unknown.word)) refuse("{}", unknown.message());
  return {.text = [brief, &arguments] { return brief_text(*brief, arguments); },
          .json = [brief, &arguments] { return brief_json(*brief, arguments); }};
}

Reply answer_task_add(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  return task_reply(invocation,
                    {add_task(workspace_of(invocation), description_of(arguments), revision_of(arguments))});
}

Reply answer_task_edit(Invocation& invocation) {
  return task_reply(invocation,
                    {edit_task(workspace_of(invocation), id_of(invocation), description_of(invocation.arguments()))});
}

Reply answer_task_list(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const auto list = std::make_shared<TaskList>(TaskBook(workspace_of(invocation)).all());
  const auto overlaps = std::make_shared<Overlaps>(find_overlaps(invocation.project(), list->tasks));
  std::erase_if(list->tasks, [&](const Task& task) {
    if (arguments.has("sprint") && task.sprint != arguments.text("sprint")) return true;
    return arguments.has("state") ? to_string(task.state) != arguments.text("state")
                                  : !task.is_open() && !arguments.has("all");
  });
  std::stable_partition(list->tasks.begin(), list->tasks.end(),
                        [](const Task& task) { return task.is_open() && task.place; });

  Reply reply{.diagnostic = joined(list->problems, "\n")};
  reply.text = [=, &arguments] {
    Page page(arguments);
    if (list->tasks.empty())
      page.line("No such tasks. `pmm task add TITLE` adds one, and --all lists the closed ones too.");
    page.list("", list->tasks.size(), [&](std::size_t index) { return task_line(list->tasks[index]); }, 3);
    add_overlaps(page, *overlaps);
    return page.text();
  };
  reply.json = [=, &arguments] {
    Json object{{"tasks", json_list(arguments, list->tasks, task_json)}, {"problems", list->problems}};
    add_overlaps(object, *overlaps);
    return object;
  };
  return reply;
}

Reply answer_task_status(Invocation& invocation) {
  const TaskBook book(workspace_of(invocation));
  if (!invocation.arguments().has("id") && !book.at_worktree(workspace_of(invocation).root))
    return answer_task_list(invocation);
  Task task = book.get(id_of(invocation));
  if (invocation.arguments().has("wait")) task = await_worker(book, task, Deadline());
  return task_reply(invocation, {task}, [&](Page& page, Json& object) {
    add_place(page, task);
    add_plan(page, task);
    if (task.report) add_report(page, *task.report);
    add_events(page, task);
    object["log"] = task.log;
  });
}

Reply answer_task_plan(Invocation& invocation) {
  Project& project = invocation.project();
  const auto [id, text] = id_and_text(invocation);
  const PlanRevision revision = revision_of(invocation.arguments(), text);
  const Task task = revision.empty() ? TaskBook(project.workspace()).get(id) : plan_task(project, id, revision);
  const Lines outside = task.state == TaskState::planned ? users_outside_scope(project, task) : Lines();
  return task_reply(invocation, {task}, [&](Page& page, Json& object) {
    add_plan(page, task);
    page.list("Outside the scope, but using the targets (add with --scope if they must change):", outside);
    object["users_outside_scope"] = outside;
  });
}

Reply answer_task_approve(Invocation& invocation) {
  const Task task = approve_task(workspace_of(invocation), id_of(invocation));
  return task_reply(invocation, {task}, [&](Page& page, Json&) { add_plan(page, task); });
}

Reply answer_task_start(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  Project& project = invocation.project();
  const StartResult result =
      start_task(project, id_of(invocation), {arguments.has("run"), arguments.find("cause")}, delegate_text);
  return task_reply(invocation, result, [&](Page& page, Json& object) {
    add_place(page, result.task);
    if (!arguments.has("run")) page.line(formatted("Its brief: `pmm brief --task {}`", result.task.id));
    add_overlaps(page, result.overlaps);
    add_overlaps(object, result.overlaps);
  });
}

Reply answer_task_supervise(Invocation& invocation) {
  supervise(workspace_of(invocation), id_of(invocation));
  return {};
}

Reply answer_task_progress(Invocation& invocation) {
  const Workspace& workspace = workspace_of(invocation);
  const auto [id, text] = id_and_text(invocation);
  if (text) return task_reply(invocation, {note_progress(workspace, id, *text)});
  const TaskBook book(workspace);
  const Task task = book.get(id);
  return task_reply(invocation, {task}, [&](Page& page, Json& object) {
    const Lines activity = worker_activity(book, task, kActivityLines);
    const Lines commits = task.place && task.is_open() ? own_commits(workspace.root, *task.place) : Lines();
    add_events(page, task);
    page.list("Commits:", commits);
    page.list(formatted("The worker's last steps (all in {}):", worker_output(book, task).native()), activity);
    object.update({{"log", task.log}, {"commits", commits}, {"activity", activity}});
  });
}

Reply answer_task_pause(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  return task_reply(invocation, pause_task(workspace_of(invocation), id_of(invocation), arguments.find("reason"),
                                           arguments.find("question")));
}

Reply answer_task_resume(Invocation& invocation) {
  return task_reply(invocation, resume_task(invocation.project(), id_of(invocation),
                                            invocation.arguments().find("answer"), delegate_text));
}

Reply answer_task_cancel(Invocation& invocation) {
  return task_reply(invocation,
                    cancel_task(workspace_of(invocation), id_of(invocation), invocation.arguments().find("reason")));
}

Reply answer_task_verify(Invocation& invocation) {
  const Task task = verify_task(invocation.project(), id_of(invocation), invocation.arguments().find("cause"));
  Reply reply = task_reply(invocation, {task}, [&](Page& page, Json& object) {
    add_report(page, task.report.value());
    object["passed"] = task.state == TaskState::verified;
  });
  reply.status = task.state == TaskState::verified ? 0 : 1;
  return reply;
}

Reply answer_task_merge(Invocation& invocation) {
  const MergeResult result =
      (invocation.arguments().has("pr") ? propose_task : merge_task)(invocation.project(), id_of(invocation));
  Reply reply = task_reply(invocation, result, [&](Page& page, Json& object) {
    if (result.post_merge) page.line(check_text(*result.post_merge));
    if (result.rework) page.line("Opened " + task_line(*result.rework));
    object["rework"] = result.rework ? Json(result.rework->id) : Json();
  });
  reply.status = result.rework ? 1 : 0;
  return reply;
}

Reply answer_task_sync(Invocation& invocation) {
  std::string text;
  Json changes = Json::array();
  for (const SyncChange& change : sync_tasks(workspace_of(invocation))) {
    text += formatted("{} {} {}\n", change.task, change.action, change.url);
    changes.push_back({{"task", change.task}, {"action", change.action}, {"url", change.url}});
  }
  return {.text = [text] { return text.empty() ? "GitHub is up to date.\n" : text; },
          .json = [changes] { return Json{{"changes", changes}}; }};
}

}  // namespace pmm
