// A scratch project in which tests run the real binary and real git.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/catch.hpp"
#include "harness/locations.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pmm::test {

using Words = std::vector<std::string>;

class Repo {
 public:
  enum class Git { yes, no };

  /// `files` holds several files, each after a line `--- path`. They are written but not committed.
  explicit Repo(std::string_view files = {}, Git git = Git::yes);
  Repo(const Repo&) = delete;
  Repo& operator=(const Repo&) = delete;
  ~Repo();

  const fs::path& root() const { return root_; }
  /// The throwaway HOME of every program run here.
  fs::path home() const { return scratch_ / "home"; }
  /// The folder around both, for what must lie outside the project.
  const fs::path& scratch() const { return scratch_; }

  void write(const fs::path& path, std::string_view content) const;
  void write_all(std::string_view files) const;
  std::string read(const fs::path& path) const;
  void remove(const fs::path& path) const;
  /// Commits everything, and returns the commit's hash.
  std::string commit(const std::string& message = "Change") const;

  /// A launch in the root with a clean environment, whose PATH starts with the pmm under test.
  Launch launch(Words argv, std::string input = {}) const;
  /// Fails the test unless git succeeds.
  std::string git(Words arguments) const;
  Finished pmm(Words arguments, std::string input = {}) const;
  /// Adds `--json`, and fails the test unless pmm exits 0 or 1.
  Json json(Words arguments, std::string input = {}) const;

 private:
  fs::path scratch_;
  fs::path root_;
};

}  // namespace pmm::test
