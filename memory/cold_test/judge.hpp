// The cold test over indexes that stay open, for callers that judge many texts or must read the notes under a lock.
#pragma once

#include <string_view>
#include <vector>

#include "memory/cold_test/candidate.hpp"
#include "memory/cold_test/cold_test.hpp"
#include "memory/search/corpus.hpp"
#include "memory/search/note_index.hpp"

namespace pmm::cold {

/// Fails on a text that cannot be a note. A verdict means that it holds a secret, and must go no further.
std::optional<ColdTest> screen(std::string_view text);

/// For a text that `screen` let through. Without `notes`, the verdict is never `update`.
ColdTest judge(Project& project, const search::Corpus& corpus, const search::NoteIndex* notes, std::string_view text,
               Scrutiny scrutiny);

ExistingNote existing_note(const search::NoteIndex& notes, search::PassageId passage);

}  // namespace pmm::cold
