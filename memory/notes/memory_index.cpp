#include "memory/notes/memory_index.hpp"

#include "engine/prose/lines.hpp"
#include "engine/prose/mentions.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::size_t kLoadedLines = 200;
constexpr std::size_t kLoadedCharacters = 25'000;
constexpr std::size_t kTitleBytes = 80;
constexpr std::size_t kCueBytes = 150;

/// A Markdown link, with its label as the group.
const Pattern& link_pattern() {
  static const Pattern kLink(R"(\[([^\]]*)\]\((?:<[^>]*>)?[^)]*\))", Pattern::bytes);
  return kLink;
}

/// The Markdown files that a line links to. The line is the entry of the first.
std::vector<std::string> linked_notes(std::string_view line) {
  std::vector<std::string> notes;
  for (const Mention& mention : find_mentions(trim(line)))
    if (mention.setting == Mention::Setting::link && is_markdown(mention.path))
      notes.push_back(join_path("", mention.path).value_or(""));
  return notes;
}

}  // namespace

std::uint32_t first_unloaded_line(const Document& index) {
  const std::vector<std::string_view> lines = lines_of(index.source);
  std::size_t count = 0;
  std::size_t characters = 0;
  for (const std::uint32_t number : index.loaded_lines()) {
    const std::string_view line = lines[number - 1];
    characters += line.size() - std::ranges::count_if(line, is_continuation);
    if ((count >= kLoadedLines || characters > kLoadedCharacters) && !trim(line).empty()) return number;
    ++count;
    ++characters;  // The line end.
  }
  return 0;
}

const DocumentFile* index_of(const DocumentFile& memory, std::span<const DocumentFile> documents) {
  const auto index = std::ranges::find_if(documents, [&](const DocumentFile& other) {
    return other.role == DocumentRole::memory_index && is_within(memory.file, folder_of(other.file));
  });
  return index == documents.end() ? nullptr : &*index;
}

std::string_view title_in(std::string_view index, std::string_view file_name) {
  const std::size_t end = index.find(formatted("]({})", file_name));
  const std::size_t start = end == std::string_view::npos ? end : index.rfind('[', end);
  return start == std::string_view::npos ? stem_of(file_name) : index.substr(start + 1, end - start - 1);
}

std::string_view link_target(std::string_view line) {
  static const Pattern kTarget(R"(\]\(<?([^)>#]+))");
  const auto match = kTarget.find(line);
  return match ? match->at(1) : std::string_view();
}

std::string index_line(std::string_view title, std::string_view file_name, std::string_view cue) {
  std::string label = one_line(title, kTitleBytes);
  std::erase_if(label, [](char byte) { return is_any_of(byte, "[]"); });
  const bool needs_brackets = file_name.find_first_of(" ()") != std::string_view::npos;
  const std::string target = needs_brackets ? formatted("<{}>", file_name) : std::string(file_name);
  // A link in the cue would make this the line of another note too.
  std::string plain(trim(cue));
  if (plain.contains("](")) plain = link_pattern().replace_all(plain, R"(\1)");
  return formatted("- [{}]({}){}{}", label, target, plain.empty() ? "" : " — ", one_line(plain, kCueBytes));
}

std::string with_index_line(std::string_view index, std::string_view file_name, std::string_view line) {
  const std::string_view body = without_bom(index);
  std::string result(index.substr(0, index.size() - body.size()));
  bool placed = line.empty();
  for (const std::string_view old : whole_lines(body)) {
    const bool may_link = old.contains(file_name) || old.contains("%");
    const std::vector<std::string> notes = may_link ? linked_notes(old) : std::vector<std::string>();
    if (notes.empty() || notes[0] != file_name) {
      result += old;
    } else if (std::ranges::count(notes, file_name) == std::ssize(notes)) {
      if (!std::exchange(placed, true)) result.append(line).append(line_end_in(index));
    } else {  // The line serves other notes too, so at most its first link goes.
      std::string kept(old);
      if (line.empty()) kept = link_pattern().replace_first(kept, R"(\1)");
      result += kept;
    }
  }
  if (!placed) append_line(result, line);
  return result;
}

}  // namespace pmm
