// One case per operation.
#include <algorithm>
#include <utility>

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
      catalog.remember(unit.values[std::to_underlying(id)], [&] { return compute(unit, unit.facts[id]); });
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
    case Op::type_of: return type_of(operand());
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
    case Op::fallback: return fallback(unit, ExprId(expr.a), ExprId(expr.b));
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
    case Op::parameter: return parameter_of(operand(), expr.b);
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

const Value* Evaluator::type_of(const Value* value) {
  if (value->sort == Sort::type) return with_arguments({.sort = Sort::quoted}, {&value, 1});
  Value type = *value;
  if (type.sort == Sort::instance) type.sort = Sort::type;
  type.origin = {};
  return make(type);
}

const Value* Evaluator::fallback(Unit& unit, ExprId first, ExprId second) {
  const Value* preferred = evaluate(unit, first);
  // A member that exists is meant, even if nothing is known of what it holds.
  const Op op = unit.facts[first].op;
  const bool exists = preferred->origin && (op == Op::member || op == Op::extended);
  if (exists || preferred->is_known() || preferred->is_typed) return preferred;
  const Value* other = evaluate(unit, second);
  return !other->is_blank() || other->origin || preferred->sort == Sort::null ? other : preferred;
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
    for (const Value* one : choices_of(choice)) {
      if (one->sort == Sort::unknown) nothing = &kUnknown;
      if (one->is_blank()) continue;
      const auto same = std::ranges::find_if(kept, [&](const Value* other) {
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

  const std::vector<std::string_view>& order = unit.language->calls.promotions;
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
