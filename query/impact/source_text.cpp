#include "query/impact/source_text.hpp"

#include <algorithm>

#include "query/sources.hpp"

namespace pmm {

SourceText::SourceText(const Graph& graph, FileId file, std::string_view text, std::vector<Span> tokens)
    : graph_(graph),
      file_(file),
      text_(text),
      tokens_(std::move(tokens)),
      lines_(lines_of(without_bom(text))),
      is_import_(import_lines(lines_)),
      symbols_(symbols_by_line(graph.outline(file), lines_.size())) {
  for (std::uint32_t number = 1; number <= lines_.size(); ++number)
    if (is_import(number)) imports_.append(line(number)) += '\n';
}

std::vector<SourceText::Mention> SourceText::mentions_of(std::string_view name) const {
  std::vector<Mention> mentions;
  for (std::size_t at = 0; (at = find_word(text_, name, at)) != std::string_view::npos; ++at) {
    const auto token = std::ranges::upper_bound(tokens_, at, {}, &Span::end);
    if (token == tokens_.end() || token->start > at) continue;
    const auto next_line = std::ranges::upper_bound(lines_, &text_[at], {}, [](auto line) { return line.data(); });
    const auto line = static_cast<std::uint32_t>(next_line - lines_.begin());
    // Inside a string, only an interpolation or an imported path is code.
    const std::string_view before = text_.substr(token->start, at - token->start);
    const bool interpolated = before.rfind('{') + 1 > before.rfind('}') + 1;
    if (token->in(text_) == name || interpolated || is_import(line)) mentions.push_back({at, line});
  }
  return mentions;
}

std::span<const Edge> SourceText::edges_at(std::uint32_t line) const {
  const std::span<const Edge> edges = graph_.edges_from(file_);
  return {std::ranges::lower_bound(edges, line, {}, &Edge::line),
          std::ranges::upper_bound(edges, line, {}, &Edge::line)};
}

std::optional<std::string_view> SourceText::receiver_at(std::size_t offset) const {
  std::string_view before = text_.substr(0, offset);
  if (!ends_with_any(before, {".", "->", "::"})) return std::nullopt;
  before = trim(before.substr(0, before.find_last_not_of(".->:?!") + 1));
  return before.substr(before.find_last_of(" \t\n.,;:()[]{}<>=+-*/&|!$") + 1);
}

bool SourceText::has_local(const Symbol& function, std::string_view name) const {
  const std::string_view code = Span{function.signature.start, function.end}.in(text_);
  for (std::size_t at = 0; (at = find_word(code, name, at)) != std::string_view::npos; ++at) {
    const std::string_view before = trim(code.substr(0, at));
    const std::string_view after = trim(code.substr(at + name.size(), 8));
    const bool is_parameter = function.signature.start + at < function.signature.end && !before.ends_with('=');
    const bool is_assigned = starts_with_any(after, {"=", ":="}) && !after.starts_with("==");
    if (is_parameter || is_assigned || ends_with_any(before, {"for", " as", "lambda"}) || after.starts_with(") =>"))
      return true;
  }
  return false;
}

}  // namespace pmm
