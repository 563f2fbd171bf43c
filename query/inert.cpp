#include "query/inert.hpp"

#include <re2/re2.h>

#include "grammars/source.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// The first line of the top-level statement that the edge is part of.
std::string_view statement_of(Sources& sources, const Edge& edge) {
  const auto continues = [](std::string_view text) { return text.empty() || contains(" \t#", text.substr(0, 1)); };
  std::uint32_t line = edge.line;
  while (line > 1 && continues(sources.line(edge.from.file, line))) --line;
  return sources.line(edge.from.file, line);
}

/// Whether a framework may make instances from declared types, as injection and validation do.
bool is_made_from_declarations(const Graph& graph, Sources& sources, const Edge& reference) {
  const Symbol& type = graph.symbol(reference.to);
  const Symbol& user = graph.symbol(reference.from);
  const bool declared_field =
      user.kind == Kind::field && !contains(sources.line(reference.from.file, user.line), "self.");
  return type.first_line < type.line || declared_field || graph.file(reference.from.file).is(SourceFile::has_routes);
}

}  // namespace

bool only_names_type(const Graph& graph, Sources& sources, const Edge& reference) {
  static const RE2 naming(R"(\b(?:isinstance|issubclass|TypeVar)\([^()]*,[^)]*$|\bcast\([\w.\[]*$)"
                          R"(|^\s*except\b|\b(?:instanceof|as|is) [\w.]*$)"
                          R"(|^\s*(?:const|let|var|val) \w+: [^=]*$)");
  static const RE2 annotated_in_python(R"(^\s*[\w.]+: [^=]*$)");
  // In the other languages a declaration alone can make a value.
  const std::string_view language = language_of(graph.path(reference.from.file));
  if (!is_one_of(language, {"python", "javascript", "typescript", "java", "kotlin", "swift", "csharp", "php"}) ||
      is_made_from_declarations(graph, sources, reference))
    return false;

  const Symbol& user = graph.symbol(reference.from);
  const std::string_view name = graph.name(reference.to);
  const std::string_view line = sources.line(reference.from.file, reference.line);
  if (!has_word(line, name)) return false;
  const auto start = static_cast<std::size_t>(line.data() - sources.text(reference.from.file).data());
  for (std::size_t at = 0; (at = find_word(line, name, at)) != std::string_view::npos; ++at) {
    const std::string before(line.substr(0, at));
    const std::size_t mark = before.find_last_of("=:,>");
    const bool in_header = is_callable(user.kind) && reference.line >= user.line && start + at < user.signature.end;
    const bool annotates =
        in_header ? mark == std::string::npos || before[mark] != '='
                  : language == "python" && !line.ends_with(',') && RE2::PartialMatch(before, annotated_in_python);
    if (!annotates && !RE2::PartialMatch(before, naming)) return false;
  }
  return true;
}

bool only_exports(Sources& sources, const Edge& edge) {
  const std::string_view statement = statement_of(sources, edge);
  const bool exports = statement.starts_with("module.exports") || statement.starts_with("exports.") ||
                       statement.starts_with("export ") || statement.starts_with("__all__");
  return edge.kind == EdgeKind::reference && exports && !contains(statement, "(");
}

bool is_skipped_on_import(Sources& sources, const Edge& edge) {
  const std::string_view statement = statement_of(sources, edge);
  return statement.starts_with("if __name__") || statement.ends_with("TYPE_CHECKING:") ||
         statement.starts_with("if (require.main");
}

}  // namespace pmm
