// The Markdown structure and the anchor syntax of a note, on any bytes. Every place they report must be in the text.
#include <cstdint>
#include <cstdlib>

#include "engine/prose/mentions.hpp"
#include "engine/prose/stance.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view source(reinterpret_cast<const char*>(data), size);
  const auto require_inside = [&](pmm::Span span) {
    if (span.start > span.end || span.end > size) std::abort();
  };
  const pmm::FrontMatter front = pmm::parse_front_matter(source);
  require_inside({0, front.end});
  front.list("triggers");
  pmm::format_front_matter(front.fields);

  const std::vector<pmm::Block> blocks = pmm::parse_blocks(source);
  for (const pmm::Block& block : blocks) {
    require_inside(block.span);
    block.text(source);
  }
  for (const pmm::Mention& mention : pmm::find_mentions(source, blocks)) {
    require_inside(mention.span);
    if (mention.block >= blocks.size()) std::abort();
    pmm::stance_on(mention, source, blocks);
  }
  pmm::silenced_lines(source, blocks);
  return 0;
}
