// What became of a file, a folder or a symbol.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "memory/anchors/history/history.hpp"

namespace pmm::anchors {

constexpr Moment kUnknownMoment = UINT32_MAX;

struct Fate {
  Moment moment = 0;         ///< When it went.
  std::string file;          ///< Its successor, which exists in the snapshot; empty if it has none.
  std::string symbol;        ///< Qualified.
  bool certain = false;      ///< No other successor is plausible, so a note can be rewritten.
  bool unique_name = false;  ///< No other symbol in its file has the same last part.
};

/// Nothing if it is not gone, or went where pmm cannot follow: into a submodule, or a language that it does not parse.
std::optional<Fate> fate_of_path(History& history, const Place& place);
/// `revision` is one whose old side has the definition.
std::optional<Fate> fate_of_symbol(History& history, const Revision& revision, const std::string& qualified);

/// Source code in a language that pmm does not parse.
bool is_unparsed_code(std::string_view path);

/// Whether what went from `path` at that moment may live on in a submodule that is not checked out: one that holds the
/// path, is named like one of its folders, or was added just then.
bool may_be_in_submodule(const History& history, std::string_view path, Moment moment);

}  // namespace pmm::anchors
