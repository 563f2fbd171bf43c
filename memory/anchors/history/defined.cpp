#include "memory/anchors/history/defined.hpp"

#include "engine/prose/spelling.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

/// Without case and word separators, so that `order_queue`, `order-queue` and `OrderQueue` are equal.
std::string folded(std::string_view name) {
  std::string letters = lower(name);
  std::erase_if(letters, [](char byte) { return byte == '_' || byte == '-'; });
  return letters;
}

bool names_module(std::string_view part, std::string_view file) {
  const auto is_named = [&](std::string_view segment) {
    return folded(segment.substr(0, segment.find('.'))) == folded(part);
  };
  return std::ranges::any_of(split(file, '/'), is_named);
}

}  // namespace

Defined Defined::in(std::string_view file, const Outline& outline, const Symbol& symbol) {
  return {std::string(file), outline.qualified(symbol), symbol.kind, symbol.flags, symbol.line};
}

std::vector<Defined> defined_in(std::string_view file, const Outline& outline, std::string_view name) {
  std::vector<Defined> found;
  for (const Symbol& symbol : outline.symbols)
    if (symbol.kind != Kind::file && symbol.kind != Kind::extension && outline.name(symbol) == name)
      found.push_back(Defined::in(file, outline, symbol));
  return found;
}

bool answers_to(std::string_view symbol, const Defined& defined) {
  if (last_part(symbol) != last_part(defined.qualified)) return false;
  std::string_view written = qualifier_of(symbol);
  std::string_view owners = qualifier_of(defined.qualified);
  if (written.empty()) return true;
  const std::string_view nearest = last_part(written);
  if (!owners.empty() && !starts_capital(nearest) && nearest.size() > 2 &&
      folded(last_part(owners)).contains(folded(nearest)))
    return true;
  if (nearest != last_part(owners))
    return (!starts_capital(last_part(owners)) || !starts_capital(nearest)) && names_module(nearest, defined.file) &&
           defined.kind != Kind::field;
  // `Outer.Cart.total` is not the `total` of a `Cart` in another type.
  for (; !written.empty() && !owners.empty(); written = qualifier_of(written), owners = qualifier_of(owners))
    if (last_part(written) != last_part(owners)) return !starts_capital(last_part(written));
  return true;
}

}  // namespace pmm::anchors
