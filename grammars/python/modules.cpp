#include "grammars/python/modules.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace pmm::python {
namespace {

std::string below(std::string_view folder, std::string_view name) {
  return folder.empty() || name.empty() ? std::string(folder).append(name)
                                        : std::string(folder).append("/").append(name);
}

bool is_package(Surroundings& project, std::string_view folder) {
  return project.has_file(below(folder, "__init__.py"));
}

std::string module_at(Surroundings& project, const std::string& stem) {
  for (std::string path : {below(stem, "__init__.py"), stem + ".py", below(stem, "__init__.pyi"), stem + ".pyi"})
    if (project.has_file(path)) return path;
  return {};
}

}  // namespace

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
  std::string best;
  const auto shared_prefix = [&](std::string_view path) {
    return std::mismatch(path.begin(), path.end(), importer.begin(), importer.end()).first - path.begin();
  };
  for (const auto& [path, home] : project.published(importable_key(specifier.substr(0, specifier.find('.'))))) {
    if (is_package(project, home)) continue;
    if (std::string found = module_at(project, below(home, relative));
        best.empty() || shared_prefix(found) > shared_prefix(best))
      best = std::move(found);
  }
  return {best};
}

}  // namespace pmm::python
