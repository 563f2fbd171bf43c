// What the work adds that it should not: secrets and dangerous commands.
#include <re2/re2.h>

#include <charconv>
#include <set>
#include <unordered_set>

#include "memory/secrets.hpp"
#include "query/purpose.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "workflow/gate/checks.hpp"
#include "workflow/guard/dangers.hpp"

namespace pmm {
namespace {

/// Takes the next object off the output of `git cat-file --batch`; empty if it is missing.
std::string_view take_object(std::string_view& batch) {
  const std::string_view header = batch.substr(0, batch.find('\n'));
  batch.remove_prefix(header.size() + 1);
  std::size_t size = 0;
  if (std::from_chars(header.data() + header.rfind(' ') + 1, header.data() + header.size(), size).ec != std::errc())
    return {};
  const std::string_view object = batch.substr(0, size);
  batch.remove_prefix(size + 1);
  return object;
}

/// Reads the blobs themselves, so that no attribute can hide a file from the gate by calling it binary.
std::vector<FileVersions> versions_in(const fs::path& folder, std::vector<std::string> command) {
  command.insert(command.begin() + 1,
                 {"--raw", "-z", "--no-abbrev", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"});
  const std::string raw = git(folder, std::move(command));
  const std::vector<std::string_view> fields = split(raw, '\0');
  std::vector<FileVersions> files;
  std::string wanted;
  for (std::size_t index = 0; index + 1 < fields.size(); ++index) {
    const std::vector<std::string_view> entry = split(trim(fields[index]), ' ');  // :mode mode blob blob status
    const char status = entry.at(4)[0];
    const std::string first(fields[++index]);
    files.push_back({.path = status == 'R' ? std::string(fields.at(++index)) : first,
                     .old_path = status == 'A' ? "" : first,
                     .deleted = status == 'D'});
    wanted += fmt::format("{}\n{}\n", entry[2], entry[3]);
  }
  const std::string objects = git(folder, {"cat-file", "--batch"}, std::move(wanted));
  std::string_view batch = objects;
  for (FileVersions& file : files) {
    file.before = take_object(batch);
    file.after = take_object(batch);
  }
  return files;
}

bool is_examined(const Submission& work, const FileVersions& file) {
  return file.after.find('\0') == std::string::npos && !covers(work.task.plan.exempt, file.path);
}

bool is_script(const FileVersions& file) {
  static const RE2 name(R"((?i)(\.(sh|bash|zsh|mk|ya?ml)|(^|/)(makefile|justfile|dockerfile[^/]*|\.husky/.*))$)",
                        RE2::Latin1);
  static const RE2 shebang(R"(^#![^\n]*\b(ba|z|da|k)?sh\b)", RE2::Latin1);
  return RE2::PartialMatch(file.path, name) || RE2::PartialMatch(without_bom(file.after), shebang);
}

/// What a line of a script, a recipe or a CI file gives to the shell.
std::vector<std::string> commands_in_script(std::string line) {
  static const RE2 lead(R"(^\s*(-\s+)?((RUN|CMD|ENTRYPOINT)\s+|(run|script|command|cmd):\s*|[@+-]+)?)", RE2::Latin1);
  RE2::Replace(&line, lead, "");
  const std::string_view text = trim(line);
  const bool is_quoted = text.size() > 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return {std::string(is_quoted ? text.substr(1, text.size() - 2) : text)};
}

/// Each string literal, and all of them as one argument vector.
std::vector<std::string> commands_in_code(std::string_view line) {
  static const RE2 literal(R"re("((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`]*)`)re", RE2::Latin1);
  std::vector<std::string> commands{""};
  re2::StringPiece rest(line.data(), line.size());
  for (std::string doubled, single, backticked; RE2::FindAndConsume(&rest, literal, &doubled, &single, &backticked);) {
    commands.push_back(doubled.append(single).append(backticked));
    commands[0] += shell_quote(commands.back()) + " ";
  }
  return commands;
}

void find_dangers(const FileVersions& file, std::vector<std::string>& faults) {
  static const RE2 risky(R"(\b(rm|git|curl|wget|chmod|dd|find|mkfs|wipefs)\b)", RE2::Latin1);
  static const RE2 spawns(
      R"((?i)\b(system|popen|exec\w*|spawn\w*|subprocess|check_(call|output)|command|processbuilder|shell_exec|passthru|run|sh)\b\W{0,2}(\w+\s*)?[("'`])",
      RE2::Latin1);
  static const RE2 comment(R"(^\s*(#|//|/\*|\*|--\s))", RE2::Latin1);
  static const RE2 drops(R"(\b(DROP|drop) (DATABASE|SCHEMA|TABLE)\b|\bdrop database\b)", RE2::Latin1);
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
    if (!is_new || RE2::PartialMatch(line, comment)) continue;
    const auto report = [&](std::string_view why) {
      faults.push_back(fmt::format("{}:{}: `{}`: {}", file.path, first + 1, one_line(mask_secrets(line), 120), why));
    };
    if (RE2::PartialMatch(line, drops) && purpose_of(file.path) != Purpose::test) report("This destroys stored data.");
    if (!RE2::PartialMatch(line, risky)) continue;
    const bool runs =
        holds_commands || RE2::PartialMatch(line, spawns) ||
        (first > 0 && trim(lines[first - 1]).ends_with('(') && RE2::PartialMatch(lines[first - 1], spawns));
    if (!script && !runs) continue;
    for (const std::string& command : script ? commands_in_script(line) : commands_in_code(line))
      if (const std::optional<Objection> danger = danger_in_script(command)) {
        report(std::string_view(danger->reason).substr(0, danger->reason.find('.') + 1));
        break;
      }
  }
}

std::string exemption_for(const Task& task) {
  return fmt::format("if it is meant, have `pmm task plan {} --exempt PATH` approved", task.id);
}

}  // namespace

std::vector<FileVersions> versions_between(const fs::path& folder, const std::string& base, const std::string& commit) {
  return versions_in(folder, {"diff-tree", "-r", base, commit});
}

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
          !contains(file.before, value) && seen.insert(value).second)
        faults.push_back(fmt::format("{}:{}: {}{}", file.path, secret.line, secret.kind, where));
  };
  for (const FileVersions& file : work.files) search(file, "");
  // A secret that a later commit took out would still be merged.
  const fs::path& folder = work.project.root();
  const std::string range = work.base + ".." + work.commit;
  for (const FileVersions& file : versions_in(folder, {"log", "--format=", "--no-show-signature", range}))
    search(file, ", in an earlier commit: rewrite the branch without it");
  search({.path = "commit messages", .after = git(folder, {"log", "--format=%B", "--no-show-signature", range})}, "");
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
