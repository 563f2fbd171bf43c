#include "memory/notes/places.hpp"

#include <unistd.h>
#include <utf8proc.h>

#include <array>
#include <charconv>

#include "support/clock.hpp"
#include "support/git.hpp"
#include "support/json_input.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kInitialised = "initialised";
constexpr std::size_t kMaxSlug = 200;
#ifdef __APPLE__
constexpr const char* kManagedSettings = "/Library/Application Support/ClaudeCode/managed-settings.json";
#else
constexpr const char* kManagedSettings = "/etc/claude-code/managed-settings.json";
#endif

bool is_present(const fs::path& path) { return ::access(path.c_str(), F_OK) == 0; }

/// The path as JavaScript sees it.
std::u16string utf16_units(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    const auto size = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (size < 1) code = 0xFFFD;
    if (code > 0xFFFF) units += static_cast<char16_t>(0xD7C0 + (code >> 10));
    units += static_cast<char16_t>(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
    text.remove_prefix(size < 1 ? 1 : size);
  }
  return units;
}

/// The folder that all worktrees of the repository file their memory under.
fs::path main_folder(const Workspace& workspace) {
  const std::optional<Checkout> checkout = workspace.checkout ? workspace.checkout : Checkout::around(workspace.root);
  if (!checkout) return workspace.root;
  if (!checkout->is_linked()) return checkout->folder;
  const fs::path& common = checkout->common_folder;
  return common.filename() == ".git" ? common.parent_path() : common;
}

struct SettingsFile {
  enum class Author { user, user_unless_tracked, repository };

  fs::path folder;
  std::string_view name;
  Author author;

  Json read() const {
    if (::access((folder / name).c_str(), R_OK) != 0) return {};
    const std::optional<fs::path> real = author == Author::user ? folder / name : real_path_inside(folder, name);
    return real ? parse_json(without_bom(read_file(*real).value_or(""))) : Json();
  }
  bool is_trusted() const {
    if (author != Author::user_unless_tracked) return author == Author::user;
    // Git does not list the files behind a link or in a submodule.
    if (fs::is_symlink(folder / ".claude") || is_present(folder / ".claude/.git")) return false;
    const Finished tracked = Git(folder).attempt({"ls-files", "--", ":(icase)" + std::string(name)});
    return tracked.ok() && tracked.out.empty();
  }
};

/// In falling precedence.
std::vector<SettingsFile> settings_files(const Workspace& workspace, const fs::path& main) {
  using enum SettingsFile::Author;
  return {{"/", kManagedSettings, user},
          {workspace.root, ".claude/settings.local.json", user_unless_tracked},
          {main, ".claude/settings.local.json", user_unless_tracked},
          {workspace.root, ".claude/settings.json", repository},
          {claude_config_folder(), "settings.json", user}};
}

fs::path home_folder() { return environment("HOME").value_or("/dev/null"); }

std::string inside(const Project& project, std::string_view option, const fs::path& path) {
  const std::optional<fs::path> real = real_path_inside(project.root(), path);
  if (!real || *real == project.root()) fail("{} must name a folder inside the project, not {}", option, path.native());
  return real->lexically_relative(project.root()).native();
}

bool constitution_names(const Project& project, std::string_view folder) {
  const auto names_it = [&](std::string_view doc) { return project.read(doc).value_or("").contains(folder); };
  return std::ranges::any_of(kClaudeNames, names_it) || std::ranges::any_of(kAgentsNames, names_it) ||
         names_it(kHiddenConstitution) || names_it(kLocalConstitution);
}

/// The `<project>/` folder of a model that holds several, or else the model's own.
std::string find_project_folder(const Project& project, const std::string& model) {
  if (is_present(project.root() / model / kStateFile)) return model;
  std::vector<std::string> folders;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(project.root() / model, ignored))
    if (!entry.is_symlink(ignored) && is_present(entry.path() / kStateFile))
      folders.push_back(model + "/" + entry.path().filename().native());
  if (folders.empty()) return model;
  std::ranges::sort(folders);

  const std::string own = main_folder(project.workspace()).filename();
  const auto rank = [&](const std::string& folder) {
    const std::string name(name_of(folder));
    if (own == name || own == name + "-ios" || own == name + "-android") return 0;
    return constitution_names(project, folder + "/") ? 1 : 2;
  };
  return folders.size() == 1 ? folders[0] : *std::ranges::min_element(folders, {}, rank);
}

}  // namespace

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool is_initialised(const Workspace& workspace) { return is_present(workspace.state_folder / kInitialised); }

void mark_initialised(const Workspace& workspace) {
  replace_file(workspace.state_folder / kInitialised, "pmm's hooks act in this project while this file exists.\n");
}

fs::path claude_config_folder() { return environment("CLAUDE_CONFIG_DIR").value_or(home_folder() / ".claude"); }

std::string client_slug(std::string_view path) {
  std::string slug;
  std::uint32_t hash = 0;
  for (const char16_t unit : utf16_units(path)) {
    slug += unit < 0x80 && std::isalnum(unit) != 0 ? static_cast<char>(unit) : '-';
    hash = hash * 31 + unit;
  }
  if (slug.size() <= kMaxSlug) return slug;
  // A long path is cut, and followed by its Java-style string hash in base 36.
  std::array<char, 8> digits{};
  const std::int64_t magnitude = std::abs(std::int64_t{static_cast<std::int32_t>(hash)});
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), magnitude, 36).ptr;
  return slug.substr(0, kMaxSlug) + "-" + std::string(digits.data(), end);
}

AutoMemory auto_memory(const Project& project) {
  if (project.options().memory_folder) return {.folder = *project.options().memory_folder};
  const fs::path main = main_folder(project.workspace());
  const std::optional<std::string> name =
      environment("CLAUDE_CONFIG_DIR") ? environment("CLAUDE_CODE_PROJECT_DIR_NAME") : std::nullopt;
  AutoMemory memory{.folder = fs::absolute(claude_config_folder()) / "projects" /
                              name.value_or(client_slug(main.native())) / "memory"};

  std::optional<bool> enabled;
  bool placed = false;
  for (const SettingsFile& file : settings_files(project.workspace(), main)) {
    const Json settings = file.read();
    if (const Json& flag = value_at(settings, "autoMemoryEnabled"); !enabled && flag.is_boolean())
      enabled = flag.get<bool>();
    const std::string& value = text_at(settings, "autoMemoryDirectory");
    if (placed || value.empty()) continue;
    const fs::path chosen = value.starts_with("~/") ? home_folder() / value.substr(2) : fs::path(value);
    const std::optional<fs::path> within = real_path_inside(project.root(), chosen);
    const bool harmless = within && !(lower(within->native()) + "/").contains("/.git/");
    placed = !chosen.is_absolute() || harmless || file.is_trusted();
    if (!placed) memory.refused = value;
    if (placed && chosen.is_absolute()) memory.folder = harmless ? *within : chosen;
  }
  memory.enabled = enabled.value_or(true) && environment("CLAUDE_CODE_DISABLE_AUTO_MEMORY") != "1";
  return memory;
}

Model find_model(const Project& project) {
  const ProjectOptions& options = project.options();
  Model model{.folder = ".mental-model"};
  for (const char* folder : {".mental-model", "docs/mental-model", "dev-cases"})
    if (std::error_code ignored;
        fs::is_directory(project.root() / folder, ignored) && real_path_inside(project.root(), folder))
      model = {.folder = folder, .exists = true};
  if (options.model_folder) {
    model.folder = inside(project, "--where", *options.model_folder);
    while (model.folder.ends_with('/')) model.folder.pop_back();
    model.exists = fs::is_directory(project.root() / model.folder);
  }
  if (options.model_name) {
    const std::string& name = *options.model_name;
    if (name.empty() || name.contains("/") || name.starts_with('.'))
      fail("--name takes the name of one folder, not '{}'", name);
    model.project_folder = inside(project, "--name", model.folder + "/" + name);
  } else {
    model.project_folder = model.exists ? find_project_folder(project, model.folder) : model.folder;
  }
  return model;
}

bool points_to_model(const Project& project, const Model& model) { return constitution_names(project, model.folder); }

FileLock lock_notes(const Project& project) {
  fs::create_directories(project.workspace().state_folder);
  const fs::path file = project.workspace().state_folder / "notes.lock";
  const Deadline& deadline = project.options().deadline;
  return deadline.is_set() ? FileLock(file, deadline) : FileLock(file);
}

fs::path keep_copy(const Project& project, std::string_view name, std::string_view text) {
  std::string time = utc_timestamp();
  std::erase(time, ':');
  fs::path copy = project.workspace().state_folder / "forgotten" /
                  formatted("{}-{:04x}-{:.120}", time, hash_of(text) & 0xFFFF, name_of(name));
  replace_file(copy, text, 0600);
  return copy;
}

}  // namespace pmm
