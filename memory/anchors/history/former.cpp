// A definition that is gone was in the old side of some revision, so those are searched for the name, and the few in
// which a line looks like its definition are parsed.
#include "memory/anchors/history/former.hpp"

#include <bit>
#include <unordered_set>

#include "engine/prose/spelling.hpp"
#include "grammars/source.hpp"
#include "query/purpose.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::string_view kKey = "former";
/// The versions that are searched first, and that are all for a quick search.
constexpr std::size_t kLatest = 200;
/// In a longer history, the versions beyond the latest third of this are sampled. Definitions outlive most edits.
constexpr std::size_t kMaxVersions = 12'000;

struct Hit {
  std::string symbol;
  Hash blob = 0;
  Defined defined;
  bool in_sql = false;

  static void fields(auto& self, auto& io) { io(self.symbol, self.blob, self.defined, self.in_sql); }
};

/// Each blob in `searched` was searched for each of `symbols`, unless a later one had defined it.
struct Findings {
  std::vector<std::string> symbols;
  std::vector<Hash> searched;
  std::vector<Hit> hits;

  static void fields(auto& self, auto& io) { io(self.symbols, self.searched, self.hits); }
};

/// The two halves of what `within_file` makes.
std::string_view file_of(std::string_view sought) {
  return sought.substr(0, sought.contains("#.") ? sought.rfind("#.") : 0);
}
std::string_view symbol_of(std::string_view sought) {
  return sought.substr(sought.contains("#.") ? sought.rfind("#.") + 2 : 0);
}

/// How much an occurrence looks like a definition.
enum class Promise { none, some, keyword, sql };

Promise promise_of(std::string_view before, std::string_view after) {
  const std::string_view lead = trim(before);
  const std::string_view previous = lead.substr(lead.find_last_of(" \t") + 1);
  if (lead.contains("CREATE ") && is_one_of(previous, {"TABLE", "INDEX", "VIEW", "TRIGGER", "EXISTS"}))
    return Promise::sql;
  if (is_one_of(lead.substr(0, 2), {"//", "# ", "* ", "/*"}) || lead.find_first_of("\"'`") != std::string_view::npos)
    return Promise::none;
  if (is_one_of(previous, {"#define",  "actor",  "class",    "const",     "def",          "enum",     "fn",
                           "fun",      "func",   "function", "interface", "macro_rules!", "module",   "object",
                           "protocol", "record", "struct",   "trait",     "type",         "typealias"}))
    return Promise::keyword;
  const std::string_view first = lead.substr(0, lead.find_first_of(" ("));
  if (first == "func" && lead.ends_with(')')) return Promise::keyword;
  const bool in_expression =
      lead.contains("=") || std::ranges::count(lead, '(') > std::ranges::count(lead, ')') ||
      is_one_of(first, {"return", "await", "if", "for", "while", "import", "from", "use", "new"});
  const bool assigned = trim(after).starts_with("= ");
  if (in_expression || (lead.ends_with('.') && !assigned) || after.starts_with('.')) return Promise::none;
  const bool is_statement = lead.empty() && after.starts_with('(') && (after.ends_with(");") || after.ends_with(')'));
  return is_statement ? Promise::none : Promise::some;
}

struct Lead {
  std::string_view symbol;
  Promise promise = Promise::none;
  Hash lines = 0;  ///< Of the promising lines, to skip the versions of a file in which they are the same.
};

class Search {
 public:
  Search(const History& history, const Names& symbols) : history_(history) {
    for (const std::string& symbol : symbols) {
      finder_.add(last_part(symbol));
      by_name_[last_part(symbol)].push_back(symbol);
    }
  }

  /// `revisions` are newest first.
  void run(std::span<const Revision* const> revisions, std::vector<Hit>& hits) const {
    if (by_name_.empty()) return;
    std::vector<Version> versions;
    for (const Revision* revision : revisions) versions.push_back(history_.before(*revision));
    std::vector<std::vector<Lead>> leads(versions.size());
    history_.read_each(versions,
                       [&](std::size_t at, std::string_view text) { leads[at] = leads_in(versions[at].path, text); });
    keep_best(revisions, leads);

    std::vector<std::size_t> chosen;
    std::vector<Version> promising;
    for (std::size_t at = 0; at < versions.size(); ++at) {
      if (leads[at].empty()) continue;
      chosen.push_back(at);
      promising.push_back(versions[at]);
    }
    std::vector<std::vector<Hit>> found(chosen.size());
    history_.read_each(promising, [&](std::size_t at, std::string_view text) {
      found[at] = hits_in(*revisions[chosen[at]], text, leads[chosen[at]]);
    });
    hits.append_range(flattened(std::move(found)));
  }

 private:
  std::vector<Lead> leads_in(std::string_view path, std::string_view text) const {
    constexpr std::size_t kMaxLine = 300;
    std::map<std::string_view, Lead> by_word;
    finder_.find(text, [&](std::string_view word) {
      const auto start = static_cast<std::size_t>(word.data() - text.data());
      std::string_view before = text.substr(start - std::min(start, kMaxLine), std::min(start, kMaxLine));
      before.remove_prefix(before.rfind('\n') + 1);
      std::string_view after = text.substr(start + word.size(), kMaxLine);
      after = after.substr(0, after.find_first_of("\r\n"));
      const Promise promise = promise_of(before, after);
      if (promise == Promise::none) return;
      Lead& lead = by_word[word];
      lead.promise = std::max(lead.promise, promise);
      lead.lines = combine(lead.lines, combine(hash_of(before), hash_of(after)));
    });
    std::vector<Lead> leads;
    for (const auto& [word, lead] : by_word) {
      for (const std::string_view symbol : by_name_.at(word)) {
        const std::string_view owner = last_part(qualifier_of(symbol));
        if (!file_of(symbol).empty() ? file_of(symbol) == path
                                     : !starts_capital(owner) || text.contains(owner) || path.contains(owner))
          leads.push_back({symbol, lead.promise, lead.lines});
      }
    }
    return leads;
  }

  /// Parsing is the cost, so each name keeps only its latest few distinct leads of each promise.
  void keep_best(std::span<const Revision* const> revisions, std::vector<std::vector<Lead>>& leads) const {
    constexpr int kMaxWeakLeads = 5;
    constexpr int kMaxLeads = 8;
    std::unordered_set<Hash> seen;
    std::map<std::pair<std::string_view, Promise>, int> taken;
    for (std::size_t at = 0; at < revisions.size(); ++at) {
      if (revisions[at]->moment == history_.now()) continue;
      std::erase_if(leads[at], [&](const Lead& lead) {
        const bool is_new = seen.insert(combine(combine(hash_of(lead.symbol), lead.lines), revisions[at]->path)).second;
        return !is_new ||
               ++taken[{lead.symbol, lead.promise}] > (lead.promise == Promise::some ? kMaxWeakLeads : kMaxLeads);
      });
    }
  }

  std::vector<Hit> hits_in(const Revision& revision, std::string_view text, std::span<const Lead> leads) const {
    const std::string_view path = history_.path(revision);
    const Outline outline = inspect(path, text).value_or(Inspection()).outline;
    std::vector<Hit> hits;
    for (const Lead& lead : leads) {
      const std::string symbol(lead.symbol);
      if (lead.promise == Promise::sql)
        hits.push_back({symbol,
                        revision.before.brief(),
                        {std::string(path), std::string(last_part(symbol)), Kind::constant},
                        true});
      for (Defined& defined : defined_in(path, outline, last_part(symbol)))
        hits.push_back({symbol, revision.before.brief(), std::move(defined)});
    }
    return hits;
  }

  const History& history_;
  NameFinder finder_;
  std::unordered_map<std::string_view, std::vector<std::string_view>> by_name_;
};

/// The revisions whose old side is worth searching, newest first.
std::vector<const Revision*> choose_revisions(const History& history) {
  std::vector<bool> is_source;
  for (const std::string_view path : history.paths())
    is_source.push_back(!language_of(path).empty() && purpose_of(path) != Purpose::foreign);
  std::vector<const Revision*> all;
  for (const Revision& revision : history.revisions())
    if (revision.action != 'A' && !revision.submodule && is_source[revision.path]) all.push_back(&revision);

  if (all.size() > kMaxVersions) {
    const Revision* recent = all[all.size() - kMaxVersions / 3];
    const std::size_t stride = std::min<std::size_t>(std::bit_ceil(2 * all.size() / kMaxVersions), 16);
    std::vector<std::size_t> edits(is_source.size());
    std::erase_if(all, [&](const Revision* revision) {
      return revision < recent && revision->action != 'D' && edits[revision->path]++ % stride != 0;
    });
  }
  std::ranges::reverse(all);
  keep_first(all, kMaxVersions);
  return all;
}

/// Searches what `known` does not cover yet. Returns whether there was any such.
bool search_further(Findings& known, const History& history, std::span<const Revision* const> revisions,
                    const Names& symbols, Effort effort) {
  Names settled;
  Names open;
  for (const std::string& symbol : symbols)
    (std::ranges::binary_search(known.symbols, symbol) ? settled : open).insert(symbol);
  std::vector<const Revision*> unsearched;
  std::ranges::copy_if(revisions, std::back_inserter(unsearched), [&](const Revision* revision) {
    return !std::ranges::binary_search(known.searched, revision->before.brief());
  });
  if (open.empty() && unsearched.empty()) return false;

  std::erase_if(known.hits, [&](const Hit& hit) { return !settled.contains(hit.symbol); });
  Search(history, settled).run(unsearched, known.hits);
  const std::size_t latest = std::min(revisions.size(), history.revisions_at(history.now()).size() + kLatest);
  Search(history, open).run(revisions.first(latest), known.hits);
  for (const Hit& hit : known.hits)
    if (answers_to(symbol_of(hit.symbol), hit.defined) && hit.defined.is_code_like())
      settled.insert(open.extract(hit.symbol));
  if (effort == Effort::thorough || latest == revisions.size()) {
    Search(history, open).run(revisions.subspan(latest), known.hits);
    settled.merge(open);
  }

  known.symbols = {settled.begin(), settled.end()};
  known.searched.clear();
  for (const Revision* revision : revisions) known.searched.push_back(revision->before.brief());
  std::ranges::sort(known.searched);
  return true;
}

}  // namespace

Formers find_former(const History& history, const Names& symbols, Effort effort) {
  Formers formers;
  if (symbols.empty()) return formers;
  auto known = stored<Findings>(history.cache(), kKey);
  const std::vector<const Revision*> revisions = choose_revisions(history);
  const auto revision_of = [&](const Hit& hit) -> const Revision* {
    const std::vector<const Revision*> own = history.revisions_of(hit.defined.file);
    const auto found =
        std::find_if(own.rbegin(), own.rend(), [&](const Revision* r) { return r->before.brief() == hit.blob; });
    return found == own.rend() ? nullptr : *found;
  };
  // A search that stopped at a version of another branch has to be made again.
  for (const Hit& hit : known.hits)
    if (revision_of(hit) == nullptr) std::erase(known.symbols, hit.symbol);
  if (search_further(known, history, revisions, symbols, effort)) history.cache().put(kKey, pack(known));

  for (const Hit& hit : known.hits)
    if (const Revision* revision = revision_of(hit)) formers[hit.symbol].push_back({hit.defined, revision, hit.in_sql});
  for (auto& entry : formers) std::ranges::stable_sort(entry.second, std::greater(), &Former::revision);
  return formers;
}

}  // namespace pmm::anchors
