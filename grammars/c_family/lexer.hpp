// Just enough of C's lexical rules to tell dialects apart and to tidy a text before it is parsed.
#pragma once

#include <cstdint>
#include <string_view>

namespace pmm::c_family {

struct Token {
  /// Any other sort is the punctuation mark itself.
  enum Sort : char { end = 0, word = 'w', number = '0', literal = '"', directive = '#', scope = 's', arrow = 'a' };

  std::uint32_t start = 0;
  std::uint32_t stop = 0;
  std::uint32_t partner = 0;  ///< The index of the bracket that closes this one, or else its own.
  char sort = end;
  bool opens_line = false;
  bool opens_statement = false;
  bool is_blanked = false;

  bool is_any(std::string_view sorts) const { return sorts.contains(sort); }
};

/// Skips comments, and gives a whole preprocessor directive as one token.
class Lexer {
 public:
  explicit Lexer(std::string_view text, std::size_t from = 0) : text_(text), at_(from), opens_line_(from == 0) {}

  Token next();
  std::string_view text(const Token& token) const { return text_.substr(token.start, token.stop - token.start); }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  void skip_past(std::string_view ending);
  void skip_line();
  void skip_quoted();
  void skip_directive();
  char skip_word();

  std::string_view text_;
  std::size_t at_;
  bool opens_line_;
};

/// By convention: `EXPORT_API`, `Py_BEGIN_BLOCK`, `__init` and `_In_`.
bool looks_like_macro(std::string_view word);

}  // namespace pmm::c_family
