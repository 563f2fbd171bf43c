// Whether a stored note is about the same thing as a candidate.
#pragma once

#include <optional>

#include "memory/cold_test/candidate.hpp"
#include "memory/search/note_index.hpp"
#include "memory/search/search.hpp"

namespace pmm::cold {

struct Overlap {
  search::PassageId note = 0;
  float similarity = 0;  ///< From 0 to 1.
  bool covers = false;   ///< The candidate restates, refines or contradicts the note.
};

/// The closest note outside the constitution. `in_corpus` tells which keywords
/// are everyday words in this project.
std::optional<Overlap> closest_note(const search::NoteIndex& notes, const Candidate& candidate,
                                    const search::TextIndex& corpus, const search::Search& in_corpus);

}  // namespace pmm::cold
