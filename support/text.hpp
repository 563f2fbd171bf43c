// Small operations on strings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmm {

using Choices = std::initializer_list<std::string_view>;
inline bool is_one_of(std::string_view text, Choices choices) { return std::ranges::contains(choices, text); }
bool starts_with_any(std::string_view text, Choices starts);
bool ends_with_any(std::string_view text, Choices endings);
bool contains_any(std::string_view text, Choices parts);

/// The number of the line that holds an offset.
std::uint32_t line_at(std::string_view text, std::size_t offset);
/// Where `word` next stands in `text` with no letter, digit or underscore beside it; `npos` if nowhere.
std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0);

inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
/// ASCII letters only.
std::string lower(std::string_view text);
/// The parts between separators, less the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Removes from `text` what stands before the next separator, and that too. Returns the former.
std::string_view take_until(std::string_view& text, char separator);
/// Every line, without its LF or CRLF.
std::vector<std::string_view> lines_of(std::string_view text);
/// On one line, with each run of white space as one space, cut between characters to about `bytes` with an ellipsis.
std::string one_line(std::string_view text, std::size_t bytes = std::string::npos);
/// Safe for a terminal: control characters but newline and tab, and bytes that are not UTF-8, become U+FFFD.
std::string printable(std::string_view text);
/// One word for a POSIX shell, quoted only if it has to be.
std::string shell_quote(std::string_view word);
/// "1 file", "2 files".
std::string counted(std::size_t count, std::string_view noun);
/// What a model's tokenizer would roughly count.
std::size_t estimate_tokens(std::string_view text);

}  // namespace pmm
