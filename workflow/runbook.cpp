#include "workflow/runbook.hpp"

#include "support/pattern.hpp"
#include "support/text.hpp"
#include "workflow/task/planning.hpp"

namespace pmm {
namespace {

constexpr int kFormat = 1;

fs::path runbook_file(const Workspace& workspace) { return workspace.state_folder / "runbook.json"; }

struct Runbook {
  Json stored{{"format", kFormat}, {"entries", Json::array()}};
  std::vector<RunbookEntry> entries;

  explicit Runbook(const fs::path& file) {
    const std::optional<std::string> text = read_file(file);
    if (!text) return;
    try {
      stored = Json::parse(*text);
      if (stored.at("format") > kFormat) fail("{} was written by a later pmm: upgrade", file.native());
      for (const Json& entry : stored.at("entries"))
        entries.push_back({entry.at("kind"), entry.at("name"), entry.at("value"), entry.value("note", "")});
    } catch (const Json::exception& fault) {
      fail("{} is damaged: mend or remove it ({})", file.native(), fault.what());
    }
  }
};

/// Any text could be a password, so a credential's place must be written in a form that no password has.
bool is_place_of_credential(const std::string& value) {
  static const Pattern place(
      R"(\$\{?[A-Z][A-Z0-9_]*\}?|env:[A-Za-z_]\w*|(keychain|vault|pass|op|bitwarden|aws|gcp|azure|file):\S.*)");
  return place.matches(value);
}

}  // namespace

std::vector<std::string> runbook_kinds() { return {"environment", "url", "command", "credential"}; }

std::vector<RunbookEntry> search_runbook(const Workspace& workspace, const std::vector<std::string>& words) {
  std::vector<RunbookEntry> entries = Runbook(runbook_file(workspace)).entries;
  std::erase_if(entries, [&](const RunbookEntry& entry) {
    const std::string text = lower(formatted("{} {} {} {}", entry.kind, entry.name, entry.value, entry.note));
    return std::any_of(words.begin(), words.end(),
                       [&](const std::string& word) { return !text.contains(lower(word)); });
  });
  return entries;
}

std::optional<std::string> add_to_runbook(const Workspace& workspace, const RunbookEntry& entry) {
  const Json fields{{"kind", entry.kind},
                    {"name", vetted("the name", entry.name)},
                    {"value", vetted("the value", entry.value)},
                    {"note", entry.note.empty() ? "" : vetted("the note", entry.note)}};
  if (entry.kind == "credential" && !is_place_of_credential(entry.value))
    refuse(
        "the runbook keeps where a credential is, never its value. Write env:NAME, keychain:ENTRY, vault:PATH, op://…, "
        "pass:, bitwarden:, aws:, gcp:, azure: or file:PATH");
  if (entry.kind != "credential") vetted("the entry", entry.name + " = " + entry.value);

  fs::create_directories(workspace.state_folder);
  const FileLock lock(workspace.state_folder / "runbook.lock");
  Runbook runbook(runbook_file(workspace));
  const auto same = std::find_if(runbook.entries.begin(), runbook.entries.end(), [&](const RunbookEntry& other) {
    return other.kind == entry.kind && other.name == entry.name;
  });
  runbook.stored["entries"][same - runbook.entries.begin()].update(fields);
  replace_file(runbook_file(workspace), dump(runbook.stored, 2) + "\n", 0600);
  return same == runbook.entries.end() ? std::nullopt : std::optional(same->value);
}

}  // namespace pmm
