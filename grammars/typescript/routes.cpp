// HTTP routes: Express and its like, and NestJS.
#include "grammars/common/conventions.hpp"
#include "grammars/typescript/adapter.hpp"
#include "support/text.hpp"

namespace pmm::typescript {
namespace {

bool is_verb(std::string_view text) { return !http_method(text).empty(); }

}  // namespace

void Adapter::note_call_route(Node function, Node arguments) {
  const Node verb = function["property"_id];
  if (!is_verb(verb.text())) return;
  // In `router.route("/x").get(a).post(b)` the path comes first.
  Node router = function["object"_id];
  while (is_verb(router["function"_id]["property"_id].text())) router = router["function"_id]["object"_id];
  const bool is_chained = router["function"_id]["property"_id].text() == "route";
  const Node route = (is_chained ? router["arguments"_id] : arguments).first();
  const Node handler = arguments.last();
  if (!route.is("string"_id, "template_string"_id) || !unquoted(route).starts_with('/') || handler == route) return;

  // A client's `api.get("/x", options)` has the same shape, so a named handler needs a receiver that sounds like a
  // server.
  constexpr std::size_t kMaxReceiverBytes = 200;
  const std::string receiver = lower(router.text().substr(0, kMaxReceiverBytes));
  const bool serves = is_chained || ends_with_any(receiver, {"app", "server", "fastify"}) || receiver.contains("route");
  if (is_function_literal(handler) ? handler["parameters"_id].first() || handler["parameter"_id] || serves
                                   : serves && !handler.is("object"_id, "string"_id))
    add_route(http_method(verb.text()), unquoted(route),
              handler.is("identifier"_id, "member_expression"_id) ? handler.text() : "", verb);
}

void Adapter::note_decorator_route(Node decorator, Node handler) {
  const std::string name = lower(decorator.first()["function"_id].text());
  Node route = decorator.first()["arguments"_id].first();
  for (const Node pair : route.is("object"_id) ? route : Node())
    if (pair["key"_id].text() == "path") route = pair["value"_id];
  const std::string_view path = route.is("string"_id) ? unquoted(route) : "";
  if (!handler && name == "controller") route_prefix_ = path;
  if (handler && is_verb(name))
    add_route(http_method(name), join_route(route_prefix_, path), handler.text(), decorator);
}

}  // namespace pmm::typescript
