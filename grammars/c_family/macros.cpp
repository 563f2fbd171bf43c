// Macros: their definitions, and the functions that they head.
#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/lexer.hpp"
#include "support/text.hpp"

namespace pmm::c_family {

std::vector<std::string_view> arguments_in(std::string_view text) {
  std::vector<std::string_view> arguments;
  Lexer lexer(text);
  std::size_t start = 0;
  int depth = 0;
  for (Token token = lexer.next(); token.sort != Token::end; token = lexer.next()) {
    if (depth == 1 && token.is_any(",)")) arguments.push_back(trim(text.substr(start, token.start - start)));
    if ((depth == 0 && token.sort == '(') || (depth == 1 && token.sort == ',')) start = token.stop;
    depth += token.sort == '(' ? 1 : token.sort == ')' ? -1 : 0;
    if (depth == 0 && token.sort == ')') break;
  }
  return arguments;
}

FlatNode extent(Node first, Node last) {
  FlatNode whole{.size = 1};
  whole.start = first.span().start;
  whole.end = last.span().end;
  whole.line = first.line();
  whole.end_line = last.end_line();
  return whole;
}

void Adapter::define_macro(Node directive) {
  const Node parameters = directive["parameters"_id];
  const Node body = directive["value"_id];
  // A macro without a body guards a header or switches an option on.
  if (!parameters && !body) return;
  const std::string_view text = directive["name"_id].text();
  if (parameters && language().calls.templates) macros_[hash_of(text.substr(1))] = directive;
  // `#define fdatasync fsync` is for a system that lacks the first.
  const bool stands_in =
      doubt_at(directive) != 0 && (is_library_function(text) || (!parameters && !looks_like_macro(text)));
  // The nodes take in line breaks at the end.
  FlatNode whole = extent(directive, body ? body : parameters);
  whole.end_line = whole.line + std::ranges::count(trim(Span{whole.start, whole.end}.in(source())), '\n');
  const DefId id = define({.kind = parameters ? Kind::macro : Kind::constant,
                           .node = Node(&whole, source().data()),
                           .name = directive["name"_id],
                           .body = parameters ? body : Node(),
                           .flags = flag_if(!is_header_, Def::file_private) | flag_if(stands_in, Def::linked),
                           .within = DefId::file});
  if (!is_plain_c_ && body.text().contains("namespace ")) return alias_namespaces(body);
  const DefId home = nearest_namespace();
  // Its own body is read without the variables that it offers to others.
  const Scope inside = parameters ? enter_header(id) : enter(id);
  for (const Node parameter : parameters) bind(parameter.text(), ExprId::unknown);
  visit_macro_body(body, static_cast<bool>(parameters));
  if (parameters && language().calls.templates) describe_macro(id, directive, home);
}

/// What follows a macro that opens namespaces is read as if it were outside them, so their names lead there.
void Adapter::alias_namespaces(Node macro_body) {
  if (macro_body.text().contains("}")) return;
  Lexer lexer(macro_body.text());
  ExprId opened = package("");
  for (Token before, token = lexer.next(); token.sort != Token::end; before = token, token = lexer.next()) {
    if (token.sort != Token::word || lexer.text(before) != "namespace") continue;
    const DefId id = define({.kind = Kind::import, .text = lexer.text(token), .within = DefId::file}, {}, package(""));
    alias(id, merged_key(defined(id).key));
    opened = member(opened, lexer.text(token), Space::type);
    add_base(DefId::file, opened);
  }
}

/// The grammar leaves it as text.
void Adapter::visit_macro_body(Node body, bool has_parameters) {
  const std::string_view text = body.text();
  Lexer lexer(text);
  FlatNode place = extent(body, body);
  const Node at(&place, source().data());
  ExprId outer{};  // What stands before a `::`.
  for (Token before, token = lexer.next(), next; token.sort != Token::end; before = token, token = next) {
    next = lexer.next();
    place.line += std::count(text.begin() + before.start, text.begin() + token.start, '\n');
    const std::string_view word = lexer.text(token);
    if (token.sort == Token::scope && before.sort != Token::word) outer = before.sort == '>' ? ExprId() : package("");
    if (token.sort != Token::word) continue;
    const bool is_plain = !before.is_any(".a%") && next.sort != '%' && !local(word);
    const auto named = [&](Space space) {
      return before.sort == Token::scope ? member(outer, word, space) : nonlocal(word, space);
    };
    if (next.sort == Token::scope) {
      outer = is_plain ? named(Space::type) : ExprId();
    } else if (is_plain && (before.sort != Token::scope || outer != ExprId())) {
      if (next.sort == '(') {
        call_with(named(Space::callable), at, {spread()});
      } else if (!has_parameters || looks_like_macro(word)) {
        mention(named(Space::value), at);
      }
    }
  }
}

/// `TEST(Suite, name) {…}`, `TEST_CASE("name") {…}` or `HANDLER(name) {…}`.
void Adapter::define_by_macro(Node head, Node body) {
  const std::string_view macro = trim(head.text().substr(0, head.text().find('(')));
  std::vector<std::string_view> names = arguments_in(head.text());
  // What follows a description is tags.
  const auto described =
      std::find_if(names.begin(), names.end(), [](std::string_view one) { return one.size() > 1 && one[0] == '"'; });
  if (described != names.end()) {
    *described = described->substr(1, described->size() - 2);
    names.erase(described + 1, names.end());
  }
  const bool is_test = macro.contains("TEST") || macro == "SCENARIO";
  const bool has_suite = is_test && names.size() == 2;
  if (has_suite && macro.starts_with("BOOST_")) std::swap(names[0], names[1]);

  const FlatNode whole = extent(head ? head : body, body);
  // A test sees the members of its fixture, but no code calls it by name.
  const Scope outside = enter(extend({}, has_suite ? nonlocal(names[0], Space::type) : ExprId::unknown));
  const DefId id = define({.kind = Kind::function,
                           .node = Node(&whole, source().data()),
                           .body = body,
                           .text = names.empty() || !looks_like_macro(macro) ? "" : names[has_suite ? 1 : 0],
                           .owner = has_suite ? names[0]
                                    : is_test ? ""
                                              : macro,
                           .marks = flag_if(is_test, Symbol::test)});
  if (language().calls.templates && looks_like_macro(macro)) add_base(id, nonlocal(macro, Space::callable));
  const Scope inside = enter(id);
  visit(body);
}

DefId Adapter::define(Definition definition, ExprId type, ExprId value) {
  ++definitions_;
  if (expansion_ && definition.node) {
    definition.node = *expansion_;
    definition.body = {};
  }
  if (definition.node) definition.doubt = std::max(definition.doubt, doubt_at(definition.node));
  if (is_namespace(scope_kind()) && (definition.flags & Def::file_private) != 0)
    is_likely_here_[hash_of(definition.name.text())] |= definition.doubt == 0;
  return Extractor::define(definition, type, value);
}

}  // namespace pmm::c_family
