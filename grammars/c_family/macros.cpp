// Macros: their definitions, the functions that they head, and in C++ the declarations that they stand for.
#include <utility>

#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/lexer.hpp"
#include "grammars/c_family/prepare/prepare.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

constexpr std::size_t kMaxExpandedBytes = 256 << 10;  // In one file.
constexpr std::uint32_t kMaxExpandedDepth = 32;

/// Of `(a, f(b, c))`, `a` and `f(b, c)`.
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

std::string substitute(std::string_view body, const std::vector<std::string_view>& parameters,
                       const std::vector<std::string_view>& arguments) {
  std::string text;
  Lexer lexer(body);
  int marks = 0;  // One makes a string of the next token, and two paste it on.
  Token before;
  for (Token token = lexer.next(); token.sort != Token::end && text.size() <= kMaxExpandedBytes;
       before = token, token = lexer.next()) {
    const std::string_view word = lexer.text(token);
    if (word == "#") {
      ++marks;
      continue;
    }
    const std::size_t position = std::find(parameters.begin(), parameters.end(), word) - parameters.begin();
    if (marks != 2 && token.start != before.stop) text += ' ';
    text += std::exchange(marks, 0) == 1                               ? "\"\""
            : position < std::min(parameters.size(), arguments.size()) ? arguments[position]
                                                                       : word;
  }
  return text;
}

}  // namespace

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
  if (!is_plain_c_ && contains(body.text(), "namespace ")) return alias_namespaces(body);
  const Scope inside = enter(id);
  for (const Node parameter : parameters) bind(parameter.text(), ExprId::unknown);
  visit_macro_body(body, static_cast<bool>(parameters));
}

/// What follows a macro that opens namespaces is read as if it were outside them, so their names lead there.
void Adapter::alias_namespaces(Node macro_body) {
  if (contains(macro_body.text(), "}")) return;
  Lexer lexer(macro_body.text());
  ExprId opened = package("");
  for (Token before, token = lexer.next(); token.sort != Token::end; before = token, token = lexer.next()) {
    if (token.sort != Token::word || lexer.text(before) != "namespace") continue;
    define({.kind = Kind::import, .text = lexer.text(token), .within = DefId::file}, {}, package(""));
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
  for (Token before, token = lexer.next(), next; token.sort != Token::end; before = token, token = next) {
    next = lexer.next();
    place.line += std::count(text.begin() + before.start, text.begin() + token.start, '\n');
    const std::string_view word = lexer.text(token);
    if (token.sort != Token::word || before.is_any(".as%") || next.is_any("s%") || local(word)) continue;
    if (next.sort == '(') {
      call_with(nonlocal(word, Space::callable), at, {spread()});
    } else if (!has_parameters || looks_like_macro(word)) {
      mention(nonlocal(word), at);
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
  const bool is_test = contains(macro, "TEST") || macro == "SCENARIO";
  const bool has_suite = is_test && names.size() == 2;
  if (has_suite && macro.starts_with("BOOST_")) std::swap(names[0], names[1]);

  const FlatNode whole = extent(head ? head : body, body);
  // A test sees the members of its fixture, but no code calls it by name.
  const Scope outside = enter(extend({}, has_suite ? nonlocal(names[0], Space::type) : ExprId::unknown));
  const Scope inside = enter(define({.kind = Kind::function,
                                     .node = Node(&whole, source().data()),
                                     .body = body,
                                     .text = names.empty() || !looks_like_macro(macro) ? "" : names[has_suite ? 1 : 0],
                                     .owner = has_suite ? names[0]
                                              : is_test ? ""
                                                        : macro,
                                     .marks = flag_if(is_test, Symbol::test)}));
  visit(body);
}

/// See `prepare_cpp`. A macro of this file is expanded. Any other that takes a type and a name inside a class is
/// taken to declare an accessor, which lends its type but gets no symbol.
void Adapter::expand(Node use) {
  const Node given = use["argument"_id];
  const std::vector<std::string_view> arguments = arguments_in(given.text());
  const Node* macro = macros_.find(hash_of(use["directive"_id].text().substr(1)));
  if (expansion_ || (macro == nullptr && (arguments.size() < 2 || !is_type(scope_kind())))) return;
  std::string text = macro != nullptr ? substitute((*macro)["value"_id].text(),
                                                   arguments_in((*macro)["parameters"_id].text()), arguments)
                                      : substitute("T name(...); T name##_", {"T", "name"}, arguments);
  if ((expanded_bytes_ += text.size()) > kMaxExpandedBytes) return;
  if (macro != nullptr) mention(nonlocal((*macro)["name"_id].text()), use);
  const bool is_member = is_type(scope_kind());
  text = is_member ? "struct " + std::string(type_name_) + " {" + text + ";};" : text + ";";
  prepare_c(text);
  const Syntax syntax(language().grammar(), text);
  if (!syntax.root() || syntax.depth() > kMaxExpandedDepth || (macro == nullptr && syntax.error_line() != 0)) return;

  std::vector<FlatNode> nodes(syntax.nodes().begin(), syntax.nodes().end());
  for (FlatNode& node : nodes) node.line = node.end_line = use.line();
  const Node root(nodes.data(), text.data());
  const FlatNode whole = extent(use, given ? given : use);
  expansion_ = macro != nullptr ? Node(&whole, source().data()) : Node();
  visit_children(is_member ? root.first()["body"_id] : root);
  expansion_.reset();
}

DefId Adapter::define(Definition definition, ExprId type, ExprId value) {
  ++definitions_;
  if (expansion_ && definition.node) {
    definition.node = *expansion_;
    definition.body = {};
  }
  if (definition.node) definition.doubt = std::max(definition.doubt, doubt_at(definition.node));
  if (scope() == DefId::file && (definition.flags & Def::file_private) != 0)
    is_likely_here_[hash_of(definition.name.text())] |= definition.doubt == 0;
  return Extractor::define(definition, type, value);
}

}  // namespace pmm::c_family
