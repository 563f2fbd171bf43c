#include "support/nearest.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "support/text.hpp"

namespace pmm {
namespace {

std::string folded(std::string_view name) {
  std::string letters = lower(name);
  std::erase(letters, '_');
  return letters;
}

/// Insertions, deletions, replacements and swaps of neighbours; nothing if it takes more than `most`.
std::optional<std::size_t> edit_distance(std::string_view a, std::string_view b, std::size_t most) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > most) return std::nullopt;
  // The last three rows of the table. They are kept, since every name in a project comes through here.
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
    if (std::ranges::min(row) > most) return std::nullopt;
  }
  return row.back() > most ? std::nullopt : std::optional(row.back());
}

}  // namespace

Nearest::Nearest(std::string_view wanted) : wanted_(folded(wanted)) {}

void Nearest::consider(std::string_view name, std::string_view candidate) {
  const std::string letters = folded(name);
  const std::size_t typos = std::min<std::size_t>(3, (wanted_.size() + 1) / 4);
  if (const std::optional<std::size_t> distance = edit_distance(wanted_, letters, typos)) {
    keep({*distance, candidate});
  } else if (wanted_.size() >= 3 && letters.contains(wanted_)) {
    keep({typos + letters.size() - wanted_.size(), candidate});
  }
}

void Nearest::merge(const Nearest& other) {
  for (const Entry& entry : other.best_) keep(entry);
}

std::vector<std::string> Nearest::candidates() const {
  std::vector<std::string> found;
  for (const auto& [distance, candidate] : best_) found.emplace_back(candidate);
  return found;
}

void Nearest::keep(const Entry& entry) {
  best_.insert(entry);
  if (best_.size() > kKept) best_.erase(std::prev(best_.end()));
}

}  // namespace pmm
