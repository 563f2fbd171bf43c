#include "query/impact/runners.hpp"

#include <algorithm>
#include <map>

#include "grammars/source.hpp"
#include "query/hierarchy.hpp"
#include "query/impact/selectors.hpp"
#include "query/lookup.hpp"
#include "support/format.hpp"
#include "support/json_input.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// Past these counts, a command names whole files instead of functions, and runs its whole suite instead of files.
constexpr std::size_t kMaxFunctions = 30;
constexpr std::size_t kMaxFiles = 1000;

struct Runner {
  std::string folder;
  Argv start;
  void (*select)(const Selection&, Argv&) = nullptr;  ///< Adds the arguments that pick the tests.

  bool finds_all = true;  ///< Whether it finds every test when none is picked.

  bool operator<(const Runner& other) const { return std::tie(folder, start) < std::tie(other.folder, other.start); }
};

/// The one that the `test` script runs, or else a script like `test:unit`, or else one that the package needs or sets
/// up.
std::string npm_test_tool(const Json& package) {
  std::string scripts = text_at(package, "scripts.test");
  for (const auto& script : value_at(package, "scripts").items())
    if (script.key().starts_with("test") && script.value().is_string())
      scripts += ' ' + script.value().get<std::string>();
  static const Pattern program(R"((?:^|[\s;&|"']|bin/)(vitest|jest|mocha|ava|--test)(?:\.js)?(?:$|[\s;&|"']))");
  if (const auto found = program.find(scripts)) return std::string(found->at(1));
  for (const char* tool : {"vitest", "jest", "mocha", "ava"})
    if (value_at(package, "devDependencies").contains(tool) || value_at(package, "dependencies").contains(tool) ||
        package.contains(tool))
      return tool;
  return {};
}

/// Finds a test file's runner from the manifests in and above its folder.
class RunnerFinder {
 public:
  explicit RunnerFinder(Project& project) : project_(project), tree_(project.tree()) {}

  const std::optional<Runner>& find(std::string_view path) {
    const auto [known, added] = runners_.try_emplace({folder_of(path), extension_of(path)});
    if (added) known->second = search(path);
    return known->second;
  }

 private:
  bool holds(std::string_view folder, std::string_view name) const {
    return tree_.find(child_of(folder, name)) != nullptr;
  }

  /// The folders above the path that hold one of the files, nearest first.
  std::vector<std::string> holders(std::string_view path, Choices names) const {
    std::vector<std::string> folders;
    do {
      path = folder_of(path);
      if (std::any_of(names.begin(), names.end(), [&](std::string_view name) { return holds(path, name); }))
        folders.emplace_back(path);
    } while (!path.empty());
    return folders;
  }

  std::string nearest(std::string_view path, Choices names) const {
    const std::vector<std::string> folders = holders(path, names);
    return folders.empty() ? std::string(tree_.repository_of(path).value_or("")) : folders.front();
  }

  const std::string& manifest(std::string_view folder, std::string_view name) {
    const auto [known, added] = manifests_.try_emplace(child_of(folder, name));
    if (added && tree_.find(known->first) != nullptr) known->second = project_.read(known->first).value_or("");
    return known->second;
  }

  /// pytest runs unittest's tests too, but may not be installed where nothing mentions it.
  Runner for_python(std::string_view path) {
    const std::string folder = nearest(path, {"pytest.ini", "pyproject.toml", "tox.ini", "setup.py", "manage.py"});
    bool pytest = !holders(path, {"pytest.ini", "conftest.py"}).empty();
    for (const char* name : {"pyproject.toml", "tox.ini", "setup.cfg", "requirements.txt", "requirements-dev.txt"})
      pytest = pytest || has_word(manifest(folder, name), "pytest");
    if (!pytest && holds(folder, "manage.py")) return {folder, {"python3", "manage.py", "test"}, select_modules};
    if (!pytest && only_unittest(folder)) return {folder, {"python3", "-m", "unittest"}, select_modules, false};
    return {folder, {"python3", "-m", "pytest"}, select_pytest};
  }

  /// unittest would pass over a test that is in no `TestCase`, and say nothing.
  bool only_unittest(const std::string& folder) {
    const Graph& graph = project_.graph();
    const auto suits = [&](FileId file) {
      if (!graph.has_tests(file) || extension_of(graph.path(file)) != ".py") return true;
      const std::vector<Symbol>& symbols = graph.outline(file).symbols;
      const std::string text = project_.read(graph.path(file)).value_or("");
      return !has_word(text, "pytest") && text.contains("TestCase") &&
             std::none_of(symbols.begin(), symbols.end(), [&](const Symbol& symbol) {
               return symbol.is(Symbol::test) && !symbols[symbol.parent].signature.in(text).contains("(");
             });
    };
    const std::span<const FileId> files = files_below(graph, folder);
    const auto [known, added] = only_unittest_.try_emplace(folder);
    if (added) known->second = std::all_of(files.begin(), files.end(), suits);
    return known->second;
  }

  std::optional<Runner> for_javascript(std::string_view path) {
    for (const std::string& folder : holders(path, {"package.json"})) {
      const std::string tool = npm_test_tool(parse_json(manifest(folder, "package.json")));
      if (tool == "vitest") return Runner{folder, {"npx", "vitest", "run"}, select_files};
      if (tool == "jest") return Runner{folder, {"npx", "jest"}, select_jest};
      if (tool == "--test") return Runner{folder, {"node", "--test"}, select_files};
      if (!tool.empty()) return Runner{folder, {"npx", tool}, select_files};
    }
    if (!project_.read(path).value_or("").contains("node:test")) return std::nullopt;
    return Runner{nearest(path, {"package.json"}), {"node", "--test"}, select_files};
  }

  std::optional<Runner> for_jvm(std::string_view path) const {
    if (const std::vector<std::string> poms = holders(path, {"pom.xml"}); !poms.empty())
      return Runner{poms.back(), {holds(poms.back(), "mvnw") ? "./mvnw" : "mvn", "test"}, select_maven};
    const std::vector<std::string> modules = holders(path, {"build.gradle", "build.gradle.kts"});
    if (modules.empty() || has_word(path, "androidTest")) return std::nullopt;
    const std::vector<std::string> tops = holders(path, {"settings.gradle", "settings.gradle.kts"});
    const std::string top =
        tops.empty() || tops.front().size() > modules.front().size() ? modules.front() : tops.front();
    const bool android = holds(modules.front(), "src/main/AndroidManifest.xml");
    std::vector<std::string_view> task = split(std::string_view(modules.front()).substr(top.size()), '/');
    task.emplace_back(android ? "testDebugUnitTest" : "test");
    return Runner{
        top, {holds(top, "gradlew") ? "./gradlew" : "gradle", formatted(":{}", joined(task, ":"))}, select_gradle};
  }

  std::optional<Runner> for_apple(std::string_view path) const {
    if (const std::vector<std::string> packages = holders(path, {"Package.swift"}); !packages.empty())
      return Runner{packages.front(), {"swift", "test"}, select_swift};
    for (const TreeFile& file : tree_.files()) {
      const std::string_view bundle = folder_of(file.path);
      if (name_of(file.path) == "project.pbxproj" && is_within(path, folder_of(bundle)))
        return Runner{std::string(folder_of(bundle)),
                      {"xcodebuild", "test", "-scheme", std::string(stem_of(bundle))},
                      select_xcode};
    }
    return std::nullopt;
  }

  std::optional<Runner> search(std::string_view path) {
    const std::string_view language = language_of(path);
    if (language == "python") return for_python(path);
    if (language == "go") return Runner{nearest(path, {"go.mod"}), {"go", "test"}, select_go};
    if (language == "rust") return Runner{nearest(path, {"Cargo.toml"}), {"cargo", "test"}, select_cargo};
    if (is_one_of(language, {"javascript", "typescript"})) return for_javascript(path);
    if (is_one_of(language, {"java", "kotlin"})) return for_jvm(path);
    if (is_one_of(language, {"swift", "objc"})) return for_apple(path);
    if (language == "csharp") return Runner{nearest(path, {}), {"dotnet", "test"}, select_dotnet};
    if (language == "php") return Runner{nearest(path, {"composer.json"}), {"vendor/bin/phpunit"}, select_files};
    if (path.ends_with("_spec.rb"))
      return Runner{nearest(path, {"Gemfile"}), {"bundle", "exec", "rspec"}, select_files};
    return std::nullopt;
  }

  Project& project_;
  const Tree& tree_;
  std::map<std::pair<std::string_view, std::string_view>, std::optional<Runner>> runners_;
  std::map<std::string, std::string> manifests_;
  std::map<std::string, bool> only_unittest_;
};

/// The functions by name, unless a runner could not find one of them by it.
std::vector<std::string> function_selectors(const Graph& graph, const Impact& impact, const AffectedTests& tests) {
  std::vector<std::string> names;
  if (tests.functions.size() > kMaxFunctions) return names;
  for (const std::uint32_t step : tests.functions) {
    const SymbolId id = impact.radius[step].id;
    const std::optional<SymbolId> owner = owner_of(graph, id);
    const bool nested = owner && owner_of(graph, *owner);
    if (graph.symbol(id).is(Symbol::local) || nested || (owner && !heirs_of(graph, *owner).empty())) return {};
    names.push_back(owner ? formatted("{}.{}", graph.name(*owner), graph.name(id)) : std::string(graph.name(id)));
  }
  return names;
}

}  // namespace

std::string TestCommand::line() const {
  std::vector<std::string> words;
  words.reserve(argv.size());
  for (const std::string& word : argv) words.push_back(shell_quote(word));
  const std::string command = joined(words, " ");
  return folder.empty() ? command : formatted("(cd {} && {})", shell_quote(as_argument(folder)), command);
}

TestPlan plan_tests(Project& project, const Impact& impact) {
  const Graph& graph = project.graph();
  TestPlan plan;
  RunnerFinder finder(project);

  std::map<Runner, Selection> selections;
  for (const AffectedTests& tests : tests_to_run(graph, impact)) {
    const std::string_view path = graph.path(tests.file);
    const std::optional<Runner>& runner = finder.find(path);
    if (!runner) {
      plan.without_runner.push_back(tests.file);
      continue;
    }
    selections[*runner].push_back(
        {std::string(relative_to(runner->folder, path)), function_selectors(graph, impact, tests)});
  }
  for (auto& [runner, selection] : selections) {
    std::size_t functions = 0;
    for (const Selected& file : selection) functions += file.functions.size();
    for (Selected& file : selection)
      if (functions > kMaxFunctions) file.functions.clear();
    if (runner.finds_all && (!impact.bounded() || selection.size() > kMaxFiles)) selection.clear();
    plan.commands.push_back({runner.folder, runner.start});
    runner.select(selection, plan.commands.back().argv);
  }
  return plan;
}

}  // namespace pmm
