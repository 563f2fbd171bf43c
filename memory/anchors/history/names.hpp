// The identifiers in source text, found without parsing it.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/ascii.hpp"
#include "support/text.hpp"

namespace pmm::anchors {

using Names = std::set<std::string, std::less<>>;

/// Calls `visit` with each run of letters, digits and underscores, in any script, as a view into the text.
template <class Visit>
void for_each_name(std::string_view text, const Visit& visit) {
  static constexpr std::array<bool, 256> kInName = [] {
    std::array<bool, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte)
      table[byte] = is_name_byte(static_cast<char>(byte)) || !is_ascii(static_cast<char>(byte));
    return table;
  }();
  const bool* in_name = kInName.data();
  const char* end = text.data() + text.size();
  for (const char* at = without_bom(text).data(); at != end;) {
    while (at != end && !in_name[static_cast<unsigned char>(*at)]) ++at;
    const char* start = at;
    while (at != end && in_name[static_cast<unsigned char>(*at)]) ++at;
    if (at != start) visit(std::string_view(start, at));
  }
}

/// Finds many names in one pass.
class NameFinder {
 public:
  /// The name must outlive the finder.
  void add(std::string_view name) {
    likely_[glance(name)] = true;
    names_.insert(name);
  }

  template <class Found>
  void find(std::string_view text, const Found& found) const {
    for_each_name(text, [&](std::string_view name) {
      if (likely_[glance(name)] && names_.contains(name)) found(name);
    });
  }

 private:
  /// A hash that costs next to nothing, to turn most names away.
  static std::uint16_t glance(std::string_view name) {
    return static_cast<std::uint16_t>(name.size() * 7919 + name.front() * 509 + name[name.size() / 2] * 31 +
                                      name.back() * 1031);
  }

  std::vector<bool> likely_ = std::vector<bool>(1 << 16);
  std::set<std::string_view> names_;
};

}  // namespace pmm::anchors
