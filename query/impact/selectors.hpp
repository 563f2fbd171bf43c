// The arguments by which each test runner is told which tests to run.
#pragma once

#include <string>
#include <vector>

namespace pmm {

using Argv = std::vector<std::string>;

struct Selected {
  std::string path;                    ///< From the runner's folder.
  std::vector<std::string> functions;  ///< Qualified. None for the whole file.
};
using Selection = std::vector<Selected>;  ///< Empty for the whole suite.

/// A path that no program takes for an option.
std::string as_argument(const std::string& path);

void select_files(const Selection& selection, Argv& argv);
void select_jest(const Selection& selection, Argv& argv);
void select_pytest(const Selection& selection, Argv& argv);
void select_modules(const Selection& selection, Argv& argv);
void select_go(const Selection& selection, Argv& argv);
void select_cargo(const Selection& selection, Argv& argv);
void select_maven(const Selection& selection, Argv& argv);
void select_gradle(const Selection& selection, Argv& argv);
void select_swift(const Selection& selection, Argv& argv);
void select_xcode(const Selection& selection, Argv& argv);
void select_dotnet(const Selection& selection, Argv& argv);

}  // namespace pmm
