#include "engine/prose/words.hpp"

#include <libstemmer.h>
#include <utf8proc.h>

#include <string>
#include <unordered_map>

#include "support/ascii.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kSeenWords = 1 << 15;
constexpr std::size_t kLongestWord = 80;  // Anything longer is data.

constexpr std::string_view kStopWords =
    "a about again all also am an and any are as at be because been being both but by can could did do does doing "
    "e each either else for from g had has have having he her here him his how i if in into is it its itself just may "
    "me might my of on onto or our ours s she so some such t than that the their theirs them themselves then there "
    "these they this those to too us very via was we were what when whenever where whether which while who whom whose "
    "why will with would you your self";

// What a suffix stemmer cannot join, as `form>word`.
constexpr std::string_view kIrregular =
    "no>not never>not cannot>not nor>not neither>not dont>not began>begin begun>begin broke>break broken>break "
    "brought>bring built>build caught>catch chose>choose chosen>choose came>come children>child drawn>draw "
    "fell>fall found>find froze>freeze frozen>freeze gave>give given>give went>go gone>go goes>go got>get held>hold "
    "hidden>hide hung>hang indices>index kept>keep knew>know known>know led>lead lost>lose made>make meant>mean "
    "overridden>override overrode>override overwritten>overwrite overwrote>overwrite paid>pay ran>run rebuilt>rebuild "
    "rewritten>rewrite rewrote>rewrite said>say saw>see seen>see sent>send shown>show spent>spend  "
    "taken>take took>take thrown>throw threw>throw told>tell written>write wrote>write added>add adding>add "
    "licence>license cancelled>cancel cancelling>cancel dependency>depend dependencies>depend";

struct Character {
  utf8proc_int32_t code = -1;
  std::size_t size = 1;
};

Character decode(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  return size > 0 ? Character{code, static_cast<std::size_t>(size)} : Character{};
}

enum class Script : std::uint8_t { none, letter, ideograph };

/// The script of the character at `at`, and its size.
std::pair<Script, std::size_t> script_at(std::string_view text, std::size_t at) {
  if (is_ascii(text[at])) return {is_name_byte(text[at]) ? Script::letter : Script::none, 1};
  const auto [code, size] = decode(text.substr(at));
  const utf8proc_category_t category = code < 0 ? UTF8PROC_CATEGORY_CN : utf8proc_category(code);
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_ND) return {Script::none, size};
  const bool unspaced = (code >= 0x3040 && code <= 0xD7AF) || (code >= 0xF900 && code <= 0xFAFF) || code >= 0x20000;
  return {unspaced ? Script::ideograph : Script::letter, size};
}

/// The size of the number at the start of the text, if it is one.
std::size_t number_size(std::string_view text) {
  const auto digit_at = [&](std::size_t at) { return at < text.size() && is_digit(text[at]); };
  std::size_t end = text[0] == 'v' ? 1 : 0;
  if (!digit_at(end)) return 0;
  for (; end < text.size(); ++end) {
    const bool thousands =
        is_any_of(text[end], ",_") && digit_at(end + 1) && digit_at(end + 2) && digit_at(end + 3) && !digit_at(end + 4);
    if (!digit_at(end) && !thousands && !(text[end] == '.' && digit_at(end + 1))) break;
  }
  return end < text.size() && is_name_byte(text[end]) ? 0 : end;
}

/// The size of the `'s` or `'t` at the start of the text, if there is one.
std::size_t contraction_size(std::string_view text) {
  const std::size_t mark = text.starts_with('\'') ? 1 : text.starts_with("’") ? 3 : 0;
  if (mark == 0) return 0;
  std::size_t end = mark;
  while (end < text.size() && is_name_byte(text[end])) ++end;
  return is_one_of(text.substr(mark, end - mark), {"s", "t", "T", "d", "m", "ll", "re", "ve"}) ? end : 0;
}

bool starts_part(std::string_view word, std::size_t at) {
  const char before = word[at - 1];
  if (is_digit(before) != is_digit(word[at])) return true;
  if (!is_upper(word[at])) return false;
  // The last capital of `HTTPServer` starts a word, and that of `URLs` does not.
  return is_lower(before) ||
         (is_upper(before) && at + 2 < word.size() && is_lower(word[at + 1]) && is_lower(word[at + 2]));
}

template <class Visit>
void for_each_part(std::string_view word, const Visit& visit) {
  for (std::size_t start = 0, at = 0; at <= word.size(); ++at) {
    const bool gap = at == word.size() || word[at] == '_';
    if (!gap && (at == start || !starts_part(word, at))) continue;
    if (at > start) visit(word.substr(start, at - start));
    start = gap ? at + 1 : at;
  }
}

/// In lower case and one Unicode form, without the marks that only group digits or words.
std::string folded(std::string_view word) {
  std::string text = lower(word);
  if (!std::all_of(text.begin(), text.end(), is_ascii)) {
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> normal(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
    if (normal) text = reinterpret_cast<const char*>(normal.get());
  }
  std::erase_if(text, [](char c) { return c == '_' || c == ','; });
  if (text.size() > 1 && text[0] == 'v' && is_digit(text[1])) text.erase(0, 1);
  const std::size_t mark = std::min(text.find('\''), text.find("’"));
  return mark == std::string::npos ? text : text.ends_with('t') ? "not" : text.substr(0, mark);
}

/// British spellings become American ones. That `advise` changes too does no harm, since it always does.
void respell(std::string& word) {
  for (const std::string_view ending : {"ise", "ised", "ises", "iser", "ising", "isation", "yse", "ysed"})
    if (word.size() > ending.size() + 3 && word.ends_with(ending)) word[word.size() - ending.size() + 1] = 'z';
  for (const std::string_view ending : {"our", "ours", "oured", "ouring"})
    if (word.size() > ending.size() + 2 && word.ends_with(ending)) word.erase(word.size() - ending.size() + 1, 1);
}

/// A stop word maps to nothing.
const std::unordered_map<std::string_view, std::string_view>& replacements() {
  static const auto kTable = [] {
    std::unordered_map<std::string_view, std::string_view> table;
    for (const std::string_view word : split(kStopWords, ' ')) table[word] = {};
    for (const std::string_view pair : split(kIrregular, ' '))
      table[pair.substr(0, pair.find('>'))] = pair.substr(pair.find('>') + 1);
    return table;
  }();
  return kTable;
}

}  // namespace

std::optional<Word> take_word(std::string_view& rest) {
  Script script = Script::none;
  while (!rest.empty()) {
    const auto [found, size] = script_at(rest, 0);
    script = found;
    if (script != Script::none) break;
    rest.remove_prefix(size);
  }
  if (rest.empty()) return std::nullopt;

  Word::Form form = script == Script::ideograph ? Word::Form::ideographs : Word::Form::plain;
  std::size_t end = number_size(rest);
  if (end > 0) form = Word::Form::number;
  while (form != Word::Form::number && end < rest.size()) {
    const auto [next, size] = script_at(rest, end);
    if (next != script) break;
    if (!is_lower(rest[end]) || (end > 0 && is_digit(rest[end - 1])))
      if (rest[end] == '_' || (end > 0 && starts_part(rest, end))) form = Word::Form::compound;
    end += size;
  }
  if (form == Word::Form::plain) end += contraction_size(rest.substr(end));
  const Word word{rest.substr(0, end), form};
  rest.remove_prefix(end);
  return word;
}

std::vector<std::string_view> parts_of(std::string_view compound) {
  std::vector<std::string_view> parts;
  for_each_part(compound, [&](std::string_view part) { parts.push_back(part); });
  return parts;
}

std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  for (; !text.empty(); text.remove_prefix(characters.back().size()))
    characters.push_back(text.substr(0, decode(text).size));
  return characters;
}

Stemmer::Stemmer() : english_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete), seen_(kSeenWords) {}

Term Stemmer::term(std::string_view word) {
  const Hash hash = hash_of(word);
  const auto check = static_cast<std::uint32_t>(hash >> 32) | 1;
  Seen& seen = seen_[hash % kSeenWords];
  if (seen.check != check) seen = {check, stem(word)};
  return seen.term;
}

Term Stemmer::stem(std::string_view word) {
  if (word.size() > kLongestWord) return kStopTerm;
  std::string text = folded(word);
  if (const auto found = replacements().find(text); found != replacements().end()) text = found->second;
  if (text.empty()) return kStopTerm;
  respell(text);
  const sb_symbol* stem =
      sb_stemmer_stem(english_.get(), reinterpret_cast<const sb_symbol*>(text.data()), static_cast<int>(text.size()));
  if (stem == nullptr) throw std::bad_alloc();
  const auto size = static_cast<std::size_t>(sb_stemmer_length(english_.get()));
  return std::max<Term>(static_cast<Term>(hash_of({reinterpret_cast<const char*>(stem), size})), 1);
}

void Stemmer::add_terms(std::string_view text, std::vector<Term>& terms) {
  const auto add = [&](std::string_view word) {
    if (const Term found = term(word); found != kStopTerm) terms.push_back(found);
  };
  while (const std::optional<Word> word = take_word(text)) {
    if (word->form == Word::Form::ideographs) {
      const std::vector<std::string_view> characters = characters_of(word->text);
      if (characters.size() == 1) add(word->text);
      for (std::size_t at = 1; at < characters.size(); ++at)
        add({characters[at - 1].data(), characters[at - 1].size() + characters[at].size()});
      continue;
    }
    if (word->text.size() > kLongestWord) continue;
    add(word->text);
    if (word->form == Word::Form::compound) for_each_part(word->text, add);
    // People shorten `18.2.0` to `18.2` or `18`.
    const std::size_t dot = word->text.find('.');
    if (dot != word->text.rfind('.')) add(word->text.substr(0, word->text.rfind('.')));
    if (dot != std::string_view::npos) add(word->text.substr(0, dot));
  }
}

}  // namespace pmm
