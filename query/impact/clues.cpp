#include "query/impact/clues.hpp"

#include "engine/prose/spelling.hpp"
#include "query/habits.hpp"
#include "query/hierarchy.hpp"
#include "support/ascii.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// Whether the language or its library calls such a method of an object it is handed.
bool is_called_implicitly(std::string_view name) {
  return (name.starts_with("__") && name.size() > 2) || starts_with_any(name, {"operator", "~", "["}) ||
         is_one_of(name, {"toString", "ToString",  "String",   "Error",  "Unwrap",    "equals",      "Equals",
                          "hashCode", "compareTo", "iterator", "toJSON", "run",       "call",        "close",
                          "Close",    "Dispose",   "Read",     "Write",  "ServeHTTP", "Len",         "Less",
                          "Swap",     "read",      "write",    "flush",  "next",      "fmt",         "drop",
                          "deref",    "from",      "eq",       "cmp",    "hash",      "clone",       "default",
                          "poll",     "to_s",      "each",     "deinit", "render",    "MarshalJSON", "UnmarshalJSON"});
}

std::vector<SymbolId> with_bases(const Graph& graph, SymbolId type) {
  std::vector<SymbolId> family = bases_of(graph, type);
  family.push_back(type);
  return family;
}

/// Whether the type extends or implements something from outside the project, whose code may call its methods.
bool has_outside_base(const Graph& graph, Sources& sources, SymbolId type) {
  static const Pattern base(R"((?:\(|: *|, *|\bextends |\bimplements |\bfor |< )(?:public |[a-z_.]+\.)?[A-Za-z])");
  // Within the project, the headings name one base fewer than the family has types.
  const std::vector<SymbolId> family = with_bases(graph, type);
  std::size_t named = 0;
  for (const SymbolId one : family) named += base.find_all(sources.signature(one)).size();
  return named >= family.size();
}

/// Whether the type or a base builds names like this one, as `"visit_" + kind` builds `visit_call`.
bool is_looked_up_by_prefix(const Graph& graph, Sources& sources, std::string_view name, SymbolId type) {
  const std::string_view prefix = name.substr(0, name.find('_', 1) + 1);
  if (prefix.empty()) return false;
  return std::ranges::any_of(with_bases(graph, type), [&](SymbolId one) {
    return std::ranges::any_of(sources.name_prefixes(one.file), [&](std::string_view built) {
      if (built != prefix) return false;
      const std::string_view code = sources.definition(one);
      return built.data() >= code.data() && built.data() < code.data() + code.size();
    });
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
  const auto continues = [](std::string_view text) { return text.empty() || is_any_of(text[0], " \t#"); };
  std::uint32_t line = edge.line;
  while (line > 1 && continues(sources.line(edge.from.file, line))) --line;
  return sources.line(edge.from.file, line);
}

/// Whether a framework may make instances from declared types, as injection and validation do.
bool is_made_from_declarations(const Graph& graph, Sources& sources, const Edge& reference) {
  const Symbol& user = graph.symbol(reference.from);
  const bool declared_field =
      user.kind == Kind::field && !sources.line(reference.from.file, user.line).contains("self.");
  return is_decorated(graph.symbol(reference.to)) || declared_field ||
         graph.file(reference.from.file).is(SourceFile::has_routes);
}

// These take the text of a line before and after the name of a type.

bool is_pointed_to(std::string_view before, std::string_view after) {
  const std::string_view before_package = trim(before.substr(0, before.find_last_of(" *&(") + 1));
  return ends_with_any(before_package, {"*", "&"}) || starts_with_any(trim(after.substr(0, 2)), {"*", "&"});
}

bool opens_default_value(std::string_view before) {
  const std::size_t mark = before.find_last_of("=:,>");
  return mark != std::string_view::npos && before[mark] == '=';
}

bool opens_annotation(std::string_view before) {
  static const Pattern annotated(R"(^\s*[\w.]+: [^=]*$)");
  return annotated.occurs_in(before);
}

bool opens_cast_or_type_test(std::string_view before) {
  static const Pattern naming(R"(\b(?:isinstance|issubclass|TypeVar)\([^()]*,[^)]*$|\bcast\([\w.\[]*$)"
                              R"(|^\s*except\b|\b(?:instanceof|as|is) [\w.]*$)"
                              R"(|^\s*(?:const|let|var|val) \w+: [^=]*$)");
  return naming.occurs_in(before);
}

}  // namespace

bool is_called_unseen(const Graph& graph, Sources& sources, SymbolId method, SymbolId type, Callers known) {
  const std::string_view name = graph.name(method);
  if (is_called_implicitly(name)) return true;
  const std::string_view language = graph.language(method.file);
  if (is_dynamic(language) && is_looked_up_by_prefix(graph, sources, name, type)) return true;
  if (known == Callers::product) return false;
  if (language == "go") return may_implement_in_go(graph, method, type);
  const bool by_reflection = is_dynamic(language) || starts_with_any(name, {"get", "set", "is"});
  const SymbolId holder = graph.parent(method);  // An extension names the interfaces that it implements.
  return (known == Callers::none && by_reflection) || is_decorated(graph.symbol(method)) ||
         has_outside_base(graph, sources, is_file(holder) ? type : holder);
}

std::vector<SymbolId> quoting(const Graph& graph, Sources& sources, SymbolId id) {
  std::vector<SymbolId> found;
  if (!is_dynamic(graph.language(id.file))) return found;
  for (const char quote : {'"', '\''}) {
    for (const std::uint32_t line : sources.lines_with(id.file, formatted("{0}{1}{0}", quote, graph.name(id)))) {
      const SymbolId holder{id.file, graph.outline(id.file).symbol_at(line).tag};
      if (!is_file(holder) && graph.name(holder) != "__all__") found.push_back(holder);
    }
  }
  return found;
}

bool only_names_type(const Graph& graph, Sources& sources, const Edge& reference) {
  if (is_made_from_declarations(graph, sources, reference)) return false;
  const std::string_view language = graph.language(reference.from.file);
  const Symbol& user = graph.symbol(reference.from);
  const std::string_view name = graph.name(reference.to);
  const std::string_view line = sources.line(reference.from.file, reference.line);
  if (!has_word(line, name)) return false;
  const auto start = static_cast<std::size_t>(line.data() - sources.text(reference.from.file).data());
  for (std::size_t at = 0; (at = find_word(line, name, at)) != std::string_view::npos; ++at) {
    const std::string_view before = line.substr(0, at);
    const bool in_signature = is_callable(user.kind) && reference.line >= user.line && start + at < user.signature.end;
    if (has_value_types(language) && !(in_signature && is_pointed_to(before, line.substr(at + name.size()))))
      return false;
    const bool annotates = in_signature ? !opens_default_value(before)
                                        : language == "python" && !line.ends_with(',') && opens_annotation(before);
    if (!annotates && !opens_cast_or_type_test(before)) return false;
  }
  return true;
}

bool only_exports(Sources& sources, const Edge& edge) {
  const std::string_view statement = statement_of(sources, edge);
  const bool exports = starts_with_any(statement, {"module.exports", "exports.", "export ", "__all__"});
  return edge.kind == EdgeKind::reference && exports && !statement.contains("(");
}

std::optional<SymbolId> assigned_to(const Graph& graph, Sources& sources, const Edge& edge) {
  static const Pattern assignment(R"(^(\w+)(?:\.\w+|\[[^\]]*\])+ = )");
  const std::optional<Pattern::Match> match = assignment.find(sources.line(edge.from.file, edge.line));
  if (edge.kind != EdgeKind::reference || !match) return std::nullopt;
  const std::string_view holder = (*match)[1];
  for (const Edge& other : graph.edges_from(edge.from.file))
    if (other.line == edge.line && other.kind == EdgeKind::reference && graph.name(other.to) == holder) return other.to;
  return std::nullopt;
}

bool is_skipped_on_import(Sources& sources, const Edge& edge) {
  const std::string_view statement = statement_of(sources, edge);
  return starts_with_any(statement, {"if __name__", "if (require.main"}) || statement.ends_with("TYPE_CHECKING:");
}

}  // namespace pmm
