#include "support/text.hpp"

#include <utf8proc.h>

#include "support/ascii.hpp"
#include "support/format.hpp"

namespace pmm {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";
constexpr auto npos = std::string_view::npos;

}  // namespace

bool starts_with_any(std::string_view text, Choices starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool ends_with_any(std::string_view text, Choices endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

bool contains_any(std::string_view text, Choices parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.contains(part); });
}

std::uint32_t line_at(std::string_view text, std::size_t offset) {
  return static_cast<std::uint32_t>(1 + std::count(text.begin(), text.begin() + offset, '\n'));
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
  if (word.empty()) return npos;
  for (std::size_t at = from; (at = text.find(word, at)) != npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_name_byte(text[at - 1])) && (end == text.size() || !is_name_byte(text[end]))) return at;
  }
  return npos;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kSpace);
  return first == npos ? text.substr(0, 0) : text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string_view without_bom(std::string_view text) { return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0); }

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    if (is_upper(letter)) letter += 'a' - 'A';
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    if (end > start) parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start - (end > start && text[end - 1] == '\r' ? 1 : 0)));
  }
  return lines;
}

std::string one_line(std::string_view text, std::size_t bytes) {
  std::string line;
  for (const char byte : trim(text)) {
    if (line.size() >= bytes && !is_continuation(byte)) return line + "…";
    if (!is_any_of(byte, kSpace)) {
      line += byte;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    utf8proc_int32_t code = static_cast<unsigned char>(text[0]);
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    const auto size = code < 0x80 ? 1 : utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
    const bool control = (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
    result += size < 1 || control ? "\uFFFD" : text.substr(0, size);
    text.remove_prefix(size < 1 ? 1 : size);
  }
  return result;
}

std::string shell_quote(std::string_view word) {
  const auto plain = [](char byte) { return is_letter(byte) || is_digit(byte) || is_any_of(byte, "_-+./:,@%"); };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? "'\\''" : std::string(1, byte);
  return quoted + "'";
}

std::string counted(std::size_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t estimate_tokens(std::string_view text) {
  // Four ASCII characters make a token, and any other character is one.
  std::size_t quarters = 0;
  for (const char byte : text) quarters += is_continuation(byte) ? 0 : is_ascii(byte) ? 1 : 4;
  return (quarters + 3) / 4;
}

}  // namespace pmm
