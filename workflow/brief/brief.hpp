// What a delegate should know before it touches some code.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchored.hpp"
#include "memory/search/recall.hpp"
#include "query/impact.hpp"
#include "query/runners.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

struct Brief {
  Project* project = nullptr;         ///< What its ids belong to.
  std::shared_ptr<Project> worktree;  ///< Keeps that alive, if it is a task's worktree that was opened for this.
  std::optional<Task> task;
  Targets targets;  ///< For a task, the unknown ones are still to be written, or have gone.
  /// The targets, and the outer definitions of the files among them.
  std::vector<SymbolId> definitions;
  Impact impact;
  std::vector<std::string> test_commands;
  std::vector<AnchoredNote> notes;
  std::vector<RecalledNote> mistakes;  ///< Those that are not among the notes.
  std::vector<RecalledNote> rules;
};

/// For the words and, if there is a task, its targets as its worktree has them.
Brief make_brief(Project& asked, std::vector<std::string> words, std::optional<Task> task = {});

/// Every brief starts so.
constexpr std::string_view kBriefHeading = "# Brief for ";

/// For the files, symbols and task that a subagent's prompt names. Nothing if it names none, or holds a brief.
std::optional<Brief> brief_for_delegate(Project& project, std::string_view prompt, std::string_view agent);

}  // namespace pmm
