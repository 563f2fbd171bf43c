// Each keyword has a weight, and a piece of evidence gives it a credit from 0 to 1. The candidate is derivable when
// one piece, helped by the graph and by pieces that tell a whole clause, earns most of the weight and leaves no clause
// untold. Words found in unrelated places never add up: in a large repository every word is somewhere.
#include "memory/cold_test/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "memory/cold_test/claims.hpp"
#include "memory/cold_test/wording.hpp"
#include "query/purpose.hpp"
#include "support/text.hpp"

namespace pmm::cold {

using namespace search;

namespace {

constexpr std::size_t kHitsPerGenre = 30;
constexpr std::size_t kMostReasons = 4;

// Credit for a word that is not in the passage but close by, and how far that reaches, in terms on each side.
constexpr float kNearby = 0.65F;
constexpr unsigned kReach = 30;
constexpr unsigned kManifestReach = 400;
// A definition this long, in terms, holds so many words by chance that each earns half.
constexpr float kLongDefinition = 300;
// What is left of the credit of a passage that is not about the things that the candidate names.
constexpr float kOffSubject = 0.6F;

// How far the words of a passage count, where that is not fully.
constexpr float kTrustInCommit = 0.85F;  // Unless the candidate tells of the past.
constexpr float kTrustInTestCode = 0.75F;
constexpr float kTrustInSideWork = 0.9F;  // The comments of tests, and examples and scripts.
constexpr float kTrustInCodeForLesson = 0.85F;

// What follows from a description adds less to it than another statement would.
constexpr float kConsequence = 0.6F;

// The shares of weight that must be earned. Of the whole, by its wording:
constexpr float kEnough = 0.5F;
constexpr float kEnoughForInsider = 0.64F;
constexpr float kEnoughForLesson = 0.7F;
constexpr float kEnoughIfTerse = 0.44F;  // A manifest or a commit says things in fewer words than a sentence.
// Of each clause, unless it is slight:
constexpr float kTouchesClause = 0.2F;
constexpr float kTouchesContrast = 0.4F;
// Of a clause, for a second piece to speak for it, from anywhere or from within so many passages of the first:
constexpr float kSettlesClause = 0.75F;
constexpr float kSettlesClauseNearby = 0.55F;
constexpr PassageId kNearbyPassages = 12;

// Weights, where a rare word has 1.
constexpr float kLeastEarned = 1;
constexpr float kLeastEarnedFarOff = 1.5F;
constexpr float kLeastForNumber = 0.7F;
constexpr float kLeastForWord = 0.1F;
constexpr float kSlightClause = 1;
constexpr float kSlightRest = 1.3F;

using Credits = std::vector<float>;

struct Piece {
  PassageId passage = 0;
  Credits credits;
  float earned = 0;
};

float weight_of(const Keyword& keyword, float rarity) {
  constexpr float kByRegister[] = {0, 0.35F, 0.5F, 1, 1.5F, 1.5F, 1};
  if (keyword.repeated) return 0;
  // A figure is often the whole point, however common its digits are.
  if (keyword.form == Word::Form::number) return std::max(rarity, kLeastForNumber);
  return kByRegister[static_cast<std::size_t>(keyword.level)] * keyword.share * std::lerp(kLeastForWord, 1.0F, rarity);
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
        is_history_(tells_history(candidate.text)),
        is_lesson_(states_lesson(candidate.text)) {
    for (std::size_t at = 0; at < candidate.keywords.size(); ++at) {
      const Keyword& keyword = candidate.keywords[at];
      const auto concludes = [&](const Clause& clause) {
        return clause.link == Clause::Link::consequence && lies_in(keyword.text, clause.text);
      };
      const bool follows = !is_lesson_ && std::ranges::any_of(candidate.clauses, concludes);
      weights_.push_back(weight_of(keyword, search.rarity(at)) * (follows ? kConsequence : 1));
      is_name_.push_back(candidate.is_name(keyword));
      claimed_.push_back(
          std::ranges::any_of(claims_, [&](const Claim& claim) { return claim.covers(keyword.text); }) ? 1 : 0);
    }
    for (const Name& name : candidate.names)
      for (const SymbolId id : name.symbols) definitions_.push_back(corpus.definition(id));
  }

  Evidence weigh() {
    const std::vector<Piece> pieces = gather();
    Credits credits = claimed_;
    std::vector<const Piece*> cited;
    if (!pieces.empty()) {
      add(pieces.front(), candidate_.text, credits);
      cited.push_back(&pieces.front());
    }
    for (const Clause& clause : candidate_.clauses) {
      if (const Piece* piece = settle(clause.text, pieces, credits)) {
        add(*piece, clause.text, credits);
        cited.push_back(piece);
      }
    }
    const Genre genre = pieces.empty() ? Genre::code : index_.shape(pieces.front().passage).genre;
    return {suffices(credits, genre == Genre::manifest || (genre == Genre::commit && is_history_)),
            reasons_for(cited, pieces), figures(credits)};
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
      const float earned = weights_[at] * credits[at];
      const float counted = is_name_[at] && claimed_[at] == 0 ? earned * kFoundName : earned;
      tally.earned += counted;
      tally.total += counted + weights_[at] - earned;
    }
    return tally;
  }

  void add(const Piece& piece, std::string_view part, Credits& credits) const {
    for (std::size_t at = 0; at < credits.size(); ++at)
      if (lies_in(candidate_.keywords[at].text, part)) credits[at] = std::max(credits[at], piece.credits[at]);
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

  /// The smallest definition that the candidate names and that holds the passage.
  std::optional<PassageRange> definition_around(PassageId passage) const {
    std::optional<PassageRange> smallest;
    for (const PassageRange range : definitions_)
      if (passage >= range.first && passage < range.end &&
          (!smallest || range.end - range.first < smallest->end - smallest->first))
        smallest = range;
    return smallest;
  }

  /// How far the words of a passage can be taken for a statement about the project.
  float trust_in(PassageId passage) const {
    const Genre genre = index_.shape(passage).genre;
    if (genre == Genre::commit) return is_history_ ? 1 : kTrustInCommit;
    const Purpose purpose = purpose_of(corpus_.path(passage));
    if (purpose == Purpose::test) return genre == Genre::code ? kTrustInTestCode : kTrustInSideWork;
    if (genre == Genre::code && is_lesson_) return kTrustInCodeForLesson;
    return purpose == Purpose::auxiliary && genre != Genre::docs ? kTrustInSideWork : 1;
  }

  /// Whether the credits cover most of what the candidate names.
  bool is_on_subject(const Credits& credits) const {
    constexpr float kFound = 0.7F;
    float balance = 0;
    for (const Name& name : candidate_.names)
      for (std::size_t at = 0; name.is_marked && at < credits.size(); ++at)
        if (lies_in(candidate_.keywords[at].text, name.text))
          balance += credits[at] >= kFound ? weights_[at] : -weights_[at];
    return balance >= 0;
  }

  Piece piece_of(PassageId passage) const {
    Piece piece{passage, Credits(weights_.size())};
    const PassageRange around = surroundings(passage);
    const std::optional<PassageRange> definition = definition_around(passage);
    const float in_definition = definition ? kLongDefinition / (kLongDefinition + length_of(*definition)) : 0;
    const float trust = trust_in(passage);
    for (std::size_t at = 0; at < weights_.size(); ++at) {
      const Keyword& keyword = candidate_.keywords[at];
      const bool is_literal = keyword.is_code() || keyword.form == Word::Form::number || is_name_[at];
      float credit = std::max(search_.strength(at, {passage, passage + 1}),
                              (is_name_[at] ? 1 : kNearby) * search_.strength(at, around));
      if (definition) credit = std::max(credit, (is_literal ? 1 : in_definition) * search_.strength(at, *definition));
      piece.credits[at] = trust * credit;
    }
    for (const Name& name : candidate_.names)
      if (std::ranges::contains(name.files, corpus_.path(passage)))
        add({passage, Credits(weights_.size(), 1)}, name.text, piece.credits);
    if (!is_on_subject(piece.credits))
      for (float& credit : piece.credits) credit *= kOffSubject;
    // Mostly by what it adds to the claims.
    constexpr float kJoinedShare = 0.7F;
    Credits joined = claimed_;
    add(piece, candidate_.text, joined);
    piece.earned =
        std::lerp(tally(piece.credits, candidate_.text).earned, tally(joined, candidate_.text).earned, kJoinedShare);
    return piece;
  }

  /// The best hits of each genre, and of the named definitions, the most telling first.
  std::vector<Piece> gather() const {
    constexpr int kNamedDefinitions = -1;
    std::map<int, std::vector<Hit>> groups;
    for (const Hit& hit : search_.hits())
      groups[definition_around(hit.passage) ? kNamedDefinitions : static_cast<int>(index_.shape(hit.passage).genre)]
          .push_back(hit);
    std::vector<Piece> pieces;
    for (auto& [genre, hits] : groups) {
      keep_best(hits, kHitsPerGenre);
      for (const Hit& hit : hits)
        if (own_file_.empty() || corpus_.path(hit.passage) != own_file_) pieces.push_back(piece_of(hit.passage));
    }
    std::ranges::stable_sort(pieces, [](const Piece& a, const Piece& b) { return a.earned > b.earned; });
    return pieces;
  }

  /// One more piece may speak for a clause that it tells by itself. From the same file, it need tell less.
  const Piece* settle(std::string_view clause, const std::vector<Piece>& pieces, const Credits& credits) const {
    const Piece* best = nullptr;
    float most = tally(credits, clause).share();
    if (most >= kSettlesClause) return nullptr;
    for (const Piece& piece : pieces) {
      const Tally told = tally(piece.credits, clause);
      const bool nearby =
          index_.source_of(piece.passage) == index_.source_of(pieces.front().passage) &&
          std::max(piece.passage, pieces.front().passage) - std::min(piece.passage, pieces.front().passage) <=
              kNearbyPassages;
      const bool enough = nearby ? told.share() >= kSettlesClauseNearby && told.earned >= kLeastEarned
                                 : told.share() >= kSettlesClause && told.earned >= kLeastEarnedFarOff;
      if (enough && told.share() > most) std::tie(best, most) = std::pair(&piece, told.share());
    }
    return best;
  }

  bool suffices(const Credits& credits, bool is_terse) const {
    if (disputes_the_docs(candidate_.text)) return false;
    for (std::size_t at = 0; at < credits.size(); ++at)
      if (is_beyond(candidate_.keywords[at].level) && weights_[at] > 0 && credits[at] == 0) return false;
    const auto is_told = [&](const Clause& clause) {
      const Tally told = tally(credits, clause.text);
      if (clause.link == Clause::Link::contrast) return told.share() >= kTouchesContrast;
      return told.total <= kSlightClause || told.share() >= kTouchesClause;
    };
    if (!std::ranges::all_of(candidate_.clauses, is_told)) return false;

    // The claims are settled, and vouch for nothing but themselves.
    Tally rest = tally(credits, candidate_.text);
    const float claimed = tally(claimed_, candidate_.text).earned;
    rest = {rest.earned - claimed, rest.total - claimed};
    if (!claims_.empty() && rest.total - rest.earned <= kSlightRest) return true;
    const float enough = is_lesson_                      ? kEnoughForLesson
                         : speaks_as_insider(candidate_) ? kEnoughForInsider
                         : is_terse                      ? kEnoughIfTerse
                                                         : kEnough;
    // A few common words meet by chance.
    return rest.share() >= enough && rest.earned * rest.share() >= kLeastEarned;
  }

  /// From the line of the passage that holds most of the candidate.
  Reason quote(PassageId passage) const {
    constexpr Ground kGrounds[] = {Ground::structure, Ground::comment, Ground::docs, Ground::manifest, Ground::history};
    constexpr std::string_view kMessages[] = {"the code shows it", "a comment says it", "the docs say it",
                                              "a manifest or build file says it", "a commit message says it"};
    const auto genre = static_cast<std::size_t>(index_.shape(passage).genre);
    const Excerpt excerpt = corpus_.excerpt(passage);
    const std::vector<std::string_view> lines = lines_of(excerpt.text);
    const bool by_line = kGrounds[genre] == Ground::structure || kGrounds[genre] == Ground::manifest;
    std::size_t first = 0;
    float most = 0;
    for (std::size_t line = 0; line < lines.size() && (by_line || excerpt.text.size() > kQuoteBytes); ++line) {
      const std::vector<Term> terms = sorted_terms(lines[line]);
      float held = 0;
      for (std::size_t at = 0; at < weights_.size(); ++at)
        held += weights_[at] * strength_in(candidate_.keywords[at], terms);
      if (held > most) std::tie(first, most) = std::pair(line, held);
    }
    const std::string_view rest =
        lines.empty() ? ""
        : by_line     ? lines[first]
                      : std::string_view(lines[first].data(), excerpt.text.data() + excerpt.text.size());
    const std::uint32_t line = excerpt.file.empty() ? 0 : excerpt.line + static_cast<std::uint32_t>(first);
    return {kGrounds[genre],
            excerpt.file,
            line,
            excerpt.commit,
            one_line(rest, kQuoteBytes),
            std::string(kMessages[genre])};
  }

  /// The claims, the pieces that the verdict rests on, and then the next best from other files.
  std::vector<Reason> reasons_for(std::vector<const Piece*> cited, const std::vector<Piece>& pieces) const {
    constexpr float kNearlyAsGood = 0.8F;
    std::vector<Reason> reasons;
    for (const Claim& claim : claims_) {
      const auto same = [&](const Reason& other) { return other.message == claim.reason.message; };
      if (std::ranges::none_of(reasons, same)) reasons.push_back(claim.reason);
    }
    std::stable_partition(reasons.begin(), reasons.end(),
                          [](const Reason& reason) { return reason.ground == Ground::contradicted; });
    // Claims that tell only a part of the candidate make room for the passage that tells the rest.
    const Tally claimed = tally(claimed_, candidate_.text);
    if (!reasons.empty() && claimed.total - claimed.earned < kSlightClause / 2) return reasons;
    if (claimed.share() < kEnough && reasons.size() > 1) reasons.resize(1);

    std::set<std::string_view> files;
    for (const Piece* piece : cited) files.insert(corpus_.path(piece->passage));
    for (const Piece& piece : pieces)
      if (piece.earned >= kNearlyAsGood * pieces.front().earned && files.insert(corpus_.path(piece.passage)).second)
        cited.push_back(&piece);
    for (auto piece = cited.begin(); piece != cited.end() && reasons.size() < kMostReasons; ++piece) {
      Reason reason = quote((*piece)->passage);
      const auto same = [&](const Reason& other) {
        return other.file == reason.file && other.line == reason.line && other.commit == reason.commit;
      };
      if (std::ranges::none_of(reasons, same)) reasons.push_back(std::move(reason));
    }
    return reasons;
  }

  std::string figures(const Credits& credits) const {
    const Tally whole = tally(credits, candidate_.text);
    std::string text =
        formatted("the repository tells {:.2f} of it, with a weight of {:.1f}", whole.share(), whole.earned);
    for (const auto& [clause, link] : candidate_.clauses) {
      text += formatted("\n  {:.2f} of", tally(credits, clause).share());
      for (std::size_t at = 0; at < credits.size(); ++at)
        if (const std::string_view word = candidate_.keywords[at].text; weights_[at] > 0 && lies_in(word, clause))
          text += formatted(" {}={:.1f}/{:.1f}", word, credits[at] * weights_[at], weights_[at]);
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
  bool is_lesson_;
  std::vector<float> weights_;
  std::vector<bool> is_name_;
  Credits claimed_;  ///< What the claims account for.
  std::vector<PassageRange> definitions_;
};

}  // namespace

Evidence weigh_evidence(Project& project, const Corpus& corpus, const Candidate& candidate, const Search& search,
                        std::string_view own_file) {
  return Scale(project, corpus, candidate, search, own_file).weigh();
}

}  // namespace pmm::cold
