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

/// The first danger in the commands of a line, apart from what they do to files.
std::optional<Objection> danger_in(const std::vector<CommandEffects>& commands, const GuardRules& rules);
std::optional<Objection> danger_in(const FileEffect& effect, const GuardRules& rules);

/// For a line that the grammar could not read whole.
std::optional<Objection> danger_in_unparsed(std::string_view line);

/// For a line of a script, which will run elsewhere: only what is dangerous wherever it runs.
std::optional<Objection> danger_in_script(std::string_view line);

}  // namespace pmm
