// Exact-edge fixtures: a whole project in one string, and the whole set of its edges in another.
#pragma once

#include "harness/repo.hpp"

namespace pmm::test {

/// One line for each edge of that kind, in the export's order: `file:line from -> file:line name`.
std::string edges_of(const Repo& repo, std::string_view kind = "call");

/// `files` is as for Repo. `expected` has the lines of `edges_of`; blank lines and indentation do not count.
void check_edges(std::string_view files, std::string_view expected, std::string_view kind = "call");
/// The same for routes, each as `METHOD path handler`, sorted.
void check_routes(std::string_view files, std::string_view expected);

}  // namespace pmm::test
