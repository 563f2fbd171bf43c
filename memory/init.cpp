#include "memory/init.hpp"

#include <ctime>

#include "memory/places.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Outcome = InitStep::Outcome;

bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  ::localtime_r(&now, &parts);
  return fmt::format("{}-{:02}-{:02}", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
}

std::string pointer_to(const Model& model) {
  return fmt::format("> The project's mental model is in `{}/`: read `{}` there before you start.",
                     model.project_folder, kStateFile);
}

std::string skeleton(const Project& project, const Model& model, std::string_view name) {
  const std::string title = project.options().model_name.value_or(project.root().filename());
  return fmt::format(fmt::runtime(embedded(fmt::format("templates/notes/{}", name))),
                     fmt::arg("project", one_line(title)), fmt::arg("pointer", pointer_to(model)),
                     fmt::arg("today", today()));
}

InitStep create(const Project& project, const std::string& path, std::string_view content) {
  if (is_taken(project.root() / path)) return {Outcome::kept, path};
  const std::optional<fs::path> file = real_path_inside(project.root(), path);
  if (!file) fail("cannot create {}: a link leads it out of the project", path);
  replace_file(*file, content);
  return {Outcome::created, path};
}

InitStep create_constitution(const Project& project, const Model& model) {
  for (const char* name : {"CLAUDE.md", ".claude/CLAUDE.md", "claude.md", "Claude.md"}) {
    if (!is_taken(project.root() / name)) continue;
    if (points_to_model(project, model)) return {Outcome::kept, name};
    return {Outcome::manual, name, "add this line, so that a new session finds the model:\n" + pointer_to(model)};
  }
  if (!is_taken(project.root() / "AGENTS.md"))
    return create(project, "CLAUDE.md", skeleton(project, model, "constitution.md"));
  // Claude Code stops loading AGENTS.md once a CLAUDE.md exists, unless that imports it.
  InitStep step = create(project, "CLAUDE.md", "@AGENTS.md\n\n" + pointer_to(model) + "\n");
  step.advice = "it imports AGENTS.md, which so keeps loading";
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
    return {Outcome::manual, index, fmt::format("not created ({}): the first memory will create it", failure.what())};
  }
}

}  // namespace

std::string state_skeleton(const Project& project, const Model& model) { return skeleton(project, model, "state.md"); }

std::vector<InitStep> init(Project& project) {
  if (!project.workspace().checkout && is_shared_folder(project.root()))
    fail("{} is not one project: run this in a project's folder", project.root().native());
  const Model model = find_model(project);
  const FileLock lock = lock_notes(project);
  std::vector<InitStep> steps{create_constitution(project, model),
                              create(project, model.state_file(), state_skeleton(project, model)),
                              create_memory_index(project, model)};
  mark_initialised(project.workspace());
  for (const GitHook& hook : git_hook_state(project)) {
    switch (hook.state) {
      case GitHook::State::installed: steps.push_back({Outcome::kept, hook.file}); break;
      case GitHook::State::absent: steps.push_back(install_git_hook(hook)); break;
      case GitHook::State::manual:
        steps.push_back({Outcome::manual, hook.file,
                         fmt::format("{}, so add this line yourself:\n{}", hook.reason, git_hook_line())});
    }
  }
  const std::string root = (project.root() / "").native();
  for (InitStep& step : steps)
    if (step.path.starts_with(root)) step.path.erase(0, root.size());
  return steps;
}

}  // namespace pmm
