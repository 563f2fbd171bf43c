// The cold test: would a fresh reader of the repository learn anything from this text, and will it matter again?
// It rejects only on evidence that it can cite, and leaves the rest to a reviewer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"

namespace pmm {

/// A longer text is not one fact, and is refused as wrong usage.
constexpr std::size_t kMaxCandidateBytes = 16 << 10;

enum class Verdict { pass, reject, update };

enum class Ground {
  secret,
  structure,     ///< The code shows it.
  contradicted,  ///< The code shows otherwise.
  comment,
  docs,
  manifest,
  history,
  transient,
  generic,
  note,  ///< A stored note covers it.
};

std::string_view to_string(Verdict verdict);
std::string_view to_string(Ground ground);

struct Reason {
  Ground ground = Ground::structure;
  std::string file;  ///< Empty for a commit, and for what the wording alone shows.
  std::uint32_t line = 0;
  std::string commit;
  std::string quote;    ///< With secrets masked.
  std::string message;  ///< What the evidence shows, as a sentence.
};

/// The stored note that a candidate restates, refines or contradicts.
struct ExistingNote {
  std::string name;  ///< What `remember --update` takes; empty for a note that pmm does not edit.
  std::string doc;
  std::uint32_t line = 0;
  std::string text;
};

/// The most durable place for a fact.
struct Home {
  enum class Place { comment, state, memory };

  Place place = Place::memory;
  std::string file;  ///< For a comment: where the symbol that the fact is about is defined.
  std::uint32_t line = 0;
  std::string symbol;
  std::string section;  ///< For volatile state: what `remember --state` takes.
};

struct ColdTest {
  Verdict verdict = Verdict::pass;
  std::vector<Reason> reasons;  ///< The strongest first. A pass has only those that contradict a part of it.
  std::optional<ExistingNote> existing;
  std::vector<Reason> nearest;  ///< For the reviewer of a pass: related passages, which fell short of evidence.
  std::optional<Home> home;     ///< For a pass.
};

enum class Scrutiny {
  full,
  in_flight,  ///< For volatile state, which need not last.
  requested,  ///< For what the user asked to have remembered, or prefers: only secrets and duplicates count.
};

/// Fails if the text is blank or over `kMaxCandidateBytes`.
ColdTest cold_test(Project& project, std::string_view text, Scrutiny scrutiny = Scrutiny::full);

struct DerivableNote {
  std::string doc;
  std::uint32_t line = 0;
  std::vector<Reason> reasons;  ///< Never empty.
};

/// The stored notes that the code, its comments, the docs or the history now tell as well.
std::vector<DerivableNote> derivable_notes(Project& project);

}  // namespace pmm
