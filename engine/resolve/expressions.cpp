// One case per operation.
#include <algorithm>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {

constinit const Value Evaluator::kUnknown{};
constinit const Value Evaluator::kNull{.sort = Sort::null};
constinit const Value Evaluator::kOutside{.sort = Sort::outside};
constinit const Value Evaluator::kDoubtful{.sort = Sort::outside, .is_doubtful = true};

const Value* Evaluator::evaluate(Unit& unit, ExprId id) {
  if (id == ExprId::unknown) return &kUnknown;
  if (unit.values.empty()) unit.values.resize(unit.facts.exprs.size());
  const Value* value =
      catalog.remember(unit.values[static_cast<std::size_t>(id)], [&] { return compute(unit, unit.facts[id]); });
  return value != nullptr ? value : &kUnknown;
}

const Value* Evaluator::compute(Unit& unit, const Expr& expr) {
  const Facts& facts = unit.facts;
  const auto operand = [&] { return evaluate(unit, ExprId(expr.a)); };
  switch (expr.op) {
    case Op::unknown:
    case Op::spread: return &kUnknown;
    case Op::null: return &kNull;
    case Op::name: return name(unit, expr);
    case Op::def: {
      const Ref defined = catalog.ref(unit, DefId(expr.a));
      return denote(unit, Refs(&defined, 1), Space::value);
    }
    case Op::member: return member(unit, operand(), facts[NameId(expr.b)], expr.space);
    case Op::extended: return extended_member(unit, expr);
    case Op::module: return module(unit, facts.texts[expr.a]);
    case Op::package:
      return make({.sort = Sort::outside, .name = facts[NameId(expr.b)], .package = facts[NameId(expr.a)]});
    case Op::self: return self_of(catalog.ref(unit, DefId(expr.a)));
    case Op::super: {
      Value self = *self_of(catalog.ref(unit, DefId(expr.a)));
      self.skips_own = true;
      return make(self);
    }
    case Op::call:
    case Op::construct: return call(unit, callee_of(unit, expr), facts[ListId(expr.b)], expr.op);
    case Op::apply: return apply(operand(), evaluate_all(unit, ListId(expr.b)));
    case Op::instance: return instance_of(operand());
    case Op::type_of: {
      const Value* value = operand();
      if (value->sort == Sort::type) return with_arguments({.sort = Sort::quoted}, {&value, 1});
      Value type = *value;
      if (type.sort == Sort::instance) type.sort = Sort::type;
      type.origin = {};
      return make(type);
    }
    case Op::narrow: return narrow(operand(), instance_of(evaluate(unit, ExprId(expr.b))));
    case Op::exclude: return exclude(operand(), instance_of(evaluate(unit, ExprId(expr.b))));
    case Op::pointer: return pointer_to(operand(), 1);
    case Op::read_only: {
      Value value = *operand();
      value.is_read_only = true;
      return make(value);
    }
    case Op::unwrap: return unwrap(unit, operand(), facts[NameId(expr.b)]);
    case Op::protocol: return protocol(unit, operand(), facts[NameId(expr.b)]);
    case Op::tuple: return with_arguments({.sort = Sort::tuple}, evaluate_all(unit, ListId(expr.b)));
    case Op::part: return part(operand(), expr.b);
    case Op::either: return either(evaluate_all(unit, ListId(expr.b)));
    case Op::fallback: {
      const Value* first = operand();
      const Op op = facts[ExprId(expr.a)].op;
      if (first->is_known() || first->is_typed || (first->origin && (op == Op::member || op == Op::extended)))
        return first;
      const Value* second = evaluate(unit, ExprId(expr.b));
      return second->sort > Sort::null || second->origin || first->sort == Sort::null ? second : first;
    }
    case Op::operation: return operation(unit, facts[NameId(expr.a)], ListId(expr.b));
    case Op::signature: {
      std::vector<const Value*> types{instance_of(operand())};
      for (const Value* parameter : evaluate_all(unit, ListId(expr.b))) types.push_back(instance_of(parameter));
      return with_arguments({.sort = Sort::signature}, types);
    }
    case Op::callable: {
      const Value* signature = signature_of(operand());
      return signature != nullptr ? signature : &kUnknown;
    }
    case Op::lambda: return make({.sort = Sort::lambda, .lambda = expr, .ref = {&unit}});
    case Op::expected: return expected(unit, facts[ExprId(expr.a)], expr.b);
    case Op::parameter: {
      const Value* signature = signature_of(operand());
      return signature != nullptr && expr.b + 1 < signature->arguments.size() ? signature->arguments[expr.b + 1]
                                                                              : &kUnknown;
    }
    case Op::optional:
    case Op::temporary:
    case Op::labelled: return operand();
  }
  return &kUnknown;
}

Values Evaluator::evaluate_all(Unit& unit, ListId list) {
  const std::span<const ExprId> items = unit.facts[list];
  auto* values = static_cast<const Value**>(catalog.arena().allocate(items.size() * sizeof(void*)));
  std::transform(items.begin(), items.end(), values, [&](ExprId item) { return evaluate(unit, item); });
  return {values, items.size()};
}

const Value* Evaluator::settle(const Value* value) {
  if (value->sort != Sort::module || value->ref->value == ExprId::unknown) return value;
  return evaluate(*value->ref.unit, value->ref->value);
}

const Value* Evaluator::either(Values choices) {
  constexpr std::size_t kMaxChoices = 8;
  std::vector<const Value*> kept;
  const Value* nothing = &kNull;
  for (const Value* const& choice : choices) {
    for (const Value* one : choice->sort == Sort::either ? choice->arguments : Values(&choice, 1)) {
      if (one->sort == Sort::unknown) nothing = &kUnknown;
      if (one->sort <= Sort::null) continue;
      const auto same = std::find_if(kept.begin(), kept.end(), [&](const Value* other) {
        return other->sort == one->sort && (one->sort == Sort::tuple || same_type(other, one));
      });
      if (same != kept.end()) {
        if (one->weight > (*same)->weight) *same = one;  // An empty list, say, tells less than a full one.
      } else if (kept.size() < kMaxChoices) {
        kept.push_back(one);
      }
    }
  }
  return kept.empty() ? nothing : kept.size() == 1 ? kept[0] : with_arguments({.sort = Sort::either}, kept);
}

const Value* Evaluator::unwrap(Unit& unit, const Value* value, Hash method) {
  if (value->pointers > 0) return pointer_to(value, -1);
  if (value->sort == Sort::either) {
    std::vector<const Value*> inner;
    for (const Value* choice : value->arguments) inner.push_back(unwrap(unit, choice, method));
    return either(inner);
  }
  // An outside wrapper of one type, such as a smart pointer, gives that type.
  if (value->sort == Sort::outside && value->arguments.size() == 1) return value->arguments[0];
  const Value* found = value->is_object() ? find_member(unit, value, method, Space::callable) : nullptr;
  return found != nullptr ? call(unit, found, {}, Op::call) : value;
}

const Value* Evaluator::protocol(Unit& unit, const Value* value, Hash method) {
  if (value->pointers > 0) return pointer_to(value, -1);
  if (value->sort == Sort::tuple) return either(value->arguments);
  if (value->sort == Sort::outside) return value->arguments.empty() ? &kUnknown : value->arguments.back();
  const Value* found = find_member(unit, value, method, Space::callable);
  if (found == nullptr || found->sort != Sort::function) return &kUnknown;
  // The language supplies the arguments, so the first form stands for all.
  const Member& first = found->overloads[0];
  return substitute(declared_result(first.ref), bindings_for(first, found->receiver));
}

const Value* Evaluator::operation(Unit& unit, Hash method, ListId operands) {
  const std::span<const ExprId> both = unit.facts[operands];
  const Value* left = evaluate(unit, both[0]);
  if (left->pointers > 0) return left;
  if (method != 0 && left->sort == Sort::instance)
    if (const Value* found = find_member(unit, left, method, Space::callable))
      return call(unit, found, both.subspan(1), Op::call);

  const std::vector<std::string_view>& order = unit.language->promotions;
  if (order.empty()) return left;
  const Value* right = evaluate(unit, both[1]);
  const auto rank = [&](const Value* value) {
    const auto is_its_type = [&](std::string_view type) { return hash_of(type) == value->type_name(); };
    return order.rend() - std::find_if(order.rbegin(), order.rend(), is_its_type);
  };
  return rank(right) > rank(left) && (rank(left) > 0 || right->is_object()) ? right : left;
}

const Value* Evaluator::part(const Value* whole, std::size_t position) {
  if (whole->sort == Sort::either) whole = whole->arguments[0];
  if (whole->sort == Sort::tuple && position < whole->arguments.size()) return whole->arguments[position];
  return whole->sort == Sort::outside && whole->arguments.empty() ? &kOutside : &kUnknown;
}

}  // namespace pmm::inline engine
