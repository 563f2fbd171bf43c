#include "workflow/task/command_line.hpp"

#include <set>

#include "support/format.hpp"
#include "support/git.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// The folders with a Python manifest that hold a part of the scope, or that it holds.
std::set<std::string> python_packages(const std::vector<std::string>& scope, const fs::path& checkout) {
  const std::string manifests =
      Git(checkout)
          .attempt({"ls-files", "-z", "--", ":(glob)**/pyproject.toml", ":(glob)**/setup.py", ":(glob)**/setup.cfg"})
          .out;
  std::set<std::string> packages;
  for (const std::string_view manifest : split(manifests, '\0')) {
    const std::string_view package = folder_of(manifest);
    // A package's own module may be called `setup.py`.
    if (fs::exists(checkout / package / "__init__.py")) continue;
    if (covers(scope, manifest) ||
        std::ranges::any_of(scope, [&](const std::string& path) { return is_within(path, package); }))
      packages.emplace(package);
  }
  return packages;
}

}  // namespace

std::string with_tests(std::string line, std::string_view code) {
  for (const std::string_view quote : {"\"", "'", ""}) {
    const std::string written = formatted("{0}{1}{0}", quote, kTestsPlaceholder);
    for (std::size_t at = 0; (at = line.find(written, at)) != std::string::npos; at += code.size())
      line.replace(at, written.size(), code);
  }
  return line;
}

std::vector<std::string> shell_argv(const std::string& line, const std::vector<std::string>& tests) {
  std::vector<std::string> argv{"/bin/sh", "-c", with_tests(line, R"("$@")"), "sh"};
  if (line.contains(kTestsPlaceholder))
    for (const std::string& path : tests) argv.push_back(path.starts_with('-') ? "./" + path : path);
  return argv;
}

std::string python_path(const Task& task, const fs::path& checkout) {
  std::vector<std::string> folders;
  for (const std::string& package : python_packages(task.plan.scope, checkout)) {
    const fs::path top = package.empty() ? checkout : checkout / package;
    if (fs::is_directory(top / "src") && !fs::exists(top / "src/__init__.py")) folders.push_back(top / "src");
    folders.push_back(top);
  }
  return joined(folders, ":");
}

Launch launch_for(const Task& task, const fs::path& checkout, std::vector<std::string> argv) {
  Launch launch = launch_in(checkout, std::move(argv));
  launch.environment["PMM_ORIGIN"] = task.place.value().origin;
  // Python would trust its cache of a file that was changed within the second and kept its size.
  launch.environment["PYTHONDONTWRITEBYTECODE"] = "1";
  if (const std::string own = python_path(task, checkout); !own.empty()) {
    const std::optional<std::string> inherited = environment("PYTHONPATH");
    launch.environment["PYTHONPATH"] = inherited ? own + ":" + *inherited : own;
  }
  return launch;
}

}  // namespace pmm
