// Which tests the gate runs, and whether any ran.
#include "query/impact/runners.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "workflow/gate/checks.hpp"
#include "workflow/gate/test_output.hpp"
#include "workflow/task/command_line.hpp"
#include "workflow/task/output.hpp"

namespace pmm {
namespace {

constexpr std::size_t kJudgedOutputBytes = 4 << 20;

/// Empty if the affected tests are enough.
std::string reason_to_run_all(const Submission& work) {
  // Exclusions shape the graph, and could hide tests from it.
  for (const FileVersions& file : work.files)
    if (is_one_of(name_of(file.path), {kSettingsFile, ".codegraphignore", ".gitignore"})) return file.path + " changed";
  if (!work.impact.bounded()) return "the graph cannot follow " + some_of(work.impact.unbounded, 3);
  if (!work.impact.skipped.empty()) return "a file that was not parsed may use the change";
  return work.impact.tests.empty() ? "none is known to reach the change" : "";
}

std::vector<std::string> all_test_files(const Graph& graph) {
  std::vector<std::string> paths;
  for (const FileId file : graph.files())
    if (graph.has_tests(file)) paths.emplace_back(graph.path(file));
  return paths;
}

std::vector<std::string> affected_test_files(const Submission& work) {
  std::vector<std::string> paths;
  for (const AffectedTests& tests : work.impact.tests) paths.emplace_back(work.project.graph().path(tests.file));
  return paths;
}

/// The commands, or why there are none.
struct TestRun {
  std::vector<TaskCommand> commands;
  std::string obstacle;
  bool is_narrowed = true;  ///< Whether pmm chose the tests.
};

TestRun configured_run(const std::vector<std::string>& lines, const std::vector<std::string>& files) {
  TestRun run{.is_narrowed = false};
  for (const std::string& line : lines) {
    run.is_narrowed = run.is_narrowed || line.contains(kTestsPlaceholder);
    run.commands.push_back({.shown = line, .argv = shell_argv(line, files)});
  }
  if (run.is_narrowed && files.empty()) run.obstacle = "no test ran: the project has no test file for `{tests}`";
  return run;
}

TestRun detected_run(Project& project, const Impact& impact) {
  const TestPlan plan = plan_tests(project, impact);
  std::vector<std::string> uncovered;
  for (const FileId file : plan.without_runner) uncovered.emplace_back(project.graph().path(file));
  if (!uncovered.empty())
    return {.obstacle = formatted("pmm knows no command for {}: commit `task.test` to .pmm.toml", some_of(uncovered))};
  if (plan.commands.empty())
    return {.obstacle = "no test ran: pmm found none. Add one, or commit `task.test` to .pmm.toml"};
  TestRun run;
  for (const TestCommand& command : plan.commands) {
    std::vector<std::string>& argv =
        run.commands.emplace_back(TaskCommand{command.line(), command.argv, command.folder}).argv;
    // With no terminal, npx downloads a missing package without asking.
    if (argv[0] == "npx") argv.insert(argv.begin() + 1, "--no-install");
  }
  return run;
}

TestOutcome outcome_of(const GateCheck& check) { return outcome_in(tail_of(check.output, kJudgedOutputBytes)); }

/// Why commands that exited 0 have not passed all the same; empty if they have.
std::string doubt_about(const GateCheck& check, const Settings& settings) {
  switch (outcome_of(check)) {
    case TestOutcome::passed: break;
    case TestOutcome::failed: return check.summary + " exited 0, but says that tests failed";
    case TestOutcome::none_ran: return "no test ran in " + check.summary;
    case TestOutcome::untold:
      if (settings.flag("task.silent_tests", false)) break;
      return formatted(
          "nothing shows that a test ran in {}. Have it print a count, as in `3 passed`, or commit "
          "`task.silent_tests = true` to .pmm.toml",
          check.summary);
  }
  return {};
}

/// All of them if there is a reason to, and else the affected ones.
GateCheck run_tests(const Submission& work, const CommandRunner& runner, const std::string& reason) {
  const bool all = !reason.empty();
  const std::vector<std::string> files = all ? all_test_files(work.project.graph()) : affected_test_files(work);
  std::vector<std::string> lines = command_lines(work.settings, all ? "test_all" : "test");
  if (lines.empty()) lines = command_lines(work.settings, all ? "test" : "test_all");
  const TestRun run = lines.empty() ? detected_run(work.project, all ? Impact{.unbounded = {reason}} : work.impact)
                                    : configured_run(lines, files);
  if (!run.obstacle.empty()) return {.name = "tests", .outcome = GateCheck::Outcome::failed, .summary = run.obstacle};

  GateCheck check = runner.run("tests", run.commands);
  if (check.failed()) return check;
  if (std::string doubt = doubt_about(check, work.settings); !doubt.empty()) {
    check.outcome = GateCheck::Outcome::failed;
    check.summary = std::move(doubt);
    check.details = last_lines(check.output, kLinesOfFailure);
  } else if (run.is_narrowed) {
    check.summary += all ? " on all tests, since " + reason : " on " + counted(files.size(), "affected test file");
  }
  return check;
}

}  // namespace

GateCheck check_tests(const Submission& work, const CommandRunner& runner) {
  const std::string reason = reason_to_run_all(work);
  GateCheck check = run_tests(work, runner, reason);
  // The affected tests may all be skipped on this machine. Some runners fail for that, and all would again for a real
  // fault.
  if (!reason.empty() || outcome_of(check) != TestOutcome::none_ran) return check;
  return run_tests(work, runner, "none of the affected ones ran");
}

}  // namespace pmm
