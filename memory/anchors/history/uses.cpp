#include "memory/anchors/history/uses.hpp"

#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::string_view kUsesKey = "uses";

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
  const std::string_view before = text.substr(0, start);
  const std::string_view after = text.substr(end, 2);
  const bool is_quoted = !before.empty() && is_any_of(before.back(), "\"'`") && after.starts_with(before.back());
  if (is_quoted || ends_with_any(before, {"FROM ", "INTO ", "JOIN ", "TABLE ", "UPDATE ", "EXISTS ", "INDEX "}))
    return Use::Form::literal;
  return after == ": " || after == "?:" ? Use::Form::key : Use::Form::other;
}

std::vector<Sighting> search(const Snapshot& snapshot, const Snapshot::Source& source, const NameFinder& finder) {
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
  auto known = stored<Sightings>(history.cache(), kUsesKey);
  if (!std::ranges::includes(known.words, words)) known = {.words = {words.begin(), words.end()}};

  std::vector<const Snapshot::Source*> unread;
  for (const Snapshot::Source& source : sources)
    if (!std::ranges::binary_search(known.scanned, source.content)) unread.push_back(&source);
  if (unread.empty()) return known;

  NameFinder finder;
  for (const std::string& word : known.words) finder.add(word);
  std::vector<std::vector<Sighting>> found = parallel_map(
      unread, 16, [&](const Snapshot::Source* source) { return search(history.snapshot(), *source, finder); });

  known.scanned.clear();
  for (const Snapshot::Source& source : sources) known.scanned.push_back(source.content);
  std::ranges::sort(known.scanned);
  std::erase_if(known.found,
                [&](const Sighting& old) { return !std::ranges::binary_search(known.scanned, old.content); });
  known.found.append_range(flattened(std::move(found)));
  std::ranges::sort(known.found, {}, &Sighting::content);
  history.cache().put(kUsesKey, pack(known));
  return known;
}

}  // namespace

Uses find_uses(const History& history, const Names& words) {
  Uses uses;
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
