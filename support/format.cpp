#include "support/format.hpp"

namespace pmm {

std::string formatted_with(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace pmm
