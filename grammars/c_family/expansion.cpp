// In C++, what a macro's body declares. The grammar leaves a body as text, so it is parsed apart.
#include <utility>

#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/lexer.hpp"
#include "grammars/c_family/prepare/prepare.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

constexpr std::size_t kMaxExpandedBytes = 256 << 10;  // In one file.
constexpr std::uint32_t kMaxExpandedDepth = 32;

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

/// Code that is not in the file, with all of its nodes on one line.
class Snippet {
 public:
  Snippet(const Language& language, std::string text, std::uint32_t line) : text_(std::move(text)) {
    prepare_c(text_);
    const Syntax syntax(language.grammar(), text_);
    has_errors_ = syntax.error_line() != 0;
    if (syntax.depth() <= kMaxExpandedDepth) nodes_.assign(syntax.nodes().begin(), syntax.nodes().end());
    for (FlatNode& node : nodes_) node.line = node.end_line = line;
  }

  /// None if it is too deep.
  Node root() const { return nodes_.empty() ? Node() : Node(nodes_.data(), text_.data()); }
  bool has_errors() const { return has_errors_; }

 private:
  std::string text_;
  std::vector<FlatNode> nodes_;
  bool has_errors_ = false;
};

/// What a macro's tokens tell of its body, so that it is parsed only if that can pay.
struct Shape {
  /// What the parentheses at its end follow, unless they end a loop. If that is no macro, a body may come after it.
  std::string_view last_called;
  bool may_declare = false;  ///< A name follows a type, inside brackets.
  /// What a use of it ends in: all of it, or the value that it assigns. Empty if it has statements.
  std::string_view expression;
};

Shape shape_of(std::string_view body) {
  Shape shape{.expression = body};
  Lexer lexer(body);
  int depth = 0;
  bool has_statements = false;
  for (Token before, token = lexer.next(); token.sort != Token::end; before = token, token = lexer.next()) {
    const std::string_view rest = body.substr(token.stop);
    if (depth == 0 && token.is_any("(;{"))
      shape.last_called = token.sort == '(' && before.sort == Token::word ? lexer.text(before) : "";
    if (depth == 0 && token.sort == '=' && before.is_any("w)") && !rest.starts_with('=')) shape.expression = rest;
    if (depth > 0 && token.sort == Token::word && before.is_any("w*&>")) shape.may_declare = true;
    has_statements = has_statements || token.is_any(";{");
    depth += token.is_any("({") ? 1 : token.is_any(")}") ? -1 : 0;
  }
  if (shape.last_called == "while") shape.last_called = {};
  if (has_statements) shape.expression = {};
  return shape;
}

}  // namespace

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
  const Snippet snippet(language(), std::move(text), use.line());
  if (macro == nullptr && snippet.has_errors()) return;

  const FlatNode whole = extent(use, given ? given : use);
  const Scoped place(expansion_, macro != nullptr ? Node(&whole, source().data()) : Node());
  visit_children(is_member ? snippet.root().first()["body"_id] : snippet.root());
}

void Adapter::describe_macro(DefId macro, Node directive, DefId home) {
  const std::string_view body = directive["value"_id].text();
  if (body.empty() || (expanded_bytes_ += body.size()) > kMaxExpandedBytes) return;
  const Shape shape = shape_of(body);
  // With one parameter it is a template, so that it can pass the argument on, as `TEXT("a")` does.
  if (const Node parameter = directive["parameters"_id].first();
      parameter && !parameter.next() && shape.expression.contains(parameter.text())) {
    const ExprId any = def(type_parameter(""));
    edit(macro).parameters = list(Exprs{any});
    bind(parameter.text(), instance(any));
  }
  // A macro belongs to no namespace, but is mostly used in the one where it stands.
  const Scope around = enter(Extractor::define({.kind = Kind::function, .within = home}));
  const Scoped unseen(expansion_, Node());
  if (looks_like_macro(shape.last_called)) add_base(macro, nonlocal(shape.last_called, Space::callable));
  if (shape.may_declare && !shape.last_called.empty())
    offer_variables(macro, Snippet(language(), substitute(body, {}, {}) + " {}", directive.line()).root());
  if (shape.expression.empty()) return;
  const Snippet snippet(language(), "auto value = " + substitute(shape.expression, {}, {}) + ";", directive.line());
  if (!snippet.has_errors()) set_value(macro, visit_quietly(snippet.root().first()["declarator"_id]["value"_id]));
}

/// A function that the macro heads sees its parameters, and the fields of any fixture that the macro defines.
void Adapter::offer_variables(DefId macro, Node expanded) {
  const auto offer_each = [&](Node list) {
    for (const Node item : list) {
      const auto [name, is_function] = peek_declarator(item["declarator"_id]);
      if (!name || is_function || local(name.text())) continue;
      define({.kind = Kind::variable, .name = name, .within = macro},
             read_declarator(item["declarator"_id], base_type(item)).type);
    }
  };
  for (const Node part : expanded)
    if (part.is("struct_specifier"_id, "class_specifier"_id)) offer_each(part["body"_id]);
  if (const Node function = expanded.last(); function.is("function_definition"_id))
    offer_each(read_declarator(function["declarator"_id], {}).function["parameters"_id]);
}

}  // namespace pmm::c_family
