// Ties mentions to what the code holds now.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/prose/mentions.hpp"
#include "memory/anchors/anchor.hpp"
#include "memory/anchors/history/snapshot.hpp"

namespace pmm::anchors {

struct Link {
  enum class Tie : std::uint8_t {
    none,
    loose,  ///< To something nearby, such as the type of a member that was not found. History may know better.
    tail,   ///< To a path that only ends as written.
    exact,
  };

  Tie tie = Tie::none;
  bool ambiguous = false;
  std::string file;
  std::optional<Defined> symbol;

  bool exists() const { return tie != Tie::none; }
  bool holds() const { return tie >= Tie::tail; }
  /// Whether a change to the code behind it is reported.
  bool is_watched() const { return symbol && tie == Tie::exact && !ambiguous; }
  Anchor anchor(std::string_view doc, const Mention& mention) const;
};

/// A name in small letters that could as well be an English word, a command or a value.
bool is_plain_word(const Mention& mention);

/// Whether `cart.go` is surely a file's name, and not the `go` of a `cart`.
bool is_file_name(const Mention& mention);

/// A file is not what `name/` means.
inline bool fits(const Mention& mention, const Place& place) { return place.is_folder || !mention.is(Mention::folder); }
/// The paths from the root that a mention's path may stand for, the likeliest first, leaving tails aside.
std::vector<std::string> exact_paths(const Project& project, std::string_view doc, const Mention& mention);
/// Its path as the end of a longer one; empty if it cannot be read so.
std::string_view tail_of(const Mention& mention);

/// For the mentions of one document.
class Linker {
 public:
  Linker(Snapshot& snapshot, std::string_view doc, std::span<const Mention> mentions)
      : snapshot_(snapshot), doc_(doc), mentions_(mentions) {}

  Link link(const Mention& mention);
  Link link_path(const Mention& mention);
  Link link_symbol(const Mention& mention, std::string_view symbol);
  /// Like the free function, but it also places a tree's entry by where the rest of its tree is found.
  std::vector<std::string> exact_paths(const Mention& mention);

 private:
  struct Rooting {
    std::string folder;
    std::string top;  ///< The name that the tree gives that folder, if it has one top.
  };

  const std::optional<Rooting>& rooting_of(std::uint32_t block);
  Link link_joined(const Mention& mention);
  Link choose(std::vector<Defined> found, const Mention& mention) const;

  Snapshot& snapshot_;
  std::string_view doc_;
  std::span<const Mention> mentions_;
  std::map<std::uint32_t, std::optional<Rooting>> rootings_;
};

}  // namespace pmm::anchors
