#include "workflow/task/worker.hpp"

#include <fmt/ranges.h>
#include <sys/wait.h>

#include <set>
#include <thread>

#include "grammars/shell.hpp"
#include "memory/secrets.hpp"
#include "query/runners.hpp"
#include "support/backwards.hpp"
#include "support/json_input.hpp"
#include "support/self.hpp"
#include "support/text.hpp"
#include "workflow/setup/install.hpp"
#include "workflow/task/job.hpp"
#include "workflow/task/runner.hpp"

namespace pmm {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

/// The client's rule for each command of a configured line. One that takes `{tests}` may take any arguments.
void allow_line(const std::string& line, std::set<std::string>& rules) {
  for (const ShellCommand& command : parse_shell(line).commands) {
    if (command.words.empty() || command.nested) continue;
    const std::size_t start = (command.assignments.empty() ? command.words : command.assignments)[0].start;
    const std::string written = line.substr(start, command.words.back().end - start);
    const std::string_view fixed = trim(std::string_view(written).substr(0, written.find("{tests}")));
    // The client would read these as the end of the rule, or as a wildcard.
    if (fixed.empty() || fixed.find_first_of("()*,\n") != std::string_view::npos) continue;
    rules.insert(fmt::format("Bash({})", fixed));
    if (fixed != written) rules.insert(fmt::format("Bash({} *)", fixed));
  }
}

std::set<std::string> worker_permissions(Project& project, const Settings& settings) {
  const Words reading = allowed_tools();
  std::set<std::string> rules(reading.begin(), reading.end());
  for (const char* command :
       {"git add", "git commit", "git rm", "git mv", "git restore", "git reset --soft", "git merge", "git status",
        "git diff", "git log", "git show", "pmm task progress", "pmm task pause", "pmm task verify", "pmm check"})
    rules.insert(fmt::format("Bash({} *)", command));
  Words keys{"setup", "test", "test_all", "allow"};
  keys.insert(keys.end(), std::begin(kGateCommands), std::end(kGateCommands));
  for (const std::string& key : keys)
    for (const std::string& line : settings.list("task." + key))
      allow_line(key == "allow" ? line + " {tests}" : line, rules);
  if (!settings.list("task.test").empty()) return rules;
  for (TestCommand& command : plan_tests(project, {.unbounded = {"everything"}}).commands) {
    std::erase(command.argv, "./...");
    command.folder.clear();
    allow_line(command.line() + " {tests}", rules);
  }
  return rules;
}

std::string model_for(const Settings& settings, const std::string& chosen) {
  const std::string tier = chosen.empty() ? "medium" : chosen;
  return settings.text("task.models." + tier, tier == "lite" ? "haiku" : tier == "heavy" ? "opus" : "sonnet");
}

fs::path file_of_launch(const TaskBook& book, const Task& task, std::string_view pattern, std::size_t launch) {
  return book.folder(task) / fmt::format(fmt::runtime(pattern), launch);
}
constexpr std::string_view kBriefFile = "brief-{}.md";
constexpr std::string_view kOutputFile = "worker-{}.log";

Launch launch_of(const TaskBook& book, const Task& task) {
  Launch launch = git_launch(task.place.value().worktree, {});
  launch.argv = {"/bin/sh", "-c", R"(exec "$@" <"$PMM_BRIEF")", "sh"};
  launch.argv.insert(launch.argv.end(), task.worker.begin(), task.worker.end());
  launch.environment["PMM_TASK"] = task.id;
  launch.environment["PMM_BRIEF"] = file_of_launch(book, task, kBriefFile, task.launches);
  launch.environment["PATH"] =
      environment("PATH").value_or("/usr/bin:/bin") + ":" + own_executable().parent_path().native();
  // The client would cut a long gate short after two minutes.
  for (const char* name : {"BASH_DEFAULT_TIMEOUT_MS", "BASH_MAX_TIMEOUT_MS"})
    launch.environment[name] = environment(name).value_or("3600000");
  // The worker is a session of its own, though one may have started it.
  for (const char* name : {"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PROJECT_DIR"})
    launch.environment[name] = std::nullopt;
  return launch;
}

/// The event that ends the launch.
Json watch(const TaskBook& book, const Task& task) {
  const fs::path output = worker_output(book, task);
  Job job(launch_of(book, task), output);
  std::uintmax_t written = 0;
  std::size_t events = task.log.size();
  for (auto heard = Deadline::Clock::now();;) {
    if (const std::optional<int> status = job.wait(200ms)) {
      Json event{{"event", "exited"}, {"status", *status}};
      if (*status == 0) return event;
      const Words last = worker_activity(book, task, 1);
      event["fault"] = fmt::format("the worker exited {}{}", *status, last.empty() ? "" : ": " + last[0]);
      return event;
    }
    const Task now = book.get(task.id);
    if (!now.is_active()) return {{"event", "exited"}, {"reason", fmt::format("the task is {}", to_string(now.state))}};
    std::error_code absent;
    const std::uintmax_t size = fs::file_size(output, absent);
    if (std::exchange(written, size) != size) heard = Deadline::Clock::now();
    if (std::exchange(events, now.log.size()) != now.log.size() || book.is_in_step(now)) heard = Deadline::Clock::now();
    const auto silence = std::chrono::duration_cast<std::chrono::seconds>(Deadline::Clock::now() - heard).count();
    if (task.stall_seconds > 0 && silence >= task.stall_seconds)
      return {{"event", "exited"},
              {"fault", fmt::format("the worker stalled, silent for {} s, and was stopped", silence)}};
  }
}

/// A line of the client's `stream-json`, or of any other worker's output.
Words activity_in(std::string_view line) {
  const Json message = parse_json(line);
  const std::string& type = text_at(message, "type");
  if (type.empty()) return {without_colours(std::string(line))};
  if (type == "result" && flag_at(message, "is_error")) return {text_at(message, "result")};
  Words done;
  if (type != "assistant") return done;
  for (const Json& block : value_at(message, "message.content")) {
    std::string text = text_at(block, "text") + text_at(block, "name");
    for (const char* key : {"input.command", "input.file_path", "input.pattern"})
      if (const std::string& subject = text_at(block, key); !subject.empty()) text += " " + subject;
    done.push_back(std::move(text));
  }
  return done;
}

}  // namespace

Words worker_command(Project& project, const Settings& settings, const Task& task) {
  if (const std::string command = settings.text("task.worker"); !command.empty()) return shell_argv(command);
  if (!find_on_path("claude")) refuse("`claude` is not on the PATH: install Claude Code, or set `task.worker`");
  Words argv{"claude",          "-p",
             "--output-format", "stream-json",
             "--verbose",       "--permission-mode",
             "acceptEdits",     "--model=" + model_for(settings, task.tier)};
  if (const std::optional<fs::path> plugin = plugin_for_worker(project.workspace()))
    argv.insert(argv.end(), {"--plugin-dir", *plugin});
  argv.emplace_back("--allowedTools");
  for (const std::string& rule : worker_permissions(project, settings)) argv.push_back(rule);
  return argv;
}

Task launch_worker(const TaskBook& book, const Task& task, const std::string& brief) {
  replace_file(file_of_launch(book, task, kBriefFile, task.launches + 1), brief);
  const fs::path complaints = book.folder(task) / "supervisor.log";
  const fs::path& worktree = task.place.value().worktree;
  const pid_t supervisor =
      start_detached({.argv = {own_executable(), "task", "supervise", task.id}, .folder = worktree}, complaints);
  for (bool ended = false; !ended; std::this_thread::sleep_for(5ms)) {
    ended = ::waitpid(supervisor, nullptr, WNOHANG) != 0;
    if (Task now = book.get(task.id); now.launches > task.launches) return now;
  }
  fail("the worker of {} did not start: {}", task.id, fmt::join(last_lines(complaints, 1), ""));
}

void supervise(const Workspace& workspace, std::string_view id) {
  const TaskBook book(workspace);
  const FileLock alive = book.lock_worker(book.get(id));
  const Task task = book.update(id, [&](const Task& now) {
    if (now.state != TaskState::running || now.worker.empty() ||
        !fs::exists(file_of_launch(book, now, kBriefFile, now.launches + 1)))
      refuse("no worker is due for {}: `pmm task start {} --run` asks for one", now.id, now.id);
    return Json{{"event", "launched"}};
  });
  book.append(id, watch(book, task));
}

Task await_worker(const TaskBook& book, const Task& task, const Deadline& deadline) {
  Task now = book.get(task.id);
  for (; now.worker_alive && !deadline.passed(); now = book.get(task.id)) std::this_thread::sleep_for(50ms);
  return now;
}

fs::path worker_output(const TaskBook& book, const Task& task) {
  return file_of_launch(book, task, kOutputFile, task.launches);
}

Words worker_activity(const TaskBook& book, const Task& task, std::size_t count) {
  Words latest;
  read_backwards(worker_output(book, task), [&](std::string_view line) {
    const Words done = activity_in(line);
    for (auto item = done.rbegin(); item != done.rend() && latest.size() < count; ++item)
      if (!trim(*item).empty()) latest.push_back(one_line(mask_secrets(*item), 200));
    return latest.size() < count;
  });
  return {latest.rbegin(), latest.rend()};
}

}  // namespace pmm
