#include <unordered_set>

#include "engine/prose/spelling.hpp"
#include "memory/anchors/history/fate.hpp"
#include "memory/anchors/history/parsed_source.hpp"
#include "support/lists.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::size_t kMaxFiles = 24;
constexpr int kMaxHops = 6;
/// Fewer tokens than this are alike by chance, unless they stay in their file.
constexpr std::size_t kTellingSize = 16;

// A candidate's merit is how alike its body is, from 0 to 1, with these for its name and place.
constexpr double kSameName = 0.45;
constexpr double kLongerName = 0.2;
constexpr double kSameOwner = 0.05;
constexpr double kOnlyDeclared = -0.1;

constexpr double kLeastMerit = 0.65;
// What makes an heir certain.
constexpr double kCertainMerit = 0.85;
constexpr double kClearLead = 0.04;

struct Heir {
  std::string path;
  std::string qualified;
  bool certain = false;
  bool unparsed = false;  ///< Its name went into code that pmm does not parse.

  static void fields(auto& self, auto& io) { io(self.path, self.qualified, self.certain, self.unparsed); }
};

bool defines(const History& history, const Revision& revision, const std::string& qualified) {
  if (revision.action == 'D') return false;
  const Version version = history.as_of(history.path(revision), revision.moment);
  return history.remembered(version, "defines " + qualified, [&] {
    const std::string text = history.read(version).value_or("");
    return text.contains(last_part(qualified)) && !ParsedSource(version.path, text).find(qualified).empty();
  });
}

/// The file's first revision, from a moment on, that does not leave the definition.
const Revision* find_removal(const History& history, std::string_view path, Moment from, const std::string& qualified) {
  std::vector<const Revision*> revisions = history.revisions_of(path);
  std::erase_if(revisions, [&](const Revision* revision) { return revision->moment < from; });
  const auto keeps = [&](const Revision* revision) { return defines(history, *revision, qualified); };
  if (revisions.empty()) return nullptr;
  if (!keeps(revisions[0])) return revisions[0];
  const auto removal = std::partition_point(revisions.begin() + 1, revisions.end(), keeps);
  return removal == revisions.end() ? nullptr : *removal;
}

/// The files that the removing commit wrote, the symbol's own and its neighbours first.
std::vector<const Revision*> written_with(const History& history, const Revision& removal) {
  const std::string_view old = history.path(removal);
  std::vector<const Revision*> written;
  for (const Revision& revision : history.revisions_at(removal.moment)) {
    const std::string_view path = history.path(revision);
    if (revision.action != 'D' && (!language_of(path).empty() || is_unparsed_code(path))) written.push_back(&revision);
  }
  std::ranges::stable_sort(written, std::greater(), [&](const Revision* revision) {
    const std::string_view path = history.path(*revision);
    return std::tuple(path == old, name_of(path) == name_of(old), language_of(path) == language_of(old),
                      revision->action == 'A', std::ranges::mismatch(old, path).in1 - old.begin());
  });
  keep_first(written, kMaxFiles);
  return written;
}

struct Original {
  std::string_view path;
  std::string_view qualified;
  Kind kind;
  Sketch sketch;
};

struct Match {
  double merit = 0;
  Heir heir;
};

/// The symbols of one written file that could be the original under another name or in another place.
std::vector<Match> matches_in(const Original& original, std::string_view path, std::string_view before,
                              std::string_view after) {
  const ParsedSource old(path, before);
  const ParsedSource now(path, after);
  std::unordered_set<std::string> existing;
  for (const Symbol& symbol : old.outline().symbols) existing.insert(old.outline().qualified(symbol));
  const std::string name = lower(last_part(original.qualified));

  std::vector<Match> matches;
  for (const Symbol& symbol : now.outline().symbols) {
    if (symbol.kind == Kind::file || symbol.kind == Kind::extension || is_type(symbol.kind) != is_type(original.kind) ||
        is_callable(symbol.kind) != is_callable(original.kind))
      continue;
    std::string qualified = now.outline().qualified(symbol);
    const std::string own = lower(last_part(qualified));
    const bool is_new = !existing.contains(qualified);
    const bool extends_name = is_compound(last_part(original.qualified)) && own.contains(name);
    if (!is_new && !extends_name) continue;
    const double likeness = original.sketch.likeness(now.sketch(symbol));
    const bool stays = path == original.path && qualifier_of(qualified) == qualifier_of(original.qualified);
    if (original.sketch.size() < kTellingSize && own != name && !(stays && likeness == 1)) continue;
    const double by_name = own == name ? kSameName : extends_name ? kLongerName : 0;
    const double merit =
        likeness + by_name + (stays ? kSameOwner : 0) + (symbol.is(Symbol::declaration) ? kOnlyDeclared : 0);
    matches.push_back({merit, {std::string(path), std::move(qualified), is_new && merit >= kCertainMerit}});
  }
  return matches;
}

Heir find_heir(const History& history, const Revision& removal, const std::string& qualified) {
  const std::vector<const Revision*> written = written_with(history, removal);
  std::vector<Version> versions{history.before(removal)};
  for (const Revision* revision : written) {
    versions.push_back(history.before(*revision));
    versions.push_back(history.as_of(history.path(*revision), revision->moment));
  }
  std::vector<std::string> texts(versions.size());
  history.read_each(versions, [&](std::size_t at, std::string_view text) { texts[at] = text; });
  const auto old_text = [&](std::size_t at) -> std::string_view { return texts[2 * at + 1]; };
  const auto new_text = [&](std::size_t at) -> std::string_view { return texts[2 * at + 2]; };
  for (std::size_t at = 0; at < written.size(); ++at)
    if (is_unparsed_code(history.path(*written[at])) && is_compound(last_part(qualified)) &&
        new_text(at).contains(last_part(qualified)))
      return {.unparsed = true};

  const ParsedSource source(versions[0].path, texts[0]);
  const std::vector<const Symbol*> symbols = source.find(qualified);
  if (symbols.empty()) return {};
  const Original original{versions[0].path, qualified, symbols.back()->kind, source.sketch(*symbols.back())};
  std::vector<Match> matches;
  // What stays in its file with the same body was renamed, and no other file need be parsed.
  for (std::size_t at = 0; at < written.size() && (matches.empty() || matches[0].merit <= 1); ++at) {
    for (Match& match : matches_in(original, history.path(*written[at]), old_text(at), new_text(at)))
      matches.push_back(std::move(match));
    std::ranges::stable_sort(matches, std::greater(), &Match::merit);
  }
  if (matches.empty() || matches[0].merit < kLeastMerit) return {};
  Heir heir = matches[0].heir;
  const auto is_rival = [&](const Match& other) {
    return other.heir.qualified != heir.qualified && other.merit > matches[0].merit - kClearLead;
  };
  heir.certain = heir.certain && std::ranges::none_of(matches, is_rival);
  return heir;
}

/// The one symbol with this qualified name in the file, or else anywhere.
std::optional<Defined> find_present(const Snapshot& snapshot, std::string_view path, std::string_view qualified) {
  std::vector<Defined> found = snapshot.named(last_part(qualified));
  std::erase_if(found,
                [&](const Defined& defined) { return defined.qualified != qualified || defined.is(Symbol::local); });
  if (const auto same = std::ranges::find(found, path, &Defined::file); same != found.end()) return *same;
  std::erase_if(found, [](const Defined& defined) { return defined.is(Symbol::declaration); });
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

Fate succeeded_by(const Snapshot& snapshot, const Defined& present, Fate fate) {
  fate.file = present.file;
  fate.symbol = present.qualified;
  fate.unique_name = std::ranges::none_of(snapshot.named(last_part(fate.symbol)), [&](const Defined& other) {
    return other.file == fate.file && other.qualified != fate.symbol;
  });
  return fate;
}

}  // namespace

bool is_unparsed_code(std::string_view path) {
  return is_one_of(extension_of(path),
                   {".vue", ".svelte", ".astro", ".sql", ".proto", ".graphql", ".prisma", ".sh", ".lua", ".dart", ".ex",
                    ".scala", ".zig", ".cu", ".metal", ".pyx", ".inc", ".cmake"}) &&
         language_of(path).empty();
}

std::optional<Fate> fate_of_symbol(History& history, const Revision& revision, const std::string& qualified) {
  const Revision* removal = find_removal(history, history.path(revision), revision.moment, qualified);
  if (removal == nullptr || may_be_in_submodule(history, history.path(*removal), removal->moment)) return std::nullopt;

  Fate fate{.moment = removal->moment, .certain = true};
  std::string name = qualified;
  for (int hop = 0; hop < kMaxHops && removal != nullptr; ++hop) {
    const Version gone = history.as_of(history.path(*removal), removal->moment);
    const Heir heir = history.remembered(gone, "heir of " + name, [&] { return find_heir(history, *removal, name); });
    if (heir.unparsed) return std::nullopt;
    if (heir.path.empty()) break;
    fate.certain = fate.certain && heir.certain;
    name = heir.qualified;
    if (const std::optional<Defined> present = find_present(history.snapshot(), heir.path, name))
      return succeeded_by(history.snapshot(), *present, fate);
    removal = find_removal(history, heir.path, removal->moment + 1, name);
  }

  // A rewrite leaves no body to match, but the name may live on elsewhere, or exported by its capital.
  std::string recased = qualified;
  recased[qualified.size() - last_part(qualified).size()] ^= 'a' ^ 'A';
  for (const std::string& spelling : {qualified, recased})
    if (const auto present = find_present(history.snapshot(), "", spelling);
        present && (is_compound(last_part(qualified)) || qualified.contains(".")))
      return succeeded_by(history.snapshot(), *present, {fate.moment});
  return Fate{.moment = fate.moment};
}

}  // namespace pmm::anchors
