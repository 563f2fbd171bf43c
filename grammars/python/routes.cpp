// HTTP routes: FastAPI's and Flask's decorators, and Django's URL lists.
#include "grammars/common/conventions.hpp"
#include "grammars/python/adapter.hpp"
#include "support/text.hpp"

namespace pmm::python {
namespace {

Node keyword(Node arguments, std::string_view name) {
  for (const Node argument : arguments)
    if (argument["name"_id].text() == name) return argument["value"_id];
  return {};
}

}  // namespace

void Adapter::note_router(Node target, Node value) {
  if (!value.is("call"_id) || !is_one_of(last_name(value).text(), {"APIRouter", "Blueprint"})) return;
  for (const std::string_view option : {"prefix", "url_prefix"})
    if (const Node prefix = keyword(value["arguments"_id], option); prefix.is("string"_id))
      route_prefixes_[target.text()] = unquoted(prefix);
}

void Adapter::note_decorator_route(Node decorator, Node handler) {
  const Node function = decorator.first()["function"_id];
  const Node arguments = decorator.first()["arguments"_id];
  const Node route = arguments.first().is("string"_id) ? arguments.first() : keyword(arguments, "path");
  if (!function.is("attribute"_id) || !route.is("string"_id)) return;
  const std::string& prefix = route_prefixes_[function["object"_id].text()];
  // `mock.patch("a.b")` looks the same, but names no path.
  if (prefix.empty() && !unquoted(route).starts_with('/')) return;
  const auto add = [&](std::string_view method) {
    if (!method.empty()) add_route(method, join_route(prefix, unquoted(route)), handler.text(), decorator);
  };

  const std::string_view verb = last_name(function).text();
  if (!is_one_of(verb, {"route", "api_route"})) return add(verb == "websocket" ? "WEBSOCKET" : http_method(verb));
  const Node methods = keyword(arguments, "methods");
  if (!methods.first().is("string"_id)) add(methods ? "ANY" : "GET");
  for (const Node method : methods) {
    const std::string_view known = http_method(unquoted(method));
    if (method.is("string"_id)) add(known.empty() ? unquoted(method) : known);
  }
}

void Adapter::note_call_route(Node call) {
  const Node route = call["arguments"_id].first();
  if (!route.is("string"_id) || !call.parent().is("list"_id) ||
      !is_one_of(last_name(call).text(), {"path", "re_path", "url"}))
    return;
  Node handler = route.next();
  if (handler.is("keyword_argument"_id)) handler = keyword(call["arguments"_id], "view");
  if (last_name(handler).text() == "as_view") handler = handler["function"_id]["object"_id];
  if (!handler || handler.is("string"_id)) return;
  std::string_view path = unquoted(route);
  path.remove_prefix(path.starts_with('^') ? 1 : 0);
  path.remove_suffix(path.ends_with('$') ? 1 : 0);
  add_route("ANY", join_route("", path), handler.text(), call);
}

}  // namespace pmm::python
