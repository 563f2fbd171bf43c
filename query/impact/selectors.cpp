#include "query/impact/selectors.hpp"

#include <algorithm>
#include <set>

#include "query/lookup.hpp"
#include "support/format.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

std::string with_separator(std::string_view qualified, std::string_view separator) {
  return joined(split(qualified, '.'), separator);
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

/// The names of all the functions; none unless every file names some.
std::set<std::string_view> function_names(const Selection& selection) {
  std::set<std::string_view> names;
  for (const Selected& file : selection) {
    if (file.functions.empty()) return {};
    for (const std::string& function : file.functions) names.insert(last_name_of(function));
  }
  return names;
}

}  // namespace

std::string as_argument(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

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
    const std::string module = joined(split(file.path.substr(0, file.path.rfind('.')), '/'), ".");
    if (file.functions.empty()) argv.push_back(as_argument(module));
    for (const std::string& function : file.functions) argv.push_back(as_argument(module + "." + function));
  }
}

void select_go(const Selection& selection, Argv& argv) {
  std::set<std::string> packages;
  bool methods = false;  // A suite's methods are no tests to `-run`.
  for (const Selected& file : selection) {
    packages.insert(folder_of(file.path).empty() ? "." : formatted("./{}", folder_of(file.path)));
    for (const std::string& function : file.functions) methods = methods || function.contains(".");
  }
  if (packages.empty()) packages.insert("./...");
  argv.append_range(packages);
  if (const auto names = function_names(selection); !names.empty() && !methods)
    argv.insert(argv.end(), {"-run", formatted("^({})$", joined(names, "|"))});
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
  argv.push_back(formatted("-Dtest={}", joined(class_patterns(selection, "#"), ",")));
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
      argv.push_back(formatted("-only-testing:{}/{}", target == folders.rend() ? "Tests" : *target, pattern));
  }
}

void select_dotnet(const Selection& selection, Argv& argv) {
  if (selection.empty()) return;
  argv.insert(argv.end(), {"--filter", formatted("FullyQualifiedName~{}",
                                                 joined(class_patterns(selection, "."), "|FullyQualifiedName~"))});
}

}  // namespace pmm
