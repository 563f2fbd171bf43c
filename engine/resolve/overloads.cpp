// Choosing among functions of one name, by the number, labels and types of the arguments.
#include <algorithm>
#include <functional>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

Hash label_of(const Facts& facts, ExprId id) { return facts[id].op == Op::labelled ? facts[NameId(facts[id].b)] : 0; }

/// Whether a call of a template names more arguments of it than it takes.
bool has_too_many_type_arguments(const Value* function, Ref target) {
  const std::span<const ExprId> generics = target.generics();
  if (target->kind == Kind::constructor || function->arguments.size() <= generics.size()) return false;
  return generics.empty() || !target.facts()[DefId(target.facts()[generics.back()].a)].is(Def::variadic);
}

/// Labels let a call pass over a parameter, which must then have a default.
bool passes_over_required(Ref target, std::span<const int> filled) {
  int position = 0;
  for (const ExprId id : target.parameters()) {
    const Expr& parameter = target.facts()[id];
    const bool is_required = parameter.op == Op::labelled && target.facts()[ExprId(parameter.a)].op != Op::optional;
    if (is_required && std::ranges::find(filled, position) == filled.end()) return true;
    ++position;
  }
  return false;
}

const Expr& unlabelled(const Facts& facts, ExprId id) {
  return facts[facts[id].op == Op::labelled ? ExprId(facts[id].a) : id];
}

}  // namespace

std::optional<Evaluator::Positions> Evaluator::match(Unit& unit, const Value* function, Ref target,
                                                     std::span<const ExprId> arguments) {
  const std::span<const ExprId> parameters = target.parameters();
  const int count = static_cast<int>(parameters.size());
  const bool strict = unit.language->calls.strict_labels && target.language().calls.strict_labels;
  const bool passes_self =
      (target->is(Def::takes_self) && function->receiver != nullptr && function->receiver->sort == Sort::type) ||
      (target->is(Def::has_receiver) && !function->is_extended && !unit.language->names.implicit_receivers);
  if (unit.language->calls.templates && has_too_many_type_arguments(function, target)) return std::nullopt;
  Positions positions(arguments.size(), -1);
  int next = 0;
  std::size_t given = 0;
  for (std::size_t at = passes_self ? 1 : 0; at < arguments.size(); ++at, ++given) {
    const Op op = unlabelled(unit.facts, arguments[at]).op;
    if (op == Op::spread) return positions;
    const Hash label = label_of(unit.facts, arguments[at]);
    int position = label != 0 && !strict ? 0 : next;
    // Another language may fold the first label into the function's name.
    const bool is_folded =
        strict && at == 0 && unit.language != &target.language() && target->kind != Kind::constructor;
    if ((label != 0 || strict) && !is_folded)
      while (position < count && label_of(target.facts(), parameters[position]) != label) ++position;
    if (op == Op::lambda && label == 0 && unit.language->calls.trailing_lambdas &&
        (position >= count || at + 1 == arguments.size())) {
      // A trailing function literal skips the optional parameters before its own, which without labels is the last.
      position = strict ? next : std::max(next, count - 1);
      while (position + 1 < count && signature_of(parameter_type(target, position)) == nullptr) ++position;
    }
    if (position >= count && !target->is(Def::variadic)) return std::nullopt;
    positions[at] = std::min(position, count - 1);
    if (label == 0 || strict || position == next) next = position + 1;
  }
  if (given < target->required || (unit.language->calls.overloads && passes_over_required(target, positions)))
    return std::nullopt;
  return positions;
}

Choice Evaluator::choose(Unit& unit, const Value* function, std::span<const ExprId> arguments) {
  const Members all = function->overloads;
  const Language& language = *unit.language;
  if (all[0].ref->kind == Kind::macro) return {nearest(unit, all)};
  // An outside type's own method may be meant instead of an extension, so there the arguments must fit too.
  const bool is_rivalled =
      (function->is_extended || (language.members.loose_extensions && function->receiver != nullptr)) &&
      function->receiver->sort == Sort::outside;
  if (all.size() == 1 && !is_rivalled)
    return {all[0], !language.calls.overloads || match(unit, function, all[0].ref, arguments).has_value()};

  std::vector<std::pair<Member, Positions>> viable;
  for (const Member& candidate : all)
    if (std::optional<Positions> positions = match(unit, function, candidate.ref, arguments))
      viable.emplace_back(candidate, std::move(*positions));
  const auto is_visible = [&](const auto& one) {
    const Ref target = one.first.ref;
    return !target->is(Def::file_private) || target.unit == &unit || target.in_prelude();
  };
  if (std::ranges::any_of(viable, is_visible)) std::erase_if(viable, std::not_fn(is_visible));
  if (viable.empty()) return {nearest(unit, all), !language.calls.overloads};
  if (viable.size() == 1 && !is_rivalled) return {viable[0].first};

  std::vector<Member> best;
  int lowest = INT32_MAX;
  bool has_fallback = false;
  for (const auto& [candidate, positions] : viable) {
    const int total = call_cost(unit, function, candidate, arguments, positions);
    if (total < lowest) best.clear();
    if (total <= lowest) best.push_back(candidate);
    lowest = std::min(lowest, total);
    has_fallback = has_fallback || (!is_implausible(total) && !candidate.ref->is(Def::constrained));
  }

  // What remains of a base is overridden or hidden, or else no better.
  for (auto nearer = viable.begin(); nearer->first.owner != best[0].owner; ++nearer) {
    if (nearer->first.owner == nullptr || !same_parameters(nearer->first.ref, best[0].ref)) continue;
    best = {nearer->first};
    break;
  }
  const Value* owner = best[0].owner;
  std::erase_if(best, [&](const Member& other) { return other.owner != owner; });
  if (!language.calls.overloads) {
    // A declaration leads on to its definition, unless there is a nearer one.
    const Member closest = nearest(unit, best, Prefer::place);
    return {closest.ref->is(Def::declaration) ? closest : nearest(unit, best)};
  }
  Choice choice = choose_among_equals(unit, function, arguments, std::move(best));
  if (is_rivalled && is_implausible(lowest)) choice.is_certain = false;
  // The best fit may rule itself out, and leave the call to another.
  if (has_fallback && choice.member.ref->is(Def::constrained)) choice.is_certain = false;
  return choice;
}

Choice Evaluator::choose_among_equals(Unit& unit, const Value* function, std::span<const ExprId> arguments,
                                      std::vector<Member> best) {
  if (unit.language->calls.templates) {
    keep_lowest(best,
                [](const Member& one) { return std::pair(unsigned{one.ref->doubt}, !one.ref.generics().empty()); });
  } else {
    // The one that needs the fewest defaults.
    const auto count = [](const Member& one) { return one.ref.parameters().size(); };
    const std::size_t fewest = count(std::ranges::min(best, {}, count));
    std::erase_if(best, [&](const Member& other) { return count(other) > fewest && !other.ref->is(Def::variadic); });
  }
  const auto is_twin = [&](const Member& other) { return same_parameters(best[0].ref, other.ref); };
  if (!std::all_of(best.begin() + 1, best.end(), is_twin)) return {best[0], false};
  return break_tie(unit, function, arguments, std::move(best));
}

Choice Evaluator::break_tie(Unit& unit, const Value* function, std::span<const ExprId> arguments,
                            std::vector<Member> tied) {
  if (unit.language->calls.templates) {
    keep_lowest(tied, [&](const Member& one) { return qualifier_cost(unit, function, one, arguments); });
    // Templates that are defined side by side differ in constraints, which are not known here.
    const auto is_rival = [&](const Member& one) {
      return one.ref->generics != ListId::empty && !one.ref->is(Def::declaration) && one.ref->doubt == 0 &&
             one.ref.unit == tied[0].ref.unit;
    };
    if (std::ranges::count_if(tied, is_rival) > 1) return {tied[0], false};
  }
  // A type's own member comes before those of its extensions, which other files may repeat in private.
  const Ref first = tied[0].ref;
  if (tied[0].owner != nullptr && first.facts()[first->scope].kind != Kind::extension)
    std::erase_if(
        tied, [&](const Member& other) { return other.ref.unit != first.unit || other.ref->scope != first->scope; });
  if (!is_for_interface(tied[0])) std::erase_if(tied, is_for_interface);
  return {nearest(unit, tied)};
}

}  // namespace pmm::inline engine
