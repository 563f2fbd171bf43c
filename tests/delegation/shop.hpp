// A small committed project for the delegation tests. Its worker is always a script, never a real client.
#pragma once

#include "harness/repo.hpp"

namespace pmm::test {

class Shop : public Repo {
 public:
  /// `settings` follow `[task]` in `.pmm.toml`. Unless they say otherwise, the tests are a script that prints the files
  /// it is given and fails if the word BROKEN is in `shop/`, and the worker is `worker.sh` in the scratch folder.
  explicit Shop(std::string_view settings = {}, std::string_view more_files = {});

  /// Fails the test unless pmm exits 0.
  Json ok(Words arguments) const;
  /// Fails the test unless pmm exits 1 with a refusal, and returns that.
  std::string refused(Words arguments) const;

  /// Adds, plans and approves a task, and returns its id. `plan` is more arguments for `task plan`.
  std::string approved(const std::string& target, Words plan = {}) const;
  std::string started(const std::string& target, Words plan = {}) const;
  Json status(const std::string& id) const { return ok({"task", "status", id}); }
  std::string state(const std::string& id) const { return status(id).at("state"); }

  fs::path worktree(const std::string& id) const { return root() / ".pmm-worktrees" / id; }
  void append(const fs::path& path, std::string_view text) const;
  void commit_in(const std::string& id) const;
  /// Appends to a file of the task's worktree, and commits.
  void work(const std::string& id, const fs::path& path, std::string_view text) const;
  /// The names of the checks that fail.
  Words verify(const std::string& id, Words more = {}) const;
  /// That check of the last report, as JSON text.
  std::string check(const std::string& id, std::string_view name) const;

  /// Writes a script into a folder that leads the PATH of `pmm_with_stand_ins`.
  void stand_in(const std::string& program, std::string_view script) const;
  Finished pmm_with_stand_ins(Words arguments) const;
};

/// Waits until it holds, and fails the test if that takes a minute.
void eventually(const std::function<bool()>& condition);

/// The text may be part of a temporary.
inline std::string owned(std::string text) { return text; }

}  // namespace pmm::test

#define CHECK_HAS(text, part)                         \
  do {                                                \
    const std::string whole = pmm::test::owned(text); \
    INFO(whole);                                      \
    CHECK(whole.contains(part));                      \
  } while (false)

#define CHECK_LACKS(text, part)                       \
  do {                                                \
    const std::string whole = pmm::test::owned(text); \
    INFO(whole);                                      \
    CHECK_FALSE(whole.contains(part));                \
  } while (false)
