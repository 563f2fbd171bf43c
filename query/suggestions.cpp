// Near matches for a name or a path that was not found.
#include <algorithm>
#include <set>

#include "query/lookup.hpp"
#include "support/edit_distance.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kSuggestions = 5;

/// Without case or underscores, so that `getUser` meets `get_user`.
std::string folded(std::string_view name) {
  std::string letters = lower(name);
  std::erase(letters, '_');
  return letters;
}

/// Keeps the few nearest of the candidates that it is shown.
class Nearest {
 public:
  explicit Nearest(std::string_view wanted) : wanted_(folded(wanted)) {}

  void consider(std::string_view name, std::string_view candidate) {
    const std::string letters = folded(name);
    const std::size_t most = std::min<std::size_t>(3, (wanted_.size() + 1) / 4);
    std::size_t distance = edit_distance(wanted_, letters, most);
    if (distance == kFar && wanted_.size() >= 3 && contains(letters, wanted_))
      distance = most + letters.size() - wanted_.size();
    if (distance != kFar) keep({distance, candidate});
  }
  void merge(const Nearest& other) {
    for (const auto& entry : other.best_) keep(entry);
  }
  std::vector<std::string> candidates() const {
    std::vector<std::string> found;
    for (const auto& [distance, candidate] : best_) found.emplace_back(candidate);
    return found;
  }

 private:
  using Entry = std::pair<std::size_t, std::string_view>;

  void keep(const Entry& entry) {
    best_.insert(entry);
    if (best_.size() > kSuggestions) best_.erase(std::prev(best_.end()));
  }

  std::string wanted_;
  std::set<Entry> best_;
};

}  // namespace

std::vector<std::string> suggest_symbols(const Graph& graph, std::string_view spelling) {
  const std::string_view name = last_name_of(spelling);
  if (name.empty()) return {};

  // The name may be right and its owner wrong.
  std::vector<std::string> elsewhere;
  for (const Definition& definition : group_definitions(graph, graph.named(name)))
    if (elsewhere.size() < kSuggestions) elsewhere.push_back(spell(graph, definition.id));
  if (!elsewhere.empty()) return elsewhere;

  const std::span<const FileId> files = graph.files();
  std::vector<Nearest> nearest(core_count(), Nearest(name));
  parallel_for(
      files.size(),
      [&](std::size_t item, std::size_t worker) {
        for (const std::string_view other : graph.names(files[item])) nearest[worker].consider(other, other);
      },
      64);
  for (std::size_t worker = 1; worker < nearest.size(); ++worker) nearest[0].merge(nearest[worker]);
  std::vector<std::string> near = nearest[0].candidates();
  // Keep the owner that was written, where it has such a member.
  const std::string owner(spelling.substr(0, name.data() - spelling.data()));
  for (std::string& other : near)
    if (!owner.empty() && !find_symbols(graph, owner + other).empty()) other.insert(0, owner);
  std::stable_partition(near.begin(), near.end(), [&](const std::string& other) { return other.starts_with(owner); });
  return near;
}

std::vector<std::string> suggest_paths(const Tree& tree, std::string_view path) {
  Nearest nearest(name_of(path));
  for (const TreeFile& file : tree.files()) nearest.consider(name_of(file.path), file.path);
  return nearest.candidates();
}

}  // namespace pmm
