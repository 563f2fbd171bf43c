#include "workflow/task/worker_command.hpp"

#include <set>

#include "grammars/shell.hpp"
#include "query/impact/runners.hpp"
#include "support/self.hpp"
#include "support/text.hpp"
#include "workflow/setup/install.hpp"
#include "workflow/task/command_line.hpp"
#include "workflow/task/runner.hpp"

namespace pmm {
namespace {

using Words = std::vector<std::string>;

/// The client's rule for each command of a configured line. One that takes `{tests}` may take any arguments.
void allow_line(const std::string& line, std::set<std::string>& rules) {
  for (const ShellCommand& command : parse_shell(line).commands) {
    if (command.words.empty() || command.nested) continue;
    const std::size_t start = (command.assignments.empty() ? command.words : command.assignments)[0].start;
    const std::string written = line.substr(start, command.words.back().end - start);
    const std::string_view fixed = trim(std::string_view(written).substr(0, written.find(kTestsPlaceholder)));
    // The client would read these as the end of the rule, or as a wildcard.
    if (fixed.empty() || fixed.find_first_of("()*,\n") != std::string_view::npos) continue;
    rules.insert(formatted("Bash({})", fixed));
    if (fixed != written) rules.insert(formatted("Bash({} *)", fixed));
  }
}

void allow_with_any_arguments(std::string_view line, std::set<std::string>& rules) {
  allow_line(formatted("{} {}", line, kTestsPlaceholder), rules);
}

std::set<std::string> worker_permissions(Project& project, const Settings& settings) {
  const Words reading = allowed_tools();
  std::set<std::string> rules(reading.begin(), reading.end());
  for (const char* command : {"git add", "git commit", "git rm", "git mv", "git restore", "git reset --soft",
                              "git merge", "git status", "git diff", "git log", "git show", "pmm task progress",
                              "pmm task pause", "pmm task verify", "pmm check", "pmm confirm"})
    rules.insert(formatted("Bash({} *)", command));
  std::vector<std::string_view> names{"setup", "test", "test_all"};
  names.append_range(kGateCommands);
  for (const std::string_view name : names)
    for (const std::string& line : command_lines(settings, name)) allow_line(line, rules);
  for (const std::string& line : command_lines(settings, "allow")) allow_with_any_arguments(line, rules);
  if (!command_lines(settings, "test").empty()) return rules;
  for (TestCommand& command : plan_tests(project, {.unbounded = {"everything"}}).commands) {
    std::erase(command.argv, "./...");
    command.folder.clear();
    allow_with_any_arguments(command.line(), rules);
  }
  return rules;
}

std::string model_for(const Settings& settings, const std::string& tier) {
  return settings.text("task.models." + tier, tier == "lite" ? "haiku" : tier == "heavy" ? "opus" : "sonnet");
}

}  // namespace

Words worker_command(Project& project, const Settings& settings, const Task& task) {
  if (const std::string command = settings.text("task.worker"); !command.empty()) return shell_argv(command);
  if (!find_on_path("claude")) refuse("`claude` is not on the PATH: install Claude Code, or set `task.worker`");
  Words argv{"claude",          "-p",
             "--output-format", "stream-json",
             "--verbose",       "--permission-mode",
             "acceptEdits",     "--model=" + model_for(settings, task.chosen_tier())};
  if (const std::optional<fs::path> plugin = plugin_for_worker(project.workspace()))
    argv.insert(argv.end(), {"--plugin-dir", *plugin});
  argv.emplace_back("--allowedTools");
  argv.append_range(worker_permissions(project, settings));
  return argv;
}

}  // namespace pmm
