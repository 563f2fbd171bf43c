#include "memory/check/check.hpp"

#include <map>
#include <set>

#include "memory/check/rules.hpp"
#include "memory/notes/catalogue.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using anchors::Moment;

/// The documents as the snapshot has them. Those that it lacks are untracked, and read as they are on disk.
std::vector<Document> documents_of(anchors::Snapshot& snapshot) {
  std::vector<DocumentFile> files = find_documents(snapshot.project());
  for (const auto& [path, content] : snapshot.overlay())
    if (content && is_constitution_name(name_of(path)) &&
        !fs::exists(fs::symlink_status(snapshot.project().root() / path)))
      files.push_back({.doc = path, .file = snapshot.project().root() / path, .resident = home_of(path).empty()});
  std::vector<Document> documents = read_documents(files);
  for (Document& document : documents)
    if (const auto staged = snapshot.overlay().find(document.doc); staged != snapshot.overlay().end() && staged->second)
      document = Document(document, staged->second.value_or(""));
  return documents;
}

rules::Changeset commit_changes(anchors::Snapshot& snapshot, anchors::History& history, const Repository& repository) {
  const auto read_earlier = [&](std::string_view path) -> std::optional<std::string> {
    const std::vector<const anchors::Revision*> revisions = history.revisions_of(path);
    if (revisions.empty() || revisions.back()->moment != history.now()) return snapshot.read(path);
    return history.read(history.before(*revisions.back()));
  };
  const auto is_tracked = [&](const DocumentFile& document) {
    return !document.personal && snapshot.find(document.doc) &&
           snapshot.project().tree().repository_of(document.doc) == repository.folder();
  };
  // What a merge brings was judged when it was first committed.
  const bool merging = repository.is_merging();
  return {read_earlier, [&history, merging](Moment moment) { return moment == history.now() && !merging; }, is_tracked};
}

rules::Changeset branch_changes(anchors::History& history, const Repository& repository, const std::string& base) {
  std::set<anchors::ObjectId> own;
  const std::string listed = repository.git().run({"rev-list", "--end-of-options", base + "..HEAD", "--"});
  for (const std::string_view id : lines_of(listed)) own.insert(anchors::ObjectId::parse(id));
  const auto includes = [&history, own = std::move(own)](Moment moment) {
    return moment == history.now() || (moment < history.now() && own.contains(history.commits()[moment].id));
  };
  return {.read_earlier = [&repository,
                           base](std::string_view path) { return repository.read(formatted("{}:{}", base, path)); },
          .includes = includes,
          .is_tracked = [](const DocumentFile& document) { return !document.personal; },
          .judges_code = true};
}

void drop_silenced(std::span<const Document> documents, std::vector<Finding>& findings) {
  std::map<std::string_view, std::vector<std::uint32_t>> silenced;
  for (const Document& document : documents)
    if (std::vector<std::uint32_t> lines = silenced_lines(document.source, document.blocks); !lines.empty())
      silenced[document.doc] = std::move(lines);
  std::erase_if(findings, [&](const Finding& finding) {
    const auto lines = silenced.find(finding.doc);
    return finding.rule != "size" && lines != silenced.end() && std::ranges::binary_search(lines->second, finding.line);
  });
}

}  // namespace

void rules::Context::warn(std::string rule, std::string doc, std::uint32_t line, std::string message,
                          std::string detail) {
  findings.push_back({std::move(rule), Severity::warning, std::move(doc), line, std::move(message), std::move(detail)});
}

void rules::Context::fault(std::string rule, std::string doc, std::uint32_t line, std::string message,
                           const std::function<bool(const Changeset&)>& is_new) {
  warn(std::move(rule), std::move(doc), line, std::move(message));
  if (!changes || is_new(*changes)) findings.back().severity = Severity::error;
}

std::size_t CheckResult::count(Severity severity) const {
  return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

CheckResult check(Project& project, const CheckOptions& options) {
  const Repository repository = options.staged ? Repository::being_committed(project) : Repository(project, "");
  anchors::Snapshot snapshot =
      options.staged ? anchors::Snapshot::staged(project, repository) : anchors::Snapshot(project);
  anchors::Reconciliation notes(snapshot, documents_of(snapshot), options.staged ? &repository : nullptr);

  rules::Context context{snapshot, notes};
  if (options.staged) context.changes = commit_changes(snapshot, notes.history(), repository);
  if (options.base) context.changes = branch_changes(notes.history(), repository, *options.base);
  rules::check_anchors(context);
  rules::check_artifacts(context);
  rules::check_architecture(context);
  notes.save();
  if (options.derivable) rules::check_derivable(context);

  CheckResult result{
      .findings = std::move(context.findings), .limits = notes.limits(), .documents = notes.documents().size()};
  for (const anchors::Verdict& verdict : notes.verdicts()) {
    result.anchors.push_back(verdict.anchor());
    if (verdict.is_fixable()) ++result.fixable;
  }
  result.fixable += static_cast<std::size_t>(std::ranges::count(result.findings, "orphan", &Finding::rule));
  drop_silenced(notes.documents(), result.findings);
  std::ranges::stable_sort(result.findings, {}, [](const Finding& finding) {
    return std::tuple(finding.severity != Severity::error, std::string_view(finding.doc), finding.line);
  });
  return result;
}

}  // namespace pmm
