#include "memory/gate/state_file.hpp"

#include <algorithm>

#include "memory/gate/remember.hpp"
#include "support/text.hpp"

namespace pmm::gate {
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

StateEdit spliced(std::string_view source, Span replaced, std::string_view lead, std::string_view entry) {
  std::string text(source.substr(0, replaced.start));
  for (const char byte : lead) text += byte != '\n' ? std::string(1, byte) : contains(source, "\r\n") ? "\r\n" : "\n";
  const auto line = static_cast<std::uint32_t>(std::count(text.begin(), text.end(), '\n') + 1);
  return {text.append("- ").append(one_line(entry)).append(source.substr(replaced.end)), line};
}

}  // namespace

StateEdit with_entry(std::string_view source, std::string_view section, std::string_view entry) {
  const Section* wanted =
      std::find_if(std::begin(kSections), std::end(kSections), [&](const Section& s) { return s.name == section; });
  if (wanted == std::end(kSections)) fail("current-state.md has no section '{}'", section);
  const std::vector<Block> blocks = parse_blocks(source);
  const auto heading = std::find_if(blocks.begin(), blocks.end(), [&](const Block& block) {
    const std::string title = block.form == Block::Form::heading && block.level > 1 ? lower(block.text(source)) : "";
    return contains(title, wanted->english) || contains(title, wanted->chinese);
  });
  if (heading == blocks.end()) {
    const auto end = static_cast<std::uint32_t>(source.find_last_not_of("\r\n") + 1);
    return spliced(source, {end, end}, fmt::format("\n\n## {}\n\n", wanted->heading), entry);
  }
  const Block& last = std::find_if(heading + 1, blocks.end(),
                                   [](const Block& block) { return block.form == Block::Form::heading; })[-1];
  return spliced(source, {last.span.end, last.span.end}, last.form == Block::Form::item ? "\n" : "\n\n", entry);
}

StateEdit with_entry_replaced(std::string_view source, std::uint32_t line, std::string_view entry) {
  for (const Block& block : parse_blocks(source)) {
    if (block.line != line) continue;
    const auto indent = static_cast<std::uint32_t>(block.span.in(source).find_first_not_of(" \t"));
    return spliced(source, {block.span.start + indent, block.span.end}, "", entry);
  }
  fail("no entry of current-state.md starts at line {}", line);
}

}  // namespace pmm::gate

std::vector<std::string> pmm::state_sections() {
  std::vector<std::string> names;
  for (const gate::Section& section : gate::kSections) names.emplace_back(section.name);
  return names;
}
