#include "memory/anchors/history/log.hpp"

#include <charconv>
#include <cstring>
#include <set>
#include <unordered_map>

#include "memory/cached.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

/// A commit can claim any date, and the clock's arithmetic ends soon after this.
constexpr long long kLatestTime = 1LL << 33;

void remove_commits(Log& log, const std::set<ObjectId>& ids) {
  constexpr Moment kRemoved = UINT32_MAX;
  std::vector<Moment> moved;
  Moment kept = 0;
  for (const Commit& commit : log.commits) moved.push_back(ids.contains(commit.id) ? kRemoved : kept++);
  for (Revision& revision : log.revisions) revision.moment = moved[revision.moment];
  std::erase_if(log.revisions, [](const Revision& revision) { return revision.moment == kRemoved; });
  std::erase_if(log.commits, [&](const Commit& commit) { return ids.contains(commit.id); });
}

/// `listing` has the lines `TIME >ID`, oldest first.
void append_commits(Log& log, const Repository& repository, std::span<const std::string_view> listing) {
  auto moment = static_cast<Moment>(log.commits.size());
  std::string input;
  for (const std::string_view line : listing) {
    const std::string_view id = line.substr(line.find_last_of(" >") + 1);
    log.commits.push_back(
        {.id = ObjectId::parse(id), .time = std::clamp(std::strtoll(line.data(), nullptr, 10), 0LL, kLatestTime)});
    input.append(id) += '\n';
  }
  const Finished compared =
      repository.git().attempt({"diff-tree", "--stdin", "--root", "-r", "--raw", "-z"}, std::move(input));
  if (!compared.ok() && !repository.is_partial_clone())
    fail("git diff-tree failed in {}: {}", repository.git().folder().native(), trim(compared.err));

  std::unordered_map<std::string, std::uint32_t> path_ids;
  for (std::uint32_t id = 0; id < log.paths.size(); ++id) path_ids[log.paths[id]] = id;
  const auto add = [&](const RawDifference& difference) {
    const auto [known, is_new] = path_ids.try_emplace(std::string(difference.path), log.paths.size());
    if (is_new) log.paths.emplace_back(difference.path);
    log.revisions.push_back(Revision::of(difference, moment, known->second));
  };
  // A commit that changed nothing has no header.
  const auto advance = [&](std::string_view id) {
    while (moment + 1 < log.commits.size() && log.commits[moment].id != ObjectId::parse(id)) ++moment;
  };
  read_raw_differences(compared.out, add, advance);
}

}  // namespace

ObjectId ObjectId::parse(std::string_view hex) {
  ObjectId id;
  for (std::size_t at = 0; at < id.bytes.size() && 2 * at + 2 <= hex.size(); ++at)
    std::from_chars(hex.data() + 2 * at, hex.data() + 2 * at + 2, id.bytes[at], 16);
  return id;
}

std::string ObjectId::hex() const {
  std::string digits;
  for (const std::uint8_t byte : bytes) digits += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return digits;
}

Hash ObjectId::brief() const {
  Hash hash = 0;
  std::memcpy(&hash, bytes.data(), sizeof hash);
  return hash;
}

Revision Revision::of(const RawDifference& difference, Moment moment, std::uint32_t path) {
  const bool submodule = is_one_of("160000", {difference.old_mode, difference.new_mode});
  return {ObjectId::parse(difference.old_blob), moment, path, difference.status, submodule};
}

Log read_log(Store& cache, const Repository& repository, const std::string& head, std::size_t limit) {
  const std::string key = "log" + pack(combine(hash_of(repository.folder()), repository.depth()));
  Log log = stored<Log>(cache, key);
  if (log.head == head) return log;

  const auto list = [&](const std::string& range) -> Git::Words {
    return {"rev-list",
            "--no-merges",
            "--topo-order",
            "--reverse",
            "--timestamp",
            "--left-right",
            formatted("--max-count={}", limit),
            range,
            "--"};
  };
  Finished listed = log.head.empty() ? Finished{.status = 1} : repository.git().attempt(list(log.head + "..." + head));
  if (!listed.ok() || lines_of(listed.out).size() == limit) {
    log = {};
    listed.out = repository.git().run(list(head));
  }
  std::set<ObjectId> left_behind;
  std::vector<std::string_view> added;
  for (const std::string_view line : lines_of(listed.out)) {
    if (const std::size_t mark = line.find('<'); mark != std::string_view::npos) {
      left_behind.insert(ObjectId::parse(line.substr(mark + 1)));
    } else {
      added.push_back(line);
    }
  }
  remove_commits(log, left_behind);
  append_commits(log, repository, added);
  log.head = head;
  cache.put(key, pack(log));
  return log;
}

}  // namespace pmm::anchors
