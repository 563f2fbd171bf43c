#include "support/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <cctype>
#include <cstring>

namespace pmm {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";
constexpr auto npos = std::string_view::npos;

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kSpace);
  return first == npos ? text.substr(0, 0) : text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string_view without_bom(std::string_view text) { return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0); }

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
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
    if (line.size() >= bytes && !continues_character(byte)) return line + "…";
    if (kSpace.find(byte) == npos) {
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
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || (c != 0 && std::strchr("_-+./:,@%", c)); };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? "'\\''" : std::string(1, byte);
  return quoted + "'";
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t estimate_tokens(std::string_view text) {
  // Four ASCII characters make a token, and any other character is one.
  std::size_t quarters = 0;
  for (const char byte : text) quarters += continues_character(byte) ? 0 : (byte & 0x80) != 0 ? 4 : 1;
  return (quarters + 3) / 4;
}

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == npos ? 0 : slash);
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extension_of(std::string_view path) {
  const std::string_view name = name_of(path);
  const std::size_t dot = name.rfind('.');
  return name.substr(dot == npos || dot == 0 ? name.size() : dot);
}

bool is_within(std::string_view path, std::string_view folder) {
  return folder.empty() || (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

std::optional<std::string> join_path(std::string_view folder, std::string_view relative) {
  std::string path(folder);
  for (const std::string_view part : split(relative, '/')) {
    if (part == "..") {
      if (path.empty()) return std::nullopt;
      path.resize(folder_of(path).size());
    } else if (part != ".") {
      path.append(path.empty() ? "" : "/").append(part);
    }
  }
  return path;
}

}  // namespace pmm
