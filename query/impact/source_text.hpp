#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/graph.hpp"
#include "support/text.hpp"

namespace pmm {

/// One file's text beside its part of the graph, for asking about names that the resolver bound to nothing.
class SourceText {
 public:
  /// A name in code, as opposed to one in a comment or a string.
  struct Mention {
    std::size_t offset = 0;
    std::uint32_t line = 0;
  };

  /// `text` must outlive this object.
  SourceText(const Graph& graph, FileId file, std::string_view text, std::vector<Span> tokens);

  FileId file() const { return file_; }
  std::string_view text() const { return text_; }
  const std::vector<std::string_view>& lines() const { return lines_; }
  std::string_view line(std::uint32_t number) const { return lines_[number - 1]; }
  bool is_import(std::uint32_t line) const { return is_import_[line - 1]; }
  bool imports_word(std::string_view word) const { return has_word(imports_, word); }

  std::vector<Mention> mentions_of(std::string_view name) const;
  const Symbol& symbol_at(std::uint32_t line) const { return graph_.outline(file_).symbols[symbols_[line]]; }
  std::span<const Edge> edges_at(std::uint32_t line) const;
  /// What stands before the `.`, `->` or `::` that precedes the offset; nothing if none does.
  std::optional<std::string_view> receiver_at(std::size_t offset) const;
  /// Whether the function has a parameter or a variable of that name.
  bool has_local(const Symbol& function, std::string_view name) const;

 private:
  const Graph& graph_;
  FileId file_;
  std::string_view text_;
  std::vector<Span> tokens_;
  std::vector<std::string_view> lines_;
  std::vector<bool> is_import_;
  std::vector<std::uint32_t> symbols_;  ///< By line.
  std::string imports_;                 ///< The text of all import lines.
};

}  // namespace pmm
