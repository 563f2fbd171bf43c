// How a project's commands are started for a task.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

/// In a line of the settings, it stands for the test files to run.
constexpr std::string_view kTestsPlaceholder = "{tests}";

/// The line with shell code in place of the placeholder, and of any quotes around that.
std::string with_tests(std::string line, std::string_view code);
/// Runs a line of the settings with `sh`, which never reads `tests` as code.
std::vector<std::string> shell_argv(const std::string& line, const std::vector<std::string>& tests = {});

/// The folders of a checkout from which Python imports the packages that the task may change, between colons.
/// Without them first, a package installed by `pip install -e` is imported from the main checkout, unchanged.
std::string python_path(const Task& task, const fs::path& checkout);
/// With the environment of the task's commands and workers.
Launch launch_for(const Task& task, const fs::path& checkout, std::vector<std::string> argv);

}  // namespace pmm
