// HTTP routes: Actix's attributes, and the `route` methods of Axum and Actix.
#include "grammars/common/conventions.hpp"
#include "grammars/rust/adapter.hpp"
#include "support/text.hpp"

namespace pmm::rust {
namespace {

/// The call before this one in `a().b()`.
Node previous_call(Node call) { return call["function"_id]["value"_id]; }

}  // namespace

void Adapter::note_attribute_route(Node attribute, Node handler) {
  const std::string_view verb = http_method(last_name(attribute.first()).text());
  const Node route = attribute["arguments"_id].first();
  if (!verb.empty() && route.is("string_literal"_id)) add_route(verb, unquoted(route), handler.text(), attribute);
}

void Adapter::note_call_route(Node method, Node arguments) {
  if (method.text() != "route") return;
  // In `resource("/x").route(…)` the path comes earlier in the chain.
  Node route = arguments.first();
  for (Node call = arguments.parent(); call && !route.is("string_literal"_id); call = previous_call(call))
    if (last_name(call["function"_id]).text() == "resource") route = call["arguments"_id].first();
  if (!route.is("string_literal"_id)) return;

  // Axum writes `get(a).post(b)`, and Actix `web::get().to(a)`.
  Node handler;
  for (Node call = arguments.last(); call.is("call_expression"_id); call = previous_call(call)) {
    const std::string_view verb = http_method(last_name(call["function"_id]).text());
    if (call["arguments"_id].first()) handler = call["arguments"_id].first();
    if (!verb.empty())
      add_route(verb, unquoted(route), handler.is("closure_expression"_id) ? "" : handler.text(), method);
  }
}

}  // namespace pmm::rust
