// HTTP routes: ASP.NET's attributes and its minimal APIs.
#include "grammars/common/conventions.hpp"
#include "grammars/csharp/adapter.hpp"

namespace pmm::csharp {
namespace {

/// `GET` for `HttpGet`, given `Http`.
std::string_view method_after(std::string_view prefix, std::string_view name) {
  return name.starts_with(prefix) ? http_method(name.substr(prefix.size())) : "";
}

std::string_view route_of(Node attribute) {
  const Node argument = attribute.child("attribute_argument_list"_id).first().first();
  return argument.is("string_literal"_id) ? unquoted(argument) : "";
}

void replace_once(std::string& text, std::string_view placeholder, std::string_view value) {
  if (const std::size_t at = text.find(placeholder); at != std::string::npos)
    text.replace(at, placeholder.size(), value);
}

}  // namespace

void Adapter::note_attribute_routes(Node method) {
  for (const Node attribute : attributes_of(method)) {
    const std::string_view verb = method_after("Http", attribute["name"_id].text());
    if (verb.empty()) continue;
    std::string_view own = route_of(attribute);
    if (own.empty()) own = route_of(find_attribute(method, {"Route"}));
    if (own.starts_with('~')) own.remove_prefix(1);
    std::string route = join_route(own.starts_with('/') ? "" : route_of(find_attribute(owner_, {"Route"})), own);
    const std::string_view controller = owner_["name"_id].text();
    const std::string_view action = method["name"_id].text();
    replace_once(route, "[controller]", controller.substr(0, controller.rfind("Controller")));
    replace_once(route, "[action]", action);
    add_route(verb, route, std::string(controller).append(".").append(action), attribute);
  }
}

void Adapter::note_call_route(Node method, Node arguments) {
  const std::string_view verb = method_after("Map", method.text());
  if (verb.empty()) return;
  const Node route = arguments.first().first();
  const Node handler = arguments.last().last();
  if (route.is("string_literal"_id) && route != handler)
    add_route(verb, unquoted(route), handler.is("lambda_expression"_id) ? "" : handler.text(), method);
}

}  // namespace pmm::csharp
