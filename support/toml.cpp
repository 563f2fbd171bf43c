#include "support/toml.hpp"

// toml++ asserts what malformed input such as `[;` breaks, just before it reports the error. A debug build would abort,
// and NDEBUG would hand the assertion to the optimiser as a fact.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <sstream>

#include "support/error.hpp"

namespace pmm {

Json parse_toml(std::string_view text, std::string_view name) {
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(text));
    return Json::parse(json.str());
  } catch (const toml::parse_error& error) {
    fail("{}:{}: {}", name, error.source().begin.line, error.description());
  }
}

}  // namespace pmm
