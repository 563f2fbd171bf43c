#include "support/comparison.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// Whether the file has the time and size that `ls-files --debug` gives for it.
bool is_as_recorded(const fs::path& file, std::string_view record) {
  std::error_code absent;
  const auto time = std::chrono::file_clock::to_sys(fs::last_write_time(file, absent)).time_since_epoch();
  if (absent) return false;
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  return contains(record, fmt::format("mtime: {}:{}\n", seconds.count(),
                                      std::chrono::duration_cast<std::chrono::nanoseconds>(time - seconds).count())) &&
         contains(record, fmt::format("size: {}\t", fs::file_size(file, absent)));
}

}  // namespace

Comparison::Comparison(const fs::path& folder, const Deadline& deadline)
    : git_(git_launch(folder, {"-c", "core.hooksPath=/dev/null"})) {
  git_.deadline = deadline;
  git_.environment["PMM_EMPTY"] = "";
  const std::string keys =
      try_git(folder, {"config", "-z", "--name-only", "--get-regexp", R"(^filter\.)"}, {}, deadline).out;
  for (const std::string_view key : split(keys, '\0')) {
    // Empty means no command, and not `required`. Unlike `-c`, this option takes a key with `=` in it.
    git_.argv.push_back(fmt::format("--config-env={}=PMM_EMPTY", key));
    has_filters_ = true;
  }
}

Launch Comparison::launch(const std::vector<std::string>& arguments) const {
  Launch launch = git_;
  launch.argv.insert(launch.argv.end(), arguments.begin(), arguments.end());
  return launch;
}

std::string Comparison::run(const std::vector<std::string>& arguments) const {
  Finished finished = pmm::run(launch(arguments));
  if (!finished.ok()) fail("git {} failed in {}: {}", arguments.at(0), git_.folder.native(), trim(finished.err));
  return std::move(finished.out);
}

std::set<std::string> Comparison::modified() const {
  const std::string listing = run({"ls-files", "-z", "--modified"});
  std::set<std::string> paths;
  for (const std::string_view path : split(listing, '\0')) paths.emplace(path);
  if (paths.empty() || !has_filters_) return paths;

  // Git reads each file that is as new as the index. Unfiltered, all the LFS files of a fresh checkout would differ.
  const std::string filtered = run({"ls-files", "-z", "--debug", "--", ".", ":(exclude,attr:!filter)"});
  // Each path is followed by a zero byte and by lines, the last of which holds the flags.
  for (std::string_view rest = filtered; contains(rest, "flags: ");) {
    const std::string path(rest.substr(0, rest.find('\0')));
    rest.remove_prefix(path.size());
    const std::string_view record = rest.substr(0, rest.find('\n', rest.find("flags: ")));
    if (paths.contains(path) && is_as_recorded(git_.folder / path, record)) paths.erase(path);
    rest.remove_prefix(std::min(rest.size(), record.size() + 1));
  }
  return paths;
}

}  // namespace pmm
