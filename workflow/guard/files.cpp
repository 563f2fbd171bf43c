// The rules on the files that a tool or a command reads, writes and deletes.

#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "workflow/guard/dangers.hpp"
#include "workflow/task/book.hpp"

namespace pmm {
namespace {

using Action = FileEffect::Action;
using Verdict = std::optional<Objection>;

bool is_inside(const fs::path& path, const fs::path& folder) { return is_within(path.native(), folder.native()); }

/// Whether it is a glob, such as `.e*`, that the shell would expand to this hidden file.
bool finds_hidden(std::string_view glob, std::string_view name) {
  return glob.starts_with('.') && matches_any({std::string(glob)}, name);
}

bool is_credential(const std::string& path) {
  static const Pattern harmless(
      R"((?i)(\.(pub|example|sample|template|dist|defaults|schema|d\.ts)|\b(example|sample)\.env)"
      R"(|/\.ssh/(known_hosts|config))$)",
      Pattern::bytes);
  static const Pattern secret(
      R"((?i)(^|/)(\.(ssh|aws|gnupg|azure|kube|password-store|config/(gcloud|gh|hub))(/.*)?)"
      R"(|[\w-]*\.env|\.env\.[^/]+|\.pm/CRITICAL\.md|\.envrc|\.dev\.vars|[._]netrc)"
      R"(|\.(s3cfg|pypirc|pgpass|git-credentials|databrickscfg|vault-token|my\.cnf))"
      R"(|\.docker/config\.json|\.(gem|cargo)/credentials(\.toml)?|\.?credentials\.json|secrets\.(json|ya?ml|toml))"
      R"(|id_(rsa|dsa|ecdsa|ed25519)[^/.]*|[^/ ]+\.(pem|p12|pfx|jks|keystore|key|ppk|kdbx|tfstate)|etc/shadow)$)",
      Pattern::bytes);
  if (harmless.occurs_in(path)) return false;
  if (secret.occurs_in(path) || path == environment("HOME").value_or("~") + "/.npmrc") return true;
  return name_of(path) != ".*" && finds_hidden(name_of(path), ".env");
}

/// `process.env` and `.spec.key` end like files of credentials, but are code unless there is such a file.
bool is_dotted_name(const FileEffect& effect) {
  static const Pattern dotted(R"(\.?\w[\w.\[\]-]*\.(env|key))", Pattern::bytes);
  std::error_code absent;
  return dotted.matches(effect.written) && effect.path && !fs::exists(*effect.path, absent);
}

Verdict read_of_credential(const FileEffect& effect, const GuardRules& rules) {
  const std::string path = effect.path.value_or(effect.written);
  // The folders above the project say nothing of what is in it.
  const std::string inner =
      is_inside(path, rules.worktree) ? fs::path(path).lexically_relative(rules.worktree).native() : path;
  const auto is_named = [&](const std::vector<std::string>& patterns) {
    return matches_any(patterns, inner) || matches_any(patterns, name_of(inner));
  };
  std::error_code absent;
  const bool is_virtualenv = fs::is_directory(path, absent) && name_of(path) == ".env";
  const bool is_secret = is_named(rules.credentials) || is_credential(inner) ||
                         (!effect.written.starts_with('/') && is_credential(effect.written));
  if (!is_secret || is_virtualenv || is_dotted_name(effect) || is_named(rules.readable)) return std::nullopt;
  return deny("credential",
              "{} holds credentials, and what you read goes to the model. Ask a person, or see `pmm runbook list`.",
              one_line(effect.written, 200));
}

/// A project's own `.env` is often made from its example, but those of the user are not the agent's to change.
Verdict write_of_credential(const FileEffect& effect, const fs::path& path, const GuardRules& rules) {
  const std::optional<std::string> home = environment("HOME");
  if (!home || !is_inside(path, *home) || is_inside(path, rules.worktree) || !is_credential(path)) return std::nullopt;
  return deny("credential", "{} holds the user's credentials. Leave changing it to a person.",
              one_line(effect.written, 200));
}

/// Whether it is in the system's temporary folder, and not in the part that holds the project or the home.
bool is_scratch(const fs::path& path, const GuardRules& rules) {
  for (const std::string& written : {std::string("/tmp"), environment("TMPDIR").value_or("/tmp")}) {
    std::error_code absent;
    const fs::path temporary = fs::canonical(written, absent);
    if (absent || path == temporary || !is_inside(path, temporary)) continue;
    const fs::path entry = temporary / *path.lexically_relative(temporary).begin();
    const bool is_everything = entry.filename() == "*";
    return !is_everything && !is_inside(rules.worktree, entry) && !is_inside(environment("HOME").value_or(""), entry);
  }
  return false;
}

Verdict blind_deletion(const FileEffect& effect) {
  if (!effect.recursive) return std::nullopt;
  return deny("delete", "The guard cannot tell what {} stands for, and it would be deleted whole. Write the path out.",
              one_line(effect.written, 200));
}

/// Whether a path below the worktree is one, or holds history. The lock that a killed git left may go.
bool holds_work(const fs::path& inner) {
  const std::string top = *inner.begin();
  const auto depth = std::distance(inner.begin(), inner.end());
  return top == "." || (finds_hidden(top, kWorktreesFolder) && depth <= 2) ||
         (finds_hidden(top, ".git") && inner.extension() != ".lock");
}

Verdict deletion(const FileEffect& effect, const fs::path& path, const GuardRules& rules) {
  if (is_inside(path, rules.worktree)) {
    if (!holds_work(path.lexically_relative(rules.worktree))) return std::nullopt;
    return deny("delete", "This deletes {}, a whole worktree or its history. Leave that to a person.",
                one_line(effect.written, 200));
  }
  std::error_code ignored;
  if (is_inside(path, fs::weakly_canonical(kMadeByMktemp, ignored))) return std::nullopt;
  if (!is_scratch(path, rules))
    return deny("delete", "This deletes {}, outside the worktree {}. Leave that to a person.", path.native(),
                rules.worktree.native());
  if (!effect.recursive) return std::nullopt;
  return deny(
      "delete",
      "{} may be someone else's. Leave it, and make scratch folders with `mktemp -d` in the line that removes them.",
      path.native());
}

}  // namespace

Verdict danger_in(const FileEffect& effect, const GuardRules& rules) {
  if (effect.action == Action::read) return read_of_credential(effect, rules);
  if (!effect.path) return effect.action == Action::remove ? blind_deletion(effect) : std::nullopt;
  const fs::path& path = *effect.path;
  if (is_inside(path, rules.state_folder))
    return deny("task-log", "Tasks and their reports change only through `pmm task`.");
  if (!rules.git_folder.empty() && is_inside(path, rules.git_folder / "hooks"))
    return deny("no-verify", "This changes the repository's git hooks. Fix what they report instead.");
  return effect.action == Action::remove ? deletion(effect, path, rules) : write_of_credential(effect, path, rules);
}

}  // namespace pmm
