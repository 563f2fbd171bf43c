// What a delegate should know before it touches some code.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchors/anchored.hpp"
#include "memory/search/recall.hpp"
#include "query/impact/impact.hpp"
#include "query/impact/runners.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

/// What is worth naming of a blast radius, outside tests.
struct Neighbours {
  std::vector<Reached> users;    ///< The symbols that use a target.
  std::vector<Dependant> files;  ///< The other files that are near.
  std::vector<FileId> further;   ///< Naming these would only be noise.
};

struct Brief {
  Project* project = nullptr;         ///< What its ids belong to.
  std::shared_ptr<Project> worktree;  ///< Keeps that alive, if it is a task's worktree that was opened for this.
  std::optional<Task> task;
  Targets targets;  ///< For a task, the unknown ones are still to be written, or have gone.
  /// The targets, and the outer definitions of the files among them.
  std::vector<SymbolId> definitions;
  Impact impact;
  Neighbours neighbours;
  std::vector<std::string> test_commands;
  bool runs_all_tests = true;  ///< If not, the commands name only the nearest, and the gate runs the rest.
  std::string python_path;     ///< For a delegate in the worktree that pmm does not launch itself.
  std::vector<AnchoredNote> notes;
  std::vector<RecalledNote> mistakes;  ///< Those that are not among the notes.
  std::vector<RecalledNote> rules;
};

/// For the words and, if there is a task, its targets as its worktree has them.
Brief make_brief(Project& asked, std::vector<std::string> words, std::optional<Task> task = {});

/// Every brief starts so.
constexpr std::string_view kBriefHeading = "# Brief for ";

/// For the files, symbols and task that a subagent's prompt names. Nothing if it names none, or holds a brief.
std::optional<Brief> brief_for_prompt(Project& project, std::string_view prompt);

/// Words a brief as a delegate is to read it, which is the business of `cli/`.
using BriefWriter = std::string (*)(const Brief& brief);

}  // namespace pmm
