// C#'s namespaces, types and declarations.
#include "grammars/csharp/csharp.hpp"

#include <map>
#include <utility>

#include "grammars/languages.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_c_sharp();

namespace pmm {
namespace {

bool has_modifier(Node declaration, std::string_view text) {
  for (const Node child : declaration)
    if (child.is("modifier"_id) && child.text() == text) return true;
  return false;
}

/// Types that differ only in their number of type parameters are distinct, so that number is part of the name.
std::string with_arity(std::string_view text, std::size_t arity) {
  return arity == 0 ? std::string(text) : std::string(text) + "`" + std::to_string(arity);
}

/// The first attribute with one of the names, which are given without `Attribute`.
Node find_attribute(Node declaration, std::initializer_list<std::string_view> names) {
  for (const Node list : declaration)
    for (const Node attribute : list.is("attribute_list"_id) ? list : Node()) {
      const std::string_view text = attribute["name"_id].text();
      if (is_one_of(text.substr(text.rfind('.') + 1), names)) return attribute;
    }
  return {};
}

std::string route_of(Node attribute) {
  const Node argument = attribute.child("attribute_argument_list"_id).first();
  return std::string(argument.first().is("string_literal"_id) ? unquoted(argument.first()) : "");
}

void replace_once(std::string& text, std::string_view placeholder, std::string_view value) {
  if (const std::size_t at = text.find(placeholder); at != std::string::npos)
    text.replace(at, placeholder.size(), value);
}

/// The grammar reads `#if` only around whole statements and members. So the directives go, and of branches that
/// cannot follow each other only the first stays.
void flatten_conditionals(std::string& text) {
  struct Branch {
    bool is_whole = false;  ///< It starts between two statements or members.
    bool is_dropped = false;
    std::ptrdiff_t depth = 0;
  };
  if (!contains(text, "#if")) return;
  std::vector<Branch> open;
  std::size_t dropped = 0;
  std::ptrdiff_t depth = 0;
  char last = ';';
  for (const std::string_view line : lines_of(text)) {
    const std::string_view code = trim(without_bom(line.substr(0, line.find("//"))));
    const bool is_between = contains(";{}", {&last, 1});
    const bool starts = code.starts_with("#if");
    const bool continues = !open.empty() && (code.starts_with("#else") || code.starts_with("#elif"));
    const bool ends = !open.empty() && code.starts_with("#endif");
    if (starts) open.push_back({is_between, false, depth});
    if (continues && !open.back().is_dropped && !(open.back().is_whole && is_between && open.back().depth == depth)) {
      open.back().is_dropped = true;
      ++dropped;
    }
    if (ends) {
      dropped -= open.back().is_dropped ? 1 : 0;
      open.pop_back();
    }
    if (starts || continues || ends || dropped > 0) {
      std::fill_n(text.begin() + (line.data() - text.data()), line.size(), ' ');
    } else if (!code.empty() && !code.starts_with('#')) {
      depth += std::count(code.begin(), code.end(), '{') - std::count(code.begin(), code.end(), '}');
      last = code.back();
    }
  }
}

/// A project file, read for the namespaces that it imports into all its source files.
class ProjectFile final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node /*root*/) override {
    constexpr std::string_view kOpening = R"(<Using Include=")";
    const DefId holder = define({.kind = Kind::function});
    for (std::size_t at = source().find(kOpening); at != std::string_view::npos; at = source().find(kOpening, at)) {
      at += kOpening.size();
      ExprId target = package("");
      for (const std::string_view part : split(source().substr(at, source().find('"', at) - at), '.'))
        target = member(target, part, Space::type);
      add_base(holder, target);
    }
    if (edit(holder).bases != ListId::empty) alias(holder, kGlobalImportsKey);
  }
};

}  // namespace

void CSharp::visit_file(Node root) {
  namespace_ = language().package("");
  set_home(namespace_);
  if (root.child("global_statement"_id)) mark(DefId::file, Symbol::entry);
  visit_from(root.first());
}

void CSharp::visit_from(Node first) {
  for (Node node = first; node; node = node.next()) {
    visit(node);
    if (node.is("file_scoped_namespace_declaration"_id)) return;
  }
}

void CSharp::declare_namespace(Node node, std::span<const std::string_view> parts) {
  if (parts.empty()) return visit_from(node["body"_id] ? node["body"_id].first() : node.next());
  const Scope inside = enter(define({.kind = Kind::module, .text = trim(parts[0]), .flags = Def::open}));
  const Key outer = std::exchange(namespace_, container());
  declare_namespace(node, parts.subspan(1));
  namespace_ = outer;
}

void CSharp::declare_using(Node node) {
  const Node named = node.last();
  const ExprId target = named_type(package(""), named);
  depend(target, node, named.text());
  const bool is_global = static_cast<bool>(node.token("global"_id));
  if (const Node other_name = node["name"_id]) {
    define({.kind = Kind::import, .name = other_name, .flags = is_global ? 0U : unsigned{Def::file_private}}, {},
           target);
  } else if (is_global) {
    const DefId holder = define({.kind = Kind::function});
    add_base(holder, target);
    alias(holder, kGlobalImportsKey);
  } else {
    import_all(target);
  }
}

ExprId CSharp::basic_type(std::string_view keyword) {
  return builtin(keyword == "string" ? "System.String" : keyword == "object" ? "System.Object" : keyword);
}

ExprId CSharp::type(Node node) {
  switch (node.type()) {
    case "generic_name"_id:
      // An expression tree takes the same function literals as its delegate.
      if (node.first().text() == "Expression") return type(node.last().first());
      [[fallthrough]];
    case "identifier"_id:
    case "qualified_name"_id:
    case "alias_qualified_name"_id: return node.text() == "dynamic" ? ExprId::unknown : named_type({}, node);
    case "predefined_type"_id: return basic_type(node.text());
    case "array_type"_id: visit_children(node["rank"_id]); return array_of(type(node["type"_id]));
    case "tuple_type"_id: {
      Exprs parts;
      for (const Node element : node) parts.push_back(type(element["type"_id]));
      return tuple(parts);
    }
    default: return node["type"_id] ? type(node["type"_id]) : ExprId::unknown;
  }
}

/// Without a qualifier, the name is sought in scope.
ExprId CSharp::named_type(ExprId qualifier, Node node) {
  if (node.is("qualified_name"_id)) return named_type(named_type(qualifier, node["qualifier"_id]), node["name"_id]);
  if (node.is("alias_qualified_name"_id)) return named_type(package(""), node["name"_id]);
  if (!node.is("identifier"_id, "generic_name"_id)) return type(node);
  const auto sought = [&](std::string_view text) {
    return refer(qualifier == ExprId::unknown ? name(text, Space::type) : member(qualifier, text, Space::type), node);
  };
  if (node.is("identifier"_id)) return sought(node.text());
  const Exprs arguments = type_arguments(node);
  return apply(sought(with_arity(node.first().text(), std::max<std::size_t>(arguments.size(), 1))), arguments);
}

Exprs CSharp::type_arguments(Node generic_name) {
  Exprs arguments;
  for (const Node argument : generic_name.child("type_argument_list"_id)) arguments.push_back(type(argument));
  return arguments;
}

Definition CSharp::definition_of(Kind kind, Node declaration, Node name) {
  return {.kind = kind,
          .node = declaration,
          .name = name,
          .body = declaration["body"_id] ? declaration["body"_id]
                                         : declaration.child("accessor_list"_id, "arrow_expression_clause"_id),
          .flags = has_modifier(declaration, "static") ? unsigned{Def::is_static} : 0U,
          .marks = has_modifier(declaration, "private") ? unsigned{Symbol::hidden} : 0U};
}

DefId CSharp::define_type(Kind kind, Node node) {
  Definition definition = definition_of(kind, node, node["name"_id]);
  if (has_modifier(node, "partial")) definition.flags |= Def::open;
  if (has_modifier(node, "file")) definition.flags |= Def::file_private;
  const std::size_t arity = node.child("type_parameter_list"_id).count();
  if (arity == 0) return define(definition);
  definition.container = combine(container(), arity);
  const DefId id = define(definition);
  alias(id, combine(container(), hash_of(with_arity(definition.name.text(), arity))));
  return id;
}

void CSharp::declare_generics(Node declaration) {
  std::map<std::string_view, DefId> parameters;
  for (const Node parameter : declaration.child("type_parameter_list"_id))
    parameters[parameter["name"_id].text()] = type_parameter(parameter["name"_id].text());
  for (const Node clause : parameters.empty() ? Node() : declaration) {
    const auto parameter = parameters.find(clause.first().text());
    if (!clause.is("type_parameter_constraints_clause"_id) || parameter == parameters.end()) continue;
    for (const Node constraint : clause)
      if (constraint["type"_id].text() != "notnull") add_base(parameter->second, type(constraint["type"_id]));
  }
}

void CSharp::visit_attributes(Node declaration) {
  for (const Node list : declaration)
    for (const Node attribute : list.is("attribute_list"_id) ? list : Node()) {
      const std::string_view text = attribute["name"_id].text();
      refer(fallback(name(std::string(text) + "Attribute", Space::type), name(text, Space::type)), attribute);
      for (const Node argument : attribute.child("attribute_argument_list"_id)) visit(argument.last());
    }
}

void CSharp::declare_type(Node node, Kind kind) {
  const DefId id = define_type(kind, node);
  const Node bases = node.child("base_list"_id);
  {
    const Scope header = enter_header(id);
    visit_attributes(node);
    declare_generics(node);
    for (const Node base : kind == Kind::enum_ ? Node() : bases) add_base(id, type(base), base);
  }
  const Scope inside = enter(id);
  declare_primary_constructor(node);
  if (const Node arguments =
          bases.first().is("primary_constructor_base_type"_id) ? bases.first().last() : bases.child("argument_list"_id))
    call(member(super(), kConstructor, Space::callable), arguments, arguments);
  owners_.push_back({node["name"_id].text(), route_of(find_attribute(node, {"Route"}))});
  visit_children(node["body"_id]);
  owners_.pop_back();
}

/// Its parameters are a record's properties, and are in scope throughout any other type.
void CSharp::declare_primary_constructor(Node type_node) {
  const Node list = type_node.child("parameter_list"_id);
  if (!list) return;
  {
    const Scope inside = enter(define({.kind = Kind::constructor, .text = kConstructor}));
    declare_parameters(list);
  }
  for (const Node parameter : list)
    if (parameter.is("parameter"_id))
      define({.kind = Kind::field,
              .node = type_node.is("record_declaration"_id) ? parameter : Node(),
              .name = parameter["name"_id]},
             type(parameter["type"_id]), {});
}

void CSharp::declare_delegate(Node node) {
  const DefId id = define_type(Kind::alias, node);
  const Scope header = enter(id);
  declare_generics(node);
  const Scope parameters = enter_lambda(ExprId::unknown);
  const Exprs types = declare_parameters(node["parameters"_id]);
  const ExprId meant = signature(type(node["type"_id]), types);
  edit(id).type = meant;
}

void CSharp::declare_fields(Node node) {
  const Node variables = node.child("variable_declaration"_id);
  Definition definition = definition_of(has_modifier(node, "const") ? Kind::constant : Kind::field, node, {});
  for (const Node declarator : variables) {
    if (!declarator.is("variable_declarator"_id)) continue;
    definition.name = declarator["name"_id];
    const DefId id = define(definition);
    const Scope inside = enter(id);
    if (declarator == variables.first().next()) visit_attributes(node);
    const ExprId declared = type(variables["type"_id]);
    edit(id).type = declared;
    visit_expecting(declarator.token("="_id).next(), instance(declared));
  }
}

void CSharp::declare_property(Node node) {
  const bool is_indexer = node.is("indexer_declaration"_id);
  Definition definition = definition_of(is_indexer ? Kind::method : Kind::field, node,
                                        is_indexer ? node["parameters"_id] : node["name"_id]);
  if (is_indexer) definition.text = "Item";
  if (!is_indexer) definition.flags |= Def::computed;
  const DefId id = define(definition);
  const Scope inside = enter(id);
  extend_receiver(id, definition.name.text(), extended_);
  visit_attributes(node);
  const ExprId declared = type(node["type"_id]);
  edit(id).type = declared;
  declare_parameters(node["parameters"_id]);
  visit_body(node["value"_id], declared);
  for (const Node accessor : node["accessors"_id]) {
    const Scope own = block();
    if (!accessor["name"_id].is("get"_id)) bind("value", instance(declared));
    visit_body(accessor["body"_id], declared);
  }
}

void CSharp::declare_function(Node node, Kind kind, Node name, std::string_view text) {
  Definition definition = definition_of(kind, node, name);
  definition.text = text;
  if (!node["body"_id]) definition.flags |= Def::declaration;
  // The other parts of a partial type see its private members too.
  if (scope_kind() != Kind::interface && !edit(scope()).is(Def::open) && kind != Kind::function &&
      !has_modifier(node, "public") && !has_modifier(node, "protected") && !has_modifier(node, "internal"))
    definition.flags |= Def::file_private;
  if (find_attribute(node, {"Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod"}))
    definition.marks |= Symbol::test;
  if (name.text() == "Main" && has_modifier(node, "static")) definition.marks |= Symbol::entry;
  const DefId id = define(definition);
  const Node first = node["parameters"_id].first();
  const Scope inside = enter(id);
  visit_attributes(node);
  declare_generics(node);
  if (kind == Kind::method) extend_receiver(id, name.text(), has_modifier(first, "this") ? first : extended_);
  const ExprId result = type(node["returns"_id] ? node["returns"_id] : node["type"_id]);
  edit(id).type = result;
  declare_parameters(node["parameters"_id]);
  if (const Node initializer = node.child("constructor_initializer"_id))
    call(member(initializer.token("base"_id) ? super() : self(), kConstructor, Space::callable), initializer,
         initializer.first());
  if (!owners_.empty() && node.child("attribute_list"_id)) add_action_routes(node);
  visit_body(node["body"_id], has_modifier(node, "async") ? type_of(unwrap(instance(result), "pmmResult")) : result);
}

/// An extension is in scope wherever its namespace is.
void CSharp::extend_receiver(DefId id, std::string_view text, Node parameter) {
  if (!parameter) return;
  if (parameter == extended_) declare_generics(extended_.parent());
  const ExprId receiver = instance(type(parameter["type"_id]));
  edit(id).flags |= Def::has_receiver;
  add_base(id, receiver);
  alias(id, combine(namespace_, hash_of(text)));
  bind(parameter["name"_id].text(), receiver);
}

Exprs CSharp::declare_parameters(Node list) {
  Exprs types;
  for (const Node part : list) {
    if (part.is("parameter"_id) && !has_modifier(part, "this")) {
      visit_attributes(part);
      const std::string_view text = part["name"_id].text();
      const Node default_value = part.token("="_id).next();
      types.push_back(type(part["type"_id]));
      visit(default_value);
      add_parameter({.name = text, .type = types.back(), .label = text, .optional = static_cast<bool>(default_value)});
    } else if (part.field() == "type"_id) {
      // The parts of a `params` parameter lie in the list itself.
      const std::string_view text = part.next().text();
      const ExprId collection = instance(type(part));
      types.push_back(part.is("array_type"_id) ? type(part["type"_id]) : protocol(collection, "pmmElement"));
      add_parameter({.name = text, .type = types.back(), .value = collection, .label = text, .variadic = true});
    }
  }
  return types;
}

void CSharp::visit_body(Node body, ExprId result) {
  const ExprId outer = std::exchange(result_, instance(result));
  visit_expecting(body.is("arrow_expression_clause"_id) ? body.first() : body, result_);
  result_ = outer;
}

/// ASP.NET's attribute routes.
void CSharp::add_action_routes(Node method) {
  const Owner& owner = owners_.back();
  for (const Node list : method)
    for (const Node attribute : list.is("attribute_list"_id) ? list : Node()) {
      const std::string_view text = attribute["name"_id].text();
      if (!is_one_of(text, {"HttpGet", "HttpPost", "HttpPut", "HttpPatch", "HttpDelete", "HttpHead", "HttpOptions"}))
        continue;
      std::string route = route_of(attribute);
      if (route.empty()) route = route_of(find_attribute(method, {"Route"}));
      if (route.starts_with('~')) route.erase(0, 1);
      if (!route.starts_with('/')) route.insert(0, owner.route + (route.empty() || owner.route.empty() ? "" : "/"));
      replace_once(route, "[controller]", owner.name.substr(0, owner.name.rfind("Controller")));
      replace_once(route, "[action]", method["name"_id].text());
      add_route(text.substr(std::string_view("Http").size()), route.starts_with('/') ? route : "/" + route,
                std::string(owner.name).append(".").append(method["name"_id].text()), attribute);
    }
}

void add_csharp(Languages& languages) {
  languages.push_back(
      {.name = "csharp",
       .family = "csharp",
       .files = {".cs"},
       .grammar = tree_sitter_c_sharp,
       .extract = Extractor::run<CSharp>,
       .prepare = flatten_conditionals,
       .implicit_packages = {"System", "System.Collections.Generic", "System.IO", "System.Linq",
                             "System.Threading.Tasks"},
       .global_imports = true,
       .implicit_self = true,
       .root_type = "Object",
       .overloads = true,
       .strict_generics = true,
       .conversions = {{"byte", {"short", "ushort", "int", "uint", "long", "ulong", "float", "double", "decimal"}},
                       {"short", {"int", "long", "float", "double", "decimal"}},
                       {"ushort", {"int", "uint", "long", "ulong", "float", "double", "decimal"}},
                       {"char", {"ushort", "int", "uint", "long", "ulong", "float", "double", "decimal"}},
                       {"int", {"long", "float", "double", "decimal", "uint", "ulong", "short", "byte"}},
                       {"uint", {"long", "ulong", "float", "double", "decimal"}},
                       {"long", {"float", "double", "decimal"}},
                       {"ulong", {"float", "double", "decimal"}},
                       {"float", {"double"}},
                       {"double", {}},
                       {"decimal", {}},
                       {"bool", {}},
                       {"String", {"ReadOnlySpan"}, true},
                       {"Span", {"ReadOnlySpan"}, true},
                       {kArray, {"Span", "ReadOnlySpan"}, true}},
       .promotions = {"byte", "short", "char", "int", "uint", "long", "ulong", "float", "double", "decimal",
                      "String"}});
  languages.push_back({.name = "csproj",
                       .family = "csharp",
                       .files = {"*.csproj", "Directory.Build.props"},
                       .extract = Extractor::run<ProjectFile>});
}

}  // namespace pmm
