// The commands and files that a worker must leave alone. The guard and the gate share these rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/project.hpp"
#include "workflow/shell/effects.hpp"
#include "workflow/tool_call.hpp"

namespace pmm {

struct GuardRules {
  /// The four lists are for `matches_any`.
  std::vector<std::string> protected_branches;
  std::vector<std::string> production;
  std::vector<std::string> credentials;  ///< Beyond the well-known files.
  std::vector<std::string> readable;     ///< Files that only look like credentials.
  fs::path worktree;
  fs::path state_folder;
  fs::path git_folder;  ///< The one that all worktrees share; empty outside git.

  GuardRules(const Settings& settings, const Workspace& workspace);
};

/// Whether the text matches one of the patterns, in which `*` stands for any text.
bool matches_any(const std::vector<std::string>& patterns, std::string_view text);

/// The first danger in the commands of a line, apart from what they do to files.
std::optional<Objection> danger_in(const std::vector<CommandEffects>& commands, const GuardRules& rules);
/// A read of credentials, a deletion outside the worktree, or a change to what the guard rails rest on.
std::optional<Objection> danger_in(const FileEffect& effect, const GuardRules& rules);

/// For a line that the grammar could not read whole.
std::optional<Objection> danger_in_unparsed(std::string_view line);

/// For a line of a script, which will run elsewhere: only what is dangerous wherever it runs.
std::optional<Objection> danger_in_script(std::string_view line);

}  // namespace pmm
