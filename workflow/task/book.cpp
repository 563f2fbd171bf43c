#include "workflow/task/book.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <charconv>

#include "support/clock.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr int kFormat = 1;
constexpr const char* kLog = "log.jsonl";
constexpr const char* kLogLock = "log.lock";
constexpr const char* kStepLock = "step.lock";
constexpr const char* kWorkerLock = "worker.lock";

/// 0 if it is no id.
std::size_t number_of(std::string_view id) {
  if (id.starts_with('T') || id.starts_with('t')) id.remove_prefix(1);
  std::size_t number = 0;
  const auto read = std::from_chars(id.data(), id.data() + id.size(), number);
  return read.ec == std::errc() && read.ptr == id.data() + id.size() ? number : 0;
}

std::string id_of(std::size_t number) { return formatted("T{}", number); }

std::vector<std::size_t> numbers_in(const fs::path& folder) {
  std::vector<std::size_t> numbers;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent))
    if (const std::size_t number = number_of(entry.path().filename().native())) numbers.push_back(number);
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

bool is_locked(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && ::flock(file.get(), LOCK_SH | LOCK_NB) != 0;
}

Json stamped(const Json& event) {
  Json line{{"at", utc_timestamp()}};
  line.update(event);
  return line;
}

Task replay(const fs::path& path, std::string_view text) {
  Task task{.id = path.parent_path().filename()};
  std::size_t number = 0;
  for (const std::string_view line : lines_of(without_bom(text))) {
    ++number;
    if (trim(line).empty()) continue;
    try {
      Json event = Json::parse(line);
      if (event.value("format", kFormat) > kFormat) fail("{} was written by a later pmm: upgrade", path.native());
      task.apply(std::move(event));
    } catch (const Json::exception&) {
      fail("{}:{}: this line is not an event: mend or remove it", path.native(), number);
    }
  }
  if (task.log.empty()) fail("{} is empty: remove its folder", path.native());
  return task;
}

/// A task, and the text of its log with the events that are not written yet.
struct OpenLog {
  Task task;
  std::string text;

  void add(const Json& event) {
    Json line = stamped(event);
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    text += dump(line) + "\n";
    task.apply(std::move(line));
  }
};

/// The repository may have been moved since the task started, and the checkout it started from removed.
void relocate(Task& task, const fs::path& main) {
  if (!task.place) return;
  const fs::path worktree = main / kWorktreesFolder / task.id;
  if (std::exchange(task.place->worktree, worktree) != worktree || !fs::exists(task.place->origin))
    task.place->origin = main;
}

std::optional<OpenLog> open_log(const fs::path& folder, const std::optional<fs::path>& main) {
  while (std::optional<std::string> text = read_file(folder / kLog)) {
    OpenLog log{replay(folder / kLog, *text), *text};
    if (main) relocate(log.task, *main);
    if (!log.task.worker_alive || is_locked(folder / kWorkerLock)) return log;
    if (read_file(folder / kLog) != text) continue;  // It ended properly, between the two looks.
    log.add({{"event", "exited"}, {"fault", "the worker died without a word"}});
    return log;
  }
  return std::nullopt;
}

}  // namespace

std::optional<fs::path> main_checkout(const Workspace& workspace) {
  if (!workspace.checkout || workspace.checkout->common_folder.filename() != ".git") return std::nullopt;
  return workspace.checkout->common_folder.parent_path();
}

bool is_task_id(std::string_view word) { return number_of(word) != 0; }

TaskBook::TaskBook(const Workspace& workspace)
    : folder_(workspace.state_folder / "tasks"), main_checkout_(main_checkout(workspace)) {}

std::optional<Task> TaskBook::find(std::string_view id) const {
  std::optional<OpenLog> log = open_log(folder_ / id_of(number_of(id)), main_checkout_);
  return log ? std::optional(std::move(log->task)) : std::nullopt;
}

Task TaskBook::get(std::string_view id) const {
  std::optional<Task> task = find(id);
  if (!task) refuse("no task '{}': `pmm task list --all` shows them", id);
  return std::move(*task);
}

TaskList TaskBook::all() const {
  TaskList list;
  for (const std::size_t number : numbers_in(folder_)) {
    try {
      if (std::optional<Task> task = find(id_of(number))) list.tasks.push_back(std::move(*task));
    } catch (const Error& problem) {
      list.problems.emplace_back(problem.what());
    }
  }
  return list;
}

std::optional<Task> TaskBook::at_worktree(const fs::path& folder) const {
  if (!is_task_id(folder.filename().native())) return std::nullopt;
  std::optional<Task> task = find(folder.filename().native());
  return task && task->place && task->place->worktree == folder ? task : std::nullopt;
}

std::optional<Task> TaskBook::current(const fs::path& root) const {
  const std::optional<std::string> launched_for = own_task();
  return launched_for ? find(*launched_for) : at_worktree(root);
}

Task TaskBook::create(const Json& description) const {
  fs::create_directories(folder_);
  const std::vector<std::size_t> taken = numbers_in(folder_);
  std::size_t number = taken.empty() ? 1 : taken.back() + 1;
  while (!fs::create_directory(folder_ / id_of(number))) ++number;

  Json event{{"event", "added"}, {"format", kFormat}};
  event.update(description);
  OpenLog log{.task = {.id = id_of(number)}};
  log.add(event);
  replace_file(folder(log.task) / kLog, log.text);
  return std::move(log.task);
}

Task TaskBook::update(std::string_view id, const std::function<Json(const Task&)>& decide) const {
  const fs::path home = folder(get(id));
  const FileLock lock(home / kLogLock);
  std::optional<OpenLog> log = open_log(home, main_checkout_);
  if (!log) fail("the log of {} has gone", id);
  if (const Json event = decide(log->task); !event.is_null()) {
    log->add(event);
    replace_file(home / kLog, log->text);
  }
  return std::move(log->task);
}

Task TaskBook::append(std::string_view id, const Json& event) const {
  return update(id, [&](const Task&) { return event; });
}

Task TaskBook::take(std::string_view id, TaskStep step, const Json& event) const {
  return update(id, [&](const Task& task) {
    task.require(step);
    return event;
  });
}

FileLock TaskBook::lock_step(const Task& task, std::chrono::milliseconds patience) const {
  try {
    return FileLock(folder(task) / kStepLock, Deadline(patience));
  } catch (const OutOfTime&) {
    refuse("another command is starting, verifying or merging {}: wait for it", task.id);
  }
}

bool TaskBook::is_in_step(const Task& task) const { return is_locked(folder(task) / kStepLock); }

FileLock TaskBook::lock_worker(const Task& task) const {
  try {
    return FileLock(folder(task) / kWorkerLock, Deadline(std::chrono::seconds(5)));
  } catch (const OutOfTime&) {
    refuse("{} already has a worker", task.id);
  }
}

}  // namespace pmm
