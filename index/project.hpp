// One command's view of a project. Each part is opened and refreshed on first use, so a command pays only for
// what it reads. A long-lived process makes a new Project for each request.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "index/graph.hpp"
#include "index/settings.hpp"
#include "index/store.hpp"
#include "index/tree.hpp"
#include "index/workspace.hpp"

namespace pmm {

struct ProjectOptions {
  std::vector<std::string> exclude;
  bool use_cache = true;
  std::optional<fs::path> memory_folder;    ///< `--memory-dir`
  std::optional<std::string> model_folder;  ///< `--where`
  std::optional<std::string> model_name;    ///< `--name`
  /// With a deadline, `tree` and `graph` throw OutOfTime instead of passing it, and no index is built from nothing.
  Deadline deadline;
  /// Called from any thread, one at a time, during long work.
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> progress;
  /// Receives the reasons for what a refresh does.
  std::function<void(std::string_view message)> explain;
};

class Project {
 public:
  Project(Workspace workspace, ProjectOptions options);

  const Workspace& workspace() const { return workspace_; }
  const fs::path& root() const { return workspace_.root; }
  const ProjectOptions& options() const { return options_; }

  const Settings& settings();
  /// Instead of the project's own `.pmm.toml`. Only before `tree`.
  void use_settings(Settings settings) { settings_ = std::move(settings); }
  const Tree& tree();
  const Graph& graph();
  /// A cache of its own for what a higher layer derives, such as `history` or `text`.
  Store& store(const std::string& name);

  /// The bytes of a file of the project; nothing if it is missing, not regular, or a link that leaves the root.
  std::optional<std::string> read(std::string_view path) const;
  /// Deletes the caches on disk. Only before `tree`, `graph` and `store`.
  void drop_caches() const;

 private:
  Workspace workspace_;
  ProjectOptions options_;
  std::optional<Settings> settings_;
  std::map<std::string, Store> stores_;
  std::optional<Tree> tree_;
  std::unique_ptr<Graph> graph_;
};

}  // namespace pmm
