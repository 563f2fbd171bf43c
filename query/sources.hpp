// The source text behind the graph.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "index/project.hpp"

namespace pmm {

/// Reads each file once, on first use. Views last as long as this object, which serves one thread.
class Sources {
 public:
  explicit Sources(Project& project) : project_(project) {}

  /// Empty if the file has gone.
  std::string_view text(FileId file);
  /// Without its line end.
  std::string_view line(FileId file, std::uint32_t number);
  /// The line as an answer quotes it: trimmed, and cut if it is very long.
  std::string quote(FileId file, std::uint32_t number);
  /// The definition up to its body, on one line without comments, cut to about `bytes`.
  std::string signature(SymbolId id, std::size_t bytes = 240);
  /// The lines of the whole definition, decorators included.
  std::string_view definition(SymbolId id);

 private:
  struct File {
    std::string text;
    std::vector<std::string_view> lines;  ///< Split on first use.
  };
  File& load(FileId file);

  Project& project_;
  std::unordered_map<FileId, File> files_;
};

/// A part of a file's text, less the comments and docstrings in it.
std::string without_comments(std::string_view text, const Outline& outline, Span span);

/// For each line, whether it is part of a statement that imports something or names the file's package.
std::vector<bool> import_lines(const std::vector<std::string_view>& lines);

/// The number of the line that holds an offset.
std::uint32_t line_at(std::string_view text, std::size_t offset);
/// Where `word` next stands in `text` with no letter, digit or underscore beside it; `npos` if nowhere.
std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0);

inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

/// The files that were not parsed and whose text holds one of the names, so that an answer may lack their calls.
std::vector<FileId> skipped_files_mentioning(Project& project, const std::vector<std::string_view>& names);

}  // namespace pmm
