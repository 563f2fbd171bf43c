#include "memory/upkeep/git_hook.hpp"

#include <unistd.h>

#include "memory/notes/places.hpp"
#include "support/git.hpp"
#include "support/paths.hpp"
#include "support/self.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kDisplaced = "pre-commit.before-pmm";

bool runs_pmm(std::string_view script) {
  return std::ranges::any_of(lines_of(script), [](std::string_view line) {
    return !trim(line).starts_with('#') && line.contains("pmm") && line.contains(" check --staged");
  });
}

bool is_shell_script(std::string_view script) {
  const std::string_view first = script.substr(0, script.find('\n'));
  const auto is_shell = [](std::string_view word) { return is_one_of(name_of(word), {"sh", "bash", "dash", "zsh"}); };
  return first.starts_with("#!") && script.contains("\n") && std::ranges::any_of(split(first.substr(2), ' '), is_shell);
}

bool is_executable(const fs::path& file) { return ::access(file.c_str(), X_OK) == 0; }

/// Such a hook may do nothing under another name. A link often leads to one program that serves every hook.
bool may_read_its_name(const fs::path& file, std::string_view script) {
  const bool is_binary = script.contains('\0');
  return fs::is_symlink(file) || is_binary ||
         contains_any(lower(script), {"$0", "${0", "argv", "__file__", "__filename", "program_name", "import.meta"});
}

bool takes_a_line(const fs::path& file, std::string_view script) {
  return !fs::is_symlink(file) && is_executable(file) && is_shell_script(script);
}

bool can_create_in(fs::path folder) {
  std::error_code ignored;
  while (!fs::exists(folder, ignored) && folder.has_relative_path()) folder = folder.parent_path();
  return fs::is_directory(folder, ignored) && ::access(folder.c_str(), W_OK) == 0 &&
         (fs::status(folder, ignored).permissions() & fs::perms::owner_write) != fs::perms::none;
}

bool is_tracked(const Git& git, const fs::path& path) {
  return !git.attempt({"ls-files", "--", ":(literal)" + path.native()}).out.empty();
}

bool is_shared(const Git& git, const fs::path& folder) {
  return !is_within(folder.native(), git.folder().native()) &&
         starts_with_any(git.line({"config", "--show-scope", "core.hooksPath"}), {"global", "system"});
}

/// Why a person must add pmm's line to a hook; empty if pmm can.
std::string obstacle_to(const Git& git, const fs::path& file, std::string_view script) {
  const fs::path folder = file.parent_path();
  if (is_shared(git, folder)) return "the hooks folder is shared by all your repositories";
  if (!can_create_in(folder)) return "the hooks folder is not writable";
  if (!is_taken(file) || takes_a_line(file, script)) return "";
  if (may_read_its_name(file, script)) return "the existing hook may depend on its own name";
  return is_taken(folder / kDisplaced) ? formatted("both it and {} exist", kDisplaced) : "";
}

GitHook inspect_hook(const fs::path& top) {
  using enum GitHook::State;
  const Git git(top);
  const fs::path configured = top / trim(git.run({"rev-parse", "--git-path", "hooks"}));
  const fs::path folder = fs::weakly_canonical(configured);
  // Husky generates the folder `_`, whose hooks run the tracked ones above it.
  const bool generated = folder.filename() == "_";
  const fs::path file = (generated ? folder.parent_path() : folder) / "pre-commit";
  const std::string script = read_file(file).value_or("");
  const bool by_framework =
      script.contains("pre_commit") && read_file(top / ".pre-commit-config.yaml").value_or("").contains("pmm");

  if ((runs_pmm(script) && (generated || is_executable(file))) || by_framework) return {installed, file};
  if (generated || is_tracked(git, configured) || is_tracked(git, folder))
    return {manual, file, "the hooks folder is tracked"};
  const std::string obstacle = obstacle_to(git, file, script);
  return {obstacle.empty() ? absent : manual, file, obstacle};
}

std::string line_running(std::string_view program) {
  return formatted(
      R"({} check --staged || {{ [ $? -ne 1 ] && echo "pmm did not run, so the notes were not checked" >&2; }} || exit 1)",
      program);
}

}  // namespace

std::string git_hook_line() { return line_running("pmm"); }

std::vector<GitHook> git_hook_state(Project& project) {
  if (project.workspace().checkout) return {inspect_hook(project.root())};
  std::vector<GitHook> hooks;
  for (const std::string& folder : project.tree().repositories())
    hooks.push_back(inspect_hook(project.root() / folder));
  return hooks;
}

std::string install_git_hook(const GitHook& hook) {
  const std::string fallback = "\"$(command -v pmm || echo " + shell_quote(own_executable().native()) + ")\"";
  const std::string own = line_running(find_on_path("pmm") ? "pmm" : fallback) + "\n";
  if (!is_taken(hook.file)) {
    replace_file(hook.file, "#!/bin/sh\n" + own, 0777);
    return "";
  }
  if (std::string script = read_file(hook.file).value_or(""); takes_a_line(hook.file, script)) {
    // It stays in place, since many hooks act on their own name. The line goes first, before any `exit` or `exec`.
    replace_file(hook.file, script.insert(script.find('\n') + 1, own));
    return "added one line to the existing hook";
  }
  const fs::path displaced = hook.file.parent_path() / kDisplaced;
  if (is_taken(displaced)) fail("cannot set the existing hook aside: {} exists", displaced.native());
  fs::rename(hook.file, displaced);
  const std::string run_displaced =
      formatted("earlier=\"$(dirname \"$0\")/{}\"\n[ ! -x \"$earlier\" ] || exec \"$earlier\" \"$@\"\n", kDisplaced);
  replace_file(hook.file, "#!/bin/sh\n" + own + run_displaced, 0777);
  return formatted("the existing hook runs after it, as {}", kDisplaced);
}

}  // namespace pmm
