#include "workflow/task/runner.hpp"

#include "support/text.hpp"
#include "workflow/task/command_line.hpp"
#include "workflow/task/job.hpp"

namespace pmm {
namespace {

constexpr std::size_t kShownCommandBytes = 120;

std::chrono::seconds command_timeout(const Settings& settings) {
  constexpr long kWeek = 7L * 24 * 3600;
  return std::chrono::seconds(std::min(kWeek, settings.number("task.timeout_seconds", 1800)));
}

}  // namespace

std::vector<std::string> command_lines(const Settings& settings, std::string_view name) {
  std::vector<std::string> lines = settings.list(formatted("task.{}", name));
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });
  return lines;
}

CommandRunner::CommandRunner(const TaskBook& book, const Task& task, const Settings& settings, fs::path folder)
    : book_(book), task_(task), settings_(settings), timeout_(command_timeout(settings)), folder_(std::move(folder)) {}

std::string CommandRunner::run_one(const TaskCommand& command, const fs::path& output) const {
  // Through the shell, so that a missing program is just a failure.
  Launch launch = launch_for(task_, folder_, {"/bin/sh", "-c", R"(exec "$@")", "sh"});
  launch.argv.append_range(command.argv);
  launch.folder /= command.folder;

  Job job(launch, output);
  for (const Deadline deadline(timeout_); !deadline.passed();) {
    if (const std::optional<int> status = job.wait(std::chrono::milliseconds(200)))
      return *status == 0 ? "" : formatted("exited {}", *status);
    const Task now = book_.get(task_.id);
    if (!now.is_active() && now.state != TaskState::proposed) refuse("{} is now {}", now.id, to_string(now.state));
  }
  return formatted("was stopped after {} s (`task.timeout_seconds`)", timeout_.count());
}

GateCheck CommandRunner::run(std::string_view name, const std::vector<TaskCommand>& commands) const {
  GateCheck check{.name = std::string(name)};
  if (commands.empty())
    return {.name = check.name, .outcome = GateCheck::Outcome::skipped, .summary = "not configured"};

  // The length of the log tells this run from those before it.
  check.output = book_.folder(task_) / formatted("{}-{}.log", name, task_.log.size());
  fs::remove(check.output);
  for (const TaskCommand& command : commands) {
    const std::string shown = one_line(command.shown, kShownCommandBytes);
    if (const std::string fault = run_one(command, check.output); !fault.empty()) {
      check.outcome = GateCheck::Outcome::failed;
      check.summary = formatted("`{}` {}", shown, fault);
      check.details = last_lines(check.output, kLinesOfFailure);
      break;
    }
    check.summary += formatted("{}`{}`", check.summary.empty() ? "" : ", ", shown);
  }
  return check;
}

GateCheck CommandRunner::run_setting(std::string_view name) const {
  std::vector<TaskCommand> commands;
  for (const std::string& line : command_lines(settings_, name))
    commands.push_back({.shown = line, .argv = shell_argv(line)});
  return run(name, commands);
}

}  // namespace pmm
