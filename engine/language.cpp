#include "engine/language.hpp"

#include <algorithm>

namespace pmm::inline engine {

Key Language::package(std::string_view dotted) const {
  Key key = hash_of(family);
  for (std::size_t start = 0, end = 0; start < dotted.size(); start = end + 1) {
    end = std::min(dotted.find('.', start), dotted.size());
    key = combine(key, hash_of(dotted.substr(start, end - start)));
  }
  return key;
}

}  // namespace pmm::inline engine
