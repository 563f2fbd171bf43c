// The code that notes are judged against: the working tree, or the same with some files as git has them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "memory/anchors/history/defined.hpp"
#include "memory/anchors/history/path_index.hpp"
#include "memory/repository.hpp"

namespace pmm::anchors {

class Snapshot {
 public:
  /// Files that are not as in the working tree; one without content is absent.
  using Overlay = std::map<std::string, std::optional<std::string>, std::less<>>;

  explicit Snapshot(Project& project, Overlay overlay = {});
  /// What the next commit to the repository would hold.
  static Snapshot staged(Project& project, const Repository& repository);
  /// With a file, or the first files of a folder, as HEAD has them.
  static Snapshot committed(Project& project, const Repository& repository, std::string_view path);

  Project& project() const { return project_; }
  const Overlay& overlay() const { return overlay_; }

  /// Sorted.
  const std::vector<std::string_view>& files();
  std::optional<Place> find(std::string_view path);
  const PathIndex& places();
  /// Safe to call from several threads.
  std::optional<std::string> read(std::string_view path) const;

  struct Source {
    std::string_view path;
    Hash content;
    const Outline& outline(const Snapshot& snapshot) const;
  };
  /// The files that were parsed.
  std::vector<Source> sources() const;
  std::optional<Source> source(std::string_view path) const;
  std::vector<Defined> named(std::string_view name) const;

 private:
  Project& project_;
  Overlay overlay_;
  std::map<std::string_view, Outline> outlines_;  ///< Of the overlay's source files.
  std::optional<std::vector<std::string_view>> files_;
  std::optional<PathIndex> index_;
};

}  // namespace pmm::anchors
