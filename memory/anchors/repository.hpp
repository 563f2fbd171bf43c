// What anchors ask of one git repository. Only plumbing is run, which no setting can turn into another program.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/project.hpp"
#include "support/process.hpp"

namespace pmm::anchors {

/// A SHA-1, or as much of a SHA-256 as git needs to find the object.
struct ObjectId {
  std::array<std::uint8_t, 20> bytes{};

  static ObjectId parse(std::string_view hex);
  std::string hex() const;
  Hash brief() const;
  auto operator<=>(const ObjectId&) const = default;
};

/// One entry of git's raw diff format.
struct Difference {
  std::string_view path;  ///< From the top of the repository.
  ObjectId before;
  char action = 'M';  ///< `A`, `D`, or any other letter for a change.
  bool submodule = false;
};

/// Reads `--raw -z` output. What is not an entry, such as a commit's header, goes to `header`.
void read_differences(std::string_view output, const std::function<void(const Difference&)>& entry,
                      const std::function<void(std::string_view)>& header = {});

class Repository {
 public:
  /// Larger objects are never read.
  static constexpr std::size_t kMaxObjectBytes = 2 << 20;

  Repository(const Project& project, std::string_view folder);
  /// The one that a commit made from here would go to, reading the index that git gave its hook.
  static Repository being_committed(Project& project);

  /// From the root; empty or with a final slash.
  const std::string& prefix() const { return prefix_; }
  const fs::path& folder() const { return folder_; }

  Finished try_run(std::vector<std::string> arguments, std::string input = {}) const;
  std::string run(std::vector<std::string> arguments, std::string input = {}) const;

  /// Calls `use`, from several threads, with each of the named blobs that the repository has at hand.
  void read_each(std::span<const std::string> names,
                 const std::function<void(std::size_t index, std::string_view bytes)>& use) const;
  std::optional<std::string> read(const std::string& name) const;

 private:
  fs::path folder_;
  std::string prefix_;
  std::optional<std::string> index_file_;
  Deadline deadline_;
};

}  // namespace pmm::anchors
