// Near matches for a name or a path that was not found.
#include <algorithm>
#include <numeric>
#include <set>

#include "query/lookup.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kSuggestions = 5;
constexpr std::size_t kFar = SIZE_MAX;

/// Insertions, deletions, replacements and swaps of neighbours; `kFar` if it takes more than `most`.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t most) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > most) return kFar;
  thread_local std::vector<std::size_t> before;
  thread_local std::vector<std::size_t> last;
  thread_local std::vector<std::size_t> row;
  for (auto* line : {&before, &last, &row}) line->resize(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
    if (*std::min_element(row.begin(), row.end()) > most) return kFar;
  }
  return row.back() > most ? kFar : row.back();
}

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
