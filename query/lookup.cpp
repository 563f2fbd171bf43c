#include "query/lookup.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <climits>

#include "grammars/source.hpp"
#include "query/habits.hpp"
#include "query/hierarchy.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Words = std::vector<std::string_view>;
using Equal = bool (*)(std::string_view written, std::string_view actual);

bool same(std::string_view written, std::string_view actual) { return written == actual; }

bool fits_glob(std::string_view glob, std::string_view actual) {
  const std::string_view start = glob.substr(0, glob.find_first_of("*?[\\"));
  return actual.starts_with(start) && fnmatch(std::string(glob).c_str(), std::string(actual).c_str(), 0) == 0;
}

/// The parts of `a.b::c`, in any language's punctuation. A `#` that opens a part marks a private name.
Words parts_of(std::string_view text) {
  Words parts;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(".:/\\#", text[start] == '#' ? start + 1 : start), text.size());
    if (end > start) parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

/// `path#qualifier.qualifier.name`
struct Spelling {
  std::string_view path;
  Words qualifiers;
  std::string_view name;
};

Spelling parse(std::string_view text) {
  Spelling spelling;
  text = trim(text);
  if (text.ends_with("()") && !text.ends_with("operator()")) text.remove_suffix(2);
  for (const std::string_view mark : {"#", "::"}) {
    const std::size_t at = text.find(mark);
    if (at == std::string_view::npos || language_of(text.substr(0, at)).empty()) continue;
    spelling.path = text.substr(0, at);
    while (spelling.path.starts_with("./") || spelling.path.starts_with("../"))
      spelling.path.remove_prefix(spelling.path.find('/') + 1);
    text.remove_prefix(at + mark.size());
    break;
  }
  spelling.qualifiers = parts_of(text);
  if (spelling.qualifiers.empty()) return spelling;
  spelling.name = spelling.qualifiers.back();
  // An Objective-C selector keeps its colons.
  if (text.ends_with(':')) spelling.name = text.substr(text.rfind('.') + 1);
  std::erase_if(spelling.qualifiers,
                [&](std::string_view part) { return part.data() >= spelling.name.data() || part == "crate"; });
  return spelling;
}

constexpr int kMismatch = INT_MAX;
constexpr int kPartialPath = 8;  // Looser than any way to name a module.

/// How loosely the words name the module at `path`: as itself, as its package, or as a package that re-exports it.
int module_looseness(Words words, std::string_view path, Equal equal) {
  Words module = split(without_extension(path), '/');
  if (stands_for_folder(path) && words.back() != module.back()) module.pop_back();
  int gaps = 0;
  for (; !words.empty() && !module.empty(); module.pop_back()) {
    if (equal(words.back(), module.back())) {
      words.pop_back();
    } else {
      ++gaps;
    }
  }
  return words.empty() ? 1 + std::min(gaps, 2) : kMismatch;
}

/// 0 if the spelling is the symbol's own, and more the more it leaves out.
int looseness(const Graph& graph, SymbolId id, const Spelling& spelling, Equal equal) {
  if (spelling.path.empty() && spelling.qualifiers.empty()) return 0;
  const std::string_view path = graph.path(id.file);
  int loose = 0;
  if (!spelling.path.empty() && !equal(spelling.path, path)) {
    if (!ends_with_path(path, spelling.path) && !equal(spelling.path, name_of(path))) return kMismatch;
    loose = kPartialPath;
  }
  const std::string qualified = graph.qualified(id);
  Words owners = split(std::string_view(qualified).substr(0, qualified.size() - graph.name(id).size()), '.');
  Words words = spelling.qualifiers;
  while (!words.empty() && !owners.empty() && equal(words.back(), owners.back())) {
    words.pop_back();
    owners.pop_back();
  }
  if (words.empty()) return loose + (spelling.path.empty() || owners.empty() ? 0 : 1);
  const int module = owners.empty() ? module_looseness(words, path, equal) : kMismatch;
  return module == kMismatch ? kMismatch : loose + module;
}

/// The symbols that the spelling fits least loosely.
std::vector<SymbolId> closest(const Graph& graph, const Spelling& spelling) {
  std::vector<SymbolId> found;
  int best = kMismatch - 1;
  for (const SymbolId id : graph.named(spelling.name)) {
    const int loose = looseness(graph, id, spelling, same);
    if (loose < best) found.clear();
    best = std::min(best, loose);
    if (loose == best) found.push_back(id);
  }
  // A type's extensions and constructors bear its name, and are part of it.
  if (std::any_of(found.begin(), found.end(), [&](SymbolId id) { return is_type(graph.symbol(id).kind); }))
    std::erase_if(found, [&](SymbolId id) {
      return graph.symbol(id).kind == Kind::extension || graph.symbol(id).kind == Kind::constructor;
    });
  return found;
}

/// The member as the nearest base of the named type defines it.
std::vector<SymbolId> inherited(const Graph& graph, const Spelling& spelling) {
  const Words outer(spelling.qualifiers.begin(), spelling.qualifiers.end() - 1);
  for (const SymbolId type : closest(graph, {spelling.path, outer, spelling.qualifiers.back()})) {
    if (!is_type(graph.symbol(type).kind)) continue;
    for (const SymbolId base : bases_of(graph, type)) {
      std::vector<SymbolId> found = closest(graph, {graph.path(base.file), {graph.name(base)}, spelling.name});
      if (found.empty()) found = closest(graph, {{}, {graph.name(base)}, spelling.name});
      if (!found.empty()) return found;
    }
  }
  return {};
}

/// For a name that no punctuation rule fits, such as a test's title or an operator.
std::vector<SymbolId> spelled_exactly(const Graph& graph, std::string_view text) {
  std::vector<SymbolId> found;
  const std::size_t mark = text.find('#');
  if (const auto file = mark == std::string_view::npos ? std::nullopt : graph.find_file(text.substr(0, mark)))
    for (const SymbolId id : symbols_of(graph, *file))
      if (graph.qualified(id) == text.substr(mark + 1)) found.push_back(id);
  return found.empty() && !text.empty() ? graph.named(text) : found;
}

}  // namespace

std::vector<SymbolId> find_symbols(const Graph& graph, std::string_view spelling) {
  const Spelling parsed = parse(spelling);
  std::vector<SymbolId> found;
  if (!parsed.name.empty()) found = closest(graph, parsed);
  if (found.empty() && !parsed.qualifiers.empty()) found = inherited(graph, parsed);
  return found.empty() && parsed.name != spelling ? spelled_exactly(graph, spelling) : found;
}

bool is_glob(std::string_view spelling) { return contains_any(spelling, {"*", "?", "["}); }

std::vector<SymbolId> find_or_match_symbols(const Graph& graph, std::string_view spelling) {
  const std::vector<SymbolId> found = find_symbols(graph, spelling);
  return found.empty() && is_glob(spelling) ? match_symbols(graph, spelling) : found;
}

std::vector<SymbolId> match_symbols(const Graph& graph, std::string_view glob) {
  const Spelling parsed = parse(glob);
  const auto fits = [&](std::string_view name) { return fits_glob(parsed.name, name); };
  return flattened(parallel_map(graph.files(), 64, [&](FileId file) {
    std::vector<SymbolId> matches;
    if (std::ranges::none_of(graph.names(file), fits)) return matches;
    for (const SymbolId id : symbols_of(graph, file))
      if (fits(graph.name(id)) && looseness(graph, id, parsed, fits_glob) != kMismatch) matches.push_back(id);
    return matches;
  }));
}

std::span<const FileId> files_below(const Graph& graph, std::string_view folder) {
  const std::span<const FileId> files = graph.files();
  const std::string prefix = folder.empty() ? "" : std::string(folder) + "/";
  const auto first =
      std::partition_point(files.begin(), files.end(), [&](FileId id) { return graph.path(id) < prefix; });
  return {first,
          std::partition_point(first, files.end(), [&](FileId id) { return graph.path(id).starts_with(prefix); })};
}

std::vector<SymbolId> symbols_of(const Graph& graph, FileId file) {
  std::vector<SymbolId> ids;
  for (const Symbol& symbol : graph.outline(file).symbols)
    if (symbol.tag != 0) ids.push_back({file, symbol.tag});
  return ids;
}

std::string spell(const Graph& graph, SymbolId id) {
  const std::string path(graph.path(id.file));
  return is_file(id) ? path : path + "#" + graph.qualified(id);
}

std::string_view last_name_of(std::string_view spelling) { return parse(spelling).name; }

}  // namespace pmm
