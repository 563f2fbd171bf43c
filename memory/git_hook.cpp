#include <unistd.h>

#include "memory/init.hpp"
#include "support/process.hpp"
#include "support/self.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kDisplaced = "pre-commit.before-pmm";

bool runs_pmm(std::string_view script) {
  return std::ranges::any_of(lines_of(script), [](std::string_view line) {
    return !trim(line).starts_with('#') && contains(line, "pmm") && contains(line, " check --staged");
  });
}

bool is_shell_script(std::string_view script) {
  const std::string_view first = script.substr(0, script.find('\n'));
  const auto is_shell = [](std::string_view word) { return is_one_of(name_of(word), {"sh", "bash", "dash", "zsh"}); };
  return first.starts_with("#!") && contains(script, "\n") &&
         std::ranges::any_of(split(first.substr(2), ' '), is_shell);
}

bool is_executable(const fs::path& file) { return ::access(file.c_str(), X_OK) == 0; }

/// Such a hook may do nothing under another name. A link often leads to one program that serves every hook.
bool may_read_its_name(const fs::path& file, std::string_view script) {
  constexpr std::string_view kSigns[] = {"$0", "${0", "argv", "__file__", "__filename", "program_name", "import.meta"};
  const std::string text = lower(script);
  return fs::is_symlink(file) || contains(script, std::string_view("\0", 1)) ||
         std::ranges::any_of(kSigns, [&](std::string_view sign) { return contains(text, sign); });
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

GitHook inspect_hook(const fs::path& top) {
  using enum GitHook::State;
  const fs::path configured = top / trim(git(top, {"rev-parse", "--git-path", "hooks"}));
  const fs::path folder = fs::weakly_canonical(configured);
  // Husky generates the folder `_`, whose hooks run the tracked ones above it.
  const bool generated = folder.filename() == "_";
  GitHook hook{.file = (generated ? folder.parent_path() : folder) / "pre-commit"};
  const std::string script = read_file(hook.file).value_or("");
  const auto is_tracked = [&](const fs::path& path) {
    return !try_git(top, {"ls-files", "--", ":(literal)" + path.native()}).out.empty();
  };
  const bool by_framework =
      contains(script, "pre_commit") && contains(read_file(top / ".pre-commit-config.yaml").value_or(""), "pmm");

  if ((runs_pmm(script) && (generated || is_executable(hook.file))) || by_framework) {
    hook.state = installed;
  } else if (generated || is_tracked(configured) || is_tracked(folder)) {
    hook.reason = "the hooks folder is tracked";
  } else if (const std::string scope = try_git(top, {"config", "--show-scope", "core.hooksPath"}).out;
             scope.starts_with("global") || scope.starts_with("system")) {
    if (!is_within(folder.native(), top.native())) hook.reason = "the hooks folder is shared by all your repositories";
  }
  if (hook.state == absent && hook.reason.empty() && !can_create_in(folder))
    hook.reason = "the hooks folder is not writable";
  if (std::error_code ignored; hook.state == absent && hook.reason.empty() &&
                               fs::exists(fs::symlink_status(hook.file, ignored)) && !takes_a_line(hook.file, script)) {
    if (fs::exists(fs::symlink_status(folder / kDisplaced, ignored)))
      hook.reason = fmt::format("both it and {} exist", kDisplaced);
    if (may_read_its_name(hook.file, script)) hook.reason = "the existing hook may depend on its own name";
  }
  if (!hook.reason.empty()) hook.state = manual;
  return hook;
}

std::string line_running(std::string_view program) {
  return fmt::format(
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

InitStep install_git_hook(const GitHook& hook) {
  const std::string fallback = "\"$(command -v pmm || echo " + shell_quote(own_executable().native()) + ")\"";
  const std::string own = line_running(find_on_path("pmm") ? "pmm" : fallback) + "\n";
  InitStep step{InitStep::Outcome::created, hook.file};
  const fs::file_status status = fs::symlink_status(hook.file);
  std::string script = read_file(hook.file).value_or("");

  if (!fs::exists(status)) {
    replace_file(hook.file, "#!/bin/sh\n" + own, 0777);
  } else if (takes_a_line(hook.file, script)) {
    // It stays in place, since many hooks act on their own name. The line goes first, before any `exit` or `exec`.
    replace_file(hook.file, script.insert(script.find('\n') + 1, own));
    step.advice = "added one line to the existing hook";
  } else {
    const fs::path displaced = hook.file.parent_path() / kDisplaced;
    if (fs::exists(fs::symlink_status(displaced)))
      fail("cannot set the existing hook aside: {} exists", displaced.native());
    fs::rename(hook.file, displaced);
    replace_file(
        hook.file,
        fmt::format(
            "#!/bin/sh\n{}earlier=\"$(dirname \"$0\")/{}\"\n[ ! -x \"$earlier\" ] || exec \"$earlier\" \"$@\"\n", own,
            kDisplaced),
        0777);
    step.advice = fmt::format("the existing hook runs after it, as {}", kDisplaced);
  }
  return step;
}

}  // namespace pmm
