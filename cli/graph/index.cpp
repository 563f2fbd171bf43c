// `pmm index`.
#include "cli/graph/answers.hpp"
#include "support/text.hpp"

namespace pmm {

Reply answer_index(Invocation& invocation) {
  if (invocation.arguments().has("rebuild")) invocation.project().drop_caches();
  const Graph& graph = invocation.project().graph();
  std::size_t symbols = 0;
  std::size_t edges = 0;
  std::vector<FileId> skipped;
  for (const FileId id : graph.files()) {
    symbols += graph.file(id).symbols;
    edges += graph.file(id).edges;
    if (graph.file(id).skipped != Skip::none) skipped.push_back(id);
  }
  return {.text =
              [=, &graph, &invocation] {
                Page page(invocation.arguments());
                page.line(formatted("{} ({} parsed now), {}, {}", counted(graph.files().size(), "file"), graph.parsed(),
                                    counted(symbols, "symbol"), counted(edges, "edge")));
                add_skipped(page, "Skipped:", graph, skipped);
                return page.text();
              },
          .json = [=, &graph]() -> Json {
            return {{"files", graph.files().size()},
                    {"parsed", graph.parsed()},
                    {"symbols", symbols},
                    {"edges", edges},
                    {"skipped", skipped_json(graph, skipped)}};
          }};
}

}  // namespace pmm
