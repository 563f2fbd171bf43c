// The rules of `check`, by what they look at.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/anchors/reconcile.hpp"
#include "memory/check/check.hpp"

namespace pmm::rules {

using Reader = std::function<std::optional<std::string>(std::string_view path)>;

/// A commit or a branch, when only what it breaks is an error.
struct Changeset {
  Reader read_earlier;  ///< A file as it was before.
  std::function<bool(anchors::Moment)> includes;
  std::function<bool(const DocumentFile&)> is_tracked;
  bool judges_code = false;  ///< Architecture rules count too.
};

struct Context {
  anchors::Snapshot& snapshot;
  anchors::Reconciliation& notes;
  std::optional<Changeset> changes;
  std::vector<Finding> findings;

  Project& project() const { return snapshot.project(); }
  void warn(std::string rule, std::string doc, std::uint32_t line, std::string message, std::string detail = {});
  /// An error, unless only some changes are judged and `is_new` says that the fault is older.
  void fault(std::string rule, std::string doc, std::uint32_t line, std::string message,
             const std::function<bool(const Changeset&)>& is_new);
};

void check_anchors(Context& context);
void check_artifacts(Context& context);
void check_architecture(Context& context);
void check_derivable(Context& context);

/// A memory file that its folder's `MEMORY.md` does not list.
struct Orphan {
  const Document* document;
  fs::path index;
  std::string name;  ///< From the index's folder.
};
std::vector<Orphan> find_orphans(Project& project, const anchors::Reconciliation& notes);

}  // namespace pmm::rules
