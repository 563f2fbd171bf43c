// The commands that keep notes true: check, confirm, forget, init and refresh.
#include <charconv>

#include "cli/command.hpp"
#include "cli/findings_view.hpp"
#include "memory/notes/lookup.hpp"
#include "memory/upkeep/confirm.hpp"
#include "memory/upkeep/forget.hpp"
#include "memory/upkeep/init.hpp"
#include "memory/upkeep/review.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kCheckBudget = 4000;
/// What a commit that passes may print about older faults.
constexpr std::size_t kPassingCommitBudget = 300;

void add_limits(Page& page, std::span<const std::string> limits, std::string_view consequence) {
  for (const std::string& limit : limits) page.line(formatted("Limited: {}, so {}.", limit, consequence));
}

std::string next_steps(const Arguments& arguments, const CheckResult& result) {
  std::string text;
  if (result.fixable > 0) text += "`pmm check --fix` makes the repairs that are certain. ";
  if (std::ranges::count(result.findings, "changed", &Finding::rule) > 0)
    text += "Where changed code still fits its note, run `pmm confirm DOC:LINE`. ";
  if (arguments.has("staged") && result.count(Severity::error) > 0)
    text += "Mend the notes and `git add` them, or end a line with <!-- pmm:ignore --> to keep it.";
  return std::string(trim(text));
}

std::string check_text(const Arguments& arguments, const CheckResult& result, std::span<const Repair> repairs) {
  const std::size_t errors = result.count(Severity::error);
  const bool passing_commit = arguments.has("staged") && errors == 0;
  Page page(arguments, passing_commit ? kPassingCommitBudget : kCheckBudget);
  for (const Repair& repair : repairs)
    page.line(arguments.has("dry-run") ? std::string(trim(diff_text(repair)))
                                       : formatted("Fixed {} in {}", counted(repair.changes, "reference"), repair.doc));
  if (passing_commit && result.findings.empty()) return page.text();

  add_findings(page, result.findings);
  // A commit is judged against HEAD, which every clone has.
  if (!arguments.has("staged"))
    add_limits(page, result.limits, "a name that went before then may pass unnoticed, unless written as `file#Symbol`");
  page.line(formatted("{} and {}; checked {} in {}.", counted(errors, "error"),
                      counted(result.count(Severity::warning), "warning"), counted(result.anchors.size(), "anchor"),
                      counted(result.documents, "document")));
  if (std::string steps = next_steps(arguments, result); !steps.empty()) page.line(std::move(steps));
  return page.text();
}

Json repair_json(const Repair& repair) {
  return {{"doc", repair.doc}, {"changes", repair.changes}, {"diff", diff_text(repair)}};
}

Reply run_check(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const std::string format = arguments.find("format").value_or("text");
  const bool dry_run = arguments.has("dry-run");
  std::vector<Repair> repairs;
  if (arguments.has("fix") || dry_run) repairs = fix(call.project(), dry_run ? Writing::dry_run : Writing::write);
  const auto result = std::make_shared<CheckResult>(check(
      call.project(),
      {.staged = arguments.has("staged"), .base = arguments.find("since"), .derivable = arguments.has("derivable")}));

  const auto text = [&arguments, result, repairs, format] {
    if (format == "sarif") return dump(sarif_log(result->findings), 2) + "\n";
    return format == "github" ? github_annotations(result->findings) : check_text(arguments, *result, repairs);
  };
  const auto json = [&arguments, result, repairs] {
    return Json{{"anchors", json_list(arguments, result->anchors, anchor_json)},
                {"findings", json_list(arguments, result->findings, finding_json)},
                {"fixes", json_list(arguments, repairs, repair_json)},
                {"documents", result->documents},
                {"limits", result->limits}};
  };
  return {text, json, result->count(Severity::error) > 0 ? 1 : 0,
          format == "text" || result->limits.empty() ? "" : "history is incomplete: " + result->limits.front()};
}

/// Splits `DOC:LINE`; the line is 0 if there is none.
std::pair<std::string, std::uint32_t> place_of(const std::string& written) {
  const std::size_t colon = written.rfind(':');
  const char* end = written.data() + written.size();
  std::uint32_t line = 0;
  if (colon == std::string::npos || std::from_chars(written.data() + colon + 1, end, line).ptr != end)
    return {written, 0};
  if (line == 0) fail("'{}' needs a line number of 1 or more after the colon", written);
  return {written.substr(0, colon), line};
}

Reply not_found(const NoSuchNote& failure) {
  const std::string message = failure.what();
  return {[] { return ""; }, [message] { return Json{{"error", message}}; }, 1, message};
}

Reply run_confirm(Invocation& call) try {
  std::vector<Anchor> confirmed;
  for (const std::string& written : call.arguments().all("note")) {
    const auto [doc, line] = place_of(written);
    for (Anchor& anchor : confirm(call.project(), doc, line)) confirmed.push_back(std::move(anchor));
  }
  const auto text = [&call, confirmed] {
    Page page(call.arguments());
    page.list("Confirmed for today's code:", confirmed.size(), [&](std::size_t at) {
      return formatted("{}:{}: {}#{}", confirmed[at].doc, confirmed[at].line, confirmed[at].file, confirmed[at].symbol);
    });
    if (confirmed.empty())
      page.line("Nothing to confirm: no symbol is anchored there. A stale anchor needs an edit instead.");
    return page.text();
  };
  return {text,
          [&call, confirmed] { return Json{{"confirmed", json_list(call.arguments(), confirmed, anchor_json)}}; }};
} catch (const NoSuchNote& failure) {
  return not_found(failure);
}

Reply run_forget(Invocation& call) try {
  const auto [doc, line] = place_of(call.arguments().text("note"));
  const Forgotten forgotten = forget(call.project(), doc, line);
  return {[forgotten] { return formatted("Forgot {}. A copy is in {}\n", forgotten.note, forgotten.copy.native()); },
          [forgotten] { return Json{{"forgotten", forgotten.note}, {"copy", forgotten.copy.native()}}; }};
} catch (const NoSuchNote& failure) {
  return not_found(failure);
}

std::string_view to_string(InitStep::Outcome outcome) {
  return outcome == InitStep::Outcome::created ? "created" : outcome == InitStep::Outcome::kept ? "kept" : "to do";
}

Reply run_init(Invocation& call) {
  const std::vector<InitStep> steps = init(call.project());
  const auto text = [steps] {
    std::string lines;
    for (const InitStep& step : steps)
      lines +=
          formatted("{:8}{}{}{}\n", to_string(step.outcome), step.path, step.advice.empty() ? "" : ": ", step.advice);
    return lines + "Next: `pmm check`, and `/pmm` in Claude Code to fill in the model.\n";
  };
  const auto step_json = [](const InitStep& step) {
    return Json{{"path", step.path}, {"outcome", to_string(step.outcome)}, {"advice", step.advice}};
  };
  return {text, [&call, steps, step_json] { return Json{{"steps", json_list(call.arguments(), steps, step_json)}}; }};
}

std::string development_text(const Development& development) {
  const std::string place =
      development.line == 0 ? development.file : formatted("{}:{}", development.file, development.line);
  const std::string change = development.kind == "comment" ? "" : development.change + " ";
  return formatted("{}: {}", place, trim(change + development.text));
}

Json development_json(const Development& development) {
  return {{"kind", development.kind},
          {"change", development.change},
          {"file", development.file},
          {"line", development.line},
          {"text", development.text}};
}

std::string refresh_text(const Arguments& arguments, const Agenda& agenda) {
  const Review& since = agenda.since;
  const std::vector<Finding>& notes = agenda.notes;
  Page page(arguments, kCheckBudget);
  page.line(since.verified.empty()
                ? "There is no `Last verified` date to compare with: `pmm init` creates the state file."
                : formatted("Last verified {}, {} ago.", since.verified, counted(since.commits, "commit")));
  page.list("Notes to look at:", notes.size(), [&](std::size_t at) { return finding_text(notes[at]); }, 2);
  for (const auto& [kind, heading] : {std::pair("dependency", "Dependencies:"),
                                      {"module", "Modules:"},
                                      {"route", "Routes:"},
                                      {"comment", "Warning comments:"}}) {
    std::vector<std::string> entries;
    for (const Development& development : since.developments)
      if (development.kind == kind) entries.push_back(development_text(development));
    page.list(heading, std::move(entries));
  }
  if (notes.empty() && since.developments.empty()) page.line("Nothing needs a look.");
  add_limits(page, since.limits, "earlier changes are not listed");
  return page.text();
}

Json refresh_json(const Arguments& arguments, const Agenda& agenda) {
  const Review& since = agenda.since;
  return {{"verified", since.verified.empty() ? Json() : Json(since.verified)},
          {"commits", since.commits},
          {"notes", json_list(arguments, agenda.notes, finding_json)},
          {"changes", json_list(arguments, since.developments, development_json)},
          {"limits", since.limits}};
}

Reply run_refresh(Invocation& call) {
  const auto result = std::make_shared<Agenda>(agenda(call.project()));
  return {[&call, result] { return refresh_text(call.arguments(), *result); },
          [&call, result] { return refresh_json(call.arguments(), *result); }};
}

}  // namespace

Commands check_commands() {
  using enum Parameter::Form;
  return {
      {"init",
       Group::notes,
       "Create the missing notes and install the git hook",
       {},
       {"pmm init", "pmm init --where docs/mental-model"},
       run_init},
      {"check",
       Group::notes,
       "Find stale notes, secrets in notes and broken architecture rules",
       {{"staged", flag, "Judge the staged content, and fail only for what this commit breaks"},
        {"since", option, "Fail only for what was broken since this commit", "REV"},
        {"fix", flag, "Rewrite anchors whose successor is certain, and index orphan memories"},
        {"dry-run", flag, "Show what --fix would change, as a diff"},
        {"derivable", flag, "Also report the notes that the code now tells as well"},
        {.name = "format",
         .form = option,
         .help = "The form of the findings",
         .value_name = "FORMAT",
         .choices = {"text", "github", "sarif"}}},
       {"pmm check", "pmm check --fix --dry-run", "pmm check --since origin/main --format github"},
       run_check},
      {"confirm",
       Group::notes,
       "Vouch that a note still holds for today's code",
       {{"note", positionals, "A document, one of its lines, or a memory's name", "DOC[:LINE]", true}},
       {"pmm confirm CLAUDE.md:12"},
       run_confirm},
      {"forget",
       Group::notes,
       "Remove a note, keeping a copy",
       {{"note", positional, "A memory's name, or one note of a larger file", "NAME|DOC:LINE", true}},
       {"pmm forget retry-limit", "pmm forget CLAUDE.md:12"},
       run_forget},
      {"refresh",
       Group::notes,
       "List what has happened since the model was last verified",
       {},
       {"pmm refresh"},
       run_refresh},
  };
}

}  // namespace pmm
