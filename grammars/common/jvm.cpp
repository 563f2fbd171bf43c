#include "grammars/common/jvm.hpp"

#include "grammars/common/conventions.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

void collect(Node node, SyntaxId type, std::vector<Node>& found) {
  if (node.is(type)) return found.push_back(node);
  for (const Node child : node) collect(child, type, found);
}

/// The nodes of a type in the annotation's arguments that have one of the names. An unnamed argument is `value`.
std::vector<Node> argument_parts(Node arguments, Choices names, SyntaxId type) {
  std::vector<Node> found;
  for (const Node argument : arguments) {
    const bool is_named = static_cast<bool>(argument.token("="_id));
    if (is_one_of(is_named ? argument.first().text() : "value", names))
      collect(is_named ? argument.last() : argument, type, found);
  }
  return found;
}

/// Never empty. A path that is not a literal is shown as written, in angle brackets.
std::vector<std::string> mapped_paths(Node arguments) {
  constexpr std::size_t kMaxPaths = 16;
  std::vector<std::string> paths;
  for (const Node path : argument_parts(arguments, {"value", "path"}, "string_literal"_id))
    if (paths.size() < kMaxPaths) paths.emplace_back(unquoted(path));
  if (!paths.empty()) return paths;
  const std::vector<Node> names = argument_parts(arguments, {"value", "path"}, "identifier"_id);
  return {names.empty() ? "" : "<" + std::string(names.back().text()) + ">"};
}

}  // namespace

Language jvm_language(Language language) {
  language.family = "jvm";
  language.names.implicit_packages.emplace_back("java.lang");
  language.names.implicit_self = true;
  language.members.root_type = "Object";
  language.members.arrays = true;
  language.calls.overloads = true;
  language.calls.conversions = {{"byte", {"short", "int", "long", "float", "double", "Byte", "Number"}},
                                {"short", {"int", "long", "float", "double", "Short", "Number"}},
                                {"char", {"int", "long", "float", "double", "Character"}},
                                {"int", {"long", "float", "double", "Integer", "Number"}},
                                {"long", {"float", "double", "Long", "Number"}},
                                {"float", {"double", "Float", "Number"}},
                                {"double", {"Double", "Number"}},
                                {"boolean", {"Boolean"}},
                                {"Byte", {"byte", "short", "int", "long", "float", "double"}, true},
                                {"Short", {"short", "int", "long", "float", "double"}, true},
                                {"Character", {"char", "int", "long", "float", "double"}, true},
                                {"Integer", {"int", "long", "float", "double"}, true},
                                {"Long", {"long", "float", "double"}, true},
                                {"Float", {"float", "double"}, true},
                                {"Double", {"double"}, true},
                                {"Boolean", {"boolean"}, true}};
  for (Conversion& conversion : language.calls.conversions)
    if (!conversion.is_box) conversion.to.insert(conversion.to.end(), {"Comparable", "Serializable"});
  language.calls.promotions = {"byte", "short", "char", "int", "long", "float", "double", "String"};
  return language;
}

bool Jvm::has(const Annotations& annotations, Choices names) {
  return std::any_of(annotations.begin(), annotations.end(),
                     [&](const Annotation& annotation) { return is_one_of(annotation.name, names); });
}

unsigned Jvm::test_marks(const Annotations& annotations) {
  return flag_if(
      has(annotations, {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"}),
      Symbol::test);
}

std::vector<std::string> Jvm::route_prefixes(const Annotations& annotations) {
  // A declarative client has the same annotations as the controller that it calls.
  if (has(annotations, {"FeignClient"})) return {};
  for (const Annotation& annotation : annotations)
    if (annotation.name == "RequestMapping") return mapped_paths(annotation.arguments);
  return {""};
}

void Jvm::add_routes(const std::vector<std::string>& prefixes, const Annotations& annotations,
                     std::string_view handler) {
  constexpr std::string_view kEnding = "Mapping";
  for (const auto& [annotation, node, arguments] : annotations) {
    if (!annotation.ends_with(kEnding)) continue;
    const std::string_view verb = annotation.substr(0, annotation.size() - kEnding.size());
    std::vector<std::string_view> verbs;
    if (const std::string_view method = http_method(verb); !method.empty()) verbs.push_back(method);
    if (verb == "Request") {
      for (const Node word : argument_parts(arguments, {"method"}, "identifier"_id))
        if (word.text() == http_method(word.text()) || word.text() == "TRACE") verbs.push_back(word.text());
      if (verbs.empty()) verbs.emplace_back("ANY");
    }
    for (const std::string& path : mapped_paths(arguments))
      for (const std::string& prefix : prefixes)
        for (const std::string_view one : verbs) add_route(one, join_route(prefix, path), handler, node);
  }
}

std::string Jvm::dotted(Node path) {
  std::vector<Node> parts;
  collect(path, "identifier"_id, parts);
  std::string name;
  for (const Node part : parts) name.append(name.empty() ? "" : ".").append(part.text());
  return name;
}

void Jvm::import(Node at, std::string_view specifier, std::string_view local_name) {
  // Only the resolver can tell where the package ends and the types begin.
  ExprId target = package("");
  const std::vector<std::string_view> parts = split(specifier, '.');
  const bool is_wildcard = local_name == "*";
  for (const std::string_view& part : parts)
    target = member(target, part, is_wildcard || &part != &parts.back() ? Space::type : Space::value);
  depend(target, at, specifier);
  if (is_wildcard) {
    import_all(target);
  } else if (!parts.empty()) {
    import_as(local_name.empty() ? parts.back() : local_name, target);
  }
}

DefId Jvm::generate(const Definition& definition, ExprId result, const Exprs& parameters) {
  const DefId id = define(definition, result, ExprId::unknown);
  const Scope inside = enter(id);
  for (const ExprId parameter : parameters) add_parameter({.type = parameter});
  return id;
}

void Jvm::complete_enum(DefId type, ExprId array) {
  add_base(type, builtin("java.lang.Enum", {def(type)}));
  generate({.kind = Kind::method, .text = "values", .flags = Def::is_static}, array);
  generate({.kind = Kind::method, .text = "getEntries", .flags = Def::is_static}, array);
  generate({.kind = Kind::method, .text = "valueOf", .flags = Def::is_static}, def(type), {string()});
}

bool Jvm::is_android_resource(Node access) {
  const Node group = access.first();
  return group.type() == access.type() && (group.first().text() == "R" || group.first().text() == "android.R");
}

ExprId Jvm::string() {
  if (string_ == ExprId::unknown) string_ = literal("java.lang.String");
  return string_;
}

}  // namespace pmm
