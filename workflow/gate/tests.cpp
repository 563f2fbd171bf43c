// Which tests the gate runs, and whether any ran.
#include <re2/re2.h>

#include "query/runners.hpp"
#include "support/text.hpp"
#include "workflow/gate/checks.hpp"
#include "workflow/task/job.hpp"

namespace pmm {
namespace {

GateCheck failure(std::string summary, std::vector<std::string> details = {}) {
  return {.name = "tests",
          .outcome = GateCheck::Outcome::failed,
          .summary = std::move(summary),
          .details = std::move(details)};
}

/// Empty if the affected tests are enough.
std::string reason_to_run_all(const Submission& work) {
  // Exclusions shape the graph, and could hide tests from it.
  for (const FileVersions& file : work.files)
    if (is_one_of(name_of(file.path), {kSettingsFile, ".codegraphignore", ".gitignore"})) return file.path + " changed";
  if (!work.impact.bounded()) return "the graph cannot follow " + some_of(work.impact.unbounded, 3);
  if (!work.impact.skipped.empty()) return "a file that was not parsed may use the change";
  return work.impact.tests.empty() ? "none is known to reach the change" : "";
}

std::vector<std::string> test_files(const Submission& work, bool all) {
  const Graph& graph = work.project.graph();
  std::vector<std::string> paths;
  if (all) {
    for (const FileId file : graph.files())
      if (graph.file(file).is(SourceFile::has_tests)) paths.emplace_back(graph.path(file));
  } else {
    for (const AffectedTests& tests : work.impact.tests) paths.emplace_back(graph.path(tests.file));
  }
  return paths;
}

bool ran_none(const GateCheck& check) { return says_none_ran(without_colours(tail_of(check.output, 4 << 20))); }

/// All of them if there is a reason to, and else the affected ones.
GateCheck run_tests(const Submission& work, const CommandRunner& runner, const std::string& reason) {
  const bool all = !reason.empty();
  const std::vector<std::string> files = test_files(work, all);
  std::vector<std::string> lines = work.settings.list(all ? "task.test_all" : "task.test");
  if (lines.empty()) lines = work.settings.list(all ? "task.test" : "task.test_all");
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });

  std::vector<TaskCommand> commands;
  bool is_narrowed = lines.empty();
  for (const std::string& line : lines) {
    const bool takes_files = contains(line, "{tests}");
    if (takes_files && files.empty()) return failure("no test ran: the project has no test file for `{tests}`");
    is_narrowed = is_narrowed || takes_files;
    commands.push_back({.shown = line, .argv = shell_argv(line, files)});
  }
  if (lines.empty()) {
    const TestPlan plan = plan_tests(work.project, all ? Impact{.unbounded = {reason}} : work.impact);
    std::vector<std::string> uncovered;
    for (const FileId file : plan.without_runner) uncovered.emplace_back(work.project.graph().path(file));
    if (!uncovered.empty())
      return failure("pmm knows no command for these tests: commit `task.test` to .pmm.toml", {some_of(uncovered)});
    if (plan.commands.empty())
      return failure("no test ran: pmm found none. Add one, or commit `task.test` to .pmm.toml");
    for (const TestCommand& command : plan.commands) commands.push_back({command.line(), command.argv, command.folder});
  }

  GateCheck check = runner.run("tests", commands);
  if (check.outcome == GateCheck::Outcome::failed) return check;
  if (ran_none(check)) {
    check.outcome = GateCheck::Outcome::failed;
    check.summary = "no test ran in " + check.summary;
    check.details = last_lines(check.output, 5);
  } else if (is_narrowed) {
    check.summary += all ? " on all tests, since " + reason : " on the affected tests: " + some_of(files, 3);
  }
  return check;
}

}  // namespace

bool says_none_ran(std::string_view output) {
  static const RE2 none(
      R"((?im)\bno tests? (ran|to run|found|were found|executed|files)|\b(Ran|running|Executed) 0 tests|Tests run: 0\b)"
      R"(|^\S+ (tests|pass) 0\s*$|\b0 (passed|passing|examples|runs)\b|^(=+ |Tests: +)?\d+ (skipped|deselected)\b)",
      RE2::Latin1);
  static const RE2 some(
      R"((?m)\b[1-9]\d* (passed|passing|examples?|runs)\b|\b(Ran|Executed) [1-9]|(Tests run|Passed): +[1-9]|^\S+ pass [1-9])"
      R"(|^ok\s+\S+\s+(\(cached\)|[\d.]+s)\s*(coverage.*)?$|\bOK \([1-9]|failed out of [1-9])",
      RE2::Latin1);
  static const RE2 all_skipped(R"(Ran (\d+) tests? in \S+\s+OK \(skipped=(\d+)\)\s*$)", RE2::Latin1);
  if (std::string ran, skipped; RE2::PartialMatch(output, all_skipped, &ran, &skipped) && ran == skipped) return true;
  return RE2::PartialMatch(output, none) && !RE2::PartialMatch(output, some);
}

GateCheck check_tests(const Submission& work, const CommandRunner& runner) {
  const std::string reason = reason_to_run_all(work);
  GateCheck check = run_tests(work, runner, reason);
  // The affected tests may all be skipped on this machine. Some runners fail for that, and all would again for a real
  // fault.
  return reason.empty() && ran_none(check) ? run_tests(work, runner, "none of the affected ones ran") : check;
}

}  // namespace pmm
