#include "query/impact/leftovers.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "grammars/languages.hpp"
#include "query/habits.hpp"
#include "query/impact/source_text.hpp"
#include "query/lookup.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"

namespace pmm {
namespace {

std::string_view family_of(std::string_view path) { return language_for(path)->family; }

/// The word by which other files import this one.
std::string_view module_name(std::string_view path) {
  return stands_for_folder(path) || path.ends_with(".go") ? name_of(folder_of(path)) : stem_of(path);
}

struct Gone {
  const Change* change = nullptr;
  std::string_view name;
  std::string_view owner;  ///< Its type's name; empty if it had none.
};

/// The deleted symbols and modules, less the members of deleted types, by name.
std::multimap<std::string_view, Gone> gone_by_name(const std::vector<Change>& changes) {
  std::set<std::string> deleted;
  for (const Change& change : changes)
    if (change.type == Change::Type::deleted && is_type(change.kind)) deleted.insert(change.spelling());
  std::multimap<std::string_view, Gone> gone;
  for (const Change& change : changes) {
    if (change.type != Change::Type::deleted || language_of(change.path).empty() || change.symbol.contains(" ") ||
        change.kind == Kind::extension || change.kind == Kind::module)
      continue;
    const std::string_view symbol = change.symbol;
    const std::string_view name = symbol.empty() ? stem_of(change.path) : symbol.substr(symbol.rfind('.') + 1);
    const std::string_view outer = symbol.substr(0, symbol.size() > name.size() ? symbol.size() - name.size() - 1 : 0);
    const bool member = change.kind == Kind::method || change.kind == Kind::field || change.kind == Kind::constant;
    if (change.kind == Kind::constructor || name.starts_with("__") ||
        deleted.contains(formatted("{}#{}", change.path, outer)))
      continue;
    gone.emplace(name, Gone{&change, name, member ? outer.substr(outer.rfind('.') + 1) : ""});
  }
  return gone;
}

/// The deleted things whose names stand in the text, found in one pass however many there are.
std::vector<const Gone*> named_in(std::string_view text, const std::multimap<std::string_view, Gone>& gone) {
  constexpr std::size_t kFewNames = 16;
  std::vector<const Gone*> named;
  std::set<std::string_view> words;
  for (std::size_t start = 0, end = 0; gone.size() > kFewNames && start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(" \t\r\n.,;:()[]{}<>=+*/&|!\"'@", start), text.size());
    if (gone.contains(text.substr(start, end - start))) words.insert(text.substr(start, end - start));
  }
  for (const auto& [name, one] : gone)
    if (gone.size() > kFewNames ? words.contains(name) : has_word(text, name)) named.push_back(&one);
  return named;
}

/// Whether it is in another file, yet still spelled the same: as a member, or in a module that became a package.
bool has_moved_in_place(const Graph& graph, const Gone& gone) {
  const std::string_view package = without_extension(gone.change->path);
  if (gone.change->symbol.empty()) return !files_below(graph, package).empty();
  return std::ranges::any_of(graph.named(gone.name), [&](SymbolId id) {
    return graph.qualified(id) == gone.change->symbol &&
           (!gone.owner.empty() || is_within(graph.path(id.file), package));
  });
}

enum class Verdict { unrelated, possible, certain };

/// Judges whether the mentions of a name in one file mean the thing that is gone.
class Judge {
 public:
  Judge(const Graph& graph, const SourceText& source, const Gone& gone)
      : graph_(graph), source_(source), gone_(gone), module_(module_name(gone.change->path)) {
    const Outline& outline = graph.outline(source.file());
    for (const Symbol& symbol : outline.symbols)
      if (outline.name(symbol) == gone.name) defining_lines_.insert(symbol.line);
    for (const std::string_view line : source.lines())
      if (has_word(line, gone.owner)) lines_with_owner_.insert(line);
  }

  Verdict judge(SourceText::Mention mention) {
    if (gone_.change->symbol.empty()) return judge_module(mention.line);
    if (is_bound(mention.line)) return Verdict::unrelated;
    const std::optional<std::string_view> receiver = source_.receiver_at(mention.offset);
    if (!gone_.owner.empty()) return judge_member(receiver, mention.line);
    if (!receiver) return judge_bare_name(mention);
    if (*receiver == module_ || has_word(gone_.change->symbol, *receiver)) return Verdict::certain;
    return source_.imports_word(*receiver) && source_.imports_word(module_) ? Verdict::possible : Verdict::unrelated;
  }

 private:
  Verdict judge_module(std::uint32_t line) const {
    if (!source_.is_import(line) || gone_.change->path.ends_with(".go")) return Verdict::unrelated;
    for (const Edge& edge : source_.edges_at(line))
      if (edge.kind == EdgeKind::import &&
          (has_word(graph_.path(edge.to.file), gone_.name) || graph_.name(edge.to) == gone_.name))
        return Verdict::unrelated;
    const std::string_view folder = folder_of(gone_.change->path);
    const bool named_in_full = folder == folder_of(path()) || has_word(source_.line(line), name_of(folder));
    return named_in_full ? Verdict::certain : Verdict::possible;
  }

  Verdict judge_member(std::optional<std::string_view> receiver, std::uint32_t line) {
    const bool inside = has_word(graph_.outline(source_.file()).qualified(source_.symbol_at(line)), gone_.owner);
    if (!receiver) {
      const bool on_self = inside && has_implicit_self(language_of(gone_.change->path)) && !is_shadowed(line);
      return on_self ? Verdict::certain : Verdict::unrelated;
    }
    if (is_one_of(*receiver, {"self", "this", "cls", "Self"})) return inside ? Verdict::certain : Verdict::possible;
    // The receiver is built on the spot, is the type, or is declared with the type on some line.
    const bool typed = receiver->empty() ? has_word(source_.line(line), gone_.owner) : stands_with_owner(*receiver);
    return typed ? Verdict::certain : Verdict::possible;
  }

  Verdict judge_bare_name(SourceText::Mention mention) {
    const bool was_type = is_type(gone_.change->kind);
    if ((!was_type && is_shadowed(mention.line)) || has_namesake_) return Verdict::unrelated;
    if (!is_in_scope_) return source_.imports_word(gone_.name) ? Verdict::possible : Verdict::unrelated;
    const std::string_view after = trim(source_.text().substr(mention.offset + gone_.name.size(), 4));
    const bool is_label = (after.starts_with(':') && !after.starts_with("::") && !was_type) ||
                          (after.starts_with('=') && !after.starts_with("=="));
    return is_label ? Verdict::possible : Verdict::certain;
  }

  std::string_view path() const { return graph_.path(source_.file()); }

  /// Whether the line defines something of that name, or has an edge to one.
  bool is_bound(std::uint32_t line) const {
    return defining_lines_.contains(line) || std::ranges::any_of(source_.edges_at(line), [&](const Edge& edge) {
             if (edge.kind == EdgeKind::possible_call) return false;
             const bool constructs = graph_.symbol(edge.to).kind == Kind::constructor;
             return graph_.name(edge.to) == gone_.name ||
                    (constructs && has_word(graph_.qualified(edge.to), gone_.name));
           });
  }

  bool is_shadowed(std::uint32_t line) {
    const Symbol& scope = source_.symbol_at(line);
    const auto [known, added] = shadows_.try_emplace(scope.tag);
    if (added) known->second = is_callable(scope.kind) && source_.has_local(scope, gone_.name);
    return known->second;
  }

  bool stands_with_owner(std::string_view receiver) {
    const auto [known, added] = receivers_.try_emplace(receiver);
    if (added)
      known->second = std::ranges::any_of(lines_with_owner_, [&](auto line) { return has_word(line, receiver); });
    return known->second;
  }

  /// Whether this file defines, imports or uses something else that goes by the bare name, such as its successor.
  bool has_namesake() const {
    for (const SymbolId id : graph_.named(gone_.name)) {
      if (graph_.symbol(graph_.parent(id)).kind > Kind::module) continue;
      const std::string_view module = module_name(graph_.path(id.file));
      if (id.file == source_.file() || std::ranges::contains(graph_.users(id), source_.file()) ||
          (module != module_ && source_.imports_word(module)))
        return true;
    }
    return std::ranges::any_of(graph_.edges_from(source_.file()), [&](const Edge& edge) {
      return edge.kind == EdgeKind::import && module_name(graph_.path(edge.to.file)) == gone_.name &&
             graph_.path(edge.to.file) != gone_.change->path;
    });
  }

  /// Whether the bare name in this file could mean what is gone.
  bool is_in_scope() const {
    const std::string_view home = gone_.change->path;
    const std::string_view language = language_of(home);
    if (home == path()) return true;
    if (imports_by_name(language))
      return source_.imports_word(module_) && (source_.imports_word(gone_.name) || source_.imports_word("*"));
    // Where no import says which is meant, a namesake may have taken its place.
    if (!graph_.named(gone_.name).empty()) return false;
    if (folder_of(home) == folder_of(path())) return true;
    return is_one_of(language, {"java", "kotlin"}) ? source_.imports_word(gone_.name) : language != "go";
  }

  const Graph& graph_;
  const SourceText& source_;
  const Gone& gone_;
  std::string_view module_;

  // Worked out once, since a file may mention the name thousands of times.
  const bool has_namesake_ = gone_.owner.empty() && has_namesake();
  const bool is_in_scope_ = gone_.owner.empty() && is_in_scope();
  std::set<std::uint32_t> defining_lines_;
  std::set<std::string_view> lines_with_owner_;
  std::map<std::uint32_t, bool> shadows_;  ///< By the function's tag.
  std::map<std::string_view, bool> receivers_;
};

std::vector<Leftover> leftovers_in(const Project& project, const Graph& graph, FileId file,
                                   const std::multimap<std::string_view, Gone>& gone) {
  const std::string_view path = graph.path(file);
  const std::string text = project.read(path).value_or("");
  const std::vector<const Gone*> named = named_in(text, gone);
  std::optional<Inspection> inspection = named.empty() ? std::nullopt : inspect(path, text);
  if (!inspection) return {};

  const SourceText source(graph, file, text, std::move(inspection->tokens));
  std::vector<Leftover> found;
  for (const Gone* one : named) {
    if (family_of(one->change->path) != family_of(path)) continue;
    Judge judge(graph, source, *one);
    for (const SourceText::Mention mention : source.mentions_of(one->name))
      if (const Verdict verdict = judge.judge(mention); verdict != Verdict::unrelated)
        found.push_back({one->change->spelling(),
                         {file, source.symbol_at(mention.line).tag},
                         mention.line,
                         verdict == Verdict::certain});
  }
  return found;
}

}  // namespace

std::vector<Leftover> find_leftovers(Project& project, const std::vector<Change>& changes) {
  const Graph& graph = project.graph();
  std::multimap<std::string_view, Gone> gone = gone_by_name(changes);
  std::erase_if(gone, [&](const auto& entry) { return has_moved_in_place(graph, entry.second); });
  if (gone.empty()) return {};
  std::set<std::string_view> families;
  for (const auto& [name, one] : gone) families.insert(family_of(one.change->path));

  std::vector<Leftover> all = flattened(parallel_map(graph.files(), 1, [&](FileId file) {
    const bool concerned = graph.file(file).skipped == Skip::none && families.contains(family_of(graph.path(file)));
    return concerned ? leftovers_in(project, graph, file, gone) : std::vector<Leftover>();
  }));
  sort_distinct(all, [&](const Leftover& one) {
    return std::tuple(!one.certain, graph.path(one.from.file), one.line, std::string_view(one.deleted));
  });
  return all;
}

}  // namespace pmm
