// A path that is not there is stale only if the repository once had it.
#include "engine/spelling.hpp"
#include "grammars/source.hpp"
#include "memory/anchors/reconcile.hpp"
#include "query/purpose.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

using Setting = Mention::Setting;
using Tie = Link::Tie;

Claim claim_of(const Mention& mention, bool exact) {
  const std::string_view path = mention.path;
  const bool nested = contains(path.substr(1), "/");
  const bool is_file = has_file_extension(path);
  if (mention.setting == Setting::tree || mention.setting == Setting::link || mention.setting == Setting::import)
    return exact ? Claim::firm : is_file && mention.setting == Setting::tree ? Claim::likely : Claim::none;
  if (!is_file && !mention.is(Mention::folder)) {
    const bool named_like_file = name_of(path).starts_with('.') || (starts_capital(path) && path.ends_with("file"));
    if (mention.setting == Setting::code && !path.starts_with('/') && (nested || named_like_file))
      return exact && nested ? Claim::firm : Claim::likely;
    return exact && (nested || path.starts_with("./")) ? Claim::faint : Claim::none;
  }
  if (nested) return exact || is_file ? Claim::firm : Claim::likely;
  if (mention.setting != Setting::code && (!is_file || (starts_capital(path) && path.ends_with(".js"))))
    return Claim::none;
  // Programs make these as they run, whether or not one was ever committed.
  if (is_one_of(path, {"build", "cache", "coverage", "data", "dist", "logs", "out", "output", "target", "temp", "tmp",
                       "uploads"}))
    return Claim::none;
  if (!is_file) return exact ? Claim::likely : Claim::faint;
  return !language_of(path).empty() || (exact && path.ends_with(".md")) ? Claim::firm : Claim::likely;
}

struct Gone {
  Place place;
  Fate fate;
  bool exact = false;
};

std::optional<Gone> find_gone(History& history, const Verdict& verdict) {
  const Mention& mention = *verdict.mention;
  const auto fits = [&](const Place& place) { return place.is_folder || !mention.is(Mention::folder); };
  for (const std::string& path : verdict.linker->exact_paths(mention))
    for (const Place& place : history.ending_in(path))
      if (place.path == path && fits(place))
        if (const std::optional<Fate> fate = fate_of_path(history, place)) return Gone{place, *fate, true};

  const std::string_view tail = tail_of(mention);
  if (tail.empty() || verdict.link.tie != Tie::none || claim_of(mention, false) == Claim::none) return std::nullopt;
  std::vector<Place> places = history.ending_in(tail);
  std::erase_if(places, [&](const Place& place) { return !fits(place) || purpose_of(place.path) == Purpose::foreign; });
  // Of a file's several former homes, the last tells when the name went.
  const auto recency = [&](const Place& place) {
    const std::vector<const Revision*> revisions = history.revisions_of(place.path);
    return std::pair(is_within(place.path, home_of(verdict.document->doc)),
                     revisions.empty() ? 0 : revisions.back()->moment);
  };
  const auto last = std::ranges::max_element(places, {}, recency);
  const std::optional<Fate> fate = last == places.end() ? std::nullopt : fate_of_path(history, *last);
  return fate ? std::optional(Gone{*last, *fate}) : std::nullopt;
}

/// An import that names no file loads nothing, whatever the history.
void judge_import(History& history, Verdict& verdict) {
  const std::optional<std::string> path = imported_path(verdict.document->doc, *verdict.mention);
  if (path && path->ends_with(".md") && verdict.document->role == DocumentRole::constitution &&
      !history.snapshot().read(*path))
    mark_stale(verdict, {.file = *path}, std::nullopt, false);
}

void judge_path(History& history, Verdict& verdict) {
  const Mention& mention = *verdict.mention;
  // A bare name that still finds its file is live, wherever the file has moved.
  if (verdict.link.tie == Tie::tail && !contains(mention.path.substr(1), "/")) return;
  std::optional<Gone> gone = find_gone(history, verdict);
  if (!gone) return judge_import(history, verdict);

  const Claim claim =
      verdict.link.tie == Tie::tail ? std::min(claim_of(mention, true), Claim::likely) : claim_of(mention, gone->exact);
  if (claim == Claim::none || (claim != Claim::firm && gone->fate.moment < verdict.written())) return;
  if (gone->fate.file.empty() && verdict.link.tie != Tie::none && !verdict.link.ambiguous && !verdict.link.symbol)
    gone->fate.file = verdict.link.file;
  mark_stale(verdict, {.file = std::string(gone->place.path)}, gone->fate, claim != Claim::faint);
}

}  // namespace

void judge_paths(History& history, std::span<Verdict> verdicts) {
  for (Verdict& verdict : verdicts) {
    const Mention& mention = *verdict.mention;
    const bool lost_its_file = mention.is(Mention::attached) && verdict.link.tie == Tie::none;
    if (!mention.path.empty() && verdict.link.tie != Tie::exact && (!mention.is(Mention::joined) || lost_its_file))
      judge_path(history, verdict);
  }
}

}  // namespace pmm::anchors
