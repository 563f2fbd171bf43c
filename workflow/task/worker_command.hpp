// The program that a background worker is, and what it may do.
#pragma once

#include <string>
#include <vector>

#include "index/project.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

/// `task.worker`, or else `claude -p`, allowed to edit, to commit and to run the configured commands and the tests.
/// It reads its brief from standard input.
std::vector<std::string> worker_command(Project& project, const Settings& settings, const Task& task);

}  // namespace pmm
