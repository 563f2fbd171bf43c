#include "memory/anchors/verdict.hpp"

#include "engine/prose/spelling.hpp"
#include "engine/prose/stance.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {

Anchor Verdict::anchor() const {
  Anchor anchor = link.anchor(document->doc, *mention);
  if (changed) anchor.status = Status::changed;
  if (!stale) return anchor;
  anchor.status = Status::missing;
  if (fate && !fate->file.empty()) {
    const bool same_name = link.symbol ? last_part(link.symbol->qualified) == last_part(fate->symbol)
                                       : name_of(link.file) == name_of(fate->file);
    anchor.status = same_name ? Status::moved : Status::renamed;
    // The successor is spelled with no more owners than the note gave, where that is enough.
    const bool is_short = !mention->symbol.contains(".") && fate->unique_name;
    anchor.now = fate->symbol.empty()
                     ? fate->file
                     : formatted("{}#{}", fate->file, is_short ? last_part(fate->symbol) : fate->symbol);
  }
  return anchor;
}

bool Verdict::mark_stale(Link former, std::optional<Fate> its_fate, Claim claim) {
  const Stance stance = stance_on(*mention, document->source, document->blocks);
  // A line that git does not know has the moment before it was saved.
  const bool written_knowing = !its_fate || written() >= its_fate->moment + (authorship->saved ? 1 : 0);
  const bool speaks_of_it = stance == Stance::doubtful && written_knowing && !mention->is(Mention::attached);
  if (stance == Stance::disowned || speaks_of_it) return false;
  stale = true;
  link = std::move(former);
  fate = std::move(its_fate);
  certain = claim > Claim::faint;
  return true;
}

}  // namespace pmm::anchors
