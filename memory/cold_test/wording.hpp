// What a candidate's phrasing gives away, whatever the repository holds.
#pragma once

#include <optional>
#include <string_view>

#include "memory/cold_test/candidate.hpp"
#include "memory/cold_test/cold_test.hpp"

namespace pmm::cold {

/// A progress report, a plan or a bug just fixed, with no lesson drawn from it.
std::optional<Reason> find_transient(const Candidate& candidate);
/// Advice that any programmer would give on any project.
std::optional<Reason> find_generic(const Candidate& candidate);

/// Whether it gives an order or a decision, where a fact read off the repository would describe.
bool states_lesson(std::string_view text);
/// Whether it speaks as one who works here, or of someone outside.
bool speaks_as_insider(const Candidate& candidate);
/// Whether it says that something said before no longer holds.
bool is_correction(std::string_view text);
/// Whether it says that the repository's own words mislead, so that finding them again proves nothing.
bool disputes_the_docs(std::string_view text);
/// Whether it tells of the project's past, as a commit message could.
bool tells_history(std::string_view text);
/// The section of `current-state.md` for a fact that is expected to end; empty for a lasting one.
std::string_view state_section_for(std::string_view text);

}  // namespace pmm::cold
