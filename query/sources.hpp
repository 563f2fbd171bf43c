// The source text behind the graph.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "index/project.hpp"
#include "support/text.hpp"

namespace pmm {

/// Reads each file once, on first use. Views last as long as this object, which serves one thread.
class Sources {
 public:
  explicit Sources(Project& project) : project_(project) {}

  /// Empty if the file has gone.
  std::string_view text(FileId file);
  /// Without its line end.
  std::string_view line(FileId file, std::uint32_t number);
  /// The lines on which `part` stands in the text, each once.
  std::vector<std::uint32_t> lines_with(FileId file, std::string_view part);
  /// The line as an answer quotes it: trimmed, with secrets masked, and cut if it is very long.
  std::string quote(FileId file, std::uint32_t number);
  /// The definition up to its body, on one line without comments or secrets, cut to about `bytes`.
  std::string signature(SymbolId id, std::size_t bytes = 240);
  /// The lines of the whole definition, decorators included.
  std::string_view definition(SymbolId id);
  /// The lines of the definition that come before its name.
  std::string_view decorators(SymbolId id);
  /// The starts of strings from which the code may build names, as `visit_` in `"visit_" + kind`. They view `text`.
  const std::vector<std::string_view>& name_prefixes(FileId file);

 private:
  struct File {
    std::string text;
    std::vector<std::string_view> lines;  ///< Split on first use.
    std::optional<std::vector<std::string_view>> name_prefixes;
  };
  File& load(FileId file);
  const std::vector<std::string_view>& lines(FileId file);

  Project& project_;
  std::unordered_map<FileId, File> files_;
};

inline bool is_decorated(const Symbol& symbol) { return symbol.first_line < symbol.line; }

/// For each line from 1 to `lines`, the index of the innermost symbol that covers it.
std::vector<std::uint32_t> symbols_by_line(const Outline& outline, std::size_t lines);

/// For each line, whether it is part of a statement that imports something or names the file's package.
std::vector<bool> import_lines(const std::vector<std::string_view>& lines);

/// The files that were not parsed and whose text holds one of the names, so that an answer may lack their calls.
std::vector<FileId> skipped_files_mentioning(Project& project, const std::vector<std::string_view>& names);

}  // namespace pmm
