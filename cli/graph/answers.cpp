#include "cli/graph/answers.hpp"

#include "cli/notes_view.hpp"
#include "support/lists.hpp"

namespace pmm {

Reply not_found(const std::vector<Unknown>& unknown, Json empty) {
  Reply reply{.status = 1};
  empty["suggestions"] = Json::array();
  for (const Unknown& word : unknown) {
    reply.diagnostic += (reply.diagnostic.empty() ? "" : "\npmm: ") + word.message();
    empty["unknown"].push_back(word.word);
    for (const std::string& suggestion : word.suggestions) empty["suggestions"].push_back(suggestion);
  }
  reply.json = [object = std::move(empty)] { return object; };
  return reply;
}

FileId source_file(Project& project, const std::string& path) {
  if (const std::optional<FileId> file = project.graph().find_file(path)) return *file;
  const TreeFile* file = project.tree().find(path);
  if (file == nullptr) fail("'{}' is a folder: name a source file, or use `pmm map`", path.empty() ? "." : path);
  fail("'{}' is not indexed: {}", path, file->excluded ? "it is excluded" : "it is no source file that pmm parses");
}

std::string location(const Graph& graph, SymbolId id) {
  return formatted("{}:{}", graph.path(id.file), graph.line(id));
}

std::string label(const Graph& graph, SymbolId id) { return is_file(id) ? "(top level)" : graph.qualified(id); }

std::string some_names(const Graph& graph, const std::vector<SymbolId>& symbols) {
  constexpr std::size_t kShown = 4;
  std::string names;
  for (std::size_t index = 0; index < std::min(symbols.size(), kShown); ++index)
    names.append(index == 0 ? "" : ", ").append(graph.qualified(symbols[index]));
  return symbols.size() > kShown ? formatted("{} +{}", names, symbols.size() - kShown) : names;
}

Json names_json(const Graph& graph, const std::vector<SymbolId>& symbols) {
  Json names = Json::array();
  for (const SymbolId id : symbols) names.push_back(graph.qualified(id));
  return names;
}

void add_notes(Page& page, const std::vector<AnchoredNote>& notes) {
  std::vector<std::string> lines;
  lines.reserve(notes.size());
  for (const AnchoredNote& note : notes) lines.push_back(note_line(note));
  page.list("Notes:", std::move(lines), 2);
}

Json limited_notes_json(const Arguments& arguments, std::vector<AnchoredNote> notes) {
  keep_first(notes, arguments.number("limit").value_or(SIZE_MAX));
  return notes_json(notes);
}

void add_skipped(Page& page, std::string heading, const Graph& graph, const std::vector<FileId>& files) {
  page.list(std::move(heading), files.size(), [&graph, files](std::size_t index) {
    return formatted("{} ({})", graph.path(files[index]), to_string(graph.file(files[index]).skipped));
  });
}

Json skipped_json(const Graph& graph, const std::vector<FileId>& files) {
  Json list = Json::array();
  for (const FileId file : files)
    list.push_back({{"file", graph.path(file)}, {"reason", to_string(graph.file(file).skipped)}});
  return list;
}

}  // namespace pmm
