#include "engine/resolver.hpp"

#include <algorithm>
#include <tuple>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

/// Makes one file's edges from the values of its uses.
class Linker {
 public:
  Linker(Evaluator& evaluator, Unit& unit)
      : evaluator_(evaluator), catalog_(evaluator.catalog), unit_(unit), facts_(unit.facts) {}

  Links run() {
    for (const Import& import : facts_.imports) link_import(import);
    for (const Use& use : facts_.uses) {
      from_ = use.from;
      line_ = use.line;
      if (const auto kind = static_cast<EdgeKind>(use.kind); kind == EdgeKind::call) {
        link_call(facts_[use.expr]);
      } else {
        link_use(kind, evaluator_.evaluate(unit_, use.expr));
      }
    }
    for (const Def& def : facts_.defs) {
      from_ = def.tag;
      line_ = def.line;
      if (def.kind == Kind::method && def.is(Def::symbol)) link_overrides({&unit_, &def});
      if (is_callable(def.kind) && def.doubt != 0 && !def.is(Def::declaration)) link_variant({&unit_, &def});
    }

    const auto order = [](const Edge& edge) {
      return std::tuple(edge.line, edge.kind, edge.from.tag, edge.to.tag, edge.to.file);
    };
    std::ranges::sort(links_.edges, {}, order);
    links_.edges.erase(std::unique(links_.edges.begin(), links_.edges.end()), links_.edges.end());
    std::vector<std::string>& outside = links_.external_imports;
    std::ranges::sort(outside);
    outside.erase(std::unique(outside.begin(), outside.end()), outside.end());
    return std::move(links_);
  }

 private:
  void add(EdgeKind kind, Ref to) {
    if (!to || to.in_prelude() || !(to->is(Def::symbol) || to->kind == Kind::file)) return;
    if (to->kind == Kind::module && to->is(Def::open)) return;
    if (to.unit == &unit_ && to->tag == from_ && kind != EdgeKind::call) return;
    links_.edges.push_back({{unit_.id, from_}, {to.unit->id, to->tag}, line_, kind});
  }

  void add_possible(Hash name, CalledName::Among among) {
    links_.edges.push_back({{unit_.id, from_}, CalledName::encode(name, among), line_, EdgeKind::possible_call});
  }

  void link_import(const Import& import) {
    from_ = 0;
    line_ = import.line;
    const Value* value = evaluator_.evaluate(unit_, import.expr);
    const Expr& whole = facts_[import.expr];
    const Expr& expr = whole.op == Op::fallback ? facts_[ExprId(whole.a)] : whole;
    // The file that the import names counts too, even if it only passes the symbol on.
    const Value* source = expr.op == Op::member ? evaluator_.evaluate(unit_, ExprId(expr.a)) : value;
    const Ref symbol = value->origin && value->origin->is(Def::symbol) ? value->origin : Ref();
    add(EdgeKind::import, symbol);
    for (const Value* module : {value, source})
      if (module->sort == Sort::module && !module->ref->is(Def::open) && module->ref.unit != symbol.unit)
        add(EdgeKind::import, {module->ref.unit, &module->ref.facts()[DefId::file]});

    const bool in_prelude = (value->origin && value->origin.in_prelude());
    const bool is_outside = value->sort == Sort::outside && !value->origin && source->sort == Sort::outside &&
                            !is_project_package(value) && !is_project_package(source);
    if (in_prelude || is_outside) links_.external_imports.push_back(facts_.texts[import.text]);
  }

  bool is_project_package(const Value* value) { return value->package != 0 && catalog_.has_package(value->package); }

  void link_use(EdgeKind kind, const Value* value) {
    if (kind == EdgeKind::inherit) {
      value = evaluator_.settle(value);
      if (value->is_object()) add(kind, value->ref);
    } else if (value->sort == Sort::function && value->origin && is_callable(value->origin->kind)) {
      add(kind, evaluator_.definition_of(unit_, evaluator_.nearest(unit_, first_owners(value->overloads)).ref));
    } else if (value->origin && value->origin->kind != Kind::file) {
      add(kind, value->origin);
    }
  }

  static Members first_owners(Members all) {
    return {all.begin(), std::ranges::find_if(all, [&](const Member& one) { return one.owner != all[0].owner; })};
  }

  void link_call(const Expr& call) {
    const Value* callee = evaluator_.callee_of(unit_, call);
    const Expr& named = facts_[ExprId(call.a)];
    // What a call returned or a variable was given may be one function of several.
    const bool is_direct = named.op == Op::name || named.op == Op::member || named.op == Op::extended ||
                           named.op == Op::def || named.op == Op::apply || named.op == Op::fallback ||
                           named.op == Op::type_of || named.op == Op::module;
    if (!is_direct) return;
    const Ref holder = callee->origin && holds_value(callee->origin->kind) ? callee->origin : Ref();
    const bool is_known = callee->sort == Sort::function || callee->sort == Sort::type ||
                          (callee->sort == Sort::outside && callee->name != 0 && !callee->is_typed);
    // A variable that holds something unknown is itself what is called, as after `const run = wrap(…)`.
    const bool calls_holder = !is_known && holder && holder->kind != Kind::field && holder->doubt == 0;
    add(calls_holder ? EdgeKind::call : EdgeKind::reference, holder);

    if (callee->sort == Sort::function) {
      link_function(callee, facts_[ListId(call.b)], named);
    } else if (callee->sort == Sort::type) {
      link_construction(callee, facts_[ListId(call.b)]);
    } else if (const std::string_view method = unit_.language->calls.call_method;
               callee->is_object() && !method.empty()) {
      const Value* run = evaluator_.find_member(unit_, callee, hash_of(method), Space::callable);
      if (run != nullptr && run->sort == Sort::function) link_function(run, facts_[ListId(call.b)], {});
    } else if ((callee->sort == Sort::unknown || callee->is_doubtful) && callee->name != 0 && !holder) {
      add_possible(callee->name, CalledName::Among::methods);
    }
  }

  void link_function(const Value* callee, std::span<const ExprId> arguments, const Expr& named) {
    const Choice choice = evaluator_.choose(unit_, callee, arguments);
    const Ref target = choice.member.ref;
    if (choice.is_certain) {
      const Ref defined = evaluator_.definition_of(unit_, target);
      if (!defined->is(Def::declaration) || !defined->is(Def::linked)) add(EdgeKind::call, defined);
    } else if (target->kind == Kind::constructor) {
      add(EdgeKind::reference, catalog_.scope_of(target));
    } else if (!target.in_prelude()) {
      add_possible(target.name(), CalledName::Among::callables);
    }
    // A receiver of several types may run the other types' methods.
    if (named.op != Op::member) return;
    const Value* receiver = evaluator_.evaluate(unit_, ExprId(named.a));
    if (receiver->sort != Sort::either) return;
    for (const Value* one : receiver->arguments) {
      const Value* other = evaluator_.find_member(unit_, one, facts_[NameId(named.b)], Space::callable);
      if (other != nullptr && other->sort == Sort::function && other->origin.def != callee->origin.def)
        add(EdgeKind::reference, other->origin);
    }
  }

  void link_construction(const Value* type, std::span<const ExprId> arguments) {
    if (unit_.language->calls.types_convert) return add(EdgeKind::reference, type->origin);
    const Value* constructors = evaluator_.constructors_of(unit_, type);
    if (constructors == nullptr) return add(EdgeKind::call, type->ref);
    const Choice choice = evaluator_.choose(unit_, constructors, arguments);
    if (is_implicit_copy(type, arguments, choice.member.ref)) return add(EdgeKind::call, type->ref);
    const bool is_own = choice.member.owner->is_object() && choice.member.owner->ref->key == type->ref->key;
    const Ref constructor = evaluator_.definition_of(unit_, choice.member.ref);
    if (is_own && choice.is_certain && constructor->is(Def::symbol) && !is_dependent(type, arguments))
      return add(EdgeKind::call, constructor);
    add(EdgeKind::call, type->ref);
    if (choice.is_certain) add(EdgeKind::reference, constructor);
  }

  /// Whether the one argument is of the type itself, for which the compiler writes a constructor if the code does not.
  bool is_implicit_copy(const Value* type, std::span<const ExprId> arguments, Ref chosen) {
    const auto is_same = [&](const Value* value) { return value->pointers == 0 && Evaluator::same_type(value, type); };
    return unit_.language->calls.converting_constructors && arguments.size() == 1 &&
           is_same(evaluator_.evaluate(unit_, arguments[0])) && !is_same(evaluator_.parameter_type(chosen, 0));
  }

  /// Whether the constructor is chosen only once a template's parameters are known.
  bool is_dependent(const Value* type, std::span<const ExprId> arguments) {
    if (!unit_.language->calls.templates) return false;
    for (Ref outer = type->ref; !is_namespace(outer->kind); outer = catalog_.scope_of(outer))
      if (outer->generics != ListId::empty) return true;
    return std::ranges::any_of(arguments, [&](ExprId argument) {
      const Value* given = evaluator_.evaluate(unit_, argument);
      return given->sort == Sort::unknown || (given->is_generic && !given->is_self);
    });
  }

  /// A variant for another build runs in place of the likely one.
  void link_variant(Ref variant) {
    Ref likeliest = variant;
    for (const Ref other : catalog_.with_key_of(variant))
      if (other->kind == variant->kind && other->doubt < likeliest->doubt && !other->is(Def::declaration) &&
          (!unit_.language->calls.overloads || evaluator_.same_parameters(other, variant)))
        likeliest = other;
    if (likeliest.def != variant.def) add(EdgeKind::override_, likeliest);
  }

  void link_overrides(Ref method) {
    const Ref holder{&unit_, &facts_[method->scope]};
    if (!has_methods(holder->kind)) return;
    const Value* self = evaluator_.self_of(holder);

    if (unit_.language->members.structural_interfaces) return link_implemented(method, self);

    std::vector<Ref> ancestors;
    const auto add_lineage = [&](const Value* type, std::size_t skipped) {
      if (type->is_object())
        for (const Value* ancestor : evaluator_.lineage(type->ref).types.subspan(skipped))
          if (ancestor->is_object()) ancestors.push_back(ancestor->ref);
    };
    if (holder->kind == Kind::extension && holder->bases != ListId::empty) {
      for (const ExprId base : facts_[holder->bases]) add_lineage(evaluator_.evaluate(unit_, base), 0);
    } else if (!method->is(Def::is_static) || !unit_.language->calls.overloads) {
      add_lineage(self, 1);
    }
    for (const Ref ancestor : ancestors)
      if (const Ref overridden = overridden_in(ancestor, method))
        add(EdgeKind::override_, evaluator_.definition_of(unit_, overridden));
  }

  Ref overridden_in(Ref ancestor, Ref method) {
    Ref found;
    for (const Ref candidate : evaluator_.own_members(ancestor, method.name())) {
      if (candidate->kind != Kind::method) continue;
      if (!unit_.language->calls.overloads || evaluator_.same_parameters(candidate, method)) return candidate;
      // A base's type parameter can stand for any type.
      const std::size_t count = facts_[method->parameters].size();
      if (candidate.parameters().size() != count) continue;
      for (std::size_t at = 0; at < count; ++at)
        if (evaluator_.parameter_type(candidate, at)->is_generic) found = candidate;
    }
    return found;
  }

  void link_implemented(Ref method, const Value* self) {
    if (!self->is_object() || self->ref->kind == Kind::interface) return;
    for (const Ref wanted : catalog_.anywhere(unit_.language->loose_member_key(method.name()))) {
      catalog_.watch(wanted);
      if (evaluator_.same_parameters(wanted, method) && implements(self, catalog_.scope_of(wanted)))
        add(EdgeKind::override_, wanted);
    }
  }

  bool implements(const Value* type, Ref interface) {
    for (const Value* part : evaluator_.lineage(interface).types) {
      if (!part->is_object()) continue;
      for (const ExprId required : part->ref.parameters()) {
        const Ref method = catalog_.ref(*part->ref.unit, DefId(part->ref.facts()[required].a));
        if (evaluator_.find_member(unit_, type, method.name(), Space::callable) == nullptr &&
            !evaluator_.lineage(type->ref).has_outside)
          return false;
      }
    }
    return true;
  }

  Evaluator& evaluator_;
  Catalog& catalog_;
  Unit& unit_;
  const Facts& facts_;
  Links links_;
  std::uint32_t from_ = 0;
  std::uint32_t line_ = 0;
};

}  // namespace

Resolver::Resolver(const Program& program) : evaluator_(std::make_unique<Evaluator>(program)) {}
Resolver::Resolver(Resolver&&) noexcept = default;
Resolver::~Resolver() = default;

Links Resolver::resolve(FileId file) {
  Links links = Linker(*evaluator_, evaluator_->catalog.begin(file)).run();
  links.watched = evaluator_->catalog.finish();
  return links;
}

}  // namespace pmm::inline engine
