#include "index/project.hpp"

#include "index/refresh.hpp"

namespace pmm {
namespace {

constexpr std::string_view kStoreExtension = ".mdb";

}  // namespace

Project::Project(Workspace workspace, ProjectOptions options)
    : workspace_(std::move(workspace)), options_(std::move(options)) {}

const Settings& Project::settings() {
  if (!settings_) settings_.emplace(read(kSettingsFile).value_or(""));
  return *settings_;
}

const Tree& Project::tree() {
  if (!tree_) {
    ScanOptions scan{.watched = is_indexed, .exclude = settings().list("exclude"), .deadline = options_.deadline};
    scan.exclude.append_range(options_.exclude);
    tree_ = Tree::scan(workspace_, store("tree"), scan);
  }
  return *tree_;
}

const Graph& Project::graph() {
  if (!graph_) {
    if (options_.use_cache && workspace_.seed_folder)
      Store::seed(workspace_.cache_folder / "graph.mdb", *workspace_.seed_folder / "graph.mdb");
    graph_ = refresh(root(), tree(), store("graph"), options_);
  }
  return *graph_;
}

Store& Project::store(const std::string& name) {
  std::optional<fs::path> path;
  if (options_.use_cache) path = (workspace_.cache_folder / name).concat(kStoreExtension);
  return stores_.try_emplace(name, path).first->second;
}

std::optional<std::string> Project::read(std::string_view path) const {
  const std::optional<fs::path> real = real_path_inside(root(), path);
  return real ? read_file(*real) : std::nullopt;
}

void Project::drop_caches() const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(workspace_.cache_folder, ignored))
    if (entry.path().extension().native().starts_with(kStoreExtension)) fs::remove(entry.path(), ignored);
}

}  // namespace pmm
