// `pmm impact`.
#include "query/impact/impact.hpp"

#include <algorithm>
#include <memory>

#include "cli/graph/answers.hpp"
#include "cli/graph/diagram.hpp"
#include "query/impact/runners.hpp"
#include "query/lookup.hpp"
#include "query/sources.hpp"
#include "query/targets.hpp"
#include "support/format.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kImpactBudget = 800;

class ImpactAnswer {
 public:
  ImpactAnswer(Invocation& invocation, Impact impact)
      : arguments_(invocation.arguments()),
        project_(invocation.project()),
        graph_(project_.graph()),
        sources_(project_),
        impact_(std::move(impact)) {}

  std::string text();
  Json json();
  /// Why every test is listed or run; empty if the tests are bounded.
  std::string warning() const;

 private:
  std::string path(FileId file) const { return std::string(graph_.path(file)); }
  std::string step_name(std::uint32_t step) const;
  std::string chain(std::uint32_t step) const;
  std::vector<SymbolId> functions(const AffectedTests& tests) const;
  std::vector<AnchoredNote> notes();
  void add_changes(Page& page);
  void add_dependants(Page& page);
  void add_tests(Page& page);
  void add_commands(Page& page);
  std::string bare_list();
  std::string diagram() const;
  void add_tests_json(Json& object);

  const Arguments& arguments_;
  Project& project_;
  const Graph& graph_;
  Sources sources_;
  Impact impact_;
};

std::string ImpactAnswer::warning() const {
  if (impact_.bounded()) return {};
  const std::size_t others = impact_.unbounded.size() - 1;
  return formatted("cannot bound the tests, so run them all: the graph does not show what {}{} affects",
                   impact_.unbounded.front(), others == 0 ? "" : formatted(" (and {} more)", others));
}

std::string ImpactAnswer::step_name(std::uint32_t step) const {
  const SymbolId id = impact_.radius[step].id;
  return is_file(id) ? path(id.file) : graph_.qualified(id);
}

/// `a → b ⇢ c`, from the entry after `step` to the change. The dashed arrow is a possible call.
std::string ImpactAnswer::chain(std::uint32_t step) const {
  constexpr std::size_t kLongest = 4;
  std::vector<std::string> links;
  for (; impact_.radius[step].via != step; step = impact_.radius[step].via)
    links.push_back((impact_.radius[step].link == Link::possible_call ? "⇢ " : "→ ") +
                    step_name(impact_.radius[step].via));
  if (impact_.radius[step].link == Link::leftover) links.emplace_back("→ (deleted)");
  if (links.size() > kLongest) links = {links.front(), formatted("→ ({} more)", links.size() - 2), links.back()};
  return links.empty() ? "changed" : joined(links, " ");
}

std::vector<SymbolId> ImpactAnswer::functions(const AffectedTests& tests) const {
  std::vector<SymbolId> ids;
  ids.reserve(tests.functions.size());
  for (const std::uint32_t step : tests.functions) ids.push_back(impact_.radius[step].id);
  return ids;
}

std::vector<AnchoredNote> ImpactAnswer::notes() {
  Subjects subjects;
  for (const Change& change : impact_.changed)
    if (!change.id) subjects.files.push_back(change.path);
  for (const Reached& reached : impact_.radius) {
    if (is_file(reached.id)) {
      subjects.files.push_back(path(reached.id.file));
    } else {
      subjects.symbols.push_back(reached.id);
    }
  }
  return notes_on(project_, subjects);
}

void ImpactAnswer::add_changes(Page& page) {
  page.list(
      "Changed:", impact_.changed.size(),
      [this](std::size_t index) {
        const Change& change = impact_.changed[index];
        std::string text =
            change.symbol.empty() ? change.path : formatted("{}:{} {}", change.path, change.line, change.symbol);
        if (change.symbol.empty() && change.line != 0) text += " (top level)";
        return change.type == Change::Type::added || change.type == Change::Type::deleted
                   ? formatted("{} ({})", text, to_string(change.type))
                   : text;
      },
      2);
  const std::vector<Leftover>& leftovers = impact_.leftovers;
  const auto certain = static_cast<std::size_t>(
      std::count_if(leftovers.begin(), leftovers.end(), [](const Leftover& one) { return one.certain; }));
  const auto line = [this](std::size_t index) {
    const Leftover& one = impact_.leftovers[index];
    return formatted("{}:{} {}: {}", path(one.from.file), one.line, label(graph_, one.from),
                     sources_.quote(one.from.file, one.line));
  };
  page.list("Still uses what was deleted:", certain, line, 6);
  page.list("May still use what was deleted:", leftovers.size() - certain,
            [=](std::size_t index) { return line(certain + index); });
}

void ImpactAnswer::add_dependants(Page& page) {
  if (impact_.direct.empty() && impact_.transitive.empty()) page.line("No dependants.");
  page.list(
      formatted("Direct dependants ({}):", counted(impact_.direct.size(), "file")), impact_.direct.size(),
      [this](std::size_t index) {
        const Dependant& dependant = impact_.direct[index];
        const Reached& nearest = impact_.radius[dependant.step];
        std::string text = path(dependant.file);
        if (nearest.depth == 1 && nearest.id.file == dependant.file && nearest.line != 0)
          text += formatted(":{} {}", nearest.line, label(graph_, nearest.id));
        if (dependant.uses.empty()) return text;
        return formatted("{} {} {}", text, nearest.link == Link::possible_call ? "may use" : "uses",
                         some_names(graph_, dependant.uses));
      },
      3);
  std::vector<bool> among_tests(graph_.file_limit());
  for (const AffectedTests& tests : impact_.tests) among_tests[tests.file] = true;
  std::vector<const Dependant*> others;
  for (const Dependant& dependant : impact_.transitive)
    if (!among_tests[dependant.file]) others.push_back(&dependant);
  page.list(formatted("Transitive dependants, tests aside ({}):", counted(others.size(), "file")), others.size(),
            [this, others](std::size_t index) {
              return formatted("{} (depth {})", path(others[index]->file), others[index]->depth);
            });
}

void ImpactAnswer::add_tests(Page& page) {
  const std::vector<AffectedTests>& tests = impact_.tests;
  const auto direct = static_cast<std::size_t>(
      std::count_if(tests.begin(), tests.end(), [](const AffectedTests& one) { return one.depth <= 1; }));
  const auto line = [this](std::size_t index) {
    const AffectedTests& one = impact_.tests[index];
    std::string text = path(one.file);
    if (!one.functions.empty()) text += ": " + some_names(graph_, functions(one));
    return one.depth <= 1 ? text : formatted("{} ({})", text, chain(one.step));
  };
  if (tests.empty() && impact_.bounded()) page.line("No test reaches it through the graph.");
  page.list(formatted("Direct tests ({}):", counted(direct, "file")), direct, line, 3);
  page.list(
      formatted("Indirect tests ({}):", counted(tests.size() - direct, "file")), tests.size() - direct,
      [=](std::size_t index) { return line(direct + index); }, 3);
}

void ImpactAnswer::add_commands(Page& page) {
  constexpr std::size_t kShareOfBudget = 3;
  constexpr std::size_t kWordsOfLongCommand = 3;
  TestPlan plan = plan_tests(project_, impact_);
  std::vector<std::string> lines;
  for (TestCommand& command : plan.commands) {
    lines.push_back(command.line());
    if (page.room_for(estimate_tokens(lines.back())) >= kShareOfBudget) continue;
    keep_first(command.argv, kWordsOfLongCommand);
    lines.back() = formatted("{} … (long: --commands prints it)", joined(command.argv, " "));
  }
  if (!plan.without_runner.empty())
    lines.push_back(formatted("(no runner known for {}, such as {})", counted(plan.without_runner.size(), "test file"),
                              path(plan.without_runner.front())));
  page.list("Run:", std::move(lines), 8);
}

std::string ImpactAnswer::bare_list() {
  std::string text;
  if (arguments_.has("commands")) {
    for (const TestCommand& command : plan_tests(project_, impact_).commands) text += command.line() + "\n";
  } else {
    for (const AffectedTests& tests : tests_to_run(graph_, impact_)) text += path(tests.file) + "\n";
  }
  return text;
}

std::string ImpactAnswer::diagram() const {
  Diagram diagram(arguments_);
  for (const Change& change : impact_.changed) diagram.box(change.spelling(), Diagram::Style::subject);
  for (const Reached& reached : impact_.radius) {
    const bool is_test =
        is_file(reached.id) ? is_test_file(graph_, reached.id.file) : graph_.symbol(reached.id).is(Symbol::test);
    const std::string name = spell(graph_, reached.id);
    if (diagram.box(name, reached.depth == 0 ? Diagram::Style::subject
                          : is_test          ? Diagram::Style::test
                                             : Diagram::Style::plain))
      diagram.arrow(name, spell(graph_, impact_.radius[reached.via].id), std::string(to_string(reached.link)));
  }
  for (const Leftover& leftover : impact_.leftovers)
    diagram.arrow(spell(graph_, leftover.from), leftover.deleted, leftover.certain ? "still uses" : "may still use");
  return diagram.text();
}

std::string ImpactAnswer::text() {
  if (arguments_.has("tests") || arguments_.has("commands")) return bare_list();
  if (Diagram::is_wanted(arguments_)) return diagram();
  if (impact_.changed.empty()) return "No code changed.\n";
  Page page(arguments_, kImpactBudget);
  add_changes(page);
  add_dependants(page);
  add_tests(page);
  page.list("Reached from outside, so other tests may run it too:", impact_.exposed);
  if (!impact_.bounded()) page.line("pmm " + warning() + ".");
  add_commands(page);
  add_skipped(page, "Not parsed, and may be affected:", graph_, impact_.skipped);
  add_notes(page, notes());
  return page.text();
}

void ImpactAnswer::add_tests_json(Json& object) {
  object["tests"] = json_list(arguments_, impact_.tests, [&](const AffectedTests& tests) { return path(tests.file); });
  Json::object_t why;
  std::vector<std::uint32_t> steps;
  Json direct = Json::array();
  for (std::size_t index = 0; index < object["tests"].size(); ++index) {
    const AffectedTests& tests = impact_.tests[index];
    why.emplace_back(path(tests.file), explain(graph_, impact_, tests.step));
    if (tests.depth <= 1) direct.push_back(path(tests.file));
    steps.append_range(tests.functions);
  }
  std::sort(steps.begin(), steps.end());
  object["why"] = std::move(why);
  object["direct_tests"] = std::move(direct);
  object["test_functions"] = json_list(arguments_, steps, [&](std::uint32_t step) -> Json {
    const Reached& test = impact_.radius[step];
    return {{"file", path(test.id.file)},
            {"line", graph_.symbol(test.id).line},
            {"name", graph_.qualified(test.id)},
            {"depth", test.depth},
            {"why", explain(graph_, impact_, step)}};
  });
  object["commands"] = json_list(arguments_, plan_tests(project_, impact_).commands,
                                 [](const TestCommand& command) { return command.line(); });
  object["exposed"] = impact_.exposed;
  object["bounded"] = impact_.bounded();
  object["unbounded"] = impact_.unbounded;
}

Json ImpactAnswer::json() {
  Json object;
  object["changed"] = json_list(arguments_, impact_.changed, [](const Change& change) { return change.spelling(); });
  object["changes"] = json_list(arguments_, impact_.changed, [](const Change& change) -> Json {
    return {
        {"file", change.path}, {"line", change.line}, {"symbol", change.symbol}, {"change", to_string(change.type)}};
  });
  object["leftovers"] = json_list(arguments_, impact_.leftovers, [&](const Leftover& one) -> Json {
    return {{"file", path(one.from.file)},
            {"line", one.line},
            {"from", graph_.qualified(one.from)},
            {"text", sources_.quote(one.from.file, one.line)},
            {"deleted", one.deleted},
            {"certain", one.certain}};
  });
  object["direct"] = json_list(arguments_, impact_.direct, [&](const Dependant& dependant) -> Json {
    return {{"file", path(dependant.file)}, {"uses", names_json(graph_, dependant.uses)}};
  });
  object["transitive"] = json_list(arguments_, impact_.transitive, [&](const Dependant& dependant) -> Json {
    return {{"file", path(dependant.file)}, {"depth", dependant.depth}};
  });
  add_tests_json(object);
  object["notes"] = limited_notes_json(arguments_, notes());
  object["skipped"] = skipped_json(graph_, impact_.skipped);
  return object;
}

}  // namespace

Reply answer_impact(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments();
  const std::vector<std::string> words = arguments.all("targets");
  const std::optional<std::string> revision = arguments.find("diff");
  if (words.empty() == !revision) fail("impact takes either files and symbols, or --diff [REV]");
  Project& project = invocation.project();
  const Targets targets = find_targets(project, words);
  if (!targets.unknown.empty()) {
    Json empty{{"why", Json::object()}};
    for (const char* list : {"changed", "direct", "transitive", "tests", "notes", "skipped"})
      empty[list] = Json::array();
    return not_found(targets.unknown, std::move(empty));
  }
  const auto answer = std::make_shared<ImpactAnswer>(
      invocation, revision ? impact_of(project, diff_against(project, *revision)) : impact_of(project, targets));
  return {.text = [=] { return answer->text(); },
          .json = [=] { return answer->json(); },
          .diagnostic = arguments.has("tests") || arguments.has("commands") ? answer->warning() : ""};
}

}  // namespace pmm
