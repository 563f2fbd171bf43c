// The rules of `check`, by what they look at.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchors/reconcile.hpp"
#include "memory/check.hpp"

namespace pmm::rules {

using Reader = std::function<std::optional<std::string>(std::string_view path)>;

/// What a commit or a task is measured against, when only what it breaks is an error.
struct Gate {
  Reader read_earlier;
  std::function<bool(anchors::Moment)> is_its_own;
  std::function<bool(const DocumentFile&)> is_tracked;
  bool judges_code = false;  ///< Architecture rules count too.
};

struct Context {
  anchors::Snapshot& snapshot;
  anchors::Reconciliation& notes;
  std::optional<Gate> gate;
  std::vector<Finding> findings;

  Project& project() const { return snapshot.project(); }
  void warn(std::string rule, std::string doc, std::uint32_t line, std::string message, std::string detail = {});
  /// An error, unless there is a gate and `is_new` says that the fault is older than the change.
  void fault(std::string rule, std::string doc, std::uint32_t line, std::string message,
             const std::function<bool(const Gate&)>& is_new);
};

void check_anchors(Context& context);
void check_artifacts(Context& context);
void check_architecture(Context& context);

/// A memory file that its folder's `MEMORY.md` does not list.
struct Orphan {
  const Document* document;
  fs::path index;
  std::string name;  ///< From the index's folder.
};
std::vector<Orphan> find_orphans(Project& project, const anchors::Reconciliation& notes);

struct Verification {
  std::string date;  ///< `2026-05-30`; empty if the line has none that can be read.
  std::uint32_t line = 0;
};
/// The `Last verified` lines of a state file.
std::vector<Verification> find_verifications(const Document& state);

}  // namespace pmm::rules
