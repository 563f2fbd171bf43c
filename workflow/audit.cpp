#include "workflow/audit.hpp"

#include "support/clock.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workflow/session/log.hpp"
#include "workflow/task/book.hpp"

namespace pmm {
namespace {

struct Parts {
  AuditPart handoffs{"handoffs", "sessions that edited files, and pauses, that left word for whoever goes on"};
  AuditPart mistakes{"mistakes heeded", "gates after a failed one that did not fail the same check"};
  AuditPart results{"results verified", "stretches of work that ended at the gate, and merges that needed no rework"};
  AuditPart checkpoints{"checkpoints kept", "tasks that logged progress between starting and ending"};
  AuditPart briefs{"briefs complete", "tasks started with a goal or plan, criteria and targets"};
};

/// As timestamps, which sort as text.
struct Period {
  std::string since;
  std::string until;
};

void count(AuditPart& part, bool is_met, std::string lapse) {
  ++part.occasions;
  if (!is_met) part.lapses.push_back(std::move(lapse));
}

bool is(const Json& event, std::string_view kind) { return text_at(event, "event") == kind; }

bool has_event(const Task& task, std::string_view kind) {
  return std::any_of(task.log.begin(), task.log.end(), [&](const Json& event) { return is(event, kind); });
}

void count_events(const Task& task, Parts& parts) {
  std::vector<std::string> failed_before;
  bool has_note = false;     // Since the work last began.
  bool is_unjudged = false;  // Likewise.
  for (const Json& event : task.log) {
    if (is(event, "started") || is(event, "resumed")) has_note = false;
    if (is(event, "launched")) is_unjudged = true;
    has_note = has_note || is(event, "noted");
    if (is(event, "paused"))
      count(parts.handoffs, has_note || event.contains("reason") || event.contains("question"),
            task.id + " was paused without a reason or a note");
    if (is(event, "exited") && std::exchange(is_unjudged, false) && !event.contains("reason"))
      count(parts.results, false, task.id + ": its worker ended without running the gate");
    if (is(event, "merged"))
      count(parts.results, !event.contains("rework"), task.id + " failed its check after the merge");
    if (!is(event, "judged")) continue;

    is_unjudged = false;
    count(parts.results, true, {});
    const std::vector<std::string> failed = GateReport::from_json(event).failed_checks();
    const auto repeated = std::find_first_of(failed.begin(), failed.end(), failed_before.begin(), failed_before.end());
    if (!failed_before.empty())
      count(parts.mistakes, repeated == failed.end(),
            repeated == failed.end() ? "" : formatted("{} failed on {} twice running", task.id, *repeated));
    failed_before = failed;
  }
}

void count_task(const Task& task, Parts& parts) {
  if (!task.place) return;
  count_events(task, parts);
  if (task.report || !task.is_open() || has_event(task, "noted"))
    count(parts.checkpoints, has_event(task, "noted"), task.id + " logged no progress");
  std::vector<std::string_view> missing;
  if (task.goal.empty() && task.plan.text.empty()) missing.emplace_back("goal or plan");
  if (task.plan.criteria.empty()) missing.emplace_back("criteria");
  if (task.plan.targets.empty()) missing.emplace_back("targets");
  count(parts.briefs, missing.empty(), formatted("{} has no {}", task.id, joined(missing, ", no ")));
}

void count_sessions(const Workspace& workspace, const Period& period, Parts& parts) {
  const std::optional<std::string> current = environment("CLAUDE_CODE_SESSION_ID");
  for (const SessionLog& session : all_sessions(workspace)) {
    const std::string edited = text_at(session.last(event::edit), "time");
    if (edited.empty() || edited < period.since || edited > period.until || session.id() == current) continue;
    // A task's worker hands over through the task.
    if (text_at(session.last(event::start), "root").contains(kWorktreesFolder)) continue;
    count(parts.handoffs, !session.last(event::handoff).is_null(),
          formatted("session {:.8} edited files and left no handoff", session.id()));
  }
}

/// `began` is when its first task started.
void review(const Task& task, const std::string& label, const std::string& began, SprintReview& sprint) {
  bool is_member = false;
  bool has_started = false;
  bool is_reworked = false;
  for (const Json& event : task.log) {
    const bool was_member = is_member;
    if (event.contains("sprint")) is_member = text_at(event, "sprint") == label;
    const bool is_midway = !began.empty() && text_at(event, "at") > began;
    if (is_member != was_member && is_midway && task.rework_of.empty())
      sprint.scope_changes.push_back(task.id + (is_member ? " joined the sprint" : " left the sprint"));
    if (is(event, "planned") && has_started && is_member)
      sprint.scope_changes.push_back(task.id + " was planned again");
    has_started = has_started || is(event, "started");
    is_reworked = is_reworked || event.contains("rework");
  }
  if (!is_member) return;
  sprint.planned.push_back(task.id);
  if (task.state == TaskState::merged) sprint.done.push_back(task.id);
  if (task.state == TaskState::cancelled) sprint.cancelled.push_back(task.id);
  if (is_reworked || task.attempt > 1) sprint.reworked.push_back(task.id);
}

std::string latest_sprint(const std::vector<Task>& tasks) {
  const auto latest = std::find_if(tasks.rbegin(), tasks.rend(), [](const Task& task) { return !task.sprint.empty(); });
  if (latest == tasks.rend()) refuse("no task is in a sprint: give one `--sprint LABEL`");
  return latest->sprint;
}

Period last_days(std::size_t days) {
  constexpr std::size_t kSince1970 = 20'000;
  const auto now = std::chrono::system_clock::now();
  return {utc_timestamp(now - std::chrono::hours(24 * std::min(days, kSince1970))), utc_timestamp(now)};
}

/// From the first start among its tasks, if there was one, until the last of them closed.
Period period_of(const std::string& sprint, const std::vector<Task>& tasks) {
  Period period;
  for (const Task& task : tasks) {
    if (task.sprint != sprint) continue;
    period.until = std::max(period.until, task.is_open() ? utc_timestamp() : text_at(task.log.back(), "at"));
    for (const Json& event : task.log)
      if (is(event, "started") && (period.since.empty() || text_at(event, "at") < period.since))
        period.since = text_at(event, "at");
  }
  return period;
}

}  // namespace

std::optional<std::size_t> AuditPart::score() const {
  return occasions == 0 ? std::nullopt : std::optional((occasions - lapses.size()) * 100 / occasions);
}

std::optional<std::size_t> Audit::score() const {
  std::size_t sum = 0;
  std::size_t scored = 0;
  for (const AuditPart& part : parts) {
    sum += part.score().value_or(0);
    scored += part.score() ? 1 : 0;
  }
  return scored == 0 ? std::nullopt : std::optional(sum / scored);
}

Audit audit(const Workspace& workspace, std::size_t days, const std::optional<std::string>& sprint) {
  TaskList list = TaskBook(workspace).all();
  Audit result{.problems = std::move(list.problems)};
  const std::string label = sprint && sprint->empty() ? latest_sprint(list.tasks) : sprint.value_or("");
  const Period period = sprint ? period_of(label, list.tasks) : last_days(days);

  Parts parts;
  for (const Task& task : list.tasks)
    if (sprint ? task.sprint == label : text_at(task.log.back(), "at") >= period.since) count_task(task, parts);
  if (sprint) {
    SprintReview& reviewed = result.sprint.emplace(SprintReview{.label = label});
    for (const Task& task : list.tasks) review(task, label, period.since, reviewed);
    if (reviewed.planned.empty()) refuse("no task is in the sprint '{}'", label);
  }
  if (!period.since.empty()) count_sessions(workspace, period, parts);
  result.parts = {parts.handoffs, parts.mistakes, parts.results, parts.checkpoints, parts.briefs};
  return result;
}

}  // namespace pmm
