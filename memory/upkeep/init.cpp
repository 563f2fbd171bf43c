#include "memory/upkeep/init.hpp"

#include "memory/notes/places.hpp"
#include "memory/notes/skeletons.hpp"
#include "memory/upkeep/git_hook.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Outcome = InitStep::Outcome;

InitStep create(const Project& project, const std::string& path, std::string_view content) {
  if (is_taken(project.root() / path)) return {Outcome::kept, path};
  const std::optional<fs::path> file = real_path_inside(project.root(), path);
  if (!file) fail("cannot create {}: a link leads it out of the project", path);
  replace_file(*file, content);
  return {Outcome::created, path};
}

InitStep create_constitution(const Project& project, const Model& model) {
  const auto exists = [&](std::string_view name) { return is_taken(project.root() / name); };
  const auto* claude = std::ranges::find_if(kClaudeNames, exists);
  if (const std::string name(claude != std::end(kClaudeNames) ? *claude : kHiddenConstitution); exists(name)) {
    if (points_to_model(project, model)) return {Outcome::kept, name};
    return {Outcome::manual, name, "add this line, so that a new session finds the model:\n" + pointer_to(model)};
  }
  const auto* agents = std::ranges::find_if(kAgentsNames, exists);
  if (agents == std::end(kAgentsNames))
    return create(project, "CLAUDE.md", skeleton(project, model, "constitution.md"));
  // Claude Code stops loading AGENTS.md once a CLAUDE.md exists, unless that imports it.
  InitStep step = create(project, "CLAUDE.md", formatted("@{}\n\n{}\n", *agents, pointer_to(model)));
  step.advice = formatted("it imports {}, so that it still loads", *agents);
  return step;
}

InitStep create_memory_index(const Project& project, const Model& model) {
  const AutoMemory memory = auto_memory(project);
  const fs::path index = memory.folder / kMemoryIndex;
  if (!memory.enabled) return {Outcome::kept, index, "not created, since auto-memory is switched off"};
  try {
    if (is_taken(index)) return {Outcome::kept, index};
    replace_file(index, skeleton(project, model, "memory-index.md"));
    return {Outcome::created, index};
  } catch (const std::runtime_error& failure) {
    return {Outcome::manual, index, formatted("not created ({}): the first memory will create it", failure.what())};
  }
}

}  // namespace

std::vector<InitStep> init(Project& project) {
  if (!project.workspace().checkout && is_shared_folder(project.root()))
    fail("{} is not one project: run this in a project's folder", project.root().native());
  const Model model = find_model(project);
  const FileLock lock = lock_notes(project);
  std::vector<InitStep> steps{create_constitution(project, model),
                              create(project, model.state_file(), skeleton(project, model, "state.md")),
                              create_memory_index(project, model)};
  mark_initialised(project.workspace());
  for (const GitHook& hook : git_hook_state(project)) {
    switch (hook.state) {
      case GitHook::State::installed: steps.push_back({Outcome::kept, hook.file}); break;
      case GitHook::State::absent: steps.push_back({Outcome::created, hook.file, install_git_hook(hook)}); break;
      case GitHook::State::manual:
        steps.push_back({Outcome::manual, hook.file,
                         formatted("{}, so add this line yourself:\n{}", hook.reason, git_hook_line())});
    }
  }
  const std::string root = (project.root() / "").native();
  for (InitStep& step : steps)
    if (step.path.starts_with(root)) step.path.erase(0, root.size());
  return steps;
}

}  // namespace pmm
