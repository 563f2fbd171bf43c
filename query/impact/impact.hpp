// What a change can break, and the tests that would show it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "query/impact/leftovers.hpp"
#include "query/targets.hpp"

namespace pmm {

/// How a change passes from one symbol to the next.
enum class Link : std::uint8_t {
  changed,
  call,
  dispatch,
  reference,
  possible_call,
  inherit,
  member,    ///< To the type, function or file that holds code which runs without a visible call.
  fixture,   ///< To a test that the runner hands it to.
  request,   ///< From a route to a test that names its path.
  file_use,  ///< From a file as a whole to a file that imports or uses it.
  leftover,  ///< To code that still names a deleted symbol.
};

/// As a verb: `calls`.
std::string_view to_string(Link link);

struct Reached {
  SymbolId id;              ///< With the tag 0, a file as a whole.
  std::uint32_t via = 0;    ///< The index in `Impact::radius` of what it depends on; its own if it changed.
  std::uint32_t line = 0;   ///< Where it does so; 0 if no one line does.
  std::uint32_t depth = 0;  ///< 0 if it changed, 1 if it uses what changed, and so on.
  Link link = Link::changed;
  bool spreads = true;  ///< If not, it may need an edit, but what uses it behaves as before.
};

struct Dependant {
  FileId file = kNoFile;
  std::uint32_t depth = 0;
  std::uint32_t step = 0;      ///< The index in `Impact::radius` of its nearest symbol.
  std::vector<SymbolId> uses;  ///< At depth 1, the changed symbols that it uses. None for a bare import.
};

struct AffectedTests {
  FileId file = kNoFile;
  std::uint32_t depth = 0;  ///< Up to 1, the tests are direct.
  std::uint32_t step = 0;   ///< The index in `Impact::radius` that justifies them.
  /// The indexes in `Impact::radius` of the test functions, nearest first. Empty if the whole file must run.
  std::vector<std::uint32_t> functions;
};

struct Impact {
  std::vector<Change> changed;
  std::vector<Leftover> leftovers;
  /// The blast radius, nearest first. From a symbol it spreads by symbols, and from a whole file by files:
  /// to have a file's radius in symbols, ask for its `symbols_of`.
  std::vector<Reached> radius;
  std::vector<Dependant> direct;      ///< The heaviest users first.
  std::vector<Dependant> transitive;  ///< Nearest first.
  std::vector<AffectedTests> tests;   ///< Nearest first.
  /// The routes and entry points in the radius, such as `GET /cart`. A test may drive them with no edge to show it.
  std::vector<std::string> exposed;
  std::vector<FileId> skipped;  ///< Files that were not parsed, and that name something changed.
  /// The changed files whose effect the graph cannot follow: configuration, fixtures, templates, skipped sources.
  std::vector<std::string> unbounded;

  /// If not, every test should run.
  bool bounded() const { return unbounded.empty(); }
};

bool is_test_file(const Graph& graph, FileId file);

Impact impact_of(Project& project, const Targets& targets);
Impact impact_of(Project& project, const Diff& diff);

/// The affected tests; every test file of the project if the impact is not bounded.
std::vector<AffectedTests> tests_to_run(const Graph& graph, const Impact& impact);

/// The chain from an entry of the radius back to the change, one `path:line symbol verb symbol` a step.
std::vector<std::string> explain(const Graph& graph, const Impact& impact, std::uint32_t step);

}  // namespace pmm
