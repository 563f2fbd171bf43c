#include "engine/prose/lines.hpp"

#include "support/text.hpp"

namespace pmm {

std::string_view line_end_in(std::string_view text) {
  return text.substr(0, text.find('\n') + 1).ends_with("\r\n") ? "\r\n" : "\n";
}

std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

void append_line(std::string& text, std::string_view line) {
  const std::string_view ending = line_end_in(text);
  if (!without_bom(text).empty() && !text.ends_with('\n')) text += ending;
  text.append(line).append(ending);
}

std::string without_lines(std::string_view text, std::uint32_t line, std::uint32_t end_line) {
  const std::vector<std::string_view> lines = lines_of(without_bom(text));
  const auto is_blank = [&](std::uint32_t number) {
    return number >= 1 && number <= lines.size() && trim(lines[number - 1]).empty();
  };
  if (is_blank(line - 1) && is_blank(end_line + 1)) ++end_line;
  const std::string_view rest = end_line < lines.size() ? text.substr(lines[end_line].data() - text.data()) : "";
  return std::string(text.substr(0, lines[line - 1].data() - text.data())).append(rest);
}

std::uint32_t LineCounter::line_of(std::string_view part) {
  line_ += static_cast<std::uint32_t>(std::count(counted_, part.data(), '\n'));
  counted_ = part.data();
  return line_;
}

}  // namespace pmm
