#include "workflow/setup/doctor.hpp"

#include <unistd.h>

#include "memory/notes/places.hpp"
#include "memory/upkeep/git_hook.hpp"
#include "support/embedded.hpp"
#include "support/self.hpp"
#include "support/text.hpp"
#include "workflow/hook.hpp"
#include "workflow/setup/install.hpp"
#include "workflow/setup/json_text.hpp"

namespace pmm {
namespace {

using enum Diagnosis::Health;

/// What Claude Code reads here, in falling precedence. Fails on a malformed file, which the client would skip.
std::vector<std::pair<fs::path, JsonText>> client_settings(const Project& project) {
  std::vector<std::pair<fs::path, JsonText>> all;
  for (const char* name : {".claude/settings.local.json", ".claude/settings.json"})
    all.emplace_back(name, JsonText(project.read(name).value_or(""), name));
  const fs::path own = Site::of_user().settings();
  all.emplace_back(own, JsonText(read_file(own).value_or(""), own.native()));
  return all;
}

/// The file that gives a setting this value, unless one of higher precedence says otherwise.
std::optional<fs::path> file_setting(const Project& project, std::string_view key, bool value) {
  for (const auto& [path, settings] : client_settings(project))
    if (const Json& found = settings.at(key); !found.is_null())
      return found == value ? std::optional(path) : std::nullopt;
  return std::nullopt;
}

/// The user's copy hides the project's.
std::optional<Site> installed_site(const Project& project) {
  if (Site user = Site::of_user(); user.is_installed()) return user;
  if (Site team{project.root() / ".claude", project.root()}; team.is_installed()) return team;
  return std::nullopt;
}

Diagnosis binary(Project& /*project*/) {
  std::error_code absent;
  const fs::path own = own_executable();
  const fs::path found = find_on_path("pmm").value_or(Site::of_user().plugin() / "bin/pmm");
  if (fs::equivalent(found, own, absent))
    return {.detail = formatted("{} ({})", own.native(), std::string_view(pmm_version))};
  if (!fs::exists(found, absent))
    return {broken, "Claude Code cannot find pmm",
            formatted("put {} on the PATH, or run `pmm install`", own.parent_path().native())};
  return {warning, formatted("Claude Code runs {}, not this {}", fs::canonical(found).native(), own.native()),
          "keep one pmm on the PATH and run its `pmm install`: two builds rebuild each other's index"};
}

Diagnosis plugin(Project& project) {
  const std::optional<Site> site = installed_site(project);
  if (!site && file_setting(project, "enabledPlugins.pmm@pmm", true))
    return {warning, "installed from a marketplace, without permissions", "run `pmm install`"};
  if (!site) return {broken, "not installed", "run `pmm install`"};
  if (const auto file = file_setting(project, "enabledPlugins.pmm@skills-dir", false))
    return {broken, "disabled in " + file->native(), "run `claude plugin enable pmm@skills-dir`"};
  const std::string install = site->root ? "run `pmm install --project`" : "run `pmm install`";
  const SetupPlan plan = plan_install(*site);
  if (!plan.changes.empty()) {
    const bool files_differ = std::any_of(plan.steps.begin(), plan.steps.end(), [&](const SetupStep& step) {
      return step.action != SetupStep::Action::link && step.path != site->settings();
    });
    return {files_differ ? broken : warning, "incomplete or out of date; install would " + plan.changes.front(),
            install};
  }
  for (const fs::path& folder : {Site::of_user().folder, project.root() / ".claude"})
    if (const fs::path command = folder / "commands/pmm.md"; fs::exists(command))
      return {warning, command.native() + " takes the name /pmm", "delete it, or type /pmm:pmm"};
  return {.detail = site->plugin()};
}

Diagnosis hooks(Project& project) {
  if (hooks_are_disabled()) return {broken, "PMM_DISABLE is set", "unset it"};
  if (const auto file = file_setting(project, "disableAllHooks", true))
    return {broken, "disableAllHooks is set in " + file->native(), "remove that setting"};
  if (!is_initialised(project.workspace()))
    return {broken, "idle, since `pmm init` was not run in this clone", "run `pmm init`, or /pmm"};
  const std::optional<Site> site = installed_site(project);
  if (site && !read_file(site->plugin() / "hooks/hooks.json").value_or("").contains("pmm hook"))
    return {broken, "the plugin's hooks.json does not run pmm", "delete that file, and run `pmm install`"};

  const std::vector<SessionLog> sessions = all_sessions(project.workspace());
  if (!site && sessions.empty()) return {broken, "no plugin supplies them", "run `pmm install`"};
  return {.detail = formatted(
              "{}; capture is {}",
              sessions.empty() ? "ready for the next session" : "last ran " + text_at(sessions[0].last({}), "time"),
              capture_is_on(project) ? "on" : "off")};
}

Diagnosis memory(Project& project) {
  const AutoMemory memory = auto_memory(project);
  if (memory.refused)
    return {warning,
            formatted("the repository's settings put it in {}, outside the project, and pmm does not follow them",
                      *memory.refused),
            "if you trust that folder, set autoMemoryDirectory in .claude/settings.local.json, or pass --memory-dir"};
  if (!memory.enabled)
    return {warning, "switched off, so Claude Code does not load " + memory.folder.native(),
            "remove `autoMemoryEnabled: false` from the settings, and unset CLAUDE_CODE_DISABLE_AUTO_MEMORY"};
  if (!fs::exists(memory.folder / kMemoryIndex))
    return {warning, formatted("no {} in {}", kMemoryIndex, memory.folder.native()), "run `pmm init`"};
  return {.detail = memory.folder};
}

Diagnosis pointer(Project& project) {
  const Model model = find_model(project);
  if (!project.read(model.state_file())) return {broken, "there is no " + model.state_file(), "run `pmm init`"};
  if (!points_to_model(project, model))
    return {broken, formatted("CLAUDE.md does not point to {}/", model.folder), "add the line that `pmm init` prints"};
  return {.detail = "the constitution points to " + model.state_file()};
}

Diagnosis git_hook(Project& project) {
  const std::vector<GitHook> hooks = git_hook_state(project);
  for (const GitHook& hook : hooks) {
    if (hook.state == GitHook::State::installed) continue;
    const std::string detail = formatted("{} does not check commits", hook.file.native());
    if (hook.state == GitHook::State::absent) return {warning, detail, "run `pmm init`"};
    return {warning, formatted("{}: {}", detail, hook.reason), "add this line to it: " + git_hook_line()};
  }
  return {.detail = hooks.empty() ? "not needed outside git" : hooks.front().file.native()};
}

Diagnosis stored_index(Project& project) {
  const Graph& graph = project.graph();
  const std::string size = counted(graph.files().size(), "source file");
  const fs::path& folder = project.workspace().cache_folder;
  if (project.options().use_cache && (::access(folder.c_str(), W_OK) != 0))
    return {warning,
            formatted("{}, but {} cannot be written, so each command parses what changed again", size, folder.native()),
            "make it writable, or set PMM_CACHE_DIR"};
  return {.detail = formatted("{} in {}", size, folder.native())};
}

}  // namespace

std::string_view to_string(Diagnosis::Health health) {
  return health == ok ? "ok" : health == warning ? "warning" : "broken";
}

std::vector<Diagnosis> diagnose(Project& project) {
  const std::pair<std::string_view, Diagnosis (*)(Project&)> links[] = {
      {"binary", binary},   {"plugin", plugin},     {"hooks", hooks},       {"auto-memory", memory},
      {"pointer", pointer}, {"git hook", git_hook}, {"index", stored_index}};
  std::vector<Diagnosis> all;
  for (const auto& [link, examine] : links) {
    try {
      all.push_back(examine(project));
    } catch (const Damaged&) {
      throw;
    } catch (const std::exception& failure) {
      all.push_back({broken, failure.what(), "mend that, and run `pmm doctor` again"});
    }
    all.back().link = link;
  }
  return all;
}

}  // namespace pmm
