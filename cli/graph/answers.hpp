// The graph commands, and the pieces of text and JSON that their answers share.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/page.hpp"
#include "memory/anchors/anchored.hpp"
#include "query/targets.hpp"

namespace pmm {

Reply answer_index(Invocation& invocation);
Reply answer_export(Invocation& invocation);
Reply answer_where(Invocation& invocation);
Reply answer_callers(Invocation& invocation);
Reply answer_callees(Invocation& invocation);
Reply answer_deps(Invocation& invocation);
Reply answer_map(Invocation& invocation);
Reply answer_impact(Invocation& invocation);
Reply answer_report(Invocation& invocation);

/// Exit 1 with the suggestions. `empty` is the command's JSON object with nothing found.
Reply not_found(const std::vector<Unknown>& unknown, Json empty);

/// Fails, saying why, if the path is not in the graph.
FileId source_file(Project& project, const std::string& path);

/// `path:line`
std::string location(const Graph& graph, SymbolId id);
/// The qualified name, or `(top level)`.
std::string label(const Graph& graph, SymbolId id);
/// `a, b, c +4`: the first few qualified names.
std::string some_names(const Graph& graph, const std::vector<SymbolId>& symbols);
Json names_json(const Graph& graph, const std::vector<SymbolId>& symbols);

void add_notes(Page& page, const std::vector<AnchoredNote>& notes);
Json limited_notes_json(const Arguments& arguments, std::vector<AnchoredNote> notes);
void add_skipped(Page& page, std::string heading, const Graph& graph, const std::vector<FileId>& files);
Json skipped_json(const Graph& graph, const std::vector<FileId>& files);

}  // namespace pmm
