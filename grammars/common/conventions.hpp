// What projects agree on in every language: the case of names, HTTP routes, and which of several files is meant.
#pragma once

#include <string>
#include <string_view>

#include "engine/language.hpp"

namespace pmm {

/// As the names of types and constants are. Leading underscores do not count.
bool is_capitalised(std::string_view name);
std::string capitalised(std::string_view name);

/// `GET` for `get` or `Get`, and `ANY` for `any` or `all`; empty if no router has a method of that name.
std::string_view http_method(std::string_view name);
/// It starts with a slash, and has one between the two.
std::string join_route(std::string_view prefix, std::string_view path);

/// Chooses among the files that an import could mean. A repository may hold several projects, so the one that shares
/// the most folders with the importer wins, then the least nested, then the first.
class NearestFile {
 public:
  explicit NearestFile(std::string_view importer) : importer_(importer) {}

  /// An empty path is no candidate.
  void offer(std::string_view path);
  Location location() const { return {best_}; }

 private:
  std::string_view importer_;
  std::string best_;
  std::pair<std::size_t, std::ptrdiff_t> rank_;
};

}  // namespace pmm
