// Where names occur in source text, in the code as it is and as it was.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "memory/anchors/history.hpp"

namespace pmm::anchors {

using Names = std::set<std::string, std::less<>>;

/// Finds many whole words in one pass.
class WordFinder {
 public:
  /// The word must outlive the finder.
  void add(std::string_view word);
  /// Passes on each occurrence, as a view into `text`.
  void find(std::string_view text, const std::function<void(std::string_view word)>& found) const;

 private:
  std::vector<bool> likely_ = std::vector<bool>(1 << 16);
  std::set<std::string_view> words_;
};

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

/// For each word, its most telling use in each file that has one. Only files that changed are read again.
std::map<std::string, std::vector<Use>, std::less<>> find_uses(const History& history, const Names& words);

/// A definition in the old side of a revision.
struct Former {
  Defined defined;
  const Revision* revision = nullptr;
  bool in_sql = false;  ///< A table or an index, created by a string.
};

enum class Effort {
  thorough,
  quick,  ///< A name that was never looked for is looked for in the latest changes only.
};

/// Narrows a search for a dotted name to the versions of one file.
inline std::string within_file(std::string_view symbol, std::string_view file) {
  return std::string(file).append("#.").append(symbol);
}

/// For each dotted name, definitions of its last part, the latest first. Each old version is searched once.
std::map<std::string, std::vector<Former>, std::less<>> find_former(const History& history, const Names& symbols,
                                                                    Effort effort);

}  // namespace pmm::anchors
