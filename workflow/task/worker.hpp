// The background worker, and the process that watches it.
// The log is their only channel: the supervisor stops the worker when it reads that the task is no longer active.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workflow/task/book.hpp"

namespace pmm {

/// Starts `pmm task supervise` in the background, and returns once that has launched the worker.
Task launch_worker(const TaskBook& book, const Task& task, const std::string& brief);
/// Runs the worker that `launch_worker` asked for until it ends, stalls or is no longer wanted, and logs which.
void supervise(const Workspace& workspace, std::string_view id);
/// Waits for the worker to end. The default is ample for one that is being stopped.
Task await_worker(const TaskBook& book, const Task& task,
                  const Deadline& deadline = Deadline(std::chrono::seconds(15)));

/// Of the latest launch.
fs::path worker_output(const TaskBook& book, const Task& task);
/// The last things that the worker did and said, oldest first.
std::vector<std::string> worker_activity(const TaskBook& book, const Task& task, std::size_t count);

}  // namespace pmm
