#include "query/lookup.hpp"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <map>

#include "grammars/source.hpp"
#include "query/calls.hpp"
#include "query/purpose.hpp"
#include "support/parallel.hpp"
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

bool ends_with_path(std::string_view path, std::string_view tail) {
  return path.ends_with(tail) && (path.size() == tail.size() || path[path.size() - tail.size() - 1] == '/');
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

/// How loosely the words name the module at `path`: as itself, as its package, or as a package that re-exports it.
int module_looseness(Words words, std::string_view path, Equal equal) {
  Words module = split(path.substr(0, path.size() - extension_of(path).size()), '/');
  if (is_one_of(module.back(), {"__init__", "index", "mod"}) && words.back() != module.back()) module.pop_back();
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
    loose = 8;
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

/// What a declaration shares with its definition. Empty where a symbol without a body is one in its own right.
std::string pairing_key(const Graph& graph, SymbolId id) {
  const std::string_view path = graph.path(id.file);
  const std::string_view language = language_of(path);
  if (is_one_of(language, {"python", "typescript", "tsx"})) return spell(graph, id);
  if (!is_one_of(extension_of(path), {".h", ".c"}) && !is_one_of(language, {"c", "cpp", "objc"})) return {};
  const Outline& outline = graph.outline(id.file);
  const Symbol& symbol = graph.symbol(id);
  if (symbol.is(Symbol::hidden) && symbol.kind == Kind::function) return spell(graph, id);
  // Namespaces are left out, since a definition may rely on `using namespace`.
  std::string key(symbol.name.in(outline.names));
  for (const Symbol* outer = &outline.symbols[symbol.parent]; outer->kind > Kind::module;
       outer = &outline.symbols[outer->parent])
    key = fmt::format("{}.{}", outer->name.in(outline.names), key);
  return key;
}

std::optional<std::string> exact_path(Project& project, std::string_view written) {
  std::vector<std::optional<std::string>> readings;
  if (const auto real = real_path_inside(project.root(), fs::absolute(fs::path(written))))
    readings.push_back(join_path("", real->lexically_relative(project.root()).string()));
  if (!written.starts_with('/')) readings.push_back(join_path("", written));
  const Tree& tree = project.tree();
  for (const auto& path : readings)
    if (path && (path->empty() || tree.find(*path) != nullptr || !tree.below(*path).empty())) return path;
  return std::nullopt;
}

}  // namespace

std::vector<SymbolId> find_symbols(const Graph& graph, std::string_view spelling) {
  const Spelling parsed = parse(spelling);
  std::vector<SymbolId> found;
  if (!parsed.name.empty()) found = closest(graph, parsed);
  if (found.empty() && !parsed.qualifiers.empty()) found = inherited(graph, parsed);
  return found.empty() && parsed.name != spelling ? spelled_exactly(graph, spelling) : found;
}

bool is_glob(std::string_view spelling) { return spelling.find_first_of("*?[") != std::string_view::npos; }

std::vector<SymbolId> match_symbols(const Graph& graph, std::string_view glob) {
  const Spelling parsed = parse(glob);
  const std::span<const FileId> files = graph.files();
  std::vector<std::vector<SymbolId>> matches(files.size());
  const auto fits = [&](std::string_view name) { return fits_glob(parsed.name, name); };
  parallel_for(
      files.size(),
      [&](std::size_t item, std::size_t) {
        const Words names = graph.names(files[item]);
        if (std::none_of(names.begin(), names.end(), fits)) return;
        for (const SymbolId id : symbols_of(graph, files[item]))
          if (fits(graph.name(id)) && looseness(graph, id, parsed, fits_glob) != kMismatch) matches[item].push_back(id);
      },
      64);
  std::vector<SymbolId> found;
  for (const std::vector<SymbolId>& part : matches) found.insert(found.end(), part.begin(), part.end());
  return found;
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
  return id.tag == 0 ? path : path + "#" + graph.qualified(id);
}

std::vector<Definition> group_definitions(const Graph& graph, std::span<const SymbolId> symbols) {
  std::map<std::string, std::vector<SymbolId>> declared;
  for (const SymbolId id : symbols)
    if (graph.symbol(id).is(Symbol::declaration)) declared[pairing_key(graph, id)].push_back(id);
  declared.erase("");

  std::vector<Definition> definitions;
  std::map<std::string, std::vector<SymbolId>> undefined = declared;
  for (const SymbolId id : symbols) {
    const std::string key = declared.empty() ? "" : pairing_key(graph, id);
    const auto announced = declared.find(key);
    if (announced == declared.end()) {
      definitions.push_back({id, {}});
    } else if (!graph.symbol(id).is(Symbol::declaration)) {
      const std::size_t count = std::min(announced->second.size(), kMaxCandidates * kMaxCandidates);
      definitions.push_back({id, {announced->second.begin(), announced->second.begin() + std::ptrdiff_t(count)}});
      undefined.erase(key);
    }
  }
  for (const auto& [key, ids] : undefined) definitions.push_back({ids.front(), {ids.begin() + 1, ids.end()}});
  std::stable_sort(definitions.begin(), definitions.end(), [&](const Definition& a, const Definition& b) {
    return a.id.file != b.id.file && purpose_of(graph.path(a.id.file)) < purpose_of(graph.path(b.id.file));
  });
  return definitions;
}

std::string_view last_name_of(std::string_view spelling) { return parse(spelling).name; }

std::optional<std::string> find_path(Project& project, std::string_view written) {
  if (written.empty()) return std::nullopt;
  if (auto path = exact_path(project, written)) return path;
  std::optional<std::string> only;
  for (const TreeFile& file : project.tree().files()) {
    if (!ends_with_path(file.path, written)) continue;
    if (only) return std::nullopt;
    only = file.path;
  }
  return only;
}

std::string Unknown::message() const {
  std::string text = fmt::format("no {} '{}'", sought, word);
  if (!suggestions.empty()) text += fmt::format("; did you mean {}?", fmt::join(suggestions, ", "));
  return text;
}

Targets find_targets(Project& project, std::span<const std::string> words) {
  const Graph& graph = project.graph();
  Targets targets;
  for (const std::string& word : words) {
    const std::optional<std::string> path = find_path(project, word);
    const bool is_file = path && project.tree().find(*path) != nullptr;
    // A bare word is a symbol before it is a folder or a script; `./word` is never one.
    const bool is_path = word.starts_with('.') || word.ends_with('/') || (is_file && !extension_of(word).empty());
    std::vector<SymbolId> symbols;
    if (!is_path) symbols = find_symbols(graph, word);
    if (symbols.empty() && !path && is_glob(word)) symbols = match_symbols(graph, word);

    if (!symbols.empty()) {
      targets.symbols.insert(targets.symbols.end(), symbols.begin(), symbols.end());
    } else if (is_file) {
      targets.paths.push_back(*path);
    } else if (path) {
      for (const FileId file : files_below(graph, *path)) targets.paths.emplace_back(graph.path(file));
    } else if (!contains(word, "#") && (contains(word, "/") || !language_of(word).empty())) {
      targets.unknown.push_back({word, suggest_paths(project.tree(), word), "file"});
    } else {
      targets.unknown.push_back({word, suggest_symbols(graph, word)});
    }
  }
  return targets;
}

}  // namespace pmm
