#include "cli/delegation/task_view.hpp"

#include <ranges>

#include "support/format.hpp"
#include "support/json_input.hpp"
#include "support/text.hpp"

namespace pmm {

using Lines = std::vector<std::string>;

namespace {

/// In a few words; empty for mere bookkeeping.
std::string describe_event(const Json& event) {
  const std::string kind = event.at("event");
  if (is_one_of(kind, {"checked-out", "prepared", "mirrored"})) return {};
  if (kind == "judged") {
    const GateReport report = GateReport::from_json(event);
    if (report.passed()) return formatted("gate passed at {}", abbreviated(report.commit));
    return formatted("gate failed at {}: {}", abbreviated(report.commit), joined(report.failed_checks(), ", "));
  }
  std::string label = is_one_of(kind, {"launched", "exited", "reminded"}) ? "worker " + kind : kind;
  for (const char* key : {"text", "question", "answer", "reason", "cause", "fault", "url"})
    if (const std::string detail = event.value(key, ""); !detail.empty())
      return formatted("{}{}: {}", label, kind == "noted" ? "" : formatted(" ({})", key), one_line(detail, 600));
  return label;
}

}  // namespace

Lines lines_from(std::string_view text) {
  const std::vector<std::string_view> views = lines_of(text);
  Lines lines(views.begin(), views.end());
  for (std::string& line : lines)
    if (line.empty()) line = " ";
  return lines;
}

Lines bulleted(Lines items) {
  for (std::string& item : items) item.insert(0, "- ");
  return items;
}

Json task_json(const Task& task) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const TaskPlace place = task.place.value_or(TaskPlace());
  return {{"id", task.id},
          {"title", task.title},
          {"state", to_string(task.state)},
          {"goal", task.goal},
          {"sprint", or_null(task.sprint)},
          {"tier", task.chosen_tier()},
          {"after", task.after},
          {"rework_of", or_null(task.rework_of)},
          {"targets", task.plan.targets},
          {"criteria", task.plan.criteria},
          {"plan", task.plan.text},
          {"scope", task.plan.scope},
          {"exempt", task.plan.exempt},
          {"base", or_null(place.base)},
          {"branch", or_null(place.branch)},
          {"worktree", or_null(place.worktree)},
          {"attempt", task.attempt},
          {"failures", task.failures},
          {"failure", or_null(task.failure)},
          {"root_cause", or_null(task.root_cause)},
          {"worker", task.worker_alive   ? Json("running")
                     : task.launches > 0 ? Json("ended")
                                         : Json()},
          {"question", or_null(task.question)},
          {"report", task.report ? task.report->to_json() : Json()},
          {"pull_request", or_null(task.pull_request)},
          {"issue", or_null(task.issue)},
          {"legal_steps", task.legal_steps()},
          {"next", or_null(task.next())}};
}

std::string task_line(const Task& task) {
  Lines asides;
  if (!task.sprint.empty()) asides.push_back("sprint " + task.sprint);
  if (!task.after.empty() && !task.place) asides.push_back("after " + some_of(task.after));
  if (task.attempt > 1) asides.push_back(formatted("attempt {}", task.attempt));
  if (task.worker_alive) asides.emplace_back("worker running");
  if (task.state == TaskState::running && !task.worker.empty() && !task.worker_alive)
    asides.emplace_back("worker ended");
  if (task.state == TaskState::failed) asides.push_back(one_line(task.failure, 160));
  if (task.state == TaskState::parked) asides.push_back("asks: " + one_line(task.question, 160));
  return formatted("{} {}: {}{}", task.id, to_string(task.state), one_line(task.title, 200),
                   asides.empty() ? "" : formatted(" ({})", joined(asides, "; ")));
}

void add_next(Page& page, const Task& task) {
  if (task.is_open()) page.line("Next: " + task.next());
}

void add_plan(Page& page, const Task& task) {
  page.list("Goal:", lines_from(task.goal), 4);
  page.list("Acceptance criteria:", bulleted(task.plan.criteria), 4);
  page.list("Plan:", lines_from(task.plan.text), 4);
  page.list("Targets:", task.plan.targets, 4);
  page.list("Scope, besides new tests:", task.plan.scope, 4);
  page.list("Exempt from the checks for secrets and dangerous commands:", task.plan.exempt, 4);
}

void add_events(Page& page, const Task& task) {
  Lines lines;
  for (auto& event : task.log | std::views::reverse)
    if (const std::string text = describe_event(event); !text.empty())
      lines.push_back(formatted("{:.19}Z {}", text_at(event, "at"), text));
  page.list("Log, latest first:", std::move(lines), 2);
}

std::string check_text(const GateCheck& check) {
  std::string text = formatted("{} {}", check.name, check.failed() ? "FAILED" : to_string(check.outcome));
  if (!check.summary.empty()) text += ": " + check.summary;
  for (const std::string& detail : check.details) text += "\n  " + detail;
  if (check.failed() && !check.output.empty()) text += "\n  (all output: " + check.output + ")";
  return text;
}

void add_report(Page& page, const GateReport& report) {
  page.line(formatted("The gate {} at {}.", report.passed() ? "passed" : "FAILED", abbreviated(report.commit)));
  Lines plain_passes;
  Lines skipped;
  for (const GateCheck& check : report.checks) {
    if (check.outcome == GateCheck::Outcome::skipped) {
      skipped.push_back(check.name);
    } else if (!check.failed() && check.summary.empty()) {
      plain_passes.push_back(check.name);
    } else {
      const Lines lines = lines_from(check_text(check));
      page.line(lines[0]);
      page.list("", Lines(lines.begin() + 1, lines.end()), 4);
    }
  }
  if (!plain_passes.empty()) page.line(formatted("{} passed", joined(plain_passes, ", ")));
  if (!skipped.empty()) page.line(formatted("Not configured: {}", joined(skipped, ", ")));
}

void add_overlaps(Page& page, const Overlaps& overlaps) {
  page.list("Warning: these tasks overlap, so run them one after the other:", overlaps.pairs.size(),
            [&overlaps](std::size_t index) {
              const TaskOverlap& pair = overlaps.pairs[index];
              Lines places;
              if (!pair.symbols.empty()) places.push_back("meet at " + some_of(pair.symbols, 3));
              if (!pair.files.empty()) places.push_back("both change " + some_of(pair.files, 3));
              return formatted("{} and {} {}", pair.first, pair.second, joined(places, "; "));
            });
  if (overlaps.has_more) page.line("  (only the first few are named for each task)");
  if (!overlaps.side_by_side.empty()) page.line("Safe side by side: " + some_of(overlaps.side_by_side, 20));
}

void add_overlaps(Json& object, const Overlaps& overlaps) {
  Json& pairs = object["overlaps"] = Json::array();
  for (const TaskOverlap& pair : overlaps.pairs)
    pairs.push_back(
        {{"tasks", Json::array({pair.first, pair.second})}, {"symbols", pair.symbols}, {"files", pair.files}});
  object["more_overlaps"] = overlaps.has_more;
  object["side_by_side"] = overlaps.side_by_side;
}

}  // namespace pmm
