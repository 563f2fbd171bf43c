// The code that notes are judged against: the working tree, or the same with some files as git has them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "memory/anchors/path_index.hpp"
#include "memory/anchors/repository.hpp"

namespace pmm::anchors {

/// A symbol by its path and name, so that it can stand for one in any version of a file.
struct Defined {
  std::string file;
  std::string qualified;
  Kind kind = Kind::file;
  std::uint8_t flags = 0;
  std::uint32_t line = 0;
  SymbolId id;  ///< Only if it is in the graph.

  static Defined in(std::string_view file, const Outline& outline, const Symbol& symbol);
  bool is(Symbol::Flag flag) const { return (flags & flag) != 0; }
  std::string spelling() const { return file + "#" + qualified; }
  static void fields(auto& self, auto& io) { io(self.file, self.qualified, self.kind, self.flags, self.line); }
};

/// The symbols of an outline with this unqualified name.
std::vector<Defined> defined_in(std::string_view file, const Outline& outline, std::string_view name);

class Snapshot {
 public:
  /// Files that are not as in the working tree; one without content is absent.
  using Overlay = std::map<std::string, std::optional<std::string>, std::less<>>;

  explicit Snapshot(Project& project, Overlay overlay = {});
  /// What the next commit to the repository would hold.
  static Snapshot staged(Project& project, const Repository& repository);

  Project& project() const { return project_; }
  const Overlay& overlay() const { return overlay_; }

  /// Sorted.
  const std::vector<std::string_view>& files();
  std::optional<Place> find(std::string_view path);
  std::vector<Place> ending_in(std::string_view tail);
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
