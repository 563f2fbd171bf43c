#include "memory/anchors/linker.hpp"

#include "engine/prose/spelling.hpp"
#include "grammars/source.hpp"
#include "memory/notes/documents.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

using Setting = Mention::Setting;
using Tie = Link::Tie;

/// Words that notes put in backticks as a branch, a value or a keyword far more often than as a function's name.
bool is_everyday_word(std::string_view word) {
  return is_one_of(
      word, {"main",  "master", "default", "test", "error", "new",   "type", "string", "any", "none", "null", "true",
             "false", "git",    "get",     "set",  "run",   "build", "name", "id",     "dev", "init", "log"});
}

bool suits(const Mention& mention, std::string_view symbol, const Defined& defined) {
  const bool compound = is_compound(last_part(symbol));
  if (defined.is(Symbol::local) && !(compound && defined.is_code_like())) return false;
  if (symbol.contains(".") || mention.is(Mention::joined)) return true;
  if (mention.is(Mention::call)) return compound || defined.is_code_like();
  if (mention.setting == Setting::prose && starts_capital(symbol) && !symbol.contains("_"))
    return defined.is_code_like();
  if (compound) return true;
  if (purpose_of(defined.file) >= Purpose::test) return false;
  return starts_capital(symbol) ? defined.kind != Kind::field : defined.is_code_like() && !is_everyday_word(symbol);
}

}  // namespace

Anchor Link::anchor(std::string_view doc, const Mention& mention) const {
  return {.doc = std::string(doc),
          .line = mention.line,
          .text = mention.text,
          .status = ambiguous ? Status::ambiguous : Status::ok,
          .file = file,
          .symbol = symbol ? symbol->qualified : "",
          .id = symbol ? symbol->id : SymbolId()};
}

bool is_plain_word(const Mention& mention) {
  return !mention.is(Mention::call) && !mention.is(Mention::joined) && !mention.symbol.contains(".") &&
         !is_compound(mention.symbol) && !starts_capital(mention.symbol);
}

bool is_file_name(const Mention& mention) {
  return !mention.is(Mention::joined) &&
         (!language_of(mention.path).empty() ||
          is_one_of(extension_of(mention.path),
                    {".md", ".json", ".yaml", ".yml", ".toml", ".txt", ".html", ".css", ".xml", ".sh"}));
}

std::vector<std::string> exact_paths(const Project& project, std::string_view doc, const Mention& mention) {
  std::vector<std::string> paths;
  const auto add = [&](std::string_view folder, std::string_view relative) {
    if (auto path = join_path(folder, relative); path && !path->empty() && !std::ranges::contains(paths, *path))
      paths.push_back(std::move(*path));
  };
  const std::string_view written = mention.path;
  const bool outside = doc.starts_with('/');
  if (written.starts_with('/')) {
    const std::string& root = project.root().native();
    add("", written.substr(is_within(written, root) ? root.size() : 0));
    add(home_of(doc), written);
    return paths;
  }
  if (!outside) add(folder_of(doc), written);
  if (mention.setting == Setting::import) return paths;
  for (std::string_view folder = home_of(doc); !folder.empty(); folder = folder_of(folder)) add(folder, written);
  add("", written);
  return paths;
}

std::string_view tail_of(const Mention& mention) {
  std::string_view tail = mention.path;
  if (mention.setting == Setting::import || tail.starts_with("../")) return "";
  const bool rooted = tail.starts_with('/');
  tail.remove_prefix(rooted || tail.starts_with("./") ? tail.find('/') + 1 : 0);
  const bool shaped = mention.is(Mention::folder) || name_of(tail).contains(".");
  if (mention.setting == Setting::prose || mention.setting == Setting::command) return shaped ? tail : "";
  return shaped || rooted || tail.contains("/") || tail.ends_with("file") ? tail : "";
}

/// The folder below which most of a drawn tree's entries exist.
const std::optional<Linker::Rooting>& Linker::rooting_of(std::uint32_t block) {
  constexpr std::size_t kMaxVoters = 200;
  const auto [known, is_new] = rootings_.try_emplace(block);
  if (!is_new) return known->second;
  const std::span<const Mention> entries(std::ranges::lower_bound(mentions_, block, {}, &Mention::block),
                                         std::ranges::upper_bound(mentions_, block, {}, &Mention::block));
  const std::string& top = entries.front().path;
  const bool has_top = std::ranges::all_of(entries, [&](const Mention& entry) { return is_within(entry.path, top); });

  // By the folder, and by the top that it stands in for.
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> votes;
  const std::span<const Mention> voters = entries.first(std::min(entries.size(), kMaxVoters));
  const auto vote = [&](std::string_view tail, std::string_view cut) {
    for (const Place& place : snapshot_.places().ending_in(tail))
      ++votes[{folder_of(place.path.substr(0, place.path.size() - tail.size())), cut}];
  };
  for (const Mention& entry : voters) {
    vote(entry.path, "");
    if (has_top && entry.path != top) vote(std::string_view(entry.path).substr(top.size() + 1), top);
  }
  const auto merit = [&](const auto& candidate) {
    const auto& [folder, cut] = candidate.first;
    return std::tuple(candidate.second, cut.empty(), folder == home_of(doc_), -std::ssize(folder));
  };
  const auto best = std::ranges::max_element(votes, {}, merit);
  if (best == votes.end()) return known->second;
  // One or two common names prove nothing about a large tree.
  const auto& [folder, cut] = best->first;
  const std::size_t voters_for_each = cut.empty() ? 5 : 3;
  if (best->second >= 3 || best->second * voters_for_each >= voters.size())
    known->second = Rooting{std::string(folder), std::string(cut)};
  return known->second;
}

std::vector<std::string> Linker::exact_paths(const Mention& mention) {
  if (mention.setting == Setting::tree) {
    if (const std::optional<Rooting>& rooting = rooting_of(mention.block)) {
      const auto path = join_path(rooting->folder, std::string_view(mention.path).substr(rooting->top.size()));
      return path && !path->empty() ? std::vector{*path} : std::vector<std::string>();
    }
  }
  return anchors::exact_paths(snapshot_.project(), doc_, mention);
}

Link Linker::link_path(const Mention& mention) {
  if (mention.path.empty()) return {};

  for (const std::string& path : exact_paths(mention))
    if (const std::optional<Place> place = snapshot_.find(path); place && fits(mention, *place))
      return {.tie = Tie::exact, .file = path};

  const std::string_view tail = tail_of(mention);
  std::vector<Place> places = tail.empty() ? std::vector<Place>() : snapshot_.places().ending_in(tail);
  // `/orders` may be a package's folder, but is as likely a route or a slash command.
  const bool may_be_route = mention.path.starts_with('/') && !has_file_extension(tail) && !mention.is(Mention::folder);
  const auto is_package = [](const Place& place) {
    return !place.path.starts_with('.') && purpose_of(child_of(place.path, "")) == Purpose::product;
  };
  std::erase_if(places,
                [&](const Place& place) { return !fits(mention, place) || (may_be_route && !is_package(place)); });
  if (places.empty()) return {};
  const auto distance = [&](const Place& place) {
    return std::pair(!is_within(place.path, home_of(doc_)), purpose_of(place.path) == Purpose::foreign);
  };
  std::ranges::stable_sort(places, {},
                           [&](const Place& place) { return std::pair(distance(place), purpose_of(place.path)); });
  const bool ambiguous = places.size() > 1 && distance(places[1]) == distance(places[0]);
  // A tree or a link says exactly where the file is.
  const bool loose = mention.setting == Setting::tree || mention.setting == Setting::link;
  if (ambiguous && may_be_route) return {};
  return {.tie = loose ? Tie::loose : Tie::tail, .ambiguous = ambiguous, .file = std::string(places[0].path)};
}

Link Linker::choose(std::vector<Defined> found, const Mention& mention) const {
  if (found.empty()) return {};
  const auto rank = [&](const Defined& defined) {
    const int kind = defined.kind == Kind::constructor ? 1 : defined.is_code_like() ? 0 : 2;
    return std::tuple(purpose_of(defined.file) >= Purpose::test, defined.is(Symbol::local), kind,
                      defined.is(Symbol::declaration), !is_within(defined.file, home_of(doc_)));
  };
  std::vector<std::pair<decltype(rank(found[0])), std::size_t>> ranked;
  for (std::size_t at = 0; at < found.size(); ++at) ranked.emplace_back(rank(found[at]), at);
  const auto [best_rank, best] = std::ranges::min(ranked);
  bool ambiguous = false;
  for (const auto& [own_rank, at] : ranked)
    ambiguous = ambiguous || (own_rank == best_rank && found[at].spelling() != found[best].spelling());
  if (ambiguous && is_plain_word(mention)) return {};
  return {.tie = Tie::exact, .ambiguous = ambiguous, .file = found[best].file, .symbol = found[best]};
}

Link Linker::link_symbol(const Mention& mention, std::string_view symbol) {
  std::vector<Defined> named = snapshot_.named(last_part(symbol));
  std::erase_if(named, [&](const Defined& defined) { return !suits(mention, symbol, defined); });
  const auto choose_among = [&](const auto& wanted) {
    std::vector<Defined> found;
    std::ranges::copy_if(named, std::back_inserter(found), wanted);
    return choose(std::move(found), mention);
  };
  const std::string_view owner = qualifier_of(symbol);
  if (Link link = choose_among([&](const Defined& defined) { return answers_to(symbol, defined); });
      link.holds() || owner.empty())
    return link;

  if (!named.empty() && starts_capital(last_part(owner))) {
    const Graph& graph = snapshot_.project().graph();
    const std::vector<SymbolId> inherited = find_symbols(graph, symbol);
    const auto is_inherited = [&](const Defined& defined) {
      return std::ranges::any_of(inherited, [&](SymbolId id) { return graph.qualified(id) == defined.qualified; });
    };
    if (Link link = choose_among(is_inherited); link.holds()) return link;
  }
  // A variable or an import alias can have any name.
  if (!starts_capital(last_part(owner)) && is_compound(last_part(symbol)))
    if (Link link = choose(named, mention); link.holds()) return link;

  if (is_file_name(mention) || owner.contains(".") || !(is_compound(owner) || starts_capital(owner))) return {};
  Link link = link_symbol(mention, owner);
  link.tie = std::min(link.tie, Tie::loose);
  return link;
}

Link Linker::link_joined(const Mention& mention) {
  Link file = link_path(mention);
  if (!file.holds()) return mention.is(Mention::attached) ? Link() : link_symbol(mention, mention.symbol);
  if (!snapshot_.source(file.file)) return file;

  std::vector<Defined> found = snapshot_.named(last_part(mention.symbol));
  std::erase_if(found, [&](const Defined& defined) {
    const bool in_file = file.ambiguous ? ends_with_path(defined.file, tail_of(mention)) : defined.file == file.file;
    return !in_file || !answers_to(mention.symbol, defined);
  });
  if (!found.empty()) return choose(std::move(found), mention);
  file.tie = Tie::loose;
  return file;
}

Link Linker::link(const Mention& mention) {
  if (mention.is(Mention::joined)) return link_joined(mention);
  const bool path_first = mention.path.contains(".") || mention.symbol.empty();
  Link path = path_first ? link_path(mention) : Link();
  if (path.holds() || mention.symbol.empty()) return path;
  Link symbol = link_symbol(mention, mention.symbol);
  return symbol.holds() || path_first ? symbol : link_path(mention);
}

}  // namespace pmm::anchors
