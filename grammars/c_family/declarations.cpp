// Includes, namespaces, templates and types. Everything at the top is in the family's root package.

#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/platform.hpp"
#include "support/paths.hpp"
#include "support/scoped.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

bool is_source_file(std::string_view path) {
  return is_one_of(lower(extension_of(path)), {".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm"});
}

}  // namespace

void Adapter::visit_file(Node root) {
  is_plain_c_ = language().name == "c";
  is_header_ = !is_source_file(path());
  file_doubt_ = is_for_other_system(path()) ? kExcluded : 0;
  doubt_marks_ = read_doubt_marks(source());
  set_home(language().package(""));
  publish(header_key(name_of(path())), "");
  visit_children(root);
  // C++ may reach its own headers through one that reads as C.
  if (is_header_ || !is_plain_c_) publish_includes();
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
      if (node["body"_id]) {
        define_type(node);
      } else if (!templates_.empty()) {
        declared_templates_[combine(container_of(scope()), hash_of(node["name"_id].text()))];
      }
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
    const Scoped unnamed(in_unnamed_namespace_, in_unnamed_namespace_ || !name);
    visit_children(body);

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
    if (!target.is("qualified_identifier"_id)) return;
    if (is_type(scope_kind())) return void(define({.kind = Kind::import, .name = simple_name(target)}));
    const ExprId meant = qualified(target, Space::value);
    define({.kind = Kind::import,
            .name = simple_name(target),
            .flags = flag_if(!is_header_, Def::file_private),
            .doubt = doubt_at(declaration)},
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
  define({.kind = Kind::import, .name = declaration["name"_id], .flags = flag_if(!is_header_, Def::file_private)}, {},
         space);
}

DefId Adapter::nearest_namespace() {
  DefId home = scope();
  while (!is_namespace(defined(home).kind)) home = defined(home).scope;
  return home;
}

unsigned Adapter::linkage(Node declaration) const {
  if (!is_namespace(scope_kind())) return flag_if(has_specifier(declaration, "static"), Def::is_static);
  return flag_if(!is_header_ && (in_unnamed_namespace_ || has_specifier(declaration, "static")), Def::file_private);
}

unsigned Adapter::doubt_at(Node place) const {
  const auto after = std::ranges::upper_bound(doubt_marks_, place.span().start, {}, &DoubtMark::offset);
  return file_doubt_ + (after == doubt_marks_.begin() ? 0 : std::prev(after)->doubt);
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
    set_type(id, type(parameter["default_type"_id]));
    if (parameter.is("variadic_parameter_declaration"_id, "variadic_type_parameter_declaration"_id))
      edit(id).flags |= Def::variadic;
  }
}

/// It is found only under its name with the arguments, so that it does not stand in for the template.
DefId Adapter::define_specialisation(Definition definition, Node name) {
  const Key around = container_of(scope());
  definition.container = combine(around, hash_of(name.text()));
  const bool is_partial = !templates_.empty() && templates_.back().first();
  const DefId id = define(definition);
  if (!is_partial) alias(id, around, specialised_name(name));
  // A template that has no body anywhere means its one specialisation, as with `Callback<Result(Arguments...)>`.
  const std::string_view plain = simple_name(name).text();
  if (const Key key = combine(around, hash_of(plain)); declared_templates_.find(key) != nullptr) {
    std::optional<DefId>& stand_in = declared_templates_[key];
    const bool is_only = is_partial && !stand_in;
    if (!stand_in) stand_in = define({.kind = Kind::import, .text = plain});
    set_value(*stand_in, is_only ? def(id) : ExprId::unknown);
  }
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
    set_type(extension, outer.value_or(ExprId::unknown));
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
                           .flags = flag_if(is_same, Def::declaration) |
                                    flag_if(!(is_header_ || is_type(scope_kind())), Def::file_private)});
  const Scope inside = enter_header(id);
  declare_generics(take_generics());
  if (meant == ExprId::unknown) meant = is_same ? basic(name.text()) : has_body ? type(tag) : base_type(declaration);
  const Declarator declared = read_declarator(declarator, meant);
  meant = declared.function ? function_type(declared.function, declared.type) : declared.type;
  set_type(id, meant);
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
  if (!is_header_ && (in_unnamed_namespace_ || is_plain_c_) && is_namespace(scope_kind()))
    definition.flags = Def::file_private;
  if (!is_header_ && is_namespace(scope_kind())) definition.flags |= Def::linked;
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
  const Scoped own_name(type_name_, definition.name.text());
  visit_children(body);

  return def(id);
}

void Adapter::define_enumerators(Node list, DefId type, bool is_scoped) {
  const bool is_named = defined(type).name != NameId::none;
  const unsigned privacy = flag_if(!(is_header_ || is_type(scope_kind())), Def::file_private);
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

}  // namespace pmm::c_family
