// Text cut to `--budget` and `--limit`, which says what it left out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace pmm {

/// Lines and lists, printed in the order in which they were added. The lists share what the lines leave of the
/// budget, so a long one never starves a later one, and an entry is rendered only if it may fit.
class Page {
 public:
  static constexpr std::size_t kDefaultBudget = 2000;
  using Render = std::function<std::string(std::size_t index)>;

  /// A budget of 0 tokens cuts nothing.
  explicit Page(std::size_t budget, std::size_t limit = SIZE_MAX) : budget_(budget), limit_(limit) {}
  /// `--limit` alone lifts the default budget.
  explicit Page(const Arguments& arguments, std::size_t default_budget = kDefaultBudget);

  /// Always printed.
  void line(std::string text);
  /// The heading, unless empty, and as many entries as fit, then the count of the others. Nothing if there are none.
  /// An entry may span lines, and is indented under a heading. `weight` is the list's share beside the others.
  void list(std::string heading, std::size_t count, Render render, std::size_t weight = 1);
  void list(std::string heading, std::vector<std::string> entries, std::size_t weight = 1);

  /// Entries that keep their order, while those of the highest rank number are the first to be left out.
  void ranked_list(std::vector<std::string> entries, const std::vector<std::size_t>& ranks, std::size_t weight = 1);

  /// How many things of this size the budget holds, and at least one.
  std::size_t room_for(std::size_t tokens) const {
    return budget_ == 0 ? SIZE_MAX : std::max<std::size_t>(budget_ / tokens, 1);
  }

  /// Calls the lists' `render`, so what those refer to must still be alive.
  std::string text() const;

 private:
  struct Part {
    std::string heading;
    std::size_t count = 0;  ///< 0 for a line.
    Render render;
    std::size_t weight = 1;
    std::vector<std::size_t> places;  ///< Where each entry is printed, if not in the order of choice.
  };

  std::size_t budget_;
  std::size_t limit_;
  std::vector<Part> parts_;
};

/// A JSON array of the items, each through `render`, cut to `--limit`.
template <class Items, class Render>
Json json_list(const Arguments& arguments, const Items& items, const Render& render) {
  Json list = Json::array();
  const std::size_t count = std::min<std::size_t>(items.size(), arguments.number("limit").value_or(SIZE_MAX));
  for (std::size_t index = 0; index < count; ++index) list.push_back(render(items[index]));
  return list;
}

}  // namespace pmm
