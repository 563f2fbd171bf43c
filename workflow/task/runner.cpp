#include "workflow/task/runner.hpp"

#include "support/text.hpp"
#include "workflow/task/job.hpp"

namespace pmm {
namespace {

constexpr std::size_t kLinesOfFailure = 30;

}  // namespace

std::chrono::seconds command_timeout(const Settings& settings) {
  constexpr long kWeek = 7L * 24 * 3600;
  return std::chrono::seconds(std::min(kWeek, settings.number("task.timeout_seconds", 1800)));
}

CommandRunner::CommandRunner(const TaskBook& book, const Task& task, const Settings& settings, fs::path folder)
    : book_(book), task_(task), timeout_(command_timeout(settings)), folder_(std::move(folder)) {}

std::string CommandRunner::run_one(const TaskCommand& command, const fs::path& output) const {
  Launch launch = git_launch(folder_ / command.folder, {});  // For its environment, in which git sees this folder.
  launch.argv = {"/bin/sh", "-c", "exec \"$@\"", "sh"};      // So that a missing program is just a failure.
  launch.argv.insert(launch.argv.end(), command.argv.begin(), command.argv.end());
  launch.environment["PMM_ORIGIN"] = task_.place.value().origin;
  // Python would trust its cache of a file that was changed within the second and kept its size.
  launch.environment["PYTHONDONTWRITEBYTECODE"] = "1";

  Job job(launch, output);
  for (const Deadline deadline(timeout_); !deadline.passed();) {
    if (const std::optional<int> status = job.wait(std::chrono::milliseconds(200)))
      return *status == 0 ? "" : fmt::format("exited {}", *status);
    const Task now = book_.get(task_.id);
    if (!now.is_active() && now.state != TaskState::proposed) refuse("{} is now {}", now.id, to_string(now.state));
  }
  return fmt::format("was stopped after {} s (`task.timeout_seconds`)", timeout_.count());
}

GateCheck CommandRunner::run(std::string_view name, const std::vector<TaskCommand>& commands) const {
  GateCheck check{.name = std::string(name)};
  if (commands.empty())
    return {.name = check.name, .outcome = GateCheck::Outcome::skipped, .summary = "not configured"};

  // The length of the log tells this run from those before it.
  check.output = book_.folder(task_) / fmt::format("{}-{}.log", name, task_.log.size());
  fs::remove(check.output);
  for (const TaskCommand& command : commands) {
    const std::string shown = one_line(command.shown, 200);
    if (const std::string fault = run_one(command, check.output); !fault.empty()) {
      check.outcome = GateCheck::Outcome::failed;
      check.summary = fmt::format("`{}` {}", shown, fault);
      check.details = last_lines(check.output, kLinesOfFailure);
      break;
    }
    check.summary += fmt::format("{}`{}`", check.summary.empty() ? "" : ", ", shown);
  }
  return check;
}

GateCheck CommandRunner::run_lines(std::string_view name, const std::vector<std::string>& lines) const {
  std::vector<TaskCommand> commands;
  for (const std::string& line : lines)
    if (!trim(line).empty()) commands.push_back({.shown = line, .argv = shell_argv(line)});
  return run(name, commands);
}

}  // namespace pmm
