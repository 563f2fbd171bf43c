#include "workflow/brief/brief.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <set>

#include "engine/spelling.hpp"
#include "support/text.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxMistakes = 10;
constexpr std::size_t kMaxPromptTargets = 20;
constexpr std::size_t kMaxPromptWords = 200;
constexpr std::size_t kMaxMeanings = 3;
constexpr std::size_t kMaxPromptBytes = 64 << 10;
/// A configured command is given only the nearest test files; the gate runs the rest.
constexpr std::size_t kMaxNamedTests = 6;

std::vector<SymbolId> definitions_of(const Graph& graph, const Targets& targets) {
  std::vector<SymbolId> definitions;
  for (const Definition& definition : group_definitions(graph, targets.symbols)) definitions.push_back(definition.id);
  std::vector<SymbolId> members;
  const auto add_inside = [&](FileId file, const Symbol& outer) {
    for (const Symbol& symbol : graph.outline(file).symbols) {
      const bool is_inside = outer.tag == 0 || (symbol.line > outer.line && symbol.end_line <= outer.end_line);
      if (is_inside && !symbol.is(Symbol::local) && (is_type(symbol.kind) || is_callable(symbol.kind)))
        (symbol.parent == 0 ? definitions : members).push_back({file, symbol.tag});
    }
  };
  for (const SymbolId id : std::vector(definitions))
    if (is_type(graph.symbol(id).kind)) add_inside(id.file, graph.symbol(id));
  for (const std::string& path : targets.paths)
    if (const std::optional<FileId> file = graph.find_file(path))
      add_inside(*file, graph.outline(*file).symbols.front());
  definitions.insert(definitions.end(), members.begin(), members.end());
  // Two targets can name one symbol, or one can hold the other.
  std::set<SymbolId> seen;
  std::erase_if(definitions, [&](SymbolId id) { return !seen.insert(id).second; });
  return definitions;
}

std::vector<std::string> test_commands(Project& project, const Impact& impact) {
  std::vector<std::string> lines = project.settings().list("task.test");
  if (lines.empty()) {
    for (const TestCommand& command : plan_tests(project, impact).commands) lines.push_back(command.line());
    return lines;
  }

  std::vector<std::string> files;
  for (const AffectedTests& tests : impact.tests)
    if (files.size() < kMaxNamedTests) files.push_back(shell_quote(project.graph().path(tests.file)));
  if (files.empty()) files.emplace_back("YOUR_TEST_FILES");
  constexpr std::string_view kPlaceholder = "{tests}";
  for (std::string& line : lines)
    if (const std::size_t at = line.find(kPlaceholder); at != std::string::npos)
      line.replace(at, kPlaceholder.size(), fmt::format("{}", fmt::join(files, " ")));
  return lines;
}

/// A retry also looks for mistakes that are worded like its failure.
std::vector<std::string> subjects_of_mistakes(const Brief& brief, std::vector<std::string> subjects) {
  if (!brief.task) return subjects;
  const Task& task = *brief.task;
  subjects.push_back(task.title);
  if (task.failures == 0) return subjects;
  subjects.push_back(one_line(task.root_cause, 400));
  if (task.report)
    for (const GateCheck& check : task.report->checks)
      if (check.outcome == GateCheck::Outcome::failed) {
        const std::span<const std::string> details(check.details);
        for (const std::string& line : details.last(std::min<std::size_t>(details.size(), 8))) subjects.push_back(line);
      }
  std::erase(subjects, "");
  return subjects;
}

void add_notes(Project& project, Brief& brief, const std::vector<std::string>& words) {
  brief.rules = recall(project, {.kinds = {"rule"}});
  if (const std::vector<std::string> subjects = subjects_of_mistakes(brief, words); !subjects.empty())
    brief.mistakes = recall(project, {.subjects = subjects, .kinds = {"mistake"}});
  for (std::vector<RecalledNote>* notes : {&brief.rules, &brief.mistakes})
    std::erase_if(*notes, [](const RecalledNote& note) { return note.status == "superseded"; });
  if (brief.mistakes.size() > kMaxMistakes) brief.mistakes.resize(kMaxMistakes);

  brief.notes = notes_on(project, {brief.targets.paths, brief.targets.symbols});
  const auto holds = [](const RecalledNote& whole, const AnchoredNote& note) {
    const auto lines = static_cast<std::uint32_t>(std::count(whole.text.begin(), whole.text.end(), '\n'));
    return whole.doc == note.doc &&
           (note.role == DocumentRole::memory || (note.line >= whole.line && note.line <= whole.line + lines));
  };
  for (const std::vector<RecalledNote>* told : {&brief.rules, &brief.mistakes})
    std::erase_if(brief.notes, [&](const AnchoredNote& note) {
      return std::any_of(told->begin(), told->end(), [&](const RecalledNote& whole) { return holds(whole, note); });
    });
}

std::optional<Task> task_named_in(const Workspace& workspace, std::string_view prompt) {
  static const RE2 mention(R"((?i:task)\W{1,3}(T\d+)\b)", RE2::Latin1);
  std::string id;
  if (!RE2::PartialMatch(prompt, mention, &id)) return std::nullopt;
  std::optional<Task> task = TaskBook(workspace).find(id);
  return task && task->is_open() ? task : std::nullopt;
}

/// The words that are spelled like code, or that the word beside them calls code: "the slugify function".
std::vector<std::string> code_words_in(std::string_view prompt) {
  static const RE2 token(R"((`?)([\w./@$-]+(?:(?:#|::)[\w.$]+)*)(\(?))", RE2::Latin1);
  const auto is_label = [](const std::string& word) {
    return is_one_of(lower(word), {"function", "method", "class", "struct", "interface", "enum", "macro"});
  };
  std::vector<std::string> words;
  std::set<std::string> seen;
  const auto keep = [&](const std::string& word) {
    if (!word.empty() && words.size() < kMaxPromptWords && seen.insert(word).second) words.push_back(word);
  };
  re2::StringPiece rest(prompt.data(), prompt.size());
  for (std::string quoted, word, called, previous; RE2::FindAndConsume(&rest, token, &quoted, &word, &called);
       previous = word) {
    word.erase(word.find_last_not_of(".-") + 1);
    if (word.starts_with('@')) word.erase(0, 1);
    if (is_label(word)) keep(previous);
    if (!quoted.empty() || !called.empty() || is_label(previous) || is_compound(word) ||
        word.find_first_of("./#:") != std::string::npos)
      keep(word);
  }
  return words;
}

std::vector<std::string> targets_named_in(Project& project, std::string_view prompt) {
  // The root goes first, since it may hold spaces.
  std::string text(prompt);
  RE2::GlobalReplace(&text, RE2(RE2::QuoteMeta(project.root().native() + "/"), RE2::Latin1), "./");
  std::vector<std::string> targets;
  for (const std::string& word : code_words_in(text)) {
    if (targets.size() >= kMaxPromptTargets) break;
    // A folder would bring all that is in it, and a common name only guesses.
    const std::optional<std::string> path = word.starts_with("./") ? join_path("", word) : find_path(project, word);
    if (path && project.tree().find(*path) != nullptr) {
      targets.push_back(*path);
      continue;
    }
    const Graph& graph = project.graph();
    const std::vector<Definition> definitions = group_definitions(graph, find_symbols(graph, word));
    if (definitions.size() > kMaxMeanings) continue;
    for (const Definition& definition : definitions) targets.push_back(spell(graph, definition.id));
  }
  return targets;
}

}  // namespace

Brief make_brief(Project& asked, std::vector<std::string> words, std::optional<Task> task) {
  Brief brief{.project = &asked, .task = std::move(task)};
  if (const auto place = brief.task ? brief.task->place : std::nullopt;
      place && place->worktree != asked.root() && has_worktree(*place)) {
    brief.worktree = std::make_shared<Project>(Workspace::at(place->worktree), asked.options());
    brief.project = brief.worktree.get();
  }
  Project& project = *brief.project;
  if (brief.task) words.insert(words.begin(), brief.task->plan.targets.begin(), brief.task->plan.targets.end());
  std::set<std::string> seen;
  std::erase_if(words, [&](const std::string& word) { return !seen.insert(word).second; });
  brief.targets = find_targets(project, words);
  brief.definitions = definitions_of(project.graph(), brief.targets);
  brief.impact = impact_of(project, brief.targets);
  brief.test_commands = test_commands(project, brief.impact);
  add_notes(project, brief, words);
  return brief;
}

std::optional<Brief> brief_for_delegate(Project& project, std::string_view prompt, std::string_view agent) {
  if (agent == "pmm:memory-gatekeeper" || contains(prompt, kBriefHeading)) return std::nullopt;
  prompt = prompt.substr(0, kMaxPromptBytes);
  if (std::optional<Task> task = task_named_in(project.workspace(), prompt))
    return make_brief(project, {}, std::move(task));

  std::vector<std::string> words = targets_named_in(project, prompt);
  return words.empty() ? std::nullopt : std::optional(make_brief(project, std::move(words)));
}

}  // namespace pmm
