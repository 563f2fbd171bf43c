// `pmm where`, `pmm callers` and `pmm callees`.
#include <algorithm>
#include <memory>

#include "cli/graph/answers.hpp"
#include "query/calls.hpp"
#include "query/definitions.hpp"
#include "query/hierarchy.hpp"
#include "query/lookup.hpp"
#include "query/sources.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

enum class Direction { callers, callees };

std::string heading_for(How how, Direction direction, std::size_t count) {
  switch (how) {
    case How::direct: return counted(count, direction == Direction::callers ? "caller" : "call");
    case How::dispatch: return formatted("{} by dispatch", count);
    case How::reference: return counted(count, "reference");
    default: return formatted("{} possible (receiver unknown)", count);
  }
}

/// The definitions that a spelling stands for, and the answers about them.
class SymbolAnswer {
 public:
  SymbolAnswer(Invocation& invocation, const std::vector<SymbolId>& symbols)
      : arguments_(invocation.arguments()),
        project_(invocation.project()),
        graph_(project_.graph()),
        sources_(project_),
        symbols_(symbols),
        definitions_(group_definitions(graph_, symbols)) {}

  std::string where_text();
  Json where_json();
  std::string calls_text(Direction direction);
  Json calls_json(Direction direction);

 private:
  std::vector<AnchoredNote> notes() { return notes_on(project_, {.symbols = symbols_}); }
  std::vector<FileId> skipped();
  std::vector<Call> all_calls(Direction direction) const;
  std::string definition_text(const Definition& definition);
  std::string call_text(const Call& call, Direction direction);
  Json call_json(const Call& call);
  void add_calls(Page& page, const std::vector<Call>& calls, Direction direction);

  const Arguments& arguments_;
  Project& project_;
  const Graph& graph_;
  Sources sources_;
  std::vector<SymbolId> symbols_;
  std::vector<Definition> definitions_;
};

std::vector<FileId> SymbolAnswer::skipped() {
  std::vector<std::string_view> names;
  for (const SymbolId id : symbols_)
    if (names.empty() || names.back() != graph_.name(id)) names.push_back(graph_.name(id));
  return skipped_files_mentioning(project_, names);
}

std::vector<Call> SymbolAnswer::all_calls(Direction direction) const {
  std::vector<Call> calls;
  for (const Definition& definition : definitions_)
    calls.append_range(direction == Direction::callers ? resolved_callers_of(graph_, definition)
                                                       : callees_of(graph_, definition));
  if (direction == Direction::callers) calls.append_range(possible_callers_of(graph_, definitions_));
  return calls;
}

std::string SymbolAnswer::definition_text(const Definition& definition) {
  const Symbol& symbol = graph_.symbol(definition.id);
  std::string text = location(graph_, definition.id);
  if (symbol.end_line > symbol.line) text += formatted("-{}", symbol.end_line);
  text += formatted(" {} {}: {}", to_string(symbol.kind), graph_.qualified(definition.id),
                    sources_.signature(definition.id));
  const std::vector<SymbolId>& declarations = definition.declarations;
  if (!declarations.empty()) text += "\n  declared at " + location(graph_, declarations.front());
  if (declarations.size() > 1) text += formatted(" and {} more", declarations.size() - 1);
  return text;
}

std::string SymbolAnswer::call_text(const Call& call, Direction direction) {
  if (direction == Direction::callers)
    return formatted("{}:{} {}: {}", graph_.path(call.from.file), call.line, label(graph_, call.from),
                     sources_.quote(call.from.file, call.line));
  return formatted("{} {}, from line {}", location(graph_, call.to), label(graph_, call.to), call.line);
}

Json SymbolAnswer::call_json(const Call& call) {
  return {{"file", graph_.path(call.from.file)},    {"line", call.line},
          {"from", graph_.qualified(call.from)},    {"text", sources_.quote(call.from.file, call.line)},
          {"to", graph_.qualified(call.to)},        {"to_file", graph_.path(call.to.file)},
          {"to_line", graph_.symbol(call.to).line}, {"how", to_string(call.how)}};
}

/// One list for each degree of certainty.
void SymbolAnswer::add_calls(Page& page, const std::vector<Call>& calls, Direction direction) {
  for (const How how : {How::direct, How::dispatch, How::reference, How::possible}) {
    std::vector<Call> part;
    std::copy_if(calls.begin(), calls.end(), std::back_inserter(part),
                 [&](const Call& call) { return call.how == how; });
    const std::size_t count = part.size();
    page.list(
        heading_for(how, direction, count) + ":", count,
        [this, direction, listed = std::move(part)](std::size_t index) { return call_text(listed[index], direction); },
        how == How::direct ? 4 : 1);
  }
}

std::string SymbolAnswer::where_text() {
  constexpr std::size_t kWhereBudget = 600;
  constexpr std::size_t kSampleOfCallers = 3;
  Page page(arguments_, definitions_.size() == 1 ? kWhereBudget : Page::kDefaultBudget);
  if (definitions_.size() > 1) {
    page.line(counted(definitions_.size(), "definition") + ":");
    page.list("", definitions_.size(), [&](std::size_t index) { return definition_text(definitions_[index]); }, 3);
  } else {
    page.line(definition_text(definitions_[0]));
    const std::vector<SymbolId> heirs = heirs_of(graph_, definitions_[0].id);
    if (!heirs.empty())
      page.line(formatted("{} by {}", is_type(graph_.symbol(definitions_[0].id).kind) ? "Extended" : "Overridden",
                          some_names(graph_, heirs)));
    const std::vector<Call> calls = resolved_callers_of(graph_, definitions_[0]);
    if (!calls.empty())
      page.line(counted(calls.size(), "use") + (calls.size() > kSampleOfCallers ? " (`pmm callers` lists all):" : ":"));
    for (std::size_t index = 0; index < std::min(calls.size(), kSampleOfCallers); ++index)
      page.line(formatted("  {}:{} {}", graph_.path(calls[index].from.file), calls[index].line,
                          label(graph_, calls[index].from)));
  }
  add_notes(page, notes());
  return page.text();
}

Json SymbolAnswer::where_json() {
  const auto definition_json = [&](const Definition& definition) -> Json {
    const Symbol& symbol = graph_.symbol(definition.id);
    Json declarations = Json::array();
    for (const SymbolId id : definition.declarations)
      declarations.push_back({{"file", graph_.path(id.file)}, {"line", graph_.symbol(id).line}});
    return {{"file", graph_.path(definition.id.file)},
            {"line", symbol.line},
            {"end_line", symbol.end_line},
            {"kind", to_string(symbol.kind)},
            {"qualified", graph_.qualified(definition.id)},
            {"sig", sources_.signature(definition.id, SIZE_MAX)},
            {"declarations", std::move(declarations)}};
  };
  return {{"symbol", arguments_.text("symbol")},
          {"total", definitions_.size()},
          {"definitions", json_list(arguments_, definitions_, definition_json)},
          {"callers",
           json_list(arguments_, all_calls(Direction::callers), [&](const Call& call) { return call_json(call); })},
          {"notes", limited_notes_json(arguments_, notes())}};
}

std::string SymbolAnswer::calls_text(Direction direction) {
  constexpr std::size_t kTokensPerGroup = 100;
  const bool incoming = direction == Direction::callers;
  Page page(arguments_);
  std::vector<std::pair<SymbolId, std::vector<Call>>> groups;
  for (const Definition& definition : definitions_)
    groups.emplace_back(definition.id,
                        incoming ? resolved_callers_of(graph_, definition) : callees_of(graph_, definition));
  std::stable_partition(groups.begin(), groups.end(), [](const auto& group) { return !group.second.empty(); });

  const std::size_t shown = std::min(groups.size(), page.room_for(kTokensPerGroup));
  if (groups.size() > 1) page.line(counted(groups.size(), "definition") + ":");
  for (std::size_t index = 0; index < shown; ++index) {
    const auto& [id, calls] = groups[index];
    page.line(formatted("{} {} {}{}", location(graph_, id), to_string(graph_.symbol(id).kind), graph_.qualified(id),
                        !calls.empty() ? ""
                        : incoming     ? ": no resolved callers"
                                       : ": no calls within the project"));
    add_calls(page, calls, direction);
  }
  if (shown < groups.size())
    page.line(formatted("… {} more definitions: name one as path#Type.name, or use --budget 0", groups.size() - shown));
  if (incoming) {
    add_calls(page, possible_callers_of(graph_, definitions_), direction);
    add_skipped(page, "Not parsed, and may hold more callers:", graph_, skipped());
  }
  add_notes(page, notes());
  return page.text();
}

Json SymbolAnswer::calls_json(Direction direction) {
  const bool incoming = direction == Direction::callers;
  const std::vector<Call> calls = all_calls(direction);
  const auto definition_json = [&](const Definition& definition) -> Json {
    return {{"file", graph_.path(definition.id.file)},
            {"line", graph_.symbol(definition.id).line},
            {"qualified", graph_.qualified(definition.id)}};
  };
  return {{"symbol", arguments_.text("symbol")},
          {"definitions", json_list(arguments_, definitions_, definition_json)},
          {"total", calls.size()},
          {incoming ? "callers" : "callees",
           json_list(arguments_, calls, [&](const Call& call) { return call_json(call); })},
          {"notes", limited_notes_json(arguments_, notes())},
          {"skipped", skipped_json(graph_, incoming ? skipped() : std::vector<FileId>())}};
}

/// Looks the symbol up, and gives `render` the answer if there is one.
template <class Render>
Reply about_symbol(Invocation& invocation, std::string_view list, const Render& render) {
  const Graph& graph = invocation.project().graph();
  const std::string spelling = invocation.arguments().text("symbol");
  const std::vector<SymbolId> symbols = find_or_match_symbols(graph, spelling);
  if (!symbols.empty()) return render(std::make_shared<SymbolAnswer>(invocation, symbols));

  const std::vector<FileId> skipped = skipped_files_mentioning(invocation.project(), {last_name_of(spelling)});
  Json empty{{"symbol", spelling}, {"definitions", Json::array()}, {"total", 0}, {list, Json::array()}};
  empty.update({{"notes", Json::array()}, {"skipped", skipped_json(graph, skipped)}});
  Reply reply = not_found({Unknown::symbol(graph, spelling)}, std::move(empty));
  if (!skipped.empty())
    reply.diagnostic += formatted("\npmm: it may be in {}, which was not parsed ({})", graph.path(skipped[0]),
                                  to_string(graph.file(skipped[0]).skipped));
  return reply;
}

Reply answer_calls(Invocation& invocation, Direction direction) {
  return about_symbol(invocation, direction == Direction::callers ? "callers" : "callees", [&](const auto& answer) {
    return Reply{[=] { return answer->calls_text(direction); }, [=] { return answer->calls_json(direction); }};
  });
}

}  // namespace

Reply answer_where(Invocation& invocation) {
  return about_symbol(invocation, "callers", [](const auto& answer) {
    return Reply{[=] { return answer->where_text(); }, [=] { return answer->where_json(); }};
  });
}

Reply answer_callers(Invocation& invocation) { return answer_calls(invocation, Direction::callers); }
Reply answer_callees(Invocation& invocation) { return answer_calls(invocation, Direction::callees); }

}  // namespace pmm
