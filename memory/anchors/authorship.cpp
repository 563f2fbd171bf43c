#include "memory/anchors/authorship.hpp"

#include <map>

#include "index/stamp.hpp"
#include "memory/anchors/reading.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::size_t kMaxVersions = 400;
constexpr std::size_t kMaxBeside = 500;

/// The commit that a line, by its hash, first appears in.
struct Birth {
  Hash line;
  Hash commit;
};

/// The commits that wrote the document, newest first, under its former name too if it was renamed or copied.
std::vector<const Revision*> versions_of(const History& history, std::string_view doc) {
  std::vector<const Revision*> versions = history.revisions_of(doc);
  std::erase_if(versions, [&](const Revision* revision) { return revision->moment == history.now(); });
  std::ranges::reverse(versions);
  if (versions.empty() || versions.back()->action != 'A') return versions;

  const Moment added = versions.back()->moment;
  std::span<const Revision> beside = history.revisions_at(added);
  beside = beside.first(std::min(beside.size(), kMaxBeside));
  const auto is_former = [&](const Revision& other) {
    if (other.action == 'A') return false;
    const std::string_view name = name_of(history.path(other));
    return (other.action == 'D' && name == name_of(doc)) ||
           (folder_of(history.path(other)) == folder_of(doc) && is_constitution_name(name));
  };
  if (const auto former = std::ranges::find_if(beside, is_former); former != beside.end()) {
    const std::vector<const Revision*> earlier = history.revisions_of(history.path(*former));
    std::copy_if(earlier.rbegin(), earlier.rend(), std::back_inserter(versions),
                 [&](const Revision* revision) { return revision->moment < added; });
  }
  return versions;
}

std::vector<Hash> line_hashes(std::string_view text) {
  std::vector<Hash> hashes;
  for (const std::string_view line : lines_of(text)) hashes.push_back(trim(line).empty() ? 0 : hash_of_words(line));
  return hashes;
}

/// `contents` has each version's line hashes. A version from a parallel branch may lack a line that is older
/// than it, so a line is as old as the oldest version that has it.
std::vector<Birth> births_of(const History& history, std::span<const Revision* const> versions,
                             std::span<const std::vector<Hash>> contents) {
  std::unordered_map<Hash, Hash> born;
  for (std::size_t at = 0; at < versions.size(); ++at)
    for (const Hash line : contents[at]) born[line] = history.commits()[versions[at]->moment].id.brief();
  std::vector<Birth> births;
  births.reserve(born.size());
  for (const auto& [line, commit] : born) births.push_back({line, commit});
  std::ranges::sort(births, {}, &Birth::line);
  return births;
}

std::string key_of(std::string_view doc) { return "births" + pack(hash_of(doc)); }

}  // namespace

Moment Authorship::of(std::uint32_t line, std::uint32_t end_line) const {
  Moment latest = 0;
  for (; line <= end_line && line <= lines.size(); ++line) latest = std::max(latest, lines[line - 1]);
  return latest;
}

std::vector<Authorship> find_authorship(const History& history, std::span<const Document> documents) {
  struct Past {
    std::vector<const Revision*> versions;
    std::string stamp;
    std::optional<std::size_t> first_request;
  };
  std::vector<Past> pasts(documents.size());
  std::vector<Version> requests;
  for (std::size_t at = 0; at < documents.size(); ++at) {
    Past& past = pasts[at];
    past.versions = versions_of(history, documents[at].doc);
    past.versions.resize(std::min(past.versions.size(), kMaxVersions));
    Hash stamp = 0;
    for (const Revision* version : past.versions) stamp ^= history.commits()[version->moment].id.brief();
    past.stamp = pack(stamp);
    if (past.versions.empty() || history.cache().get(key_of(documents[at].doc)).value_or("").starts_with(past.stamp))
      continue;
    past.first_request = requests.size();
    for (const Revision* version : past.versions)
      requests.push_back(history.as_of(history.path(*version), version->moment));
  }
  std::vector<std::vector<Hash>> contents(requests.size());
  history.read_each(requests, [&](std::size_t index, std::string_view text) { contents[index] = line_hashes(text); });

  std::vector<Authorship> found(documents.size());
  for (std::size_t at = 0; at < documents.size(); ++at) {
    const Past& past = pasts[at];
    const std::vector<Hash> lines = line_hashes(documents[at].source);
    if (struct stat status{}; past.versions.empty()) {
      found[at].saved = ::stat(documents[at].file.c_str(), &status) == 0 ? modified_at(status).tv_sec : INT64_MAX / 2;
      found[at].lines.assign(lines.size(), history.moment_before(*found[at].saved));
      continue;
    }
    const std::string key = key_of(documents[at].doc);
    if (past.first_request)
      history.cache().put(
          key, past.stamp + pack(births_of(history, past.versions, std::span(contents).subspan(*past.first_request))));
    const auto births =
        unpack<std::vector<Birth>>(history.cache().get(key).value_or(past.stamp).substr(past.stamp.size()));
    std::map<Hash, Moment> moments;
    for (const Revision* version : past.versions)
      moments[history.commits()[version->moment].id.brief()] = version->moment;
    for (const Hash line : lines) {
      const auto birth = std::ranges::lower_bound(births, line, {}, &Birth::line);
      const bool committed = birth != births.end() && birth->line == line;
      found[at].lines.push_back(line == 0 ? 0 : committed ? moments[birth->commit] : history.now());
    }
  }
  return found;
}

}  // namespace pmm::anchors
