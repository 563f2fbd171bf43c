// What git knows of a task's branch and its parent. `folder` is any checkout of the repository.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/settings.hpp"
#include "workflow/task/task.hpp"

namespace pmm {

/// The branch that is checked out there; empty if HEAD is detached.
std::string branch_at(const fs::path& folder);
/// The commit at the tip of a branch; empty if there is no such branch.
std::string tip_of(const fs::path& folder, std::string_view branch);
bool is_ancestor(const fs::path& folder, const std::string& older, const std::string& newer);
/// The folder in which a branch is checked out.
std::optional<fs::path> checkout_of(const fs::path& folder, std::string_view branch);

/// The commit that the task would be merged into; empty if that branch has gone.
std::string parent_tip(const fs::path& folder, const TaskPlace& place);
/// Where the task's own commits begin: its base, or the later commit of its parent branch that it has taken in.
std::string fork_point(const fs::path& folder, const TaskPlace& place);
/// Their hashes and subjects, latest first.
std::vector<std::string> own_commits(const fs::path& folder, const TaskPlace& place);
Settings settings_at(const fs::path& folder, const std::string& commit);

}  // namespace pmm
