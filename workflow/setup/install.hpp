// Setting Claude Code up to use pmm, and undoing it.
//
// The plugin goes into `skills/pmm/` of the user's or the project's configuration folder, where the client loads it
// with no network and no entry in the settings. A receipt there lists all that was added, for `uninstall`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/workspace.hpp"

namespace pmm {

/// Where an installation goes.
struct Site {
  fs::path folder;  ///< `~/.claude`, or a project's `.claude`.
  /// For a project, its root. Nothing is written outside it, and nothing written names this machine.
  std::optional<fs::path> root;

  static Site of_user();
  static Site of_project(const Workspace& workspace);

  fs::path plugin() const { return folder / "skills/pmm"; }
  fs::path settings() const { return folder / "settings.json"; }
  bool is_installed() const;
};

/// One change to the disk.
struct SetupStep {
  enum class Action { write, link, remove };

  Action action = Action::write;
  fs::path path;
  std::string content;  ///< A file's bytes or a link's target.
};

/// Carried out in order. If it is cut short, the plan made next completes or undoes it.
struct SetupPlan {
  std::vector<SetupStep> steps;      ///< Empty if there is nothing to do.
  std::vector<std::string> changes;  ///< What the steps do, for a person.
  std::vector<std::string> kept;     ///< What is left as the user has it, and why.
};

/// Both fail, having touched nothing, on malformed settings or a `skills/pmm` that pmm did not write.
SetupPlan plan_install(const Site& site);
SetupPlan plan_uninstall(const Site& site);
void carry_out(const SetupPlan& plan);

/// The permission rules that `install` adds: the read-only commands and tools, and the gatekeeper's write.
std::vector<std::string> allowed_tools();

/// A folder for `claude --plugin-dir`, written on demand; nothing if the user has the plugin installed.
/// A project's own copy does not count, since the client loads it only once that very folder is trusted.
std::optional<fs::path> plugin_for_worker(const Workspace& workspace);

}  // namespace pmm
