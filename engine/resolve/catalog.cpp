#include "engine/resolve/catalog.hpp"

#include <algorithm>

namespace pmm::inline engine {
namespace {

// Past these, a resolver forgets between two files, which bounds its memory on any project.
constexpr std::size_t kMaxResultBytes = 24 << 20;
constexpr std::size_t kMaxUnitBytes = 48 << 20;

}  // namespace

Unit& Catalog::begin(FileId file) {
  if (arena_.size() > kMaxResultBytes || unit_bytes_ > kMaxUnitBytes) {
    arena_.reset();
    answers_ = FlatMap<Memo*>(answers_.size());
    shared_ = FlatMap<const Refs*>(shared_.size());
    if (unit_bytes_ > kMaxUnitBytes) {
      units_.clear();
      unit_bytes_ = 0;
    }
    for (const std::unique_ptr<Unit>& unit : units_)
      if (unit) unit->values.clear();
  }
  current_ = file;
  ++round_;
  return load(file);
}

std::vector<ShortKey> Catalog::finish() {
  std::vector<ShortKey> keys;
  while (!trail_.empty()) {
    const std::uint64_t entry = trail_.back();
    trail_.pop_back();
    if ((entry & 1) != 0) {
      if (static_cast<FileId>(entry) >> 1 != current_) keys.push_back(entry >> 32);
    } else if (Memo& memo = *reinterpret_cast<Memo*>(entry); memo.collected_for != round_) {
      memo.collected_for = round_;
      trail_.insert(trail_.end(), memo.grounds, memo.grounds + memo.ground_count);
    }
  }
  for (Memo* memo : provisional_) *memo = Memo();
  provisional_.clear();
  return keys;
}

void Catalog::complete(Memo& memo, Mark mark) {
  --depth_;
  const std::span<const std::uint64_t> grounds = arena_.copy<std::uint64_t>(std::span(trail_).subspan(mark.trail));
  trail_.resize(mark.trail);
  memo.grounds = grounds.data();
  memo.ground_count = grounds.size();
  memo.state = disturbances_ == mark.disturbances ? Memo::State::lasting : Memo::State::provisional;
  for (Memo* inner : std::span(provisional_).subspan(memo.closes_cycle ? mark.provisional : provisional_.size())) {
    if (inner->was_retried) continue;
    inner->state = Memo::State::outdated;
    inner->was_retried = true;
  }
  if (memo.state == Memo::State::provisional) provisional_.push_back(&memo);
}

Unit& Catalog::load(FileId id) {
  if (id >= units_.size()) units_.resize(id + 1);
  if (units_[id]) return *units_[id];
  Unit& unit = *(units_[id] = std::make_unique<Unit>(Unit{program_.load(id), id}));
  const Facts& facts = unit.facts;
  const std::size_t places = facts.defs.size() + facts.aliases.size();
  unit.last_with_key = FlatMap<std::uint32_t>(places);
  unit.earlier_with_key.reserve(places);
  const auto enter = [&](Key key) {
    unit.earlier_with_key.push_back(std::exchange(unit.last_with_key[key], unit.earlier_with_key.size() + 1));
  };
  for (const Def& def : facts.defs) enter(def.key);
  for (const Alias& alias : facts.aliases) enter(alias.key);
  unit_bytes_ += places * 2 * sizeof(Def) + (facts.exprs.size() + facts.uses.size()) * 2 * sizeof(Expr);
  return unit;
}

void Catalog::append_matches(Unit& unit, Key key, std::vector<Ref>& found) {
  const Facts& facts = unit.facts;
  const std::uint32_t* last = unit.last_with_key.find(key);
  const auto before = static_cast<std::ptrdiff_t>(found.size());
  for (std::uint32_t place = last == nullptr ? 0 : *last; place != 0; place = unit.earlier_with_key[place - 1])
    found.push_back({&unit, place <= facts.defs.size() ? &facts.defs[place - 1]
                                                       : &facts[facts.aliases[place - 1 - facts.defs.size()].def]});
  std::reverse(found.begin() + before, found.end());
}

Refs Catalog::in_unit(Unit& unit, Key key) {
  watch(key, unit.id);
  scratch_.clear();
  append_matches(unit, key, scratch_);
  return arena_.copy<Ref>(scratch_);
}

Refs Catalog::anywhere(Key key) {
  watch(key);
  const Refs*& known = shared_[key];
  if (known != nullptr) return *known;

  scratch_.clear();
  for (const FileId file : program_.sharers(key)) {
    append_matches(load(file), key, scratch_);
    // Thousands of files may open one namespace, and one of them tells all there is to know.
    if (!scratch_.empty() && is_namespace(scratch_.back()->kind) && !scratch_.back().in_prelude()) break;
  }
  const auto in_prelude = [](Ref found) { return found.in_prelude(); };
  if (!std::ranges::all_of(scratch_, in_prelude)) std::erase_if(scratch_, in_prelude);
  known = arena_.make(arena_.copy<Ref>(scratch_));
  return *known;
}

bool Catalog::has_file(std::string_view path) {
  watch(file_key(path));
  return program_.find(path).has_value();
}

Unit* Catalog::unit_at(std::string_view path) {
  watch(file_key(path));
  const std::optional<FileId> id = program_.find(path);
  return id ? &load(*id) : nullptr;
}

std::vector<Surroundings::Published> Catalog::published(Key key) {
  std::vector<Published> all;
  for (const Ref holder : anywhere(key))
    if (const Expr& value = holder.facts()[holder->value]; value.op == Op::module)
      all.push_back({holder.unit->path, holder.facts().texts[value.a]});
  return all;
}

}  // namespace pmm::inline engine
