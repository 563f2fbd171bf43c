// What the last `check` found out about a document's anchors, kept for the commands that may not ask history.
#pragma once

#include <string>

#include "engine/prose/mentions.hpp"
#include "memory/anchors/anchor.hpp"
#include "support/bytes.hpp"
#include "support/hash.hpp"

namespace pmm::anchors {

struct Learned {
  Hash key = 0;
  Status status = Status::ok;
  Hash baseline = 0;
  std::string file;
  std::string symbol;
  std::string now;

  static Hash key_of(Hash note, const Mention& mention) { return combine(note, hash_of(mention.text + mention.path)); }
  static std::string record_of(std::string_view doc) { return "l" + pack(hash_of(doc)); }
  static void fields(auto& self, auto& io) {
    io(self.key, self.status, self.baseline, self.file, self.symbol, self.now);
  }
};

}  // namespace pmm::anchors
