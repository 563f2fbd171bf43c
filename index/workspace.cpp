#include "index/workspace.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <span>

#include "support/hash.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Names = std::span<const char* const>;

// Outside git, these mark a project's root: the strongest kind that is found wins.
constexpr std::array kModelMarks{".pmm.toml", "dev-cases", "docs/mental-model", ".mental-model"};
constexpr std::array kManifests{
    "package.json", "pyproject.toml", "setup.py",      "go.mod",          "Cargo.toml",         "pom.xml",
    "Gemfile",      "composer.json",  "Package.swift", "settings.gradle", "settings.gradle.kts"};
constexpr std::array kWeakMarks{"CLAUDE.md", "AGENTS.md", ".codegraphignore", ".gitignore"};

bool present(const fs::path& path) { return ::access(path.c_str(), F_OK) == 0; }

bool holds_any(const fs::path& folder, Names names) {
  return std::any_of(names.begin(), names.end(), [&](const char* name) { return present(folder / name); });
}

fs::path real_folder(const fs::path& folder) {
  std::error_code failed;
  fs::path real = fs::canonical(folder, failed);
  if (failed) fail("cannot open {}: {}", folder.native(), failed.message());
  return real;
}

/// The folder named, after `prefix`, in one of git's one-line files.
std::optional<fs::path> follow(const fs::path& file, std::string_view prefix) {
  if (::access(file.c_str(), R_OK) != 0) return std::nullopt;
  const std::optional<std::string> line = read_file(file);
  if (!line || !line->starts_with(prefix)) return std::nullopt;
  std::error_code failed;
  fs::path target = fs::canonical(file.parent_path() / trim(std::string_view(*line).substr(prefix.size())), failed);
  return failed ? std::nullopt : std::optional(std::move(target));
}

/// The nearest folder, from `folder` up, that holds one of the names and can be a project.
std::optional<fs::path> nearest_holding(fs::path folder, Names names) {
  for (; !is_shared_folder(folder); folder = folder.parent_path())
    if (holds_any(folder, names)) return folder;
  return std::nullopt;
}

/// A repository with no model of its own belongs to the workspace or the superproject that has one.
fs::path model_root(const Checkout& checkout) {
  if (checkout.is_linked() || holds_any(checkout.folder, kModelMarks)) return checkout.folder;
  const fs::path parent = checkout.folder.parent_path();
  const bool may_be_submodule = !is_within(checkout.git_folder.native(), checkout.folder.native());
  if (!may_be_submodule) {
    const bool in_workspace = holds_any(parent, kModelMarks) && !is_shared_folder(parent) && !Checkout::around(parent);
    return in_workspace ? parent : checkout.folder;
  }
  const std::optional<Checkout> outer = Checkout::around(parent);
  if (!outer || !is_within(checkout.git_folder.native(), (outer->git_folder / "modules").native()))
    return checkout.folder;
  fs::path root = model_root(*outer);
  return holds_any(root, kModelMarks) ? root : checkout.folder;
}

/// pmm's folder of one XDG kind.
fs::path user_folder(const char* variable, const char* below_home) {
  if (const auto folder = environment(variable); folder && folder->starts_with('/')) return fs::path(*folder) / "pmm";
  // Without a home, a path that cannot be made: stores then work in memory.
  return fs::path(environment("HOME").value_or("/dev/null")) / below_home / "pmm";
}

/// Keeps roots apart in a folder that they share.
std::string unique_name(const fs::path& root) {
  return formatted("{:.40}-{:016x}", printable(root.filename().native()), hash_of(root.native()));
}

fs::path cache_folder_of(const fs::path& root, const std::optional<Checkout>& checkout) {
  if (const auto chosen = environment("PMM_CACHE_DIR"))
    return fs::absolute(*chosen).lexically_normal() / unique_name(root);
  return checkout ? checkout->git_folder / "pmm" : user_folder("XDG_CACHE_HOME", ".cache") / unique_name(root);
}

}  // namespace

bool is_shared_folder(const fs::path& folder) {
  struct stat status{};
  if (folder == folder.root_path() || ::stat(folder.c_str(), &status) != 0) return true;
  if ((status.st_mode & S_ISVTX) != 0 && (status.st_mode & S_IWOTH) != 0) return true;
  std::error_code ignored;
  return fs::equivalent(folder, environment("HOME").value_or("/"), ignored);
}

std::optional<Checkout> Checkout::at(const fs::path& folder) {
  const fs::path marker = folder / ".git";
  struct stat status{};
  if (::stat(marker.c_str(), &status) != 0) return std::nullopt;
  const std::optional<fs::path> own = S_ISDIR(status.st_mode) ? real_folder(marker) : follow(marker, "gitdir:");
  if (!own || !present(*own / "HEAD")) return std::nullopt;
  fs::path common = follow(*own / "commondir", "").value_or(*own);
  if (!present(common / "objects")) return std::nullopt;
  return Checkout{real_folder(folder), *own, std::move(common)};
}

std::optional<Checkout> Checkout::around(const fs::path& folder) {
  for (fs::path top = folder;; top = top.parent_path()) {
    if (std::optional<Checkout> checkout = at(top)) return checkout;
    if (top == top.root_path()) return std::nullopt;
  }
}

Workspace Workspace::around(const fs::path& folder) {
  const fs::path start = real_folder(folder);
  const std::optional<Checkout> checkout = Checkout::around(start);
  // A home folder is in git for its dotfiles, and not for the projects below it.
  if (checkout && !is_shared_folder(checkout->folder)) return at(model_root(*checkout));
  for (const Names marks : {Names(kModelMarks), Names(kManifests), Names(kWeakMarks)})
    if (const std::optional<fs::path> root = nearest_holding(start, marks)) return at(*root);
  return at(checkout ? checkout->folder : start);
}

Workspace Workspace::at(const fs::path& folder) {
  Workspace workspace{.root = real_folder(folder)};
  const std::optional<Checkout>& checkout = workspace.checkout = Checkout::at(workspace.root);
  workspace.cache_folder = cache_folder_of(workspace.root, checkout);
  workspace.state_folder = checkout ? checkout->common_folder / "pmm-state"
                                    : user_folder("XDG_STATE_HOME", ".local/state") / unique_name(workspace.root);
  if (checkout && checkout->is_linked()) {
    const fs::path& common = checkout->common_folder;
    workspace.seed_folder = cache_folder_of(common.parent_path(), Checkout{common.parent_path(), common, common});
  }
  return workspace;
}

}  // namespace pmm
