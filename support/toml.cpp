#include "support/toml.hpp"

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
