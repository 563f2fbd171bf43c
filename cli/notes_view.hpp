// Renders anchored notes the same way in every answer.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "memory/anchors/anchored.hpp"
#include "support/json.hpp"

namespace pmm {

/// `[{doc, line, text, status, file, symbol}]`
Json notes_json(std::span<const AnchoredNote> notes);
/// `doc:line: [status] text`, without a line end. The status is left out when all is well.
std::string note_line(const AnchoredNote& note);
/// A `Notes:` section within `budget` tokens that counts what it leaves out; empty if there are no notes.
std::string notes_text(std::span<const AnchoredNote> notes, std::size_t budget);

}  // namespace pmm
