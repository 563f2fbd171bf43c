#include "query/impact/changes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "grammars/source.hpp"
#include "query/impact/old_versions.hpp"
#include "query/sources.hpp"
#include "support/ascii.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// The lines of the text without comments, but for those that direct a tool, such as a Go example's output.
std::vector<std::string> code_lines(std::string text, const Outline& outline) {
  for (const Span comment : outline.comments) {
    const std::string_view content = comment.in(text);
    if (starts_with_any(content, {"//go:", "#!"}) || content.contains("Output:")) continue;
    for (std::size_t at = comment.start; at < comment.start + content.size(); ++at)
      if (text[at] != '\n') text[at] = '\0';
  }
  std::erase(text, '\0');
  std::vector<std::string> lines;
  for (const std::string_view line : lines_of(without_bom(text)))
    lines.emplace_back(line.substr(0, line.find_last_not_of(" \t") + 1));
  return lines;
}

/// One version of a file, cut into the code that is each symbol's own: its lines, less those of the symbols in it.
class Version {
 public:
  Version(const std::string& text, const Outline& outline) : outline_(outline), own_(outline.symbols.size()) {
    const std::vector<std::string> lines = code_lines(text, outline);
    const std::vector<std::uint32_t> owner = symbols_by_line(outline, lines.size());
    for (std::uint32_t index = 1; index < own_.size(); ++index) {
      const Symbol& symbol = outline.symbols[index];
      // Symbols may share the line of their names, and the order of a type's fields matters.
      if (symbol.line >= 1 && symbol.line <= lines.size()) own_[index] = lines[symbol.line - 1] + "\n";
      if (!is_callable(symbol.kind) && is_type(outline.symbols[symbol.parent].kind))
        own_[symbol.parent].append(outline.name(symbol)) += '\n';
      by_name_[outline.qualified(symbol)].push_back(index);
    }
    lines_.insert(lines.begin(), lines.end());
    const std::vector<bool> imports = import_lines({lines.begin(), lines.end()});
    for (std::size_t line = 1; line <= lines.size(); ++line)
      if (!lines[line - 1].empty())
        (owner[line] == 0 && imports[line - 1] ? imports_ : own_[owner[line]]).append(lines[line - 1]) += '\n';
  }

  const Symbol& symbol(std::uint32_t index) const { return outline_.symbols[index]; }
  std::string qualified(std::uint32_t index) const { return outline_.qualified(symbol(index)); }
  std::uint32_t size() const { return static_cast<std::uint32_t>(own_.size()); }
  const std::string& own(std::uint32_t index) const { return own_[index]; }
  std::string_view heading(std::uint32_t index) const {
    return std::string_view(own_[index]).substr(0, own_[index].find('\n'));
  }
  bool has_line(std::string_view line) const { return lines_.contains(line); }
  bool has_errors() const { return outline_.error_line != 0; }
  const std::string& imports() const { return imports_; }
  std::span<const std::uint32_t> named(const std::string& qualified) const {
    const auto found = by_name_.find(qualified);
    return found == by_name_.end() ? std::span<const std::uint32_t>() : found->second;
  }

 private:
  const Outline& outline_;
  std::vector<std::string> own_;
  std::string imports_;
  std::set<std::string, std::less<>> lines_;
  std::map<std::string, std::vector<std::uint32_t>> by_name_;
};

/// Whether every word of `before` is still in `after`, in the same order.
bool only_gained_words(std::string before, std::string_view after) {
  std::ranges::replace_if(before, [](char byte) { return is_any_of(byte, ",;(){}\n\t"); }, ' ');
  std::size_t at = 0;
  for (const std::string_view word : split(before, ' ')) {
    if ((at = find_word(after, word, at)) == std::string_view::npos) return false;
    at += word.size();
  }
  return true;
}

std::vector<Change> compare(const std::string& path, FileId file, const Version& before, const Version& now) {
  std::vector<Change> changes;
  std::vector<bool> lost_member(now.size());
  for (std::uint32_t index = 1; index < before.size(); ++index) {
    const Symbol& symbol = before.symbol(index);
    if (!now.named(before.qualified(index)).empty()) continue;
    // A syntax error can hide a definition that is still there.
    if ((before.has_errors() || now.has_errors()) && now.has_line(before.heading(index))) continue;
    if (!symbol.is(Symbol::local))
      changes.push_back({Change::Type::deleted, path, before.qualified(index), symbol.kind, symbol.line});
    // Its callers may now reach an inherited one.
    for (const std::uint32_t holder : now.named(before.qualified(symbol.parent)))
      lost_member[holder] = lost_member[holder] || !symbol.is(Symbol::test);
  }
  for (std::uint32_t index = 1; index < now.size(); ++index) {
    const std::string name = now.qualified(index);
    const std::span<const std::uint32_t> former = before.named(name);
    const bool same =
        std::any_of(former.begin(), former.end(), [&](std::uint32_t old) { return before.own(old) == now.own(index); });
    if (same && !lost_member[index] && former.size() <= now.named(name).size()) continue;
    const Symbol& symbol = now.symbol(index);
    changes.push_back({former.empty() ? Change::Type::added : Change::Type::modified, path, name, symbol.kind,
                       symbol.line, SymbolId{file, symbol.tag}});
  }
  // New imports serve the code that changed with them, and change nothing else.
  const bool imports_matter =
      before.imports() != now.imports() && (changes.empty() || !only_gained_words(before.imports(), now.imports()));
  if (file != kNoFile && (imports_matter || before.own(0) != now.own(0)))
    changes.push_back({.type = Change::Type::modified, .path = path, .line = 1, .id = SymbolId{file, 0}});
  return changes;
}

std::vector<Change> changes_in(const Project& project, const Graph& graph, const std::string& path,
                               const std::optional<std::string>& old_text) {
  const std::optional<FileId> file = graph.find_file(path);
  const bool exists = file || fs::exists(fs::symlink_status(project.root() / path));
  const std::optional<Inspection> old = old_text ? inspect(path, *old_text) : std::nullopt;
  Change whole{.type = exists ? Change::Type::modified : Change::Type::deleted, .path = path};
  if (file) whole.id = SymbolId{*file, 0};
  const bool parsed = file && graph.file(*file).skipped == Skip::none;
  const bool comparable = exists ? parsed && (old || !old_text) : old.has_value();
  if (!comparable) return {whole};

  const Outline none{.symbols = {Symbol{}}};
  std::vector<Change> changes =
      compare(path, file.value_or(kNoFile), Version(old_text.value_or(""), old ? old->outline : none),
              Version(file ? project.read(path).value_or("") : "", file ? graph.outline(*file) : none));
  if (!exists) changes.insert(changes.begin(), whole);
  for (Change& change : changes)
    if (!old) change.type = Change::Type::added;
  return changes;
}

}  // namespace

std::string_view to_string(Change::Type type) {
  constexpr std::array kNames{"named", "added", "modified", "deleted"};
  return kNames.at(static_cast<std::size_t>(type));
}

Diff diff_against(Project& project, std::string_view revision) {
  const Graph& graph = project.graph();
  const OldVersions versions = old_versions(project, revision.empty() ? "HEAD" : revision);
  Diff diff;
  for (const auto& [path, text] : versions) diff.paths.push_back(path);
  diff.changes = flattened(parallel_map(
      diff.paths, 1, [&](const std::string& path) { return changes_in(project, graph, path, versions.at(path)); }));
  return diff;
}

}  // namespace pmm
