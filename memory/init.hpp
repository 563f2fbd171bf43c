// `pmm init`: the three artifacts and the git hook. It creates what is missing and overwrites nothing.
#pragma once

#include <string>
#include <vector>

#include "memory/places.hpp"

namespace pmm {

struct InitStep {
  enum class Outcome { created, kept, manual };

  Outcome outcome = Outcome::kept;
  std::string path;
  std::string advice;  ///< What was done beyond creating the file, or what a person must do.
};

std::vector<InitStep> init(Project& project);

/// What `init` writes as `current-state.md`.
std::string state_skeleton(const Project& project, const Model& model);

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
/// For a hook that is absent. An existing hook keeps running.
InitStep install_git_hook(const GitHook& hook);

}  // namespace pmm
