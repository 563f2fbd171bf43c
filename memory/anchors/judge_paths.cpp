// A path that is not there is stale only if the repository once had it.
#include "engine/prose/spelling.hpp"
#include "grammars/source.hpp"
#include "memory/anchors/verdict.hpp"
#include "query/purpose.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

using Setting = Mention::Setting;
using Tie = Link::Tie;

/// Whether a former path is where the mention says, or only ends as it does.
enum class Match { exact, tail };

/// Without an extension or a final slash, it may as well be a route, a command or a word.
Claim claim_of_shapeless(const Mention& mention, Match match) {
  const std::string_view path = mention.path;
  const bool exact = match == Match::exact;
  const bool nested = path.substr(1).contains("/");
  const bool named_like_file = name_of(path).starts_with('.') || (starts_capital(path) && path.ends_with("file"));
  if (mention.setting == Setting::code && !path.starts_with('/') && (nested || named_like_file))
    return exact && nested ? Claim::firm : Claim::likely;
  return exact && (nested || path.starts_with("./")) ? Claim::faint : Claim::none;
}

Claim claim_of(const Mention& mention, Match match) {
  const std::string_view path = mention.path;
  const bool exact = match == Match::exact;
  const bool is_file = has_file_extension(path);
  if (mention.setting == Setting::tree || mention.setting == Setting::link || mention.setting == Setting::import)
    return exact ? Claim::firm : is_file && mention.setting == Setting::tree ? Claim::likely : Claim::none;
  if (!is_file && !mention.is(Mention::folder)) return claim_of_shapeless(mention, match);
  if (path.substr(1).contains("/")) return exact || is_file ? Claim::firm : Claim::likely;

  const bool is_product_name = starts_capital(path) && path.ends_with(".js");
  if (mention.setting != Setting::code && (!is_file || is_product_name)) return Claim::none;
  // Programs make these as they run, whether or not one was ever committed.
  if (is_one_of(path, {"build", "cache", "coverage", "data", "dist", "logs", "out", "output", "target", "temp", "tmp",
                       "uploads"}))
    return Claim::none;
  if (!is_file) return exact ? Claim::likely : Claim::faint;
  // Any folder may have one of these.
  if (is_one_of(stem_of(path), {"index", "main", "mod", "__init__"})) return Claim::likely;
  const bool is_the_document = exact && path.ends_with(".md") && mention.setting == Setting::code;
  return !language_of(path).empty() || is_the_document ? Claim::firm : Claim::likely;
}

struct Gone {
  Place place;
  Fate fate;
  Match match = Match::tail;
};

bool is_bare(const Mention& mention) { return !mention.path.substr(1).contains("/"); }

std::optional<Gone> gone_from(History& history, const Mention& mention, std::span<const std::string> paths) {
  for (const std::string& path : paths)
    for (const Place& place : history.places().ending_in(path))
      if (place.path == path && fits(mention, place))
        if (const std::optional<Fate> fate = fate_of_path(history, place)) return Gone{place, *fate, Match::exact};
  return std::nullopt;
}

/// Of several former homes, the last tells when the name went.
std::optional<Gone> gone_by_tail(History& history, const Verdict& verdict) {
  const Mention& mention = *verdict.mention;
  if (tail_of(mention).empty()) return std::nullopt;
  const Place* last = nullptr;
  std::pair<bool, Moment> best;
  const std::vector<Place> places = history.places().ending_in(tail_of(mention));
  for (const Place& place : places) {
    if (!fits(mention, place) || purpose_of(place.path) == Purpose::foreign) continue;
    const std::pair own(is_within(place.path, home_of(verdict.document->doc)), history.last_change(place));
    if (last == nullptr || own > best) std::tie(last, best) = std::pair(&place, own);
  }
  const std::optional<Fate> fate = last == nullptr ? std::nullopt : fate_of_path(history, *last);
  return fate ? std::optional(Gone{*last, *fate, Match::tail}) : std::nullopt;
}

std::optional<Gone> find_gone(History& history, const Verdict& verdict) {
  const Mention& mention = *verdict.mention;
  std::optional<Gone> exact = gone_from(history, mention, verdict.linker->exact_paths(mention));
  if (verdict.link.exists() || claim_of(mention, Match::tail) == Claim::none || (exact && !is_bare(mention)))
    return exact;
  std::optional<Gone> tail = gone_by_tail(history, verdict);
  if (!exact) return tail;
  // A bare name held for as long as it found a file anywhere.
  return tail && tail->fate.moment > exact->fate.moment ? Gone{tail->place, tail->fate, Match::exact} : exact;
}

/// An import that names no file loads nothing, whatever the history.
void judge_import(History& history, Verdict& verdict) {
  const std::optional<std::string> path = imported_path(verdict.document->doc, *verdict.mention);
  if (path && path->ends_with(".md") && verdict.document->role == DocumentRole::constitution &&
      !history.snapshot().read(*path))
    verdict.mark_stale({.file = *path}, std::nullopt, Claim::faint);
}

void judge_path(History& history, Verdict& verdict) {
  const Mention& mention = *verdict.mention;
  // A bare name that still finds its file is live, wherever the file has moved.
  if (verdict.link.tie == Tie::tail && is_bare(mention)) return;
  std::optional<Gone> gone = find_gone(history, verdict);
  if (!gone) return judge_import(history, verdict);

  const Claim claim = verdict.link.tie == Tie::tail ? std::min(claim_of(mention, Match::exact), Claim::likely)
                                                    : claim_of(mention, gone->match);
  if (claim == Claim::none || (claim != Claim::firm && gone->fate.moment < verdict.written())) return;
  if (gone->fate.file.empty() && verdict.link.exists() && !verdict.link.ambiguous && !verdict.link.symbol)
    gone->fate.file = verdict.link.file;
  verdict.mark_stale({.file = std::string(gone->place.path)}, gone->fate, claim);
}

/// What a tree's entry named when it was drawn, if that has gone since and the entry is now tied to something else.
std::optional<Gone> left_behind(History& history, const Verdict& entry) {
  const Mention& mention = *entry.mention;
  const std::vector<std::string> paths = exact_paths(history.snapshot().project(), entry.document->doc, mention);
  if (std::ranges::contains(paths, entry.link.file)) return std::nullopt;
  std::optional<Gone> gone = gone_from(history, mention, paths);
  if (!gone && !ends_with_path(entry.link.file, mention.path)) gone = gone_by_tail(history, entry);
  return gone && gone->fate.moment > entry.written() ? gone : std::nullopt;
}

/// The linker places a tree wherever most of its entries are today, under any name. If most of those have moved there
/// since, it is their old home that the tree shows.
void judge_whole_tree(History& history, std::span<Verdict> entries) {
  std::vector<std::pair<Verdict*, Gone>> moved;
  std::size_t placed = 0;
  for (Verdict& entry : entries) {
    if (entry.link.tie != Tie::exact) continue;
    ++placed;
    if (const std::optional<Gone> gone = left_behind(history, entry)) moved.emplace_back(&entry, *gone);
  }
  if (2 * moved.size() <= placed) return;
  for (auto& [entry, gone] : moved) {
    if (gone.fate.file.empty()) gone.fate.file = entry->link.file;
    entry->mark_stale({.file = std::string(gone.place.path)}, gone.fate, Claim::likely);
  }
}

}  // namespace

void judge_paths(History& history, std::span<Verdict> verdicts) {
  for (auto first = verdicts.begin(), end = first; first != verdicts.end(); first = end) {
    end = std::find_if(first, verdicts.end(), [&](const Verdict& other) {
      return other.document != first->document || other.mention->block != first->mention->block;
    });
    if (first->mention->setting == Setting::tree) judge_whole_tree(history, {first, end});
  }
  for (Verdict& verdict : verdicts) {
    const Mention& mention = *verdict.mention;
    const bool lost_its_file = mention.is(Mention::attached) && !verdict.link.exists();
    if (!mention.path.empty() && !verdict.stale && verdict.link.tie != Tie::exact &&
        (!mention.is(Mention::joined) || lost_its_file))
      judge_path(history, verdict);
  }
}

}  // namespace pmm::anchors
