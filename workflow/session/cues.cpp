#include "workflow/session/cues.hpp"

#include <set>
#include <unordered_set>

#include "engine/prose/spelling.hpp"
#include "index/refresh.hpp"
#include "memory/check/check.hpp"
#include "query/lookup.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

// With the cut of each note, these stay under the 10,000 characters that the client takes from a hook.
constexpr std::size_t kMaxNotes = 8;
constexpr std::size_t kMaxTriggered = 2;

constexpr std::size_t kMaxPromptBytes = 32 << 10;
constexpr std::size_t kMaxSourceBytes = 2 << 20;

/// The longest runs of bytes that pass the test.
std::vector<std::string_view> runs_in(std::string_view text, bool (*belongs)(char)) {
  std::vector<std::string_view> runs;
  for (const auto* start = text.begin(); (start = std::find_if(start, text.end(), belongs)) != text.end();) {
    const auto* end = std::find_if_not(start, text.end(), belongs);
    runs.emplace_back(start, end - start);
    start = end;
  }
  return runs;
}

/// The documents, and every name that they mention.
struct Vocabulary {
  std::vector<DocumentSummary> documents;
  std::unordered_set<std::string_view> names;

  explicit Vocabulary(TimelyIndex& index) {
    index.attempt([&] { documents = summarise_documents(index.project(), Discovery::known); });
    for (const DocumentSummary& document : documents) names.insert(document.names.begin(), document.names.end());
  }

  bool occurs_in(std::string_view text) const {
    const std::vector<std::string_view> words = runs_in(text, is_name_byte);
    return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return names.contains(word); });
  }
};

bool may_be_noted(const Project& project, const Vocabulary& vocabulary, const Touch& touch) {
  if (vocabulary.names.empty()) return false;
  // A note on a top-level folder, such as `src/`, is too general to count.
  const std::string_view folder = folder_of(touch.path);
  if (vocabulary.names.contains(name_of(touch.path)) ||
      (folder.contains("/") && vocabulary.names.contains(name_of(folder))))
    return true;
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(project.root() / touch.path, absent);
  if (absent) return touch.edited;
  if (!is_indexed(touch.path)) return false;
  if (size > kMaxSourceBytes || (touch.edited && (!touch.former || vocabulary.occurs_in(*touch.former)))) return true;
  return vocabulary.occurs_in(project.read(touch.path).value_or(""));
}

std::string key_for(const Listener& listener, std::string_view doc, std::string_view text) {
  return formatted("told {} {} {}", listener.agent_id, doc, text);
}

/// Keeps the first few items that the listener has not heard of, and counts the others.
template <class Item>
std::size_t keep_new(const Listener& listener, std::vector<Item>& items, std::size_t limit, std::string_view as) {
  std::vector<Item> kept;
  std::size_t seen = 0;
  for (; seen < items.size() && kept.size() < limit; ++seen) {
    const Item& item = items[seen];
    if (!listener.log.claim(key_for(listener, item.doc, formatted("{} {}", as, item.text)))) continue;
    kept.push_back(item);
  }
  return std::exchange(items, std::move(kept)).size() - seen;
}

Cues unheard(const Listener& listener, Cues cues) {
  cues.held_back = keep_new(listener, cues.broken, kMaxNotes, "broken") +
                   keep_new(listener, cues.notes, kMaxNotes, "note") +
                   keep_new(listener, cues.triggered, kMaxTriggered, "whole");
  Json places;
  for (const AnchoredNote& note : cues.notes) places.push_back(formatted("{}:{}", note.doc, note.line));
  if (!places.empty()) listener.log.record(event::shown, {{"notes", places}});
  return cues;
}

/// Whether a word of a prompt may be meant as code. A plain one must be long, and not the verb that opens a request.
bool reads_as_code(std::string_view prompt, std::string_view word) {
  const std::string_view before = prompt.substr(0, word.data() - prompt.data());
  const std::string_view after = prompt.substr(before.size() + word.size());
  if (before.ends_with('`') || after.starts_with('(') || is_compound(word) ||
      word.find_first_of("./#:") != std::string_view::npos)
    return true;
  const Choices nouns{"function", "method", "class", "函数", "方法", "类"};
  if (starts_with_any(trim(after.substr(0, 16)), nouns) || ends_with_any(trim(before), nouns)) return true;
  const bool opens = trim(before).empty() || is_any_of(trim(before).back(), ".!?");
  return opens ? starts_capital(word) && word.size() > 6 : starts_capital(word) || word.size() > 5;
}

struct Named {
  std::set<std::string> files;
  std::set<std::string> symbols;
};

Named noted_names_in(std::string_view prompt, const Vocabulary& vocabulary) {
  Named named;
  for (std::string_view word :
       runs_in(prompt, [](char byte) { return is_name_byte(byte) || is_any_of(byte, "./#:-"); })) {
    word = word.substr(0, word.find_last_not_of("./#:-") + 1);
    if (has_file_extension(word) && vocabulary.names.contains(name_of(word))) {
      named.files.emplace(word);
    } else if (vocabulary.names.contains(word.substr(word.find_last_of(".#:") + 1)) && reads_as_code(prompt, word)) {
      named.symbols.emplace(word);
    }
  }
  return named;
}

std::vector<AnchoredNote> notes_on_named(Project& project, const Named& named) {
  Subjects subjects;
  for (const std::string& spelling : named.symbols)
    for (const SymbolId id : find_symbols(project.graph(), spelling)) subjects.symbols.push_back(id);
  for (const std::string& path : named.files)
    for (const Anchor& anchor : anchors_in(project, "`" + path + "`")) subjects.files.push_back(anchor.file);

  // Those on a symbol's file or type come when the file is read.
  std::set<std::string_view> names;
  for (const SymbolId id : subjects.symbols) names.insert(project.graph().name(id));
  std::vector<AnchoredNote> notes = notes_on(project, subjects);
  std::erase_if(notes, [&](const AnchoredNote& note) {
    return !names.contains(last_part(note.symbol)) && !std::ranges::contains(subjects.files, note.file);
  });
  return notes;
}

}  // namespace

Cues cues_for_files(TimelyIndex& index, const Listener& listener, const std::vector<Touch>& touches) {
  if (touches.empty()) return {};
  Project& project = index.project();
  const Vocabulary vocabulary(index);
  std::vector<std::string> files;
  std::vector<const Touch*> edits;
  for (const Touch& touch : touches) {
    if (!may_be_noted(project, vocabulary, touch)) continue;
    files.push_back(touch.path);
    if (touch.edited) edits.push_back(&touch);
  }
  if (files.empty()) return {};

  Cues cues;
  if (!index.consult([&] { cues.notes = notes_on(project, {.files = files}); }))
    index.attempt([&] { cues.notes = notes_on_paths(project, files); });
  for (const Touch* edit : edits)
    index.consult([&] {
      for (Anchor& anchor : anchors_broken_in(project, edit->path, edit->former))
        cues.broken.push_back(std::move(anchor));
    });
  return unheard(listener, std::move(cues));
}

Cues cues_for_prompt(TimelyIndex& index, const Listener& listener, std::string_view prompt) {
  prompt = prompt.substr(0, kMaxPromptBytes);
  Project& project = index.project();
  Vocabulary vocabulary(index);
  Cues cues{.triggered = triggered_by(prompt, vocabulary.documents)};
  const Named named = noted_names_in(prompt, vocabulary);
  if (!(named.files.empty() && named.symbols.empty()) &&
      !index.consult([&] { cues.notes = notes_on_named(project, named); }))
    index.attempt([&] { cues.notes = notes_on_paths(project, std::vector(named.files.begin(), named.files.end())); });
  return unheard(listener, std::move(cues));
}

}  // namespace pmm
