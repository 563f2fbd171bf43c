#include "workflow/task/worker.hpp"

#include <sys/wait.h>

#include <thread>

#include "engine/prose/secrets.hpp"
#include "support/backwards.hpp"
#include "support/format.hpp"
#include "support/json_input.hpp"
#include "support/self.hpp"
#include "support/text.hpp"
#include "workflow/task/command_line.hpp"
#include "workflow/task/job.hpp"
#include "workflow/tool_call.hpp"

namespace pmm {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

fs::path brief_file(const TaskBook& book, const Task& task, std::size_t launch) {
  return book.folder(task) / formatted("brief-{}.md", launch);
}

Launch launch_of(const TaskBook& book, const Task& task) {
  Launch launch = launch_for(task, task.place.value().worktree, {"/bin/sh", "-c", R"(exec "$@" <"$PMM_BRIEF")", "sh"});
  launch.argv.append_range(task.worker);
  launch.environment["PMM_TASK"] = task.id;
  launch.environment["PMM_BRIEF"] = brief_file(book, task, task.launches);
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
  Job job(launch_of(book, task), worker_output(book, task));
  std::size_t printed = 0;
  std::size_t events = task.log.size();
  for (auto heard = Deadline::Clock::now();;) {
    if (const std::optional<int> status = job.wait(200ms)) {
      Json event{{"event", "exited"}, {"status", *status}};
      if (*status == 0) return event;
      const Words last = worker_activity(book, task, 1);
      event["fault"] = formatted("the worker exited {}{}", *status, last.empty() ? "" : ": " + last[0]);
      return event;
    }
    const Task now = book.get(task.id);
    if (!now.is_active()) return {{"event", "exited"}, {"reason", formatted("the task is {}", to_string(now.state))}};
    const bool has_printed = std::exchange(printed, job.bytes_printed()) != job.bytes_printed();
    const bool has_logged = std::exchange(events, now.log.size()) != now.log.size();
    if (has_printed || has_logged || book.is_in_step(now)) heard = Deadline::Clock::now();
    const auto silence = std::chrono::duration_cast<std::chrono::seconds>(Deadline::Clock::now() - heard).count();
    if (task.stall_seconds > 0 && silence >= task.stall_seconds)
      return {{"event", "exited"},
              {"fault", formatted("the worker stalled, silent for {} s, and was stopped", silence)}};
  }
}

/// A line of the client's `stream-json`, or of any other worker's output.
Words activity_in(std::string_view line) {
  const Json message = parse_json(line);
  const std::string& type = text_at(message, "type");
  if (type.empty()) return {std::string(line)};
  if (type == "result" && flag_at(message, "is_error")) return {text_at(message, "result")};
  Words done;
  if (type != "assistant") return done;
  for (const Json& block : value_at(message, "message.content")) {
    const ToolCall call = ToolCall::in_block(block);
    done.push_back(call.tool.empty() ? text_at(block, "text") : call.tool + " " + call.subject());
  }
  return done;
}

}  // namespace

Task launch_worker(const TaskBook& book, const Task& task, const std::string& brief) {
  replace_file(brief_file(book, task, task.launches + 1), brief);
  const fs::path complaints = book.folder(task) / "supervisor.log";
  const fs::path& worktree = task.place.value().worktree;
  const pid_t supervisor =
      start_detached({.argv = {own_executable(), "task", "supervise", task.id}, .folder = worktree}, complaints);
  for (bool ended = false; !ended; std::this_thread::sleep_for(5ms)) {
    ended = ::waitpid(supervisor, nullptr, WNOHANG) != 0;
    if (Task now = book.get(task.id); now.launches > task.launches) return now;
  }
  fail("the worker of {} did not start: {}", task.id, joined(last_lines(complaints, 1), ""));
}

void supervise(const Workspace& workspace, std::string_view id) {
  const TaskBook book(workspace);
  const FileLock alive = book.lock_worker(book.get(id));
  const Task task = book.update(id, [&](const Task& now) {
    if (now.state != TaskState::running || now.worker.empty() || !fs::exists(brief_file(book, now, now.launches + 1)))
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
  return book.folder(task) / formatted("worker-{}.log", task.launches);
}

Words worker_activity(const TaskBook& book, const Task& task, std::size_t count) {
  Words latest;
  read_backwards(worker_output(book, task), [&](std::string_view line) {
    const Words done = activity_in(line);
    for (auto item = done.rbegin(); item != done.rend() && latest.size() < count; ++item)
      if (!trim(*item).empty()) latest.push_back(masked_line(*item, 200));
    return latest.size() < count;
  });
  return {latest.rbegin(), latest.rend()};
}

}  // namespace pmm
