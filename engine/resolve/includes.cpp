// Where names are shared by the whole project, what a file includes tells which of several namesakes it can mean.
#include <algorithm>
#include <functional>

#include "engine/resolve/evaluator.hpp"

namespace pmm::inline engine {
namespace {

// A file watches all that it includes, so its share of the index and of a refresh grows with their number.
constexpr std::size_t kMaxIncluded = 128;

}  // namespace

/// The file and what it includes, at any depth, sorted. Empty if they are too many.
std::span<const FileId> Evaluator::included_by(Unit& unit) {
  return catalog.remember_all(question(Topic::included, unit.id), [&] {
    std::vector<Unit*> reached{&unit};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      Unit& includer = *reached[next];
      for (const Ref list : catalog.in_unit(includer, includes_key(includer.facts[DefId::file].key)))
        for (const ExprId include : list.bases()) {
          const Value* header = evaluate(includer, include);
          if (header->sort != Sort::module || std::ranges::count(reached, header->ref.unit) != 0) continue;
          if (reached.size() == kMaxIncluded) return std::vector<FileId>();
          reached.push_back(header->ref.unit);
        }
    }
    std::vector<FileId> files;
    for (const Unit* one : reached) files.push_back(one->id);
    std::ranges::sort(files);
    return files;
  });
}

const Value* Evaluator::among_included(Unit& unit, const Value* callee) {
  if (callee->sort != Sort::function || callee->receiver != nullptr) return callee;
  const Members all = callee->overloads;
  const auto is_apart = [&](const Member& one) { return one.ref.unit != all[0].ref.unit; };
  const bool is_doubtful =
      std::ranges::all_of(all, [&](const Member& one) { return one.ref->doubt != 0 && one.ref.unit != &unit; });
  if (!is_doubtful && std::ranges::none_of(all, is_apart)) return callee;

  const std::span<const FileId> included = included_by(unit);
  if (included.empty()) return callee;
  std::vector<Member> seen(all.begin(), all.end());
  std::erase_if(seen, [&](const Member& one) {
    return !one.ref.in_prelude() && !std::ranges::binary_search(included, one.ref.unit->id);
  });
  // A header may rely on what its users include, and a build may include more than a file says.
  if (seen.empty())
    return is_doubtful ? make({.sort = Sort::outside, .is_doubtful = true, .name = all[0].ref.name()}) : callee;
  Value narrowed = *callee;
  narrowed.origin = seen[0].ref;
  narrowed.overloads = catalog.arena().copy<Member>(seen);
  return make(narrowed);
}

}  // namespace pmm::inline engine
