#include "memory/upkeep/review.hpp"

#include <ctime>
#include <map>
#include <set>

#include "engine/prose/lines.hpp"
#include "engine/prose/secrets.hpp"
#include "grammars/source.hpp"
#include "memory/anchors/history/authorship.hpp"
#include "memory/notes/places.hpp"
#include "memory/notes/state_file.hpp"
#include "memory/upkeep/dependencies.hpp"
#include "query/purpose.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using anchors::History;
using anchors::Moment;
using anchors::Revision;

constexpr std::int64_t kDay = anchors::kSecondsInADay;
constexpr std::size_t kTextBytes = 200;

/// A route or a warning comment of one version of a file.
struct Feature {
  std::string kind;
  std::uint32_t line = 0;
  std::string text;

  static void fields(auto& self, auto& io) { io(self.kind, self.line, self.text); }
};

std::vector<Feature> features_of(const Outline& outline, std::string_view text) {
  static const Pattern warning(
      R"(\b(HACK|WORKAROUND|FIXME|XXX|KLUDGE|WARNING|CAUTION|DANGER|GOTCHA|DO NOT)\b|(?i:\b(hack|workaround)\b)|坑|临时方案|权宜)",
      Pattern::bytes);
  std::vector<Feature> features;
  features.reserve(outline.routes.size());
  for (const Route& route : outline.routes) features.push_back({"route", route.line, route.method + " " + route.path});
  LineCounter lines(text);
  for (const Span comment : outline.comments) {
    for (const std::string_view own : lines_of(warning.occurs_in(comment.in(text)) ? comment.in(text) : "")) {
      if (!warning.occurs_in(own) || own.contains("DO NOT EDIT")) continue;
      features.push_back({"comment", lines.line_of(own), masked_line(own, kTextBytes)});
    }
  }
  return features;
}

bool is_own_source(std::string_view path) { return !language_of(path).empty() && purpose_of(path) < Purpose::test; }

/// By path, for the files as they are now.
std::vector<std::vector<Feature>> present_features(const anchors::Snapshot& snapshot,
                                                   std::span<const std::string_view> paths) {
  snapshot.project().graph();  // Before the threads ask for it.
  return parallel_map(paths, 16, [&](std::string_view path) {
    snapshot.project().options().deadline.enforce();
    const std::optional<anchors::Snapshot::Source> source = snapshot.source(path);
    return source ? features_of(source->outline(snapshot), snapshot.read(path).value_or("")) : std::vector<Feature>();
  });
}

/// The moment whose code was verified: that of the commit that set the date, or else the last one of that day.
Moment verified_moment(const History& history, const Document& state, const Verification& verification) {
  std::tm parts{};
  parts.tm_isdst = -1;
  ::strptime(verification.date.c_str(), "%Y-%m-%d", &parts);
  const std::int64_t start = std::mktime(&parts);
  const anchors::Authorship authorship = anchors::find_authorship(history, {&state, 1})[0];
  const Moment written = authorship.of(verification.line, verification.line);
  if (!authorship.saved && written < history.now()) {
    const std::int64_t committed = history.commits()[written].time;
    if (committed < start + 2 * kDay || history.commits()[0].time >= start + kDay) return written;
  }
  return history.moment_before(std::min(start + kDay, authorship.saved.value_or(start + kDay) + 1));
}

class Survey {
 public:
  Survey(History& history, Moment verified) : history_(history), snapshot_(history.snapshot()), verified_(verified) {
    for (const Revision& revision : history.revisions())
      if (revision.moment > verified && !revision.submodule) first_.try_emplace(history.path(revision), &revision);
  }

  std::vector<Development> developments() {
    compare_dependencies();
    compare_modules();
    compare_features();
    return std::move(found_);
  }

 private:
  void compare_dependencies() {
    std::set<std::string_view> manifests;
    std::ranges::copy_if(snapshot_.files(), std::inserter(manifests, manifests.end()), is_manifest);
    for (const auto& entry : first_)
      if (is_manifest(entry.first)) manifests.insert(entry.first);
    std::vector<anchors::Version> versions;
    for (const std::string_view path : manifests)
      if (purpose_of(path) < Purpose::test) versions.push_back(history_.as_of(path, verified_));
    std::vector<std::string> earlier(versions.size());
    history_.read_each(versions, [&](std::size_t at, std::string_view text) { earlier[at] = text; });

    for (std::size_t at = 0; at < versions.size(); ++at) {
      const std::string& path = versions[at].path;
      const std::string text = snapshot_.read(path).value_or("");
      if (text == earlier[at]) continue;
      std::map<std::string, std::string> before = dependencies_in(path, earlier[at]);
      const auto add = [&](const char* change, const std::string& description) {
        found_.push_back({"dependency", change, path, 0, masked_line(description, kTextBytes)});
      };
      for (const auto& [name, terms] : dependencies_in(path, text)) {
        const auto old = before.extract(name);
        if (old.empty()) add("added", formatted("{} {}", name, terms));
        if (!old.empty() && old.mapped() != terms) add("changed", formatted("{} {} → {}", name, old.mapped(), terms));
      }
      for (const auto& entry : before) add("removed", entry.first);
    }
  }

  /// A folder that came or went whole is one module.
  void compare_modules() {
    std::set<std::string_view> earlier_folders;
    for (const std::string_view path : history_.paths()) {
      const auto changed = first_.find(path);
      if (changed == first_.end() ? !snapshot_.find(path) : changed->second->action == 'A') continue;
      for (std::string_view folder = folder_of(path); !folder.empty() && earlier_folders.insert(folder).second;)
        folder = folder_of(folder);
    }
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> modules;
    for (const auto& [path, revision] : first_) {
      const bool exists = snapshot_.find(path).has_value();
      if (!is_own_source(path) || exists != (revision->action == 'A')) continue;
      std::string_view module = path;
      for (std::string_view folder = folder_of(path); !folder.empty(); folder = folder_of(folder))
        if (exists ? !earlier_folders.contains(folder) : !snapshot_.find(folder)) module = folder;
      std::size_t& files = modules[{exists ? "added" : "removed", module}];
      files += module == path ? 0 : 1;
    }
    for (const auto& [module, files] : modules)
      found_.push_back({"module", std::string(module.first), std::string(module.second) + (files > 0 ? "/" : ""), 0,
                        files > 0 ? counted(files, "file") : ""});
  }

  /// What only moved between files is no news.
  void compare_features() {
    std::vector<std::string_view> paths;
    std::vector<anchors::Version> unread;
    const auto key = [](const anchors::Version& version) { return "features " + version.object; };
    std::vector<anchors::Version> earlier;
    for (const auto& [path, revision] : first_) {
      if (!is_own_source(path)) continue;
      paths.push_back(path);
      if (revision->action == 'A') continue;
      earlier.push_back(history_.before(*revision));
      if (!history_.cache().get(key(earlier.back()))) unread.push_back(earlier.back());
    }
    history_.read_each(unread, [&](std::size_t at, std::string_view text) {
      snapshot_.project().options().deadline.enforce();
      history_.cache().put(key(unread[at]),
                           pack(features_of(inspect(unread[at].path, text).value_or(Inspection()).outline, text)));
    });

    std::multimap<std::string, Development> gone;
    for (const anchors::Version& version : earlier)
      if (const auto record = history_.cache().get(key(version)))
        for (const Feature& feature : unpack<std::vector<Feature>>(*record))
          gone.emplace(feature.text, Development{feature.kind, "removed", version.path, 0, feature.text});
    const std::vector<std::vector<Feature>> present = present_features(snapshot_, paths);
    for (std::size_t at = 0; at < paths.size(); ++at)
      for (const Feature& feature : present[at])
        if (gone.extract(feature.text).empty())
          found_.push_back({feature.kind, "added", std::string(paths[at]), feature.line, feature.text});
    for (const auto& entry : gone)
      if (entry.second.kind == "route") found_.push_back(entry.second);
  }

  History& history_;
  anchors::Snapshot& snapshot_;
  Moment verified_;
  std::map<std::string_view, const Revision*> first_;  ///< Each changed file's first revision since.
  std::vector<Development> found_;
};

/// Every HACK, WORKAROUND and the like in the project's own code.
std::vector<Development> warning_comments(Project& project) {
  anchors::Snapshot snapshot(project);
  std::vector<std::string_view> paths;
  std::ranges::copy_if(snapshot.files(), std::back_inserter(paths), is_own_source);
  std::vector<Development> comments;
  const std::vector<std::vector<Feature>> features = present_features(snapshot, paths);
  for (std::size_t at = 0; at < paths.size(); ++at)
    for (const Feature& feature : features[at])
      if (feature.kind == "comment")
        comments.push_back({feature.kind, "present", std::string(paths[at]), feature.line, feature.text});
  return comments;
}

}  // namespace

Review review(Project& project) {
  const std::string path = find_model(project).state_file();
  const Document state({.doc = path, .file = project.root() / path, .role = DocumentRole::state},
                       project.read(path).value_or(""));
  const std::vector<Verification> verifications = find_verifications(state);
  const auto latest = std::ranges::max_element(verifications, {}, &Verification::date);
  Review result{.is_blank = state.notes().empty()};
  if (latest == verifications.end() || latest->date.empty()) return result;

  anchors::Snapshot snapshot(project);
  History history(snapshot);
  result.verified = latest->date;
  result.limits = history.limits();
  if (history.now() == 0) return result;
  const Moment verified = verified_moment(history, state, *latest);
  result.commits = history.now() - verified - 1;
  try {
    result.developments = Survey(history, verified).developments();
  } catch (const OutOfTime&) {
    history.cache().commit();
    throw;
  }
  history.cache().commit();
  return result;
}

Agenda agenda(Project& project) {
  Agenda result{review(project), check(project).findings};
  std::erase_if(result.notes,
                [](const Finding& finding) { return !is_one_of(finding.rule, {"anchor", "changed", "orphaned"}); });
  if (Review& since = result.since; since.verified.empty() || since.is_blank) {
    std::erase_if(since.developments, [](const Development& development) { return development.kind == "comment"; });
    since.developments.append_range(warning_comments(project));
  }
  return result;
}

}  // namespace pmm
