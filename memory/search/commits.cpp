#include "memory/search/commits.hpp"

#include <sstream>

#include "engine/prose/secrets.hpp"
#include "memory/cached.hpp"
#include "memory/search/passages.hpp"
#include "support/text.hpp"

namespace pmm::search {
namespace {

constexpr int kRecentCommits = 200;        // How far behind HEAD the bulk ends when it is chosen.
constexpr std::size_t kMostRecent = 3000;  // Past this, it is chosen again.
constexpr int kMostCommits = 200'000;
constexpr std::size_t kMessageBytes = 1500;
constexpr std::uint64_t kBulkBytes = 1 << 30;  // So large that no other segment takes it in.
constexpr std::uint64_t kRecentBytes = 100 << 10;

struct Division {
  std::string head;
  std::string base;  // The newest commit of the bulk; empty if there is none.

  static void fields(auto& self, auto& io) { io(self.head, self.base); }
};

bool still_divides(const Git& git, const Division& division) {
  if (division.base.empty()) return false;
  const Finished counts = git.attempt({"rev-list", "--count", "--left-right", division.base + "..." + division.head});
  std::size_t dropped = 1;
  std::size_t recent = 0;
  std::istringstream(counts.out) >> dropped >> recent;
  return counts.ok() && dropped == 0 && recent <= kMostRecent;
}

/// `2026-06-05` as the words that people date things by.
std::string date_words(std::string_view date) {
  constexpr std::string_view kMonths[] = {"January", "February", "March",     "April",   "May",      "June",
                                          "July",    "August",   "September", "October", "November", "December"};
  if (date.size() < 7) return {};
  const auto month = static_cast<std::size_t>((date[5] - '0') * 10 + date[6] - '0');
  return formatted("{} {} {}", date.substr(0, 7), month, kMonths[(month - 1) % std::size(kMonths)]);
}

/// The start of a message, without secrets and without lines such as `Signed-off-by: NAME`.
std::string public_part(std::string_view message) {
  std::string kept;
  for (const std::string_view line : lines_of(message)) {
    if (kept.size() >= kMessageBytes) break;
    const std::string_view label = line.substr(0, line.find(' '));
    if (kept.empty() || !ends_with_any(label, {"-by:", "-By:"})) kept.append(line) += '\n';
  }
  // Before it is cut into passages, in which part of a key would not look like one.
  return mask_secrets_in(std::string_view(kept).substr(0, kMessageBytes), kept);
}

}  // namespace

std::vector<CommitRange> commit_ranges(Project& project, Store& store) {
  std::vector<CommitRange> ranges;
  for (const std::string& folder : project.tree().repositories()) {
    const Repository repository(project, folder);
    const Git& git = repository.git();
    const std::string head = git.commit_of("HEAD");
    if (head.empty()) continue;

    const std::string key = formatted("history {:x}", hash_of(folder));
    auto division = stored<Division>(store, key);
    if (std::exchange(division.head, head) != head) {
      if (!still_divides(git, division)) division.base = git.commit_of(formatted("{}~{}", head, kRecentCommits));
      store.put(key, pack(division));
    }

    const Hash depth = repository.depth();
    const auto add = [&](const std::string& revisions, std::uint64_t size) {
      ranges.push_back(
          {repository, revisions, {combine(hash_of(key), size), combine(hash_of(revisions), depth), size}});
    };
    add(division.base.empty() ? head : division.base + ".." + head, kRecentBytes);
    if (!division.base.empty()) add(division.base, kBulkBytes);
  }
  return ranges;
}

std::vector<Passage> cut_commits(const CommitRange& range, Stemmer& stemmer) {
  const std::string log =
      range.repository.git().run({"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %as%n%B",
                                  formatted("--max-count={}", kMostCommits), range.revisions, "--"});
  std::vector<Passage> passages;
  for (const std::string_view commit : split(log, '\0')) {
    const std::size_t space = commit.find(' ');
    const std::string message = public_part(commit.substr(commit.find('\n') + 1));
    const std::string title = formatted("{} {}", commit.substr(0, 7), date_words(commit.substr(space + 1)));
    for (Passage& passage : cut_text(message, title, Genre::commit, stemmer)) {
      passage.place = {.payload = pack(CommitText{std::string(commit.substr(0, space)),
                                                  std::string(passage.place.span.in(message))})};
      passages.push_back(std::move(passage));
    }
  }
  return passages;
}

}  // namespace pmm::search
