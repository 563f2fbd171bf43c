// A text as tokens that can be blanked out.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "engine/outline.hpp"
#include "grammars/c_family/lexer.hpp"

namespace pmm::c_family {

using Index = std::size_t;

/// Any index is valid: past the last token there is only the end.
struct Code {
  /// An `#include` or a `#define`.
  struct Directive {
    Token token;
    Index before = 0;  ///< The next token.
  };

  std::string& source;
  std::vector<Token> tokens = {};
  std::vector<Directive> directives = {};
  /// Sorted: the macros with parameters whose bodies hold declarations or statements.
  std::vector<std::string_view> declaring_macros = {};

  Token& operator[](Index at) { return tokens[std::min(at, tokens.size() - 1)]; }
  char sort(Index at) { return (*this)[at].sort; }
  bool is_any(Index at, std::string_view sorts) { return (*this)[at].is_any(sorts); }
  bool is_end(Index at) const { return at + 1 >= tokens.size(); }
  std::string_view text(Index at) { return Span{(*this)[at].start, (*this)[at].stop}.in(source); }
  /// The index after a token, or after the brackets that it opens.
  Index after(Index at) { return (*this)[at].partner + 1; }
  /// The first token of one of the sorts that is outside brackets, or the end.
  Index find(Index at, std::string_view sorts) {
    while (!is_end(at) && !is_any(at, sorts)) at = after(at);
    return at;
  }

  void blank(const Token& token) {
    std::replace_if(
        source.begin() + token.start, source.begin() + token.stop, [](char letter) { return letter != '\n'; }, ' ');
  }

  void erase(Index first, Index end) {
    for (Index at = first; at < end && !is_end(at); ++at) {
      blank(tokens[at]);
      tokens[at].is_blanked = true;
      if (tokens[at].opens_statement) tokens[at + 1].opens_statement = true;
    }
  }

  /// Turns one punctuation mark into another, which opens no brackets.
  void replace(Index at, char mark) {
    source[tokens[at].start] = tokens[at].sort = mark;
    tokens[at].partner = at;
  }

  /// Writes a mark into the blank before a token, if there is one.
  void insert_before(Index at, char mark) {
    for (const std::size_t place : {(*this)[at - 1].stop, (*this)[at].start - 1}) {
      if (source[place] != ' ' && source[place] != '\t' && source[place] != '\r') continue;
      source[place] = mark;
      return;
    }
  }
};

/// Blanks the conditional directives, and the branches that cannot stand side by side.
Code preprocess(std::string& text);

}  // namespace pmm::c_family
