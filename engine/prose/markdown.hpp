// The structure of a Markdown note: its front matter and its blocks, each with its place in the source.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/outline.hpp"
#include "support/json.hpp"

namespace pmm {

/// By the file's extension.
bool is_markdown(std::string_view path);

struct FrontMatter {
  Json fields = Json::object();  ///< Every scalar is a string.
  std::uint32_t lines = 0;       ///< With both fences; 0 if there is none.
  std::uint32_t end = 0;         ///< The offset at which the body starts.
  std::string error;             ///< Why it is not valid YAML. Its plain `key: value` lines are read all the same.

  /// Both look at the top level and then under `metadata`, where Claude Code moves the keys it does not know.
  std::string text(std::string_view key) const;
  /// A YAML list, or one string split at its commas.
  std::vector<std::string> list(std::string_view key) const;
};

FrontMatter parse_front_matter(std::string_view source);
/// `fields` as YAML between its two fences.
std::string format_front_matter(const Json& fields);

struct Block {
  enum class Form : std::uint8_t {
    front_matter,
    heading,
    paragraph,
    item,  ///< A paragraph of a list item.
    row,   ///< One row of a table.
    code,  ///< Fenced or indented, with its fences.
    html,
    comment,  ///< `<!-- … -->` on lines of its own, which Claude Code does not load.
  };

  Span span;  ///< Whole lines with their list and quote marks, less the last line end.
  std::uint32_t line = 0;
  std::uint32_t end_line = 0;
  Form form = Form::paragraph;
  std::uint8_t level = 0;  ///< A heading's level; for other blocks, the number of lists around them.
  std::uint16_t padding = 0;

  /// On one line, without the leading `#`, `>` or list mark.
  std::string text(std::string_view source) const;
};

/// In source order. A BOM, CRLF or a missing last line end changes nothing but offsets.
std::vector<Block> parse_blocks(std::string_view source);

}  // namespace pmm
