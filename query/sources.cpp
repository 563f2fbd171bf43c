#include "query/sources.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "engine/spelling.hpp"
#include "support/parallel.hpp"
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

}  // namespace

Sources::File& Sources::load(FileId file) {
  const auto [entry, added] = files_.try_emplace(file);
  if (added) entry->second.text = project_.read(project_.graph().path(file)).value_or("");
  return entry->second;
}

std::string_view Sources::text(FileId file) { return load(file).text; }

std::string_view Sources::line(FileId file, std::uint32_t number) {
  File& loaded = load(file);
  if (loaded.lines.empty()) loaded.lines = lines_of(without_bom(loaded.text));
  return number >= 1 && number <= loaded.lines.size() ? loaded.lines[number - 1] : std::string_view();
}

std::string Sources::quote(FileId file, std::uint32_t number) { return one_line(line(file, number), kQuoteBytes); }

std::string Sources::signature(SymbolId id, std::size_t bytes) {
  const Graph& graph = project_.graph();
  const Span whole = graph.symbol(id).signature;
  std::string code = without_comments(text(id.file), graph.outline(id.file), whole);
  code = one_line(std::string_view(code).substr(0, code.find_last_not_of(" \t\r\n{:;=") + 1));
  // Parameters that were written one a line read as if they had not been.
  for (const auto& [spread, tight] : {std::pair{"( ", "("}, {", )", ")"}, {" )", ")"}})
    for (std::size_t at = 0; (at = code.find(spread, at)) != std::string::npos && at < bytes;)
      code.replace(at, std::string_view(spread).size(), tight);
  return code.empty() ? graph.qualified(id) : one_line(code, bytes);
}

std::string_view Sources::definition(SymbolId id) {
  const Symbol& symbol = project_.graph().symbol(id);
  const std::string_view first = line(id.file, symbol.first_line);
  const std::string_view last = line(id.file, symbol.end_line);
  if (id.tag == 0 || first.data() == nullptr || last.data() == nullptr) return id.tag == 0 ? text(id.file) : first;
  return {first.data(), last.data() + last.size()};
}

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

std::vector<bool> import_lines(const std::vector<std::string_view>& lines) {
  static const RE2 opening(
      R"(^\s*(?:@testable |pub |global )?(?:import|from|use|using|package|require|require_relative)\b[^=]*$)"
      R"(|^\s*#\s*(?:include|import)\b|^(?:const|let|var) [^=]+= require\([^()]*\);?$)");
  std::vector<bool> marks;
  std::ptrdiff_t open = 0;
  for (const std::string_view line : lines) {
    marks.push_back(open > 0 || RE2::PartialMatch(re2::StringPiece(line.data(), line.size()), opening));
    if (!marks.back()) continue;
    for (const char byte : line) open += byte == '(' || byte == '{' ? 1 : byte == ')' || byte == '}' ? -1 : 0;
    open = std::max<std::ptrdiff_t>(open, 0);
  }
  return marks;
}

std::uint32_t line_at(std::string_view text, std::size_t offset) {
  return static_cast<std::uint32_t>(1 + std::count(text.begin(), text.begin() + offset, '\n'));
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
  if (word.empty()) return std::string_view::npos;
  for (std::size_t at = from; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_name_byte(text[at - 1])) && (end == text.size() || !is_name_byte(text[end]))) return at;
  }
  return std::string_view::npos;
}

std::vector<FileId> skipped_files_mentioning(Project& project, const std::vector<std::string_view>& names) {
  const Graph& graph = project.graph();
  std::vector<FileId> skipped;
  for (const FileId file : graph.files())
    if (graph.file(file).skipped != Skip::none) skipped.push_back(file);
  parallel_for(
      skipped.size(),
      [&](std::size_t item, std::size_t) {
        if (names.empty() || !may_mention(project, graph.file(skipped[item]), names)) skipped[item] = kNoFile;
      },
      4);
  std::erase(skipped, kNoFile);
  return skipped;
}

}  // namespace pmm
