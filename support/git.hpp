// Asking git, and reading the formats in which it answers.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"

namespace pmm {

/// A program for which git sees `folder`, without the `GIT_DIR` and the like that git gives its hooks.
Launch launch_in(fs::path folder, std::vector<std::string> argv);

/// git in one folder.
/// The caller adds `--no-ext-diff` and `--no-textconv` to a command that shows differences.
class Git {
 public:
  using Words = std::vector<std::string>;

  /// For reading. It reaches no remote, not even for the objects that a partial clone lacks.
  explicit Git(fs::path folder, const Deadline& deadline = {});
  /// For work that the user asked for, such as a checkout, a merge or a push, which may need the remote.
  static Git online(fs::path folder);

  const fs::path& folder() const { return launch_.folder; }

  /// With options that go before the command, such as `-c`.
  Git with_options(const Words& options) const;
  /// Without a value, the variable is removed.
  Git with_variable(const std::string& name, std::optional<std::string> value) const;
  /// For comparing with the working tree, where git would run the filters and hooks that its configuration names.
  /// Costs one run of `git config`. Use plumbing commands, since `git diff` rewrites the index.
  Git without_filters() const;

  Launch launch(const Words& arguments) const;
  Finished attempt(const Words& arguments, std::string input = {}) const;
  /// The output. Fails with git's message.
  std::string run(const Words& arguments, std::string input = {}) const;
  /// The output, trimmed; empty if git fails.
  std::string line(const Words& arguments) const;

  /// The id of the commit; empty if there is none. The revision may be any text.
  std::string commit_of(std::string_view revision) const;
  /// The tracked files that differ from the index, found without filters. A file that has one counts if it was written
  /// since git looked at it.
  std::set<std::string> modified_files() const;
  /// Calls `use(place in names, bytes)`, from several threads, for each name that is a blob of at most `limit` bytes.
  /// A name is an id, or `REVISION:PATH`. Memory stays bounded however many there are.
  void read_blobs(std::span<const std::string> names, std::size_t limit,
                  const std::function<void(std::size_t, std::string_view)>& use) const;

 private:
  enum class Filters { active, disabled, none_configured };

  Launch launch_;
  Filters filters_ = Filters::active;
};

/// One file in the output of a command with `--raw -z`. The views point into that output.
struct RawDifference {
  std::string_view old_mode;  ///< Such as `100644`; `000000` if there was no such file, and `160000` for a submodule.
  std::string_view new_mode;
  std::string_view old_blob;
  std::string_view new_blob;
  char status = 'M';
  std::string_view old_path;  ///< The same as `path`, but for a rename or a copy.
  std::string_view path;
};

/// `header` gets what stands between the entries, such as the commit ids of `git log`.
void read_raw_differences(std::string_view output, const std::function<void(const RawDifference&)>& entry,
                          const std::function<void(std::string_view)>& header = {});

}  // namespace pmm
