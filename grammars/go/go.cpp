// Go. A folder is a package, and a type implements an interface by having its methods.
#include <cctype>
#include <map>

#include "engine/extractor.hpp"
#include "grammars/languages.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_go();

namespace pmm {
namespace {

Key modules_key() { return hash_of("go.mod"); }
Key package_in(std::string_view folder) { return combine(hash_of("go package"), hash_of(folder)); }
/// The prelude describes a few packages of the standard library, each in a folder of its import path.
constexpr std::string_view kPreludeRoot = "/go";

/// The name that an import path conventionally declares: `gopkg.in/yaml.v3`, `x/go-isatty` and `x/chi/v5`.
std::string_view package_name(std::string_view path) {
  std::string_view name = name_of(path);
  if (name.size() > 1 && name[0] == 'v' && std::isdigit(static_cast<unsigned char>(name[1])) != 0 && name != path)
    name = name_of(folder_of(path));
  name = name.substr(name.starts_with("go-") || name.starts_with("go.") ? 3 : 0);
  return name.substr(0, name.find_first_of(".-"));
}

Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  const auto exists = [&](const std::optional<std::string>& folder) {
    return folder && project.has_package(package_in(*folder));
  };
  if (specifier.starts_with('.'))
    return {.package = package_in(join_path(folder_of(importer), specifier).value_or("/"))};

  // The longest module path that is a prefix wins, and of equal ones the importer's own.
  std::optional<std::string> best;
  std::size_t best_rank = 0;
  const std::vector<Surroundings::Published> modules = project.published(modules_key());
  for (const auto& [manifest, module] : modules) {
    const std::string_view prefix = module == "std" ? "" : module;
    const std::string_view home = folder_of(manifest);
    const bool is_own = is_within(importer, home);
    const std::size_t rank = 2 * prefix.size() + (is_own ? 2 : 1);
    std::optional<std::string> folder =
        is_within(specifier, prefix) ? join_path(home, specifier.substr(prefix.size())) : std::nullopt;
    if (!exists(folder) && is_own) folder = join_path(home, "vendor/" + std::string(specifier));
    if (rank > best_rank && exists(folder)) best = std::move(folder), best_rank = rank;
  }
  // Without a go.mod, the project is what follows some prefix such as `example.org/owner/name`.
  for (std::size_t slash = specifier.find('/'); modules.empty() && !best && slash != std::string_view::npos;
       slash = specifier.find('/', slash + 1))
    if (const std::string rest(specifier.substr(slash + 1)); contains(specifier.substr(0, slash), ".") && exists(rest))
      best = rest;
  return {.package = package_in(best.value_or(std::string(kPreludeRoot) + "/" + std::string(specifier)))};
}

class GoMod final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node /*root*/) override {
    for (const std::string_view line : lines_of(without_bom(source()))) {
      const std::string_view code = trim(line.substr(0, line.find("//")));
      if (!code.starts_with("module")) continue;
      const std::string_view name = trim(code.substr(6));
      publish(modules_key(), name.starts_with('"') ? name.substr(1, name.size() - 2) : name);
    }
  }
};

class Go final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node root) override {
    package_ = root.child("package_clause"_id).first().text();
    home_ = package_in(folder_of(path()));
    // External tests share a folder with the package that they import.
    if (package_.ends_with("_test")) home_ = combine(home_, hash_of(package_));
    if (folder_of(path()) == kPreludeRoot) home_ = language().package("");
    set_home(home_);
    visit_children(root);
  }

  Argument argument(Node node) override {
    if (node.is("variadic_argument"_id)) return {node, {}, spread()};
    return {node};
  }

  ExprId visit(Node node) override {
    switch (node.type()) {
      case "import_spec"_id: import(node); break;
      case "function_declaration"_id:
      case "method_declaration"_id: declare_function(node); break;
      case "type_spec"_id:
      case "type_alias"_id: declare_type(node); break;
      case "var_spec"_id: declare_values(node, Kind::variable); break;
      case "const_spec"_id: declare_values(node, Kind::constant); break;
      case "short_var_declaration"_id: assign(node["left"_id], visit_each(node["right"_id])); break;
      case "receive_statement"_id: assign(node["left"_id], {visit(node["right"_id])}); break;
      case "range_clause"_id: {
        const ExprId collection = visit(node["right"_id]);
        assign(node["left"_id], {protocol(collection, "pmmKey"), protocol(collection, "pmmElement")});
        break;
      }
      case "type_switch_statement"_id: switch_on_type(node); break;
      case "block"_id:
      case "if_statement"_id:
      case "for_statement"_id:
      case "expression_switch_statement"_id:
      case "expression_case"_id:
      case "communication_case"_id:
      case "default_case"_id: visit_block(node); break;

      case "identifier"_id: return read(node);
      case "selector_expression"_id:
        return refer(member(visit(node["operand"_id]), node["field"_id].text()), node["field"_id]);
      case "call_expression"_id: return visit_call(node);
      case "composite_literal"_id: return composite(node["body"_id], instance(type(node["type"_id])));
      case "literal_value"_id: return composite(node, expected(node));
      case "func_literal"_id: {
        const Scope inside = enter_lambda(ExprId::unknown);
        returns(instance(function_header(node)));
        visit_children(node["body"_id]);
        return lambda();
      }
      case "index_expression"_id: {
        const ExprId collection = visit(node["operand"_id]);
        visit(node["index"_id]);
        return protocol(collection, "pmmElement");
      }
      case "slice_expression"_id: return visit_each(node).front();
      case "unary_expression"_id: {
        const ExprId operand = visit(node["operand"_id]);
        return node["operator"_id].is("<-"_id) ? protocol(operand, "pmmElement") : operand;
      }
      case "binary_expression"_id: {
        const ExprId left = visit(node["left"_id]);
        const ExprId right = visit(node["right"_id]);
        return node["operator"_id].is("+"_id, "-"_id, "*"_id, "/"_id, "%"_id, "|"_id, "&"_id, "^"_id, "&^"_id)
                   ? fallback(left, right)
                   : left;
      }
      case "type_assertion_expression"_id:
      case "type_conversion_expression"_id: visit(node["operand"_id]); return instance(type(node["type"_id]));
      case "parenthesized_expression"_id: return visit(node.first());
      case "interpreted_string_literal"_id:
      case "raw_string_literal"_id:
      case "int_literal"_id:
      case "package_clause"_id: break;
      case "type_identifier"_id:
      case "qualified_type"_id:
      case "generic_type"_id:
      case "pointer_type"_id:
      case "slice_type"_id:
      case "array_type"_id:
      case "map_type"_id:
      case "channel_type"_id:
      case "struct_type"_id:
      case "interface_type"_id:
      case "function_type"_id:
      case "type_instantiation_expression"_id: return type(node);
      default: visit_children(node);
    }
    return ExprId::unknown;
  }

  /// Never empty.
  Exprs visit_each(Node list) {
    Exprs values;
    for (const Node item : list) values.push_back(visit(item));
    if (values.empty()) values.emplace_back();
    return values;
  }

  void import(Node spec) {
    const std::string_view specifier = unquoted(spec["path"_id]);
    const ExprId target = module(specifier);
    depend(target, spec, specifier);
    const Node alias = spec["name"_id];
    if (alias.is("dot"_id)) return import_all(target);
    import_as(alias ? alias.text() : package_name(specifier), target);
  }

  // Types. Pointers make no difference to what is called, so they are left out.

  ExprId container(std::string_view prelude_type, const Exprs& arguments) {
    return apply(builtin(prelude_type), arguments);
  }

  ExprId type(Node node) {
    switch (node.type()) {
      case "type_identifier"_id: return refer(name(node.text(), Space::type), node);
      case "qualified_type"_id:
        return refer(member(name(node["package"_id].text(), Space::type), node["name"_id].text(), Space::type), node);
      case "generic_type"_id:
      case "type_instantiation_expression"_id: {
        Exprs arguments;
        for (const Node argument : node["type_arguments"_id] ? node["type_arguments"_id] : node)
          if (argument.field() != "type"_id) arguments.push_back(type(argument));
        const Node generic = node["type"_id];
        // The grammar cannot tell `list[i]` from `List[T]`.
        if (const auto held = local(generic.text())) return protocol(*held, "pmmElement");
        return apply(generic.is("type_identifier"_id) ? read(generic) : type(generic), arguments);
      }
      case "pointer_type"_id:
      case "parenthesized_type"_id:
      case "type_constraint"_id:
      case "negated_type"_id:
      case "type_elem"_id: return type(node.first());
      case "array_type"_id: visit(node["length"_id]); [[fallthrough]];
      case "implicit_length_array_type"_id:
      case "slice_type"_id: return container("pmmSlice", {type(node["element"_id])});
      case "map_type"_id: return container("pmmMap", {type(node["key"_id]), type(node["value"_id])});
      case "channel_type"_id: return container("pmmChannel", {type(node["value"_id])});
      case "function_type"_id: {
        const Scope inside = enter_lambda(ExprId::unknown);
        return signature(function_header(node), {});
      }
      case "struct_type"_id:
      case "interface_type"_id: {
        const DefId id = define({.kind = node.is("struct_type"_id) ? Kind::struct_ : Kind::interface});
        const Scope inside = enter(id);
        declare_members(id, node);
        return def(id);
      }
      default: return node ? visit(node) : ExprId::unknown;
    }
  }

  static unsigned marks_of(Node name) {
    return std::islower(static_cast<unsigned char>(name.text().empty() ? 0 : name.text()[0])) != 0 ? Symbol::hidden : 0;
  }

  void declare_type(Node spec) {
    const Node body = spec["type"_id];
    const Kind kind = spec.is("type_alias"_id) ? Kind::alias : body.is("interface_type"_id) ? Kind::interface : Kind::struct_;
    const Node whole = spec.parent().count() == 1 ? spec.parent() : spec;
    const Node opening = body.is("struct_type"_id) ? body.first() : body.token("{"_id);
    const DefId id = define({.kind = kind,
                             .node = whole,
                             .name = spec["name"_id],
                             .body = opening,
                             .flags = Def::open,
                             .marks = marks_of(spec["name"_id])});
    const Scope inside = enter(id);
    declare_generics(spec["type_parameters"_id]);
    if (kind == Kind::alias) {
      const ExprId meant = type(body);
      edit(id).type = meant;
    } else if (body.is("struct_type"_id, "interface_type"_id)) {
      declare_members(id, body);
    } else {
      add_base(id, type(body));
    }
  }

  void declare_members(DefId owner, Node body) {
    for (const Node item : body.is("struct_type"_id) ? body.first() : body) {
      if (item.is("method_elem"_id)) {
        define_function({.kind = Kind::method, .node = item, .name = item["name"_id], .flags = Def::declaration}, item);
        continue;
      }
      Node named = item.is("type_elem"_id) ? item.first() : item["type"_id];
      const ExprId held = type(named);
      for (const Node field : item)
        if (field.field() == "name"_id)
          define({.kind = Kind::field, .node = item, .name = field, .marks = marks_of(field)}, held, {});
      if (item["name"_id]) continue;
      // An embedded type lends its members, and is a field under its own name.
      add_base(owner, held, named);
      if (named.is("generic_type"_id)) named = named["type"_id];
      if (body.is("struct_type"_id))
        define({.kind = Kind::field, .name = named.is("qualified_type"_id) ? named["name"_id] : named}, held, {});
    }
  }

  void declare_generics(Node list) {
    for (const Node declaration : list)
      for (const Node part : declaration)
        if (part.field() == "name"_id) {
          const DefId parameter = type_parameter(part.text());
          add_base(parameter, type(declaration["type"_id]));
        }
  }

  // Functions.

  /// Adds the parameters, and returns the result's type.
  ExprId function_header(Node function) {
    for (const Formal& formal : formals(function["parameters"_id])) add_parameter(formal);
    const Node result = function["result"_id];
    if (!result.is("parameter_list"_id)) return type(result);
    Exprs types;
    for (const Formal& formal : formals(result)) {
      types.push_back(formal.type);
      if (!formal.name.empty()) bind(formal.name, instance(formal.type));
    }
    return types.size() == 1 ? types[0] : tuple(types);
  }

  std::vector<Formal> formals(Node list) {
    std::vector<Formal> all;
    for (const Node declaration : list) {
      Formal formal{.type = type(declaration["type"_id]),
                    .variadic = declaration.is("variadic_parameter_declaration"_id)};
      if (formal.variadic) formal.value = instance(container("pmmSlice", {formal.type}));
      if (!declaration["name"_id]) all.push_back(formal);
      for (const Node part : declaration) {
        formal.name = part.text();
        if (part.field() == "name"_id) all.push_back(formal);
      }
    }
    return all;
  }

  void define_function(Definition definition, Node node, Node receiver = {}) {
    definition.marks |= marks_of(definition.name);
    const DefId id = define(definition);
    const Scope inside = enter(id);
    if (receiver) bind(receiver.text(), self());
    declare_generics(node["type_parameters"_id]);
    const ExprId result = function_header(node);
    edit(id).type = result;
    visit_children(node["body"_id]);
  }

  void declare_function(Node node) {
    Definition definition{.kind = Kind::function, .node = node, .name = node["name"_id], .body = node["body"_id]};
    const std::string_view text = definition.name.text();
    if (path().ends_with("_test.go") &&
        (text.starts_with("Test") || text.starts_with("Fuzz") || text.starts_with("Example")) && text != "TestMain")
      definition.marks |= Symbol::test;
    const Node receiver = node["receiver"_id].first();
    if (!receiver) {
      if (package_ == "main" && text == "main") definition.marks |= Symbol::entry;
      return define_function(definition, node);
    }

    Node owner = receiver["type"_id];
    while (owner.is("pointer_type"_id, "parenthesized_type"_id)) owner = owner.first();
    const bool is_new_owner = owner.text() != owner_text_;
    if (is_new_owner) extension_ = extend({}, ExprId::unknown);
    owner_text_ = owner.text();
    const Scope inside = enter(extension_);
    const Node owner_name = owner.is("generic_type"_id) ? owner["type"_id] : owner;
    if (is_new_owner) {
      Exprs generics;
      for (const Node parameter : owner["type_arguments"_id]) generics.push_back(def(type_parameter(parameter.text())));
      const ExprId extended = apply(name(owner_name.text(), Space::type), generics);
      edit(extension_).type = extended;
    }
    definition.kind = Kind::method;
    definition.owner = owner_name.text();
    definition.flags = Def::takes_self;
    definition.container = combine(home_, hash_of(definition.owner));
    define_function(definition, node, receiver["name"_id]);
  }

  // Variables.

  /// What the name at `position` receives. One value for several names is a tuple, or a value and `ok`.
  ExprId share(const Exprs& values, std::size_t position, std::size_t names) {
    if (values.size() > 1 || names == 1) return position < values.size() ? values[position] : ExprId::unknown;
    return position == 0 ? fallback(part(values[0], 0), values[0]) : part(values[0], position);
  }

  void assign(Node names, const Exprs& values) {
    const std::size_t count = names.count();
    std::size_t position = 0;
    for (const Node target : names) {
      const ExprId value = share(values, position++, count);
      if (!target.is("identifier"_id)) {
        visit(target);
      } else if (!names.parent().token("="_id)) {
        bind(target.text(), value);
      }
    }
  }

  void declare_values(Node spec, Kind kind) {
    std::vector<Node> names;
    for (const Node part : spec)
      if (part.field() == "name"_id) names.push_back(part);
    std::vector<DefId> ids;
    const bool is_function = spec["value"_id].first().is("func_literal"_id) && names.size() == 1;
    if (!in_function())
      for (const Node one : names)
        ids.push_back(define({.kind = kind,
                              .node = spec,
                              .name = one,
                              .body = is_function ? spec["value"_id].first()["body"_id] : Node(),
                              .marks = marks_of(one)}));
    ExprId declared{};
    Exprs values;
    {
      const Scope inside = ids.empty() ? block() : enter(ids[0]);
      declared = type(spec["type"_id]);
      values = visit_each(spec["value"_id]);
    }
    // A constant without a value repeats the one above it.
    if (kind == Kind::constant && !spec["value"_id]) declared = last_constant_;
    if (kind == Kind::constant) last_constant_ = fallback(declared, type_of(values[0]));
    for (std::size_t at = 0; at < names.size(); ++at) {
      const ExprId value = share(values, at, names.size());
      if (ids.empty()) {
        bind(names[at].text(), declared, value);
      } else {
        edit(ids[at]).type = declared;
        edit(ids[at]).value = value;
      }
    }
  }

  void switch_on_type(Node node) {
    const Scope outer = block();
    visit(node["initializer"_id]);
    const ExprId subject = visit(node["value"_id]);
    for (const Node branch : node) {
      if (!branch.is("type_case"_id, "default_case"_id)) continue;
      const Scope inside = block();
      Exprs types;
      for (const Node part : branch)
        if (part.field() == "type"_id) types.push_back(type(part));
      if (node["alias"_id])
        bind(node["alias"_id].first().text(),
             types.size() == 1 && branch["type"_id].text() != "nil" ? instance(types[0]) : subject);
      for (const Node part : branch)
        if (part.field() != "type"_id) visit(part);
    }
  }

  // Expressions.

  ExprId composite(Node body, ExprId value) {
    for (const Node item : body) {
      const Node element = (item.is("keyed_element"_id) ? item["value"_id] : item).first();
      const Node key = item["key"_id].first();
      if (!key.is("identifier"_id)) {
        visit(key);
      } else if (!local(key.text())) {
        refer(fallback(member(value, key.text()), name(key.text())), key);
      }
      if (element.is("literal_value"_id)) {
        composite(element, protocol(value, "pmmElement"));
      } else {
        visit(element);
      }
    }
    return value;
  }

  ExprId visit_call(Node node) {
    Node function = node["function"_id];
    const Node arguments = node["arguments"_id];
    Exprs generics;
    for (const Node argument : node["type_arguments"_id]) generics.push_back(type(argument));
    if (function.is("index_expression"_id) && function["operand"_id].is("identifier"_id) &&
        !local(function["operand"_id].text())) {
      // `F[T](x)` and `table[i](x)` look alike; applied to a variable, the argument is dropped.
      generics.push_back(visit(function["index"_id]));
      function = function["operand"_id];
    }
    if (function.is("selector_expression"_id)) {
      const Node method = function["field"_id];
      note_route(method, arguments);
      return call(apply(member(visit(function["operand"_id]), method.text(), Space::callable), generics), method,
                  arguments);
    }
    if (!function.is("identifier"_id)) return call(visit(function), {}, arguments);
    const std::string_view text = function.text();
    if (const std::optional<ExprId> held = local(text)) return call(*held, {}, arguments);
    if (text == "new" || text == "make") return instance(visit_each(arguments).front());
    if (text == "append") return visit_each(arguments).front();
    return call(apply(name(text, Space::callable), generics), function, arguments);
  }

  /// Gin, Echo, chi and net/http: a method named for the verb, a path, and a handler.
  void note_route(Node method, Node arguments) {
    const Node route = arguments.first();
    if (!route.is("interpreted_string_literal"_id, "raw_string_literal"_id)) return;
    const Node router = method.parent()["operand"_id];
    const std::string prefix = prefix_of(router);
    std::string_view verb = method.text();
    std::string_view text = unquoted(route);
    if (verb == "Group") {
      const Node holder = method.parent().parent().parent().parent()["left"_id].first();
      groups_[holder ? holder.text() : method.parent().parent().text()] = prefix + std::string(text);
    }
    const Node handler = arguments.last();
    if (handler == route || handler.is("interpreted_string_literal"_id, "nil"_id)) return;
    if (verb == "Handle" || verb == "HandleFunc") {
      const std::size_t space = text.find(' ');
      verb = space == std::string_view::npos ? "ANY" : text.substr(0, space);
      text = text.substr(space + 1);
    } else if (!is_one_of(lower(verb), {"get", "post", "put", "patch", "delete", "head", "options", "any"})) {
      return;
    }
    if (text.starts_with('/') || !prefix.empty())
      add_route(verb, prefix + std::string(text), handler.is("func_literal"_id) ? "" : handler.text(), method);
  }

  std::string prefix_of(Node router) const {
    const auto found = groups_.find(router.text());
    return found == groups_.end() ? "" : found->second;
  }

  std::string_view package_;
  Key home_ = 0;
  /// Neighbouring methods of one type share the definition that says whose they are.
  std::string_view owner_text_;
  DefId extension_{};
  ExprId last_constant_{};
  std::map<std::string_view, std::string> groups_;  ///< Path prefixes, by the variable that holds the group.
};

}  // namespace

void add_go(Languages& languages) {
  languages.push_back({.name = "go",
                       .family = "go",
                       .files = {".go"},
                       .grammar = tree_sitter_go,
                       .extract = Extractor::run<Go>,
                       .locate = locate,
                       .implicit_packages = {""},
                       .structural_interfaces = true,
                       .calls_convert = true});
  languages.push_back({.name = "go.mod", .family = "go", .files = {"go.mod"}, .extract = Extractor::run<GoMod>});
}

}  // namespace pmm
