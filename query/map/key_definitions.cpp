// Files are ranked by PageRank over what they use. A symbol then gets the rank that flows to it and to its members,
// weighed by its size, since a three-line helper that everything calls teaches a newcomer nothing.
#include "query/map/key_definitions.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "engine/ranking.hpp"
#include "query/hierarchy.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"
#include "query/targets.hpp"
#include "support/ascii.hpp"
#include "support/bytes.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr float kDamping = 0.5F;  // More would drain the rank into the utilities at the bottom.
constexpr std::size_t kCachedDefinitions = 500;
constexpr std::size_t kCandidateFiles = 200;
constexpr std::size_t kSmallProject = 64;  // Up to this many files, uses within a file count too.
constexpr float kLargestSize = 2000;       // In lines. More add nothing.
constexpr float kFlowPower = 0.7F;         // Being used twice as much does not make a thing twice as important.
constexpr float kRepeatInFile = 0.8F;      // Each further definition of a file is worth this much of the one before.
constexpr float kLeastNovelty = 0.2F;
constexpr float kFocusWeight = 4;  // Of the mentioned files together, against the whole project.

/// How much a file's uses count. Tests show what the public interface is, but there are many of them.
float voice_of(Purpose purpose) { return purpose == Purpose::product ? 1 : purpose == Purpose::foreign ? 0.01F : 0.2F; }

float strength_of(const Usage& usage) { return std::sqrt(static_cast<float>(usage.count)); }

/// What `--mentioned` points at.
struct Focus {
  std::unordered_set<SymbolId> symbols;
  std::unordered_set<FileId> files;
};

/// Matches the names that hold the word, in any case.
std::string glob_holding(std::string_view word) {
  std::string glob = "*";
  for (const char letter : lower(word))
    glob += is_lower(letter) ? formatted("[{}{:c}]", letter, letter - 'a' + 'A') : std::string(1, letter);
  return glob + "*";
}

Focus find_focus(Project& project, const std::vector<std::string>& words) {
  const Graph& graph = project.graph();
  Targets targets;
  if (!words.empty()) targets = find_targets(project, words);
  for (const Unknown& unknown : targets.unknown) {
    targets.symbols.append_range(match_symbols(graph, glob_holding(unknown.word)));
    for (const FileId file : graph.files())
      if (lower(graph.path(file)).contains(lower(unknown.word))) targets.paths.emplace_back(graph.path(file));
  }
  Focus focus{{targets.symbols.begin(), targets.symbols.end()}, {}};
  for (const SymbolId id : targets.symbols) focus.files.insert(id.file);
  for (const std::string& path : targets.paths)
    if (const std::optional<FileId> file = graph.find_file(path)) focus.files.insert(*file);
  return focus;
}

/// Files are numbered here by their place in `Graph::files`, so that no sum depends on how an index numbers them.
class Ranker {
 public:
  Ranker(const Graph& graph, const MapRequest& request, Focus focus)
      : graph_(graph),
        request_(request),
        focus_(std::move(focus)),
        files_(graph.files()),
        node_of_(graph.file_limit()),
        usages_(files_.size()),
        strengths_(files_.size()),
        purposes_(files_.size()) {
    for (std::uint32_t node = 0; node < files_.size(); ++node) node_of_[files_[node]] = node;
  }

  std::vector<RankedSymbol> rank(std::size_t count) {
    rank_files();
    const std::vector<FileId> candidates = candidate_files(std::max(kCandidateFiles, count / 3));
    gather_flow(candidates);
    std::vector<RankedSymbol> ranked = score(candidates);
    keep_first(ranked, count);
    const float best = ranked.empty() ? 1 : ranked.front().score;
    for (RankedSymbol& symbol : ranked) symbol.score /= best;
    return ranked;
  }

 private:
  struct Mass {
    float flow = 0;
    float lines = 0;
  };

  std::vector<WeightedLink> load_links(std::size_t node) {
    usages_[node] = graph_.usages(files_[node]);
    purposes_[node] = purpose_of(graph_.path(files_[node]));
    std::vector<WeightedLink> links;
    for (const Usage& usage : usages_[node]) {
      const std::uint32_t to = node_of_[usage.symbol.file];
      if (links.empty() || links.back().to != to) links.push_back({to, 0});
      links.back().weight += strength_of(usage);
    }
    // A file that uses one thing does not hand it its whole rank.
    constexpr double kKept = 8;
    double total = kKept;
    for (const WeightedLink& link : links) total += link.weight;
    strengths_[node] = static_cast<float>(total);
    for (WeightedLink& link : links) link.weight /= strengths_[node];
    return links;
  }

  void rank_files() {
    std::vector<std::vector<WeightedLink>> links(files_.size());
    parallel_for(files_.size(), 128, [&](std::size_t node) { links[node] = load_links(node); });
    std::vector<float> preference(files_.size());
    float total = 0;
    for (std::size_t node = 0; node < files_.size(); ++node) {
      const auto lines = static_cast<float>(graph_.file(files_[node]).lines);
      total += preference[node] = voice_of(purposes_[node]) * (1 + std::min(lines, kLargestSize));
    }
    for (const FileId file : focus_.files)
      preference[node_of_[file]] +=
          kFocusWeight * voice_of(purposes_[node_of_[file]]) * total / static_cast<float>(focus_.files.size());
    ranks_ = page_rank(links, preference, kDamping);
  }

  /// The best files of the folder that are most like the product: its tests only if it holds nothing else.
  std::vector<FileId> candidate_files(std::size_t count) const {
    const std::span<const FileId> below = files_below(graph_, request_.folder);
    Purpose best = Purpose::foreign;
    for (const FileId file : below)
      if (graph_.file(file).symbols > 0) best = std::min(best, purposes_[node_of_[file]]);
    std::vector<FileId> files;
    for (const FileId file : below)
      if (graph_.file(file).symbols > 0 && purposes_[node_of_[file]] == best) files.push_back(file);
    std::ranges::stable_sort(files, std::greater(), [&](FileId file) { return ranks_[node_of_[file]]; });
    keep_first(files, count);
    parallel_for(files.size(), 32, [&](std::size_t item) { graph_.outline(files[item]); });  // Loads them.
    return files;
  }

  void gather_flow(const std::vector<FileId>& candidates) {
    std::vector<bool> wanted(graph_.file_limit());
    for (const FileId file : candidates) wanted[file] = true;
    for (std::size_t node = 0; node < files_.size(); ++node)
      for (const Usage& usage : usages_[node])
        if (wanted[usage.symbol.file])
          masses_[usage.symbol].flow += ranks_[node] * strength_of(usage) / strengths_[node];
    if (candidates.size() > kSmallProject) return;
    for (const FileId file : candidates) {
      const std::span<const Edge> edges = graph_.edges_from(file);
      for (const Edge& edge : edges)
        if (edge.kind != EdgeKind::possible_call && edge.to.file == file && edge.to != edge.from)
          masses_[edge.to].flow += ranks_[node_of_[file]] / static_cast<float>(2 * edges.size());
    }
  }

  /// Gives each symbol its size and a share of its file's rank, and each type what its members have.
  void weigh(FileId file) {
    const Outline& outline = graph_.outline(file);
    const float per_line = ranks_[node_of_[file]] / static_cast<float>(4 * (graph_.file(file).lines + 1));
    std::map<std::pair<std::uint32_t, std::string_view>, std::optional<SymbolId>> owners;
    for (const Symbol& symbol : outline.symbols) {
      if (symbol.tag == 0 || symbol.is(Symbol::local)) continue;
      const auto lines = static_cast<float>(symbol.end_line - symbol.line + 1);
      Mass& mass = masses_[{file, symbol.tag}];
      const float used = mass.flow;
      mass.flow += per_line * lines;
      mass.lines += lines;
      if (is_type(symbol.kind)) continue;
      const std::string_view written = symbol.name.in(outline.names);
      const auto [owner, added] =
          owners.try_emplace({symbol.parent, written.substr(0, written.size() - outline.name(symbol).size())});
      if (added) owner->second = owner_of(graph_, {file, symbol.tag});
      if (!owner->second) continue;
      Mass& whole = masses_[*owner->second];
      whole.flow += used;
      if (!is_type(outline.symbols[symbol.parent].kind)) whole.lines += lines;
    }
  }

  float score_of(SymbolId id, const Symbol& symbol) {
    const bool mentioned = focus_.symbols.contains(id);
    const bool minor = symbol.kind <= Kind::extension || symbol.kind == Kind::field ||
                       symbol.kind == Kind::constructor || symbol.is(Symbol::local) || symbol.is(Symbol::test);
    if (minor && !mentioned) return 0;
    const Mass mass = masses_[id];
    const float flow = mentioned ? mass.flow + ranks_[node_of_[id.file]] : mass.flow;
    const float size = mentioned ? kLargestSize : std::min(mass.lines, kLargestSize);
    const bool inner = !mentioned && (symbol.is(Symbol::hidden) || graph_.name(id).starts_with('_'));
    const float kind = is_type(symbol.kind) || mentioned ? 1 : is_callable(symbol.kind) ? 0.7F : 0.3F;
    return std::pow(flow, kFlowPower) * std::sqrt(size) * kind * (inner ? 0.3F : 1);
  }

  std::vector<RankedSymbol> score(const std::vector<FileId>& candidates) {
    for (const FileId file : candidates) weigh(file);
    std::vector<RankedSymbol> ranked;
    for (const FileId file : candidates) {
      std::vector<RankedSymbol> own;
      for (const Symbol& symbol : graph_.outline(file).symbols)
        if (const float value = score_of({file, symbol.tag}, symbol); value > 0)
          own.push_back({{file, symbol.tag}, value});
      std::ranges::stable_sort(own, std::greater(), &RankedSymbol::score);
      // An overview should span files, and show one of each set of overloads.
      std::unordered_set<std::string> shown;
      float novelty = 1;
      for (const RankedSymbol& symbol : own) {
        if (!shown.insert(graph_.qualified(symbol.id)).second) continue;
        ranked.push_back({symbol.id, symbol.score * novelty});
        novelty = std::max(novelty * kRepeatInFile, kLeastNovelty);
      }
    }
    std::ranges::stable_sort(ranked, std::greater(), &RankedSymbol::score);
    return ranked;
  }

  const Graph& graph_;
  const MapRequest& request_;
  Focus focus_;
  std::span<const FileId> files_;
  std::vector<std::uint32_t> node_of_;
  std::vector<std::vector<Usage>> usages_;
  std::vector<float> strengths_;  ///< What each file's links were divided by.
  std::vector<Purpose> purposes_;
  std::vector<float> ranks_;
  std::unordered_map<SymbolId, Mass> masses_;
};

struct CachedRanking {
  Hash stamp = 0;
  std::vector<RankedSymbol> symbols;

  static void fields(auto& self, auto& io) { io(self.stamp, self.symbols); }
};

}  // namespace

std::vector<RankedSymbol> key_definitions(Project& project, const MapRequest& request) {
  const Graph& graph = project.graph();
  if (!request.mentioned.empty() || !request.folder.empty() || request.definitions > kCachedDefinitions)
    return Ranker(graph, request, find_focus(project, request.mentioned)).rank(request.definitions);

  Store& store = project.store("ranking");
  const std::optional<std::string_view> record = store.get("definitions");
  CachedRanking ranking = record ? unpack<CachedRanking>(*record) : CachedRanking();
  if (!record || ranking.stamp != graph.stamp()) {
    ranking = {graph.stamp(), Ranker(graph, request, {}).rank(kCachedDefinitions)};
    store.put("definitions", pack(ranking));
    store.commit();
  }
  keep_first(ranking.symbols, request.definitions);
  return ranking.symbols;
}

}  // namespace pmm
