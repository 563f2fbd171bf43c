#include "workflow/capture/writes.hpp"

#include <set>

#include "engine/prose/mentions.hpp"
#include "engine/prose/secrets.hpp"
#include "engine/prose/words.hpp"
#include "memory/anchors/anchored.hpp"
#include "memory/check/check.hpp"
#include "memory/cold_test/cold_test.hpp"
#include "memory/notes/memory_index.hpp"
#include "memory/notes/places.hpp"
#include "support/format.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "workflow/capture/capture.hpp"
#include "workflow/capture/signals.hpp"
#include "workflow/shell/effects.hpp"

namespace pmm {
namespace {

using Answer = std::optional<Objection>;

Objection needs_person(std::string_view action) { return ask_person("pmm: {} is for a person to decide.", action); }

/// Real paths.
std::vector<fs::path> memory_folders(const Project& project) {
  std::error_code ignored;
  return {fs::weakly_canonical(auto_memory(project).folder, ignored),
          fs::weakly_canonical(project.root() / find_model(project).team_memory(), ignored)};
}

bool is_below_any(const fs::path& path, const std::vector<fs::path>& folders) {
  return std::any_of(folders.begin(), folders.end(), [&](const fs::path& folder) {
    return !folder.empty() && is_within(path.native(), folder.native());
  });
}

bool is_memory_file(const Project& project, const fs::path& real_path) {
  return is_below_any(real_path, memory_folders(project));
}

std::set<Term> terms_of(Stemmer& stemmer, std::string_view text) {
  std::vector<Term> terms;
  stemmer.add_terms(text.substr(0, kMaxCandidateBytes), terms);
  std::erase(terms, kStopTerm);
  return {terms.begin(), terms.end()};
}

/// What a file tool would leave in the file.
std::string text_after(const ToolCall& call, std::string text) {
  if (call.tool == "Write") return text_at(call.input, "content");
  for (const Json& edit : call.tool == "MultiEdit" ? value_at(call.input, "edits") : Json::array({call.input})) {
    const std::string& old = text_at(edit, "old_string");
    const std::size_t at = text.find(old);
    text.replace(std::min(at, text.size()), old.size(), text_at(edit, "new_string"));
  }
  return text;
}

/// The lines of `after` that `before` lacks, less the blank ones.
std::vector<std::string_view> added_lines(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old = lines_of(before);
  const std::set<std::string_view> known(old.begin(), old.end());
  std::vector<std::string_view> added = lines_of(after);
  std::erase_if(added, [&](std::string_view line) { return trim(line).empty() || known.contains(line); });
  return added;
}

/// A heading, or a line of `MEMORY.md` that points to a note which has got past the gate already.
bool only_indexes(std::string_view line, const fs::path& folder) {
  const std::string_view target = link_target(line);
  return line.starts_with('#') || (!target.empty() && fs::is_regular_file(folder / target));
}

/// An inline script hides its effects, so its text has to tell.
bool scripts_a_write(const CommandEffects& effects, const std::vector<fs::path>& folders, const fs::path& root) {
  if (!starts_with_any(effects.program(), {"python", "node", "ruby", "perl", "php", "deno", "bun", "awk"}))
    return false;
  const std::string script = formatted("{} {}", joined(effects.words, " "), effects.command->input);
  // The last two parts of a folder occur however its start is written.
  const bool names_folder = std::any_of(folders.begin(), folders.end(), [&](const fs::path& folder) {
    return script.contains((folder.parent_path().filename() / folder.filename()).native());
  });
  if (!names_folder && !is_below_any(effects.folder.value_or(root), folders)) return false;
  static const Pattern writes(R"((?i)write|append|put_contents|['"][wax]b?\+?['"]|>|copy|rename)", Pattern::bytes);
  return writes.occurs_in(script);
}

class WriteJudge {
 public:
  WriteJudge(TimelyIndex& index, const SessionLog& log, const ToolCall& call)
      : index_(index), project_(index.project()), log_(log), call_(call) {}

  Ruling remember_tool() {
    if (call_.agent == kGatekeeper) return {};
    const std::string& text = text_at(call_.input, "text");
    if (was_asked_for(text)) return {.requested = true};
    const bool claims_wish = flag_at(call_.input, "requested") || text_at(call_.input, "kind") == "preference";
    // Volatile state is the working agent's own to keep.
    if (is_exempt() || (!claims_wish && !text_at(call_.input, "state").empty())) return {};
    const bool personal = text_at(call_.input, "kind") == "preference" && !flag_at(call_.input, "shared") &&
                          text_at(call_.input, "update").empty() && text_at(call_.input, "state").empty();
    return {.objection = personal && !names_code(text) ? Answer() : send_to_gatekeeper(text)};
  }

  Answer file_tool() {
    const std::string& written = call_.file();
    const std::optional<fs::path> path = effect_on(FileEffect::Action::write, written, call_.folder).path;
    if (written.empty() || !path || !is_memory_file(project_, *path)) return std::nullopt;
    const std::optional<std::string> before = read_file(*path);
    const std::string after = text_after(call_, before.value_or(""));
    const std::vector<std::string_view> added = added_lines(before ? *before : std::string_view(), after);
    const std::string news = joined(added, "\n");
    if (Answer secret = secret_in(news)) return secret;
    if (is_exempt()) return std::nullopt;

    if (path->filename() == kMemoryIndex && std::all_of(added.begin(), added.end(), [&](std::string_view line) {
          return only_indexes(line, path->parent_path());
        }))
      return std::nullopt;
    const FrontMatter front = parse_front_matter(before.value_or(after));
    const std::string fact = before ? news : after.substr(front.end);
    const bool personal = front.text("type") == "user" && !is_shared(*path) && !names_code(fact);
    if (personal || was_asked_for(fact)) return before ? std::nullopt : duplicate_of(fact);
    if (before && has_finding(*path)) return std::nullopt;
    return before && added.empty() ? removal() : send_to_gatekeeper(fact);
  }

  Answer shell() {
    const std::string& command = call_.command();
    const ShellLine line = parse_shell(command);
    const std::vector<fs::path> folders = memory_folders(project_);
    Answer answer;
    for (const CommandEffects& effects : effects_of(line, call_.folder)) {
      Answer own = pmm_command(effects, command);
      if (!own && scripts_a_write(effects, folders, project_.root())) own = shell_write({}, command);
      for (const FileEffect& file : effects.files) {
        if (own || file.action == FileEffect::Action::read || !file.path || !is_below_any(*file.path, folders))
          continue;
        own = file.action == FileEffect::Action::write ? shell_write(*file.path, command) : removal();
      }
      if (own && own->decision == Objection::Decision::deny) return own;
      if (own) answer = own;
    }
    return answer;
  }

 private:
  /// Broken settings leave the gate shut.
  bool is_exempt() const {
    try {
      return call_.agent == kGatekeeper || !capture_is_on(project_);
    } catch (const Error&) {
      return false;
    }
  }

  bool is_shared(const fs::path& path) const { return is_below_any(path, {memory_folders(project_).back()}); }

  /// The user's last prompt asked for something to be remembered, and this is it: they share a third of their words.
  bool was_asked_for(std::string_view note) const {
    const Json request = log_.last(event::request);
    if (!is_one_of(text_at(request, "signal"), {to_string(Signal::request), to_string(Signal::preference)}))
      return false;
    Stemmer stemmer;
    const std::set<Term> asked = terms_of(stemmer, text_at(request, "text"));
    const std::set<Term> noted = terms_of(stemmer, note);
    const std::size_t shared =
        std::count_if(noted.begin(), noted.end(), [&](Term term) { return asked.contains(term); });
    return shared > 0 && 3 * shared >= std::min(asked.size(), noted.size());
  }

  /// What is about the code is no personal preference, whatever its label.
  bool names_code(std::string_view text) {
    bool anchored = false;
    if (!find_mentions(text).empty()) index_.consult([&] { anchored = !anchors_in(project_, text).empty(); });
    return anchored;
  }

  /// If `check` cannot answer in time, a repair gets the benefit of the doubt.
  bool has_finding(const fs::path& path) {
    bool found = true;
    index_.consult([&] {
      const std::vector<Finding> findings = check(project_).findings;
      found = std::any_of(findings.begin(), findings.end(),
                          [&](const Finding& it) { return project_.root() / it.doc == path; });
    });
    return found;
  }

  /// Logs the note among the rejections.
  Objection reject(std::string_view rule, std::string_view what, std::string_view reason) const {
    log_.record(
        event::rejected,
        {{"text", formatted("{} — {}", masked_line(what.substr(0, kMaxCandidateBytes), 300), rule)}, {"by", "hook"}});
    return deny(rule, "pmm: {}", reason);
  }

  Objection send_to_gatekeeper(std::string_view note) const {
    return reject("not written by the gatekeeper", note,
                  formatted("only the gatekeeper writes this project's memory. Call the Agent tool with subagent_type "
                            "`{}`, and give it the fact, its reason and the code it concerns; say so if the user asked "
                            "for it. If you cannot start agents, put the fact in your report.",
                            kGatekeeper));
  }

  Answer secret_in(std::string_view text) const {
    const std::vector<Secret> secrets = find_secrets(text);
    if (secrets.empty()) return std::nullopt;
    return reject("secret", text,
                  formatted("this note holds a secret ({}). Note where it is kept, never its value.", secrets[0].kind));
  }

  Answer duplicate_of(std::string_view fact) {
    if (trim(fact).empty() || fact.size() > kMaxCandidateBytes) return std::nullopt;
    std::optional<ExistingNote> existing;
    index_.attempt([&] { existing = cold_test(project_, fact, Scrutiny::requested).existing; });
    if (!existing) return std::nullopt;
    return reject("duplicate", fact,
                  formatted("{}:{} covers this already. Edit that note instead.", existing->doc, existing->line));
  }

  Answer shell_write(const fs::path& path, std::string_view command) {
    if (Answer secret = secret_in(command)) return secret;
    const bool allowed = is_exempt() || was_asked_for(command) || (fs::is_regular_file(path) && has_finding(path));
    return allowed ? Answer() : send_to_gatekeeper(command);
  }

  Answer removal() const {
    return is_exempt() ? Answer() : needs_person("deleting a note (`pmm forget` keeps a copy)");
  }

  Answer pmm_command(const CommandEffects& effects, std::string_view line) const {
    const std::optional<Options> pmm = pmm_options(effects);
    if (!pmm || pmm->operands.empty() || pmm->has({"-h", "--help"})) return std::nullopt;
    const std::vector<std::string>& words = pmm->operands;
    if (words[0] == "forget") return needs_person("forgetting a note");
    if (words[0] == "capture" && words.back() == "off") return needs_person("switching capture off");
    if (pmm->has({"--force"})) return needs_person("overriding a check with --force");
    if (words[0] != "remember" || is_exempt() || was_asked_for(line)) return std::nullopt;
    return pmm->has({"--state"}) && !pmm->has({"--requested", "--kind"}) ? Answer() : send_to_gatekeeper(line);
  }

  TimelyIndex& index_;
  Project& project_;
  const SessionLog& log_;
  const ToolCall& call_;
};

}  // namespace

Ruling vet_memory_write(TimelyIndex& index, const SessionLog& log, const ToolCall& call) {
  WriteJudge judge(index, log, call);
  if (call.remembers()) return judge.remember_tool();
  if (call.runs_shell()) return {.objection = judge.shell()};
  return {.objection = call.edits_file() ? judge.file_tool() : std::nullopt};
}

std::optional<std::string> note_written(const Project& project, const ToolCall& call, const Json& response) {
  if (call.remembers()) {
    const std::string_view answer =
        response.is_array() && !response.empty() ? text_at(response[0], "text") : text_at(response, "");
    const std::string_view outcome = answer.substr(0, answer.find('\n'));
    if (!outcome.starts_with("Wrote ") && !outcome.starts_with("Replaced ")) return std::nullopt;
    return formatted("remembered \"{}\" ({})", one_line(text_at(call.input, "text"), 120), name_of(outcome));
  }
  if (!call.edits_file()) return std::nullopt;
  const fs::path path = fs::weakly_canonical(call.folder / call.file());
  if (path.filename() == kMemoryIndex || !is_memory_file(project, path)) return std::nullopt;
  return "wrote the note " + path.filename().native();
}

}  // namespace pmm
