// HTTP routes: net/http, and Gin, Echo, chi and the like, which name a method for the verb.
#include "grammars/common/conventions.hpp"
#include "grammars/go/adapter.hpp"
#include "support/text.hpp"

namespace pmm::go {

void Adapter::note_call_route(Node call) {
  const Node route = call["arguments"_id].first();
  if (!route.is("interpreted_string_literal"_id, "raw_string_literal"_id)) return;
  const Node method = call["function"_id]["field"_id];
  const auto group = route_prefixes_.find(call["function"_id]["operand"_id].text());
  const std::string prefix = group == route_prefixes_.end() ? "" : group->second;
  std::string_view path = unquoted(route);
  if (method.text() == "Group") {
    const Node variable = call.parent().parent()["left"_id].first();
    route_prefixes_[(variable ? variable : call).text()] = join_route(prefix, path);
    return;
  }

  std::string_view verb = http_method(method.text());
  // A pattern of net/http may start with its method.
  if (is_one_of(method.text(), {"Handle", "HandleFunc"})) verb = path.contains(" ") ? take_until(path, ' ') : "ANY";
  const Node handler = call["arguments"_id].last();
  if (verb.empty() || handler == route || handler.is("interpreted_string_literal"_id, "nil"_id)) return;
  if (path.starts_with('/') || !prefix.empty())
    add_route(verb, join_route(prefix, path), handler.is("func_literal"_id) ? "" : handler.text(), method);
}

}  // namespace pmm::go
