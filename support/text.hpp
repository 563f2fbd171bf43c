// Small operations on strings and on `/`-separated relative paths.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmm {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

std::string_view trim(std::string_view text);
std::string_view without_bom(std::string_view text);
/// ASCII letters only.
std::string lower(std::string_view text);
/// The parts between separators, less the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);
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

std::string_view folder_of(std::string_view path);  ///< Empty at the root.
std::string_view name_of(std::string_view path);
std::string_view extension_of(std::string_view path);  ///< With its dot.
/// Whether `path` is `folder` or below it. The empty folder is the root.
bool is_within(std::string_view path, std::string_view folder);
/// `relative` as seen from `folder`, without `.` and `..`; nothing if it leaves the root.
std::optional<std::string> join_path(std::string_view folder, std::string_view relative);

}  // namespace pmm
