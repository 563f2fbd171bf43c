#include "support/clock.hpp"

#include "support/format.hpp"

namespace pmm {

std::string utc_timestamp(std::chrono::system_clock::time_point time) {
  return formatted("{:%FT%T}Z", std::chrono::floor<std::chrono::milliseconds>(time));
}

}  // namespace pmm
