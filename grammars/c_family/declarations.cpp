// Directives, namespaces, types, functions and variables. Everything at the top is in the family's root package.
#include <utility>

#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/lexer.hpp"
#include "grammars/c_family/platform.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

bool is_source_file(std::string_view path) {
  return is_one_of(lower(extension_of(path)), {".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm"});
}

/// With its `template <…>`, its `typedef` or its `friend`.
Node whole_of(Node node) {
  while (node.parent().is("template_declaration"_id, "friend_declaration"_id, "type_definition"_id))
    node = node.parent();
  return node;
}

/// The name in a declarator, and whether it names a function. Finding them records nothing.
std::pair<Node, bool> peek_declarator(Node node) {
  bool is_function = false;
  for (;;) {
    if (node.is("function_declarator"_id)) is_function = true;
    if (node.is("pointer_declarator"_id, "array_declarator"_id, "block_pointer_declarator"_id)) is_function = false;
    const Node inner = node.is("reference_declarator"_id, "parenthesized_declarator"_id, "variadic_declarator"_id)
                           ? node.last()
                       : node.is("attributed_declarator"_id) ? node.first()
                                                             : node["declarator"_id];
    if (simple_name(node).is("operator_cast"_id)) return {node, true};
    if (!inner) return {node, is_function};
    node = inner;
  }
}

/// `operator ==` and `operator==` are one name.
std::string function_name(Node name) {
  std::string text(name.text());
  if (name.is("operator_cast"_id)) return "operator " + std::string(simple_name(name["type"_id]).text());
  if (name.is("operator_name"_id, "destructor_name"_id) && !contains(text, "new") && !contains(text, "delete"))
    std::erase(text, ' ');
  return text;
}

}  // namespace

void Adapter::visit_file(Node root) {
  is_plain_c_ = language().name == "c";
  is_header_ = !is_source_file(path());
  is_for_other_system_ = is_for_other_system(path());
  for (std::size_t at = 0; (at = source().find(kLikelihoodMark, at)) != std::string_view::npos; ++at)
    likelihood_marks_.push_back(at);
  set_home(language().package(""));
  publish(header_key(name_of(path())), "");
  visit_children(root);
}

bool Adapter::declare(Node node) {
  switch (node.type()) {
    case "preproc_include"_id: include(node); break;
    case "preproc_def"_id:
    case "preproc_function_def"_id: define_macro(node); break;
    case "preproc_call"_id: expand(node); break;
    case "namespace_definition"_id: open_namespace(node["name"_id], node); break;
    case "namespace_alias_definition"_id:
    case "using_declaration"_id: use_names(node); break;
    case "template_declaration"_id:
      templates_.push_back(node["parameters"_id]);
      visit(node.last());
      templates_.clear();
      break;
    case "alias_declaration"_id: declare_alias(whole_of(node), node["name"_id], node, {}); break;
    case "type_definition"_id:
      for (const Node part : node)
        if (part.field() == "declarator"_id) declare_alias(node, peek_declarator(part).first, node, part);
      break;
    case "friend_declaration"_id:
      if (node.last().is("function_definition"_id)) visit(node.last());
      break;
    case "function_definition"_id: define_function(node, node["declarator"_id]); break;
    case "declaration"_id:
    case "field_declaration"_id: declare_variables(node); break;
    case "struct_specifier"_id:
    case "union_specifier"_id:
    case "class_specifier"_id:
    case "enum_specifier"_id:
      if (node["body"_id]) define_type(node);
      break;
    case "compound_statement"_id:
      if (in_function()) return false;
      define_by_macro(node.previous(), node);
      break;
    case "ERROR"_id:
      if (in_function()) return false;
      for (Node::Cursor<true> cursor = node.all(); *cursor; ++cursor) visit_broken(cursor);
      break;
    case "template_instantiation"_id: break;
    default: return false;
  }
  return true;
}

// Directives.

void Adapter::include(Node directive) {
  const Node file = directive["path"_id];
  if (file.is("string_literal"_id, "system_lib_string"_id)) depend(module(file.text()), directive, unquoted(file));
}

// Namespaces.

void Adapter::open_namespace(Node name, Node definition) {
  if (name.is("nested_namespace_specifier"_id)) return open_namespace(name.first(), definition);
  const Node body = definition["body"_id];
  if (!name || definition.token("inline"_id)) {
    if (name) define({.kind = Kind::import, .name = name}, {}, scope() == DefId::file ? package("") : def(scope()));
    const bool was_unnamed = std::exchange(in_unnamed_namespace_, in_unnamed_namespace_ || !name);
    visit_children(body);
    in_unnamed_namespace_ = was_unnamed;
    return;
  }
  // Another block of this namespace, in this file, may hold the private members.
  const Scope inside = enter(define({.kind = Kind::module,
                                     .node = definition,
                                     .name = name,
                                     .body = body,
                                     .flags = Def::open | Def::has_private_members}));
  if (const Node inner = name.next(); inner && name.parent() != definition) return open_namespace(inner, definition);
  visit_children(body);
}

void Adapter::use_names(Node declaration) {
  const Node target = declaration.last();
  const bool is_alias = declaration.is("namespace_alias_definition"_id);
  if (!is_alias && !declaration.token("namespace"_id)) {
    if (is_type(scope_kind()) || !target.is("qualified_identifier"_id)) return;
    const ExprId meant = qualified(target, Space::value);
    define({.kind = Kind::import, .name = simple_name(target), .flags = is_header_ ? 0U : unsigned{Def::file_private}},
           {}, meant);
    return;
  }
  const std::vector<std::string_view> parts = split(target.text(), ':');
  if (parts.empty()) return;
  // The name is not sought among the names that it brings.
  ExprId space = member(scope() == DefId::file ? package("") : def(scope()), trim(parts[0]), Space::type);
  if (scope() != DefId::file) {
    const Scope header = enter_header(scope());
    const ExprId around = nonlocal(trim(parts[0]), Space::type);
    space = scope_kind() == Kind::module ? fallback(space, around) : around;
  }
  for (const std::string_view part : std::span(parts).subspan(1)) space = member(space, trim(part), Space::type);
  if (!is_alias) return import_all(space);
  define({.kind = Kind::import, .name = declaration["name"_id], .flags = is_header_ ? 0U : unsigned{Def::file_private}},
         {}, space);
}

DefId Adapter::nearest_namespace() {
  DefId home = scope();
  while (edit(home).kind > Kind::module) home = edit(home).scope;
  return home;
}

unsigned Adapter::linkage(Node declaration) const {
  if (scope_kind() > Kind::module) return has_specifier(declaration, "static") ? unsigned{Def::is_static} : 0;
  return !is_header_ && (in_unnamed_namespace_ || has_specifier(declaration, "static")) ? unsigned{Def::file_private}
                                                                                        : 0;
}

unsigned Adapter::standing(Node at, std::string_view text, bool needs_declaration) const {
  const auto marks =
      std::upper_bound(likelihood_marks_.begin(), likelihood_marks_.end(), at.span().start) - likelihood_marks_.begin();
  const bool is_unlikely = is_for_other_system_ || marks % 2 == 1;
  if ((is_unlikely || needs_declaration) && is_library_function(text)) return Def::unlikely | Def::linked;
  return (is_unlikely ? unsigned{Def::unlikely} : 0) | (needs_declaration ? unsigned{Def::linked} : 0);
}

// Templates.

Node Adapter::take_generics() {
  const Node list = templates_.empty() ? Node() : templates_.back();
  templates_.clear();
  return list;
}

void Adapter::declare_generics(Node list) {
  for (Node parameter : list) {
    if (parameter.is("template_template_parameter_declaration"_id)) parameter = parameter.last();
    const Node declarator = parameter["declarator"_id];
    const DefId id = type_parameter((declarator             ? peek_declarator(declarator).first
                                     : parameter["type"_id] ? Node()
                                                            : parameter.child("type_identifier"_id))
                                        .text());
    const ExprId usual = type(parameter["default_type"_id]);
    edit(id).type = usual;
    if (parameter.is("variadic_parameter_declaration"_id, "variadic_type_parameter_declaration"_id))
      edit(id).flags |= Def::variadic;
  }
}

/// It is found only under its name with the arguments, so that it does not stand in for the template.
DefId Adapter::define_specialisation(Definition definition, Node name) {
  const Key around = scope() == DefId::file ? language().package("") : edit(scope()).key;
  definition.container = combine(around, hash_of(name.text()));
  const bool is_partial = !templates_.empty() && templates_.back().first();
  const DefId id = define(definition);
  if (!is_partial) alias(id, combine(around, hash_of(specialised_name(name))));
  return id;
}

Extractor::Scope Adapter::enter_owner(Node& name, std::string_view& owner) {
  std::vector<Node> path;
  for (; name.is("qualified_identifier"_id); name = name["name"_id])
    if (name["scope"_id]) path.push_back(name["scope"_id]);
  if (path.empty()) return block();
  owner = simple_name(path.back()).text();
  const DefId extension = define({.kind = Kind::extension, .text = owner});
  {
    const Scope header = enter_header(extension);
    std::optional<ExprId> outer;
    for (const Node part : path) {
      const std::string_view word = simple_name(part).text();
      outer = outer ? member(*outer, word, Space::type) : nonlocal(word, Space::type);
      if (!part.is("template_type"_id) || templates_.empty()) continue;
      declare_generics(templates_.front());
      templates_.erase(templates_.begin());
      outer = apply(*outer, template_arguments(part["arguments"_id]));
    }
    edit(extension).type = outer.value_or(ExprId::unknown);
  }
  return enter(extension);
}

// Types.

void Adapter::declare_alias(Node whole, Node name, Node declaration, Node declarator) {
  const Node specifier = declaration["type"_id];
  const Node tag = specifier["name"_id];
  const bool is_first = !declarator || declarator == declaration["declarator"_id];
  const bool has_body = static_cast<bool>(specifier["body"_id]);
  ExprId meant = has_body && is_first ? define_type(specifier) : ExprId::unknown;
  // `typedef struct item item;` and `typedef struct {…} item;` define one type.
  const bool is_same = name == declarator &&
                       (tag ? tag.text() == name.text() && !specifier.is("qualified_identifier"_id, "template_type"_id)
                            : has_body && is_first);
  if (is_same && has_body) return;
  const DefId id = define({.kind = Kind::alias,
                           .node = whole,
                           .name = name,
                           .body = specifier["body"_id],
                           .flags = standing(whole, {}, false) | (is_same ? unsigned{Def::declaration} : 0U) |
                                    (is_header_ || is_type(scope_kind()) ? 0U : unsigned{Def::file_private})});
  const Scope inside = enter_header(id);
  declare_generics(take_generics());
  if (meant == ExprId::unknown) meant = is_same ? basic(name.text()) : has_body ? type(tag) : base_type(declaration);
  const Declarator declared = read_declarator(declarator, meant);
  meant = declared.function ? function_type(declared.function, declared.type) : declared.type;
  edit(id).type = meant;
}

ExprId Adapter::define_type(Node specifier) {
  const Node body = specifier["body"_id];
  Node name = specifier["name"_id];
  if (const Node alias = specifier.parent()["declarator"_id]; !name && specifier.parent().is("type_definition"_id))
    name = alias.is("type_identifier"_id) ? alias : Node();
  const bool is_enum = specifier.is("enum_specifier"_id);
  // The members of a struct or union without a name are those of the type around it.
  if (!name && !is_enum && is_type(scope_kind()) && !specifier.parent()["declarator"_id]) return visit_children(body);

  Definition definition{.kind = is_enum                              ? Kind::enum_
                                : specifier.is("class_specifier"_id) ? Kind::class_
                                                                     : Kind::struct_,
                        .node = whole_of(specifier),
                        .body = body};
  const Scope outside = enter_owner(name, definition.owner);
  definition.name = simple_name(name);
  if (!is_header_ && (in_unnamed_namespace_ || is_plain_c_) && scope_kind() <= Kind::module)
    definition.flags = Def::file_private;
  definition.flags |= standing(specifier, {}, false);
  if (!is_header_ && scope_kind() <= Kind::module && (definition.flags & Def::unlikely) == 0)
    definition.flags |= Def::linked;
  const DefId id = name.is("template_type"_id) ? define_specialisation(definition, name) : define(definition);
  if (is_enum) {
    define_enumerators(body, id, specifier.token("class"_id) || specifier.token("struct"_id));
    return def(id);
  }
  {
    const Scope header = enter_header(id);
    declare_generics(take_generics());
    for (const Node base : specifier.child("base_class_clause"_id)) {
      if (base.is("access_specifier"_id, "attribute_declaration"_id)) continue;
      Node at;
      const ExprId inherited = qualified(base, Space::type, &at);
      add_base(id, inherited, at);
    }
  }
  const Scope inside = enter(id);
  const std::string_view outer_name = std::exchange(type_name_, definition.name.text());
  visit_children(body);
  type_name_ = outer_name;
  return def(id);
}

void Adapter::define_enumerators(Node list, DefId type, bool is_scoped) {
  const bool is_named = edit(type).name != NameId::none;
  const unsigned privacy = is_header_ || is_type(scope_kind()) ? 0 : unsigned{Def::file_private};
  for (const Node item : list) {
    if (!item.is("enumerator"_id)) continue;
    const Definition definition{.kind = Kind::constant,
                                .node = item,
                                .name = item["name"_id],
                                .flags = is_scoped ? 0 : privacy,
                                .within = is_scoped ? type : scope()};
    const DefId id = define(definition, def(type), {});
    // C++ also allows `Colour::red` for a plain enum.
    if (!is_scoped && is_named && !is_plain_c_)
      define({.kind = Kind::import, .name = definition.name, .within = type}, {}, def(id));
    if (!item["value"_id]) continue;
    const Scope inside = enter(id);
    visit(item["value"_id]);
  }
}

// Functions.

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
  const bool is_member = scope_kind() >= Kind::extension && !is_friend;
  definition.kind = !is_member                                                           ? Kind::function
                    : text == (definition.owner.empty() ? type_name_ : definition.owner) ? Kind::constructor
                                                                                         : Kind::method;
  definition.flags |= standing(node, is_member ? "" : definition.text, !is_member && !is_header_ && body);
  // A prototype of the library's function counts only if the project defines it too.
  if (!is_member && !body && is_library_function(text)) definition.flags |= Def::linked;
  if (is_friend) {
    const DefId home = nearest_namespace();
    definition.container = home == DefId::file ? language().package("") : edit(home).key;
  }
  if (!node.is("function_definition"_id) || node.child("pure_virtual_clause"_id)) definition.flags |= Def::declaration;
  if (definition.kind == Kind::constructor && node.child("explicit_function_specifier"_id))
    definition.flags |= Def::is_static;
  if (body && scope() == DefId::file && is_one_of(text, {"main", "wmain", "WinMain", "wWinMain"}))
    definition.marks = Symbol::entry;
  const DefId id = name.is("template_function"_id, "template_method"_id) ? define_specialisation(definition, name)
                                                                         : define(definition);
  visit_function(id, node, declarator, body);
}

void Adapter::visit_function(DefId id, Node node, Node declarator, Node body) {
  const Scope inside = enter(id);
  declare_generics(take_generics());
  const Declarator declared = read_declarator(declarator, base_type(node));
  const bool is_read_only = has_specifier(declared.function, "const");
  declare_parameters(declared.function["parameters"_id]);
  const Node trailing = declared.function.child("trailing_return_type"_id);
  const ExprId result = trailing ? type(trailing) : declared.type;
  edit(id).type = result;
  if (is_read_only) edit(id).flags |= Def::read_only;
  if (!body) return;

  const bool was_read_only = std::exchange(in_read_only_method_, is_read_only);
  if (is_plain_c_) {
    for (const Node part : node)
      if (part.is("declaration"_id)) declare_variables(part);
  } else {
    initialise_members(node.child("field_initializer_list"_id));
  }
  visit(body);
  in_read_only_method_ = was_read_only;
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
  definition.kind = scope_kind() >= Kind::extension ? Kind::method : Kind::function;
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
    const bool is_copy = !declared.is_indirect && language().templates;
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
  definition.kind = is_constant ? Kind::constant : scope_kind() > Kind::module ? Kind::field : Kind::variable;
  definition.flags |= standing(declaration, {}, false);
  if (has_specifier(declaration, "extern")) definition.flags |= Def::declaration;
  if (is_constant && !is_header_ && !is_plain_c_ && scope_kind() <= Kind::module)
    definition.flags |= has_specifier(declaration, "extern") ? 0 : unsigned{Def::file_private};
  const DefId id = define(definition);
  const Scope inside = enter(id);
  const Declarator declared = read_declarator(declarator, base != ExprId::unknown ? base : base_type(declaration));
  edit(id).type = declared.type;
  const Node given = declarator.next().field() == "default_value"_id ? declarator.next() : declared.value;
  const ExprId value = given.is("argument_list"_id) ? construct(declaration["type"_id], given) : visit(given);
  if (declared.type == ExprId::unknown) edit(id).value = value;
}

}  // namespace pmm::c_family
