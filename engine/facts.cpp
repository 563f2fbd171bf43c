#include "engine/facts.hpp"

#include <unordered_map>
#include <utility>

namespace pmm::inline engine {
namespace {

/// Hashes of what expressions and definitions mean, unaffected by where they stand in the file.
class Digests {
 public:
  explicit Digests(const Facts& facts) : facts_(facts) {
    exprs_.reserve(facts.exprs.size());
    for (const Expr& expr : facts.exprs)
      exprs_.push_back(combine(static_cast<Hash>(expr.op) << 8 | static_cast<Hash>(expr.space), operands(expr)));
  }

  Hash of(const Def& def) const {
    Hash hash = combine(identity(def.scope), Hash{def.tag} << 32 | Hash{def.flags} << 16 | Hash{def.required} << 8 |
                                                 static_cast<Hash>(def.kind));
    for (const Hash part :
         {def.key, Hash{def.doubt}, of(def.type), of(def.value), of(def.parameters), of(def.generics), of(def.bases)})
      hash = combine(hash, part);
    return def.kind == Kind::file ? combine(combine(hash, facts_.home + facts_.language), identity(facts_.exports))
                                  : hash;
  }

 private:
  Hash of(ExprId id) const { return exprs_[std::to_underlying(id)]; }
  Hash of(ListId id) const {
    Hash hash = 0;
    for (const ExprId item : facts_[id]) hash = combine(hash + 1, of(item));
    return hash;
  }
  /// Whoever goes on to read the definition watches its key too.
  Hash identity(DefId id) const { return combine(facts_[id].key, facts_[id].tag); }

  Hash operands(const Expr& expr) const {
    switch (expr.op) {
      case Op::unknown:
      case Op::null:
      case Op::spread: return 0;
      case Op::name: return combine(facts_[NameId(expr.a)], identity(DefId(expr.b)) + expr.in_header);
      case Op::def:
      case Op::self:
      case Op::super: return identity(DefId(expr.a));
      case Op::extended: return combine(of(ExprId(expr.a)), identity(DefId(expr.b)));
      case Op::module: return hash_of(facts_.texts[expr.a]);
      case Op::package: return facts_[NameId(expr.a)];
      case Op::member:
      case Op::unwrap:
      case Op::protocol:
      case Op::labelled: return combine(of(ExprId(expr.a)), facts_[NameId(expr.b)]);
      case Op::call:
      case Op::construct:
      case Op::apply:
      case Op::tuple:
      case Op::either:
      case Op::signature: return combine(of(ExprId(expr.a)), of(ListId(expr.b)));
      case Op::operation: return combine(facts_[NameId(expr.a)], of(ListId(expr.b)));
      case Op::narrow:
      case Op::exclude:
      case Op::fallback: return combine(of(ExprId(expr.a)), of(ExprId(expr.b)));
      case Op::instance:
      case Op::type_of:
      case Op::pointer:
      case Op::read_only:
      case Op::temporary:
      case Op::part:
      case Op::callable:
      case Op::optional:
      case Op::lambda:
      case Op::expected:
      case Op::parameter: return combine(of(ExprId(expr.a)), expr.b);
    }
    return 0;
  }

  const Facts& facts_;
  std::vector<Hash> exprs_;
};

std::unordered_map<Key, Hash> digests_by_key(const Facts& facts) {
  const Digests digests(facts);
  std::unordered_map<Key, Hash> by_key(facts.defs.size());
  const auto add = [&](Key key, const Def& def) { by_key[key] = combine(by_key[key] + 1, digests.of(def)); };
  for (const Def& def : facts.defs) add(def.key, def);
  for (const Alias& alias : facts.aliases) add(alias.key, facts[alias.def]);
  return by_key;
}

}  // namespace

Key Facts::container(const Def& def) const {
  if (def.kind == Kind::file) return home != 0 ? home : def.key;
  // Overloads share a key, but not their local definitions.
  return is_callable(def.kind) ? combine(defs[0].key, def.tag) : def.key;
}

Key Facts::private_container(const Def& def) const {
  return def.kind == Kind::file ? def.key : combine(defs[0].key, def.key);
}

std::vector<Key> shared_keys(const Facts& facts) {
  std::vector<Key> keys;
  for (const Def& def : facts.defs)
    if (def.is(Def::shared)) keys.push_back(def.key);
  for (const Alias& alias : facts.aliases) keys.push_back(alias.key);
  return keys;
}

std::vector<Key> changed_keys(const Facts& before, const Facts& after) {
  std::unordered_map<Key, Hash> old = digests_by_key(before);
  std::vector<Key> changed;
  for (const auto& [key, digest] : digests_by_key(after)) {
    const auto was = old.extract(key);
    if (!was || was.mapped() != digest) changed.push_back(key);
  }
  for (const auto& gone : old) changed.push_back(gone.first);
  return changed;
}

}  // namespace pmm::inline engine
