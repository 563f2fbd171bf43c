#include "memory/anchors/words.hpp"

#include <array>

#include "engine/spelling.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::string_view kUsesKey = "uses";

constexpr std::array<bool, 256> kInWord = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) table[byte] = is_name_byte(static_cast<char>(byte));
  return table;
}();

/// A hash that costs next to nothing, to turn most words away.
std::uint16_t glance(const char* word, std::size_t size) {
  return static_cast<std::uint16_t>(size * 7919 + word[0] * 509 + word[size / 2] * 31 + word[size - 1] * 1031);
}

struct Sighting {
  Hash content;
  Hash word;
  std::uint64_t form;
};

/// Every content in `scanned` was searched for all of `words`.
struct Sightings {
  std::vector<std::string> words;
  std::vector<Hash> scanned;
  std::vector<Sighting> found;

  static void fields(auto& self, auto& io) { io(self.words, self.scanned, self.found); }
};

Use::Form form_of(std::string_view text, std::size_t start, std::size_t end) {
  const std::string_view before =
      text.substr(start - std::min<std::size_t>(start, 12), std::min<std::size_t>(start, 12));
  const std::string_view after = text.substr(end, 2);
  if (!before.empty() && contains("\"'`", before.substr(before.size() - 1)) && after.starts_with(before.back()))
    return Use::Form::literal;
  for (const std::string_view keyword : {"FROM ", "INTO ", "JOIN ", "TABLE ", "UPDATE ", "EXISTS ", "INDEX "})
    if (before.ends_with(keyword)) return Use::Form::literal;
  return after == ": " || after == "?:" ? Use::Form::key : Use::Form::other;
}

std::vector<Sighting> search(const Snapshot& snapshot, const Snapshot::Source& source, const WordFinder& finder) {
  const std::string text = snapshot.read(source.path).value_or("");
  std::map<std::string_view, Use::Form> forms;
  const std::vector<Span>* comments = nullptr;
  finder.find(text, [&](std::string_view word) {
    const auto start = static_cast<std::uint32_t>(word.data() - text.data());
    if (comments == nullptr) comments = &source.outline(snapshot).comments;
    const auto comment = std::ranges::upper_bound(*comments, start, {}, &Span::end);
    if (comment == comments->end() || comment->start > start)
      forms[word] = std::max(forms[word], form_of(text, start, start + word.size()));
  });
  std::vector<Sighting> found;
  found.reserve(forms.size());
  for (const auto& [word, form] : forms)
    found.push_back({source.content, hash_of(word), static_cast<std::uint64_t>(form)});
  return found;
}

Sightings refresh_sightings(const History& history, std::span<const Snapshot::Source> sources, const Names& words) {
  const std::optional<std::string_view> record = history.cache().get(kUsesKey);
  Sightings known = record ? unpack<Sightings>(*record) : Sightings();
  if (!std::ranges::includes(known.words, words)) known = {.words = {words.begin(), words.end()}};

  std::vector<const Snapshot::Source*> unread;
  for (const Snapshot::Source& source : sources)
    if (!std::ranges::binary_search(known.scanned, source.content)) unread.push_back(&source);
  if (unread.empty()) return known;

  WordFinder finder;
  for (const std::string& word : known.words) finder.add(word);
  std::vector<std::vector<Sighting>> found(unread.size());
  const auto read = [&](std::size_t item, std::size_t /*worker*/) {
    found[item] = search(history.snapshot(), *unread[item], finder);
  };
  parallel_for(unread.size(), read, 16);

  known.scanned.clear();
  for (const Snapshot::Source& source : sources) known.scanned.push_back(source.content);
  std::ranges::sort(known.scanned);
  std::erase_if(known.found,
                [&](const Sighting& old) { return !std::ranges::binary_search(known.scanned, old.content); });
  for (const std::vector<Sighting>& own : found) known.found.insert(known.found.end(), own.begin(), own.end());
  std::ranges::sort(known.found, {}, &Sighting::content);
  history.cache().put(kUsesKey, pack(known));
  return known;
}

}  // namespace

void WordFinder::add(std::string_view word) {
  likely_[glance(word.data(), word.size())] = true;
  words_.insert(word);
}

void WordFinder::find(std::string_view text, const std::function<void(std::string_view)>& found) const {
  const bool* in_word = kInWord.data();
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    while (at != end && !in_word[static_cast<unsigned char>(*at)]) ++at;
    const char* start = at;
    while (at != end && in_word[static_cast<unsigned char>(*at)]) ++at;
    const auto size = static_cast<std::size_t>(at - start);
    if (size > 0 && likely_[glance(start, size)] && words_.contains({start, size})) found({start, size});
  }
}

std::map<std::string, std::vector<Use>, std::less<>> find_uses(const History& history, const Names& words) {
  std::map<std::string, std::vector<Use>, std::less<>> uses;
  if (words.empty()) return uses;
  std::unordered_map<Hash, std::vector<Use>*> wanted;
  for (const std::string& word : words) wanted[hash_of(word)] = &uses[word];

  const std::vector<Snapshot::Source> sources = history.snapshot().sources();
  const std::vector<Sighting> found = refresh_sightings(history, sources, words).found;
  for (const Snapshot::Source& source : sources) {
    for (auto sighting = std::ranges::lower_bound(found, source.content, {}, &Sighting::content);
         sighting != found.end() && sighting->content == source.content; ++sighting)
      if (const auto list = wanted.find(sighting->word); list != wanted.end())
        list->second->push_back({source.path, static_cast<Use::Form>(sighting->form)});
  }
  return uses;
}

}  // namespace pmm::anchors
