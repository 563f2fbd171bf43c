#include "workflow/task/reminders.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "support/pattern.hpp"
#include "support/text.hpp"
#include "workflow/task/book.hpp"
#include "workflow/tool_call.hpp"

namespace pmm {
namespace {

/// A subagent's prompt is at the head of its transcript, and its brief names the task.
std::optional<Task> task_in_prompt(const TaskBook& book, const fs::path& transcript) {
  const Descriptor file(::open(transcript.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::string head(256 << 10, '\0');
  head.resize(std::max<ssize_t>(0, file ? ::read(file.get(), head.data(), head.size()) : 0));
  static const Pattern heading(R"(# Brief for task (T\d+))", Pattern::bytes);
  const auto match = heading.find(head);
  return match ? book.find(match->at(1)) : std::nullopt;
}

bool needs_person(const Task& task) {
  return task.state == TaskState::parked || task.state == TaskState::planned || task.hurdle() == Hurdle::person;
}

}  // namespace

std::vector<OpenTask> open_tasks(const Workspace& workspace) {
  std::vector<Task> tasks = TaskBook(workspace).all().tasks;
  std::erase_if(tasks, [](const Task& task) { return !task.is_open() || !task.place; });
  std::stable_partition(tasks.begin(), tasks.end(), needs_person);
  std::vector<OpenTask> open;
  open.reserve(tasks.size());
  for (const Task& task : tasks)
    open.push_back(
        {task.id, one_line(task.title, 120), std::string(to_string(task.state)), one_line(task.next(), 400)});
  return open;
}

std::optional<std::string> remind_worker(const Workspace& workspace, std::string_view agent,
                                         const fs::path& transcript) {
  if (!agent.empty() && agent != kWorker) return std::nullopt;
  const TaskBook book(workspace);
  std::optional<Task> task = agent.empty() ? std::nullopt : task_in_prompt(book, transcript);
  if (!task) task = book.current(workspace.root);
  if (!task) return std::nullopt;

  std::optional<std::string> reminder;
  book.update(task->id, [&](const Task& now) -> Json {
    const bool unverified = now.state == TaskState::running || now.state == TaskState::failed;
    if (!unverified || now.reminded || now.hurdle() == Hurdle::person) return nullptr;
    reminder = formatted(
        "Task {0} is not verified. Commit your work and run `pmm task verify {0}`. If you cannot finish, run "
        "`pmm task pause {0} --question TEXT`. You will not be reminded again.",
        now.id);
    return {{"event", "reminded"}};
  });
  return reminder;
}

}  // namespace pmm
