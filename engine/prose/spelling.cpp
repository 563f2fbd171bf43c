#include "engine/prose/spelling.hpp"

#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Setting = Mention::Setting;
constexpr auto npos = std::string_view::npos;
bool skip(std::string_view& text, Choices prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

std::string_view take_name(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && (is_name_byte(text[size]) || !is_ascii(text[size])) &&
         !text.substr(size).starts_with("（"))
    ++size;
  const std::string_view name = text.substr(0, size > 0 && is_digit(text[0]) ? 0 : size);
  text.remove_prefix(name.size());
  return name;
}

/// Reads `name`, `Type::name<T>`, `def name(args) -> type`, `NAME = value` and the like.
bool read_symbol(std::string_view text, Mention& mention) {
  while (skip(text, {"async ", "await ", "class ", "const ", "def ", "enum ", "export ", "fn ", "fun ", "func ",
                     "function ", "interface ", "new ", "protocol ", "pub ", "static ", "struct ", "trait "}))
    continue;
  if (text.starts_with('.') && !text.contains("(")) return false;
  skip(text, {"@", "&", "*", "~", ".", "::"});
  skip(text, {"self.", "this.", "$this->", "this->", "Self::", "self::", "crate::", "super::"});

  std::string symbol;
  bool generic = false;
  do {
    const std::string_view name = take_name(text);
    if (name.empty()) return false;
    symbol.append(symbol.empty() ? "" : ".").append(name);
    generic = text.starts_with('<') && text.contains(">");
    if (generic && name.ends_with('_')) return false;
    if (generic) text.remove_prefix(text.substr(0, text.find('(')).rfind('>') + 1);
  } while (skip(text, {"::", ".", "->", "#", "\\"}));

  skip(text, {"!", "?", "[]"});
  // Go and Python put the arguments of a type in square brackets.
  if (starts_capital(last_part(symbol)) && is_compound(last_part(symbol)) && text.starts_with('[') &&
      text.ends_with(']'))
    text = "";
  const bool call = skip(text, {"(", "（"});
  if (!call && !text.empty() && !(text.starts_with(" = ") && is_compound(last_part(symbol)))) return false;
  if (generic && call && !is_compound(symbol)) return false;  // `Get<Property>()` is a naming pattern.

  mention.symbol = std::move(symbol);
  if (call) mention.flags |= Mention::call;
  return true;
}

bool read_path(std::string_view text, Mention& mention) {
  if (!skip(text, {"@/"}) && has_file_extension(text)) skip(text, {"@"});
  if (text.empty() || text.find_first_of("*?<>{}$|\"=,;:`\n") != npos || text[0] == '~' || text[0] == '-' ||
      text.contains("...") || text.contains("…") || text.contains("//"))
    return false;
  const bool file_or_folder = has_file_extension(text) || text.ends_with('/');
  if (text.find_first_of(" ()[]\\") != npos && (!file_or_folder || text.find('(') < text.find('/') - 1)) return false;
  if (text.ends_with('/')) {
    mention.flags |= Mention::folder;
    text.remove_suffix(1);
  }
  if (text.find_first_not_of("./") == npos) return false;
  mention.path = text;
  std::replace(mention.path.begin(), mention.path.end(), '\\', '/');
  return true;
}

/// Reads `file#Symbol`, `file::Symbol`, `file:Symbol()`, `file:88` and `file#L88`.
bool read_joined(std::string_view text, Mention& mention) {
  const std::size_t mark = std::min(text.find_first_of("#:"), text.find("："));
  if (mark == npos || !has_file_extension(text.substr(0, mark))) return false;
  // `pytest cart_test.py::test_total` is a command, and no file with a space in its name.
  if (text[mark] == ':' && text.find(' ') < mark) return false;
  std::string_view rest = text.substr(mark);
  skip(rest, {"::", ":", "#", "："});
  Mention joined = mention;
  if (!read_path(text.substr(0, mark), joined)) return false;

  if (const std::string_view digits = rest.substr(rest.starts_with('L') ? 1 : 0);
      !digits.empty() && is_digit(digits[0]) && digits.find_first_not_of("0123456789-:,L+") == npos) {
    for (std::size_t at = 0; at < digits.size() && at < 8 && is_digit(digits[at]); ++at)
      joined.target_line = joined.target_line * 10 + (digits[at] - '0');
  } else if (read_symbol(rest, joined)) {
    joined.flags |= Mention::joined | Mention::attached;
  } else if (text[mark] != '#') {
    return false;
  }
  mention = std::move(joined);
  return true;
}

std::vector<Mention> read_brace_list(std::string_view text, const Mention& blank) {
  const std::size_t open = text.find('{');
  const std::size_t close = text.find('}');
  std::vector<Mention> mentions;
  if (close == npos || close < open || text.find(',', open) > close) return mentions;
  for (const std::string_view choice : split(text.substr(open + 1, close - open - 1), ',')) {
    const std::string path = std::string(text.substr(0, open)).append(trim(choice)).append(text.substr(close + 1));
    if (Mention mention = blank; (path.contains("/") || has_file_extension(path)) && read_path(path, mention))
      mentions.push_back(std::move(mention));
  }
  return mentions;
}

/// Drops the readings that, without backticks, are more likely English.
void keep_unmistakable(Mention& mention) {
  if (mention.is(Mention::joined) || mention.target_line != 0) return;
  if (!mention.path.contains("/") && !mention.is(Mention::folder) && !has_file_extension(mention.path))
    mention.path.clear();
  const std::string_view qualifier = qualifier_of(mention.symbol);
  const bool unmistakable = mention.is(Mention::call) || is_compound(last_part(mention.symbol)) ||
                            (starts_capital(qualifier) && qualifier.size() > 2);
  if (!unmistakable || mention.setting != Setting::prose) mention.symbol.clear();
}

}  // namespace

bool is_compound(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
  for (std::size_t at = 1; at < name.size(); ++at) {
    const bool next_small = at + 2 < name.size() && is_lower(name[at + 1]) && is_lower(name[at + 2]);
    if (name[at] == '_' && at + 1 < name.size() && name[at + 1] != '_') return true;
    if (starts_capital(name.substr(at)) && (is_lower(name[at - 1]) || next_small)) return true;
  }
  return false;
}

bool has_file_extension(std::string_view path) {
  const std::string_view extension = extension_of(path);
  return extension.size() > 1 && extension.size() < 14 && !is_digit(extension[1]) &&
         std::all_of(extension.begin() + 1, extension.end(), is_name_byte);
}

std::string_view last_part(std::string_view symbol) { return symbol.substr(symbol.rfind('.') + 1); }

std::string_view qualifier_of(std::string_view symbol) {
  const std::size_t dot = symbol.rfind('.');
  return symbol.substr(0, dot == npos ? 0 : dot);
}

std::vector<Mention> read_token(std::string_view token, Setting setting) {
  if (token.size() < 2 || token.size() > kLongestToken || token.contains("://")) return {};
  Mention mention{.text = std::string(token), .setting = setting};
  for (const std::string_view stop : {"，", "。", "；", "：", "、"})
    if (token.ends_with(stop)) token.remove_suffix(stop.size());
  if (token.find('{') < token.find('(')) return read_brace_list(token, mention);
  if (!read_joined(token, mention)) {
    read_symbol(token, mention);
    if (!mention.is(Mention::call)) read_path(token, mention);
  }
  if (setting == Setting::prose || setting == Setting::command) {
    keep_unmistakable(mention);
  } else if (setting != Setting::code && !mention.is(Mention::joined)) {
    mention.symbol.clear();
  }
  if (mention.path.empty() && mention.symbol.empty()) return {};
  return {std::move(mention)};
}

}  // namespace pmm
