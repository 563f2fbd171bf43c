#include "workflow/setup/install.hpp"

#include <map>
#include <set>

#include "memory/notes/places.hpp"
#include "support/embedded.hpp"
#include "support/format.hpp"
#include "support/hash.hpp"
#include "support/paths.hpp"
#include "support/self.hpp"
#include "support/text.hpp"
#include "workflow/setup/json_text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kTemplates = "templates/plugin/";
constexpr std::string_view kManifest = ".claude-plugin/plugin.json";
constexpr std::string_view kReceipt = "installed.json";
constexpr std::string_view kLink = "bin/pmm";
constexpr std::string_view kAllow = "permissions.allow";
constexpr std::string_view kStatusLine = "statusLine";

/// What `install` added.
struct Receipt {
  static constexpr int kFormat = 1;

  std::map<std::string, std::string> files;  ///< From the plugin's folder, each with its `fingerprint`.
  std::set<std::string> rules;
  std::set<std::string> created;  ///< The keys of the settings, and the files and folders, that did not exist.

  std::string text() const {
    return dump({{"v", kFormat}, {"files", files}, {"rules", rules}, {"created", created}}, 2) + "\n";
  }

  static Receipt read(const fs::path& path) {
    const std::optional<std::string> text = read_file(path);
    if (!text) return {};
    const Json json = parse_json(*text);
    if (number_at(json, "v") > kFormat) fail("{} was written by a newer pmm: upgrade this one", path.native());
    try {
      return {json.at("files"), json.at("rules"), json.at("created")};
    } catch (const Json::exception&) {
      fail("{} is damaged: delete its folder, and run `pmm install`", path.native());
    }
  }
};

/// Git may check a project's copy out with other line ends.
std::string fingerprint(std::string_view content) {
  return formatted("{:016x}", hash_of(joined(lines_of(content), "\n")));
}

/// The manifest comes last, since the client takes a folder for a plugin once it has one.
std::vector<EmbeddedFile> plugin_files() {
  std::vector<EmbeddedFile> files;
  for (const EmbeddedFile& file : embedded_files())
    if (file.path.starts_with(kTemplates)) files.push_back({file.path.substr(kTemplates.size()), file.content});
  std::stable_partition(files.begin(), files.end(), [](const EmbeddedFile& file) { return file.path != kManifest; });
  return files;
}

/// A package manager's link on the PATH outlasts an upgrade, unlike the versioned file that it leads to.
fs::path lasting_executable(const Site& site) {
  std::error_code unequal;
  const std::optional<fs::path> found = find_on_path("pmm");
  const bool same = found && fs::equivalent(*found, own_executable(), unequal);
  return same && !fs::equivalent(found->parent_path(), (site.plugin() / kLink).parent_path(), unequal)
             ? *found
             : own_executable();
}

/// What a kill left of an atomic write.
bool is_draft(const fs::path& path) {
  return path.filename().native().starts_with(".pmm-") && path.extension() == ".tmp";
}

class Planner {
 public:
  explicit Planner(const Site& site)
      : site_(site),
        // Read in the opposite order to that of writing, so that two installs at once agree on who added what.
        settings_(read_file(vetted(site.settings())).value_or(""), site.settings().native()),
        receipt_(Receipt::read(in_plugin(kReceipt))) {
    const Json& permissions = settings_.at("permissions");
    const Json& allow = settings_.at(kAllow);
    if (!(permissions.is_null() || permissions.is_object()) || !(allow.is_null() || allow.is_array()))
      fail("{}: `permissions` must be an object, and its `allow` a list", site.settings().native());
  }

  SetupPlan install() {
    refuse_foreign_plugin();
    for (const fs::path& path : surroundings())
      if (!fs::exists(path)) receipt_.created.insert(path.lexically_relative(site_.folder));
    allow_tools();
    if (!site_.root) set_status_line();

    // Until a file is replaced, the receipt must go on recognising its former content.
    Receipt interim = receipt_;
    receipt_.files.clear();
    for (const EmbeddedFile& file : plugin_files()) receipt_.files[std::string(file.path)] = fingerprint(file.content);
    interim.files.insert(receipt_.files.begin(), receipt_.files.end());
    write(in_plugin(kReceipt), interim.text());
    if (!site_.root) link_binary();
    update_files(interim);
    if (receipt_.files != interim.files)
      plan_.steps.push_back({.path = in_plugin(kReceipt), .content = receipt_.text()});
    write(site_.settings(), settings_.text());
    return std::move(plan_);
  }

  SetupPlan uninstall() {
    if (!site_.is_installed()) return {};
    withdraw_settings();
    for (const auto& [path, print] : receipt_.files) remove_file(path, print);
    if (fs::is_symlink(site_.plugin() / kLink)) remove(in_plugin("bin") / "pmm");

    std::set<fs::path, std::greater<>> folders{site_.plugin()};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(site_.plugin())) {
      if (is_draft(entry)) remove(entry);
      if (fs::is_directory(entry.symlink_status())) folders.insert(entry);
    }
    remove(in_plugin(kReceipt));
    for (const fs::path& folder : folders) remove(folder);
    for (const fs::path& folder : {site_.plugin().parent_path(), site_.folder})
      if (was_created(folder)) remove(folder);
    plan_.changes.push_back(formatted("remove the plugin from {}", site_.plugin().native()));
    return std::move(plan_);
  }

 private:
  fs::path vetted(const fs::path& path) const {
    if (site_.root && !real_path_inside(*site_.root, path))
      fail("{} is a link that leads out of the project, which pmm does not follow", path.native());
    return path;
  }

  fs::path in_plugin(std::string_view path) const {
    const std::optional<std::string> plain = join_path("", path);
    if (!plain || fs::is_symlink(site_.plugin()))
      fail("{} was not written by pmm: move it away", site_.plugin().native());
    return vetted(site_.plugin() / *plain);
  }

  std::vector<fs::path> surroundings() const { return {site_.settings(), site_.plugin().parent_path(), site_.folder}; }
  bool was_created(const fs::path& path) const {
    return receipt_.created.contains(path.lexically_relative(site_.folder));
  }

  /// Other files there, such as edited ones that `uninstall` left, are kept beside the plugin.
  void refuse_foreign_plugin() const {
    if (!site_.is_installed() && (fs::exists(in_plugin("SKILL.md")) || fs::exists(in_plugin(kManifest))))
      fail("{} was not written by pmm: move it away", site_.plugin().native());
  }

  void write(const fs::path& path, std::string_view content) {
    if (read_file(path) != content) plan_.steps.push_back({.path = path, .content = std::string(content)});
  }

  void remove(const fs::path& path) { plan_.steps.push_back({.action = SetupStep::Action::remove, .path = path}); }

  void keep_edited(std::string_view path) {
    plan_.kept.push_back(formatted("{}, which was edited", in_plugin(path).native()));
  }

  void remove_file(std::string_view path, const std::string& print) {
    const std::optional<std::string> content = read_file(in_plugin(path));
    if (!content) return;
    if (fingerprint(*content) == print) {
      remove(in_plugin(path));
    } else {
      keep_edited(path);
    }
  }

  void update_files(const Receipt& former) {
    const std::size_t before = plan_.steps.size();
    for (const auto& [path, print] : former.files)
      if (!receipt_.files.contains(path)) remove_file(path, print);
    for (const EmbeddedFile& file : plugin_files()) {
      const std::optional<std::string> content = read_file(in_plugin(file.path));
      if (content && fingerprint(*content) == fingerprint(file.content)) continue;
      if (content && fingerprint(*content) != former.files.at(std::string(file.path))) {
        keep_edited(file.path);
      } else {
        write(in_plugin(file.path), file.content);
      }
    }
    if (const std::size_t count = plan_.steps.size() - before; count > 0)
      plan_.changes.push_back(
          formatted("write the plugin to {} ({})", site_.plugin().native(), counted(count, "file")));
  }

  /// The client puts `bin/` on the PATH of its shell, and the plugin's own commands look there too.
  void link_binary() {
    std::error_code absent;
    const fs::path link = in_plugin(kLink);
    if (fs::equivalent(link, own_executable(), absent)) return;
    const fs::path target = lasting_executable(site_);
    plan_.steps.push_back({SetupStep::Action::link, link, target});
    plan_.changes.push_back(formatted("link {} to {}", link.native(), target.native()));
  }

  void create(std::string_view key, const Json& value) {
    if (!settings_.at(key).is_null()) return;
    settings_.add(key, value);
    receipt_.created.emplace(key);
  }

  void allow_tools() {
    const std::vector<std::string> wanted = allowed_tools();
    std::erase_if(receipt_.rules, [&](const std::string& rule) {
      const bool retired = !std::ranges::contains(wanted, rule);
      if (retired) settings_.erase_element(kAllow, rule);
      return retired;
    });
    create("permissions", Json::object());
    create(kAllow, Json::array());
    std::size_t added = 0;
    for (const std::string& rule : wanted) {
      if (std::ranges::contains(settings_.at(kAllow), Json(rule))) continue;
      settings_.append(kAllow, rule);
      receipt_.rules.insert(rule);
      ++added;
    }
    if (added > 0)
      plan_.changes.push_back(formatted("allow the read-only commands and the gatekeeper's write in {} ({})",
                                        site_.settings().native(), counted(added, "rule")));
  }

  bool has_our_status_line() const {
    const std::string& command = text_at(settings_.at(kStatusLine), "command");
    return command.starts_with("PATH=") && command.ends_with(" pmm statusline");
  }

  /// Never for a project, whose status line would replace each teammate's own.
  void set_status_line() {
    if (settings_.at(kStatusLine).is_null()) {
      const std::string folder = shell_quote(in_plugin("bin").native());
      create(kStatusLine, {{"type", "command"}, {"command", formatted("PATH=\"$PATH\":{} pmm statusline", folder)}});
      plan_.changes.push_back(formatted("set the status line in {}", site_.settings().native()));
    } else if (!text_at(settings_.at(kStatusLine), "command").contains("pmm statusline")) {
      plan_.kept.emplace_back("your status line; its script can pipe its input to `pmm statusline`");
    }
  }

  void withdraw_settings() {
    const std::string before = settings_.text();
    for (const std::string& rule : receipt_.rules) settings_.erase_element(kAllow, rule);
    if (receipt_.created.contains(std::string(kStatusLine)) && has_our_status_line()) settings_.erase(kStatusLine);
    for (const std::string_view key : {kAllow, std::string_view("permissions")})
      if (receipt_.created.contains(std::string(key)) && settings_.at(key).empty()) settings_.erase(key);

    for (const fs::directory_entry& entry : fs::directory_iterator(site_.folder))
      if (is_draft(entry)) remove(entry);
    if (was_created(site_.settings()) && settings_.at("").empty() && !fs::is_symlink(site_.settings())) {
      remove(site_.settings());
    } else if (settings_.text() != before) {
      write(site_.settings(), settings_.text());
    }
    if (settings_.text() != before)
      plan_.changes.push_back(formatted("remove pmm's entries from {}", site_.settings().native()));
  }

  const Site& site_;
  JsonText settings_;
  Receipt receipt_;
  SetupPlan plan_;
};

}  // namespace

Site Site::of_user() { return {.folder = fs::absolute(claude_config_folder())}; }

Site Site::of_project(const Workspace& workspace) {
  Site site{.folder = workspace.root / ".claude", .root = workspace.root};
  if (fs::weakly_canonical(site.folder) == fs::weakly_canonical(of_user().folder))
    fail("{} holds your own settings: use --project inside a project", site.folder.native());
  return site;
}

bool Site::is_installed() const { return fs::is_regular_file(plugin() / kReceipt); }

SetupPlan plan_install(const Site& site) { return Planner(site).install(); }

SetupPlan plan_uninstall(const Site& site) { return Planner(site).uninstall(); }

void carry_out(const SetupPlan& plan) {
  for (const SetupStep& step : plan.steps) {
    if (step.action == SetupStep::Action::write) {
      replace_file(step.path, step.content);
      continue;
    }
    std::error_code failure;
    fs::remove(step.path, failure);
    if (step.action == SetupStep::Action::link) {
      fs::create_directories(step.path.parent_path());
      fs::create_symlink(step.content, step.path, failure);
    }
    // A folder with someone else's files stays, and another install may have just made the same link.
    if (failure && failure != std::errc::directory_not_empty && failure != std::errc::file_exists)
      fail("cannot change {}: {}", step.path.native(), failure.message());
  }
}

std::vector<std::string> allowed_tools() {
  std::vector<std::string> rules;
  for (const std::string_view command : {"map",       "where",        "callers",      "callees",
                                         "deps",      "impact",       "cold-test",    "recall",
                                         "refresh",   "doctor",       "context",      "brief",
                                         "audit",     "session list", "session show", "capture rejections",
                                         "task list", "task status",  "runbook list", "runbook search"})
    rules.push_back(formatted("Bash(pmm {} *)", command));
  // With `*`, these would let `--fix` rewrite notes.
  for (const std::string_view flag : {"", " --json", " --staged", " --derivable"})
    rules.push_back(formatted("Bash(pmm check{})", flag));
  for (const std::string_view tool :
       {"map", "where", "callers", "callees", "deps", "impact", "check", "cold_test", "recall", "remember"})
    rules.push_back(formatted("mcp__plugin_pmm_pmm__{}", tool));
  return rules;
}

std::optional<fs::path> plugin_for_worker(const Workspace& workspace) {
  if (Site::of_user().is_installed()) return std::nullopt;
  const Site site{.folder = workspace.state_folder / "claude"};
  carry_out(plan_install(site));
  return site.plugin();
}

}  // namespace pmm
