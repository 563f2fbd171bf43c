#include "workflow/task/loose.hpp"

#include <set>

#include "index/stamp.hpp"
#include "support/clock.hpp"
#include "support/git.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// What tools write beside the code and can write again, in projects that forget to ignore it.
bool is_cache(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '/');
  return std::any_of(parts.begin(), parts.end(), [](std::string_view part) {
    return is_one_of(part, {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store"});
  });
}

/// Whether the file, or anything in the folder but caches, was written or moved there after the time of an event.
bool has_news(const fs::path& path, const std::string& since) {
  struct stat status{};
  if (is_cache(path.filename().native()) || ::lstat(path.c_str(), &status) != 0) return false;
  const auto is_later = [&](const timespec& time) {
    const auto span = std::chrono::microseconds(nanoseconds(time) / 1000);
    return utc_timestamp(std::chrono::system_clock::time_point(span)) > since;
  };
  const bool written = is_later(modified_at(status));
  const bool changed = is_later(changed_at(status));
  // Package managers link one file into many checkouts, which changes its status in all of them.
  if (!S_ISDIR(status.st_mode)) return changed && (written || status.st_nlink == 1);
  std::error_code unreadable;
  return (changed && !written) ||
         std::any_of(fs::directory_iterator(path, unreadable), {},
                     [&](const fs::directory_entry& entry) { return has_news(entry.path(), since); });
}

/// Made by a configured command, and untouched since the last one ran.
bool is_by_product(const Task& task, const std::string& path) {
  const auto run = std::find_if(task.log.rbegin(), task.log.rend(), [](const Json& event) {
    return is_one_of(event.value("event", ""), {"prepared", "judged"});
  });
  return task.by_products.contains(path) && run != task.log.rend() &&
         !has_news(task.place.value().worktree / path, run->value("at", ""));
}

}  // namespace

Loose Loose::in(const fs::path& worktree) {
  const Git git = Git::online(worktree);
  Loose loose;
  const std::string status = git.run({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
                                      "--ignored=matching", "--ignore-submodules=none"});
  for (std::string_view entry : split(status, '\0')) {
    if (entry.ends_with('/')) entry.remove_suffix(1);
    const std::string_view path = entry.substr(3);
    if (entry.starts_with('?')) {
      loose.untracked.emplace_back(path);
    } else {
      (entry.starts_with('!') ? loose.ignored : loose.modified).emplace_back(path);
    }
  }
  // `status` does not look at a file that is marked `assume-unchanged` or `skip-worktree`.
  const std::string marks = git.run({"ls-files", "-v", "-z"});
  for (const std::string_view entry : split(marks, '\0'))
    if ((entry[0] == 'h' || entry[0] == 'S') && fs::exists(worktree / entry.substr(2)))
      loose.modified.emplace_back(entry.substr(2));
  return loose;
}

std::vector<std::string> Loose::made_since(const Loose& earlier) const {
  std::set<std::string> known(earlier.untracked.begin(), earlier.untracked.end());
  known.insert(earlier.ignored.begin(), earlier.ignored.end());
  std::vector<std::string> made;
  for (const std::vector<std::string>* paths : {&untracked, &ignored})
    for (const std::string& path : *paths)
      if (!known.contains(path) && !is_cache(path)) made.push_back(path);
  return made;
}

std::vector<std::string> Loose::uncommitted(const Task& task) const {
  std::vector<std::string> paths = modified;
  for (const std::string& path : untracked)
    if (!is_cache(path) && !is_by_product(task, path)) paths.push_back(path);
  return paths;
}

std::vector<std::string> Loose::unsaved(const Task& task) const {
  std::vector<std::string> paths = modified;
  for (const std::string& path : untracked)
    if (!is_cache(path)) paths.push_back(path);
  for (const std::string& path : ignored)
    if (!is_cache(path) && !is_by_product(task, path)) paths.push_back(path);
  return paths;
}

std::vector<std::string> edited_by_products(const Task& task) {
  std::vector<std::string> paths;
  for (const std::string& path : task.by_products)
    if (!is_by_product(task, path)) paths.push_back(path);
  return paths;
}

}  // namespace pmm
