#include "query/runners.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "grammars/source.hpp"
#include "query/calls.hpp"
#include "query/purpose.hpp"
#include "query/sources.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// Past these counts, a command names whole files instead of functions, and runs its whole suite instead of files.
constexpr std::size_t kMaxFunctions = 30;
constexpr std::size_t kMaxFiles = 1000;

using Argv = std::vector<std::string>;

struct Selected {
  std::string path;                    ///< From the runner's folder.
  std::vector<std::string> functions;  ///< Qualified. None for the whole file.
};
using Selection = std::vector<Selected>;  ///< Empty for the whole suite.

struct Runner {
  std::string folder;
  Argv start;
  void (*select)(const Selection&, Argv&) = nullptr;  ///< Adds the arguments that pick the tests.

  bool finds_all = true;  ///< Whether it finds every test when none is picked.

  bool operator<(const Runner& other) const { return std::tie(folder, start) < std::tie(other.folder, other.start); }
};

std::string as_argument(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

std::string with_separator(std::string_view qualified, std::string_view separator) {
  return fmt::format("{}", fmt::join(split(qualified, '.'), separator));
}

/// Each test as `Class` or as `Class`, the separator and its name. A file's class bears its name.
Argv class_patterns(const Selection& selection, std::string_view separator) {
  Argv patterns;
  for (const Selected& file : selection) {
    if (file.functions.empty()) patterns.emplace_back(stem_of(file.path));
    for (const std::string& function : file.functions) patterns.push_back(with_separator(function, separator));
  }
  return patterns;
}

void select_files(const Selection& selection, Argv& argv) {
  for (const Selected& file : selection) argv.push_back(as_argument(file.path));
}

void select_jest(const Selection& selection, Argv& argv) {
  if (!selection.empty()) argv.emplace_back("--runTestsByPath");
  select_files(selection, argv);
}

void select_pytest(const Selection& selection, Argv& argv) {
  for (const Selected& file : selection) {
    if (file.functions.empty()) argv.push_back(as_argument(file.path));
    for (const std::string& function : file.functions)
      argv.push_back(as_argument(file.path) + "::" + with_separator(function, "::"));
  }
}

void select_modules(const Selection& selection, Argv& argv) {
  for (const Selected& file : selection) {
    const std::string module = fmt::format("{}", fmt::join(split(file.path.substr(0, file.path.rfind('.')), '/'), "."));
    if (file.functions.empty()) argv.push_back(as_argument(module));
    for (const std::string& function : file.functions) argv.push_back(as_argument(module + "." + function));
  }
}

/// The names of all the functions; none unless every file names some.
std::set<std::string_view> function_names(const Selection& selection) {
  std::set<std::string_view> names;
  for (const Selected& file : selection) {
    if (file.functions.empty()) return {};
    for (const std::string& function : file.functions) names.insert(last_name_of(function));
  }
  return names;
}

void select_go(const Selection& selection, Argv& argv) {
  std::set<std::string> packages;
  bool methods = false;  // A suite's methods are no tests to `-run`.
  for (const Selected& file : selection) {
    packages.insert(folder_of(file.path).empty() ? "." : fmt::format("./{}", folder_of(file.path)));
    for (const std::string& function : file.functions) methods = methods || contains(function, ".");
  }
  if (packages.empty()) packages.insert("./...");
  argv.insert(argv.end(), packages.begin(), packages.end());
  if (const auto names = function_names(selection); !names.empty() && !methods)
    argv.insert(argv.end(), {"-run", fmt::format("^({})$", fmt::join(names, "|"))});
}

void select_cargo(const Selection& selection, Argv& argv) {
  const auto is_target = [](const Selected& file) { return folder_of(file.path) == "tests"; };
  if (std::all_of(selection.begin(), selection.end(), is_target))
    for (const Selected& file : selection) argv.insert(argv.end(), {"--test", std::string(stem_of(file.path))});
  const std::set<std::string_view> names = function_names(selection);
  if (!names.empty()) argv.emplace_back("--");
  argv.insert(argv.end(), names.begin(), names.end());
}

void select_maven(const Selection& selection, Argv& argv) {
  if (selection.empty()) return;
  argv.push_back(fmt::format("-Dtest={}", fmt::join(class_patterns(selection, "#"), ",")));
  argv.emplace_back("-Dsurefire.failIfNoSpecifiedTests=false");
}

void select_gradle(const Selection& selection, Argv& argv) {
  for (const std::string& pattern : class_patterns(selection, ".")) argv.insert(argv.end(), {"--tests", pattern});
}

void select_swift(const Selection& selection, Argv& argv) {
  for (const std::string& pattern : class_patterns(selection, "/")) argv.insert(argv.end(), {"--filter", pattern});
}

void select_xcode(const Selection& selection, Argv& argv) {
  for (const Selected& file : selection) {
    const std::vector<std::string_view> folders = split(folder_of(file.path), '/');
    const auto target =
        std::find_if(folders.rbegin(), folders.rend(), [](std::string_view name) { return name.ends_with("Tests"); });
    for (const std::string& pattern : class_patterns({file}, "/"))
      argv.push_back(fmt::format("-only-testing:{}/{}", target == folders.rend() ? "Tests" : *target, pattern));
  }
}

void select_dotnet(const Selection& selection, Argv& argv) {
  if (selection.empty()) return;
  argv.insert(argv.end(), {"--filter", fmt::format("FullyQualifiedName~{}",
                                                   fmt::join(class_patterns(selection, "."), "|FullyQualifiedName~"))});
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
  static std::string inside(std::string_view folder, std::string_view name) {
    return (fs::path(folder) / name).string();
  }

  /// The folders above the path that hold one of the files, nearest first.
  std::vector<std::string> holders(std::string_view path, std::initializer_list<std::string_view> names) const {
    std::vector<std::string> folders;
    do {
      path = folder_of(path);
      if (std::any_of(names.begin(), names.end(),
                      [&](std::string_view name) { return tree_.find(inside(path, name)) != nullptr; }))
        folders.emplace_back(path);
    } while (!path.empty());
    return folders;
  }

  std::string nearest(std::string_view path, std::initializer_list<std::string_view> names) const {
    const std::vector<std::string> folders = holders(path, names);
    return folders.empty() ? std::string(tree_.repository_of(path).value_or("")) : folders.front();
  }

  const std::string& manifest(std::string_view folder, std::string_view name) {
    const auto [known, added] = manifests_.try_emplace(inside(folder, name));
    if (added && tree_.find(known->first) != nullptr) known->second = project_.read(known->first).value_or("");
    return known->second;
  }

  /// pytest runs unittest's tests too, but may not be installed where nothing mentions it.
  Runner for_python(std::string_view path) {
    const std::string folder = nearest(path, {"pytest.ini", "pyproject.toml", "tox.ini", "setup.py", "manage.py"});
    bool pytest = !holders(path, {"pytest.ini", "conftest.py"}).empty();
    for (const char* name : {"pyproject.toml", "tox.ini", "setup.cfg", "requirements.txt", "requirements-dev.txt"})
      pytest = pytest || has_word(manifest(folder, name), "pytest");
    if (!pytest && tree_.find(inside(folder, "manage.py")) != nullptr)
      return {folder, {"python3", "manage.py", "test"}, select_modules};
    if (!pytest && only_unittest(folder)) return {folder, {"python3", "-m", "unittest"}, select_modules, false};
    return {folder, {"python3", "-m", "pytest"}, select_pytest};
  }

  /// unittest would pass over a test that is in no `TestCase`, and say nothing.
  bool only_unittest(const std::string& folder) {
    const Graph& graph = project_.graph();
    const auto suits = [&](FileId file) {
      if (!graph.file(file).is(SourceFile::has_tests) || extension_of(graph.path(file)) != ".py") return true;
      const std::vector<Symbol>& symbols = graph.outline(file).symbols;
      const std::string text = project_.read(graph.path(file)).value_or("");
      return !has_word(text, "pytest") && contains(text, "TestCase") &&
             std::none_of(symbols.begin(), symbols.end(), [&](const Symbol& symbol) {
               return symbol.is(Symbol::test) && !contains(symbols[symbol.parent].signature.in(text), "(");
             });
    };
    const std::span<const FileId> files = files_below(graph, folder);
    const auto [known, added] = only_unittest_.try_emplace(folder);
    if (added) known->second = std::all_of(files.begin(), files.end(), suits);
    return known->second;
  }

  std::optional<Runner> for_javascript(std::string_view path) {
    for (const std::string& folder : holders(path, {"package.json"})) {
      const std::string& text = manifest(folder, "package.json");
      if (has_word(text, "vitest")) return Runner{folder, {"npx", "vitest", "run"}, select_files};
      if (contains(text, "\"jest")) return Runner{folder, {"npx", "jest"}, select_jest};
      for (const char* tool : {"mocha", "ava"})
        if (contains(text, fmt::format("\"{}\"", tool))) return Runner{folder, {"npx", tool}, select_files};
    }
    if (!contains(project_.read(path).value_or(""), "node:test")) return std::nullopt;
    return Runner{nearest(path, {"package.json"}), {"node", "--test"}, select_files};
  }

  std::optional<Runner> for_jvm(std::string_view path) const {
    if (const std::vector<std::string> poms = holders(path, {"pom.xml"}); !poms.empty())
      return Runner{
          poms.back(), {tree_.find(inside(poms.back(), "mvnw")) != nullptr ? "./mvnw" : "mvn", "test"}, select_maven};
    const std::vector<std::string> modules = holders(path, {"build.gradle", "build.gradle.kts"});
    if (modules.empty() || has_word(path, "androidTest")) return std::nullopt;
    const std::vector<std::string> tops = holders(path, {"settings.gradle", "settings.gradle.kts"});
    const std::string top =
        tops.empty() || tops.front().size() > modules.front().size() ? modules.front() : tops.front();
    const bool android = tree_.find(inside(modules.front(), "src/main/AndroidManifest.xml")) != nullptr;
    std::vector<std::string_view> task = split(std::string_view(modules.front()).substr(top.size()), '/');
    task.emplace_back(android ? "testDebugUnitTest" : "test");
    return Runner{top,
                  {tree_.find(inside(top, "gradlew")) != nullptr ? "./gradlew" : "gradle",
                   fmt::format(":{}", fmt::join(task, ":"))},
                  select_gradle};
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
    if (is_one_of(language, {"javascript", "typescript", "tsx"})) return for_javascript(path);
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
    names.push_back(owner ? fmt::format("{}.{}", graph.name(*owner), graph.name(id)) : std::string(graph.name(id)));
  }
  return names;
}

}  // namespace

std::string TestCommand::line() const {
  std::vector<std::string> words;
  words.reserve(argv.size());
  for (const std::string& word : argv) words.push_back(shell_quote(word));
  const std::string command = fmt::format("{}", fmt::join(words, " "));
  return folder.empty() ? command : fmt::format("(cd {} && {})", shell_quote(as_argument(folder)), command);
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
    selections[*runner].push_back({std::string(path.substr(runner->folder.empty() ? 0 : runner->folder.size() + 1)),
                                   function_selectors(graph, impact, tests)});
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
