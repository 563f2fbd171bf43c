// The gate's checks, each a function of the work submitted to it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "memory/check/check.hpp"
#include "query/impact/impact.hpp"
#include "workflow/gate/versions.hpp"
#include "workflow/task/runner.hpp"

namespace pmm {

struct Submission {
  Project& project;  ///< The task's worktree, which holds exactly `commit`.
  const Task& task;
  const Settings& settings;  ///< As `base` has them.
  std::string base;
  std::string commit;
  std::vector<FileVersions> files;
  Impact impact;
};

GateCheck check_tests(const Submission& work, const CommandRunner& runner);
GateCheck check_scope(const Submission& work);
GateCheck check_callers(const Submission& work);
GateCheck check_anchors(const CheckResult& result);
/// The other errors of `pmm check`, such as a forbidden dependency.
GateCheck check_rules(const CheckResult& result);
GateCheck check_secrets(const Submission& work);
GateCheck check_commands(const Submission& work);

/// Fails with "N NOUNs COMPLAINT" if there are faults.
GateCheck check_of(std::string name, std::vector<std::string> faults, std::string_view noun,
                   std::string_view complaint);
/// `path:line: from still uses path#Symbol`
std::string describe(const Graph& graph, const Leftover& leftover);

}  // namespace pmm
