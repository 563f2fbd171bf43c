#include "workflow/session/touches.hpp"

#include "support/text.hpp"
#include "workflow/shell/effects.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxShellFiles = 20;

std::vector<Touch> shell_touches(const Project& project, const ToolCall& call) {
  std::vector<Touch> touches;
  const ShellLine line = parse_shell(call.command());
  for (const CommandEffects& command : effects_of(line, call.folder)) {
    // Most programs' arguments are not read by the model.
    const bool shows = is_listed(command.program(), "cat head tail sed nl bat less");
    for (const FileEffect& file : command.files) {
      if (touches.size() == kMaxShellFiles || !file.path || file.written.contains("*")) continue;
      const bool edited = file.action != FileEffect::Action::read;
      if (!edited && !(shows && fs::is_regular_file(*file.path))) continue;
      if (const std::optional<std::string> path = project_path(project, *file.path)) touches.push_back({*path, edited});
    }
  }
  return touches;
}

}  // namespace

std::vector<Touch> touches_of(const Project& project, const ToolCall& call, const Json& response) {
  if (call.runs_shell()) return shell_touches(project, call);
  const std::optional<std::string> path =
      call.file().empty() ? std::nullopt : project_path(project, call.folder / call.file());
  if (!path) return {};
  Touch touch{*path, call.edits_file()};
  if (value_at(response, "originalFile").is_string() || text_at(response, "type") == "create")
    touch.former = text_at(response, "originalFile");
  return {touch};
}

std::optional<std::string> project_path(const Project& project, const fs::path& path) {
  const std::optional<fs::path> real = real_path_inside(project.root(), path);
  if (!real || *real == project.root()) return std::nullopt;
  return real->lexically_relative(project.root()).native();
}

}  // namespace pmm
