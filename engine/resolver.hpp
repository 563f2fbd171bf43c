// Turns one file's facts into edges, the same way for every language.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/language.hpp"

namespace pmm::inline engine {

/// All files' facts. Several resolvers may read it at once.
class Program {
 public:
  struct File {
    std::string_view path;
    const Language* language = nullptr;
    /// A prelude describes a standard library. It lends types to the code, but no edge leads to it.
    bool is_prelude = false;
    Facts facts;
  };

  virtual ~Program() = default;
  /// The files that have this among their `shared_keys`, sorted by path. It may list others too.
  virtual std::vector<FileId> sharers(Key key) const = 0;
  virtual std::optional<FileId> find(std::string_view path) const = 0;
  virtual File load(FileId id) const = 0;
};

/// The part of a key that is stored. A collision only makes a file be read or resolved in vain.
using ShortKey = std::uint32_t;
constexpr ShortKey shorten(Key key) { return key >> 32; }

/// What a possible call has in place of a target.
struct CalledName {
  enum class Among { methods, callables };

  static SymbolId encode(Hash name, Among among) {
    return {shorten(name), (static_cast<std::uint32_t>(name) & ~1U) | static_cast<std::uint32_t>(among)};
  }
  static Among among(SymbolId encoded) { return static_cast<Among>(encoded.tag & 1); }
};

struct Links {
  std::vector<Edge> edges;                    ///< By line.
  std::vector<std::string> external_imports;  ///< Sorted.
  /// The keys that the edges depend on, with repeats. The file must be resolved again if one is among `changed_keys`.
  std::vector<ShortKey> watched;
};

class Evaluator;

/// For one thread. It remembers what it worked out about other files, but a result never depends on that.
class Resolver {
 public:
  explicit Resolver(const Program& program);
  Resolver(Resolver&&) noexcept;
  ~Resolver();

  Links resolve(FileId file);

 private:
  std::unique_ptr<Evaluator> evaluator_;
};

}  // namespace pmm::inline engine
