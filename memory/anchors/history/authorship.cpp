#include "memory/anchors/history/authorship.hpp"

#include <map>

#include "index/stamp.hpp"
#include "memory/notes/reading.hpp"
#include "support/lists.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::size_t kMaxVersions = 400;
/// Of the files of the commit that added a document, how many are looked at for its former name.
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

/// 0 for a blank line.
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

struct Past {
  std::vector<const Revision*> versions;
  Hash stamp = 0;
  std::size_t first_request = 0;  ///< Where its versions are among those read, unless its births are cached.
};

Past past_of(const History& history, std::string_view doc) {
  Past past{versions_of(history, doc)};
  keep_first(past.versions, kMaxVersions);
  for (const Revision* version : past.versions) past.stamp ^= history.commits()[version->moment].id.brief();
  return past;
}

Authorship of_uncommitted(const History& history, const Document& document) {
  struct stat status{};
  const std::int64_t saved = ::stat(document.file.c_str(), &status) == 0 ? modified_at(status).tv_sec : INT64_MAX / 2;
  return {std::vector(lines_of(document.source).size(), history.moment_before(saved)), saved};
}

Authorship of_committed(const History& history, const Document& document, const Past& past,
                        std::span<const Birth> births) {
  std::map<Hash, Moment> moments;
  for (const Revision* version : past.versions)
    moments[history.commits()[version->moment].id.brief()] = version->moment;
  Authorship authorship;
  for (const Hash line : line_hashes(document.source)) {
    const auto birth = std::ranges::lower_bound(births, line, {}, &Birth::line);
    const bool committed = birth != births.end() && birth->line == line;
    authorship.lines.push_back(line == 0 ? 0 : committed ? moments[birth->commit] : history.now());
  }
  return authorship;
}

}  // namespace

Moment Authorship::of(std::uint32_t line, std::uint32_t end_line) const {
  Moment latest = 0;
  for (; line <= end_line && line <= lines.size(); ++line) latest = std::max(latest, lines[line - 1]);
  return latest;
}

std::vector<Authorship> find_authorship(const History& history, std::span<const Document> documents) {
  std::vector<Past> pasts;
  std::vector<Version> requests;
  for (const Document& document : documents) {
    Past& past = pasts.emplace_back(past_of(history, document.doc));
    if (past.versions.empty() || is_cached(history.cache(), key_of(document.doc), past.stamp)) continue;
    past.first_request = requests.size();
    for (const Revision* version : past.versions)
      requests.push_back(history.as_of(history.path(*version), version->moment));
  }
  std::vector<std::vector<Hash>> contents(requests.size());
  history.read_each(requests, [&](std::size_t index, std::string_view text) { contents[index] = line_hashes(text); });

  std::vector<Authorship> found;
  for (const Document& document : documents) {
    const Past& past = pasts[found.size()];
    const auto find_births = [&] {
      return births_of(history, past.versions, std::span(contents).subspan(past.first_request));
    };
    found.push_back(past.versions.empty()
                        ? of_uncommitted(history, document)
                        : of_committed(history, document, past,
                                       cached(history.cache(), key_of(document.doc), past.stamp, find_births)));
  }
  return found;
}

}  // namespace pmm::anchors
