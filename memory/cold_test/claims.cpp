#include "memory/cold_test/claims.hpp"

#include <algorithm>
#include <map>

#include "engine/prose/secrets.hpp"
#include "memory/cold_test/wording.hpp"
#include "memory/search/nearby.hpp"
#include "query/sources.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace pmm::cold {

using namespace search;

namespace {

constexpr unsigned kCallSteps = 3;
constexpr unsigned kBaseSteps = 8;
constexpr std::size_t kMostVerbs = 12;  // In one sentence.

/// In the order of the groups of `find_verbs`.
enum class Relation { calls, extends, imports, defined_in, defines };
constexpr std::size_t kRelations = 5;

using Reached = std::unordered_map<SymbolId, Reach>;

struct Verb {
  std::string_view text;
  Relation relation = Relation::calls;
  bool passive = false;
  bool negated = false;
};

std::vector<Verb> find_verbs(std::string_view sentence) {
  static const Pattern kVerb(
      R"((?i)(\b(?:does not|doesn['’]t|do not|don['’]t|never|is not|isn['’]t|not) |不会?|没有?|从不)?(?:)"
      R"((\b(?:call(?:s|ed|ing|ers?)?|invok\w+|delegat\w+|use[sd]?|wrap(?:s|ped|per)?|go(?:es)? through|forwards?|creates?)"
      R"(|constructs?|instantiates?|returns?|throws?|raises?|runs?|hands?|relies on|built on)\b|调用|委托|用到|使用|封装|返回|抛出)|)"
      R"((\b(?:extend(?:s|ed)?|inherit\w*|subclass\w*|subtypes?|derive[sd]?|implement(?:s|ed|ations?)?|embeds?)"
      R"(|conforms? to|(?:base|parent) (?:class|type))\b|继承自?|子类|基类|父类|实现了?|派生)|)"
      R"((\b(?:import(?:s|ed)?|requires?|includes?|depends? on|re-?exports?|pulls? in)\b|导入|引入|依赖)|)"
      R"((\b(?:(?:defined|declared|lives?|located|found|sits?|kept|is|are|all|both) (?:in|under)|in)\b|定义在|位于|放在|在)|)"
      R"((\b(?:defines?|declares?|contains?|holds?|exports?|has|provides?)\b|定义了|包含)))"
      R"(( by\b| from\b| in\b)?)");
  std::vector<Verb> verbs;
  for (std::size_t at = 0; const auto match = verbs.size() < kMostVerbs ? kVerb.find(sentence, at) : std::nullopt;) {
    const Pattern::Match& groups = *match;
    at = static_cast<std::size_t>(groups[0].data() - sentence.data()) + groups[0].size();
    std::size_t kind = 0;
    while (groups[kind + 2].empty()) ++kind;
    const auto relation = static_cast<Relation>(kind);
    const std::string_view tail = groups[kRelations + 2];
    const bool passive = tail == " by" || (relation == Relation::calls && !tail.empty());
    verbs.push_back({groups[0], relation, passive, !groups[1].empty()});
  }
  return verbs;
}

std::string_view between(std::string_view first, std::string_view second) {
  return {first.data() + first.size(), second.data()};
}

/// Whether nothing stands between two parts of a sentence that could change what they say of each other.
bool are_adjacent(std::string_view first, std::string_view second) {
  static const Pattern kGap(
      R"((?:[\s`()]|\b(?:is|are|the|a|an|just|also|directly|internally|to|of|class|function|method)\b|内部|直接|了|会|类)*)");
  return kGap.matches(between(first, second));
}

class Checker {
 public:
  Checker(Project& project, const Candidate& candidate)
      : graph_(project.graph()), sources_(project), candidate_(candidate) {}

  std::vector<Claim> check() {
    for (const std::string_view sentence : candidate_.sentences) {
      std::vector<const Name*> names;
      for (const Name& name : candidate_.names)
        if (lies_in(name.text, sentence)) names.push_back(&name);
      if (names.size() < 2) continue;
      for (const Verb& verb : find_verbs(sentence)) check_verb(verb, names);
      if (!states_lesson(sentence)) check_pairs(names);
    }
    if (!candidate_.names.empty()) check_values();
    return std::move(claims_);
  }

 private:
  /// Any name before the verb may be its subject and any after it its object, if the graph bears them out.
  /// Only the two right beside it can be found wrong.
  void check_verb(const Verb& verb, const std::vector<const Name*>& names) {
    // In "`A` is a `B` subclass" and "`A` 是 `B` 的子类" the verb comes last.
    const bool comes_last = verb.relation == Relation::extends && names.back()->text.data() < verb.text.data();
    for (const Name* first : std::span(names).first(comes_last ? names.size() - 1 : 0))
      if (std::optional<Reason> reason = find_link(verb.relation, *first, *names.back(), 0); reason && !verb.negated)
        claims_.push_back({{first->text, verb.text, names.back()->text}, std::move(*reason)});
    for (const Name* first : names) {
      for (const Name* second : names) {
        if (first->text.data() >= verb.text.data() || second->text.data() < verb.text.data() + verb.text.size())
          continue;
        if (lies_in(verb.text, first->text) || first->text == second->text) continue;
        const bool swapped = verb.passive != (verb.relation == Relation::defines);
        const Name& subject = swapped ? *second : *first;
        const Name& object = swapped ? *first : *second;
        const bool direct = are_adjacent(first->text, verb.text) && are_adjacent(verb.text, second->text);
        std::optional<Reason> reason = find_link(verb.relation, subject, object, verb.negated ? 1 : kCallSteps);
        const bool holds = reason.has_value();
        if (!holds && direct && is_definite(verb)) reason = find_absence(verb.relation, subject, object);
        if (!reason || (verb.negated && !direct)) continue;
        if (holds == verb.negated) reason->ground = Ground::contradicted;
        claims_.push_back({{first->text, verb.text, second->text}, std::move(*reason)});
      }
    }
  }

  /// There are more ways to say "calls" or "is in" than any list holds, so names that the graph links directly count
  /// as a claim whatever stands between them.
  void check_pairs(const std::vector<const Name*>& names) {
    for (const Name* subject : names) {
      for (const Name* object : names) {
        const auto joins = [&](const Claim& claim) {
          return claim.covers(subject->text) && claim.covers(object->text);
        };
        if (subject->text == object->text || !subject->files.empty() || std::ranges::any_of(claims_, joins)) continue;
        const Relation relation = !object->files.empty()                                  ? Relation::defined_in
                                  : is_type(graph_.symbol(subject->symbols.front()).kind) ? Relation::extends
                                                                                          : Relation::calls;
        if (std::optional<Reason> reason = find_link(relation, *subject, *object, 1))
          claims_.push_back({{subject->text, object->text}, std::move(*reason)});
      }
    }
  }

  /// Whether the verb means its relation and nothing looser, as `calls` does and `uses` does not.
  static bool is_definite(const Verb& verb) {
    static const Pattern kDefinite(
        R"((?i)call(?:s|ed)?\b|invoke|extends|inherit|subclass|import|defined|declared|lives|调用|继承|定义在|位于)");
    return kDefinite.occurs_in(verb.text);
  }

  /// A name's symbols, and its source files as the symbols that stand for them.
  std::vector<SymbolId> ids_of(const Name& name) const {
    std::vector<SymbolId> ids = name.symbols;
    for (const std::string_view path : name.files)
      if (const std::optional<FileId> file = graph_.find_file(path)) ids.push_back({*file, 0});
    return ids;
  }

  std::string spelled(SymbolId id) const {
    return formatted("`{}`", id.tag == 0 ? std::string(graph_.path(id.file)) : graph_.qualified(id));
  }

  Reason cite(FileId file, std::uint32_t line, std::string_view message) {
    return {.file = std::string(graph_.path(file)),
            .line = line,
            .quote = masked_line(sources_.line(file, line), kQuoteBytes),
            .message = mask_secrets(message)};
  }

  Reason cite_definition(SymbolId id) {
    return cite(id.file, graph_.symbol(id).line, formatted("{} is defined in {}", spelled(id), graph_.path(id.file)));
  }

  std::optional<Reason> find_link(Relation relation, const Name& subject, const Name& object, unsigned steps) {
    const std::vector<SymbolId> targets = ids_of(object);
    for (const SymbolId from : ids_of(subject)) {
      if (relation >= Relation::defined_in) {
        for (const SymbolId home : targets)
          if (from.tag != 0 && encloses(home, from)) return cite_definition(from);
        continue;
      }
      const SymbolId origin = relation == Relation::imports ? SymbolId{from.file, 0} : from;
      for (const SymbolId to : targets)
        if (const Reach* reach = nearest(reached(origin, relation, steps), to)) return describe(origin, to, *reach);
    }
    return std::nullopt;
  }

  const Reached& reached(SymbolId origin, Relation relation, unsigned steps) {
    const auto [known, is_new] = reached_.try_emplace({origin, relation, steps});
    if (!is_new) return known->second;
    const std::span origins(&origin, 1);
    if (relation == Relation::extends)
      return known->second = reached_from(graph_, origins, {EdgeKind::inherit}, kBaseSteps);
    if (relation == Relation::imports) return known->second = reached_from(graph_, origins, {EdgeKind::import}, 1);
    return known->second = reached_from(graph_, origins, {EdgeKind::call, EdgeKind::reference}, steps);
  }

  bool encloses(SymbolId outer, SymbolId inner) const {
    if (outer.tag == 0) return outer.file == inner.file;
    return graph_.qualified(inner).starts_with(graph_.qualified(outer) + ".");
  }

  /// A file is reached through any symbol in it.
  static const Reach* nearest(const Reached& reached, SymbolId target) {
    const Reach* best = nullptr;
    for (const auto& [id, reach] : reached) {
      if (id != target && (target.tag != 0 || id.file != target.file)) continue;
      if (best == nullptr || std::pair(reach.steps, reach.first.line) < std::pair(best->steps, best->first.line))
        best = &reach;
    }
    return best;
  }

  Reason describe(SymbolId from, SymbolId to, const Reach& reach) {
    const EdgeKind kind = reach.first.kind;
    const std::string_view verb = kind == EdgeKind::inherit  ? "extends"
                                  : kind == EdgeKind::import ? "imports"
                                  : kind == EdgeKind::call   ? "calls"
                                                             : "uses";
    const std::string through = reach.steps > 1 ? " through " + spelled(reach.first.to) : "";
    return cite(from.file, reach.first.line, formatted("{} {} {}{}", spelled(from), verb, spelled(to), through));
  }

  /// The graph may lack an edge, so a link counts as absent only if the source does not even spell its target.
  std::optional<Reason> find_absence(Relation relation, const Name& subject, const Name& object) {
    const std::vector<SymbolId> origins = ids_of(subject);
    const std::vector<SymbolId> targets = ids_of(object);
    if (subject.is_vague || origins.empty() || targets.empty()) return std::nullopt;
    const SymbolId from = origins.front();
    const SymbolId to = targets.front();
    if (relation >= Relation::defined_in)
      return from.tag != 0 && to.tag == 0 ? std::optional(cite_definition(from)) : std::nullopt;

    const std::string_view file_name = name_of(graph_.path(to.file));
    const std::string_view target = to.tag == 0 ? file_name.substr(0, file_name.find('.')) : graph_.name(to);
    for (const SymbolId origin : origins) {
      const bool whole_file = origin.tag == 0 || relation == Relation::imports;
      if (find_word(whole_file ? sources_.text(origin.file) : sources_.definition(origin), target) !=
          std::string_view::npos)
        return std::nullopt;
    }
    const std::string_view verb = relation == Relation::calls     ? "call"
                                  : relation == Relation::extends ? "extend"
                                                                  : "import";
    return cite(from.file, std::max(graph_.symbol(from).line, 1U),
                formatted("{} does not {} {}", spelled(from), verb, spelled(to)));
  }

  /// "`limit` defaults to 50", against `limit = 30` in the definition of anything that the candidate names.
  void check_values() {
    static const Pattern kStated(
        R"((\w+)`?\s*((?:is set to|defaults? to|default is|is|equals|=|的?默认值?[是为]?|的?值?[是为])\s*`?)"
        R"((-?\d+(?:\.\d+)?|[Tt]rue|[Ff]alse)`?(?: by default)?)\s*(?:$|[,;，。]|\.\s|\.$))");
    for (const Pattern::Match& match : kStated.find_all(candidate_.text)) {
      const std::string_view name = match[1];
      const std::string_view statement = match[2];
      if (std::optional<Reason> reason = find_value(name, lower(match[3])))
        claims_.push_back({{name, statement}, std::move(*reason)});
    }
  }

  std::optional<Reason> find_value(std::string_view variable, std::string_view claimed) {
    static const Pattern kAssigned(
        R"((?:\s*:[^=,\n]{1,40}| \w+)?\s*=\s*(-?\d+(?:\.\d+)?|[Tt]rue|[Ff]alse)[ \t]*(?:$|[,;)\r\n#]|//))");
    std::optional<Reason> differing;
    for (const Name& name : candidate_.names) {
      for (const SymbolId id : name.symbols) {
        const Symbol& symbol = graph_.symbol(id);
        const std::string_view text =
            is_callable(symbol.kind) ? symbol.signature.in(sources_.text(id.file)) : sources_.definition(id);
        const std::size_t at = find_word(text, variable);
        if (at == std::string_view::npos) continue;
        std::string_view rest = text.substr(at + variable.size());
        const auto assigned = kAssigned.take(rest);
        if (!assigned) continue;
        const std::string_view actual = assigned->at(1);
        const auto line =
            static_cast<std::uint32_t>(std::count(sources_.text(id.file).data(), text.data() + at, '\n') + 1);
        Reason reason = cite(id.file, line, formatted("`{}` is {}", variable, actual));
        if (lower(actual) == claimed) return reason;
        reason.ground = Ground::contradicted;
        if (!differing && !name.is_vague) differing = std::move(reason);
      }
    }
    return differing;
  }

  const Graph& graph_;
  Sources sources_;
  const Candidate& candidate_;
  std::vector<Claim> claims_;
  std::map<std::tuple<SymbolId, Relation, unsigned>, Reached> reached_;
};

}  // namespace

std::vector<Claim> check_claims(Project& project, const Candidate& candidate) {
  return Checker(project, candidate).check();
}

}  // namespace pmm::cold
