// Where the code as it is uses names that it does not define.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchors/history/history.hpp"
#include "memory/anchors/history/names.hpp"

namespace pmm::anchors {

/// An occurrence outside comments of a name that no parser found a definition for.
struct Use {
  enum class Form : std::uint8_t {
    other,
    key,      ///< Before a colon, as in an object or a schema.
    literal,  ///< A whole string, or a table in SQL.
  };

  std::string_view file;
  Form form = Form::other;
};

using Uses = std::map<std::string, std::vector<Use>, std::less<>>;

/// For each word, its most telling use in each file that has one. Only files that changed are read again.
Uses find_uses(const History& history, const Names& words);

}  // namespace pmm::anchors
