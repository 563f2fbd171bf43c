#include "memory/anchors/reconcile.hpp"

#include "engine/prose/spelling.hpp"
#include "index/ignore.hpp"
#include "memory/anchors/learned.hpp"
#include "memory/notes/catalogue.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

void acquit(Verdict& verdict) {
  verdict.stale = false;
  verdict.link = {};
  verdict.fate.reset();
}

/// Build output and local settings are absent from a clean checkout, even those that were tracked once.
void acquit_ignored(History& history, std::span<Verdict> verdicts) {
  Project& project = history.snapshot().project();
  std::map<std::string_view, std::vector<std::pair<std::string, Verdict*>>> by_repository;
  for (Verdict& verdict : verdicts) {
    if (!verdict.stale || verdict.link.file.empty() || history.snapshot().find(verdict.link.file)) continue;
    if (verdict.link.symbol && verdict.fate && !verdict.fate->file.empty()) continue;
    // Git lists a link to a folder, but not what lies behind it.
    const std::optional<fs::path> real = real_path_inside(project.root(), verdict.link.file);
    if (real != project.root() / verdict.link.file) {
      if (!real || fs::exists(*real)) acquit(verdict);
      continue;
    }
    const std::optional<std::string_view> repository = project.tree().repository_of(verdict.link.file);
    if (!repository) continue;
    const std::string path(relative_to(*repository, verdict.link.file));
    by_repository[*repository].emplace_back(path, &verdict);
    if (!has_file_extension(path)) by_repository[*repository].emplace_back(path + "/", &verdict);
  }
  for (const auto& [repository, asked] : by_repository) {
    std::vector<std::string_view> paths;
    for (const auto& entry : asked) paths.emplace_back(entry.first);
    const std::vector<bool> ignored =
        IgnoreRules::of_repository(project.root() / repository).match(paths, project.options().deadline);
    for (std::size_t at = 0; at < asked.size(); ++at)
      if (ignored[at]) acquit(*asked[at].second);
  }
}

/// A note that names both the old and the new, written once the change was made, is about the change.
void acquit_accounts_of_change(std::span<Verdict> verdicts) {
  constexpr std::size_t kNeighbours = 3;
  for (std::size_t at = 0; at < verdicts.size(); ++at) {
    Verdict& verdict = verdicts[at];
    if (!verdict.stale || !verdict.fate || verdict.fate->file.empty() || verdict.written() < verdict.fate->moment)
      continue;
    const auto names_successor = [&](const Verdict& other) {
      return other.passage == verdict.passage && !other.stale && other.link.file == verdict.fate->file &&
             (other.link.symbol ? other.link.symbol->qualified : "") == verdict.fate->symbol;
    };
    const std::size_t first = at - std::min(at, kNeighbours);
    if (std::ranges::any_of(verdicts.subspan(first, std::min(2 * kNeighbours + 1, verdicts.size() - first)),
                            names_successor))
      acquit(verdict);
  }
}

void save_learned(Project& project, std::span<const Document> documents, std::span<const Verdict> verdicts) {
  Store& store = project.store(kNotesStore);
  auto verdict = verdicts.begin();
  for (const Document& document : documents) {
    std::vector<Learned> learned;
    for (; verdict != verdicts.end() && verdict->document == &document; ++verdict) {
      Anchor anchor = verdict->anchor();
      if (verdict->certain && (verdict->stale || verdict->link.holds()))
        learned.push_back({Learned::key_of(verdict->passage->note, *verdict->mention), anchor.status, verdict->baseline,
                           std::move(anchor.file), std::move(anchor.symbol), std::move(anchor.now)});
    }
    std::ranges::stable_sort(learned, {}, &Learned::key);
    const std::string key = Learned::record_of(document.doc);
    if (std::string record = pack(learned); store.get(key) != record) store.put(key, std::move(record));
  }
}

}  // namespace

History& Reconciliation::history() { return history_ ? *history_ : history_.emplace(snapshot_, staged_); }

Reconciliation::Reconciliation(Snapshot& snapshot, std::vector<Document> documents, const Repository* staged)
    : snapshot_(snapshot), staged_(staged), documents_(std::move(documents)), readings_(documents_.size()) {
  Project& project = snapshot.project();
  for (std::size_t at = 0; at < documents_.size(); ++at) {
    const Document& document = documents_[at];
    readings_[at] = cached_reading(project, document);
    if (readings_[at].source != hash_of(document.source)) readings_[at] = read_mentions(document);
    linkers_.emplace_back(snapshot, document.doc, readings_[at].mentions);
  }
  if (std::ranges::all_of(readings_, [](const Reading& reading) { return reading.mentions.empty(); })) return;

  try {
    judge();
  } catch (const OutOfTime&) {
    save();  // Each record is whole, so the next run goes on from here.
    throw;
  }
}

void Reconciliation::judge() {
  Project& project = snapshot_.project();
  authorships_ = find_authorship(history(), documents_);
  for (std::size_t at = 0; at < documents_.size(); ++at) {
    const Reading& reading = readings_[at];
    for (std::size_t index = 0; index < reading.mentions.size(); ++index) {
      const Mention& mention = reading.mentions[index];
      if (mention.is(Mention::silenced) || is_between_notes(documents_[at], mention)) continue;
      verdicts_.push_back({&documents_[at], &mention, &reading.passage_of(index), &authorships_[at], &linkers_[at],
                           linkers_[at].link(mention)});
    }
  }
  judge_paths(history(), verdicts_);
  judge_symbols(history(), verdicts_, staged_ != nullptr ? Effort::quick : Effort::thorough);
  acquit_ignored(history(), verdicts_);
  acquit_accounts_of_change(verdicts_);
  std::erase_if(verdicts_, [](const Verdict& verdict) { return !verdict.is_anchor(); });
  judge_changes(history(), verdicts_);
  if (staged_ != nullptr) return;
  record_first_sightings(snapshot_, verdicts_);
  save_learned(project, documents_, verdicts_);
}

void Reconciliation::save() {
  snapshot_.project().store(kNotesStore).commit();
  if (history_) history_->cache().commit();
}

}  // namespace pmm::anchors
