#include "workflow/guard/dangers.hpp"

#include <fmt/ranges.h>
#include <fnmatch.h>
#include <re2/re2.h>

#include "support/text.hpp"
#include "workflow/task/book.hpp"

namespace pmm {
namespace {

using Action = FileEffect::Action;
using Verdict = std::optional<Objection>;

template <class... Args>
Objection deny(std::string_view rule, fmt::format_string<Args...> format, Args&&... args) {
  return {.rule = std::string(rule), .reason = fmt::format(format, std::forward<Args>(args)...)};
}

bool matches(const std::string& pattern, std::string_view text, int flags = 0) {
  return ::fnmatch(pattern.c_str(), std::string(text).c_str(), flags) == 0;
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view text) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return matches(pattern, text); });
}

/// Git accepts any unambiguous beginning of a long option.
bool has_beginning_of(const Options& options, std::string_view name, std::string_view shortest) {
  return std::any_of(options.flags.begin(), options.flags.end(),
                     [&](const std::string& flag) { return flag.starts_with(shortest) && name.starts_with(flag); });
}

Options push_options(const GitCommand& git) { return {git.arguments, "-o --push-option --repo --receive-pack --exec"}; }

Verdict forced_push(const GitCommand& git) {
  if (git.name != "push") return std::nullopt;
  const Options options = push_options(git);
  const bool forced = options.has({"-f"}) || has_beginning_of(options, "--force-with-lease", "--force") ||
                      has_beginning_of(options, "--mirror", "--m") ||
                      std::any_of(options.operands.begin(), options.operands.end(),
                                  [](const std::string& refspec) { return refspec.starts_with('+'); });
  if (!forced) return std::nullopt;
  return deny("force-push", "A force push can destroy other people's commits. Add a commit instead.");
}

bool switches_hooks_off(const GitCommand& git, const ShellCommand& command) {
  const auto moves_hooks = [](const std::string& setting) { return lower(setting).starts_with("core.hookspath"); };
  if (git.name == "config") {
    const std::vector<std::string> operands = Options(git.arguments, "").operands;
    return operands.size() == 2 && moves_hooks(operands[0]) && is_one_of(operands[1], {"", "/dev/null"});
  }
  if (!is_one_of(git.name, {"commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert"})) return false;
  const auto stops_manager = [](const ShellWord& variable) {
    return is_one_of(variable.text, {"HUSKY=0", "LEFTHOOK=0"}) || variable.text.starts_with("SKIP=");
  };
  std::vector<std::string> arguments = git.arguments;
  std::erase_if(arguments,
                [](const std::string& word) { return word.starts_with("-uno"); });  // One option, with its value.
  const Options options(arguments, "-m --message -F --file -c -C -t --author --date");
  return (git.name == "commit" && options.has({"-n"})) || has_beginning_of(options, "--no-verify", "--no-veri") ||
         std::any_of(git.configuration.begin(), git.configuration.end(), moves_hooks) ||
         std::any_of(command.assignments.begin(), command.assignments.end(), stops_manager);
}

std::string current_branch(const std::optional<fs::path>& folder) {
  const std::optional<Checkout> checkout = folder ? Checkout::around(*folder) : std::nullopt;
  const std::string head = checkout ? read_file(checkout->git_folder / "HEAD").value_or("") : "";
  constexpr std::string_view kPrefix = "ref: refs/heads/";
  return head.starts_with(kPrefix) ? std::string(trim(head).substr(kPrefix.size())) : "";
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
    std::string branch = refspec == ":" ? "*" : refspec.substr(refspec.rfind(':') + 1);
    if (branch == "HEAD" || branch == "@" || branch.starts_with("$(git "))
      branch = switched.empty() ? current_branch(git.folder) : switched;
    for (const std::string_view prefix : {"refs/", "heads/"})
      if (branch.starts_with(prefix)) branch.erase(0, prefix.size());
    if (branch == "*" || matches_any(rules.protected_branches, branch))
      return deny("protected-branch",
                  "This pushes to {}, which is protected. Push a branch of your own, or use `pmm task merge --pr`.",
                  branch == "*" ? "every branch, and so to one" : branch);
  }
  return std::nullopt;
}

std::string branch_switched_to(const GitCommand& git) {
  if (git.name != "checkout" && git.name != "switch") return {};
  const Options options(git.arguments, "-b -B -c -C");
  if (!options.values.empty()) return options.values[0].second;
  return git.arguments.size() == 1 && options.operands.size() == 1 && options.operands[0] != "." ? options.operands[0]
                                                                                                 : "";
}

Verdict touches_production(const CommandEffects& effects, const GuardRules& rules) {
  // These only handle text.
  if (is_one_of(effects.command->program(), {"echo", "printf", "grep", "rg", "pmm"})) return std::nullopt;
  if (const auto git = git_command(effects); git && is_one_of(git->name, {"commit", "log", "grep"}))
    return std::nullopt;
  std::string line;
  for (const ShellWord& assignment : effects.command->assignments) line += assignment.text + " ";
  line = lower(fmt::format("{}{}", line, fmt::join(effects.words, " ")));
  for (const std::string& pattern : rules.production)
    if (!pattern.empty() && matches("*" + lower(pattern) + "*", line))
      return deny("production", "This matches `{}` in `guard.production`. Ask a person to run it.", pattern);
  return std::nullopt;
}

bool is_credential(const std::string& path) {
  static const RE2 harmless(R"((?i)(\.(pub|example|sample|template|dist|defaults)|/\.ssh/(known_hosts|config))$)",
                            RE2::Latin1);
  static const RE2 secret(
      R"((?i)(^|/)(\.(ssh|aws|gnupg|azure|kube|password-store|config/(gcloud|gh|hub))(/.*)?)"
      R"(|[\w-]*\.env|\.env\.[^/]+|\.pm/CRITICAL\.md|\.envrc|[._]netrc|\.(pypirc|pgpass|git-credentials|databrickscfg|vault-token|my\.cnf))"
      R"(|\.docker/config\.json|\.(gem|cargo)/credentials(\.toml)?|\.?credentials\.json|secrets\.(json|ya?ml|toml))"
      R"(|id_(rsa|dsa|ecdsa|ed25519)[^/.]*|[^/ ]+\.(pem|p12|pfx|jks|keystore|key)|etc/shadow)$)",
      RE2::Latin1);
  if (RE2::PartialMatch(path, harmless)) return false;
  if (RE2::PartialMatch(path, secret) || path == environment("HOME").value_or("~") + "/.npmrc") return true;
  const std::string name(name_of(path));
  return name.starts_with('.') && name != ".*" && matches(name, ".env");  // A glob such as `.env*`.
}

Verdict read_of_credential(const FileEffect& effect, const GuardRules& rules) {
  const std::string path = effect.path.value_or(effect.written);
  // The folders above the project say nothing of what is in it.
  const std::string inner =
      is_within(path, rules.worktree.native()) ? fs::path(path).lexically_relative(rules.worktree).native() : path;
  const auto is_named = [&](const std::vector<std::string>& patterns) {
    return matches_any(patterns, inner) || matches_any(patterns, name_of(inner));
  };
  std::error_code absent;
  const bool is_virtualenv = fs::is_directory(path, absent) && name_of(path) == ".env";
  const bool is_secret = is_named(rules.credentials) || is_credential(inner) ||
                         (!effect.written.starts_with('/') && is_credential(effect.written));
  if (!is_secret || is_virtualenv || is_named(rules.readable)) return std::nullopt;
  return deny("credential",
              "{} holds credentials, and what you read goes to the model. Ask a person, or see `pmm runbook list`.",
              one_line(effect.written, 200));
}

/// Whether it is in the system's temporary folder, and not in the part that holds the project or the home.
bool is_scratch(const fs::path& path, const GuardRules& rules) {
  for (const std::string& written : {std::string("/tmp"), environment("TMPDIR").value_or("/tmp")}) {
    std::error_code absent;
    const fs::path temporary = fs::canonical(written, absent);
    if (absent || path == temporary || !is_within(path.native(), temporary.native())) continue;
    const fs::path entry = temporary / *path.lexically_relative(temporary).begin();
    return !is_within(rules.worktree.native(), entry.native()) &&
           !is_within(environment("HOME").value_or(""), entry.native());
  }
  return false;
}

Verdict deletion(const FileEffect& effect, const GuardRules& rules) {
  const std::string written = one_line(effect.written, 200);
  if (!effect.path) {
    if (!effect.recursive) return std::nullopt;
    return deny("delete",
                "The guard cannot tell what {} stands for, and it would be deleted whole. Write the path out.",
                written);
  }
  const fs::path& path = *effect.path;
  if (!is_within(path.native(), rules.worktree.native())) {
    if (!effect.recursive && is_scratch(path, rules)) return std::nullopt;
    return deny("delete", "This deletes {}, outside the worktree {}. Leave that to a person.", path.native(),
                rules.worktree.native());
  }
  const fs::path inner = path.lexically_relative(rules.worktree);
  const auto depth = std::distance(inner.begin(), inner.end());
  const bool is_worktree = inner == "." || (*inner.begin() == kWorktreesFolder && depth <= 2);
  if (!is_worktree && inner != ".git") return std::nullopt;
  return deny("delete", "This deletes {}, a whole worktree or its history. Leave that to a person.", written);
}

Verdict wipes_device(const CommandEffects& effects) {
  static const RE2 disk(R"(/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk).*)");
  const auto writes_disk = [](const FileEffect& file) {
    return file.action == Action::write && RE2::FullMatch(file.written, disk);
  };
  const std::string_view program = effects.command->program();
  if (!program.starts_with("mkfs") && program != "wipefs" &&
      std::none_of(effects.files.begin(), effects.files.end(), writes_disk))
    return std::nullopt;
  return deny("delete", "This overwrites a disk. Leave that to a person.");
}

Verdict dangerous_anywhere(const CommandEffects& effects) {
  if (const std::optional<GitCommand> git = git_command(effects)) {
    if (Verdict verdict = forced_push(*git)) return verdict;
    if (switches_hooks_off(*git, *effects.command))
      return deny("no-verify", "This skips the repository's git hooks. Fix what they report instead.");
  }
  return wipes_device(effects);
}

/// The root, a folder directly in it other than `/tmp`, or the home.
bool is_vital(const FileEffect& effect) {
  static const RE2 vital(R"((/+(bin|boot|dev|etc|home|lib|opt|root|sbin|srv|usr|var|Users)?|~|\$HOME)/*\*?)");
  std::string written = effect.written;
  if (const auto home = environment("HOME"); home && written.starts_with(*home)) written.replace(0, home->size(), "~");
  return effect.action == Action::remove && effect.recursive && RE2::FullMatch(written, vital);
}

}  // namespace

GuardRules::GuardRules(const Settings& settings, const Workspace& workspace)
    : protected_branches(settings.list("guard.protected_branches")),
      production(settings.list("guard.production")),
      credentials(settings.list("guard.credentials")),
      readable(settings.list("guard.readable")),
      worktree(workspace.root),
      state_folder(workspace.state_folder) {
  if (settings.at("guard.protected_branches").is_null()) protected_branches = {"main", "master", "trunk", "develop"};
}

Verdict danger_in(const FileEffect& effect, const GuardRules& rules) {
  if (effect.action == Action::read) return read_of_credential(effect, rules);
  if (effect.path && is_within(effect.path->native(), rules.state_folder.native()))
    return deny("task-log", "Tasks and their reports change only through `pmm task`.");
  return effect.action == Action::remove ? deletion(effect, rules) : std::nullopt;
}

Verdict danger_in(const std::vector<CommandEffects>& commands, const GuardRules& rules) {
  std::string switched;
  for (const CommandEffects& effects : commands) {
    if (Verdict verdict = dangerous_anywhere(effects)) return verdict;
    if (const std::optional<GitCommand> git = git_command(effects)) {
      if (Verdict verdict = protected_push(*git, switched, rules)) return verdict;
      if (std::string branch = branch_switched_to(*git); !branch.empty()) switched = std::move(branch);
    }
    if (Verdict verdict = touches_production(effects, rules)) return verdict;
  }
  return std::nullopt;
}

Verdict danger_in_unparsed(std::string_view line) {
  static const RE2 risky(R"(\b(rm|push|no-verify|delete)\b|\.(env|ssh|aws)\b)", RE2::Latin1);
  if (!RE2::PartialMatch(line, risky)) return std::nullopt;
  return deny("unreadable",
              "The guard cannot parse this command, which may delete, push or read credentials. Write it more simply.");
}

Verdict danger_in_script(std::string_view line) {
  const ShellLine parsed = parse_shell(line);
  std::string_view before;
  for (const CommandEffects& effects : effects_of(parsed, "/project")) {
    if (Verdict verdict = dangerous_anywhere(effects)) return verdict;
    if (std::any_of(effects.files.begin(), effects.files.end(), is_vital))
      return deny("delete", "This deletes a system or home folder.");
    const std::string_view program = effects.command->program();
    const bool is_given = effects.command->piped || (!effects.words.empty() && effects.command->words.back().expands);
    if (is_given && is_one_of(program, {"sh", "bash", "zsh"}) && is_one_of(before, {"curl", "wget"}))
      return deny("download", "This runs whatever a server sends.");
    if (program == "chmod" && std::any_of(effects.words.begin(), effects.words.end(), [](const std::string& word) {
          return is_one_of(word, {"777", "0777", "a+rwx"});
        }))
      return deny("permissions", "This lets anyone change the file.");
    before = program;
  }
  return std::nullopt;
}

}  // namespace pmm
