// The grammars know no preprocessor, and their recovery from errors is slow and loses code. So before a text is
// parsed, what only a preprocessor could read is blanked out. Every offset and line stays as it was.
#pragma once

#include <string>
#include <vector>

#include "grammars/c_family/lexer.hpp"

namespace pmm::c_family {

/// A text without its conditional directives, and without the branches that cannot stand side by side.
struct Preprocessed {
  /// An `#include` or a `#define`.
  struct Directive {
    Token token;
    std::size_t before = 0;  ///< The index of the next token.
  };

  std::vector<Token> tokens;  ///< The last one is the end.
  std::vector<Directive> directives;
};

Preprocessed preprocess(std::string& text);
void blank(std::string& text, const Token& token);

/// `Language::prepare`.
void prepare(std::string& text);

}  // namespace pmm::c_family
