// The command lines that run tests. They are only composed here, never run.
#pragma once

#include <string>
#include <vector>

#include "query/impact/impact.hpp"

namespace pmm {

struct TestCommand {
  std::string folder;  ///< Where to run it, from the root; empty for the root.
  std::vector<std::string> argv;

  /// For a POSIX shell at the root.
  std::string line() const;
};

struct TestPlan {
  std::vector<TestCommand> commands;   ///< One per runner and package.
  std::vector<FileId> without_runner;  ///< Test files that no command covers.
};

/// Runs the affected tests; every test of the project if the impact is not bounded.
TestPlan plan_tests(Project& project, const Impact& impact);

}  // namespace pmm
