// `pmm export`. Its lines are formatted directly, since a large graph has tens of millions.
#include <unistd.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "cli/graph/answers.hpp"
#include "query/calls.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"

namespace pmm {
namespace {

std::string json_string(std::string_view text) { return dump(Json(text)); }

/// Writes one file's lines at a time. Each thread has its own.
class Exporter {
 public:
  explicit Exporter(const Graph& graph) : graph_(graph) {}

  std::string lines_for(FileId file) {
    const std::string path = json_string(graph_.path(file));
    const Outline& outline = graph_.outline(file);
    std::vector<Line> lines;
    for (const Symbol& symbol : outline.symbols) {
      if (symbol.tag == 0) continue;
      lines.emplace_back(
          false, symbol.line,
          formatted(R"({{"type":"symbol","file":{},"line":{},"end_line":{},"kind":"{}","name":{},"qualified":{}}})",
                    path, symbol.line, symbol.end_line, to_string(symbol.kind), json_string(outline.name(symbol)),
                    json_string(outline.qualified(symbol))));
    }
    for (const Edge& edge : graph_.edges_from(file)) add_edge(edge, path, lines);

    sort_distinct(lines);
    std::string text;
    for (const Line& line : lines) text.append(std::get<std::string>(line)) += '\n';
    return text;
  }

 private:
  using Line = std::tuple<bool, std::uint32_t, std::string>;  ///< Sorts symbols before edges, then by line.

  std::string target(SymbolId id) const {
    return formatted(R"("to_file":{},"to_line":{},"to_name":{})", json_string(graph_.path(id.file)), graph_.line(id),
                     json_string(graph_.name(id)));
  }

  const std::vector<std::string>& possible_targets(const Edge& edge) {
    const auto [known, added] = possible_.try_emplace({edge.to, graph_.language(edge.from.file)});
    if (added) {
      const std::vector<SymbolId> candidates = graph_.candidates(edge);
      for (std::size_t index = 0; index < std::min(candidates.size(), kMaxCandidates); ++index)
        known->second.push_back(formatted(R"({},"candidates":{})", target(candidates[index]), candidates.size()));
    }
    return known->second;
  }

  void add_edge(const Edge& edge, std::string_view path, std::vector<Line>& lines) {
    const std::string start =
        formatted(R"({{"type":"edge","kind":"{}","file":{},"line":{},"from":{},)", to_string(edge.kind), path,
                  edge.line, json_string(graph_.qualified(edge.from)));
    if (edge.kind != EdgeKind::possible_call) {
      lines.emplace_back(true, edge.line, start + target(edge.to) + "}");
      return;
    }
    for (const std::string& end : possible_targets(edge)) lines.emplace_back(true, edge.line, start + end + "}");
  }

  const Graph& graph_;
  std::map<std::pair<SymbolId, std::string_view>, std::vector<std::string>> possible_;
};

}  // namespace

Reply answer_export(Invocation& invocation) {
  const Graph& graph = invocation.project().graph();
  const std::span<const FileId> files = graph.files();
  // A damaged record restarts the command, so it must show before the first line is out.
  parallel_for(files.size(), 1, [&](std::size_t item) {
    graph.outline(files[item]);
    graph.edges_from(files[item]);
  });

  constexpr std::size_t kBatch = 512;
  std::vector<Exporter> exporters(core_count(), Exporter(graph));
  for (std::size_t start = 0; start < files.size(); start += kBatch) {
    std::vector<std::string> texts(std::min(kBatch, files.size() - start));
    parallel_for(texts.size(), [&](std::size_t item, std::size_t worker) {
      texts[item] = exporters[worker].lines_for(files[start + item]);
    });
    for (const std::string& text : texts) write_all(STDOUT_FILENO, "the output", text);
  }
  return {};
}

}  // namespace pmm
