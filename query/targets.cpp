#include "query/targets.hpp"

#include "query/definitions.hpp"
#include "query/lookup.hpp"
#include "support/format.hpp"
#include "support/nearest.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

std::optional<std::string> exact_path(Project& project, std::string_view written) {
  std::vector<std::optional<std::string>> readings;
  if (const auto real = real_path_inside(project.root(), fs::absolute(fs::path(written))))
    readings.push_back(join_path("", real->lexically_relative(project.root()).string()));
  if (!written.starts_with('/')) readings.push_back(join_path("", written));
  const Tree& tree = project.tree();
  for (const auto& path : readings)
    if (path && (path->empty() || tree.find(*path) != nullptr || !tree.below(*path).empty())) return path;
  return std::nullopt;
}

std::vector<std::string> suggest_symbols(const Graph& graph, std::string_view spelling) {
  const std::string_view name = last_name_of(spelling);
  if (name.empty()) return {};

  // The name may be right and its owner wrong.
  std::vector<std::string> elsewhere;
  for (const Definition& definition : group_definitions(graph, graph.named(name)))
    if (elsewhere.size() < Nearest::kKept) elsewhere.push_back(spell(graph, definition.id));
  if (!elsewhere.empty()) return elsewhere;

  const std::span<const FileId> files = graph.files();
  std::vector<Nearest> nearest(core_count(), Nearest(name));
  parallel_for(
      files.size(),
      [&](std::size_t item, std::size_t worker) {
        for (const std::string_view other : graph.names(files[item])) nearest[worker].consider(other, other);
      },
      64);
  for (std::size_t worker = 1; worker < nearest.size(); ++worker) nearest[0].merge(nearest[worker]);
  std::vector<std::string> near = nearest[0].candidates();
  // Keep the owner that was written, where it has such a member.
  const std::string owner(spelling.substr(0, name.data() - spelling.data()));
  for (std::string& other : near)
    if (!owner.empty() && !find_symbols(graph, owner + other).empty()) other.insert(0, owner);
  std::stable_partition(near.begin(), near.end(), [&](const std::string& other) { return other.starts_with(owner); });
  return near;
}

}  // namespace

std::optional<std::string> find_path(Project& project, std::string_view written) {
  if (written.empty()) return std::nullopt;
  if (auto path = exact_path(project, written)) return path;
  std::optional<std::string> only;
  for (const TreeFile& file : project.tree().files()) {
    if (!ends_with_path(file.path, written)) continue;
    if (only) return std::nullopt;
    only = file.path;
  }
  return only;
}

Unknown Unknown::symbol(const Graph& graph, std::string_view spelling) {
  return {std::string(spelling), suggest_symbols(graph, spelling), "symbol"};
}

Unknown Unknown::path(const Tree& tree, std::string_view written, std::string_view sought) {
  Nearest nearest(name_of(written));
  for (const TreeFile& file : tree.files()) nearest.consider(name_of(file.path), file.path);
  return {std::string(written), nearest.candidates(), sought};
}

std::string Unknown::message() const {
  std::string text = formatted("no {} '{}'", sought, word);
  if (!suggestions.empty()) text += formatted("; did you mean {}?", joined(suggestions, ", "));
  return text;
}

Targets find_targets(Project& project, std::span<const std::string> words) {
  const Graph& graph = project.graph();
  Targets targets;
  for (const std::string& word : words) {
    const std::optional<std::string> path = find_path(project, word);
    const bool is_file = path && project.tree().find(*path) != nullptr;
    // A bare word is a symbol before it is a folder or a script; `./word` is never one.
    const bool is_path = word.starts_with('.') || word.ends_with('/') || (is_file && !extension_of(word).empty());
    std::vector<SymbolId> symbols;
    if (!path) {
      symbols = find_or_match_symbols(graph, word);
    } else if (!is_path) {
      symbols = find_symbols(graph, word);
    }

    if (!symbols.empty()) {
      targets.symbols.append_range(symbols);
    } else if (is_file) {
      targets.paths.push_back(*path);
    } else if (path) {
      for (const FileId file : files_below(graph, *path)) targets.paths.emplace_back(graph.path(file));
    } else if (!word.contains("#") && (word.contains("/") || !language_of(word).empty())) {
      targets.unknown.push_back(Unknown::path(project.tree(), word));
    } else {
      targets.unknown.push_back(Unknown::symbol(graph, word));
    }
  }
  return targets;
}

}  // namespace pmm
