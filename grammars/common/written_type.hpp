// Types that are plain text to a grammar: in doc comments, and in quoted annotations.
#pragma once

#include <string_view>
#include <vector>

namespace pmm {

struct WrittenType;
/// The alternatives of `A | B`.
using WrittenChoices = std::vector<WrittenType>;

struct WrittenType {
  /// The parts of `a.b.C`. A part keeps what it has in parentheses, as in `import('./x')`.
  std::vector<std::string_view> path;
  std::vector<WrittenChoices> arguments;  ///< In angle or square brackets.
  int array_levels = 0;                   ///< Each `[]` after it.
};

/// Reads as much as makes sense; marks such as `?` and quotes are passed over.
WrittenChoices parse_written_type(std::string_view text);

}  // namespace pmm
