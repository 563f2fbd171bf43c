#include "cli/graph/diagram.hpp"

#include "support/ascii.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kReadableBoxes = 30;

/// Mermaid reads HTML, Markdown, formulas and icon names in a label, so all but the plainest marks become codes.
std::string mermaid_string(std::string_view text) {
  const std::string line = one_line(text);
  const auto is_alphanumeric = [&](std::size_t at) {
    return at < line.size() && (is_letter(line[at]) || is_digit(line[at]));
  };
  std::string result = "\"";
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char byte = line[at];
    const bool joins_words = byte == '_' && is_alphanumeric(at - 1) && is_alphanumeric(at + 1);
    const bool plain = is_alphanumeric(at) || joins_words || !is_ascii(byte) || is_any_of(byte, " ./-(),");
    result += plain ? std::string(1, byte) : formatted("#{};", int{byte});
  }
  return result + '"';
}

/// Graphviz reads backslash escapes and HTML entities.
std::string dot_string(std::string_view text) {
  std::string result = "\"";
  for (const char byte : one_line(text)) {
    if (is_any_of(byte, "\"\\")) result += '\\';
    result += byte == '&' ? "&amp;" : std::string(1, byte);
  }
  return result + '"';
}

}  // namespace

Diagram::Diagram(const Arguments& arguments)
    : is_dot_(arguments.text("format") == "dot"), limit_(arguments.number("limit").value_or(kReadableBoxes)) {}

bool Diagram::box(const std::string& label, Style style) {
  const auto [place, added] = places_.try_emplace(label, places_.size());
  if (added && place->second < limit_) boxes_.push_back({label, style});
  return place->second < limit_;
}

void Diagram::arrow(const std::string& from, const std::string& to, const std::string& label) {
  const auto start = places_.find(from);
  const auto end = places_.find(to);
  if (start != places_.end() && end != places_.end() && start != end && std::max(start->second, end->second) < limit_)
    arrows_.try_emplace({start->second, end->second}, label);
}

std::string Diagram::text() const {
  std::vector<Box> boxes = boxes_;
  if (places_.size() > boxes.size())
    boxes.push_back({formatted("… {} more (raise --limit)", places_.size() - boxes.size()), Style::plain});
  return is_dot_ ? dot(boxes) : mermaid(boxes);
}

std::string Diagram::mermaid(const std::vector<Box>& boxes) const {
  std::string text = "flowchart LR\n";
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    const std::string label = mermaid_string(boxes[index].label);
    text += boxes[index].style == Style::test ? formatted("  n{}([{}])\n", index, label)
                                              : formatted("  n{}[{}]\n", index, label);
    if (boxes[index].style == Style::subject) text += formatted("  style n{} stroke-width:3px\n", index);
  }
  for (const auto& [ends, label] : arrows_)
    text +=
        formatted("  n{} -->{} n{}\n", ends.first, label.empty() ? "" : "|" + mermaid_string(label) + "|", ends.second);
  return text;
}

std::string Diagram::dot(const std::vector<Box>& boxes) const {
  std::string text = "digraph pmm {\n  rankdir=LR;\n  node [shape=box];\n";
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    const Style style = boxes[index].style;
    text += formatted("  n{} [label={}{}];\n", index, dot_string(boxes[index].label),
                      style == Style::subject ? ", penwidth=3"
                      : style == Style::test  ? ", style=rounded"
                                              : "");
  }
  for (const auto& [ends, label] : arrows_)
    text += formatted("  n{} -> n{}{};\n", ends.first, ends.second,
                      label.empty() ? "" : " [label=" + dot_string(label) + "]");
  return text + "}\n";
}

}  // namespace pmm
