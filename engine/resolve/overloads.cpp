// Choosing among functions of one name, by the number, labels and types of the arguments.
#include <algorithm>
#include <functional>
#include <numeric>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

// What it costs to pass an argument. A subtype costs its distance, and a conversion its place in the language's list.
constexpr int kProbably = 20;  // Two outside types, which may well be related.
constexpr int kGeneric = 30;
constexpr int kRootType = 40;
constexpr int kConstructed = 50;
constexpr int kPerhaps = 60;  // Only if an outside base of the argument is what is wanted.
constexpr int kVariadic = 200;
constexpr int kExtension = 400;
constexpr int kMismatch = 10'000;

Hash label_of(const Facts& facts, ExprId id) { return facts[id].op == Op::labelled ? facts[NameId(facts[id].b)] : 0; }

const Expr& unlabelled(const Facts& facts, ExprId id) {
  return facts[facts[id].op == Op::labelled ? ExprId(facts[id].a) : id];
}

bool has_name(const Value* value, std::string_view type) {
  const std::size_t stars = type.size() - 1 - type.find_last_not_of('*');
  return value->pointers == stars && value->type_name() == hash_of(type.substr(0, type.size() - stars));
}

const Conversion* conversions_of(const Language& language, const Value* value) {
  for (const Conversion& conversion : language.conversions)
    if (has_name(value, conversion.from)) return &conversion;
  return nullptr;
}

bool is_basic(const Language& language, const Value* value) {
  const Conversion* conversion = conversions_of(language, value);
  return conversion != nullptr && !conversion->is_box;
}

}  // namespace

std::optional<Evaluator::Positions> Evaluator::match(Unit& unit, const Value* function, Ref target,
                                                     std::span<const ExprId> arguments) {
  const std::span<const ExprId> parameters = target.facts()[target->parameters];
  const int count = static_cast<int>(parameters.size());
  const bool strict = unit.language->strict_labels && target.language().strict_labels;
  const bool passes_self =
      (target->is(Def::takes_self) && function->receiver != nullptr && function->receiver->sort == Sort::type) ||
      (target->is(Def::has_receiver) && !function->is_extended && !unit.language->implicit_receivers);
  const std::span<const ExprId> generics = target.facts()[target->generics];
  if (unit.language->templates && target->kind != Kind::constructor && function->arguments.size() > generics.size() &&
      (generics.empty() || !target.facts()[DefId(target.facts()[generics.back()].a)].is(Def::variadic)))
    return std::nullopt;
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
    if (op == Op::lambda && label == 0 && unit.language->trailing_lambdas &&
        (position >= count || at + 1 == arguments.size())) {
      // A trailing function literal skips the optional parameters before its own, which without labels is the last.
      position = strict ? next : std::max(next, count - 1);
      while (position + 1 < count && signature_of(parameter_type(target, position)) == nullptr) ++position;
    }
    if (position >= count && !target->is(Def::variadic)) return std::nullopt;
    positions[at] = std::min(position, count - 1);
    if (label == 0 || strict || position == next) next = position + 1;
  }
  if (given < target->required) return std::nullopt;
  // Labels let a call pass over a parameter, which must then have a default.
  for (int position = 0; unit.language->overloads && position < count; ++position)
    if (const Expr& parameter = target.facts()[parameters[position]];
        parameter.op == Op::labelled && target.facts()[ExprId(parameter.a)].op != Op::optional &&
        std::find(positions.begin(), positions.end(), position) == positions.end())
      return std::nullopt;
  return positions;
}

int Evaluator::call_cost(Unit& unit, const Value* function, const Member& candidate, std::span<const ExprId> arguments,
                         const Positions& positions) {
  const Language& language = *unit.language;
  int total = candidate.ref->is(Def::variadic) ? kVariadic : 0;
  if (function->is_extended && candidate.ref->is(Def::has_receiver))
    total += kExtension + receiver_cost(language, function->receiver, candidate.ref).value_or(0);
  if (const std::size_t stated = function->arguments.size();
      language.strict_generics && stated != candidate.ref.facts()[candidate.ref->generics].size())
    total += stated == 0 ? 1 : kMismatch;
  // Where a type and its instances may have members of one name, each means its own.
  if (language.strict_labels && function->receiver != nullptr && function->receiver->is_object() &&
      candidate.ref->is(Def::is_static) != (function->receiver->sort == Sort::type))
    ++total;
  std::optional<Bindings> bindings;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Value* wanted = parameter_type(candidate.ref, positions[at]);
    if (wanted->is_generic && !bindings) bindings = bindings_for(candidate, function->receiver);
    if (wanted->is_generic) wanted = substitute(wanted, *bindings);
    const Value* given = evaluate(unit, arguments[at]);
    // An array can stand for all the variadic arguments.
    const bool is_all = candidate.ref->is(Def::variadic) && at + 1 == arguments.size() &&
                        arguments.size() == candidate.ref.facts()[candidate.ref->parameters].size();
    if (is_all && language.arrays && given->pointers > wanted->pointers) {
      wanted = pointer_to(wanted, 1);
      total -= kVariadic;
    } else if (is_all && given->arguments.size() == 1 && given->type_name() == hash_of(kArray)) {
      given = given->arguments[0];
      total -= kVariadic;
    }
    const int price = cost(language, given, wanted, language.converting_constructors);
    const bool is_deduced = wanted->is_type_parameter() && price <= kGeneric;
    total += !language.templates || price == 0 ? price : is_deduced ? (wanted->pointers > 0 ? 1 : 2) : price + 2;
  }
  return total;
}

Choice Evaluator::choose(Unit& unit, const Value* function, std::span<const ExprId> arguments) {
  const Members all = function->overloads;
  const Language& language = *unit.language;
  // An outside type's own method may be meant instead of an extension, so there the arguments must fit too.
  const bool is_rivalled = (function->is_extended || (language.loose_extensions && function->receiver != nullptr)) &&
                           function->receiver->sort == Sort::outside;
  if (all.size() == 1 && !is_rivalled)
    return {all[0], !language.overloads || match(unit, function, all[0].ref, arguments).has_value() ||
                        all[0].ref->kind == Kind::macro};

  std::vector<std::pair<Member, Positions>> viable;
  for (const Member& candidate : all)
    if (std::optional<Positions> positions = match(unit, function, candidate.ref, arguments))
      viable.emplace_back(candidate, std::move(*positions));
  const auto is_visible = [&](const auto& one) {
    const Ref target = one.first.ref;
    return !target->is(Def::file_private) || target.unit == &unit || target.unit->is_prelude;
  };
  if (std::any_of(viable.begin(), viable.end(), is_visible)) std::erase_if(viable, std::not_fn(is_visible));
  if (viable.empty()) return {nearest(unit, all), !language.overloads};
  if (viable.size() == 1 && !is_rivalled) return {viable[0].first};

  std::vector<Member> best;
  int lowest = INT32_MAX;
  for (const auto& [candidate, positions] : viable) {
    const int total = call_cost(unit, function, candidate, arguments, positions);
    if (total < lowest) best.clear();
    if (total <= lowest) best.push_back(candidate);
    lowest = std::min(lowest, total);
  }

  // What remains of a base is overridden or hidden, or else no better.
  for (auto nearer = viable.begin(); nearer->first.owner != best[0].owner; ++nearer) {
    if (nearer->first.owner == nullptr || !same_parameters(nearer->first.ref, best[0].ref)) continue;
    best = {nearer->first};
    break;
  }
  const Value* owner = best[0].owner;
  std::erase_if(best, [&](const Member& other) { return other.owner != owner; });
  if (!language.overloads) {
    // A declaration leads on to its definition, unless there is a nearer one.
    const Member closest = nearest(unit, best, /*prefers_body=*/false);
    return {closest.ref->is(Def::declaration) ? closest : nearest(unit, best)};
  }
  // Of equals, the one that needs the fewest defaults.
  const auto count = [](const Member& one) { return one.ref.facts()[one.ref->parameters].size(); };
  std::size_t fewest = SIZE_MAX;
  for (const Member& one : best) fewest = std::min(fewest, count(one));
  std::erase_if(best, [&](const Member& other) { return count(other) > fewest && !other.ref->is(Def::variadic); });
  const bool is_certain = (!is_rivalled || lowest < kMismatch / 2) &&
                          std::all_of(best.begin() + 1, best.end(),
                                      [&](const Member& other) { return same_parameters(best[0].ref, other.ref); });
  return is_certain ? break_tie(unit, function, arguments, std::move(best)) : Choice{best[0], false};
}

Choice Evaluator::break_tie(Unit& unit, const Value* function, std::span<const ExprId> arguments,
                            std::vector<Member> tied) {
  if (unit.language->templates) {
    const auto misfit = [&](const Member& one) { return qualifier_cost(unit, function, one.ref, arguments); };
    int least = INT32_MAX;
    for (const Member& one : tied) least = std::min(least, misfit(one));
    std::erase_if(tied, [&](const Member& other) { return misfit(other) != least; });
    // Templates that are defined side by side differ in constraints, which are not known here.
    const auto is_rival = [&](const Member& one) {
      return one.ref->generics != ListId::empty && !one.ref->is(Def::declaration) && !one.ref->is(Def::unlikely) &&
             one.ref.unit == tied[0].ref.unit;
    };
    if (std::count_if(tied.begin(), tied.end(), is_rival) > 1) return {tied[0], false};
  }
  // A type's own member comes before those of its extensions, which other files may repeat in private.
  const Ref first = tied[0].ref;
  if (tied[0].owner != nullptr && first.facts()[first->scope].kind != Kind::extension)
    std::erase_if(
        tied, [&](const Member& other) { return other.ref.unit != first.unit || other.ref->scope != first->scope; });
  // A type's own method wins over one that it has for an interface's sake.
  const auto is_for_interface = [](const Member& one) {
    const Def& holder = one.ref.facts()[one.ref->scope];
    return holder.kind == Kind::extension && holder.bases != ListId::empty;
  };
  if (!is_for_interface(tied[0])) std::erase_if(tied, is_for_interface);
  return {nearest(unit, tied)};
}

int Evaluator::qualifier_cost(Unit& unit, const Value* function, Ref target, std::span<const ExprId> arguments) {
  constexpr int kForbidden = 100;
  const bool on_read_only = function->receiver != nullptr && function->receiver->is_read_only;
  int total =
      (target->is(Def::read_only) == on_read_only ? 0 : 1) + static_cast<int>(target.facts()[target->generics].size());
  const std::span<const ExprId> parameters = target.facts()[target->parameters];
  for (std::size_t at = 0; at < std::min(arguments.size(), parameters.size()); ++at) {
    const Value* given = evaluate(unit, arguments[at]);
    const Value* wanted = parameter_type(target, at);
    const bool is_converted =
        given->type_name() != 0 && !wanted->is_generic && as_ancestor(given, wanted).first == nullptr;
    const bool is_temporary = is_converted || (unit.facts[arguments[at]].op == Op::temporary && !given->is_read_only);
    if (target.facts()[parameters[at]].op == Op::temporary) {
      total += is_temporary ? 0 : kForbidden;
    } else {
      total += (is_temporary ? 1 : 0) + (given->is_read_only == wanted->is_read_only ? 0
                                         : given->is_read_only                       ? kForbidden
                                                                                     : 1);
    }
  }
  return total;
}

bool Evaluator::same_qualifiers(Ref left, Ref right) {
  const std::span<const ExprId> ours = left.facts()[left->parameters];
  const std::span<const ExprId> theirs = right.facts()[right->parameters];
  for (std::size_t at = 0; at < std::min(ours.size(), theirs.size()); ++at)
    if ((left.facts()[ours[at]].op == Op::temporary) != (right.facts()[theirs[at]].op == Op::temporary) ||
        parameter_type(left, at)->is_read_only != parameter_type(right, at)->is_read_only)
      return false;
  return left->is(Def::read_only) == right->is(Def::read_only);
}

int Evaluator::cost(const Language& language, const Value* argument, const Value* parameter, bool may_construct) {
  // A prelude's type parameter is one that could not be inferred.
  if (argument->sort == Sort::unknown || (argument->is_type_parameter() && argument->ref.unit->is_prelude)) return 0;
  if (argument->sort == Sort::outside && !argument->is_typed) {
    // What outside code made is of no class of the project.
    const bool wants_own =
        parameter->is_object() && !parameter->is_type_parameter() && !parameter->ref.unit->is_prelude;
    return language.arrays && wants_own ? kPerhaps : 0;
  }
  if (parameter->sort == Sort::either || argument->sort == Sort::either) {
    int lowest = kMismatch;
    for (const Value* choice : (parameter->sort == Sort::either ? parameter : argument)->arguments)
      lowest = std::min(lowest, parameter->sort == Sort::either ? cost(language, argument, choice, may_construct)
                                                                : cost(language, choice, parameter, may_construct));
    return lowest;
  }
  if (parameter->sort <= Sort::null) return kGeneric;
  const bool is_root = !language.root_type.empty() && parameter->type_name() == hash_of(language.root_type);
  if (argument->sort == Sort::null)
    return parameter->pointers > 0 ? 0 : is_basic(language, parameter) ? kMismatch : is_root ? 2 : 1;
  if (is_root && argument->pointers >= parameter->pointers) {
    if (argument->pointers > parameter->pointers) return kRootType - parameter->pointers;
    if (same_type(argument, parameter)) return 0;
    // An array of a basic type is no array of objects.
    return argument->pointers > 0 && is_basic(language, pointer_to(argument, -1)) ? kMismatch
                                                                                  : kRootType - parameter->pointers;
  }
  if (parameter->is_type_parameter() && !same_type(argument, parameter)) {
    const Values bounds = lineage(parameter->ref).types;
    const bool is_bounded = bounds.size() > 1 && bounds[1]->is_object() && !bounds[1]->is_type_parameter() &&
                            parameter->ref->bases != ListId::empty;
    return argument->pointers < parameter->pointers ? kMismatch
           : is_bounded               ? 1 + cost(language, argument, pointer_to(bounds[1], parameter->pointers), false)
           : language.strict_generics ? 1
                                      : kGeneric - parameter->pointers;
  }
  if (argument->sort == Sort::lambda || argument->sort == Sort::function || argument->sort == Sort::signature)
    return callable_cost(argument, parameter);
  if (argument->sort == Sort::tuple || parameter->sort == Sort::tuple)
    return argument->sort == parameter->sort ? 0 : kPerhaps;

  const int direct = named_cost(language, argument, parameter);
  if (direct < kConstructed || !may_construct || !parameter->is_object() || parameter->pointers > 0) return direct;
  if (const Value* constructors = constructors_of(*parameter->ref.unit, parameter))
    for (const Member& constructor : constructors->overloads)
      if (constructor.ref->required <= 1 && constructor.ref->parameters != ListId::empty &&
          !constructor.ref->is(Def::is_static) &&
          cost(language, argument, parameter_type(constructor.ref, 0), false) <= kGeneric)
        return kConstructed;
  return direct;
}

std::optional<int> Evaluator::receiver_cost(const Language& language, const Value* object, Ref extension) {
  const Value* wanted = receiver_of(extension);
  const int total = cost(language, object, wanted, false);
  return total < kMismatch / 4 ? std::optional(total) : std::nullopt;
}

int Evaluator::named_cost(const Language& language, const Value* argument, const Value* parameter) {
  if (argument->pointers == parameter->pointers) {
    if (const auto [aligned, distance] = as_ancestor(argument, parameter); aligned != nullptr) {
      int total = std::min(distance, kProbably - 1);
      for (std::size_t at = 0; at < std::min(aligned->arguments.size(), parameter->arguments.size()); ++at)
        // A bound is not checked: it may mention its parameter again, as in `T extends Comparable<T>`.
        if (!aligned->arguments[at]->is_type_parameter() &&
            !(parameter->arguments[at]->is_type_parameter() &&
              (language.strict_generics || parameter->arguments[at]->ref->bases != ListId::empty)))
          total +=
              std::min(cost(language, aligned->arguments[at], parameter->arguments[at], false), kMismatch / 10) / 10 +
              (same_type(aligned->arguments[at], parameter->arguments[at]) || aligned->arguments[at]->type_name() == 0
                   ? 0
                   : 1);
      return total;
    }
  }
  const Conversion* converts = conversions_of(language, argument);
  for (std::size_t at = 0; converts != nullptr && at < converts->to.size(); ++at)
    if (has_name(parameter, converts->to[at])) return (converts->is_box ? kRootType + 1 : 1) + static_cast<int>(at);
  if (argument->pointers > 0 && has_name(parameter, "void*")) return kProbably;
  if (argument->is_type_parameter() && language.root_type.empty()) return 0;
  if (argument->pointers != parameter->pointers) return kMismatch;
  if (argument->is_object() && argument->ref->kind == Kind::enum_ && conversions_of(language, parameter) != nullptr)
    return has_name(parameter, "int") ? kProbably : kPerhaps;

  // An outside type has no base in the project, and the language's list says all there is about its basic types.
  const bool wants_outside =
      parameter->sort == Sort::outside || (parameter->is_object() && parameter->ref.unit->is_prelude);
  if (!wants_outside || conversions_of(language, parameter) != nullptr) return kMismatch;
  if (language.arrays && argument->pointers > 0 &&
      (is_basic(language, pointer_to(argument, -1)) || is_basic(language, pointer_to(parameter, -1))))
    return kMismatch;
  if (argument->sort == Sort::outside) return converts == nullptr ? kProbably : kMismatch / 2;
  return argument->is_object() && parameter->sort == Sort::outside &&
                 (argument->ref.unit->is_prelude || lineage(argument->ref).has_outside)
             ? kPerhaps
             : kMismatch;
}

int Evaluator::callable_cost(const Value* argument, const Value* parameter) {
  const Value* wanted = signature_of(parameter);
  if (wanted == nullptr) return parameter->sort == Sort::outside ? kPerhaps : kMismatch;
  if (argument->sort == Sort::function) {
    // Named through its type, a method also takes its receiver.
    const bool may_take_self = argument->receiver != nullptr && argument->receiver->sort == Sort::type;
    const auto fits = [&](const Member& one) {
      const std::size_t count = wanted->arguments.size() - (may_take_self && !one.ref->is(Def::is_static) ? 2 : 1);
      return count >= one.ref->required &&
             (count <= one.ref.facts()[one.ref->parameters].size() || one.ref->is(Def::variadic));
    };
    return std::any_of(argument->overloads.begin(), argument->overloads.end(), fits) ? 0 : 1;
  }
  const bool counts = argument->sort == Sort::lambda && argument->lambda.b != UINT32_MAX;
  return counts && argument->lambda.b + 1 != wanted->arguments.size() ? kMismatch / 4 : 0;
}

}  // namespace pmm::inline engine
