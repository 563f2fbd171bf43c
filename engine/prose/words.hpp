// Text as search terms: words stemmed, identifiers split, and Chinese, Japanese and Korean as pairs of characters.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

struct sb_stemmer;

namespace pmm {

/// The hash of a word's stem.
using Term = std::uint32_t;
/// The term of words such as `the`, which no index holds.
constexpr Term kStopTerm = 0;

struct Word {
  enum class Form : std::uint8_t {
    plain,
    compound,    ///< `max_length`, `maxLength` or `utf8`.
    number,      ///< `45`, `10,000` or `v1.0.9`.
    ideographs,  ///< A run of characters in a script that leaves no space between words.
  };

  std::string_view text;
  Form form = Form::plain;
};

/// Takes the next word off the front of `rest`. `it's` and `don't` are one word each.
std::optional<Word> take_word(std::string_view& rest);
/// `HTTPServer_v2` is `HTTP`, `Server`, `v` and `2`.
std::vector<std::string_view> parts_of(std::string_view compound);
std::vector<std::string_view> characters_of(std::string_view text);

/// It remembers the words it has seen, so keep one for many texts, and one for each thread.
class Stemmer {
 public:
  Stemmer();

  /// The same for every letter case, inflection and spelling of a word. Every negation has the term of `not`.
  Term term(std::string_view word);
  /// Appends the terms that an index holds for the text: a compound counts whole and by its parts.
  void add_terms(std::string_view text, std::vector<Term>& terms);

 private:
  struct Seen {
    std::uint32_t check = 0;
    Term term = kStopTerm;
  };

  Term stem(std::string_view word);

  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> english_;
  std::vector<Seen> seen_;
};

}  // namespace pmm
