// The resolver's only way to other files. It finds definitions by key, remembers results, and records every key
// that a result rests on, also when that result is reused for another file.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/resolver.hpp"
#include "support/arena.hpp"
#include "support/flat_map.hpp"

namespace pmm::inline engine {

/// A remembered result, and a node in the graph of what results rest on.
struct Memo {
  enum class State : std::uint8_t {
    absent,
    working,
    lasting,
    /// It met a cycle or the depth limit, so it depends on where the work began. It holds for one file only.
    provisional,
    /// It was worked out inside a cycle that has since been settled, and deserves one more try.
    outdated,
  };

  const void* result = nullptr;
  const std::uint64_t* grounds = nullptr;  ///< See `Catalog::trail_`.
  std::uint32_t ground_count = 0;
  std::uint32_t collected_for : 26 = 0;
  State state : 4 = State::absent;
  bool closes_cycle : 1 = false;
  bool was_retried : 1 = false;
};

/// A loaded file.
struct Unit : Program::File {
  FileId id = kNoFile;
  FlatMap<std::uint32_t> last_with_key;         ///< A place in `defs` and then `aliases`, counted from 1.
  std::vector<std::uint32_t> earlier_with_key;  ///< By place.
  std::vector<Memo*> values;                    ///< By expression.
};

struct Ref {
  Unit* unit = nullptr;
  const Def* def = nullptr;

  explicit operator bool() const { return def != nullptr; }
  const Def* operator->() const { return def; }
  const Facts& facts() const { return unit->facts; }
  const Language& language() const { return *unit->language; }
  Hash name() const { return facts()[def->name]; }
  Hash identity() const { return combine(unit->id, def->tag); }
  bool in_prelude() const { return unit->is_prelude; }
  std::span<const ExprId> parameters() const { return facts()[def->parameters]; }
  std::span<const ExprId> generics() const { return facts()[def->generics]; }
  std::span<const ExprId> bases() const { return facts()[def->bases]; }
};

using Refs = std::span<const Ref>;

/// What the catalog remembers, besides the values of expressions.
enum class Topic : Hash {
  in_scope,
  module,
  wildcard,
  import,
  globals,
  self,
  lineage,
  members,
  namesakes,
  merged,
  included
};

/// `variant` holds whatever else the answer depends on.
constexpr Hash question(Topic topic, Hash subject, Hash name = 0, Hash variant = 0) {
  return combine(subject + (variant << 8 | static_cast<Hash>(topic)), name);
}
constexpr Hash question(Topic topic, Hash subject, Hash name, Space space) {
  return question(topic, subject, name, static_cast<Hash>(space));
}

class Catalog : public Surroundings {
 public:
  explicit Catalog(const Program& program) : program_(program) {}

  /// Starts on a file. Everything that the catalog handed out before may be gone.
  Unit& begin(FileId file);
  /// The keys of other files that the work since `begin` rests on.
  std::vector<ShortKey> finish();

  /// Reading a definition that was not found by its key needs this.
  Ref watch(Ref one) {
    watch(one->key, one.unit->id);
    return one;
  }
  Ref ref(Unit& unit, DefId id) { return watch({&unit, &unit.facts[id]}); }
  Ref scope_of(Ref inner) { return ref(*inner.unit, inner->scope); }
  /// In source order.
  Refs in_unit(Unit& unit, Key key);
  /// By path, then in source order. A prelude's count only if the project has none. Of a namespace, just the first.
  Refs anywhere(Key key);
  /// The definitions that have this one's key, itself included.
  Refs with_key_of(Ref one) { return one->is(Def::shared) ? anywhere(one->key) : in_unit(*one.unit, one->key); }
  Unit* unit_at(std::string_view path);

  bool has_file(std::string_view path) override;
  bool has_package(Key package) override { return !anywhere(residents_key(package)).empty(); }
  std::vector<Published> published(Key key) override;

  Arena& arena() { return arena_; }

  /// What `compute` returns, worked out once. Null if that would need itself, or go too deep.
  template <class Compute>
  auto remember(Memo*& slot, const Compute& compute) {
    if (slot == nullptr) slot = arena_.make(Memo{});
    Memo& memo = *slot;
    if (memo.state == Memo::State::working) memo.closes_cycle = true;
    if ((memo.state == Memo::State::absent || memo.state == Memo::State::outdated) && depth_ < kMaxDepth) {
      const Mark mark = start(memo);
      memo.result = compute();
      complete(memo, mark);
    }
    if (memo.state != Memo::State::lasting) ++disturbances_;
    if (memo.ground_count != 0) trail_.push_back(reinterpret_cast<std::uintptr_t>(&memo));
    return static_cast<const std::remove_pointer_t<decltype(compute())>*>(memo.result);
  }
  template <class Compute>
  auto remember(Hash question, const Compute& compute) {
    return remember(answers_[question], compute);
  }
  /// The same for a `compute` that returns a vector. Empty instead of null.
  template <class Compute>
  auto remember_all(Hash question, const Compute& compute) {
    using Item = typename decltype(compute())::value_type;
    const auto* known = remember(question, [&] { return arena_.make(arena_.copy<Item>(compute())); });
    return known != nullptr ? *known : std::span<const Item>();
  }

 private:
  static constexpr std::size_t kMaxDepth = 300;
  static constexpr FileId kEveryFile = kNoFile >> 1;

  struct Mark {
    std::size_t trail;
    std::size_t disturbances;
    std::size_t provisional;
  };

  /// `owner` need not watch a key that only it can change.
  void watch(Key key, FileId owner = kEveryFile) {
    trail_.push_back(std::uint64_t{shorten(key)} << 32 | owner << 1 | 1);
  }
  Mark start(Memo& memo) {
    memo.state = Memo::State::working;
    ++depth_;
    const Mark mark{trail_.size(), disturbances_, provisional_.size()};
    // What rested on an earlier try still points here.
    if (memo.was_retried) {
      trail_.insert(trail_.end(), memo.grounds, memo.grounds + memo.ground_count);
      ++disturbances_;
    }
    return mark;
  }
  void complete(Memo& memo, Mark mark);
  Unit& load(FileId id);
  static void append_matches(Unit& unit, Key key, std::vector<Ref>& found);

  const Program& program_;
  std::vector<std::unique_ptr<Unit>> units_;  ///< By file id.
  std::size_t unit_bytes_ = 0;
  Arena arena_;
  FlatMap<Memo*> answers_;
  FlatMap<const Refs*> shared_;

  FileId current_ = kNoFile;
  std::uint32_t round_ = 0;
  /// What the work in progress rests on: an odd entry is a short key and its owner, an even one a Memo's address.
  std::vector<std::uint64_t> trail_;
  std::vector<Memo*> provisional_;
  std::vector<Ref> scratch_;
  std::size_t depth_ = 0;
  std::size_t disturbances_ = 0;  ///< How often a result was used that is not lasting.
};

}  // namespace pmm::inline engine
