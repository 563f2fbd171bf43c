#include "index/ignore.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "support/git.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kPlainFolderPatterns =
    "node_modules/\n__pycache__/\n.venv/\nvenv/\n.tox/\n.mypy_cache/\n.gradle/\n.hg/\n.svn/\n.jj/\n";

}  // namespace

/// An empty repository in the temporary folder, because git matches patterns only inside one.
class IgnoreRules::Scratch {
 public:
  explicit Scratch(std::string_view patterns) : folder_(fs::temp_directory_path() / "pmm-XXXXXX") {
    if (::mkdtemp(folder_.data()) == nullptr) fail_system("make", folder_);
    for (const char* part : {"objects", "refs", "info", "empty"}) fs::create_directory(at(part));
    std::ofstream(at("HEAD")) << "ref: refs/heads/main\n";
    if (!(std::ofstream(at("info/exclude")) << patterns << std::flush)) fail_system("write", folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  fs::path at(std::string_view part) const { return fs::path(folder_) / part; }
  std::vector<std::string> git_options() const { return {"--git-dir", folder_, "--work-tree", "."}; }

 private:
  std::string folder_;
};

std::optional<std::string> tracked_paths(const fs::path& folder, const Deadline& deadline) {
  Finished listed = Git(folder, deadline).attempt({"ls-files", "-z"});
  return listed.ok() ? std::optional(std::move(listed.out)) : std::nullopt;
}

std::vector<fs::path> rule_files(const fs::path& folder, const std::optional<Checkout>& checkout,
                                 const Deadline& deadline) {
  const fs::path home = environment("HOME").value_or("/");
  const fs::path user = fs::path(environment("XDG_CONFIG_HOME").value_or(home / ".config")) / "git";
  std::vector<fs::path> files{environment("GIT_CONFIG_SYSTEM").value_or("/etc/gitconfig"),
                              environment("GIT_CONFIG_GLOBAL").value_or(home / ".gitconfig"), user / "config",
                              user / "ignore"};
  const fs::path& top = checkout ? checkout->folder : folder;
  if (checkout) {
    files.insert(files.end(), {checkout->common_folder / "config", checkout->git_folder / "config.worktree",
                               checkout->common_folder / "info/exclude"});
    for (fs::path above = folder; above != top;) files.push_back((above = above.parent_path()) / ".gitignore");
  }

  // Each setting comes as `file:ORIGIN`, NUL, its key, a line feed, its value and NUL.
  const Finished settings = Git(top, deadline)
                                .attempt({"config", "-z", "--show-origin", "--path", "--get-regexp",
                                          R"(^(core\.excludesfile|include.*\.path)$)"});
  const std::vector<std::string_view> fields = split(settings.out, '\0');
  for (std::size_t field = 0; field + 1 < fields.size(); field += 2) {
    const fs::path origin = top / fields[field].substr(fields[field].find(':') + 1);
    const std::string_view setting = fields[field + 1];
    files.push_back((setting.starts_with("core.") ? top : origin.parent_path()) /
                    setting.substr(setting.find('\n') + 1));
  }
  return files;
}

IgnoreRules IgnoreRules::of_repository(fs::path folder) {
  IgnoreRules rules;
  rules.folder_ = std::move(folder);
  return rules;
}

IgnoreRules IgnoreRules::of_plain_folder(fs::path folder) {
  IgnoreRules rules = of_repository(std::move(folder));
  rules.scratch_ = std::make_shared<Scratch>(kPlainFolderPatterns);
  rules.git_options_ = rules.scratch_->git_options();
  return rules;
}

IgnoreRules IgnoreRules::of_patterns(std::string_view lines) {
  IgnoreRules rules;
  rules.scratch_ = std::make_shared<Scratch>(lines);
  rules.folder_ = rules.scratch_->at("empty");
  rules.git_options_ = rules.scratch_->git_options();
  rules.git_options_.insert(rules.git_options_.end(), {"-c", "core.excludesFile=/dev/null"});
  return rules;
}

std::vector<bool> IgnoreRules::match(std::span<const std::string_view> paths, const Deadline& deadline) const {
  Git git = Git(folder_, deadline).with_options(git_options_).with_variable("GIT_FLUSH", "0");
  for (const char* name :
       {"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"})
    git = git.with_variable(name, std::nullopt);
  // The prefix keeps a leading colon from being read as pathspec magic.
  constexpr std::string_view kHere = "./";
  std::string input;
  for (const std::string_view path : paths) input.append(kHere).append(path).push_back('\0');

  const Finished finished = git.attempt({"check-ignore", "--no-index", "--stdin", "-z"}, std::move(input));
  if (finished.status > 1) fail("cannot read the ignore rules of {}: {}", folder_.native(), trim(finished.err));
  std::vector<bool> ignored(paths.size());
  auto next = paths.begin();
  for (const std::string_view echoed : split(finished.out, '\0')) {
    next = std::find(next, paths.end(), echoed.substr(kHere.size()));
    if (next != paths.end()) ignored[next - paths.begin()] = true;
  }
  return ignored;
}

}  // namespace pmm
