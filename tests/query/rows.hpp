// Answers of the graph commands as lists of strings, which a failed check prints well.
#pragma once

#include <algorithm>

#include "harness/repo.hpp"

namespace pmm::test {

/// For each object of the list, the fields' values with a space between them.
inline Words rows(const Json& list, const Words& fields) {
  Words found;
  for (const Json& entry : list) {
    std::string row;
    for (const std::string& field : fields)
      row += (row.empty() ? "" : " ") +
             (entry.at(field).is_string() ? entry.at(field).get<std::string>() : dump(entry.at(field)));
    found.push_back(row);
  }
  return found;
}

inline Words sorted(Words words) {
  std::sort(words.begin(), words.end());
  return words;
}

}  // namespace pmm::test
