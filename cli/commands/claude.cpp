// The commands that connect pmm to Claude Code.
#include <unistd.h>

#include "cli/claude/hook.hpp"
#include "cli/claude/mcp.hpp"
#include "cli/commands/session.hpp"
#include "cli/page.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workflow/hook.hpp"
#include "workflow/setup/doctor.hpp"
#include "workflow/setup/install.hpp"

namespace pmm {
namespace {

Site site_of(Invocation& invocation) {
  return invocation.arguments().has("project") ? Site::of_project(invocation.project().workspace()) : Site::of_user();
}

Reply apply(const Invocation& invocation, const SetupPlan& plan, std::string_view if_nothing, std::string_view next) {
  const bool dry = invocation.arguments().has("dry-run");
  if (!dry) carry_out(plan);
  std::string text = plan.changes.empty() ? formatted("{}\n", if_nothing) : dry ? "Would:\n" : "Done:\n";
  for (const std::string& change : plan.changes) text += formatted("  {}\n", change);
  for (const std::string& kept : plan.kept) text += formatted("Kept {}.\n", kept);
  if (!dry && !plan.changes.empty()) text += formatted("{}\n", next);

  Json paths = Json::array();
  for (const SetupStep& step : plan.steps) paths.push_back(step.path.native());
  const Json json{{"dry_run", dry}, {"changes", plan.changes}, {"kept", plan.kept}, {"paths", paths}};
  return {.text = [text] { return text; }, .json = [json] { return Json(json); }};
}

Reply install(Invocation& invocation) {
  const Site site = site_of(invocation);
  return apply(invocation, plan_install(site), "Already installed.",
               site.root ? "Commit .claude/. Each teammate with pmm then runs `pmm init` once."
                         : "Start a new Claude Code session in a project, and type /pmm.");
}

Reply uninstall(Invocation& invocation) {
  return apply(invocation, plan_uninstall(site_of(invocation)), "Not installed.",
               "Notes, logs and git hooks are left as they are.");
}

Reply doctor(Invocation& invocation) {
  std::string text;
  Json checks = Json::array();
  bool sound = true;
  for (const Diagnosis& found : diagnose(invocation.project())) {
    text += formatted("{:8}{:13}{}\n", to_string(found.health), found.link, found.detail);
    if (!found.fix.empty()) text += formatted("{:21}fix: {}\n", "", found.fix);
    checks.push_back(
        {{"name", found.link}, {"status", to_string(found.health)}, {"detail", found.detail}, {"fix", found.fix}});
    sound = sound && found.health != Diagnosis::Health::broken;
  }
  return {.text = [text] { return text; },
          .json = [=] { return Json{{"ok", sound}, {"checks", checks}}; },
          .status = sound ? 0 : 1};
}

/// The parts of the status line that concern the project. It is redrawn often, so it has a hook's deadline.
void add_project_status(const Json& status, std::optional<int> percent, std::vector<std::string>& parts) {
  const std::string& folder = text_at(status, "cwd");
  Project project(Workspace::around(folder.empty() ? fs::current_path() : fs::path(folder)),
                  {.deadline = hook_deadline()});
  const std::optional<Glance> glance = glance_at(project, text_at(status, "session_id"), percent);
  if (!glance) return;
  if (glance->time_for_handoff) parts.emplace_back("time for a handoff");
  const std::optional<std::size_t> stale = glance->stale_notes;
  parts.push_back(!stale ? "indexing" : *stale == 0 ? "notes ok" : counted(*stale, "stale note"));
}

Reply statusline(Invocation& /*invocation*/) {
  const Json status =
      parse_json(::isatty(STDIN_FILENO) != 0 ? "" : read_all(STDIN_FILENO, "the status", kMaxHookBytes));
  std::vector<std::string> parts;
  if (const std::string& model = text_at(status, "model.display_name"); !model.empty())
    parts.push_back(one_line(model, 40));
  std::optional<int> percent;
  if (const Json& used = value_at(status, "context_window.used_percentage"); used.is_number()) {
    percent = static_cast<int>(std::clamp(used.get<double>(), 0.0, 100.0));
    parts.push_back(formatted("context {}%", *percent));
  }
  try {
    if (!hooks_are_disabled()) add_project_status(status, percent, parts);
  } catch (const std::exception&) {
    parts.emplace_back("run pmm doctor");
  }
  return {.text = [parts] { return formatted("{}\n", joined(parts, " · ")); }};
}

Reply mcp(Invocation& invocation) {
  serve_mcp(invocation.arguments());
  return {};
}

}  // namespace

Commands claude_commands() {
  using enum Parameter::Form;
  const std::vector<Parameter> scope{
      {"project", flag, "The project's .claude/, for a team to commit, instead of your own"},
      {"dry-run", flag, "Say what would change, and change nothing"}};
  Commands commands{
      {"install",
       Group::claude,
       "Set Claude Code up: plugin, permissions and status line",
       scope,
       {"pmm install", "pmm install --project --dry-run"},
       install},
      {"uninstall", Group::claude, "Remove what install added, and no notes", scope, {"pmm uninstall"}, uninstall},
      {"doctor",
       Group::claude,
       "Check each link between Claude Code and the notes, and give its fix",
       {},
       {"pmm doctor"},
       doctor},
      {"hook",
       Group::claude,
       "Answer the Claude Code event on standard input",
       {},
       {"pmm hook < event.json"},
       [](Invocation&) { return Reply{.status = run_hook()}; }},
      {"mcp",
       Group::claude,
       "Serve the queries and the memory gate over MCP, on standard input and output",
       {},
       {"pmm mcp"},
       mcp},
      {"statusline",
       Group::claude,
       "Print context use and stale notes, for Claude Code's status line",
       {},
       {"pmm statusline < status.json"},
       statusline},
  };
  for (Command& command : session_commands()) commands.push_back(std::move(command));
  return commands;
}

}  // namespace pmm
