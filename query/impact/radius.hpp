// Spreads a change backwards along the graph, one distance at a time.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "query/impact/clues.hpp"
#include "query/impact/impact.hpp"
#include "query/sources.hpp"

namespace pmm {

class Radius {
 public:
  /// How often each file uses each changed symbol.
  using DirectUses = std::map<FileId, std::map<SymbolId, std::uint32_t>>;

  explicit Radius(Project& project);

  void add_changed(SymbolId id);
  void add_leftover(const Leftover& leftover);
  /// Once, after everything has been added.
  void spread();

  std::vector<Reached> take_reached() { return std::move(reached_); }
  const DirectUses& direct_uses() const { return direct_uses_; }
  const std::vector<std::string>& exposed() const { return exposed_; }

 private:
  /// One look-up in the graph, on behalf of an entry.
  struct Question {
    std::uint32_t entry = 0;
    SymbolId about;
    Link link = Link::call;  ///< `call` for the edges to it, or `dispatch`, `possible_call` or `file_use`.
    std::vector<Edge> edges;
    std::vector<FileId> files;
  };

  void reach(std::uint32_t entry, SymbolId id, Link link, std::uint32_t line = 0, bool spreads = true);
  void add(const Reached& reached);
  void pose(std::uint32_t entry, std::vector<Question>& questions);
  void look_up(Question& question) const;
  void follow(const Question& question);
  void follow(const Question& question, const Edge& edge);

  // Where no edge leads: see unseen.cpp.
  void follow_unseen_calls(std::uint32_t entry);
  void follow_set_up(std::uint32_t entry);
  void follow_fixture(std::uint32_t entry);
  void follow_routes(std::uint32_t entry);
  void follow_requests(std::uint32_t entry, const Route& route);
  Callers known_callers(SymbolId id);

  const Graph& graph_;
  Sources sources_;
  std::vector<Reached> reached_;
  std::vector<Leftover> leftovers_;
  DirectUses direct_uses_;
  std::vector<std::string> exposed_;
  std::set<const Route*> routes_;
  std::set<std::string_view> segments_;       ///< The parts of routes' paths that tests have been searched for.
  std::vector<bool> files_;                   ///< Those reached as a whole.
  std::unordered_set<SymbolId> symbols_;      ///< Those reached, and spreading.
  std::unordered_set<SymbolId> dead_ends_;    ///< Those reached, and not spreading.
  std::unordered_set<SymbolId> dispatchers_;  ///< The base methods whose callers have been asked for.
  /// The names, by language, whose possible calls have been asked for.
  std::set<std::pair<std::string_view, std::string_view>> method_names_;
  std::unordered_map<SymbolId, Callers> callers_;
};

}  // namespace pmm
