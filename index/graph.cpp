#include "index/graph.hpp"

#include <algorithm>
#include <atomic>

#include "grammars/languages.hpp"
#include "index/storage/records.hpp"
#include "support/flat_map.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

/// One value for each file, made on first use by whichever thread asks.
template <class T>
class PerFile {
 public:
  explicit PerFile(std::size_t files) : slots_(files) {}
  ~PerFile() {
    for (const std::atomic<const T*>& slot : slots_) delete slot.load();
  }

  template <class Make>
  const T& get(FileId id, const Make& make) {
    const T* present = slots_.at(id).load();
    if (present != nullptr) return *present;
    auto made = std::make_unique<const T>(make());
    return slots_[id].compare_exchange_strong(present, made.get()) ? *made.release() : *present;
  }

 private:
  std::vector<std::atomic<const T*>> slots_;
};

bool can_be_called_as(const Symbol& symbol, CalledName::Among among) {
  return among == CalledName::Among::methods ? symbol.kind == Kind::method : is_callable(symbol.kind);
}

}  // namespace

struct Graph::State {
  explicit State(std::unique_ptr<Records> stored) : records(std::move(stored)) {
    const FileTable& table = records->table;
    infos.reserve(table.rows.size());
    for (const FileTable::Row& row : table.rows)
      infos.push_back(
          {row.path.in(table.paths), row.content, row.lines, row.symbols, row.edges, row.skipped, row.flags});
    std::copy_if(table.order.begin(), table.order.end(), std::back_inserter(sources),
                 [&](FileId id) { return is_source(id); });
  }

  bool is_source(FileId id) const { return records->table.rows[id].is_source; }
  std::string_view family(FileId id) const { return language_for(infos[id].path)->family; }

  std::unique_ptr<Records> records;
  std::vector<SourceFile> infos;
  std::vector<FileId> sources;
  PerFile<Outline> outlines{records->table.rows.size()};
  PerFile<FlatMap<const Symbol*>> tags{records->table.rows.size()};
  PerFile<std::vector<Edge>> edges{records->table.rows.size()};
  PerFile<std::vector<Edge>> ancestry{records->table.rows.size()};
};

namespace {

/// The matching edges of the files, which are in path order.
template <class Wanted>
std::vector<Edge> select_edges(const Graph& graph, const std::vector<FileId>& files, const Wanted& wanted) {
  parallel_for(files.size(), 32, [&](std::size_t item) { graph.edges_from(files[item]); });  // Loads them.
  std::vector<Edge> selected;
  for (const FileId file : files)
    for (const Edge& edge : graph.edges_from(file))
      if (wanted(edge)) selected.push_back(edge);
  return selected;
}

template <class Wanted>
std::vector<SymbolId> select_symbols(const Graph& graph, const std::vector<FileId>& files, const Wanted& wanted) {
  std::vector<SymbolId> selected;
  for (const FileId file : files) {
    const Outline& outline = graph.outline(file);
    std::vector<const Symbol*> found;
    for (const Symbol& symbol : outline.symbols)
      if (symbol.kind != Kind::file && wanted(symbol, outline.name(symbol))) found.push_back(&symbol);
    std::ranges::stable_sort(found, {}, &Symbol::line);
    for (const Symbol* symbol : found) selected.push_back({file, symbol->tag});
  }
  return selected;
}

}  // namespace

Graph::Graph(std::unique_ptr<Records> records) : state_(std::make_unique<State>(std::move(records))) {}
Graph::~Graph() = default;

std::span<const FileId> Graph::files() const { return state_->sources; }
FileId Graph::file_limit() const { return state_->infos.size(); }
const SourceFile& Graph::file(FileId id) const { return state_->infos.at(id); }

std::optional<FileId> Graph::find_file(std::string_view path) const {
  const std::optional<FileId> id = state_->records->find(path);
  return id && state_->is_source(*id) ? id : std::nullopt;
}

void Graph::sort_by_path(std::vector<FileId>& files) const { state_->records->sort_by_path(files); }

const Outline& Graph::outline(FileId id) const {
  return state_->outlines.get(id, [&] { return state_->records->outline(id); });
}

const Symbol& Graph::symbol(SymbolId id) const {
  const FlatMap<const Symbol*>& by_tag = state_->tags.get(id.file, [&] {
    FlatMap<const Symbol*> made(outline(id.file).symbols.size());
    for (const Symbol& symbol : outline(id.file).symbols) made[symbol.tag] = &symbol;
    return made;
  });
  const Symbol* const* found = by_tag.find(id.tag);
  if (found == nullptr) throw Damaged("an edge of the index leads nowhere");
  return **found;
}

std::vector<SymbolId> Graph::named(std::string_view name) const {
  std::vector<FileId> files = state_->records->by_name.find(shorten(hash_of(name)));
  std::erase_if(files, [&](FileId id) { return !state_->is_source(id); });
  sort_by_path(files);
  return select_symbols(*this, files, [&](const Symbol&, std::string_view its_name) { return its_name == name; });
}

std::vector<std::string_view> Graph::names(FileId id) const {
  std::vector<std::string_view> names = split(state_->records->names(id), '\0');
  std::transform(names.begin(), names.end(), names.begin(), Outline::unqualified);
  return names;
}

std::span<const Edge> Graph::edges_from(FileId id) const {
  return state_->edges.get(id, [&] { return state_->records->edges(id); });
}

std::span<const Edge> Graph::ancestry_from(FileId id) const {
  return state_->ancestry.get(id, [&] {
    return select_edges(*this, {id}, [](const Edge& edge) {
      return edge.kind == EdgeKind::inherit || edge.kind == EdgeKind::override_;
    });
  });
}

std::vector<Edge> Graph::edges_to(SymbolId id) const {
  std::vector<FileId> files = users(id);
  sort_by_path(files);
  return select_edges(*this, files,
                      [&](const Edge& edge) { return edge.to == id && edge.kind != EdgeKind::possible_call; });
}

std::vector<FileId> Graph::users(SymbolId id) const { return state_->records->by_target.find(target_key(id)); }
std::vector<FileId> Graph::dependants(FileId id) const { return state_->records->by_target.find(target_key(id)); }
std::vector<Usage> Graph::usages(FileId id) const { return state_->records->usages(id); }
std::vector<std::string> Graph::external_imports(FileId id) const { return state_->records->external_imports(id); }

std::vector<Edge> Graph::possible_calls_to(SymbolId id) const {
  std::vector<SymbolId> spellings;
  std::vector<FileId> files;
  for (const CalledName::Among among : {CalledName::Among::methods, CalledName::Among::callables}) {
    if (!can_be_called_as(symbol(id), among)) continue;
    spellings.push_back(CalledName::encode(hash_of(name(id)), among));
    for (const FileId file : users(spellings.back()))
      if (state_->family(file) == state_->family(id.file)) files.push_back(file);
  }
  sort_by_path(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return select_edges(*this, files, [&](const Edge& edge) {
    return edge.kind == EdgeKind::possible_call && std::ranges::contains(spellings, edge.to);
  });
}

std::vector<SymbolId> Graph::candidates(const Edge& possible_call) const {
  std::vector<FileId> files = state_->records->by_name.find(possible_call.to.file);
  std::erase_if(files, [&](FileId id) {
    return !state_->is_source(id) || state_->family(id) != state_->family(possible_call.from.file);
  });
  sort_by_path(files);
  const CalledName::Among among = CalledName::among(possible_call.to);
  return select_symbols(*this, files, [&](const Symbol& symbol, std::string_view name) {
    return can_be_called_as(symbol, among) && CalledName::encode(hash_of(name), among) == possible_call.to;
  });
}

Hash Graph::stamp() const { return state_->records->table.graph_stamp; }
std::size_t Graph::parsed() const { return state_->records->parsed; }

}  // namespace pmm
