#include "workflow/task/task.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "support/format.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using enum TaskState;

constexpr std::array<std::string_view, 11> kStates{"backlog", "planned",  "approved", "running", "paused",   "parked",
                                                   "failed",  "verified", "proposed", "merged",  "cancelled"};
constexpr std::array<std::string_view, 8> kSteps{"plan",   "approve", "start", "pause",
                                                 "resume", "verify",  "merge", "cancel"};
constexpr std::array<std::string_view, 3> kOutcomes{"passed", "failed", "skipped"};

constexpr std::size_t kFailuresBeforeRootCause = 2;
constexpr std::size_t kFailuresBeforePerson = 3;

/// Leaves `value` as it is if the event does not speak of it.
template <class T>
void take(const Json& event, const char* key, T& value) {
  if (const auto found = event.find(key); found != event.end()) found->get_to(value);
}

void take_description(Task& task, const Json& event) {
  take(event, "title", task.title);
  take(event, "goal", task.goal);
  take(event, "sprint", task.sprint);
  take(event, "tier", task.tier);
  take(event, "after", task.after);
  take(event, "rework_of", task.rework_of);
  take(event, "plan", task.plan.text);
  take(event, "targets", task.plan.targets);
  take(event, "criteria", task.plan.criteria);
  take(event, "scope", task.plan.scope);
  take(event, "exempt", task.plan.exempt);
}

void take_by_products(Task& task, const Json& event) {
  for (const Json& path : event.value("edited", Json::array())) task.by_products.erase(path.get<std::string>());
  for (const Json& path : event.value("by_products", Json::array())) task.by_products.insert(path.get<std::string>());
}

void end_attempt(Task& task, std::string why) {
  task.state = failed;
  task.failure = std::move(why);
  ++task.failures;
  task.attempt_over = true;
  task.cleared = false;
}

void begin_attempt(Task& task, const Json& event) {
  task.state = running;
  task.attempt = task.failures + 1;
  task.attempt_over = false;
  take(event, "cause", task.root_cause);
}

void take_start(Task& task, const Json& event) {
  begin_attempt(task, event);
  if (event.contains("base"))
    task.place = {event.at("base"), event.at("branch"), event.at("into"), event.at("worktree").get<std::string>(),
                  event.at("origin").get<std::string>()};
  task.worker = event.value("worker", std::vector<std::string>());
  take(event, "stall_seconds", task.stall_seconds);
  task.reminded = false;
}

void take_verdict(Task& task, const Json& event) {
  task.report = GateReport::from_json(event);
  take_by_products(task, event);
  if (task.report->passed()) {
    task.state = verified;
  } else {
    end_attempt(task, formatted("the gate failed on {}", joined(task.report->failed_checks(), ", ")));
  }
}

/// The events of the worker and its worktree.
void take_activity(Task& task, std::string_view kind, const Json& event) {
  if (kind == "checked-out") {
    task.prepared = false;
    task.by_products.clear();
  } else if (kind == "prepared") {
    task.prepared = true;
    take_by_products(task, event);
  } else if (kind == "launched") {
    task.worker_alive = true;
    task.reminded = false;
    ++task.launches;
  } else if (kind == "exited") {
    task.worker_alive = false;
    if (event.contains("fault") && task.state == running) end_attempt(task, event.at("fault"));
  } else if (kind == "reminded") {
    task.reminded = true;
  } else if (kind == "mirrored") {
    take(event, "issue", task.issue);
    take(event, "digest", task.issue_digest);
  }
}

}  // namespace

std::string_view to_string(TaskState state) { return kStates.at(static_cast<std::size_t>(state)); }
std::vector<std::string> task_state_names() { return {kStates.begin(), kStates.end()}; }
std::string_view to_string(GateCheck::Outcome outcome) { return kOutcomes.at(static_cast<std::size_t>(outcome)); }
std::optional<std::string> own_task() { return environment("PMM_TASK"); }

std::string_view abbreviated(std::string_view commit) { return commit.substr(0, 10); }

std::string some_of(const std::vector<std::string>& items, std::size_t count) {
  if (items.size() <= count) return joined(items, ", ");
  return formatted("{} and {} more", joined(std::span(items).first(count), ", "), items.size() - count);
}

bool covers(const std::vector<std::string>& patterns, std::string_view path) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& one) { return covers_path(one, path); });
}

std::vector<std::string> GateReport::failed_checks() const {
  std::vector<std::string> names;
  for (const GateCheck& check : checks)
    if (check.failed()) names.push_back(check.name);
  return names;
}

Json GateReport::to_json() const {
  Json json{{"passed", passed()}, {"commit", commit}, {"base", base}, {"checks", Json::array()}};
  for (const GateCheck& check : checks)
    json["checks"].push_back({{"name", check.name},
                              {"outcome", to_string(check.outcome)},
                              {"summary", check.summary},
                              {"details", check.details},
                              {"output", check.output}});
  return json;
}

GateReport GateReport::from_json(const Json& json) {
  using Outcome = GateCheck::Outcome;
  GateReport report{.commit = json.at("commit"), .base = json.at("base")};
  for (const Json& check : json.at("checks")) {
    const std::string word = check.at("outcome");
    const Outcome outcome = word == "passed" ? Outcome::passed : word == "skipped" ? Outcome::skipped : Outcome::failed;
    report.checks.push_back({check.at("name"), outcome, check.at("summary"), check.at("details"), check.at("output")});
  }
  return report;
}

void Task::apply(Json event) {
  const std::string kind = event.at("event");
  if (kind == "added" || kind == "edited") {
    take_description(*this, event);
  } else if (kind == "planned") {
    take_description(*this, event);
    state = planned;
  } else if (kind == "approved") {
    cleared = true;
    if (state == planned) state = approved;
  } else if (kind == "started") {
    take_start(*this, event);
  } else if (kind == "retried") {
    begin_attempt(*this, event);
  } else if (kind == "paused") {
    question = event.value("question", "");
    state = question.empty() ? paused : parked;
  } else if (kind == "resumed") {
    question.clear();
    state = attempt_over ? failed : running;
  } else if (kind == "judged") {
    take_verdict(*this, event);
  } else if (kind == "proposed") {
    take(event, "url", pull_request);
    state = proposed;
  } else if (kind == "merged" || kind == "cancelled") {
    state = kind == "merged" ? merged : cancelled;
  } else {
    take_activity(*this, kind, event);
  }
  log.push_back(std::move(event));
}

bool Task::is_active() const { return state == running || state == failed || state == verified; }

Hurdle Task::hurdle() const {
  if (!attempt_over) return Hurdle::none;
  if (failures >= kFailuresBeforePerson) return cleared ? Hurdle::none : Hurdle::person;
  return failures == kFailuresBeforeRootCause ? Hurdle::root_cause : Hurdle::none;
}

bool Task::allows(TaskStep step) const {
  const bool held = hurdle() == Hurdle::person;
  switch (step) {
    case TaskStep::plan:
    case TaskStep::cancel: return is_open();
    case TaskStep::approve: return state == planned || (state == failed && held);
    case TaskStep::start: return (state == approved || state == proposed || is_active()) && !held && !worker_alive;
    case TaskStep::pause: return is_active();
    case TaskStep::resume: return state == paused || state == parked;
    case TaskStep::verify: return (is_active() || state == proposed) && !held;
    case TaskStep::merge: return state == verified || state == proposed;
  }
  return false;
}

std::vector<std::string> Task::legal_steps() const {
  std::vector<std::string> steps;
  for (std::size_t step = 0; step < kSteps.size(); ++step)
    if (allows(static_cast<TaskStep>(step))) steps.emplace_back(kSteps[step]);
  return steps;
}

void Task::require(TaskStep step) const {
  if (allows(step)) return;
  const std::string_view name = kSteps.at(static_cast<std::size_t>(step));
  if (!is_open()) refuse("cannot {} {}: it is {}, and no step is legal after that", name, id, to_string(state));
  const std::string standing = state == backlog  ? "is in the backlog"
                               : state == failed ? "has failed"
                                                 : formatted("is {}", to_string(state));
  refuse("cannot {} {}: it {}. Legal steps: {}. Next: {}", name, id, standing, joined(legal_steps(), ", "), next());
}

std::string Task::next() const {
  const auto command = [&](std::string_view step, std::string_view rest = {}) {
    return formatted("`pmm task {} {}{}`", step, id, rest);
  };
  if (state == failed && hurdle() == Hurdle::person)
    return formatted("{} attempts failed, so a person must allow another with {}", failures, command("approve"));
  const bool is_anothers = worker_alive && own_task() != id;
  if (is_anothers && (state == running || state == failed))
    return "its worker is at it; follow it with " + command("progress");
  const std::string_view cause = hurdle() == Hurdle::root_cause ? " --cause ROOT_CAUSE" : "";
  switch (state) {
    case backlog: return command("plan", " TEXT");
    case planned: return "a person reads the plan and runs " + command("approve");
    case approved: return command("start", cause);
    case running: return prepared ? "commit the work, then " + command("verify") : command("start");
    case paused: return command("resume");
    case parked: return formatted("a person answers \"{}\" with {}", question, command("resume", " --answer TEXT"));
    case failed:
      if (worker_alive) return "fix it and run " + command("verify", cause);
      return formatted("fix it and run {}, or hand it over with {}", command("verify", cause), command("start", cause));
    case verified: return command("merge");
    case proposed: return formatted("review {}, then `pmm task sync`", pull_request);
    case merged:
    case cancelled: break;
  }
  return {};
}

}  // namespace pmm
