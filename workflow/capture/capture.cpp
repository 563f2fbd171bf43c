#include "workflow/capture/capture.hpp"

#include <set>

#include "engine/prose/secrets.hpp"
#include "grammars/shell.hpp"
#include "support/format.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kQuotedRequests = 3;
constexpr std::size_t kMaxCommandBytes = 500;
constexpr std::string_view kFailedCommand = "failed-command";

fs::path off_switch(const Workspace& workspace) { return workspace.state_folder / "capture-off"; }

/// So that no text can pass itself off as the user's.
std::string without_tags(std::string text) {
  static const Pattern tag("(?i)<(\\s*/?\\s*users-own-words)");
  return tag.replace_all(std::move(text), "&lt;\\1");
}

/// The words of what a line does, less the commands that only look around or trim output.
std::vector<std::string> substance_of(std::string_view line) {
  std::vector<std::string> words;
  for (const ShellCommand& command : parse_shell(line).commands) {
    if (is_one_of(command.program(),
                  {"ls",  "cat", "head", "tail", "grep", "rg",   "find", "which", "type",  "command", "echo",
                   "pwd", "wc",  "test", "[",    "diff", "stat", "sed",  "tee",   "sleep", "pmm"}))
      continue;
    for (const auto* part : {&command.assignments, &command.words})
      for (const ShellWord& word : *part) words.push_back(word.text);
  }
  return words;
}

/// Whether the second is another try at the first: it keeps at least half of its words, or is the same program under
/// a longer name, as `python3` is.
bool is_retry(const std::vector<std::string>& failed, const std::vector<std::string>& worked) {
  std::set<std::string_view> names;
  for (const std::string& word : worked) names.insert(name_of(word));
  const std::size_t kept = std::count_if(failed.begin(), failed.end(),
                                         [&](const std::string& word) { return names.contains(name_of(word)); });
  // `git push` and then `git status` share half their words, but are two jobs.
  const bool other_job = failed.size() == 2 && worked.size() > 1 && failed[0] == worked[0] && kept == 1;
  return (2 * kept >= failed.size() && !other_job) || (worked[0] != failed[0] && worked[0].contains(failed[0]));
}

}  // namespace

bool capture_is_on(Project& project) {
  return !fs::exists(off_switch(project.workspace())) && project.settings().flag("capture.enabled", true);
}

void switch_capture(const Workspace& workspace, bool on) {
  if (on) {
    fs::remove(off_switch(workspace));
  } else {
    replace_file(off_switch(workspace), "");
  }
}

std::string gatekeeper_prompt(const SessionLog& log, std::string_view prompt) {
  std::string text = without_tags(std::string(prompt));
  for (const Json& request : log.events(event::request, kQuotedRequests))
    text += formatted("\n\n<users-own-words>\n{}\n</users-own-words>",
                      without_tags(one_line(text_at(request, "text"), 2000)));
  return text;
}

void record_verdicts(const SessionLog& log, std::string_view message) {
  static const Pattern rejection(R"((?i)^[\s*`\d.-]*rejected[*`]*\s*(?::|：)[*\s]*(.+))");
  const std::string masked = mask_secrets(message.substr(0, 64 << 10));
  for (const std::string_view line : lines_of(masked))
    if (const auto match = rejection.find(line))
      log.record(event::rejected, {{"text", one_line(match->at(1), 1000)}, {"by", "gatekeeper"}});
}

std::vector<Rejection> rejections(const Workspace& workspace) {
  std::vector<Rejection> found;
  for (const SessionLog& log : all_sessions(workspace))
    for (const Json& entry : log.events(event::rejected))
      found.push_back({log.id(), text_at(entry, "time"), text_at(entry, "by"), text_at(entry, "text")});
  std::stable_sort(found.begin(), found.end(), [](const Rejection& a, const Rejection& b) { return a.time > b.time; });
  return found;
}

void command_failed(const SessionLog& log, std::string_view command) {
  if (command.size() > kMaxCommandBytes) return;
  const std::vector<std::string> words = substance_of(command);
  if (words.empty()) return;
  // In a run of tries, the first is the one that comes to mind again.
  const std::vector<std::string> earlier = substance_of(log.get(kFailedCommand).value_or(""));
  if (earlier.empty() || !is_retry(earlier, words)) log.put(kFailedCommand, command);
}

void code_changed(const SessionLog& log) { log.drop(kFailedCommand); }

std::optional<Workaround> command_worked(Project& project, const SessionLog& log, std::string_view command) {
  const std::optional<std::string> pending = log.get(kFailedCommand);
  if (!pending || command.size() > kMaxCommandBytes) return std::nullopt;
  const std::string masked = mask_secrets(command);
  const std::vector<std::string> failed = substance_of(*pending);
  const std::vector<std::string> worked = substance_of(masked);
  if (worked.empty()) return std::nullopt;
  log.drop(kFailedCommand);
  if (failed.empty() || failed == worked || !is_retry(failed, worked)) return std::nullopt;

  // The lesson is the difference, whichever file the commands were run on.
  const std::set<std::string> before(failed.begin(), failed.end());
  const std::set<std::string> after(worked.begin(), worked.end());
  std::vector<std::string> difference;
  std::set_symmetric_difference(before.begin(), before.end(), after.begin(), after.end(),
                                std::back_inserter(difference));
  const std::size_t times = tally(project.workspace(), formatted("{} {}", failed[0], joined(difference, " ")));
  if (times != static_cast<std::size_t>(project.settings().number("capture.repeats", 2))) return std::nullopt;
  return Workaround{one_line(*pending), one_line(masked), times};
}

}  // namespace pmm
