#include <map>

#include "memory/anchors/history/fate.hpp"
#include "memory/anchors/history/likeness.hpp"
#include "support/lists.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::size_t kMaxCandidates = 40;
constexpr int kMaxHops = 8;
/// A file may be copied some commits before the original is deleted.
constexpr Moment kCopyWindow = 30;

// A candidate's merit is how alike its content is, from 0 to 1, with these for its path and for when it came.
constexpr double kSameModule = 1;
constexpr double kSameName = 0.25;
constexpr double kSamePath = 0.02;
constexpr double kOtherCommit = -0.12;
constexpr double kOtherExtension = -0.1;

constexpr double kLeastMerit = 0.5;
// What makes an heir certain.
constexpr double kCertainMerit = 0.7;
constexpr double kCertainLines = 0.5;
constexpr double kClearLead = 0.1;

struct Heir {
  std::string path;
  bool certain = false;

  static void fields(auto& self, auto& io) { io(self.path, self.certain); }
};

/// Whether imports of `old` would find `path`: `cart.rs` as `cart/mod.rs`, or `cart.js` as `cart.ts`.
bool is_same_module(std::string_view old, std::string_view path) {
  const std::string_view stem = without_extension(path);
  if (is_one_of(name_of(stem), {"mod", "index", "__init__"}) && folder_of(stem) == without_extension(old)) return true;
  const auto is_script = [](std::string_view file) {
    return is_one_of(extension_of(file), {".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts"});
  };
  return stem == without_extension(old) && is_script(old) && is_script(path);
}

struct Candidate {
  std::string_view path;
  bool same_commit = false;
  double promise = 0;  ///< By its path and when it came.
  double lines = 0;    ///< How alike its lines are.
  double merit = 0;
};

double promise_of(std::string_view old, std::string_view path, bool same_commit) {
  const auto suffix = std::mismatch(old.rbegin(), old.rend(), path.rbegin(), path.rend()).first - old.rbegin();
  const auto prefix = std::ranges::mismatch(old, path).in1 - old.begin();
  const double shared = static_cast<double>(suffix + prefix) / static_cast<double>(2 * old.size());
  return (is_same_module(old, path) ? kSameModule : 0) +
         kSameName * Sketch::of_name(old).likeness(Sketch::of_name(path)) + kSamePath * shared +
         (same_commit ? 0 : kOtherCommit) + (extension_of(old) == extension_of(path) ? 0 : kOtherExtension);
}

std::vector<Candidate> candidates_for(History& history, const Revision& deletion) {
  const std::string_view old = history.path(deletion);
  std::map<std::string_view, bool> paths;
  for (Moment moment = deletion.moment - std::min(deletion.moment, kCopyWindow); moment <= deletion.moment; ++moment)
    for (const Revision& revision : history.revisions_at(moment))
      if (revision.action == 'A' && !revision.submodule) paths[history.path(revision)] = moment == deletion.moment;
  for (const Place& place : history.places().ending_in(name_of(old)))
    if (!place.is_folder) paths.try_emplace(place.path, false);
  paths.erase(old);

  std::vector<Candidate> candidates;
  candidates.reserve(paths.size());
  for (const auto& [path, same_commit] : paths)
    candidates.push_back({path, same_commit, promise_of(old, path, same_commit)});
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::promise);
  keep_first(candidates, kMaxCandidates);
  return candidates;
}

/// A narrow lead will do for an exact copy, unless the runner-up is one too and the names do not decide.
bool leads(const Candidate& best, const Candidate& next, std::string_view old) {
  const bool is_the_copy = best.lines == 1 && (next.lines < 1 || name_of(best.path) == name_of(old));
  return best.merit - next.merit >= kClearLead || (is_the_copy && best.merit > next.merit);
}

/// The file that took over from a deleted one, as of that moment.
Heir find_heir(History& history, const Revision& deletion) {
  const std::string_view old = history.path(deletion);
  const std::string text = history.read(history.before(deletion)).value_or("");
  const Sketch lines = Sketch::of_lines(text);
  const Sketch words = Sketch::of_words(text);
  std::vector<Candidate> candidates = candidates_for(history, deletion);
  std::vector<Version> versions;
  versions.reserve(candidates.size());
  for (const Candidate& candidate : candidates) versions.push_back(history.as_of(candidate.path, deletion.moment));
  history.read_each(versions, [&](std::size_t at, std::string_view own) {
    Candidate& candidate = candidates[at];
    // Any two empty files are alike.
    if (lines.size() == 0 && !(candidate.same_commit && name_of(candidate.path) == name_of(old))) return;
    candidate.lines = lines.likeness(Sketch::of_lines(own));
    candidate.merit = candidate.promise + (candidate.lines + words.likeness(Sketch::of_words(own))) / 2;
  });

  std::ranges::stable_sort(candidates, std::greater(), &Candidate::merit);
  if (candidates.empty() || candidates[0].merit < kLeastMerit) return {};
  const Candidate& best = candidates[0];
  const bool fits = is_same_module(old, best.path) || (best.lines >= kCertainLines && best.merit >= kCertainMerit);
  return {std::string(best.path), fits && (candidates.size() == 1 || leads(best, candidates[1], old))};
}

const Revision* last_deletion(const History& history, std::string_view path) {
  const std::vector<const Revision*> revisions = history.revisions_of(path);
  const auto found =
      std::find_if(revisions.rbegin(), revisions.rend(), [](const Revision* r) { return r->action == 'D'; });
  if (found == revisions.rend()) return nullptr;
  // A parallel branch may have edited the file after that, but only adding it brings it back.
  return std::any_of(revisions.rbegin(), found, [](const Revision* r) { return r->action == 'A'; }) ? nullptr : *found;
}

std::optional<Fate> fate_of_file(History& history, std::string_view path) {
  const Revision* deletion = last_deletion(history, path);
  if (deletion == nullptr || may_be_in_submodule(history, path, deletion->moment)) return std::nullopt;
  Fate fate{.moment = deletion->moment, .certain = true};
  for (int hop = 0; hop < kMaxHops && deletion != nullptr; ++hop) {
    const Version gone = history.as_of(history.path(*deletion), deletion->moment);
    const Heir heir = history.remembered(gone, "heir", [&] { return find_heir(history, *deletion); });
    if (heir.path.empty()) break;
    fate.certain = fate.certain && heir.certain;
    if (history.snapshot().find(heir.path)) {
      fate.file = heir.path;
      return fate;
    }
    deletion = last_deletion(history, heir.path);
  }
  fate.certain = false;
  return fate;
}

/// The folder that stands to a file's successor as `folder` did to the file; empty if there is none.
std::string_view counterpart_of(std::string_view folder, std::string_view path, std::string_view successor) {
  const std::string_view home = folder_of(successor);
  const std::string_view below = folder_of(path).substr(std::min(folder.size(), folder_of(path).size()));
  if (!home.ends_with(below)) return "";
  const std::string_view level = home.substr(0, home.size() - below.size());
  // Files that went into a subfolder of a namesake, such as its tests, still speak for that namesake.
  const bool is_in_namesake = name_of(level) != name_of(folder) && name_of(folder_of(level)) == name_of(folder);
  return is_in_namesake ? folder_of(level) : level;
}

/// A folder went when its last file did, and to where most of those files went.
std::optional<Fate> fate_of_folder(History& history, std::string_view folder) {
  constexpr std::size_t kSample = 5;
  std::vector<const Revision*> deletions;
  for (const std::string_view path : history.paths())
    if (const Revision* deletion = is_within(path, folder) ? last_deletion(history, path) : nullptr)
      deletions.push_back(deletion);
  if (deletions.empty()) return std::nullopt;
  std::ranges::sort(deletions, std::greater());
  Fate fate{.moment = deletions[0]->moment};
  if (may_be_in_submodule(history, history.path(*deletions[0]), fate.moment)) return std::nullopt;
  std::erase_if(deletions, [&](const Revision* deletion) { return deletion->moment != fate.moment; });

  std::map<std::string, std::size_t> votes;
  const std::size_t asked = std::min(deletions.size(), kSample);
  for (std::size_t at = 0; at < asked; ++at) {
    const std::string_view path = history.path(*deletions[at * deletions.size() / asked]);
    const std::string successor = fate_of_file(history, path).value_or(Fate()).file;
    if (const std::string_view heir = counterpart_of(folder, path, successor); !heir.empty())
      ++votes[std::string(heir)];
  }
  for (const auto& [successor, count] : votes)
    if (2 * count > asked) fate = {.moment = fate.moment, .file = successor, .certain = count == asked};
  return fate;
}

}  // namespace

bool may_be_in_submodule(const History& history, std::string_view path, Moment moment) {
  return std::ranges::any_of(history.absent_submodules(), [&](const Revision* addition) {
    // A vendored copy is often named with a suffix.
    const std::string name = lower(name_of(history.path(*addition)));
    const std::string folders = lower(formatted("/{}/", folder_of(path)));
    return addition->moment == moment || folders.contains("/" + name + "/") || folders.contains("/" + name + "-");
  });
}

std::optional<Fate> fate_of_path(History& history, const Place& place) {
  if (history.snapshot().find(place.path)) return std::nullopt;
  return place.is_folder ? fate_of_folder(history, place.path) : fate_of_file(history, place.path);
}

}  // namespace pmm::anchors
