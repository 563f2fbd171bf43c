#include "memory/cold_test/candidate.hpp"

#include <algorithm>

#include "engine/prose/mentions.hpp"
#include "engine/prose/spelling.hpp"
#include "query/definitions.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"
#include "support/lists.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm::cold {

using namespace search;

namespace {

constexpr std::size_t kMostNames = 24;
constexpr std::size_t kMostMeanings = 6;

/// Cuts after the first group of each match that is outside backticks.
std::vector<std::string_view> cut_at(std::string_view text, const Pattern& pattern) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  for (std::size_t at = 0; const auto match = pattern.find(text, at);) {
    at = static_cast<std::size_t>(match->at(1).data() - text.data()) + match->at(1).size();
    const std::string_view part = text.substr(start, at - start);
    if (std::count(part.begin(), part.end(), '`') % 2 == 1 || part.ends_with("e.g. ") || part.ends_with("i.e. "))
      continue;
    parts.push_back(trim(part));
    start = at;
  }
  parts.push_back(trim(text.substr(start)));
  std::erase(parts, "");
  return parts;
}

/// Whether the clause only announces a fact, as `Note for testers:` does.
bool is_lead_in(std::string_view clause) {
  static const Pattern kLeadIn(
      R"((?i)(?:(?:note|learned|found|noticed|discovered|watch out|careful|heads.up|tip|fyi|til|gotcha|lesson)\b)"
      R"([^`]{0,50}|[\w ]{0,20}\b(?:note|reminder|tip|gotcha|fact)|[^`]{0,12}(?:注意|发现|提醒|备忘|记一下))(?::|：))");
  return (clause.ends_with(':') || clause.ends_with("：")) && kLeadIn.matches(clause);
}

/// A conjunction stays at the end of the clause before it, unless it opens a sentence or is Chinese.
Clause::Link link_between(std::string_view before, std::string_view clause) {
  if (before.ends_with(", so") || starts_with_any(clause, {"So ", "所以", "因此"})) return Clause::Link::consequence;
  const bool contrast =
      before.ends_with(" but") || starts_with_any(clause, {"But ", "However", "Yet ", "但", "不过", "可是"});
  return contrast ? Clause::Link::contrast : Clause::Link::plain;
}

std::vector<std::string_view> files_named(const Tree& tree, std::string_view path) {
  if (const TreeFile* exact = tree.find(path)) return {exact->path};
  std::vector<std::string_view> files;
  if (extension_of(path).empty()) return files;
  for (const TreeFile& file : tree.files())
    if (ends_with_path(file.path, path)) files.push_back(file.path);
  return files;
}

std::vector<SymbolId> symbols_named(const Graph& graph, std::string_view spelling) {
  std::vector<SymbolId> symbols;
  for (const Definition& definition : group_definitions(graph, find_symbols(graph, spelling))) {
    const bool is_product = purpose_of(graph.path(definition.id.file)) == Purpose::product;
    if (graph.symbol(definition.id).is(Symbol::local) || (!is_product && !symbols.empty())) continue;
    symbols.push_back(definition.id);
  }
  return symbols;
}

std::vector<Name> names_in(Project& project, std::string_view text, std::span<const Keyword> keywords) {
  std::vector<Name> names;
  const auto add = [&](Name name) {
    const bool known = std::ranges::any_of(names, [&](const Name& other) { return lies_in(name.text, other.text); });
    if (!known && names.size() < kMostNames && name.symbols.size() + name.files.size() > 0)
      names.push_back(std::move(name));
  };
  for (const Mention& mention : find_mentions(text)) {
    Name name{mention.span.in(text)};
    name.text = name.text.substr(0, name.text.find('('));
    if (!mention.path.empty() && !mention.is(Mention::joined)) name.files = files_named(project.tree(), mention.path);
    if (name.files.empty() && !mention.symbol.empty()) name.symbols = symbols_named(project.graph(), mention.symbol);
    add(std::move(name));
  }
  // Where a claim can be checked, a looser spelling will do than an anchor needs.
  for (const Keyword& keyword : keywords) {
    const std::string_view before = trim({text.data(), keyword.text.data()});
    const bool capitalised = starts_capital(keyword.text) && !before.empty() && !before.ends_with('.');
    const std::string_view after(keyword.text.data() + keyword.text.size(), text.data() + text.size());
    if (keyword.is_code() || capitalised || after.starts_with(" calls ") || after.starts_with(" invokes "))
      add({keyword.text, symbols_named(project.graph(), keyword.text), {}, keyword.is_code()});
  }
  std::ranges::sort(names, [](const Name& a, const Name& b) { return a.text.data() < b.text.data(); });
  return names;
}

/// Of a name's many meanings, those in the files of the other names come first.
void narrow(std::vector<Name>& names, const Graph& graph) {
  for (Name& name : names) {
    const auto is_near = [&](SymbolId id) {
      return std::ranges::any_of(names, [&](const Name& other) {
        return &other != &name && (std::ranges::contains(other.files, graph.path(id.file)) ||
                                   std::ranges::any_of(other.symbols, [&](SymbolId s) { return s.file == id.file; }));
      });
    };
    std::stable_partition(name.symbols.begin(), name.symbols.end(), is_near);
    name.is_vague = name.symbols.size() > kMostMeanings;
    keep_first(name.symbols, kMostMeanings);
  }
}

}  // namespace

std::vector<std::string_view> sentences_of(std::string_view text) {
  static const Pattern kEnd(R"(([.!?;]\s|[。！？；]|\n\s*\n|\n\s*[-*] ))");
  return cut_at(text, kEnd);
}

Candidate::Candidate(Project& project, std::string_view written)
    : text(written), sentences(sentences_of(written)), keywords(keywords_of(written)) {
  static const Pattern kClauseEnd(
      R"((:\s|[：，—]|\s–\s|,\s(?:and|or|so|but|which|as|since)\s|\s(?:because|although|whereas|otherwise|so that|but)\s))");
  for (const std::string_view sentence : sentences)
    for (const std::string_view clause : cut_at(sentence, kClauseEnd))
      clauses.push_back({clause, clauses.empty() ? Clause::Link::plain : link_between(clauses.back().text, clause)});
  if (clauses.size() > 1 && is_lead_in(clauses.front().text)) {
    clauses.erase(clauses.begin());
    keywords = keywords_of({clauses.front().text.data(), text.data() + text.size()});
  }
  names = names_in(project, text, keywords);
  narrow(names, project.graph());
}

bool Candidate::is_name(const Keyword& keyword) const {
  return std::ranges::any_of(names, [&](const Name& name) { return lies_in(keyword.text, name.text); });
}

}  // namespace pmm::cold
