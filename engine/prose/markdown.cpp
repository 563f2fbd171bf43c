#include "engine/prose/markdown.hpp"

#include <cmark.h>

#include <memory>
#include <optional>
#include <span>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Form = Block::Form;

/// Each costs another parse of the rest.
constexpr int kMaxMendedFences = 8;

/// The `|---|---|` under a table's header.
bool is_table_rule(std::string_view line) {
  return line.contains("|") && line.contains("-") && line.find_first_not_of("|-: \t>") == std::string_view::npos;
}

/// Turns cmark's nodes into blocks. Only their lines are taken from it, since its columns count tabs and marks loosely.
class BlockList {
 public:
  explicit BlockList(std::string_view source) : source_(source), lines_(lines_of(without_bom(source))) {}

  void add(Form form, std::uint32_t line, std::uint32_t end_line, int level) {
    end_line = std::clamp<std::uint32_t>(end_line, line, lines_.size());
    while (end_line > line && trim(lines_[end_line - 1]).empty()) --end_line;
    blocks_.push_back({.span = {offset(lines_[line - 1].data()), offset(std::to_address(lines_[end_line - 1].end()))},
                       .line = line,
                       .end_line = end_line,
                       .form = form,
                       .level = static_cast<std::uint8_t>(std::min(level, 255))});
  }

  /// Where it mends a fence that was left open, it stops and returns the line after which to go on.
  std::optional<std::uint32_t> add_lines_after(std::uint32_t lines_before) {
    if (lines_before >= lines_.size()) return std::nullopt;
    // A lone carriage return would start a line for cmark, but not for git or an editor.
    std::string body(source_.substr(offset(lines_[lines_before].data())));
    std::replace(body.begin(), body.end(), '\r', ' ');
    const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root(
        cmark_parse_document(body.data(), body.size(), CMARK_OPT_DEFAULT), cmark_node_free);
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root.get()), cmark_iter_free);
    int lists = 0;
    for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
      cmark_node* node = cmark_iter_get_node(walk.get());
      if (cmark_node_get_type(node) == CMARK_NODE_LIST) lists += event == CMARK_EVENT_ENTER ? 1 : -1;
      if (event != CMARK_EVENT_ENTER) continue;
      add(node, lines_before, lists);
      if (mended_ == kMaxMendedFences || cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK) continue;
      if (const std::optional<std::uint32_t> end_line = intended_end(blocks_.back(), cmark_node_get_fence_info(node))) {
        const std::uint32_t line = blocks_.back().line;
        blocks_.pop_back();
        ++mended_;
        add(Form::code, line, *end_line, lists);
        return end_line;
      }
    }
    return std::nullopt;
  }

  std::vector<Block> take() { return std::move(blocks_); }

 private:
  /// A block of code that never closes, or in which another opens, was meant to end at its first heading.
  std::optional<std::uint32_t> intended_end(const Block& block, std::string_view language) const {
    if (is_one_of(trim(language), {"", "md", "mdx", "markdown", "text", "txt"})) return std::nullopt;
    const std::span<const std::string_view> inside = std::span(lines_).subspan(block.line, block.end_line - block.line);
    const auto opens = [](std::string_view line) { return line.starts_with("```") && !trim(line).ends_with('`'); };
    const auto heading =
        std::adjacent_find(inside.begin(), inside.end(), [](std::string_view above, std::string_view line) {
          return trim(above).empty() && (line.starts_with("## ") || line.starts_with("### "));
        });
    if (heading == inside.end()) return std::nullopt;
    const bool closed = inside.back().contains("```") || inside.back().contains("~~~");
    if (closed && std::none_of(heading, inside.end(), opens)) return std::nullopt;
    return block.line + static_cast<std::uint32_t>(heading - inside.begin());
  }

  void add(cmark_node* node, std::uint32_t lines_before, int lists) {
    const std::uint32_t line = cmark_node_get_start_line(node) + lines_before;
    const std::uint32_t end_line = cmark_node_get_end_line(node) + lines_before;
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_HEADING:
        return add(Form::heading, line, heading_end(line, end_line), cmark_node_get_heading_level(node));
      case CMARK_NODE_CODE_BLOCK: return add(Form::code, line, end_line, lists);
      case CMARK_NODE_PARAGRAPH: return add_paragraph(line, end_line, lists);
      case CMARK_NODE_HTML_BLOCK: {
        const std::string_view html = trim(cmark_node_get_literal(node));
        const bool comment = html.starts_with("<!--") && html.find("-->") + 3 == html.size();
        const auto breaks = static_cast<std::uint32_t>(std::count(html.begin(), html.end(), '\n'));
        return add(comment ? Form::comment : Form::html, line, line + breaks, lists);
      }
      default: return;
    }
  }

  std::uint32_t offset(const char* place) const { return static_cast<std::uint32_t>(place - source_.data()); }

  /// cmark ends an underlined heading one line late.
  std::uint32_t heading_end(std::uint32_t line, std::uint32_t end_line) const {
    for (std::uint32_t under = line + 1; under < end_line; ++under)
      if (lines_[under - 1].find_first_not_of("=-> \t") == std::string_view::npos) return under;
    return end_line;
  }

  /// CommonMark has no tables, and sees one as part of a paragraph.
  void add_paragraph(std::uint32_t line, std::uint32_t end_line, int lists) {
    end_line = std::min<std::uint32_t>(end_line, lines_.size());
    std::uint32_t header = line;
    while (header < end_line && !is_table_rule(lines_[header])) ++header;
    if (header >= end_line) header = end_line + 1;
    if (header > line) add(lists > 0 ? Form::item : Form::paragraph, line, header - 1, lists);
    for (std::uint32_t row = header; row <= end_line; ++row)
      if (!is_table_rule(lines_[row - 1])) add(Form::row, row, row, lists);
  }

  std::string_view source_;
  std::vector<std::string_view> lines_;
  std::vector<Block> blocks_;
  int mended_ = 0;
};

std::string_view without_marks(std::string_view line) {
  for (line = trim(line);; line = trim(line)) {
    const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
    const std::size_t hashes = std::min(line.find_first_not_of('#'), line.size());
    if (line.starts_with('>') || is_one_of(line.substr(0, 2), {"- ", "* ", "+ "})) {
      line.remove_prefix(1);
    } else if (digits > 0 && is_one_of(line.substr(digits, 2), {". ", ") "})) {
      line.remove_prefix(digits + 1);
    } else {
      return line.substr(hashes > 0 && line.substr(hashes).starts_with(' ') ? hashes : 0);
    }
  }
}

}  // namespace

bool is_markdown(std::string_view path) { return is_one_of(lower(extension_of(path)), {".md", ".markdown", ".mdc"}); }

std::string Block::text(std::string_view source) const {
  if (form == Form::code || form == Form::front_matter) return one_line(span.in(source));
  std::vector<std::string_view> lines = lines_of(span.in(source));
  if (form == Form::heading && lines.size() > 1) lines.pop_back();
  std::string joined;
  for (const std::string_view line : lines) joined.append(without_marks(line)) += ' ';
  return one_line(joined);
}

std::vector<Block> parse_blocks(std::string_view source) {
  BlockList blocks(source);
  const FrontMatter front = parse_front_matter(source);
  if (front.lines > 0) blocks.add(Form::front_matter, 1, front.lines, 0);
  std::optional<std::uint32_t> start = front.lines;
  while (start) start = blocks.add_lines_after(*start);
  return blocks.take();
}

}  // namespace pmm
