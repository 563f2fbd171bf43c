// Python's description and module rules.
#include <algorithm>

#include "grammars/common/conventions.hpp"
#include "grammars/languages.hpp"
#include "grammars/python/adapter.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_python();

namespace pmm::python {
namespace {

std::string below(std::string_view folder, std::string_view name) {
  return name.empty() ? std::string(folder) : child_of(folder, name);
}

bool is_package(Surroundings& project, std::string_view folder) {
  return project.has_file(below(folder, "__init__.py"));
}

std::string module_at(Surroundings& project, const std::string& stem) {
  for (std::string path : {below(stem, "__init__.py"), stem + ".py", below(stem, "__init__.pyi"), stem + ".pyi"})
    if (project.has_file(path)) return path;
  return {};
}

/// `specifier` is dotted, with leading dots if it is relative.
Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  const std::size_t dots = std::min(specifier.find_first_not_of('.'), specifier.size());
  std::string relative(specifier.substr(dots));
  std::replace(relative.begin(), relative.end(), '.', '/');
  std::string_view folder = folder_of(importer);
  if (dots > 0) {
    for (std::size_t level = 1; level < dots; ++level) folder = folder_of(folder);
    return {module_at(project, below(folder, relative))};
  }
  // The prelude describes these under one roof.
  if (is_one_of(specifier, {"builtins", "collections", "collections.abc", "copy", "typing", "typing_extensions",
                            "queue", "weakref", "itertools", "asyncio", "contextlib"}))
    return {.package = hash_of("python")};

  // Each folder above the importer that is not itself a package may be on the path, and so may the root.
  for (;; folder = folder_of(folder)) {
    if (folder.empty() || !is_package(project, folder))
      if (std::string found = module_at(project, below(folder, relative)); !found.empty()) return {found};
    if (folder.empty()) break;
  }
  // So may the folder around any top-level package, as in a `src` layout or a monorepo.
  NearestFile nearest(importer);
  for (const auto& [path, home] : project.published(importable_key(specifier.substr(0, specifier.find('.')))))
    if (!is_package(project, home)) nearest.offer(module_at(project, below(home, relative)));
  return nearest.location();
}

}  // namespace
}  // namespace pmm::python

void pmm::add_python(Languages& languages) {
  languages.push_back({.name = "python",
                       .family = "python",
                       .files = {".py", ".pyi"},
                       .grammar = tree_sitter_python,
                       .extract = Extractor::run<python::Adapter>,
                       .locate = python::locate,
                       .names = {.implicit_packages = {""}},
                       .members = {.submodules = true},
                       .calls = {.call_method = "__call__"}});
}
