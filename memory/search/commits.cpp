#include "memory/search/commits.hpp"

#include <sys/stat.h>

#include <sstream>

#include "index/stamp.hpp"
#include "memory/search/passages.hpp"
#include "support/bytes.hpp"
#include "support/process.hpp"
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

/// Empty if there is no such commit.
std::string resolve(const fs::path& repository, const std::string& revision, const Deadline& deadline) {
  return std::string(trim(try_git(repository, {"rev-parse", "-q", "--verify", revision}, {}, deadline).out));
}

bool still_divides(const fs::path& repository, const Division& division, const Deadline& deadline) {
  if (division.base.empty()) return false;
  const Finished counts =
      try_git(repository, {"rev-list", "--count", "--left-right", division.base + "..." + division.head}, {}, deadline);
  std::size_t dropped = 1;
  std::size_t recent = 0;
  std::istringstream(counts.out) >> dropped >> recent;
  return counts.ok() && dropped == 0 && recent <= kMostRecent;
}

/// Changes when a shallow clone is deepened, which moves no commit.
Hash depth_stamp(const fs::path& repository) {
  const std::optional<Checkout> checkout = Checkout::at(repository);
  struct stat status {};
  return checkout && ::stat((checkout->common_folder / "shallow").c_str(), &status) == 0 ? stamp_of(status) : 0;
}

/// `2026-06-05` as the words that people date things by.
std::string date_words(std::string_view date) {
  constexpr std::string_view kMonths[] = {"January", "February", "March",     "April",   "May",      "June",
                                          "July",    "August",   "September", "October", "November", "December"};
  if (date.size() < 7) return {};
  const auto month = static_cast<std::size_t>((date[5] - '0') * 10 + date[6] - '0');
  return fmt::format("{} {} {}", date.substr(0, 7), month, kMonths[(month - 1) % std::size(kMonths)]);
}

/// Without the lines that name people.
std::string_view without_trailers(std::string_view message) {
  const std::size_t trailer = message.find("-by: ");
  return trailer == std::string_view::npos ? message : message.substr(0, message.rfind('\n', trailer));
}

}  // namespace

std::vector<CommitRange> commit_ranges(Project& project, Store& store) {
  const Deadline& deadline = project.options().deadline;
  std::vector<CommitRange> ranges;
  for (const std::string& folder : project.tree().repositories()) {
    const fs::path repository = project.root() / folder;
    const std::string head = resolve(repository, "HEAD", deadline);
    if (head.empty()) continue;

    const std::string key = fmt::format("history {:x}", hash_of(folder));
    const std::optional<std::string_view> stored = store.get(key);
    Division division = stored ? unpack<Division>(*stored) : Division{};
    if (std::exchange(division.head, head) != head) {
      if (!still_divides(repository, division, deadline))
        division.base = resolve(repository, fmt::format("{}~{}", head, kRecentCommits), deadline);
      store.put(key, pack(division));
    }

    const Hash depth = depth_stamp(repository);
    const auto add = [&](const std::string& revisions, std::uint64_t size) {
      ranges.push_back(
          {repository, revisions, {combine(hash_of(key), size), combine(hash_of(revisions), depth), size}});
    };
    add(division.base.empty() ? head : division.base + ".." + head, kRecentBytes);
    if (!division.base.empty()) add(division.base, kBulkBytes);
  }
  return ranges;
}

std::vector<Passage> cut_commits(const CommitRange& range, Stemmer& stemmer, const Deadline& deadline) {
  const std::string log = git(range.repository,
                              {"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %as%n%B",
                               fmt::format("--max-count={}", kMostCommits), range.revisions, "--"},
                              {}, deadline);
  std::vector<Passage> passages;
  for (const std::string_view commit : split(log, '\0')) {
    const std::size_t space = commit.find(' ');
    const std::string_view message = without_trailers(commit.substr(commit.find('\n') + 1, kMessageBytes));
    const std::string title = fmt::format("{} {}", commit.substr(0, 7), date_words(commit.substr(space + 1)));
    for (Passage& passage : cut_text(message, title, Genre::commit, stemmer)) {
      passage.place = {.payload = pack(CommitText{std::string(commit.substr(0, space)),
                                                  std::string(passage.place.span.in(message))})};
      passages.push_back(std::move(passage));
    }
  }
  return passages;
}

}  // namespace pmm::search
