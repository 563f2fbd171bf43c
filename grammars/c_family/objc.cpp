// Objective-C. A method is named by the first part of its selector, and the others are labels, as Swift sees them.

#include "grammars/c_family/adapter.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace pmm::c_family {
namespace {

constexpr std::string_view kProtocols = "@protocol";

bool is_initialiser(std::string_view name, bool has_arguments) {
  return name == "init" || (has_arguments && name.starts_with("init") && is_upper(name[4]));
}

/// Swift's first label for an initialiser: `baseURL` for `initWithBaseURL`, and `url` for `initWithURL`.
std::string first_label(std::string_view name) {
  name.remove_prefix(name.starts_with("initWith") ? 8 : 4);
  std::size_t capitals = std::find_if_not(name.begin(), name.end(), is_upper) - name.begin();
  if (capitals > 1 && capitals < name.size()) --capitals;
  return lower(name.substr(0, capitals)) + std::string(name.substr(capitals));
}

/// Swift calls `loadImageWithURL:` `loadImage(with:)`, and `addItem:` `add(_:)` if it takes an item.
std::vector<std::string_view> swift_names(std::string_view name, std::string_view first_type) {
  std::vector<std::string_view> names;
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (!is_upper(name[at]) || is_upper(name[at - 1])) continue;
    const std::string_view rest = name.substr(at);
    const std::string_view word = rest.substr(0, std::find_if(rest.begin() + 1, rest.end(), is_upper) - rest.begin());
    if (is_one_of(word, {"With", "For", "At", "To", "From", "In", "Into", "By", "Of", "On", "As", "After", "Before",
                         "Using"}) ||
        (first_type.ends_with(rest) && name.substr(0, at) != "set"))
      names.push_back(name.substr(0, at));
  }
  return names;
}

class ObjectiveC final : public Adapter {
 public:
  using Adapter::Adapter;

 private:
  ExprId visit(Node node) override {
    switch (node.type()) {
      case "module_import"_id: depend(module(""), node, node.first().text()); break;
      case "class_interface"_id:
      case "class_implementation"_id:
      case "protocol_declaration"_id: declare_class(node); break;
      case "method_declaration"_id:
      case "method_definition"_id: declare_method(node); break;
      case "struct_declaration"_id: declare_fields(node); break;
      case "class_declaration"_id:
      case "protocol_forward_declaration"_id:
      case "property_attributes_declaration"_id:
      case "property_implementation"_id:
      case "available_expression"_id: break;
      case "identifier"_id:
        if (node.text() == "self") return self();
        return node.text() == "super" ? super() : Adapter::visit(node);
      case "message_expression"_id: return visit_message(node);
      case "selector_expression"_id: visit_selector(node); break;
      case "field_expression"_id: {
        // A dot reads a property, or calls a method without arguments.
        const ExprId object = visit(node["argument"_id]);
        const Node word = node["field"_id];
        if (word.text() == "class") return object;
        const ExprId property = member(object, word.text());
        const ExprId method = object == ExprId::unknown ? object : member(object, word.text(), Space::callable);
        refer(fallback(property, method), word);
        return fallback(property, result(method));
      }
      case "string_literal"_id: return literal("NSString");
      case "block_literal"_id: {
        const Scope inside = enter_lambda(ExprId::unknown);
        declare_parameters(node.child("parameter_list"_id));
        visit(node.last());
        return lambda_shape();
      }
      case "for_statement"_id: {
        if (!node.token("in"_id)) return Adapter::visit(node);
        const Scope inside = block();
        const Node declarator = node["type"_id].next();
        const Declarator declared = read_declarator(declarator, base_type(node));
        bind(declared.name.text(), instance(declared.type));
        for (Node rest = declarator.next(); rest; rest = rest.next()) visit(rest);
        break;
      }
      case "catch_clause"_id: visit(node.last()); break;
      default: return Adapter::visit(node);
    }
    return ExprId::unknown;
  }

  /// Objects are always reached through a pointer, which Swift does not see.
  ExprId pointer_to(ExprId target) override { return target; }

  ExprId type(Node node) override {
    switch (node.type()) {
      case "method_type"_id: return type(node.first());
      case "type_name"_id: {
        const Node named = first_type(node);
        const Declarator declared = read_declarator(named.next(), type(named));
        return declared.type;
      }
      case "typedefed_specifier"_id: {
        Exprs protocols;
        for (const Node protocol : node.child("protocol_reference_list"_id))
          protocols.push_back(refer(protocol_named(protocol.text()), protocol));
        return node.text() == "BOOL" ? basic("Bool") : either(protocols);
      }
      case "generic_specifier"_id: {
        // `Item<Protocol>` and `NSArray<Item *>` look alike, but for the star.
        Exprs arguments;
        for (Node given = node.first().next(); given; given = given.next()) arguments.push_back(type(given));
        const ExprId named = type(node.first());
        if (node.text().contains("*") || node.text().contains("<id")) return apply(named, arguments);
        arguments.insert(arguments.begin(), named);
        return either(arguments);
      }
      case "typeof_specifier"_id:
        return type_of(visit(node.first().is("type_descriptor"_id) ? node.first().first() : node.first()));
      default: return node.text() == "instancetype" ? type_of(self()) : Adapter::type(node);
    }
  }

  /// A protocol may share its name with a class.
  ExprId protocol_named(std::string_view text) {
    return fallback(member(package(kProtocols), text, Space::type), nonlocal(text, Space::type));
  }

  static Node first_type(Node holder) {
    Node part = holder.first();
    while (part.is("type_qualifier"_id, "protocol_qualifier"_id) ||
           is_one_of(part.text(), {"nonnull", "null_unspecified"}))
      part = part.next();
    return part;
  }

  /// An `@implementation`, like a category, extends what the `@interface` defines.
  void declare_class(Node node) {
    const Node name = node.child("identifier"_id);
    const bool is_protocol = node.is("protocol_declaration"_id);
    const bool is_extension = node.is("class_implementation"_id) || node.token("("_id);
    Node body = name;
    while (body.is("identifier"_id, "parameterized_arguments"_id, "protocol_reference_list"_id, "generic_arguments"_id))
      body = body.next();
    const Definition head{.kind = is_protocol ? Kind::interface : Kind::class_,
                          .node = node,
                          .name = name,
                          .body = body,
                          .flags = flag_if(is_protocol, Def::declaration),
                          .container = is_protocol ? language().package(kProtocols) : 0};
    const DefId id = is_extension ? extend(head, nonlocal(name.text(), Space::type)) : define(head);
    if (is_protocol) alias(id, language().package(name.text()));
    {
      const Scope header = enter_header(id);
      if (const Node base = node["superclass"_id]; !is_extension)
        add_base(id, nonlocal(base.text(), Space::type), base);
      for (Node list = name.next(); list && list != body; list = list.next())
        for (const Node protocol : list)
          if (!protocol.is("type_identifier"_id) && !protocol.text().contains("*"))
            add_base(id, protocol_named(protocol.text()), protocol);
    }
    const Scope inside = enter(id);
    is_test_case_ = name.text().contains("Test");
    for (; body; body = body.next()) {
      // A C function is no member, even where it stands among the methods.
      const Node inner = body.is("implementation_definition"_id) ? body.first() : body;
      if (!inner.is("function_definition"_id, "declaration"_id, "type_definition"_id)) {
        visit(inner);
        continue;
      }
      const Scope outside = enter(DefId::file);
      visit(inner);
    }
  }

  void declare_fields(Node declaration) {
    const bool is_property = declaration.parent().is("property_declaration"_id);
    const ExprId base = type(first_type(declaration));
    for (const Node part : declaration) {
      if (!part.is("struct_declarator"_id)) continue;
      const Declarator declared = read_declarator(part.first(), base);
      const DefId id =
          define({.kind = Kind::field, .node = declaration.parent(), .name = declared.name}, declared.type, {});
      if (is_property) define({.kind = Kind::import, .text = "_" + std::string(declared.name.text())}, {}, def(id));
    }
  }

  void declare_method(Node node) {
    const Node name = node.child("identifier"_id);
    const Node body = node.child("compound_statement"_id);
    const Node first = node.child("method_parameter"_id);
    const bool is_static = static_cast<bool>(node.token("+"_id));
    const bool constructs = !is_static && is_initialiser(name.text(), static_cast<bool>(first));
    const DefId id =
        define({.kind = constructs ? Kind::constructor : Kind::method,
                .node = node,
                .name = name,
                .body = body,
                .flags = flag_if(!body, Def::declaration) | flag_if(is_static, Def::is_static),
                .marks = flag_if(is_test_case_ && body && !first && name.text().starts_with("test"), Symbol::test)});
    if (!constructs && first && !body)
      for (const std::string_view other : swift_names(name.text(), first_type(first.first().first()).text()))
        alias(id, defined(scope()).key, other);

    const Scope inside = enter(id);
    const ExprId result = type(node.child("method_type"_id));
    if (!constructs) set_type(id, result);
    std::string label = constructs ? first_label(name.text()) : "";
    for (Node part = first; part && part != body; part = part.next()) {
      if (part.is("identifier"_id)) label = part.text();
      if (!part.is("method_parameter"_id)) continue;
      add_parameter(
          {.name = part.child("identifier"_id).text(), .type = type(part.child("method_type"_id)), .label = label});
    }
    visit(body);
  }

  ExprId visit_message(Node node) {
    const Node receiver = node["receiver"_id];
    const Node name = node["method"_id];
    const ExprId object = receiver.is("generic_specifier"_id) ? type(receiver) : visit(receiver);
    const bool constructs = is_initialiser(name.text(), static_cast<bool>(name.next()));
    const std::string own_label = constructs ? first_label(name.text()) : "";
    std::vector<Argument> arguments;
    std::optional<std::string_view> label = own_label;
    for (Node part = name.next(); part; part = part.next()) {
      if (part.field() == "method"_id) {
        label = part.text();
        continue;
      }
      // The selector alone chooses the method, so an argument's type is left out.
      if (label) arguments.push_back({{}, *std::exchange(label, std::nullopt)});
      visit(part);
    }
    if (is_one_of(name.text(), {"alloc", "class", "self", "retain", "autorelease", "copy", "mutableCopy"}))
      return instance(object);
    if (name.text() == "new" || (constructs && receiver["method"_id].text() == "alloc"))
      return call(type_of(instance(object)), name, arguments, Op::construct);
    const ExprId value =
        call(member(object, constructs ? kConstructor : name.text(), Space::callable), name, arguments);
    return arguments.empty() && !constructs ? fallback(refer(member(object, name.text()), name), value) : value;
  }

  /// A selector most often names a method of the class that it is written in.
  void visit_selector(Node node) {
    const std::string_view text = node.text().substr(node.text().find('(') + 1);
    refer(member(self(), trim(text.substr(0, text.find_first_of(":)"))), Space::callable), node);
  }

  bool is_test_case_ = false;
};

}  // namespace

Extraction extract_objc(const Language& language, Source source, const Syntax* syntax) {
  return Extractor::run<ObjectiveC>(language, source, syntax);
}

}  // namespace pmm::c_family
