// What the work adds that it should not: secrets and dangerous commands.

#include <set>
#include <unordered_set>

#include "engine/prose/secrets.hpp"
#include "query/purpose.hpp"
#include "support/git.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "workflow/gate/checks.hpp"
#include "workflow/guard/dangers.hpp"

namespace pmm {
namespace {

bool is_examined(const Submission& work, const FileVersions& file) {
  return !file.after.contains('\0') && !covers(work.task.plan.exempt, file.path);
}

bool is_script(const FileVersions& file) {
  static const Pattern name(R"((?i)(\.(sh|bash|zsh|mk|ya?ml)|(^|/)(makefile|justfile|dockerfile[^/]*|\.husky/.*))$)",
                            Pattern::bytes);
  static const Pattern shebang(R"(^#![^\n]*\b(ba|z|da|k)?sh\b)", Pattern::bytes);
  return name.occurs_in(file.path) || shebang.occurs_in(without_bom(file.after));
}

/// What a line of a script, a recipe or a CI file gives to the shell.
std::vector<std::string> commands_in_script(std::string line) {
  static const Pattern lead(R"(^\s*(-\s+)?((RUN|CMD|ENTRYPOINT)\s+|(run|script|command|cmd):\s*|[@+-]+)?)",
                            Pattern::bytes);
  line = lead.replace_first(line, "");
  const std::string_view text = trim(line);
  const bool is_quoted = text.size() > 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return {std::string(is_quoted ? text.substr(1, text.size() - 2) : text)};
}

/// Each string literal, and all of them as one argument vector.
std::vector<std::string> commands_in_code(std::string_view line) {
  static const Pattern literal(R"re("((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`]*)`)re", Pattern::bytes);
  std::vector<std::string> commands{""};
  for (const Pattern::Match& match : literal.find_all(line)) {
    commands.push_back(formatted("{}{}{}", match[1], match[2], match[3]));
    commands[0] += shell_quote(commands.back()) + " ";
  }
  return commands;
}

void find_dangers(const FileVersions& file, std::vector<std::string>& faults) {
  static const Pattern risky(R"(\b(rm|git|curl|wget|chmod|dd|find|mkfs|wipefs)\b)", Pattern::bytes);
  static const Pattern spawns(
      R"((?i)\b(system|popen|exec\w*|spawn\w*|subprocess|check_(call|output)|command|processbuilder|shell_exec|passthru|run|sh)\b\W{0,2}(\w+\s*)?[("'`])",
      Pattern::bytes);
  static const Pattern comment(R"(^\s*(#|//|/\*|\*|--\s))", Pattern::bytes);
  static const Pattern drops(R"(\b(DROP|drop) (DATABASE|SCHEMA|TABLE)\b|\bdrop database\b)", Pattern::bytes);
  const std::vector<std::string_view> old_lines = lines_of(file.before);
  const std::unordered_set<std::string_view> known(old_lines.begin(), old_lines.end());
  const std::vector<std::string_view> lines = lines_of(file.after);
  const bool script = is_script(file);
  const bool holds_commands = is_one_of(name_of(file.path), {"package.json", "composer.json", kSettingsFile});

  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::size_t first = index;
    std::string line(lines[index]);
    bool is_new = !known.contains(lines[index]);
    for (; line.ends_with('\\') && index + 1 < lines.size(); is_new = is_new || !known.contains(lines[index]))
      line.replace(line.size() - 1, 1, lines[++index]);
    if (!is_new || comment.occurs_in(line)) continue;
    const auto report = [&](std::string_view why) {
      faults.push_back(formatted("{}:{}: `{}`: {}", file.path, first + 1, masked_line(line, 120), why));
    };
    if (drops.occurs_in(line) && purpose_of(file.path) != Purpose::test) report("This destroys stored data.");
    if (!risky.occurs_in(line)) continue;
    const bool runs = holds_commands || spawns.occurs_in(line) ||
                      (first > 0 && trim(lines[first - 1]).ends_with('(') && spawns.occurs_in(lines[first - 1]));
    if (!script && !runs) continue;
    for (const std::string& command : script ? commands_in_script(line) : commands_in_code(line))
      if (const std::optional<Objection> danger = danger_in_script(command)) {
        report(std::string_view(danger->reason).substr(0, danger->reason.find('.') + 1));
        break;
      }
  }
}

std::string exemption_for(const Task& task) {
  return formatted("if it is meant, have `pmm task plan {} --exempt PATH` approved", task.id);
}

}  // namespace

GateCheck check_secrets(const Submission& work) {
  std::vector<std::string> faults;
  std::set<std::string> seen;  // The values that the base had, or that have been reported.
  const auto value_of = [](const Secret& secret, const std::string& text) {
    return text.substr(secret.start, secret.end - secret.start);
  };
  for (const FileVersions& file : work.files)
    if (is_examined(work, file))
      for (const Secret& secret : find_secrets(file.before)) seen.insert(value_of(secret, file.before));
  const auto search = [&](const FileVersions& file, std::string_view where) {
    if (!is_examined(work, file)) return;
    for (const Secret& secret : find_secrets(file.after))
      if (const std::string value = value_of(secret, file.after);
          !file.before.contains(value) && seen.insert(value).second)
        faults.push_back(formatted("{}:{}: {}{}", file.path, secret.line, secret.kind, where));
  };
  for (const FileVersions& file : work.files) search(file, "");
  // A secret that a later commit took out would still be merged.
  const fs::path& folder = work.project.root();
  const std::string range = work.base + ".." + work.commit;
  for (const FileVersions& file : versions_along(folder, work.base, work.commit))
    search(file, ", in an earlier commit: rewrite the branch without it");
  search({.path = "commit messages", .after = Git(folder).run({"log", "--format=%B", "--no-show-signature", range})},
         "");
  return check_of("secrets", std::move(faults), "secret", "added; " + exemption_for(work.task));
}

GateCheck check_commands(const Submission& work) {
  std::vector<std::string> faults;
  for (const FileVersions& file : work.files)
    if (is_examined(work, file) && !is_one_of(lower(extension_of(file.path)), {".md", ".mdx", ".rst", ".txt", ".adoc"}))
      find_dangers(file, faults);
  return check_of("commands", std::move(faults), "dangerous command", "added; " + exemption_for(work.task));
}

}  // namespace pmm
