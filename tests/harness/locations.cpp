#include "harness/locations.hpp"

#include <cstdlib>

namespace pmm::test {
namespace {

const char* setting(const char* variable, const char* built_in) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : built_in;
}

}  // namespace

const char* binary() { return setting("PMM_TEST_BINARY", PMM_BINARY); }
const char* source_folder() { return setting("PMM_TEST_SOURCE", PMM_SOURCE); }

}  // namespace pmm::test
