#include "memory/notes/state_file.hpp"

#include <algorithm>

#include "engine/prose/lines.hpp"
#include "support/error.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

struct Section {
  std::string_view name;
  std::string_view heading;
  std::string_view english;  ///< Either word marks the section's heading.
  std::string_view chinese;
};

constexpr Section kSections[] = {
    {"phase", "Current phase", "phase", "阶段"},     {"workarounds", "Workarounds", "workaround", "临时"},
    {"pitfalls", "Known pitfalls", "pitfall", "坑"}, {"debt", "Debt", "debt", "债"},
    {"blockers", "Blockers", "block", "阻塞"},
};

/// `lead` and `entry` in the place of `replaced`.
StateEdit spliced(std::string_view source, Span replaced, std::string_view lead, std::string_view entry) {
  std::string text(source.substr(0, replaced.start));
  for (const char& byte : lead) text += byte == '\n' ? line_end_in(source) : std::string_view(&byte, 1);
  const auto line = static_cast<std::uint32_t>(std::ranges::count(text, '\n') + 1);
  return {text.append(one_line(entry)).append(source.substr(replaced.end)), line};
}

/// The indent and the bullet or number that a list item starts with.
std::string_view mark_of(std::string_view item) {
  static const Pattern kMark(R"([ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?)", Pattern::bytes);
  return kMark.take(item).value().front();
}

}  // namespace

std::vector<Verification> find_verifications(const Document& state) {
  static const Pattern mark(R"((?i)last[ _-]verified[\s*_`]*(?::|：|\d))", Pattern::bytes);
  static const Pattern date(R"((?i)last[ _-]verified\D{0,12}(\d{4})(?:[-/.]|年)(\d\d?)(?:[-/.]|月)(\d\d?))",
                            Pattern::bytes);
  std::vector<Verification> found;
  for (const Block& block : state.blocks) {
    std::uint32_t number = block.line;
    for (const std::string_view line :
         lines_of(block.form == Block::Form::comment ? "" : block.span.in(state.source))) {
      if (const auto parts = date.find(line)) {
        found.push_back({formatted("{}-{:0>2}-{:0>2}", parts->at(1), parts->at(2), parts->at(3)), number});
      } else if (mark.occurs_in(line)) {
        found.push_back({"", number});
      }
      ++number;
    }
  }
  return found;
}

std::vector<std::string> state_sections() {
  std::vector<std::string> names;
  for (const Section& section : kSections) names.emplace_back(section.name);
  return names;
}

StateEdit with_entry(std::string_view source, std::string_view section, std::string_view entry) {
  const Section* wanted =
      std::find_if(std::begin(kSections), std::end(kSections), [&](const Section& s) { return s.name == section; });
  if (wanted == std::end(kSections)) fail("current-state.md has no section '{}'", section);
  const std::vector<Block> blocks = parse_blocks(source);
  const auto heading = std::find_if(blocks.begin(), blocks.end(), [&](const Block& block) {
    const std::string title = block.form == Block::Form::heading && block.level > 1 ? lower(block.text(source)) : "";
    return title.contains(wanted->english) || title.contains(wanted->chinese);
  });
  if (heading == blocks.end()) {
    const auto end = static_cast<std::uint32_t>(source.find_last_not_of("\r\n") + 1);
    return spliced(source, {end, end}, formatted("\n\n## {}\n\n- ", wanted->heading), entry);
  }
  const Block& last = std::find_if(heading + 1, blocks.end(),
                                   [](const Block& block) { return block.form == Block::Form::heading; })[-1];
  return spliced(source, {last.span.end, last.span.end}, last.form == Block::Form::item ? "\n- " : "\n\n- ", entry);
}

StateEdit with_entry_replaced(std::string_view source, std::uint32_t line, std::string_view entry) {
  for (const Block& block : parse_blocks(source)) {
    if (block.line != line) continue;
    if (block.form == Block::Form::row) fail("line {} of current-state.md is a row of a table: edit it by hand", line);
    return spliced(source, block.span, mark_of(block.span.in(source)), entry);
  }
  fail("no entry of current-state.md starts at line {}", line);
}

}  // namespace pmm
