#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pmm {

/// Keeps the few candidates whose names are nearest to one that was not found: a typo away from it, or holding it.
/// Case and underscores do not count, so that `getUser` meets `get_user`.
class Nearest {
 public:
  static constexpr std::size_t kKept = 5;

  explicit Nearest(std::string_view wanted);

  /// The candidate must outlive this object.
  void consider(std::string_view name, std::string_view candidate);
  void merge(const Nearest& other);
  /// The nearest first.
  std::vector<std::string> candidates() const;

 private:
  using Entry = std::pair<std::size_t, std::string_view>;

  void keep(const Entry& entry);

  std::string wanted_;
  std::set<Entry> best_;
};

/// "; did you mean 'X'?" for the nearest of the choices; empty if none is near.
template <class Choices>
std::string did_you_mean(std::string_view word, const Choices& choices) {
  Nearest nearest(word);
  for (const std::string_view choice : choices) nearest.consider(choice, choice);
  const std::vector<std::string> near = nearest.candidates();
  return near.empty() ? "" : "; did you mean '" + near.front() + "'?";
}

}  // namespace pmm
