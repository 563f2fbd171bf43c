// Each keyword has a weight, and each piece of evidence gives it a credit from 0 to 1. The candidate is derivable
// when a few pieces earn most of the weight and leave no clause, and no word from beyond the repository, untold.
#include "memory/gate/evidence.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "memory/gate/claims.hpp"
#include "memory/gate/wording.hpp"
#include "query/purpose.hpp"
#include "support/text.hpp"

namespace pmm::gate {
namespace {

constexpr std::size_t kHitsPerGenre = 30;
constexpr std::size_t kMostReasons = 5;
constexpr std::size_t kQuoteBytes = 240;

// Credit for a word that is not in the passage but close by, and how far that reaches, in terms on each side.
constexpr float kNearby = 0.7F;
constexpr unsigned kReach = 50;
constexpr unsigned kManifestReach = 400;
// A definition this long, in terms, holds so many words by chance that each earns half.
constexpr float kLongDefinition = 600;

// The shares of weight that must be earned: of the whole, of a clause by a piece of its own, and of any clause.
constexpr float kEnough = 0.56F;
constexpr float kSettlesClause = 0.6F;
constexpr float kTouchesClause = 0.25F;
// Weights, where a rare word has 1: the least that can be evidence, and the most that an untold clause may have.
constexpr float kLeastEarned = 1.2F;
constexpr float kSlightClause = 1.6F;

using Credits = std::vector<float>;

struct Piece {
  PassageId passage = 0;
  Credits credits;
  float earned = 0;
};

void raise_to(Credits& credits, const Credits& other) {
  for (std::size_t at = 0; at < credits.size(); ++at) credits[at] = std::max(credits[at], other[at]);
}

float weight_of(const Keyword& keyword, float rarity) {
  constexpr float kByRegister[] = {0, 0.35F, 1, 1.5F, 1};
  if (keyword.repeated) return 0;
  // A figure is often the whole point, however common its digits are.
  if (keyword.form == Word::Form::number) return std::max(rarity, 0.8F);
  return kByRegister[static_cast<std::size_t>(keyword.level)] * keyword.share * (0.25F + 0.75F * rarity);
}

class Scale {
 public:
  Scale(Project& project, const Corpus& corpus, const Candidate& candidate, const Search& search,
        std::string_view own_file)
      : corpus_(corpus),
        index_(corpus.index()),
        candidate_(candidate),
        search_(search),
        own_file_(own_file),
        claims_(check_claims(project, candidate)),
        is_history_(tells_history(candidate.text)) {
    for (std::size_t at = 0; at < candidate.keywords.size(); ++at) {
      weights_.push_back(weight_of(candidate.keywords[at], search.rarity(at)));
      is_name_.push_back(candidate.is_name(candidate.keywords[at]));
    }
    for (const Name& name : candidate.names)
      for (const SymbolId id : name.symbols) definitions_.push_back(corpus.definition(id));
  }

  Evidence weigh() {
    const Credits given = credits_of_graph();
    std::vector<Piece> pieces = gather(given);
    Credits credits = given;
    std::vector<const Piece*> cited;
    if (!pieces.empty()) {
      raise_to(credits, pieces.front().credits);
      cited.push_back(&pieces.front());
    }
    for (const std::string_view clause : candidate_.clauses)
      if (const Piece* piece = settle(clause, pieces, credits)) cited.push_back(piece);

    Evidence evidence;
    evidence.derivable = suffices(credits) && !disputes_the_docs(candidate_.text);
    evidence.reasons = reasons_for(cited, pieces, given);
    evidence.figures = figures(credits);
    return evidence;
  }

 private:
  struct Tally {
    float earned = 0;
    float total = 0;

    float share() const { return total > 0 ? earned / total : 1; }
  };

  /// Naming a thing says little, so a name that is found counts for less than one that is not.
  Tally tally(const Credits& credits, std::string_view part) const {
    constexpr float kFoundName = 0.5F;
    Tally tally;
    for (std::size_t at = 0; at < weights_.size(); ++at) {
      if (!lies_in(candidate_.keywords[at].text, part)) continue;
      const float weight = weights_[at] * (is_name_[at] && credits[at] > 0 && claims_.empty() ? kFoundName : 1);
      tally.total += weight;
      tally.earned += weight * credits[at];
    }
    return tally;
  }

  /// What the checked claims account for, and the words in the definitions that the candidate points to.
  Credits credits_of_graph() const {
    Credits credits(weights_.size());
    for (std::size_t at = 0; at < credits.size(); ++at) {
      const Keyword& keyword = candidate_.keywords[at];
      const bool is_literal = keyword.is_code() || keyword.form == Word::Form::number || is_name_[at];
      for (const PassageRange definition : definitions_) {
        const float worth = is_literal ? 1 : kNearby * kLongDefinition / (kLongDefinition + length_of(definition));
        credits[at] = std::max(credits[at], worth * search_.strength(at, definition));
      }
      for (const Claim& claim : claims_)
        for (const std::string_view words : claim.words)
          if (lies_in(keyword.text, words)) credits[at] = 1;
    }
    return credits;
  }

  float length_of(PassageRange range) const {
    float length = 0;
    for (PassageId id = range.first; id < range.end; ++id) length += static_cast<float>(index_.shape(id).length);
    return length;
  }

  PassageRange surroundings(PassageId passage) const {
    const unsigned reach = index_.shape(passage).genre == Genre::manifest ? kManifestReach : kReach;
    PassageRange range{passage, passage + 1};
    for (unsigned terms = 0; terms < reach && !index_.shape(range.first).opens;)
      terms += index_.shape(--range.first).length;
    for (unsigned terms = 0; terms < reach && range.end < index_.size() && !index_.shape(range.end).opens;)
      terms += index_.shape(range.end++).length;
    return range;
  }

  /// How far the words of a passage can be taken for a statement.
  float trust_in(PassageId passage) const {
    const Genre genre = index_.shape(passage).genre;
    if (genre == Genre::commit) return is_history_ ? 1 : 0.9F;
    if (purpose_of(corpus_.path(passage)) == Purpose::test) return genre == Genre::code ? 0.75F : 0.9F;
    return 1;
  }

  Piece piece_of(PassageId passage, const Credits& given) const {
    Piece piece{passage, Credits(weights_.size())};
    const PassageRange around = surroundings(passage);
    const float trust = trust_in(passage);
    const std::string_view path = corpus_.path(passage);
    for (std::size_t at = 0; at < weights_.size(); ++at)
      piece.credits[at] =
          trust * std::max(search_.strength(at, {passage, passage + 1}), kNearby * search_.strength(at, around));
    for (const Name& name : candidate_.names) {
      if (std::find(name.files.begin(), name.files.end(), path) == name.files.end()) continue;
      for (std::size_t at = 0; at < weights_.size(); ++at)
        if (lies_in(candidate_.keywords[at].text, name.text)) piece.credits[at] = 1;
    }
    // Half by what it tells alone, half by what it adds to the graph.
    Credits joined = given;
    raise_to(joined, piece.credits);
    piece.earned = (tally(piece.credits, candidate_.text).earned + tally(joined, candidate_.text).earned) / 2;
    return piece;
  }

  /// The best hits of each genre, and of the named definitions, the most telling first.
  std::vector<Piece> gather(const Credits& given) const {
    std::map<int, std::vector<Hit>> groups;
    for (const Hit& hit : search_.hits()) {
      const auto holds = [&](PassageRange range) { return hit.passage >= range.first && hit.passage < range.end; };
      const bool named = std::any_of(definitions_.begin(), definitions_.end(), holds);
      groups[named ? -1 : static_cast<int>(index_.shape(hit.passage).genre)].push_back(hit);
    }
    std::vector<Piece> pieces;
    for (auto& [genre, hits] : groups) {
      keep_best(hits, kHitsPerGenre);
      for (const Hit& hit : hits)
        if (own_file_.empty() || corpus_.path(hit.passage) != own_file_) pieces.push_back(piece_of(hit.passage, given));
    }
    std::stable_sort(pieces.begin(), pieces.end(), [](const Piece& a, const Piece& b) { return a.earned > b.earned; });
    return pieces;
  }

  /// Lets one more piece speak for the clause alone, if it tells that clause by itself.
  const Piece* settle(std::string_view clause, const std::vector<Piece>& pieces, Credits& credits) const {
    const Piece* best = nullptr;
    Tally most = tally(credits, clause);
    if (most.share() >= kSettlesClause) return nullptr;
    for (const Piece& piece : pieces) {
      const Tally told = tally(piece.credits, clause);
      if (told.share() >= kSettlesClause && told.earned >= kLeastEarned && told.share() > most.share())
        std::tie(best, most) = std::pair(&piece, told);
    }
    for (std::size_t at = 0; best != nullptr && at < credits.size(); ++at)
      if (lies_in(candidate_.keywords[at].text, clause)) credits[at] = std::max(credits[at], best->credits[at]);
    return best;
  }

  bool suffices(const Credits& credits) const {
    const Tally whole = tally(credits, candidate_.text);
    if (whole.earned < kLeastEarned || whole.share() < kEnough) return false;
    for (std::size_t at = 0; at < credits.size(); ++at)
      if (candidate_.keywords[at].level == Register::beyond && weights_[at] > 0 && credits[at] == 0) return false;
    return std::all_of(candidate_.clauses.begin(), candidate_.clauses.end(), [&](std::string_view clause) {
      const Tally told = tally(credits, clause);
      return told.total <= kSlightClause || told.share() >= kTouchesClause;
    });
  }

  /// From the line of the passage that holds most of the candidate.
  Reason quote(PassageId passage) const {
    constexpr Ground kGrounds[] = {Ground::structure, Ground::comment, Ground::docs, Ground::manifest, Ground::history};
    constexpr std::string_view kMessages[] = {"the code shows it", "a comment says it", "the docs say it",
                                              "a manifest or build file says it", "a commit message says it"};
    const auto genre = static_cast<std::size_t>(index_.shape(passage).genre);
    const Excerpt excerpt = corpus_.excerpt(passage);
    const std::vector<std::string_view> lines = lines_of(excerpt.text);
    std::size_t first = 0;
    float most = 0;
    for (std::size_t line = 0; line < lines.size() && excerpt.text.size() > kQuoteBytes; ++line) {
      const std::vector<Term> terms = sorted_terms(lines[line]);
      float held = 0;
      for (std::size_t at = 0; at < weights_.size(); ++at)
        held += weights_[at] * strength_in(candidate_.keywords[at], terms);
      if (held > most) std::tie(first, most) = std::pair(line, held);
    }
    const std::string_view rest =
        lines.empty() ? "" : std::string_view(lines[first].data(), excerpt.text.data() + excerpt.text.size());
    const std::uint32_t line = excerpt.file.empty() ? 0 : excerpt.line + static_cast<std::uint32_t>(first);
    return {kGrounds[genre],
            excerpt.file,
            line,
            excerpt.commit,
            one_line(rest, kQuoteBytes),
            std::string(kMessages[genre])};
  }

  /// The claims, the pieces that the verdict rests on, and then the next best from other files.
  std::vector<Reason> reasons_for(std::vector<const Piece*> cited, const std::vector<Piece>& pieces,
                                  const Credits& given) const {
    constexpr float kNearlyAsGood = 0.7F;
    std::vector<Reason> reasons;
    for (const Claim& claim : claims_) {
      const auto same = [&](const Reason& other) { return other.message == claim.reason.message; };
      if (std::none_of(reasons.begin(), reasons.end(), same)) reasons.push_back(claim.reason);
    }
    std::stable_partition(reasons.begin(), reasons.end(),
                          [](const Reason& reason) { return reason.ground == Ground::contradicted; });
    // Claims that tell only a part of the candidate make room for the passage that tells the rest.
    if (tally(given, candidate_.text).share() < kEnough && reasons.size() > 1) reasons.resize(1);

    std::set<std::string_view> files;
    for (const Piece* piece : cited) files.insert(corpus_.path(piece->passage));
    for (const Piece& piece : pieces)
      if (piece.earned >= kNearlyAsGood * pieces.front().earned && files.insert(corpus_.path(piece.passage)).second)
        cited.push_back(&piece);
    for (const Piece* piece : cited)
      if (reasons.size() < kMostReasons) reasons.push_back(quote(piece->passage));
    return reasons;
  }

  std::string figures(const Credits& credits) const {
    const Tally whole = tally(credits, candidate_.text);
    std::string text =
        fmt::format("the repository tells {:.2f} of it, with a weight of {:.1f}", whole.share(), whole.earned);
    for (const std::string_view clause : candidate_.clauses) {
      text += fmt::format("\n  {:.2f} of", tally(credits, clause).share());
      for (std::size_t at = 0; at < credits.size(); ++at)
        if (const std::string_view word = candidate_.keywords[at].text; weights_[at] > 0 && lies_in(word, clause))
          text += fmt::format(" {}={:.1f}/{:.1f}", word, credits[at] * weights_[at], weights_[at]);
    }
    return text;
  }

  const Corpus& corpus_;
  const TextIndex& index_;
  const Candidate& candidate_;
  const Search& search_;
  std::string_view own_file_;
  std::vector<Claim> claims_;
  bool is_history_;
  std::vector<float> weights_;
  std::vector<bool> is_name_;
  std::vector<PassageRange> definitions_;
};

}  // namespace

Evidence weigh_evidence(Project& project, const Corpus& corpus, const Candidate& candidate, const Search& search,
                        std::string_view own_file) {
  return Scale(project, corpus, candidate, search, own_file).weigh();
}

}  // namespace pmm::gate
