#include "memory/search/search.hpp"

#include <algorithm>
#include <cmath>

namespace pmm::search {
namespace {

// BM25's two constants: how soon repeats stop counting, and how much length counts.
constexpr float kSaturation = 0.9F;
constexpr float kLengthEffect = 0.4F;
constexpr float kUsualLength = 30;
// A small index says little of which words are rare, so it counts as part of one this large.
constexpr float kLeastPassages = 200;
constexpr float kPlainWeight = 0.4F;

std::vector<Posting> postings_of(const TextIndex& index, const Phrasing& phrasing) {
  std::vector<Posting> common = index.postings(phrasing.terms.front());
  for (std::size_t next = 1; next < phrasing.terms.size() && !common.empty(); ++next) {
    const std::vector<Posting> held = std::exchange(common, {});
    const std::vector<Posting> other = index.postings(phrasing.terms[next]);
    std::set_intersection(held.begin(), held.end(), other.begin(), other.end(), std::back_inserter(common),
                          [](const Posting& a, const Posting& b) { return a.passage < b.passage; });
  }
  return common;
}

}  // namespace

Search::Search(const TextIndex& index, std::span<const Keyword> keywords) : index_(index), found_(keywords.size()) {
  const float passages = std::max(static_cast<float>(index.size()), kLeastPassages);
  for (std::size_t at = 0; at < keywords.size(); ++at) {
    const Keyword& keyword = keywords[at];
    if (keyword.repeated) continue;
    Found& found = found_[at];
    std::size_t own = 0;
    for (const Phrasing& phrasing : keyword.phrasings) {
      const std::vector<Posting> postings = postings_of(index, phrasing);
      if (&phrasing == keyword.phrasings.data()) own = postings.size();
      for (const Posting& posting : postings)
        found.matches.push_back({posting.passage, phrasing.strength, posting.count});
      std::inplace_merge(found.matches.begin(), found.matches.end() - std::ssize(postings), found.matches.end(),
                         [](const Match& a, const Match& b) {
                           return a.passage != b.passage ? a.passage < b.passage : a.strength > b.strength;
                         });
    }
    const auto same = [](const Match& a, const Match& b) { return a.passage == b.passage; };
    found.matches.erase(std::unique(found.matches.begin(), found.matches.end(), same), found.matches.end());
    // A rare word for a common idea lies between the two. A word of another language is as common as its translations.
    const std::size_t idea = found.matches.size();
    const std::size_t word =
        keyword.form == Word::Form::ideographs ? std::max(own, idea / 3) : std::max(own, idea / 10);
    const float spread = std::sqrt(static_cast<float>(word + 1) * static_cast<float>(idea + 1));
    found.rarity = std::min(1.0F, std::log((passages + 2) / spread) / std::log(passages / 2));
    found.weight = found.rarity * keyword.share * (keyword.level <= Register::everyday ? kPlainWeight : 1);
  }
}

float Search::strength(std::size_t keyword, PassageRange range) const {
  const std::vector<Match>& matches = found_[keyword].matches;
  float best = 0;
  auto match =
      std::partition_point(matches.begin(), matches.end(), [&](const Match& m) { return m.passage < range.first; });
  for (; match != matches.end() && match->passage < range.end; ++match) best = std::max(best, match->strength);
  return best;
}

std::vector<Hit> Search::hits() const {
  std::vector<float> scores(index_.size());
  for (const Found& found : found_) {
    for (const Match& match : found.matches) {
      const float length =
          1 - kLengthEffect + kLengthEffect * static_cast<float>(index_.shape(match.passage).length) / kUsualLength;
      const auto count = static_cast<float>(match.count);
      scores[match.passage] +=
          found.weight * match.strength * count * (kSaturation + 1) / (count + kSaturation * length);
    }
  }
  std::vector<Hit> hits;
  for (PassageId passage = 0; passage < scores.size(); ++passage)
    if (scores[passage] > 0) hits.push_back({passage, scores[passage]});
  return hits;
}

void keep_best(std::vector<Hit>& hits, std::size_t count) {
  const auto end = hits.begin() + static_cast<std::ptrdiff_t>(std::min(count, hits.size()));
  std::partial_sort(hits.begin(), end, hits.end(), [](const Hit& a, const Hit& b) {
    return a.score != b.score ? a.score > b.score : a.passage < b.passage;
  });
  hits.erase(end, hits.end());
}

}  // namespace pmm::search
