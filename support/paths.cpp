#include "support/paths.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "support/text.hpp"

namespace pmm {
namespace {

constexpr auto npos = std::string_view::npos;

bool fits_segment(std::string_view pattern, std::string_view segment) {
  if (pattern.find_first_of("*?") == npos) return pattern == segment;
  return ::fnmatch(std::string(pattern).c_str(), std::string(segment).c_str(), 0) == 0;
}

}  // namespace

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == npos ? 0 : slash);
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extension_of(std::string_view path) {
  const std::string_view name = name_of(path);
  const std::size_t dot = name.rfind('.');
  return name.substr(dot == npos || dot == 0 ? name.size() : dot);
}

std::string_view without_extension(std::string_view path) {
  return path.substr(0, path.size() - extension_of(path).size());
}

std::string child_of(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.empty() ? "" : "/").append(name);
}

std::optional<std::string> join_path(std::string_view folder, std::string_view relative) {
  std::string path(folder);
  for (const std::string_view part : split(relative, '/')) {
    if (part == "..") {
      if (path.empty()) return std::nullopt;
      path.resize(folder_of(path).size());
    } else if (part != ".") {
      path.append(path.empty() ? "" : "/").append(part);
    }
  }
  return path;
}

bool is_within(std::string_view path, std::string_view folder) {
  return folder.empty() || (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

bool ends_with_path(std::string_view path, std::string_view tail) {
  return path.ends_with(tail) && (path.size() == tail.size() || path[path.size() - tail.size() - 1] == '/');
}

std::size_t shared_folders(std::string_view one, std::string_view other) {
  return std::count(one.begin(), std::ranges::mismatch(one, other).in1, '/');
}

bool covers_path(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> segments = split(path, '/');
  // Which numbers of leading segments the pattern so far can stand for.
  std::vector<bool> reached(segments.size() + 1);
  reached[0] = true;
  for (const std::string_view part : split(pattern, '/')) {
    if (part == ".") continue;
    std::vector<bool> next(reached.size());
    next[0] = part == "**" && reached[0];
    for (std::size_t at = 0; at < segments.size(); ++at)
      next[at + 1] = part == "**" ? next[at] || reached[at + 1] : reached[at] && fits_segment(part, segments[at]);
    reached = std::move(next);
  }
  return std::ranges::contains(reached, true);
}

}  // namespace pmm
