#include "query/sources.hpp"

#include <algorithm>

#include "engine/prose/secrets.hpp"
#include "support/ascii.hpp"
#include "support/parallel.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kQuoteBytes = 160;

bool may_mention(const Project& project, const SourceFile& file, const std::vector<std::string_view>& names) {
  if (file.skipped == Skip::unreadable) return true;
  try {
    const std::string text = project.read(file.path).value_or("");
    return std::any_of(names.begin(), names.end(), [&](std::string_view name) { return has_word(text, name); });
  } catch (const Error&) {
    return true;  // Too large to read, so nothing rules it out.
  }
}

/// A part of a file's text, less the comments and docstrings in it.
std::string without_comments(std::string_view text, const Outline& outline, Span span) {
  std::string code;
  auto comment = std::partition_point(outline.comments.begin(), outline.comments.end(),
                                      [&](Span earlier) { return earlier.start < span.start; });
  for (; comment != outline.comments.end() && comment->end <= span.end; ++comment) {
    if (comment->start < span.start) continue;
    code += Span{span.start, comment->start}.in(text);
    span.start = comment->end;
  }
  return code.append(span.in(text));
}

}  // namespace

Sources::File& Sources::load(FileId file) {
  const auto [entry, added] = files_.try_emplace(file);
  if (added) entry->second.text = project_.read(project_.graph().path(file)).value_or("");
  return entry->second;
}

std::string_view Sources::text(FileId file) { return load(file).text; }

const std::vector<std::string_view>& Sources::lines(FileId file) {
  File& loaded = load(file);
  if (loaded.lines.empty()) loaded.lines = lines_of(without_bom(loaded.text));
  return loaded.lines;
}

std::string_view Sources::line(FileId file, std::uint32_t number) {
  return number >= 1 && number <= lines(file).size() ? lines(file)[number - 1] : std::string_view();
}

std::vector<std::uint32_t> Sources::lines_with(FileId file, std::string_view part) {
  std::vector<std::uint32_t> numbers;
  if (!text(file).contains(part)) return numbers;
  for (std::uint32_t number = 1; number <= lines(file).size(); ++number)
    if (line(file, number).contains(part)) numbers.push_back(number);
  return numbers;
}

std::string Sources::quote(FileId file, std::uint32_t number) {
  return one_line(mask_secrets(line(file, number)), kQuoteBytes);
}

std::string Sources::signature(SymbolId id, std::size_t bytes) {
  const Graph& graph = project_.graph();
  const Span whole = graph.symbol(id).signature;
  std::string code = mask_secrets(without_comments(text(id.file), graph.outline(id.file), whole));
  code = one_line(std::string_view(code).substr(0, code.find_last_not_of(" \t\r\n{:;=") + 1));
  // Parameters that were written one a line read as if they had not been.
  for (const auto& [spread, tight] : {std::pair{"( ", "("}, {", )", ")"}, {" )", ")"}})
    for (std::size_t at = 0; (at = code.find(spread, at)) != std::string::npos && at < bytes;)
      code.replace(at, std::string_view(spread).size(), tight);
  return code.empty() ? graph.qualified(id) : one_line(code, bytes);
}

std::string_view Sources::definition(SymbolId id) {
  if (is_file(id)) return text(id.file);
  const Symbol& symbol = project_.graph().symbol(id);
  const std::string_view first = line(id.file, symbol.first_line);
  const std::string_view last = line(id.file, symbol.end_line);
  // The file may have lost lines since it was indexed.
  return last.data() == nullptr || first.data() == nullptr ? first : std::string_view(first.begin(), last.end());
}

std::string_view Sources::decorators(SymbolId id) {
  const std::string_view whole = definition(id);
  const std::string_view heading = line(id.file, project_.graph().symbol(id).line);
  return heading.empty() ? heading : whole.substr(0, heading.data() - whole.data());
}

const std::vector<std::string_view>& Sources::name_prefixes(FileId file) {
  File& loaded = load(file);
  if (loaded.name_prefixes) return *loaded.name_prefixes;
  std::vector<std::string_view>& found = loaded.name_prefixes.emplace();
  const std::string_view code = loaded.text;
  for (std::size_t end = 0; (end = code.find('_', end) + 1) != 0 && end < code.size();) {
    if (!is_any_of(code[end], "\"'{%$#")) continue;
    std::size_t start = end;
    while (start > 0 && is_name_byte(code[start - 1])) --start;
    if (start > 0 && is_any_of(code[start - 1], "\"'`")) found.push_back(code.substr(start, end - start));
  }
  return found;
}

std::vector<std::uint32_t> symbols_by_line(const Outline& outline, std::size_t lines) {
  std::vector<std::uint32_t> innermost(lines + 1);
  for (std::uint32_t index = 1; index < outline.symbols.size(); ++index) {
    const Symbol& symbol = outline.symbols[index];
    for (std::size_t line = symbol.first_line; line <= std::min<std::size_t>(symbol.end_line, lines); ++line)
      innermost[line] = index;
  }
  return innermost;
}

std::vector<bool> import_lines(const std::vector<std::string_view>& lines) {
  static const Pattern opening(
      R"(^\s*(?:@testable |pub |global )?(?:import|from|use|using|package|require|require_relative)\b[^=]*$)"
      R"(|^\s*#\s*(?:include|import)\b|^(?:const|let|var) [^=]+= require\([^()]*\);?$)");
  std::vector<bool> marks;
  std::ptrdiff_t open = 0;
  for (const std::string_view line : lines) {
    marks.push_back(open > 0 || opening.occurs_in(line));
    if (!marks.back()) continue;
    for (const char byte : line) open += int{is_any_of(byte, "({")} - int{is_any_of(byte, ")}")};
    open = std::max<std::ptrdiff_t>(open, 0);
  }
  return marks;
}

std::vector<FileId> skipped_files_mentioning(Project& project, const std::vector<std::string_view>& names) {
  const Graph& graph = project.graph();
  std::vector<FileId> skipped;
  for (const FileId file : graph.files())
    if (graph.file(file).skipped != Skip::none) skipped.push_back(file);
  parallel_for(skipped.size(), 4, [&](std::size_t item) {
    if (names.empty() || !may_mention(project, graph.file(skipped[item]), names)) skipped[item] = kNoFile;
  });
  std::erase(skipped, kNoFile);
  return skipped;
}

}  // namespace pmm
