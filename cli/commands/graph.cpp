#include "cli/graph/answers.hpp"

namespace pmm {

Commands graph_commands() {
  using enum Parameter::Form;
  const Parameter symbol{"symbol", positional, "name, Type.name, pkg.mod.name, path#Type.name or a glob", "SYMBOL",
                         true};
  return {
      {"where",
       Group::graph,
       "Show where a symbol is defined",
       {symbol},
       {"pmm where Cart.total", "pmm where 'parse_*'"},
       answer_where},
      {"callers",
       Group::graph,
       "List the calls of a symbol, each with its function and its line",
       {symbol},
       {"pmm callers Cart.total", "pmm callers shop/cart.py#Cart --limit 5"},
       answer_callers},
      {"callees", Group::graph, "List what a symbol calls", {symbol}, {"pmm callees charge"}, answer_callees},
      {"index",
       Group::graph,
       "Bring the index up to date, as every other command does first",
       {{"rebuild", flag, "Start from nothing"}},
       {"pmm index --rebuild"},
       answer_index},
      {"export",
       Group::graph,
       "Print every symbol and edge as JSON lines",
       {},
       {"pmm export > graph.jsonl"},
       answer_export},
  };
}

}  // namespace pmm
