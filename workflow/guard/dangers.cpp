// The rules on commands. Those on the files that they touch are in files.cpp.
#include "workflow/guard/dangers.hpp"

#include <fnmatch.h>

#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Action = FileEffect::Action;
using Verdict = std::optional<Objection>;

/// Git accepts any unambiguous beginning of a long option.
bool has_beginning_of(const Options& options, std::string_view name, std::string_view shortest) {
  return std::any_of(options.flags.begin(), options.flags.end(),
                     [&](const std::string& flag) { return flag.starts_with(shortest) && name.starts_with(flag); });
}

Options push_options(const GitCommand& git) {
  return Options(git.arguments, "-o --push-option --repo --receive-pack --exec");
}

Verdict forced_push(const CommandEffects& effects) {
  const std::optional<GitCommand> git = git_command(effects);
  if (!git || git->name != "push") return std::nullopt;
  const Options options = push_options(*git);
  const bool forced = options.has({"-f"}) || has_beginning_of(options, "--force-with-lease", "--force") ||
                      has_beginning_of(options, "--mirror", "--m") ||
                      std::any_of(options.operands.begin(), options.operands.end(),
                                  [](const std::string& refspec) { return refspec.starts_with('+'); });
  if (!forced) return std::nullopt;
  return deny("force-push", "A force push can destroy other people's commits. Add a commit instead.");
}

bool moves_hooks(const std::string& setting) { return lower(setting).starts_with("core.hookspath"); }

bool stops_hook_manager(const ShellWord& variable) {
  return is_one_of(variable.text, {"HUSKY=0", "LEFTHOOK=0"}) || variable.text.starts_with("SKIP=");
}

bool skips_hooks(const GitCommand& git, std::span<const ShellWord> variables) {
  if (git.name == "config") {
    const Options options(git.arguments);
    const std::vector<std::string>& operands = options.operands;
    const bool clears = options.has({"--unset"}) || (operands.size() == 2 && is_one_of(operands[1], {"", "/dev/null"}));
    return clears && !operands.empty() && moves_hooks(operands[0]);
  }
  if (!is_listed(git.name, "commit push merge pull rebase am cherry-pick revert")) return false;
  std::vector<std::string> arguments = git.arguments;
  std::erase_if(arguments,
                [](const std::string& word) { return word.starts_with("-uno"); });  // One option, with its value.
  const Options options(arguments, "-m --message -F --file -c -C -t --author --date");
  return (git.name == "commit" && options.has({"-n"})) || has_beginning_of(options, "--no-verify", "--no-veri") ||
         std::any_of(git.configuration.begin(), git.configuration.end(), moves_hooks) ||
         std::ranges::any_of(variables, stops_hook_manager);
}

/// `exported` is what earlier commands of the line have set.
Verdict switches_hooks_off(const CommandEffects& effects, std::span<const ShellWord> exported) {
  const std::optional<GitCommand> git = git_command(effects);
  const bool uninstalls = is_listed(effects.program(), "pre-commit lefthook husky") && !effects.arguments().empty() &&
                          effects.arguments()[0] == "uninstall";
  const bool skips = git && (skips_hooks(*git, effects.command->assignments) || skips_hooks(*git, exported));
  if (!uninstalls && !skips) return std::nullopt;
  return deny("no-verify", "This skips the repository's git hooks. Fix what they report instead.");
}

/// The `main` of `refs/heads/main`.
std::string_view branch_in(std::string_view reference) {
  for (const std::string_view prefix : {"ref: ", "refs/", "heads/"})
    if (reference.starts_with(prefix)) reference.remove_prefix(prefix.size());
  return reference;
}

/// Read from `HEAD`, since the guard runs no program.
std::string current_branch(const std::optional<fs::path>& folder) {
  const std::optional<Checkout> checkout = folder ? Checkout::around(*folder) : std::nullopt;
  return checkout ? std::string(branch_in(trim(read_file(checkout->git_folder / "HEAD").value_or("")))) : "";
}

/// `switched` is the branch that an earlier command of the line went to.
Verdict protected_push(const GitCommand& git, const std::string& switched, const GuardRules& rules) {
  if (git.name != "push" || rules.protected_branches.empty()) return std::nullopt;
  const Options options = push_options(git);
  std::vector<std::string> refspecs = options.operands;
  if (!refspecs.empty()) refspecs.erase(refspecs.begin());
  if (options.has({"--all", "--branches"})) refspecs.emplace_back("*");
  if (refspecs.empty() && !options.has({"--tags"})) refspecs.emplace_back("HEAD");
  for (const std::string& refspec : refspecs) {
    std::string branch(refspec == ":" ? "*" : branch_in(std::string_view(refspec).substr(refspec.rfind(':') + 1)));
    if (branch == "HEAD" || branch == "@" || branch.starts_with("$(git "))
      branch = switched.empty() ? current_branch(git.folder) : switched;
    if (branch == "*" || matches_any(rules.protected_branches, branch))
      return deny("protected-branch",
                  "This pushes to {}, which is protected. Push a branch of your own, or use `pmm task merge --pr`.",
                  branch == "*" ? "every branch, and so to one" : branch);
  }
  return std::nullopt;
}

/// All worktrees share their branches.
Verdict protected_branch_lost(const GitCommand& git, const GuardRules& rules) {
  const Options options(git.arguments, "-m");
  const bool deletes = git.name == "branch" && options.has({"-d", "-D", "--delete"});
  const bool moves = git.name == "update-ref" || (git.name == "branch" && options.has({"-f", "--force"}));
  if ((!deletes && !moves) || options.operands.empty()) return std::nullopt;
  for (const std::string& name : std::span(options.operands).first(deletes ? options.operands.size() : 1))
    if (matches_any(rules.protected_branches, branch_in(name)))
      return deny("protected-branch", "This deletes or resets {}, which is protected. Leave that to a person.", name);
  return std::nullopt;
}

/// Empty if it switches to none, as when `git checkout` is given a file.
std::string branch_switched_to(const GitCommand& git) {
  if (git.name != "checkout" && git.name != "switch") return {};
  const Options options(git.arguments, "-b -B -c -C");
  if (!options.values.empty()) return options.values[0].second;
  if (options.operands.size() != 1 || std::ranges::contains(git.arguments, "--")) return {};
  std::error_code absent;
  const bool is_file = git.name == "checkout" && git.folder && fs::exists(*git.folder / options.operands[0], absent);
  return is_file ? "" : options.operands[0];
}

Verdict touches_production(const CommandEffects& effects, const GuardRules& rules) {
  // These only handle text.
  if (is_one_of(effects.program(), {"echo", "printf", "grep", "rg", "pmm"})) return std::nullopt;
  if (const auto git = git_command(effects); git && is_one_of(git->name, {"commit", "log", "grep"}))
    return std::nullopt;
  std::string line;
  for (const ShellWord& assignment : effects.command->assignments) line += assignment.text + " ";
  line = lower(formatted("{}{}", line, joined(effects.words, " ")));
  for (const std::string& pattern : rules.production)
    if (!pattern.empty() && matches_any({"*" + lower(pattern) + "*"}, line))
      return deny("production", "This matches `{}` in `guard.production`. Ask a person to run it.", pattern);
  return std::nullopt;
}

Verdict wipes_device(const CommandEffects& effects) {
  static const Pattern disk(R"(/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk).*)");
  const auto writes_disk = [](const FileEffect& file) {
    return file.action == Action::write && disk.matches(file.written);
  };
  const std::string_view program = effects.program();
  if (!program.starts_with("mkfs") && program != "wipefs" &&
      std::none_of(effects.files.begin(), effects.files.end(), writes_disk))
    return std::nullopt;
  return deny("delete", "This overwrites a disk. Leave that to a person.");
}

/// As `curl … | sh` and `sh -c "$(curl …)"` do. A substitution is the command before the one that holds it.
Verdict runs_download(const CommandEffects& effects, std::string_view program_before) {
  if (!is_listed(effects.program(), "sh bash zsh") || !is_listed(program_before, "curl wget")) return std::nullopt;
  if (!effects.command->piped && !effects.command->words.back().expands) return std::nullopt;
  return deny("download", "This runs whatever a server sends. Leave that to a person.");
}

/// What no setting and no folder makes safe.
Verdict dangerous_anywhere(const std::vector<CommandEffects>& commands) {
  std::string_view program_before;
  std::vector<ShellWord> exported;
  for (const CommandEffects& effects : commands) {
    if (effects.words.empty())
      std::ranges::copy_if(effects.command->assignments, std::back_inserter(exported), stops_hook_manager);
    if (Verdict verdict = forced_push(effects)) return verdict;
    if (Verdict verdict = switches_hooks_off(effects, exported)) return verdict;
    if (Verdict verdict = wipes_device(effects)) return verdict;
    if (Verdict verdict = runs_download(effects, std::exchange(program_before, effects.program()))) return verdict;
  }
  return std::nullopt;
}

bool opens_to_all(const CommandEffects& effects) {
  return effects.program() == "chmod" &&
         std::any_of(effects.words.begin(), effects.words.end(),
                     [](const std::string& word) { return is_listed(word, "777 0777 a+rwx"); });
}

/// The root, a folder directly in it other than `/tmp`, or the home.
bool is_vital(const FileEffect& effect) {
  static const Pattern vital(R"((/+(bin|boot|dev|etc|home|lib|opt|root|sbin|srv|usr|var|Users)?|~|\$HOME)/*\*?)");
  std::string written = effect.written;
  if (const auto home = environment("HOME"); home && written.starts_with(*home)) written.replace(0, home->size(), "~");
  return effect.action == Action::remove && effect.recursive && vital.matches(written);
}

}  // namespace

GuardRules::GuardRules(const Settings& settings, const Workspace& workspace)
    : protected_branches(settings.list("guard.protected_branches")),
      production(settings.list("guard.production")),
      credentials(settings.list("guard.credentials")),
      readable(settings.list("guard.readable")),
      worktree(workspace.root),
      state_folder(workspace.state_folder),
      git_folder(workspace.checkout ? workspace.checkout->common_folder : "") {
  if (settings.at("guard.protected_branches").is_null()) protected_branches = {"main", "master", "trunk", "develop"};
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view text) {
  const std::string whole(text);
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return ::fnmatch(pattern.c_str(), whole.c_str(), 0) == 0; });
}

Verdict danger_in(const std::vector<CommandEffects>& commands, const GuardRules& rules) {
  if (Verdict verdict = dangerous_anywhere(commands)) return verdict;
  std::string switched;
  for (const CommandEffects& effects : commands) {
    if (const std::optional<GitCommand> git = git_command(effects)) {
      if (Verdict verdict = protected_push(*git, switched, rules)) return verdict;
      if (Verdict verdict = protected_branch_lost(*git, rules)) return verdict;
      if (std::string branch = branch_switched_to(*git); !branch.empty()) switched = std::move(branch);
    }
    if (Verdict verdict = touches_production(effects, rules)) return verdict;
  }
  return std::nullopt;
}

Verdict danger_in_unparsed(std::string_view line) {
  static const Pattern risky(R"(\b(rm|push|no-verify|delete)\b|\.(env|ssh|aws)\b)", Pattern::bytes);
  if (!risky.occurs_in(line)) return std::nullopt;
  return deny("unreadable",
              "The guard cannot parse this command, which may delete, push or read credentials. Write it more simply.");
}

Verdict danger_in_script(std::string_view line) {
  const ShellLine parsed = parse_shell(line);
  const std::vector<CommandEffects> commands = effects_of(parsed, "/project");
  if (Verdict verdict = dangerous_anywhere(commands)) return verdict;
  for (const CommandEffects& effects : commands) {
    if (std::any_of(effects.files.begin(), effects.files.end(), is_vital))
      return deny("delete", "This deletes a system or home folder.");
    if (opens_to_all(effects)) return deny("permissions", "This lets anyone change the file.");
  }
  return std::nullopt;
}

}  // namespace pmm
