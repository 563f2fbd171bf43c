// How to reach and operate a project's environments. It is `runbook.json` in the state folder, and so stays out of git.
#pragma once

#include <string>
#include <vector>

#include "index/workspace.hpp"

namespace pmm {

/// `environment`, `url`, `command` and `credential`.
std::vector<std::string> runbook_kinds();

struct RunbookEntry {
  std::string kind;
  std::string name;
  std::string value;  ///< For a credential, where to find it.
  std::string note;
};

/// The entries that hold every one of the words, in any letter case, in the order they were added.
std::vector<RunbookEntry> search_runbook(const Workspace& workspace, const std::vector<std::string>& words = {});
/// Replaces the entry of that kind and name, and returns its former value. Refuses a secret, without repeating it.
std::optional<std::string> add_to_runbook(const Workspace& workspace, const RunbookEntry& entry);

}  // namespace pmm
