// An anchor that holds has `changed` if its symbol's code is not what the note was written or confirmed for.
#include <map>

#include "engine/prose/spelling.hpp"
#include "memory/anchors/baselines.hpp"
#include "memory/anchors/history/parsed_source.hpp"
#include "memory/anchors/verdict.hpp"
#include "memory/notes/places.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

/// A note that git does not know may describe work that was committed only later that day.
constexpr std::int64_t kGraceSeconds = kSecondsInADay;

/// When the committed code was what the note describes; `now` if git cannot tell.
Moment moment_of_writing(const History& history, const Verdict& verdict, Moment note_edited) {
  const std::optional<std::int64_t> saved = verdict.authorship->saved;
  if (!saved) return note_edited;
  const std::vector<const Revision*> revisions = history.revisions_of(verdict.link.file);
  const auto is_later = [&](const Revision* revision) {
    return revision->moment < history.now() && history.commits()[revision->moment].time > *saved + kGraceSeconds;
  };
  return std::ranges::any_of(revisions, is_later) ? history.moment_before(*saved + kGraceSeconds) : history.now();
}

/// Where a symbol that is now in `file` may have been at a moment: there, in a file that was deleted as this one was
/// added, or failing those in this one's first version.
std::vector<Version> versions_at(const History& history, const std::string& file, Moment moment) {
  constexpr std::size_t kMaxDeleted = 3;
  const std::vector<const Revision*> revisions = history.revisions_of(file);
  if (revisions.empty() || revisions[0]->moment <= moment) return {history.as_of(file, moment)};
  std::vector<std::string_view> deleted;
  for (const Revision& revision : history.revisions_at(revisions[0]->moment))
    if (revision.action == 'D' && language_of(history.path(revision)) == language_of(file))
      deleted.push_back(history.path(revision));
  std::stable_partition(deleted.begin(), deleted.end(),
                        [&](std::string_view path) { return name_of(path) == name_of(file); });
  std::vector<Version> versions;
  for (std::size_t at = 0; at < std::min(deleted.size(), kMaxDeleted); ++at)
    versions.push_back(history.as_of(deleted[at], moment));
  if (revisions[0]->moment < history.now()) versions.push_back(history.as_of(file, revisions[0]->moment));
  return versions;
}

struct Question {
  Verdict* verdict;
  std::vector<Version> versions;
};

/// Gives each verdict the fingerprint from the first of its versions that has the symbol.
void take_baselines_from_history(const History& history, std::span<const Question> questions) {
  const auto key = [](const Version& version, std::string_view qualified) {
    return "b" + pack(combine(hash_of(version.object), hash_of(qualified)));
  };
  std::map<std::string_view, std::size_t> places;
  std::vector<Version> unread;
  std::vector<Names> wanted;
  for (const Question& question : questions) {
    const std::string qualified = question.verdict->anchor().symbol;
    for (const Version& version : question.versions) {
      if (history.cache().get(key(version, qualified))) continue;
      const auto [place, is_new] = places.try_emplace(version.object, unread.size());
      if (is_new) unread.push_back(version);
      wanted.resize(unread.size());
      wanted[place->second].insert(qualified);
    }
  }
  history.read_each(unread, [&](std::size_t at, std::string_view text) {
    const ParsedSource source(unread[at].path, text);
    for (const std::string& qualified : wanted[at]) {
      const Hash code = source.fingerprint(qualified);
      history.cache().put(key(unread[at], qualified), pack(code));
      if (code != 0) remember_text(history.snapshot().project(), code, source.text(qualified));
    }
  });
  for (std::size_t at = 0; at < unread.size(); ++at)
    for (const std::string& qualified : wanted[at])
      if (!history.cache().get(key(unread[at], qualified)))
        history.cache().put(key(unread[at], qualified), pack(Hash{0}));
  for (const Question& question : questions)
    for (const Version& version : question.versions)
      if (const auto code = history.cache().get(key(version, question.verdict->anchor().symbol));
          code && question.verdict->baseline == 0)
        question.verdict->baseline = unpack<Hash>(*code);
}

}  // namespace

void judge_changes(History& history, std::span<Verdict> verdicts) {
  std::vector<Verdict*> watched;
  std::vector<Defined> symbols;
  for (Verdict& verdict : verdicts) {
    if (verdict.stale || !verdict.link.symbol || !verdict.link.is_watched() || verdict.passage->history) continue;
    watched.push_back(&verdict);
    symbols.push_back(*verdict.link.symbol);
  }
  if (watched.empty()) return;
  const std::vector<Hash> codes = fingerprints_of(history.snapshot(), symbols);
  const Baselines baselines = Baselines::read(history.snapshot());

  std::vector<Question> questions;
  Moment note_edited = 0;
  for (std::size_t at = 0; at < watched.size(); ++at) {
    Verdict& verdict = *watched[at];
    if (at == 0 || !verdict.is_in_note_of(*watched[at - 1]))
      note_edited = verdict.authorship->of(verdict.passage->line, verdict.passage->end_line);
    verdict.code = codes[at];
    const std::vector<Hash> accepted = baselines.accepted(verdict.passage->note, verdict.mention->symbol);
    if (!accepted.empty()) {
      verdict.baseline = std::ranges::contains(accepted, codes[at]) ? codes[at] : accepted.back();
    } else if (const Moment written = moment_of_writing(history, verdict, note_edited); written < history.now()) {
      questions.push_back({&verdict, versions_at(history, verdict.link.file, written)});
    }
  }
  take_baselines_from_history(history, questions);

  for (Verdict* verdict : watched)
    verdict->changed = verdict->baseline != 0 && verdict->code != 0 && verdict->baseline != verdict->code;
}

void record_first_sightings(const Snapshot& snapshot, std::span<const Verdict> verdicts) {
  std::vector<Baseline> sightings;
  std::vector<Defined> symbols;
  for (const Verdict& verdict : verdicts) {
    if (!verdict.link.symbol || verdict.baseline != 0 || verdict.code == 0) continue;
    sightings.push_back({verdict.document->doc, verdict.mention->symbol, verdict.passage->note, verdict.code});
    symbols.push_back(*verdict.link.symbol);
  }
  if (sightings.empty()) return;
  try {
    const FileLock lock = lock_notes(snapshot.project());
    Baselines baselines = Baselines::read(snapshot);
    for (const Baseline& sighting : sightings)
      if (baselines.accepted(sighting.note, sighting.symbol).empty()) baselines.own.add(sighting);
    baselines.save(snapshot.project());
    remember_texts(snapshot, symbols);
  } catch (const Damaged&) {
    throw;
  } catch (const std::runtime_error& failure) {
    // It costs only a later warning, so a read-only state folder is no error.
    if (const auto& explain = snapshot.project().options().explain) explain(failure.what());
  }
}

}  // namespace pmm::anchors
