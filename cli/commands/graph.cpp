#include "cli/graph/answers.hpp"

namespace pmm {

Commands graph_commands() {
  using enum Parameter::Form;
  const Parameter symbol{"symbol", positional, "name, Type.name, pkg.mod.name, path#Type.name or a glob", "SYMBOL",
                         true};
  const Parameter format{"format", option, "Print a diagram", "FORMAT", false, {"text", "mermaid", "dot"}};
  return {
      {.name = "map",
       .summary = "Give a ranked overview of the project or a folder, or a file's outline",
       .parameters = {{"path", positional, "A folder or a file", "PATH"},
                      {"mentioned", options, "Lean the ranking towards these symbols, files or words", "A,B"},
                      format},
       .examples = {"pmm map", "pmm map --mentioned Cart,checkout --budget 2000", "pmm map shop/cart.py"},
       .run = answer_map},
      {.name = "where",
       .summary = "Show where a symbol is defined",
       .parameters = {symbol},
       .examples = {"pmm where Cart.total", "pmm where 'parse_*'"},
       .run = answer_where},
      {.name = "callers",
       .summary = "List the calls of a symbol, each with its function and its line",
       .parameters = {symbol},
       .examples = {"pmm callers Cart.total", "pmm callers shop/cart.py#Cart --limit 5"},
       .run = answer_callers},
      {.name = "callees",
       .summary = "List what a symbol calls",
       .parameters = {symbol},
       .examples = {"pmm callees charge"},
       .run = answer_callees},
      {.name = "deps",
       .summary = "List the files that a file uses, and those that use it",
       .parameters = {{"file", positional, "A source file", "FILE", true}, format},
       .examples = {"pmm deps shop/cart.py", "pmm deps shop/cart.py --format mermaid"},
       .run = answer_deps},
      {.name = "impact",
       .summary = "Show what a change can break, and the tests to run",
       .parameters = {{"targets", positionals, "What is to change", "FILE|SYMBOL"},
                      {"diff", optional_option, "Take what differs from a revision (HEAD) instead", "REV"},
                      {"tests", flag, "Print only the paths of the test files"},
                      {"commands", flag, "Print only the commands that run the tests"},
                      format},
       .examples = {"pmm impact Cart.total", "pmm impact --diff main...", "pmm impact --diff --tests"},
       .run = answer_impact},
      {.name = "report",
       .summary = "Draw the code, its notes and their health as one offline HTML page",
       .parameters = {{.name = "output",
                       .form = option,
                       .help = "Where to write it, instead of beside the index; - for standard output",
                       .value_name = "FILE",
                       .letter = 'o'},
                      {"personal", flag, "Include auto-memory and other notes that git does not share"}},
       .examples = {"pmm report -o report.html"},
       .run = answer_report},
      {.name = "index",
       .summary = "Bring the index up to date, as every other command does first",
       .parameters = {{"rebuild", flag, "Start from nothing"}},
       .examples = {"pmm index --rebuild"},
       .run = answer_index},
      {.name = "export",
       .summary = "Print every symbol and edge as JSON lines",
       .examples = {"pmm export > graph.jsonl"},
       .run = answer_export},
  };
}

}  // namespace pmm
