// Commit messages as sources of a text index.
#pragma once

#include <string>
#include <vector>

#include "memory/repository.hpp"
#include "memory/search/text_index.hpp"

namespace pmm::search {

struct CommitRange {
  Repository repository;
  std::string revisions;  ///< As `git log` takes them.
  Source source;
};

/// Each repository's history in at most two parts: the bulk, which stays as it is through commits, rebases and
/// branch switches, and the recent commits. `store` remembers where they divide.
std::vector<CommitRange> commit_ranges(Project& project, Store& store);

/// Their payloads are `CommitText`s.
std::vector<Passage> cut_commits(const CommitRange& range, Stemmer& stemmer);

struct CommitText {
  std::string hash;
  std::string text;

  static void fields(auto& self, auto& io) { io(self.hash, self.text); }
};

}  // namespace pmm::search
