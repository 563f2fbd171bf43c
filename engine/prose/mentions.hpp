// Anchor syntax: the tokens of a note that are spelled like a file, a folder or a symbol.
// A mention becomes an anchor only if it names something that the project has or had.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/prose/markdown.hpp"

namespace pmm {

struct Mention {
  enum class Setting : std::uint8_t {
    code,     ///< A whole code span.
    command,  ///< One word of a longer code span.
    prose,
    link,    ///< The target of a Markdown link.
    tree,    ///< An entry of a fenced directory tree.
    import,  ///< `@path`
  };
  enum Flag : std::uint8_t {
    call = 1,       ///< Followed by parentheses.
    folder = 2,     ///< Ends in a slash, or has entries below it.
    joined = 4,     ///< The symbol is said to be in the file: `file#Symbol`, or "`Symbol` in `file`".
    disowned = 8,   ///< Struck out, or `attached` and disowned by its words: see `stance_on`.
    silenced = 16,  ///< By `<!-- pmm:ignore -->`.
    attached = 32,  ///< Joined within one token, as in `file#Symbol`, which nothing but an anchor looks like.
  };

  std::string text;  ///< As written, without backticks. For a tree entry, its own name.
  /// Either may be empty. Unless `joined`, they are two readings of the text: `cart.go` could be either.
  std::string path;    ///< No trailing slash. A tree entry's runs from the top of its tree.
  std::string symbol;  ///< Its parts joined with dots, whatever the language.
  Span span;           ///< Of `text`.
  std::uint32_t line = 0;
  std::uint32_t block = 0;        ///< Its index among the blocks.
  std::uint32_t target_line = 0;  ///< The 88 of `cart.ts:88`.
  Setting setting = Setting::code;
  std::uint8_t flags = 0;

  bool is(Flag flag) const { return (flags & flag) != 0; }
  static void fields(auto& self, auto& io) {
    io(self.text, self.path, self.symbol, self.span, self.line, self.block, self.target_line, self.setting, self.flags);
  }
};

/// In source order. A brace list such as `cart.{h,cpp}` gives one mention for each path.
std::vector<Mention> find_mentions(std::string_view source, std::span<const Block> blocks);
inline std::vector<Mention> find_mentions(std::string_view text) { return find_mentions(text, parse_blocks(text)); }

/// The lines on which `<!-- pmm:ignore -->` silences findings, sorted: its own, or if it stands alone the next block's.
std::vector<std::uint32_t> silenced_lines(std::string_view source, std::span<const Block> blocks);

}  // namespace pmm
