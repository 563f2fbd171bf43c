#include "memory/anchors/history/history.hpp"

#include "support/clock.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::size_t kMaxCommits = 200'000;
/// A submodule is mostly someone else's code, with a long past that the notes have nothing to do with.
constexpr std::size_t kMaxSubmoduleCommits = 2'000;

Store& open_cache(Project& project) {
  const Workspace& workspace = project.workspace();
  if (project.options().use_cache && workspace.seed_folder)
    Store::seed(workspace.cache_folder / "history.mdb", *workspace.seed_folder / "history.mdb");
  return project.store("history");
}

std::string title_of(const Repository& repository) {
  return repository.folder().empty() ? "the repository" : repository.folder();
}

}  // namespace

History::History(Snapshot& snapshot, const Repository* staged)
    : snapshot_(snapshot), cache_(open_cache(snapshot.project())), staged_(staged) {
  std::vector<Log> logs;
  for (const std::string& folder : snapshot.project().tree().repositories()) {
    const Repository& repository =
        repositories_.emplace_back(is_staged(folder) ? *staged : Repository(snapshot.project(), folder));
    const std::string head = read_head(repository);
    logs.push_back(head.empty() ? Log() : read_commits(repository, head));
  }
  if (repositories_.empty()) limits_.emplace_back("there is no git history");

  merge(logs);
  for (std::size_t at = 0; at < logs.size(); ++at)
    if (!logs[at].head.empty()) add_uncommitted(repositories_[at], logs[at].head);
  add_new_files();
  find_absent_submodules();
}

std::string History::read_head(const Repository& repository) {
  const std::string name = title_of(repository);
  const Finished state = repository.git().attempt({"rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD"});
  const std::vector<std::string_view> lines = lines_of(state.out);
  if (!state.ok() || lines.size() != 2) {
    limits_.push_back(name + (state.err.empty() ? " has no commits" : " cannot be read by git"));
    return "";
  }
  if (repository.is_partial_clone()) limits_.push_back(name + " is a partial clone, which lacks old versions of files");
  if (lines[0] == "true") limits_.push_back(name + " is a shallow clone (`git fetch --unshallow` gets the rest)");
  return std::string(lines[1]);
}

Log History::read_commits(const Repository& repository, const std::string& head) {
  const bool is_submodule = !repository.folder().empty() && snapshot_.project().workspace().checkout;
  const std::size_t limit = is_submodule ? kMaxSubmoduleCommits : kMaxCommits;
  Log log = read_log(cache_, repository, head, limit);
  if (log.commits.size() >= limit)
    limits_.push_back(formatted("only the last {} commits of {} were read", limit, title_of(repository)));
  return log;
}

/// Leaves new files to `add_new_files`, which sees the untracked ones too.
void History::add_uncommitted(const Repository& repository, const std::string& head) {
  const auto compare_files = [&] {
    return repository.git().without_filters().run({"diff-index", "--raw", "-z", "--ignore-submodules", head, "--"});
  };
  // Only the source files and the set of paths matter here, which is what the tree's stamp covers.
  const Hash stamp = combine(hash_of(head), snapshot_.project().tree().stamp());
  const std::string listing =
      is_staged(repository.folder())
          ? repository.git().run({"diff-index", "--cached", "--raw", "-z", head, "--"})
          : cached(cache_, "pending" + pack(hash_of(repository.folder())), stamp, compare_files);
  read_raw_differences(listing, [&](const RawDifference& difference) {
    const Revision revision = Revision::of(difference, now(), path_id(repository.folder(), difference.path));
    if (revision.action != 'A' || revision.submodule) revisions_.push_back(revision);
  });
}

void History::find_absent_submodules() {
  for (const Revision& revision : revisions_) {
    if (!revision.submodule || revision.action != 'A') continue;
    const Revision& last = revisions_[last_revision_[revision.path] - 1];
    if (last.submodule && last.action != 'D' && snapshot_.project().tree().below(path(revision)).empty())
      absent_submodules_.push_back(&revision);
  }
}

std::uint32_t History::path_id(std::string_view folder, std::string_view path) {
  std::string whole = child_of(folder, path);
  if (const auto known = path_ids_.find(whole); known != path_ids_.end()) return known->second;
  paths_.emplace_back(names_.emplace_back(std::move(whole)));
  return path_ids_[paths_.back()] = static_cast<std::uint32_t>(paths_.size() - 1);
}

/// Interleaves the logs by time, each in its own order.
void History::merge(const std::vector<Log>& logs) {
  struct Cursor {
    std::size_t commit = 0;
    std::size_t revision = 0;
    std::vector<std::uint32_t> paths;
  };
  std::vector<Cursor> cursors(logs.size());
  for (std::size_t at = 0; at < logs.size(); ++at)
    for (const std::string& path : logs[at].paths)
      cursors[at].paths.push_back(path_id(repositories_[at].folder(), path));
  const auto next_time = [&](std::size_t at) {
    return cursors[at].commit < logs[at].commits.size() ? logs[at].commits[cursors[at].commit].time : INT64_MAX;
  };
  while (!logs.empty()) {
    std::uint32_t first = 0;
    for (std::uint32_t at = 1; at < logs.size(); ++at) first = next_time(at) < next_time(first) ? at : first;
    if (next_time(first) == INT64_MAX) return;
    const Log& log = logs[first];
    Cursor& cursor = cursors[first];
    for (; cursor.revision < log.revisions.size() && log.revisions[cursor.revision].moment == cursor.commit;
         ++cursor.revision) {
      Revision& revision = revisions_.emplace_back(log.revisions[cursor.revision]);
      revision.moment = now();
      revision.path = cursor.paths[revision.path];
    }
    commits_.emplace_back(log.commits[cursor.commit++]).repository = first;
  }
}

/// Records as added the files that the commits do not account for, untracked ones too, and chains each path's
/// revisions.
void History::add_new_files() {
  const auto chain = [&] {
    last_revision_.resize(paths_.size());
    for (std::size_t at = previous_revision_.size(); at < revisions_.size(); ++at)
      previous_revision_.push_back(std::exchange(last_revision_[revisions_[at].path], at + 1));
  };
  chain();
  for (const std::string_view file : snapshot_.files()) {
    const auto known = path_ids_.find(file);
    const std::uint32_t last = known == path_ids_.end() ? 0 : last_revision_[known->second];
    if (last == 0 || revisions_[last - 1].action == 'D')
      revisions_.push_back({.moment = now(), .path = path_id("", file), .action = 'A'});
  }
  chain();
}

Moment History::moment_before(std::int64_t time) const {
  Moment moment = now();
  while (moment > 0 && commits_[--moment].time >= time) continue;
  return moment;
}

std::string History::describe(Moment moment) const {
  if (moment >= now()) return staged_ != nullptr ? "in the staged changes" : "in uncommitted changes";
  const Commit& commit = commits_[moment];
  return formatted("in {:.7} ({:.10})", commit.id.hex(),
                   utc_timestamp(std::chrono::system_clock::from_time_t(commit.time)));
}

std::span<const Revision> History::revisions_at(Moment moment) const {
  return {std::ranges::lower_bound(revisions_, moment, {}, &Revision::moment),
          std::ranges::upper_bound(revisions_, moment, {}, &Revision::moment)};
}

std::vector<const Revision*> History::revisions_of(std::string_view path) const {
  std::vector<const Revision*> found;
  const auto known = path_ids_.find(path);
  for (std::uint32_t at = known == path_ids_.end() ? 0 : last_revision_[known->second]; at != 0;
       at = previous_revision_[at - 1])
    found.push_back(&revisions_[at - 1]);
  std::ranges::reverse(found);
  return found;
}

const PathIndex& History::places() { return index_ ? *index_ : index_.emplace(paths_); }

Moment History::last_change(const Place& place) {
  const auto of_path = [&](std::uint32_t id) {
    return last_revision_[id] == 0 ? 0 : revisions_[last_revision_[id] - 1].moment;
  };
  if (!place.is_folder) return of_path(path_ids_.at(place.path));
  if (folder_changes_.empty())
    for (std::uint32_t id = 0; id < paths_.size(); ++id)
      for (std::string_view folder = folder_of(paths_[id]); !folder.empty(); folder = folder_of(folder))
        folder_changes_[folder] = std::max(folder_changes_[folder], of_path(id));
  return folder_changes_.at(place.path);
}

std::uint32_t History::repository_of(std::string_view path) const {
  std::uint32_t innermost = 0;
  for (std::uint32_t at = 0; at < repositories_.size(); ++at)
    if (is_within(folder_of(path), repositories_[at].folder())) innermost = at;
  return innermost;
}

Version History::before(const Revision& revision) const {
  return {std::string(path(revision)),
          revision.moment < now() ? commits_[revision.moment].repository : repository_of(path(revision)),
          revision.before.hex()};
}

Version History::as_of(std::string_view path, Moment moment) const {
  Version version{std::string(path), repository_of(path)};
  if (moment >= now()) return version;
  while (moment > 0 && commits_[moment].repository != version.repository) --moment;
  const std::string& folder = repositories_[version.repository].folder();
  version.object = formatted("{}:{}", commits_[moment].id.hex(),
                             is_within(folder_of(path), folder) ? relative_to(folder, path) : path);
  return version;
}

void History::read_each(std::span<const Version> versions,
                        const std::function<void(std::size_t, std::string_view)>& use) const {
  for (std::uint32_t repository = 0; repository < repositories_.size(); ++repository) {
    std::vector<std::string> names;
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < versions.size(); ++index) {
      if (versions[index].repository != repository || versions[index].object.empty()) continue;
      names.push_back(versions[index].object);
      indexes.push_back(index);
    }
    repositories_[repository].git().read_blobs(
        names, kMaxEvidenceBytes, [&](std::size_t at, std::string_view bytes) { use(indexes[at], bytes); });
  }
  const auto read_own = [&](std::size_t index) {
    if (!versions[index].object.empty()) return;
    if (const std::optional<std::string> bytes = snapshot_.read(versions[index].path)) use(index, *bytes);
  };
  parallel_for(versions.size(), 8, read_own);
}

std::optional<std::string> History::read(const Version& version) const {
  std::optional<std::string> content;
  read_each({&version, 1}, [&](std::size_t /*index*/, std::string_view bytes) { content = bytes; });
  return content;
}

}  // namespace pmm::anchors
