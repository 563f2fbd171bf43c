#include "support/edit_distance.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace pmm {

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

}  // namespace pmm
