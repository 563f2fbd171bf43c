#include "workflow/brief/brief.hpp"

#include <set>

#include "engine/prose/spelling.hpp"
#include "query/definitions.hpp"
#include "query/lookup.hpp"
#include "query/targets.hpp"
#include "support/format.hpp"
#include "support/lists.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "workflow/task/command_line.hpp"
#include "workflow/task/runner.hpp"
#include "workflow/task/worktree.hpp"

namespace pmm {
namespace {

constexpr std::size_t kMaxMistakes = 10;
constexpr std::size_t kMaxPromptTargets = 20;
constexpr std::size_t kMaxPromptWords = 200;
constexpr std::size_t kMaxMeanings = 3;
constexpr std::size_t kMaxPromptBytes = 64 << 10;
constexpr std::size_t kNamedDepth = 3;
constexpr std::size_t kNamedFiles = 12;
/// A test command that would be longer names only the nearest test files.
constexpr std::size_t kMaxCommandBytes = 400;
constexpr std::size_t kNearestTests = 6;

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
  definitions.append_range(members);
  // Two targets can name one symbol, or one can hold the other.
  std::set<SymbolId> seen;
  std::erase_if(definitions, [&](SymbolId id) { return !seen.insert(id).second; });
  return definitions;
}

Neighbours neighbours_in(const Impact& impact) {
  Neighbours near;
  std::set<FileId> told;
  for (const AffectedTests& tests : impact.tests) told.insert(tests.file);
  for (const Reached& reached : impact.radius)
    if (reached.depth == 1 && !is_file(reached.id) && !told.contains(reached.id.file)) near.users.push_back(reached);
  for (const Reached& user : near.users) told.insert(user.id.file);
  for (const std::vector<Dependant>* dependants : {&impact.direct, &impact.transitive})
    for (const Dependant& dependant : *dependants) {
      if (told.contains(dependant.file)) continue;
      if (dependant.depth == 1 || (dependant.depth <= kNamedDepth && near.files.size() < kNamedFiles)) {
        near.files.push_back(dependant);
      } else {
        near.further.push_back(dependant.file);
      }
    }
  return near;
}

std::vector<std::string> test_commands(Project& project, const Impact& impact) {
  std::vector<std::string> lines = command_lines(project.settings(), "test");
  if (lines.empty()) {
    for (const TestCommand& command : plan_tests(project, impact).commands) lines.push_back(command.line());
    return lines;
  }
  std::vector<std::string> files;
  for (const AffectedTests& tests : impact.tests) files.push_back(shell_quote(project.graph().path(tests.file)));
  if (files.empty()) files.emplace_back("YOUR_TEST_FILES");
  for (std::string& line : lines) line = with_tests(std::move(line), joined(files, " "));
  return lines;
}

void add_test_commands(Project& project, Brief& brief) {
  brief.test_commands = test_commands(project, brief.impact);
  if (std::ranges::all_of(brief.test_commands, [](const std::string& line) { return line.size() <= kMaxCommandBytes; }))
    return;
  Impact nearest;
  for (const AffectedTests& tests : brief.impact.tests)
    if (nearest.tests.size() < kNearestTests) nearest.tests.push_back({.file = tests.file});
  brief.runs_all_tests = brief.impact.bounded() && nearest.tests.size() == brief.impact.tests.size();
  brief.test_commands = test_commands(project, nearest);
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
      if (check.failed()) {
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
  keep_first(brief.mistakes, kMaxMistakes);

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
  static const Pattern mention(R"((?i:task)\W{1,3}(T\d+)\b)", Pattern::bytes);
  const auto match = mention.find(prompt);
  if (!match) return std::nullopt;
  std::optional<Task> task = TaskBook(workspace).find(match->at(1));
  return task && task->is_open() ? task : std::nullopt;
}

/// The words that are spelled like code, or that the word beside them calls code: "the slugify function".
std::vector<std::string> code_words_in(std::string_view prompt) {
  static const Pattern token(R"((`?)([\w./@$-]+(?:(?:#|::)[\w.$]+)*)(\(?))", Pattern::bytes);
  const auto is_label = [](const std::string& word) {
    return is_one_of(lower(word), {"function", "method", "class", "struct", "interface", "enum", "macro"});
  };
  std::vector<std::string> words;
  std::set<std::string> seen;
  const auto keep = [&](const std::string& word) {
    if (!word.empty() && words.size() < kMaxPromptWords && seen.insert(word).second) words.push_back(word);
  };
  std::string word;
  for (const Pattern::Match& match : token.find_all(prompt)) {
    const bool is_quoted_or_called = !match[1].empty() || !match[3].empty();
    const std::string previous = std::exchange(word, match[2]);
    word.erase(word.find_last_not_of(".-") + 1);
    if (word.starts_with('@')) word.erase(0, 1);
    if (is_label(word)) keep(previous);
    if (is_quoted_or_called || is_label(previous) || is_compound(word) ||
        word.find_first_of("./#:") != std::string::npos)
      keep(word);
  }
  return words;
}

std::vector<std::string> targets_named_in(Project& project, std::string_view prompt) {
  // The root goes first, since it may hold spaces.
  const Pattern root(Pattern::quote(project.root().native() + "/"), Pattern::bytes);
  const std::string text = root.replace_all(std::string(prompt), "./");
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
  brief.neighbours = neighbours_in(brief.impact);
  add_test_commands(project, brief);
  if (brief.task && brief.task->place && brief.task->place->worktree == project.root() && brief.task->worker.empty())
    brief.python_path = python_path(*brief.task, project.root());
  add_notes(project, brief, words);
  return brief;
}

std::optional<Brief> brief_for_prompt(Project& project, std::string_view prompt) {
  if (prompt.contains(kBriefHeading)) return std::nullopt;
  prompt = prompt.substr(0, kMaxPromptBytes);
  if (std::optional<Task> task = task_named_in(project.workspace(), prompt))
    return make_brief(project, {}, std::move(task));

  std::vector<std::string> words = targets_named_in(project, prompt);
  return words.empty() ? std::nullopt : std::optional(make_brief(project, std::move(words)));
}

}  // namespace pmm
