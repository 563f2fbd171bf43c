// The commits of one repository, with the files that each changed.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "memory/repository.hpp"

namespace pmm::anchors {

/// A SHA-1, or as much of a SHA-256 as git needs to find the object.
struct ObjectId {
  std::array<std::uint8_t, 20> bytes{};

  static ObjectId parse(std::string_view hex);
  std::string hex() const;
  Hash brief() const;
  auto operator<=>(const ObjectId&) const = default;
};

/// A commit's place in the history: an ancestor's is lower.
using Moment = std::uint32_t;

struct Commit {
  ObjectId id;
  std::uint32_t repository = 0;
  std::int64_t time = 0;
};

/// One commit's change to one file.
struct Revision {
  ObjectId before;
  Moment moment = 0;
  std::uint32_t path = 0;
  char action = 'M';  ///< `A`, `D`, or any other letter for a change.
  bool submodule = false;
  std::uint16_t padding = 0;

  static Revision of(const RawDifference& difference, Moment moment, std::uint32_t path);
};

/// Oldest first, and without merges, whose changes are those of the commits they bring.
struct Log {
  std::string head;
  std::vector<Commit> commits;
  std::vector<Revision> revisions;
  std::vector<std::string> paths;

  static void fields(auto& self, auto& io) { io(self.head, self.commits, self.revisions, self.paths); }
};

/// Asks git only about the commits by which `head` differs from that of the cached log, and for at most `limit`.
Log read_log(Store& cache, const Repository& repository, const std::string& head, std::size_t limit);

}  // namespace pmm::anchors
