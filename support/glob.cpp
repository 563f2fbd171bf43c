#include "support/glob.hpp"

#include <fnmatch.h>

#include "support/text.hpp"

namespace pmm {

bool covers_path(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> segments = split(path, '/');
  // Which numbers of leading segments the pattern so far can stand for.
  std::vector<bool> reached(segments.size() + 1);
  reached[0] = true;
  for (const std::string_view part : split(pattern, '/')) {
    if (part == ".") continue;
    const bool wild = part.find_first_of("*?") != std::string_view::npos;
    std::vector<bool> next(reached.size());
    next[0] = part == "**" && reached[0];
    for (std::size_t at = 0; at < segments.size(); ++at) {
      const std::string_view segment = segments[at];
      next[at + 1] =
          part == "**"
              ? next[at] || reached[at + 1]
              : reached[at] && (wild ? ::fnmatch(std::string(part).c_str(), std::string(segment).c_str(), 0) == 0
                                     : part == segment);
    }
    reached = std::move(next);
  }
  return std::find(reached.begin(), reached.end(), true) != reached.end();
}

}  // namespace pmm
