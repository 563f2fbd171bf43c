#include "engine/extract/expr_builder.hpp"

#include <algorithm>
#include <array>

namespace pmm::inline engine {

ExprBuilder::ExprBuilder(const Language& language, Source source)
    : language_(language),
      root_(language.package("")),
      // About what real code needs, so that the tables seldom grow.
      name_ids_(std::min<std::size_t>(source.text.size() / 96, 4096)),
      expr_ids_(std::min<std::size_t>(source.text.size() / 48, 8192)) {
  facts_.exprs.emplace_back();
  facts_.names.push_back(0);
  facts_.lists.emplace_back();
}

NameId ExprBuilder::intern(Hash hash) {
  NameId& id = name_ids_[hash];
  if (id == NameId::none) {
    id = NameId(facts_.names.size());
    facts_.names.push_back(hash);
  }
  return id;
}

NameId ExprBuilder::find_name(std::string_view text) const {
  const NameId* id = name_ids_.find(hash_of(text));
  return id == nullptr ? NameId::none : *id;
}

std::uint32_t ExprBuilder::add_text(std::string_view text) {
  if (facts_.texts.empty() || facts_.texts.back() != text) facts_.texts.emplace_back(text);
  return facts_.texts.size() - 1;
}

ExprId ExprBuilder::make(Expr expr) {
  const Hash form = Hash{expr.in_header} << 16 | static_cast<Hash>(expr.op) << 8 | static_cast<Hash>(expr.space);
  ExprId& id = expr_ids_[combine(Hash{expr.a} << 32 | expr.b, form)];
  if (id == ExprId::unknown) {
    id = ExprId(facts_.exprs.size());
    facts_.exprs.push_back(expr);
  }
  return id;
}

ListId ExprBuilder::list(std::span<const ExprId> items) {
  if (items.empty()) return ListId::empty;
  ListId& id = list_ids_[hash_of({reinterpret_cast<const char*>(items.data()), items.size_bytes()})];
  if (id == ListId::empty) {
    id = ListId(facts_.lists.size());
    facts_.lists.push_back(ExprId(items.size()));
    facts_.lists.append_range(items);
  }
  return id;
}

ListId ExprBuilder::appended(ListId old, ExprId item) {
  // Each step copies the list.
  constexpr std::size_t kMaxItems = 1024;
  if (facts_[old].size() >= kMaxItems) return old;
  Exprs items(facts_[old].begin(), facts_[old].end());
  items.push_back(item);
  return list(items);
}

ExprId ExprBuilder::builtin(std::string_view dotted, const Exprs& arguments) {
  const std::size_t dot = dotted.rfind('.');
  const ExprId home = dot == std::string_view::npos ? package(root_) : package(dotted.substr(0, dot));
  return apply(member(home, dotted.substr(dot + 1), Space::type), arguments);
}

ExprId ExprBuilder::member(ExprId object, std::string_view text, Space space) {
  // Only a call on the unknown leaves a trace, as a possible call.
  if (text.empty() || (object == ExprId::unknown && space != Space::callable)) return ExprId::unknown;
  return make(Op::member, object, intern(text), space);
}

ExprId ExprBuilder::package(std::string_view dotted) {
  return package(language_.package(dotted), dotted.substr(dotted.rfind('.') + 1));
}

ExprId ExprBuilder::package(Key key, std::string_view last_part) {
  const NameId whole = intern(key);
  return make(Op::package, whole, last_part.empty() ? NameId::none : intern(last_part));
}

ExprId ExprBuilder::apply(ExprId generic, const Exprs& arguments) {
  return arguments.empty() ? generic : derive(Op::apply, generic, list(arguments));
}

ExprId ExprBuilder::tuple(const Exprs& items) {
  // A longer one is a table, which no code takes apart by position.
  constexpr std::size_t kMaxParts = 12;
  return make(Op::tuple, 0, list(std::span(items).first(std::min(items.size(), kMaxParts))));
}

ExprId ExprBuilder::either(const Exprs& choices) {
  Exprs kept;
  for (const ExprId choice : choices)
    if (choice != ExprId::unknown && kept.size() < kMaxChoices &&
        std::find(kept.begin(), kept.end(), choice) == kept.end())
      kept.push_back(choice);
  return kept.empty() ? ExprId::unknown : kept.size() == 1 ? kept[0] : make(Op::either, 0, list(kept));
}

ExprId ExprBuilder::fallback(ExprId first, ExprId second) {
  if (first == ExprId::unknown) return second;
  return second == ExprId::unknown || first == second ? first : make(Op::fallback, first, second);
}

ExprId ExprBuilder::operation(ExprId left, ExprId right, std::string_view method) {
  if (left == ExprId::unknown && right == ExprId::unknown) return left;
  // A long chain with one kind of operand says no more than its first link.
  if (facts_[left].op == Op::operation && facts_[ListId(facts_[left].b)][1] == right) return left;
  const ListId operands = list(std::array{left, right});
  return make(Op::operation, method.empty() ? NameId::none : intern(method), operands);
}

}  // namespace pmm::inline engine
