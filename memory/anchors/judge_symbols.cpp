// A name that has no definition is stale only if the repository once defined it, and nothing has taken that over.
#include "engine/prose/spelling.hpp"
#include "grammars/source.hpp"
#include "memory/anchors/baselines.hpp"
#include "memory/anchors/history/uses.hpp"
#include "memory/anchors/verdict.hpp"
#include "query/purpose.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

using Setting = Mention::Setting;
using Tie = Link::Tie;

bool is_in_capitals(std::string_view name) { return std::ranges::none_of(name, is_lower); }

/// The fields of such a type mirror someone else's format, which outlives the type.
bool mirrors_a_format(std::string_view owner) {
  return contains_any(owner,
                      {"Request", "Response", "Payload", "Body", "Param", "Message", "Event", "Chunk", "Dto", "DTO"});
}

/// Whether a `file#Symbol` that never existed is there to show the form, as the argument of a command usually is.
bool is_example(const Mention& mention) {
  const std::string path = lower(mention.path);
  const std::string_view stem = name_of(path).substr(0, name_of(path).find('.'));
  const std::string symbol = lower(last_part(mention.symbol));
  return mention.setting == Setting::command || path.contains("path/to") ||
         is_one_of(stem, {"file", "filename", "path", "foo", "bar", "xxx", "test_file"}) ||
         is_one_of(symbol, {"symbol", "line", "name", "foo", "bar", "test_name", "function_name", "functionname"});
}

/// How surely the mention meant this former definition.
Claim claim_of(const Mention& mention, const Former& former, bool is_outside_field) {
  const Defined& defined = former.defined;
  const std::string_view name = last_part(mention.symbol);
  const std::string_view owner = last_part(qualifier_of(mention.symbol));
  const bool compound = is_compound(name);
  const bool code_like = defined.is_code_like();
  if (!answers_to(mention.symbol, defined)) {
    const bool through_variable = !owner.empty() && !starts_capital(owner) && mention.is(Mention::call);
    return compound && code_like && through_variable ? Claim::faint : Claim::none;
  }
  if (starts_capital(owner) || mention.is(Mention::attached)) return Claim::firm;
  const bool in_test = purpose_of(defined.file) == Purpose::test;
  if (defined.is(Symbol::local)) return compound && code_like && !in_test ? Claim::likely : Claim::none;
  if (in_test && !defined.is(Symbol::test)) return compound && code_like ? Claim::likely : Claim::none;

  const bool is_member = defined.qualified.contains(".");
  if (!code_like && is_member && !mention.is(Mention::call) && !is_in_capitals(name))
    return compound && !is_outside_field && mention.setting == Setting::code ? Claim::faint : Claim::none;
  if (mention.setting == Setting::prose && !mention.is(Mention::call))
    return !code_like ? Claim::none : starts_capital(name) ? Claim::faint : Claim::likely;
  if (compound) return code_like || former.in_sql ? Claim::firm : Claim::likely;
  if (!code_like) return is_in_capitals(name) ? Claim::faint : Claim::none;
  return is_plain_word(mention) ? Claim::faint : Claim::likely;
}

/// Telling enough to be known by a file's name or by a string. One in capitals is the environment's.
bool is_distinct_name(const Mention& mention) {
  return mention.setting == Setting::code && !mention.symbol.contains(".") && is_compound(mention.symbol) &&
         !is_in_capitals(mention.symbol);
}

std::vector<Place> modules_in(const PathIndex& places, std::string_view name) {
  std::vector<Place> files = places.with_stem(name);
  std::erase_if(files, [](const Place& file) {
    return (language_of(file.path).empty() && !is_unparsed_code(file.path)) ||
           purpose_of(file.path) == Purpose::foreign;
  });
  return files;
}

class SymbolJudge {
 public:
  SymbolJudge(History& history, std::span<Verdict> verdicts, Effort effort)
      : history_(history), snapshot_(history.snapshot()) {
    Names words;
    for (Verdict& verdict : verdicts) {
      const Mention& mention = *verdict.mention;
      if (mention.symbol.empty() || verdict.link.holds() || is_file_name(mention)) continue;
      if (verdict.stale && !mention.is(Mention::attached)) continue;
      open_.push_back(&verdict);
      words.emplace(last_part(mention.symbol));
    }
    uses_ = find_uses(history, words);
    Names sought;
    for (const Verdict* verdict : open_) {
      const Mention& mention = *verdict->mention;
      if (mention.is(Mention::joined)) sought.insert(within_file(mention.symbol, verdict->link.file));
      if (!mention.is(Mention::attached) && !(is_plain_word(mention) && !uses_of(mention).empty()) &&
          !has_literal(mention))
        sought.insert(mention.symbol);
    }
    formers_ = find_former(history, sought, effort);
  }

  void judge() {
    for (Verdict* verdict : open_) {
      const Mention& mention = *verdict->mention;
      if (mention.is(Mention::joined) && judge_joined(*verdict)) continue;
      if (!has_literal(mention) && (judge_by_history(*verdict) || judge_by_ledger(*verdict))) continue;
      if (verdict->link.exists() || !is_distinct_name(mention)) continue;
      if (!judge_as_module(*verdict)) link_to_use(*verdict);
    }
  }

 private:
  const std::vector<Use>& uses_of(const Mention& mention) const {
    return uses_.find(last_part(mention.symbol))->second;
  }
  std::span<const Former> formers_of(std::string_view sought) const {
    const auto found = formers_.find(sought);
    return found == formers_.end() ? std::span<const Former>() : found->second;
  }

  /// A tool, an event or a setting lives on in its string, whatever became of the function behind it.
  bool has_literal(const Mention& mention) const {
    return !mention.symbol.contains(".") && std::ranges::any_of(uses_of(mention), [](const Use& use) {
      return use.form == Use::Form::literal && purpose_of(use.file) != Purpose::test;
    });
  }

  /// Whether the name is a token of the file, and not just a word in one of its strings.
  bool is_token_in(std::string_view file, std::string_view name) const {
    const std::optional<Snapshot::Source> source = snapshot_.source(file);
    return source && history_.remembered(formatted("token {} {}", source->content, name), [&] {
      const std::string text = snapshot_.read(file).value_or("");
      return std::ranges::any_of(inspect(file, text).value_or(Inspection()).tokens,
                                 [&](Span token) { return token.in(text) == name; });
    });
  }

  /// Whether code goes on using the name, which a library or a macro must then supply. A use that nobody has touched
  /// since the definition went is a leftover.
  bool lives_on(const Mention& mention, const Former& former, const Fate& fate) const {
    constexpr std::size_t kMaxParsed = 5;
    const std::string_view name = last_part(mention.symbol);
    const bool is_member = starts_capital(last_part(qualifier_of(mention.symbol)));
    std::size_t parsed = 0;
    for (const Use& use : uses_of(mention)) {
      if (former.in_sql) return true;
      if (is_member && use.file != former.defined.file) continue;
      const std::vector<const Revision*> revisions = history_.revisions_of(use.file);
      const bool touched = revisions.empty() || revisions.back()->moment >= fate.moment;
      if (touched && (++parsed > kMaxParsed || is_token_in(use.file, name))) return true;
    }
    return false;
  }

  static Link link_to(const Defined& defined) { return {.file = defined.file, .symbol = defined}; }

  bool judge_by_history(Verdict& verdict) {
    const Mention& mention = *verdict.mention;
    const Former* best = nullptr;
    Claim claim = Claim::none;
    const auto merit = [](Claim own, const Former& former) {
      return std::tuple(own, former.revision->moment, !former.defined.is(Symbol::declaration),
                        former.defined.kind != Kind::constructor);
    };
    // Settings and options pass such a field on under the same name.
    const bool is_outside_field = std::ranges::any_of(formers_of(mention.symbol), [](const Former& former) {
      return mirrors_a_format(qualifier_of(former.defined.qualified));
    });
    for (const Former& former : formers_of(mention.symbol)) {
      const Claim own = claim_of(mention, former, is_outside_field);
      if (own != Claim::none && (best == nullptr || merit(own, former) > merit(claim, *best))) {
        best = &former;
        claim = own;
      }
    }
    if (best == nullptr || (claim != Claim::firm && best->revision->moment < verdict.written())) return false;
    const std::optional<Fate> fate = best->in_sql ? Fate{best->revision->moment}
                                                  : fate_of_symbol(history_, *best->revision, best->defined.qualified);
    if (!fate || (!fate->symbol.empty() && answers_to(mention.symbol, {fate->file, fate->symbol}))) return false;
    const bool surely_renamed = fate->certain && (claim != Claim::faint || is_plain_word(mention));
    if (!surely_renamed && lives_on(mention, *best, *fate)) return false;
    return verdict.mark_stale(link_to(best->defined), fate, surely_renamed ? Claim::firm : claim);
  }

  /// A baseline shows that the name was an anchor, though it was never committed. Where there are commits, it may
  /// be on another branch.
  bool judge_by_ledger(Verdict& verdict) {
    const Mention& mention = *verdict.mention;
    if (!baselines_) baselines_ = Baselines::read(snapshot_);
    if (baselines_->accepted(verdict.passage->note, mention.symbol).empty() || !formers_of(mention.symbol).empty())
      return false;
    const auto is_token = [&](const Use& use) { return is_token_in(use.file, last_part(mention.symbol)); };
    const Claim claim = !is_plain_word(mention) && history_.now() == 0 ? Claim::likely : Claim::faint;
    return std::ranges::none_of(uses_of(mention), is_token) &&
           verdict.mark_stale(link_to({.qualified = mention.symbol}), Fate{kUnknownMoment}, claim);
  }

  /// `verdict.link.file` is the file that the mention names, there or gone. Returns whether that settles it.
  bool judge_joined(Verdict& verdict) {
    const Mention& mention = *verdict.mention;
    const std::string file = verdict.link.file;
    const bool attached = mention.is(Mention::attached);
    const auto is_in_file = [&](const Use& use) { return use.file == file; };
    const bool is_used = std::ranges::any_of(uses_of(mention), is_in_file);
    if (is_used && !attached) return true;

    const Link meant = link_to({.file = file, .qualified = mention.symbol});
    for (const Former& former : formers_of(within_file(mention.symbol, file))) {
      if (!answers_to(mention.symbol, former.defined)) continue;
      const std::optional<Fate> fate = fate_of_symbol(history_, *former.revision, former.defined.qualified);
      if (fate && !(is_used && fate->file.empty())) verdict.mark_stale(link_to(former.defined), fate, Claim::firm);
      return true;
    }
    const Link elsewhere = verdict.linker->link_symbol(mention, mention.symbol);
    if (!attached) {
      verdict.link = elsewhere;
      return elsewhere.holds();
    }
    if (verdict.stale) {
      // The file is gone, and its successor is the anchor's only if the symbol is there.
      if (verdict.fate && elsewhere.symbol && elsewhere.file == verdict.fate->file)
        verdict.fate->symbol = elsewhere.symbol->qualified;
      if (verdict.fate && verdict.fate->symbol.empty()) verdict.fate = Fate{verdict.fate->moment};
      verdict.link = meant;
    } else if (!is_used && !is_example(mention)) {
      judge_unexplained(verdict, meant, elsewhere);
    }
    return true;
  }

  /// `file#Symbol` names nothing, and never did as far as history shows.
  void judge_unexplained(Verdict& verdict, Link meant, const Link& elsewhere) {
    if (meant.file.empty()) {
      const std::vector<std::string> paths = verdict.linker->exact_paths(*verdict.mention);
      const auto has_folder = [&](const std::string& path) {
        return folder_of(path).empty() || snapshot_.find(folder_of(path));
      };
      // With the whole history at hand, a file that was never here is another project's, unless all else fits.
      const bool is_foreign = !verdict.mention->text.contains("#") || std::ranges::none_of(paths, has_folder);
      if (paths.empty() || (history_.limits().empty() && is_foreign)) return;
      meant.file = paths.back();
    }
    if (verdict.mark_stale(std::move(meant), std::nullopt, Claim::firm) && elsewhere.holds() && elsewhere.symbol &&
        !elsewhere.ambiguous)
      verdict.fate = Fate{kUnknownMoment, elsewhere.file, elsewhere.symbol->qualified};
  }

  /// A module, a component or a tool often goes by the name of its file. Returns whether this one does, or did.
  bool judge_as_module(Verdict& verdict) {
    const Mention& mention = *verdict.mention;
    if (mention.is(Mention::call)) return false;
    if (const std::vector<Place> present = modules_in(snapshot_.places(), mention.symbol); !present.empty()) {
      verdict.link = {.tie = Tie::loose, .ambiguous = present.size() > 1, .file = std::string(present[0].path)};
      return true;
    }
    if (!uses_of(mention).empty()) return false;
    const std::vector<Place> former = modules_in(history_.places(), mention.symbol);
    const auto last =
        std::ranges::max_element(former, {}, [&](const Place& place) { return history_.last_change(place); });
    std::optional<Fate> fate = last == former.end() ? std::nullopt : fate_of_path(history_, *last);
    if (!fate || fate->moment < verdict.written() || fate->file.contains(mention.symbol)) return false;
    fate->certain = false;  // The file's new name need not be the module's.
    return verdict.mark_stale({.file = std::string(last->path)}, fate, Claim::likely);
  }

  /// Tables, settings and events exist only as strings or keys.
  void link_to_use(Verdict& verdict) const {
    const Mention& mention = *verdict.mention;
    const std::vector<Use>& uses = uses_of(mention);
    const auto best = std::ranges::max_element(uses, {}, [](const Use& use) {
      return std::pair(use.form != Use::Form::other && purpose_of(use.file) < Purpose::test, use.form);
    });
    if (best != uses.end() && best->form != Use::Form::other)
      verdict.link = {.tie = Tie::loose, .file = std::string(best->file)};
  }

  History& history_;
  Snapshot& snapshot_;
  std::vector<Verdict*> open_;
  Uses uses_;
  Formers formers_;
  std::optional<Baselines> baselines_;
};

}  // namespace

void judge_symbols(History& history, std::span<Verdict> verdicts, Effort effort) {
  SymbolJudge(history, verdicts, effort).judge();
}

}  // namespace pmm::anchors
