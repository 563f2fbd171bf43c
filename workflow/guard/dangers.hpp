// The commands and files that a worker must leave alone. The guard and the gate share these rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/project.hpp"
#include "workflow/guard/effects.hpp"
#include "workflow/guard/guard.hpp"

namespace pmm {

struct GuardRules {
  /// All are patterns in which `*` stands for any text.
  std::vector<std::string> protected_branches;
  std::vector<std::string> production;
  std::vector<std::string> credentials;  ///< Beyond the well-known files.
  std::vector<std::string> readable;     ///< Files that only look like credentials.
  fs::path worktree;
  fs::path state_folder;

  GuardRules(const Settings& settings, const Workspace& workspace);
};

/// The first danger in a command line that starts in `folder`.
std::optional<Objection> danger_in(std::string_view line, const fs::path& folder, const GuardRules& rules);
std::optional<Objection> danger_in(const FileEffect& effect, const GuardRules& rules);

/// For a line of a script, which will run elsewhere: only what is dangerous wherever it runs.
std::optional<Objection> danger_in_script(std::string_view line);

}  // namespace pmm
