// The lines of a text that people edit, whose own line ends must stay.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmm {

/// LF or CRLF, as the first line has it.
std::string_view line_end_in(std::string_view text);
/// With their line ends.
std::vector<std::string_view> whole_lines(std::string_view text);

void append_line(std::string& text, std::string_view line);
/// Also removes a blank line that would be left beside another.
std::string without_lines(std::string_view text, std::uint32_t line, std::uint32_t end_line);

/// Numbers the lines of many places in one pass.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text, std::uint32_t first_line = 1)
      : counted_(text.data()), line_(first_line) {}

  /// `part` lies in the text, and not before the part that was last asked about.
  std::uint32_t line_of(std::string_view part);

 private:
  const char* counted_;
  std::uint32_t line_;
};

}  // namespace pmm
