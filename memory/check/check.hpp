// `pmm check`: which notes no longer hold, and which rules the project breaks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "memory/anchors/anchor.hpp"

namespace pmm {

enum class Severity : std::uint8_t { warning, error };
constexpr std::string_view to_string(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

struct Finding {
  std::string rule;
  Severity severity = Severity::warning;
  std::string doc;
  std::uint32_t line = 1;
  std::string message;
  std::string detail;  ///< Further lines for a person, such as the note beside the change.
};

struct CheckOptions {
  /// Judges the staged content. Only what it breaks since HEAD is an error.
  bool staged = false;
  /// Judges the working tree. Only what it breaks since this commit is an error.
  std::optional<std::string> base;
  /// Also warns of the notes that the repository now tells as well.
  bool derivable = false;
};

struct CheckResult {
  std::vector<Anchor> anchors;
  std::vector<Finding> findings;    ///< Errors first, then by document and line.
  std::vector<std::string> limits;  ///< What could not be checked, and why.
  std::size_t documents = 0;
  std::size_t fixable = 0;  ///< How many of the stale anchors and orphans have a certain repair.

  std::size_t count(Severity severity) const;
};

/// Asks git for history only where its cache has no answer.
CheckResult check(Project& project, const CheckOptions& options = {});

}  // namespace pmm
