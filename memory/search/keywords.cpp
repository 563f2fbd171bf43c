#include "memory/search/keywords.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "support/ascii.hpp"
#include "support/embedded.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pmm::search {
namespace {

// The strength of a match that is not by the word itself.
constexpr float kSynonym = 0.75F;
constexpr float kTranslation = 0.9F;
constexpr float kByParts = 0.55F;
constexpr float kLoneCharacter = 0.3F;
constexpr std::size_t kLongestPhrase = 5;  // In words or characters.

Stemmer& stemmer() {
  thread_local Stemmer instance;
  return instance;
}

std::vector<Term> terms_of(std::string_view text) {
  std::vector<Term> terms;
  stemmer().add_terms(text, terms);
  return terms;
}

/// A word, or one character of a run of ideographs.
struct Unit {
  Word word;
  Hash key = 0;
};

std::vector<Unit> units_of(std::string_view text) {
  std::vector<Unit> units;
  while (const std::optional<Word> word = take_word(text)) {
    if (word->form == Word::Form::ideographs) {
      for (const std::string_view character : characters_of(word->text))
        units.push_back({{character, word->form}, hash_of(character)});
    } else {
      const Term term = stemmer().term(word->text);
      units.push_back({*word, term == kStopTerm ? hash_of(lower(word->text)) : term});
    }
  }
  return units;
}

Hash key_of(std::span<const Unit> phrase) {
  Hash key = 0;
  for (const Unit& unit : phrase) key = combine(key, unit.key);
  return key;
}

class Lexicon {
 public:
  struct Entry {
    Register level = Register::unlisted;
    std::vector<std::string_view> groups;
  };

  Lexicon() {
    int section = -1;
    for (const std::string_view line : lines_of(embedded("templates/lexicon/words.txt"))) {
      section += line.starts_with('[') ? 1 : 0;
      if (line.starts_with('[') || line.starts_with('#')) continue;
      const auto level = static_cast<Register>(section);
      for (const std::string_view phrase : split(line, ' ')) {
        Entry& entry = entries_.try_emplace(key_of(units_of(phrase)), Entry{level}).first->second;
        if (is_beyond(level)) entry = {level};
        if (level != Register::everyday) entry.groups.push_back(line);
      }
    }
  }

  /// The longest phrase that the units start with, and its size.
  std::pair<const Entry*, std::size_t> longest(std::span<const Unit> units) const {
    for (std::size_t size = std::min(units.size(), kLongestPhrase); size > 0; --size)
      if (const auto found = entries_.find(key_of(units.first(size))); found != entries_.end())
        return {&found->second, size};
    return {nullptr, 1};
  }

 private:
  std::unordered_map<Hash, Entry> entries_;
};

std::string_view text_of(const Unit& first, const Unit& last) {
  return {first.word.text.data(), last.word.text.data() + last.word.text.size()};
}

void add_synonyms(Keyword& keyword, const Lexicon::Entry& entry) {
  for (const std::string_view group : entry.groups) {
    for (const std::string_view phrase : split(group, ' ')) {
      Phrasing phrasing{terms_of(phrase), is_ascii(phrase[0]) == is_ascii(keyword.text[0]) ? kSynonym : kTranslation};
      // Without its stop word, `at once` is another word.
      if (phrasing.terms.empty() || (phrasing.terms.size() == 1 && phrase.contains("-"))) continue;
      if (keyword.form == Word::Form::number || is_digit(phrase[0])) phrasing.strength = kTranslation;
      keyword.phrasings.push_back(std::move(phrasing));
    }
  }
}

Keyword keyword_of(std::span<const Unit> phrase, const Lexicon::Entry* entry, bool quoted) {
  Keyword keyword{.text = text_of(phrase.front(), phrase.back()), .form = phrase.front().word.form, .quoted = quoted};
  std::vector<Term> terms = terms_of(keyword.text);
  if (phrase.size() == 1 && terms.size() > 1) {
    keyword.phrasings.push_back({{terms.front()}});
    if (keyword.form == Word::Form::compound && terms.size() > 2)
      keyword.phrasings.push_back({{terms.begin() + 1, terms.end()}, kByParts});
  } else if (!terms.empty()) {
    keyword.phrasings.push_back({std::move(terms)});
  }
  if (entry != nullptr && !keyword.phrasings.empty()) {
    keyword.level = entry->level;
    add_synonyms(keyword, *entry);
  }
  if (entry == nullptr && !keyword.is_code() && keyword.text.ends_with("ly")) keyword.level = Register::everyday;
  return keyword;
}

/// Characters that the lexicon lacks become overlapping pairs, which together count as one word for every two.
void add_pairs(std::span<const Unit> run, std::vector<Keyword>& keywords) {
  for (std::size_t at = 0; at == 0 || at + 1 < run.size(); ++at) {
    keywords.push_back(keyword_of(run.subspan(at, std::min<std::size_t>(run.size(), 2)), nullptr, false));
    keywords.back().share =
        run.size() == 1 ? kLoneCharacter : static_cast<float>(run.size()) / static_cast<float>(2 * run.size() - 2);
  }
}

}  // namespace

std::vector<Keyword> keywords_of(std::string_view text) {
  static const Lexicon kLexicon;
  const std::vector<Unit> all = units_of(text);
  std::vector<Keyword> keywords;
  bool quoted = false;
  const char* seen = text.data();
  for (std::span<const Unit> rest = all; !rest.empty();) {
    const Word& word = rest.front().word;
    quoted ^= std::count(std::exchange(seen, word.text.data()), word.text.data(), '`') % 2 == 1;
    const bool is_code = word.form != Word::Form::ideographs && (quoted || word.form == Word::Form::compound);
    auto [entry, size] = is_code ? std::pair<const Lexicon::Entry*, std::size_t>(nullptr, 1) : kLexicon.longest(rest);

    if (entry == nullptr && word.form == Word::Form::ideographs) {
      while (size < rest.size() && rest[size].word.form == word.form &&
             kLexicon.longest(rest.subspan(size)).first == nullptr &&
             rest[size - 1].word.text.end() == rest[size].word.text.begin())
        ++size;
      add_pairs(rest.first(size), keywords);
    } else if (entry == nullptr || entry->level != Register::filler) {
      keywords.push_back(keyword_of(rest.first(size), entry, quoted));
    }
    rest = rest.subspan(size);
  }

  std::erase_if(keywords, [](const Keyword& keyword) { return keyword.phrasings.empty(); });
  std::unordered_set<Hash> distinct;
  for (Keyword& keyword : keywords) {
    const std::vector<Term>& own = keyword.phrasings.front().terms;
    keyword.repeated = !distinct.insert(combine(own.front(), own.back())).second;
  }
  return keywords;
}

float strength_in(const Keyword& keyword, const std::vector<Term>& terms) {
  const auto holds = [&](Term term) { return std::binary_search(terms.begin(), terms.end(), term); };
  float best = 0;
  for (const Phrasing& phrasing : keyword.phrasings)
    if (phrasing.strength > best && std::all_of(phrasing.terms.begin(), phrasing.terms.end(), holds))
      best = phrasing.strength;
  return best;
}

std::vector<Term> sorted_terms(std::string_view text) {
  std::vector<Term> terms = terms_of(text);
  std::sort(terms.begin(), terms.end());
  return terms;
}

}  // namespace pmm::search
