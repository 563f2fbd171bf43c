#include "query/clues.hpp"

#include <re2/re2.h>

#include "engine/spelling.hpp"
#include "grammars/source.hpp"
#include "query/calls.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// Whether the language or its library calls such a method of an object it is handed.
bool is_called_implicitly(std::string_view name) {
  return (name.starts_with("__") && name.size() > 2) || name.starts_with("operator") || name.starts_with('~') ||
         name.starts_with('[') ||
         is_one_of(name, {"toString", "ToString",  "String",   "Error",  "Unwrap",    "equals",      "Equals",
                          "hashCode", "compareTo", "iterator", "toJSON", "run",       "call",        "close",
                          "Close",    "Dispose",   "Read",     "Write",  "ServeHTTP", "Len",         "Less",
                          "Swap",     "read",      "write",    "flush",  "next",      "fmt",         "drop",
                          "deref",    "from",      "eq",       "cmp",    "hash",      "clone",       "default",
                          "poll",     "to_s",      "each",     "deinit", "render",    "MarshalJSON", "UnmarshalJSON"});
}

/// Whether the type extends or implements something from outside the project, whose code may call its methods.
bool has_outside_base(const Graph& graph, Sources& sources, SymbolId type) {
  static const RE2 base(R"((?:\(|: *|, *|\bextends |\bimplements |\bfor |< )(?:public |[a-z_.]+\.)?[A-Za-z])");
  std::vector<SymbolId> family = bases_of(graph, type);
  family.push_back(type);
  std::size_t named = 0;
  for (const SymbolId one : family) {
    const std::string heading = sources.signature(one);
    for (re2::StringPiece rest(heading); RE2::FindAndConsume(&rest, base);) ++named;
  }
  return named >= family.size();
}

bool is_quote(char byte) { return byte == '"' || byte == '\'' || byte == '`'; }

bool is_dynamic(std::string_view language) {
  return is_one_of(language, {"python", "javascript", "typescript", "ruby", "php", "objc"});
}

/// Whether the type or a base builds names like this one, as `"visit_" + kind` builds `visit_call`.
bool is_looked_up_by_prefix(const Graph& graph, Sources& sources, std::string_view name, SymbolId type) {
  const std::string_view prefix = name.substr(0, name.find('_', 1) + 1);
  if (prefix.empty()) return false;
  std::vector<SymbolId> family = bases_of(graph, type);
  family.push_back(type);
  return std::any_of(family.begin(), family.end(), [&](SymbolId one) {
    const std::string_view code = sources.definition(one);
    for (std::size_t at = 1; (at = code.find(prefix, at)) != std::string_view::npos; ++at)
      if (is_quote(code[at - 1]) && code.find_first_of("\"'{%$#", at) == at + prefix.size()) return true;
    return false;
  });
}

/// Go's types do not say what they implement, but such methods have short or shared names, or a private type.
bool may_implement_in_go(const Graph& graph, SymbolId method, SymbolId type) {
  const std::string_view name = graph.name(method);
  return starts_capital(name) &&
         (!starts_capital(graph.name(type)) || !is_compound(name) || graph.named(name).size() > 1);
}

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

bool is_called_unseen(const Graph& graph, Sources& sources, SymbolId method, SymbolId type, Callers known) {
  const std::string_view name = graph.name(method);
  if (is_called_implicitly(name)) return true;
  const std::string_view language = language_of(graph.path(method.file));
  if (is_dynamic(language) && is_looked_up_by_prefix(graph, sources, name, type)) return true;
  if (known == Callers::product) return false;
  if (language == "go") return may_implement_in_go(graph, method, type);
  const Symbol& symbol = graph.symbol(method);
  const SymbolId holder{method.file, graph.outline(method.file).symbols[symbol.parent].tag};
  const bool by_reflection =
      is_dynamic(language) || name.starts_with("get") || name.starts_with("set") || name.starts_with("is");
  return (known == Callers::none && by_reflection) || symbol.first_line < symbol.line ||
         has_outside_base(graph, sources, holder.tag == 0 ? type : holder);
}

std::vector<SymbolId> quoting(const Graph& graph, Sources& sources, SymbolId id) {
  std::vector<SymbolId> found;
  const std::string_view name = graph.name(id);
  const std::string_view text = is_dynamic(language_of(graph.path(id.file))) ? sources.text(id.file) : "";
  for (std::size_t at = 1; (at = find_word(text, name, at)) != std::string_view::npos; ++at) {
    if (!is_quote(text[at - 1]) || text[at - 1] == '`' || !text.substr(at + name.size()).starts_with(text[at - 1]))
      continue;
    const SymbolId holder{id.file, graph.outline(id.file).symbol_at(line_at(text, at)).tag};
    if (holder.tag != 0 && graph.name(holder) != "__all__") found.push_back(holder);
  }
  return found;
}

bool only_names_type(const Graph& graph, Sources& sources, const Edge& reference) {
  static const RE2 naming(R"(\b(?:isinstance|issubclass|TypeVar)\([^()]*,[^)]*$|\bcast\([\w.\[]*$)"
                          R"(|^\s*except\b|\b(?:instanceof|as|is) [\w.]*$)"
                          R"(|^\s*(?:const|let|var|val) \w+: [^=]*$)");
  static const RE2 annotated_in_python(R"(^\s*[\w.]+: [^=]*$)");

  const std::string_view language = language_of(graph.path(reference.from.file));
  const bool by_value = is_one_of(language, {"go", "c", "cpp", "objc", "rust"});
  if (is_made_from_declarations(graph, sources, reference)) return false;

  const Symbol& user = graph.symbol(reference.from);
  const std::string_view name = graph.name(reference.to);
  const std::string_view line = sources.line(reference.from.file, reference.line);
  if (!has_word(line, name)) return false;
  const auto start = static_cast<std::size_t>(line.data() - sources.text(reference.from.file).data());
  for (std::size_t at = 0; (at = find_word(line, name, at)) != std::string_view::npos; ++at) {
    const std::string before(line.substr(0, at));
    const std::size_t mark = before.find_last_of("=:,>");
    const bool in_header = is_callable(user.kind) && reference.line >= user.line && start + at < user.signature.end;
    // Where a declaration alone can make a value, only one of a pointer makes none.
    const std::string_view around = trim(std::string_view(before).substr(0, before.find_last_of(" *&(") + 1));
    const std::string_view after = trim(line.substr(at + name.size(), 2));
    if (by_value && !(in_header && (around.ends_with('*') || around.ends_with('&') || after.starts_with('*') ||
                                    after.starts_with('&'))))
      return false;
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

std::optional<SymbolId> assigned_to(const Graph& graph, Sources& sources, const Edge& edge) {
  static const RE2 assignment(R"(^(\w+)(?:\.\w+|\[[^\]]*\])+ = )");
  std::string holder;
  if (edge.kind != EdgeKind::reference ||
      !RE2::PartialMatch(std::string(sources.line(edge.from.file, edge.line)), assignment, &holder))
    return std::nullopt;
  for (const Edge& other : graph.edges_from(edge.from.file))
    if (other.line == edge.line && other.kind == EdgeKind::reference && graph.name(other.to) == holder) return other.to;
  return std::nullopt;
}

bool is_skipped_on_import(Sources& sources, const Edge& edge) {
  const std::string_view statement = statement_of(sources, edge);
  return statement.starts_with("if __name__") || statement.ends_with("TYPE_CHECKING:") ||
         statement.starts_with("if (require.main");
}

}  // namespace pmm
