// Functions and variables, which one declaration can mix.
#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/lexer.hpp"
#include "grammars/c_family/platform.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

/// `operator ==` and `operator==` are one name.
std::string function_name(Node name) {
  std::string text(name.text());
  if (name.is("operator_cast"_id)) return "operator " + std::string(simple_name(name["type"_id]).text());
  if (name.is("operator_name"_id, "destructor_name"_id) && !text.contains("new") && !text.contains("delete"))
    std::erase(text, ' ');
  return text;
}

/// By `enable_if` among the template's parameters or in the result, or by a macro that stands for it.
bool is_constrained(Node function, Node generics) {
  const Node last = generics.last();
  return generics &&
         (lower(generics.text()).contains("enable_if") || lower(function["type"_id].text()).contains("enable_if") ||
          (last.is("parameter_declaration"_id) && !last["declarator"_id] && looks_like_macro(last.text())));
}

}  // namespace

void Adapter::define_function(Node node, Node declarator) {
  auto [name, is_function] = peek_declarator(declarator);
  const Node body = node["body"_id] ? node["body"_id] : node.child("try_statement"_id);
  if (is_function && in_function() && node["type"_id] && body.text().ends_with("\n}")) {
    // After an error, the grammar may take all that follows for the inside of one function.
    const Scope outside = enter(nearest_namespace());
    return define_function(node, declarator);
  }
  if (!is_function || in_function()) {
    // A macro was taken for the start of a function.
    const Scope inside = enter_lambda(ExprId::unknown);
    visit(node["type"_id]);
    visit(body);
    return;
  }
  const bool is_typeless = !node["type"_id];
  if (is_typeless && name.is("identifier"_id) && name.text() != type_name_ && looks_like_macro(name.text()))
    return body ? define_by_macro(declarator, body) : void();

  Definition definition{.node = whole_of(node), .body = body, .flags = linkage(node)};
  const Scope outside = enter_owner(name, definition.owner);
  definition.name = simple_name(name);
  const std::string text = function_name(definition.name);
  definition.text = text;
  const bool is_friend = node.parent().is("friend_declaration"_id);
  const bool is_member = !is_namespace(scope_kind()) && !is_friend;
  definition.kind = !is_member                                                           ? Kind::function
                    : text == (definition.owner.empty() ? type_name_ : definition.owner) ? Kind::constructor
                                                                                         : Kind::method;
  if (!is_member && !is_header_ && body) definition.flags |= Def::linked;
  if (scope() == DefId::file && is_library_function(text)) stand_in_for_library(definition);
  if (!templates_.empty() && is_constrained(node, templates_.back())) definition.flags |= Def::constrained;
  if (is_friend) definition.container = container_of(nearest_namespace());
  if (!node.is("function_definition"_id) || node.child("pure_virtual_clause"_id)) definition.flags |= Def::declaration;
  if (definition.kind == Kind::constructor && node.child("explicit_function_specifier"_id))
    definition.flags |= Def::is_explicit;
  if (body && scope() == DefId::file && is_one_of(text, {"main", "wmain", "WinMain", "wWinMain"}))
    definition.marks = Symbol::entry;
  const DefId id = name.is("template_function"_id, "template_method"_id) ? define_specialisation(definition, name)
                                                                         : define(definition);
  visit_function(id, node, declarator, body);
}

/// A project defines a function of the library only for systems that lack it, unless it keeps that to one file.
void Adapter::stand_in_for_library(Definition& definition) const {
  const bool is_exported = (definition.flags & (Def::linked | Def::file_private)) == Def::linked;
  // In a C++ header, it may be in a namespace that a macro opens, and is meant only where that is included.
  if (is_exported || (is_header_ && definition.body && language().names.included_first)) definition.doubt = kUnproven;
  // A prototype counts only if the project defines the function too.
  if (!definition.body || doubt_at(definition.node) != 0) definition.flags |= Def::linked;
}

void Adapter::visit_function(DefId id, Node node, Node declarator, Node body) {
  const Scope inside = enter(id);
  declare_generics(take_generics());
  const Declarator declared = read_declarator(declarator, base_type(node));
  const bool is_read_only = has_specifier(declared.function, "const");
  declare_parameters(declared.function["parameters"_id]);
  const Node trailing = declared.function.child("trailing_return_type"_id);
  set_type(id, trailing ? type(trailing) : declared.type);
  if (is_read_only) edit(id).flags |= Def::read_only;
  if (!body) return;

  const Scoped constant(in_read_only_method_, is_read_only);
  if (is_plain_c_) {
    for (const Node part : node)
      if (part.is("declaration"_id)) declare_variables(part);
  } else {
    initialise_members(node.child("field_initializer_list"_id));
  }
  visit(body);
}

/// An error in a function's body can leave its pieces side by side. This takes them all if one starts at the cursor.
void Adapter::visit_broken(Node::Cursor<true>& cursor) {
  const Node declarator = *cursor;
  Node::Cursor<true> inner = cursor;
  const Node opening = *++inner;
  auto [name, is_function] = peek_declarator(declarator);
  if (!is_function || !opening.is("{"_id) || declarator.is("function_definition"_id, "declaration"_id))
    return void(declarator.is_token() ? ExprId::unknown : visit(declarator));
  const Node::Cursor<true> first = inner;
  for (int depth = 0; *inner && !(*inner).is("function_definition"_id); ++inner) {
    cursor = inner;
    depth += (*inner).is("{"_id) ? 1 : (*inner).is("}"_id) ? -1 : 0;
    if (depth == 0) break;
  }
  const FlatNode whole = extent(declarator, *cursor);
  Definition definition{.node = Node(&whole, source().data()), .body = opening};
  const Scope outside = enter_owner(name, definition.owner);
  definition.name = simple_name(name);
  definition.kind = is_namespace(scope_kind()) ? Kind::function : Kind::method;
  const Scope inside = enter(define(definition));
  declare_parameters(read_declarator(declarator, {}).function["parameters"_id]);
  for (inner = first; *inner && (*inner).span().end <= whole.end; ++inner)
    if (!(*inner).is_token()) visit(*inner);
}

void Adapter::declare_parameters(Node list) {
  for (const Node parameter : list.all()) {
    if (parameter.is("..."_id, "variadic_parameter"_id)) add_parameter({.variadic = true});
    if (parameter.is_token() || parameter.is_comment() || parameter.text() == "void" ||
        parameter.is("variadic_parameter"_id))
      continue;
    const Declarator declared = read_declarator(parameter["declarator"_id], base_type(parameter));
    const Node usual = parameter["default_value"_id];
    visit(usual);
    const ExprId held = declared.function ? function_type(declared.function, declared.type) : declared.type;
    const std::string_view text = ((parameter.is("identifier"_id) ? parameter : declared.name).text());
    if (!text.empty()) bind(text, is_plain_c_ ? ExprId::unknown : instance(held));
    // A copy can be made of a constant, as a reference to a constant can.
    const bool is_copy = !declared.is_indirect && language().calls.templates;
    add_parameter({.type = declared.wants_temporary ? temporary(held)
                           : is_copy                ? read_only(held)
                                                    : held,
                   .optional = static_cast<bool>(usual),
                   .variadic = parameter.is("variadic_parameter_declaration"_id)});
  }
}

// Variables.

void Adapter::declare_variables(Node declaration) {
  std::optional<ExprId> base;
  const Node specifier = declaration["type"_id];
  if (specifier["body"_id]) base = type(specifier);
  for (const Node part : declaration) {
    if (part.field() != "declarator"_id || part.is("gnu_asm_expression"_id, "ms_call_modifier"_id)) continue;
    const auto [name, is_function] = peek_declarator(part);
    if (!in_function()) {
      is_function ? define_function(declaration, part)
                  : define_variable(declaration, part, base.value_or(ExprId::unknown));
      continue;
    }
    // Inside a function, C++ means `Type name(arguments)` far more often than a prototype.
    if (is_function && (is_plain_c_ || has_specifier(declaration, "extern"))) continue;
    if (!base) base = base_type(declaration);
    Declarator declared = read_declarator(part, *base);
    if (!declared.value)
      declared.value = is_function                         ? declared.function["parameters"_id]
                       : part.next().field() == "value"_id ? part.next()
                                                           : Node();
    initialise(declared, specifier);
  }
}

void Adapter::define_variable(Node declaration, Node declarator, ExprId base) {
  Node name = peek_declarator(declarator).first;
  Definition definition{.node = whole_of(declaration), .flags = linkage(declaration)};
  const Scope outside = enter_owner(name, definition.owner);
  definition.name = simple_name(name);
  definition.body =
      declarator["value"_id].is("initializer_list"_id) ? declarator["value"_id] : declaration["type"_id]["body"_id];
  const bool is_constant = has_specifier(declaration, "constexpr") ||
                           (has_specifier(declaration, "const") && declarator["declarator"_id] == name);
  definition.kind = is_constant ? Kind::constant : is_namespace(scope_kind()) ? Kind::variable : Kind::field;
  if (has_specifier(declaration, "extern")) definition.flags |= Def::declaration;
  // In C++ a constant has internal linkage.
  if (definition.kind == Kind::constant && !is_header_ && !is_plain_c_ && is_namespace(scope_kind()) &&
      !has_specifier(declaration, "extern"))
    definition.flags |= Def::file_private;
  const DefId id = define(definition);
  const Scope inside = enter(id);
  const Declarator declared = read_declarator(declarator, base != ExprId::unknown ? base : base_type(declaration));
  set_type(id, declared.type);
  const Node given = declarator.next().field() == "default_value"_id ? declarator.next() : declared.value;
  const ExprId value = given.is("argument_list"_id) ? construct(declaration["type"_id], given) : visit(given);
  if (declared.type == ExprId::unknown) set_value(id, value);
}

}  // namespace pmm::c_family
