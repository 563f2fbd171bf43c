// The pre-commit hook that runs `pmm check --staged`.
#pragma once

#include <string>
#include <vector>

#include "index/project.hpp"

namespace pmm {

struct GitHook {
  enum class State {
    installed,
    absent,  ///< `pmm init` can install it.
    manual,  ///< pmm may not write there, so a person adds `git_hook_line` to the file.
  };

  State state = State::absent;
  fs::path file;
  std::string reason;  ///< Why it is manual.
};

/// For the root's repository, or each repository of a workspace; none outside git.
std::vector<GitHook> git_hook_state(Project& project);
/// The line of shell that checks a commit, and lets it through if pmm is missing or fails.
std::string git_hook_line();
/// For a hook that is absent. An existing hook keeps running, and the result says how; otherwise it is empty.
std::string install_git_hook(const GitHook& hook);

}  // namespace pmm
