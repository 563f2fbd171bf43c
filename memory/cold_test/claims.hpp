// Statements about the structure of the code, checked against the graph.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "memory/cold_test/candidate.hpp"
#include "memory/cold_test/cold_test.hpp"

namespace pmm::cold {

/// How much of the source a reason quotes.
constexpr std::size_t kQuoteBytes = 240;

/// A statement that the code settles, one way or the other.
struct Claim {
  std::vector<std::string_view> words;  ///< The parts of the candidate that make it.
  Reason reason;                        ///< On the ground `structure` or `contradicted`.

  bool covers(std::string_view word) const {
    return std::ranges::any_of(words, [&](std::string_view part) { return lies_in(word, part); });
  }
};

/// Who calls, extends or imports what, where something is defined, and the value of a constant or default.
std::vector<Claim> check_claims(Project& project, const Candidate& candidate);

}  // namespace pmm::cold
