// The graph has no edge to what is gone, so the uses of a deleted symbol are found among the tokens that bear its
// name and that resolve to nothing else.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "grammars/languages.hpp"

#include "query/changes.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"
#include "query/sources.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

std::string_view family_of(std::string_view path) { return language_for(path)->family; }

/// The word by which other files import this one.
std::string_view module_name(std::string_view path) {
  const bool by_folder = is_one_of(stem_of(path), {"__init__", "index", "mod"}) || extension_of(path) == ".go";
  return by_folder ? name_of(folder_of(path)) : stem_of(path);
}

/// The folder that a module becomes when it is split up, under the same name.
std::string_view as_package(std::string_view path) { return path.substr(0, path.size() - extension_of(path).size()); }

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
    if (change.type != Change::Type::deleted || language_of(change.path).empty() || contains(change.symbol, " ") ||
        change.kind == Kind::extension || change.kind == Kind::module)
      continue;
    const std::string_view symbol = change.symbol;
    const std::string_view name = symbol.empty() ? stem_of(change.path) : symbol.substr(symbol.rfind('.') + 1);
    const std::string_view outer = symbol.substr(0, symbol.size() > name.size() ? symbol.size() - name.size() - 1 : 0);
    const bool member = change.kind == Kind::method || change.kind == Kind::field || change.kind == Kind::constant;
    if (change.kind == Kind::constructor || name.starts_with("__") ||
        deleted.contains(fmt::format("{}#{}", change.path, outer)))
      continue;
    gone.emplace(name, Gone{&change, name, member ? outer.substr(outer.rfind('.') + 1) : ""});
  }
  return gone;
}

enum class Verdict { unrelated, possible, certain };

/// Judges the mentions in one file.
class Reader {
 public:
  Reader(const Graph& graph, FileId file, std::string_view text, std::vector<Span> tokens)
      : graph_(graph),
        file_(file),
        text_(text),
        tokens_(std::move(tokens)),
        lines_(lines_of(text)),
        imports_(import_lines(lines_)) {}

  void find(const Gone& gone, std::vector<Leftover>& found) const {
    for (std::size_t at = 0; (at = find_word(text_, gone.name, at)) != std::string_view::npos; ++at) {
      const auto token =
          std::partition_point(tokens_.begin(), tokens_.end(), [&](Span span) { return span.end <= at; });
      if (token == tokens_.end() || token->start > at) continue;
      const auto line = static_cast<std::uint32_t>(
          std::partition_point(lines_.begin(), lines_.end(),
                               [&](std::string_view earlier) { return earlier.data() <= &text_[at]; }) -
          lines_.begin());
      const std::string_view before = text_.substr(token->start, at - token->start);
      // Inside a string, only an interpolation or an imported path is code.
      const bool interpolated = before.rfind('{') + 1 > before.rfind('}') + 1;
      if (token->end - token->start != gone.name.size() && !interpolated && !imports_[line - 1]) continue;
      const Verdict verdict = gone.change->symbol.empty() ? judge_module(gone, line) : judge(gone, at, line);
      if (verdict == Verdict::unrelated) continue;
      const SymbolId from{file_, graph_.outline(file_).symbol_at(line).tag};
      found.push_back({gone.change->spelling(), from, line, verdict == Verdict::certain});
    }
  }

 private:
  /// Whether the line defines something of that name, or has an edge to one.
  bool is_bound(std::string_view name, std::uint32_t line) const {
    const Outline& outline = graph_.outline(file_);
    const std::span<const Edge> edges = graph_.edges_from(file_);
    return std::any_of(outline.symbols.begin(), outline.symbols.end(),
                       [&](const Symbol& symbol) { return symbol.line == line && outline.name(symbol) == name; }) ||
           std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) {
             if (edge.line != line || edge.kind == EdgeKind::possible_call) return false;
             const bool constructs = graph_.symbol(edge.to).kind == Kind::constructor;
             return graph_.name(edge.to) == name || (constructs && has_word(graph_.qualified(edge.to), name));
           });
  }

  /// Whether it is in another file, yet still spelled the same: as a member, or in a module that became a package.
  bool has_moved_in_place(const Gone& gone) const {
    const std::vector<SymbolId> namesakes = graph_.named(gone.name);
    return std::any_of(namesakes.begin(), namesakes.end(), [&](SymbolId id) {
      return graph_.qualified(id) == gone.change->symbol &&
             (!gone.owner.empty() || is_within(graph_.path(id.file), as_package(gone.change->path)));
    });
  }

  /// Whether this file defines, imports or uses something else that goes by the bare name, such as its successor.
  bool has_namesake(const Gone& gone) const {
    for (const SymbolId id : graph_.named(gone.name)) {
      if (graph_.outline(id.file).symbols[graph_.symbol(id).parent].kind > Kind::module) continue;
      const std::vector<FileId> users = graph_.users(id);
      const std::string_view module = module_name(graph_.path(id.file));
      if (id.file == file_ || std::count(users.begin(), users.end(), file_) > 0 ||
          (module != module_name(gone.change->path) && imports_word(module)))
        return true;
    }
    const std::span<const Edge> edges = graph_.edges_from(file_);
    return std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) {
      return edge.kind == EdgeKind::import && module_name(graph_.path(edge.to.file)) == gone.name &&
             graph_.path(edge.to.file) != gone.change->path;
    });
  }

  /// Whether the enclosing function has a parameter or a variable of that name.
  bool is_shadowed(std::string_view name, std::uint32_t line) const {
    const Symbol& scope = graph_.outline(file_).symbol_at(line);
    if (!is_callable(scope.kind)) return false;
    const std::string_view code = Span{scope.signature.start, scope.end}.in(text_);
    for (std::size_t at = 0; (at = find_word(code, name, at)) != std::string_view::npos; ++at) {
      const std::string_view after = trim(code.substr(at + name.size(), 8));
      const std::string_view before = trim(code.substr(0, at));
      const bool in_signature = scope.signature.start + at < scope.signature.end && !before.ends_with('=');
      if (in_signature || (after.starts_with('=') && !after.starts_with("==")) || after.starts_with(":=") ||
          before.ends_with("for") || before.ends_with(" as") || before.ends_with("lambda") || after.starts_with(") =>"))
        return true;
    }
    return false;
  }

  bool imports_word(std::string_view word) const {
    for (std::size_t index = 0; index < lines_.size(); ++index)
      if (imports_[index] && has_word(lines_[index], word)) return true;
    return false;
  }

  /// Whether an unqualified name in this file could mean what `path` defined.
  bool sees(const Gone& gone) const {
    const std::string_view path = gone.change->path;
    const std::string_view language = language_of(path);
    if (path == graph_.path(file_)) return true;
    if (is_one_of(language, {"python", "javascript", "typescript", "rust"}))
      return imports_word(module_name(path)) && (imports_word(gone.name) || imports_word("*"));
    // Where no import says which is meant, a namesake may have taken its place.
    if (!graph_.named(gone.name).empty()) return false;
    const bool same_folder = folder_of(path) == folder_of(graph_.path(file_));
    return same_folder || (is_one_of(language, {"java", "kotlin"}) ? imports_word(gone.name) : language != "go");
  }

  /// What stands before the `.`, `->` or `::` that precedes the offset; nothing if none does.
  std::optional<std::string_view> receiver_at(std::size_t offset) const {
    std::string_view before = text_.substr(0, offset);
    if (!before.ends_with('.') && !before.ends_with("->") && !before.ends_with("::")) return std::nullopt;
    before = trim(before.substr(0, before.find_last_not_of(".->:?!") + 1));
    return before.substr(before.find_last_of(" \t\n.,;:()[]{}<>=+-*/&|!$") + 1);
  }

  Verdict judge_member(const Gone& gone, std::optional<std::string_view> receiver, std::uint32_t line) const {
    const Outline& outline = graph_.outline(file_);
    const bool inside = has_word(outline.qualified(outline.symbol_at(line)), gone.owner);
    if (!receiver) {
      const bool implicit_self =
          !is_one_of(language_of(gone.change->path), {"python", "javascript", "typescript", "go", "rust", "php"});
      return inside && implicit_self && !is_shadowed(gone.name, line) ? Verdict::certain : Verdict::unrelated;
    }
    if (is_one_of(*receiver, {"self", "this", "cls", "Self"})) return inside ? Verdict::certain : Verdict::possible;
    // The receiver is the type, is built on the spot, or is declared with the type on some line.
    const auto declares = [&](std::string_view other) {
      return has_word(other, *receiver) && has_word(other, gone.owner);
    };
    const bool typed = receiver->empty() ? has_word(lines_[line - 1], gone.owner)
                                         : std::any_of(lines_.begin(), lines_.end(), declares);
    return typed ? Verdict::certain : Verdict::possible;
  }

  Verdict judge(const Gone& gone, std::size_t offset, std::uint32_t line) const {
    if (is_bound(gone.name, line) || has_moved_in_place(gone)) return Verdict::unrelated;
    const std::optional<std::string_view> receiver = receiver_at(offset);
    if (!gone.owner.empty()) return judge_member(gone, receiver, line);
    const std::string_view module = module_name(gone.change->path);
    if (receiver) {
      if (*receiver == module || has_word(gone.change->symbol, *receiver)) return Verdict::certain;
      return imports_word(*receiver) && imports_word(module) ? Verdict::possible : Verdict::unrelated;
    }
    if (!is_type(gone.change->kind) && is_shadowed(gone.name, line)) return Verdict::unrelated;
    if (has_namesake(gone)) return Verdict::unrelated;
    if (!sees(gone)) return imports_word(gone.name) ? Verdict::possible : Verdict::unrelated;
    const std::string_view after = trim(text_.substr(offset + gone.name.size(), 4));
    const bool is_label = (after.starts_with(':') && !after.starts_with("::") && !is_type(gone.change->kind)) ||
                          (after.starts_with('=') && !after.starts_with("=="));
    return is_label ? Verdict::possible : Verdict::certain;
  }

  Verdict judge_module(const Gone& gone, std::uint32_t line) const {
    if (!imports_[line - 1] || extension_of(gone.change->path) == ".go") return Verdict::unrelated;
    for (const Edge& edge : graph_.edges_from(file_))
      if (edge.line == line && edge.kind == EdgeKind::import &&
          (has_word(graph_.path(edge.to.file), gone.name) || graph_.name(edge.to) == gone.name))
        return Verdict::unrelated;
    const std::string_view folder = folder_of(gone.change->path);
    if (!files_below(graph_, as_package(gone.change->path)).empty()) return Verdict::unrelated;
    const bool named_in_full = folder == folder_of(graph_.path(file_)) || has_word(lines_[line - 1], name_of(folder));
    return named_in_full ? Verdict::certain : Verdict::possible;
  }

  const Graph& graph_;
  FileId file_;
  std::string_view text_;
  std::vector<Span> tokens_;
  std::vector<std::string_view> lines_;
  std::vector<bool> imports_;
};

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

}  // namespace

std::vector<Leftover> find_leftovers(Project& project, const std::vector<Change>& changes) {
  const std::multimap<std::string_view, Gone> gone = gone_by_name(changes);
  if (gone.empty()) return {};
  std::set<std::string_view> families;
  for (const auto& [name, one] : gone) families.insert(family_of(one.change->path));

  const Graph& graph = project.graph();
  std::vector<std::vector<Leftover>> found(core_count());
  parallel_for(graph.files().size(), [&](std::size_t item, std::size_t worker) {
    const FileId file = graph.files()[item];
    const std::string_view path = graph.path(file);
    if (graph.file(file).skipped != Skip::none || !families.contains(family_of(path))) return;
    const std::string text = project.read(path).value_or("");
    const std::vector<const Gone*> named = named_in(text, gone);
    std::optional<Inspection> inspection = named.empty() ? std::nullopt : inspect(path, text);
    if (!inspection) return;
    const Reader reader(graph, file, text, std::move(inspection->tokens));
    for (const Gone* one : named)
      if (family_of(one->change->path) == family_of(path)) reader.find(*one, found[worker]);
  });

  std::vector<Leftover> all;
  for (const std::vector<Leftover>& part : found) all.insert(all.end(), part.begin(), part.end());
  const auto place = [&](const Leftover& one) {
    return std::tuple(!one.certain, graph.path(one.from.file), one.line, std::string_view(one.deleted));
  };
  std::sort(all.begin(), all.end(), [&](const Leftover& a, const Leftover& b) { return place(a) < place(b); });
  all.erase(
      std::unique(all.begin(), all.end(), [&](const Leftover& a, const Leftover& b) { return place(a) == place(b); }),
      all.end());
  return all;
}

}  // namespace pmm
