#include "memory/anchors/history.hpp"

#include <set>

#include "support/clock.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::size_t kMaxCommits = 200'000;
/// A submodule is mostly someone else's code, with a long past that the notes have nothing to do with.
constexpr std::size_t kMaxSubmoduleCommits = 2'000;

/// A commit can claim any date, and the clock's arithmetic ends soon after this.
constexpr long long kLatestTime = 1LL << 33;

bool is_partial_clone(const Repository& repository) {
  const std::optional<Checkout> checkout = Checkout::at(repository.folder());
  std::error_code ignored;
  const auto is_promise = [](const fs::directory_entry& entry) { return entry.path().extension() == ".promisor"; };
  return checkout &&
         std::any_of(fs::directory_iterator(checkout->common_folder / "objects/pack", ignored), {}, is_promise);
}

Store& open_cache(Project& project) {
  const Workspace& workspace = project.workspace();
  if (project.options().use_cache && workspace.seed_folder)
    Store::seed(workspace.cache_folder / "history.mdb", *workspace.seed_folder / "history.mdb");
  return project.store("history");
}

}  // namespace

/// One repository's commits without merges, whose changes are those of the commits they bring.
struct History::Log {
  std::string head;
  std::vector<Commit> commits;
  std::vector<Revision> revisions;
  std::vector<std::string> paths;

  static void fields(auto& self, auto& io) { io(self.head, self.commits, self.revisions, self.paths); }

  void remove(const std::set<ObjectId>& ids) {
    std::vector<Moment> moved;
    Moment kept = 0;
    for (const Commit& commit : commits) moved.push_back(ids.contains(commit.id) ? UINT32_MAX : kept++);
    for (Revision& revision : revisions) revision.moment = moved[revision.moment];
    std::erase_if(revisions, [](const Revision& revision) { return revision.moment == UINT32_MAX; });
    std::erase_if(commits, [&](const Commit& commit) { return ids.contains(commit.id); });
  }

  /// `listing` has the lines `TIME >ID`, oldest first.
  void append(const Repository& repository, std::span<const std::string_view> listing) {
    std::unordered_map<std::string, std::uint32_t> ids;
    for (std::uint32_t id = 0; id < paths.size(); ++id) ids[paths[id]] = id;
    auto moment = static_cast<Moment>(commits.size());
    std::string input;
    for (const std::string_view line : listing) {
      const std::string_view id = line.substr(line.find_last_of(" >") + 1);
      commits.push_back(
          {.id = ObjectId::parse(id), .time = std::clamp(std::strtoll(line.data(), nullptr, 10), 0LL, kLatestTime)});
      input.append(id) += '\n';
    }
    const auto add = [&](const Difference& difference) {
      const auto [known, is_new] = ids.try_emplace(std::string(difference.path), paths.size());
      if (is_new) paths.emplace_back(difference.path);
      revisions.push_back({difference.before, moment, known->second, difference.action, difference.submodule});
    };
    const auto advance = [&](std::string_view id) {
      while (moment + 1 < commits.size() && commits[moment].id != ObjectId::parse(id)) ++moment;
    };
    const Finished compared =
        repository.try_run({"diff-tree", "--stdin", "--root", "-r", "--raw", "-z"}, std::move(input));
    if (!compared.ok() && !is_partial_clone(repository))
      fail("git diff-tree failed in {}: {}", repository.folder().native(), trim(compared.err));
    read_differences(compared.out, add, advance);
  }
};

History::Log History::read_log(const Repository& repository, const std::string& head, std::size_t limit) const {
  // Deepening a shallow clone changes its past but not its head.
  const std::optional<Checkout> checkout = Checkout::at(repository.folder());
  const Hash depth = hash_of(checkout ? read_file(checkout->common_folder / "shallow").value_or("") : "");
  const std::string key = "log" + pack(combine(hash_of(repository.prefix()), depth));
  const std::optional<std::string_view> record = cache_.get(key);
  Log log = record ? unpack<Log>(*record) : Log();
  if (log.head == head) return log;

  const auto list = [&](const std::string& range) {
    return repository.try_run({"rev-list", "--no-merges", "--topo-order", "--reverse", "--timestamp", "--left-right",
                               fmt::format("--max-count={}", limit), range, "--"});
  };
  Finished listed = log.head.empty() ? Finished{.status = 1} : list(log.head + "..." + head);
  if (!listed.ok() || lines_of(listed.out).size() == limit) {
    log = {};
    listed = list(head);
    if (!listed.ok()) fail("git rev-list failed in {}: {}", repository.folder().native(), trim(listed.err));
  }
  std::set<ObjectId> left_behind;
  std::vector<std::string_view> added;
  for (const std::string_view line : lines_of(listed.out)) {
    if (contains(line, "<")) left_behind.insert(ObjectId::parse(line.substr(line.find('<') + 1)));
    if (!contains(line, "<")) added.push_back(line);
  }
  log.remove(left_behind);
  log.append(repository, added);
  log.head = head;
  cache_.put(key, pack(log));
  return log;
}

std::string History::read_pending(const Repository& repository, const std::string& head, bool staged) const {
  if (staged) return repository.run({"diff-index", "--cached", "--raw", "-z", head, "--"});
  // Only the source files and the set of paths matter here, which is what the tree's stamp covers.
  const std::string key = "pending" + pack(hash_of(repository.prefix()));
  const std::string stamp = pack(combine(hash_of(head), snapshot_.project().tree().stamp()));
  if (const auto known = cache_.get(key); known && known->starts_with(stamp))
    return std::string(known->substr(stamp.size()));
  std::string pending = repository.run({"diff-index", "--raw", "-z", "--ignore-submodules", head, "--"});
  cache_.put(key, stamp + pending);
  return pending;
}

History::History(Snapshot& snapshot, const Repository* staged)
    : snapshot_(snapshot), cache_(open_cache(snapshot.project())), staged_(staged != nullptr) {
  Project& project = snapshot.project();
  std::vector<Log> logs;
  std::vector<std::string> pending;
  for (const std::string& folder : project.tree().repositories()) {
    const bool is_staged = staged != nullptr && folder_of(staged->prefix()) == folder;
    const Repository& repository = repositories_.emplace_back(is_staged ? *staged : Repository(project, folder));
    const std::string name = folder.empty() ? "the repository" : folder;
    const Finished state = repository.try_run({"rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD"});
    const std::vector<std::string_view> lines = lines_of(state.out);
    if (!state.ok() || lines.size() != 2) {
      limits_.push_back(name + (state.err.empty() ? " has no commits" : " cannot be read by git"));
      logs.emplace_back();
      pending.emplace_back();
      continue;
    }
    const std::string head(lines[1]);
    const std::size_t limit = folder.empty() || !project.workspace().checkout ? kMaxCommits : kMaxSubmoduleCommits;
    logs.push_back(read_log(repository, head, limit));
    pending.push_back(read_pending(repository, head, is_staged));
    if (is_partial_clone(repository))
      limits_.push_back(name + " is a partial clone, which lacks old versions of files");
    if (lines[0] == "true") limits_.push_back(name + " is a shallow clone (`git fetch --unshallow` gets the rest)");
    if (logs.back().commits.size() >= limit)
      limits_.push_back(fmt::format("only the last {} commits of {} were read", limit, name));
  }
  if (repositories_.empty()) limits_.emplace_back("there is no git history");

  merge(logs);
  for (std::size_t index = 0; index < pending.size(); ++index) {
    read_differences(pending[index], [&](const Difference& change) {
      const std::uint32_t path = path_id(repositories_[index].prefix(), change.path);
      if (change.action != 'A' || change.submodule)
        revisions_.push_back({change.before, now(), path, change.action, change.submodule});
    });
  }
  add_new_files();
  find_absent_submodules();
}

void History::find_absent_submodules() {
  for (const Revision& revision : revisions_) {
    if (!revision.submodule || revision.action != 'A') continue;
    const Revision& last = revisions_[last_revision_[revision.path] - 1];
    if (last.submodule && last.action != 'D' && snapshot_.project().tree().below(path(revision)).empty())
      absent_submodules_.push_back(&revision);
  }
}

std::uint32_t History::path_id(std::string_view prefix, std::string_view path) {
  std::string whole = std::string(prefix).append(path);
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
      cursors[at].paths.push_back(path_id(repositories_[at].prefix(), path));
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
  if (moment >= now()) return staged_ ? "in the staged changes" : "in uncommitted changes";
  const Commit& commit = commits_[moment];
  return fmt::format("in {:.7} ({:.10})", commit.id.hex(),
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

std::vector<Place> History::ending_in(std::string_view tail) {
  if (!index_) index_.emplace(paths_);
  return index_->ending_in(tail);
}

std::uint32_t History::repository_of(std::string_view path) const {
  std::uint32_t innermost = 0;
  for (std::uint32_t at = 0; at < repositories_.size(); ++at)
    if (path.starts_with(repositories_[at].prefix())) innermost = at;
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
  const std::string& prefix = repositories_[version.repository].prefix();
  version.object =
      fmt::format("{}:{}", commits_[moment].id.hex(), path.substr(path.starts_with(prefix) ? prefix.size() : 0));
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
    repositories_[repository].read_each(names,
                                        [&](std::size_t at, std::string_view bytes) { use(indexes[at], bytes); });
  }
  const auto read_own = [&](std::size_t index, std::size_t /*worker*/) {
    if (!versions[index].object.empty()) return;
    if (const std::optional<std::string> bytes = snapshot_.read(versions[index].path)) use(index, *bytes);
  };
  parallel_for(versions.size(), read_own, 8);
}

std::optional<std::string> History::read(const Version& version) const {
  std::optional<std::string> content;
  read_each({&version, 1}, [&](std::size_t /*index*/, std::string_view bytes) { content = bytes; });
  return content;
}

}  // namespace pmm::anchors
