#include "grammars/c_family/lexer.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "support/ascii.hpp"

namespace pmm::c_family {
namespace {

bool is_word_letter(char letter) {
  static constexpr std::array<bool, 256> kTable = [] {
    std::array<bool, 256> table{};
    for (std::size_t code = 0; code < table.size(); ++code) {
      const auto one = static_cast<char>(code);
      table[code] = !is_ascii(one) || is_name_byte(one) || one == '$';
    }
    return table;
  }();
  return kTable[static_cast<unsigned char>(letter)];
}

}  // namespace

bool looks_like_macro(std::string_view word) {
  if (word.size() < 2) return false;
  if (word[0] == '_' && (word[1] == '_' || (is_upper(word[1]) && word.back() == '_'))) return true;
  if (word.size() > 6 && is_upper(word[0]) && word.contains('_')) word.remove_prefix(2);
  return std::none_of(word.begin(), word.end(), is_lower) && std::count_if(word.begin(), word.end(), is_upper) > 1;
}

void Lexer::skip_past(std::string_view ending) {
  const std::size_t found = text_.find(ending, at_);
  at_ = found == std::string_view::npos ? text_.size() : found + ending.size();
}

/// Stops at the line break.
void Lexer::skip_line() { at_ = std::min(text_.find('\n', at_), text_.size()); }

void Lexer::skip_quoted() {
  const char quote = text_[at_++];
  while (at_ < text_.size() && text_[at_] != '\n') {
    const char letter = text_[at_++];
    if (letter == quote) return;
    if (letter == '\\') at_ = std::min(at_ + (peek() == '\r' ? 2 : 1), text_.size());
  }
}

void Lexer::skip_directive() {
  for (std::size_t end = 0; at_ < text_.size();) {
    if (end <= at_) end = std::min(text_.find('\n', at_), text_.size());
    const std::string_view line = text_.substr(at_, end - at_);
    if (const std::size_t slash = line.find('/'); slash != std::string_view::npos) {
      const std::size_t quote = line.substr(0, slash).find('"');
      at_ += std::min(quote, slash);
      if (quote < slash) {
        skip_quoted();
      } else if (++at_; peek() == '*') {
        ++at_;
        skip_past("*/");
      } else if (peek() == '/') {
        return skip_line();
      }
      continue;
    }
    at_ = end;
    if (!line.ends_with('\\') && !line.ends_with("\\\r")) return;
    at_ = std::min(end + 1, text_.size());
  }
}

char Lexer::skip_word() {
  constexpr std::size_t kMaxDelimiter = 17;
  const std::size_t start = at_;
  const bool is_number = is_digit(peek());
  while (is_word_letter(peek()) || (is_number && peek() == '\'' && is_word_letter(peek(1)))) ++at_;
  if (is_number) return Token::number;
  if (peek() != '"' || text_[at_ - 1] != 'R' || at_ - start > 3) return Token::word;
  const std::size_t open = text_.substr(at_ + 1, kMaxDelimiter).find('(');
  if (open == std::string_view::npos) return Token::word;
  skip_past(")" + std::string(text_.substr(at_ + 1, open)) + "\"");
  return Token::literal;
}

Token Lexer::next() {
  if (at_ == 0 && text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  while (at_ < text_.size()) {
    const char letter = text_[at_];
    if (letter == '\\') {
      // A continued line is the same line, on which `#` starts no directive.
      at_ += peek(1) == '\n' ? 2 : peek(1) == '\r' && peek(2) == '\n' ? 3 : 1;
    } else if (static_cast<unsigned char>(letter) <= ' ') {
      opens_line_ = opens_line_ || letter == '\n';
      ++at_;
    } else if (letter == '/' && peek(1) == '/') {
      skip_line();
    } else if (letter == '/' && peek(1) == '*') {
      at_ += 2;
      skip_past("*/");
    } else {
      break;
    }
  }
  Token token{.start = static_cast<std::uint32_t>(at_), .sort = peek(), .opens_line = opens_line_};
  opens_line_ = false;
  if (is_word_letter(token.sort)) {
    token.sort = skip_word();
  } else if (token.sort == '"' || token.sort == '\'') {
    token.sort = Token::literal;
    skip_quoted();
  } else if (token.sort == '#' && token.opens_line) {
    skip_directive();
  } else if ((token.sort == ':' && peek(1) == ':') || (token.sort == '-' && peek(1) == '>')) {
    token.sort = token.sort == ':' ? Token::scope : Token::arrow;
    at_ += 2;
  } else if (token.sort != Token::end) {
    if (token.sort == '#') token.sort = '%';  // It pastes tokens, as any operator joins them.
    ++at_;
  }
  token.stop = at_;
  return token;
}

}  // namespace pmm::c_family
