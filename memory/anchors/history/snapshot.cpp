#include "memory/anchors/history/snapshot.hpp"

#include <unordered_set>

#include "grammars/source.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

/// Files to be read from git, with the name of the blob of each.
struct Wanted {
  std::vector<std::string> paths;
  std::vector<std::string> blobs;
};

/// A file that git cannot give is there, and empty.
void read_into(Snapshot::Overlay& overlay, const Repository& repository, const Wanted& wanted) {
  for (const std::string& path : wanted.paths) overlay[path] = "";
  repository.git().read_blobs(wanted.blobs, kMaxEvidenceBytes,
                              [&](std::size_t at, std::string_view bytes) { overlay.at(wanted.paths[at]) = bytes; });
}

}  // namespace

Snapshot::Snapshot(Project& project, Overlay overlay) : project_(project), overlay_(std::move(overlay)) {
  for (const auto& [path, content] : overlay_) {
    const TreeFile* listed = project.tree().find(path);
    if (!content || (listed != nullptr && listed->excluded)) continue;
    if (std::optional<Inspection> parsed = inspect(path, *content)) outlines_[path] = std::move(parsed->outline);
  }
}

Snapshot Snapshot::staged(Project& project, const Repository& repository) {
  Overlay overlay;
  const std::string listing = repository.git().run({"ls-files", "-z"});
  const std::vector<std::string_view> names = split(listing, '\0');
  const std::unordered_set<std::string_view> tracked(names.begin(), names.end());
  const Tree& tree = project.tree();
  const std::string_view folder = repository.folder();
  for (const TreeFile& file : folder.empty() ? tree.files() : tree.below(folder))
    if (!tracked.contains(relative_to(folder, file.path)) && tree.repository_of(file.path) == folder)
      overlay[std::string(file.path)] = std::nullopt;

  Wanted wanted;
  const std::string unstaged =
      repository.git().without_filters().run({"diff-files", "--raw", "-z", "--ignore-submodules"});
  read_raw_differences(unstaged, [&](const RawDifference& difference) {
    if (difference.status == 'A') {  // By `git add -N`, which stages nothing.
      overlay[child_of(folder, difference.path)] = std::nullopt;
    } else if (difference.status != 'U') {
      wanted.paths.push_back(child_of(folder, difference.path));
      wanted.blobs.emplace_back(difference.old_blob);
    }
  });
  read_into(overlay, repository, wanted);
  return Snapshot(project, std::move(overlay));
}

Snapshot Snapshot::committed(Project& project, const Repository& repository, std::string_view path) {
  constexpr std::size_t kMaxFiles = 200;
  const std::string_view inside = path == repository.folder() ? "" : relative_to(repository.folder(), path);
  const std::string listing =
      repository.git()
          .attempt({"ls-tree", "-r", "-z", "--name-only", "HEAD", "--", formatted(":(literal){}", inside)})
          .out;
  Wanted wanted;
  for (const std::string_view file : split(listing, '\0')) {
    if (wanted.paths.size() == kMaxFiles) break;
    wanted.paths.push_back(child_of(repository.folder(), file));
    wanted.blobs.push_back(formatted("HEAD:{}", file));
  }
  Overlay overlay;
  read_into(overlay, repository, wanted);
  return Snapshot(project, std::move(overlay));
}

const std::vector<std::string_view>& Snapshot::files() {
  if (files_) return *files_;
  std::vector<std::string_view>& files = files_.emplace();
  for (const TreeFile& file : project_.tree().files())
    if (!overlay_.contains(file.path)) files.push_back(file.path);
  const auto listed = static_cast<std::ptrdiff_t>(files.size());
  for (const auto& [path, content] : overlay_)
    if (content) files.emplace_back(path);
  std::inplace_merge(files.begin(), files.begin() + listed, files.end());
  return files;
}

std::optional<Place> Snapshot::find(std::string_view path) {
  const std::vector<std::string_view>& all = files();
  if (const auto file = std::lower_bound(all.begin(), all.end(), path); file != all.end() && *file == path)
    return Place{*file, false};
  const std::string folder = std::string(path) + "/";
  const auto first = std::lower_bound(all.begin(), all.end(), folder);
  if (first == all.end() || !first->starts_with(folder)) return std::nullopt;
  return Place{first->substr(0, path.size()), true};
}

const PathIndex& Snapshot::places() { return index_ ? *index_ : index_.emplace(files()); }

std::optional<std::string> Snapshot::read(std::string_view path) const {
  if (const auto replaced = overlay_.find(path); replaced != overlay_.end()) return replaced->second;
  try {
    const std::optional<fs::path> real = real_path_inside(project_.root(), path);
    return real ? read_file(*real, kMaxEvidenceBytes) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // An unreadable or enormous file is no evidence about any note.
  }
}

const Outline& Snapshot::Source::outline(const Snapshot& snapshot) const {
  if (const auto own = snapshot.outlines_.find(path); own != snapshot.outlines_.end()) return own->second;
  const Graph& graph = snapshot.project_.graph();
  return graph.outline(graph.find_file(path).value_or(kNoFile));
}

std::optional<Snapshot::Source> Snapshot::source(std::string_view path) const {
  if (const auto replaced = overlay_.find(path); replaced != overlay_.end()) {
    if (!outlines_.contains(path)) return std::nullopt;
    return Source{replaced->first, hash_of(replaced->second.value_or(""))};
  }
  const Graph& graph = project_.graph();
  const std::optional<FileId> id = graph.find_file(path);
  if (!id || graph.file(*id).skipped != Skip::none) return std::nullopt;
  return Source{graph.path(*id), graph.file(*id).content};
}

std::vector<Snapshot::Source> Snapshot::sources() const {
  std::vector<Source> all;
  const Graph& graph = project_.graph();
  for (const FileId id : graph.files())
    if (const SourceFile& file = graph.file(id); file.skipped == Skip::none && !overlay_.contains(file.path))
      all.push_back({file.path, file.content});
  for (const auto& replaced : outlines_)
    if (const std::optional<Source> own = source(replaced.first)) all.push_back(*own);
  return all;
}

std::vector<Defined> Snapshot::named(std::string_view name) const {
  std::vector<Defined> found;
  const Graph& graph = project_.graph();
  for (const SymbolId id : graph.named(name)) {
    if (overlay_.contains(graph.path(id.file)) || graph.symbol(id).kind == Kind::extension) continue;
    found.push_back(Defined::in(graph.path(id.file), graph.outline(id.file), graph.symbol(id)));
    found.back().id = id;
  }
  for (const auto& [path, outline] : outlines_)
    for (Defined& defined : defined_in(path, outline, name)) found.push_back(std::move(defined));
  return found;
}

}  // namespace pmm::anchors
