// What a text is about, as the words to search for and the other ways to say each.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/prose/words.hpp"

namespace pmm::search {

/// The sections of `templates/lexicon/words.txt`, and then the words that it lacks.
enum class Register : std::uint8_t { filler, plain, everyday, common, outside, hazard, unlisted };

/// Whether such a word speaks of what reading a repository seldom shows.
constexpr bool is_beyond(Register level) { return level == Register::outside || level == Register::hazard; }

/// One way to say a keyword: terms that must all be in one passage.
struct Phrasing {
  std::vector<Term> terms;
  float strength = 1;  ///< Less than 1 for a synonym.
};

struct Keyword {
  std::string_view text;  ///< Within the text that it came from.
  Word::Form form = Word::Form::plain;
  Register level = Register::unlisted;
  bool quoted = false;              ///< In backticks.
  bool repeated = false;            ///< An earlier keyword is the same.
  float share = 1;                  ///< Less than 1 for a pair of characters that may be no word.
  std::vector<Phrasing> phrasings;  ///< Its own first.

  bool is_code() const { return quoted || form == Word::Form::compound; }
};

/// In order, without stop words and filler.
std::vector<Keyword> keywords_of(std::string_view text);

/// The strength of the best phrasing that the terms, which are sorted, hold; 0 if they hold none.
float strength_in(const Keyword& keyword, const std::vector<Term>& terms);
std::vector<Term> sorted_terms(std::string_view text);

}  // namespace pmm::search
