#include "memory/cold_test/overlap.hpp"

#include <algorithm>
#include <cmath>

#include "memory/cold_test/wording.hpp"

namespace pmm::cold {

using namespace search;

namespace {

constexpr std::size_t kHits = 12;
constexpr std::size_t kNoteBytes = 2000;
constexpr float kLeastWords = 1.7F;  // More than a common subject.
constexpr float kEverydayWord = 0.35F;
constexpr float kCommonInCorpus =
    0.3F;  // The least that is left of the weight of a word that the project uses everywhere.
constexpr float kSimilar = 0.36F;
constexpr float kSimilarForCorrection = 0.28F;

/// The share of the keywords' weight that the terms hold, and how many keywords that is.
struct Shared {
  float share = 0;
  float words = 0;
};

Shared shared_by(std::span<const Keyword> keywords, const Search& in_corpus, const Search& in_notes,
                 const std::vector<Term>& terms) {
  Shared shared;
  float total = 0;
  for (std::size_t at = 0; at < keywords.size(); ++at) {
    const Keyword& keyword = keywords[at];
    if (keyword.repeated) continue;
    const float size = keyword.share * (keyword.level <= Register::everyday ? kEverydayWord : 1);
    const float weight = size * std::lerp(kCommonInCorpus, 1.0F, in_corpus.rarity(at)) * in_notes.rarity(at);
    const float strength = strength_in(keyword, terms);
    total += weight;
    shared.share += weight * strength;
    shared.words += strength > 0 ? size : 0;
  }
  shared.share = total > 0 ? shared.share / total : 0;
  return shared;
}

/// Whether the text names code, and the terms hold none of it.
bool names_other_code(std::span<const Keyword> keywords, const std::vector<Term>& terms) {
  bool names_code = false;
  for (const Keyword& keyword : keywords) {
    if (!keyword.is_code()) continue;
    if (strength_in(keyword, terms) == 1) return false;
    names_code = true;
  }
  return names_code;
}

}  // namespace

std::optional<Overlap> closest_note(const NoteIndex& notes, const Candidate& candidate, const TextIndex& corpus,
                                    const Search& in_corpus) {
  const Search in_notes(notes.index(), candidate.keywords);
  std::vector<Hit> hits = in_notes.hits();
  std::erase_if(hits, [&](const Hit& hit) { return notes.document(hit.passage).role == DocumentRole::constitution; });
  keep_best(hits, kHits);

  const std::vector<Term> candidate_terms = sorted_terms(candidate.text);
  std::optional<Overlap> closest;
  for (const Hit& hit : hits) {
    const Note note = notes.note(hit.passage).note;
    const std::string_view text = std::string_view(note.text).substr(0, kNoteBytes);
    const std::vector<Term> note_terms = sorted_terms(text);
    const Shared forward = shared_by(candidate.keywords, in_corpus, in_notes, note_terms);
    // The other direction costs two searches, and cannot make up for this one.
    if (note.history || forward.share < kSimilarForCorrection / 2) continue;

    const std::vector<Keyword> keywords = keywords_of(text);
    const Shared backward =
        shared_by(keywords, Search(corpus, keywords), Search(notes.index(), keywords), candidate_terms);
    // A long note may hold all of a short candidate and much else.
    const float similarity = std::max(std::sqrt(forward.share * backward.share), forward.share - kSimilar);
    const bool apart = names_other_code(candidate.keywords, note_terms) && names_other_code(keywords, candidate_terms);
    const bool enough_words = forward.words >= kLeastWords || similarity > 2 * kSimilar;
    const bool covers =
        !apart && enough_words && similarity >= (is_correction(candidate.text) ? kSimilarForCorrection : kSimilar);
    if (!closest || std::pair(covers, similarity) > std::pair(closest->covers, closest->similarity))
      closest = Overlap{hit.passage, similarity, covers};
  }
  return closest;
}

}  // namespace pmm::cold
