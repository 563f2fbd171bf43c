#include "index/refresh.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <set>

#include "grammars/languages.hpp"
#include "index/storage/records.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using Row = FileTable::Row;

/// A file that the graph should hold.
struct Input {
  std::string_view path;
  Hash stamp = 0;
  std::uint64_t size = 0;
  std::string_view prelude;  ///< Its text, if it is one.
};

/// A file that is new or gone, whose stamp differs, or that looked up a definition in such a file.
struct Change {
  FileId id = kNoFile;
  const Input* input = nullptr;  ///< Null if it is gone, or only has to be resolved again.
  bool is_new = false;
  bool is_rewritten = false;  ///< Its content differs too.
};

/// What a file contributes to the inverted lists that depend on its own text.
struct Posted {
  std::vector<ShortKey> shared;
  std::vector<ShortKey> names;

  Posted(const Facts& facts, const Outline& outline) {
    for (const Key key : shared_keys(facts)) shared.push_back(shorten(key));
    for (const Symbol& symbol : outline.symbols)
      if (symbol.kind != Kind::file) names.push_back(shorten(hash_of(outline.name(symbol))));
    shared = distinct(std::move(shared));
    names = distinct(std::move(names));
  }
};

std::vector<ShortKey> target_keys(FileId id, std::span<const Edge> edges) {
  std::vector<ShortKey> keys;
  for (const Edge& edge : edges) {
    keys.push_back(target_key(edge.to));
    if (edge.kind != EdgeKind::possible_call && edge.to.file != id) keys.push_back(target_key(edge.to.file));
  }
  return distinct(std::move(keys));
}

/// The watched files, and the preludes of their languages, by path.
std::vector<Input> inputs_of(const Tree& tree) {
  std::vector<Input> inputs;
  std::set<std::string_view> endings;
  std::set<std::string_view> families;
  for (const TreeFile& file : tree.files()) {
    if (file.stamp == 0) continue;
    inputs.push_back({file.path, file.stamp, file.size});
    if (endings.insert(extension_of(file.path)).second)
      families.insert({language_for(file.path)->family, language_for(file.path)->name});
  }
  const auto preludes = static_cast<std::ptrdiff_t>(inputs.size());
  for (const std::string_view family : families)
    for (const Source& prelude : preludes_of(family))
      inputs.push_back({prelude.path, 1, prelude.text.size(), prelude.text});
  std::ranges::sort(inputs.begin() + preludes, inputs.end(), {}, &Input::path);
  std::ranges::inplace_merge(inputs, inputs.begin() + preludes, {}, &Input::path);
  return inputs;
}

/// About two files to a bucket keeps a bucket within a few pages.
std::uint32_t bucket_bits_for(std::size_t files) { return std::clamp<std::uint32_t>(std::bit_width(files), 3, 15) - 2; }

void describe(Row& row, const Extracted& reading) {
  const Outline& outline = reading.extraction.outline;
  row.skipped = reading.skipped;
  row.lines = outline.symbols.front().end_line;
  row.symbols = outline.symbols.size() - 1;
  row.flags =
      (outline.routes.empty() ? 0 : SourceFile::has_routes) | (outline.error_line == 0 ? 0 : SourceFile::has_errors);
  for (const Symbol& symbol : outline.symbols)
    row.flags |=
        (symbol.is(Symbol::test) ? SourceFile::has_tests : 0) | (symbol.is(Symbol::entry) ? SourceFile::has_entry : 0);
}

/// One pass from the stored records to those of the inputs.
class Update {
 public:
  Update(const fs::path& root, Records& records, const ProjectOptions& options)
      : root_(root), records_(records), table_(records.table), options_(options) {}

  void run(const std::vector<Input>& inputs) {
    relist(inputs);
    extract_all();
    add_watchers();
    resolve_all();
    table_.graph_stamp = 0;
    for (const FileId id : table_.order)
      table_.graph_stamp = combine(combine(table_.graph_stamp, hash_of(table_.path(id)) + id), table_.rows[id].content);
  }

 private:
  /// Gives each input a row, and notes what may have changed. An id that becomes free now is reused only next time.
  void relist(const std::vector<Input>& inputs) {
    std::vector<FileId> free_ids;
    for (FileId id = table_.rows.size(); id-- > 0;)
      if (table_.path(id).empty()) free_ids.push_back(id);

    std::vector<FileId> order;
    auto old = table_.order.begin();
    for (const Input& input : inputs) {
      for (; old != table_.order.end() && table_.path(*old) < input.path; ++old) changes_.push_back({*old});
      const bool is_new = old == table_.order.end() || table_.path(*old) != input.path;
      if (is_new && free_ids.empty()) {
        free_ids.push_back(table_.rows.size());
        table_.rows.emplace_back();
      }
      order.push_back(is_new ? free_ids.back() : *old++);
      if (is_new) free_ids.pop_back();
      if (is_new || table_.rows[order.back()].stamp != input.stamp) changes_.push_back({order.back(), &input, is_new});
    }
    for (; old != table_.order.end(); ++old) changes_.push_back({*old});

    for (const Change& change : changes_)
      if (change.input == nullptr) table_.rows[change.id] = {};
    table_.paths.clear();
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      const auto start = static_cast<std::uint32_t>(table_.paths.size());
      table_.rows[order[at]].path = {start, static_cast<std::uint32_t>(table_.paths.append(inputs[at].path).size())};
    }
    table_.order = std::move(order);
    records_.renumber();
  }

  void extract_all() {
    // The largest first, so that no core is left alone with one at the end.
    const auto size = [](const Change& change) { return change.input != nullptr ? change.input->size : 0; };
    std::ranges::stable_sort(changes_, std::greater(), size);
    std::vector<PostingChange> shared(changes_.size());
    std::vector<PostingChange> names(changes_.size());
    each("parsing", changes_.size(), 1, [&](std::size_t item, std::size_t) {
      Change& change = changes_[item];
      std::optional<Extracted> reading = change.input != nullptr ? read(change) : Extracted();
      if (!reading) return;
      change.is_rewritten = true;
      Extraction before;
      if (!change.is_new) before = {records_.outline(change.id), records_.load(change.id).facts};
      const Extraction& after = reading->extraction;
      if (is_incremental_) note_changed(changed_keys(before.facts, after.facts));
      Posted was(before.facts, before.outline);
      Posted is(after.facts, after.outline);
      shared[item] = PostingChange::between(change.id, std::move(was.shared), std::move(is.shared));
      names[item] = PostingChange::between(change.id, std::move(was.names), std::move(is.names));
      if (change.input != nullptr) records_.save(change.id, std::move(reading->extraction));
    });
    records_.by_shared_key.update(std::move(shared));
    records_.by_name.update(std::move(names));

    std::erase_if(changes_, [](const Change& change) { return !change.is_rewritten; });
    for (const Change& change : changes_) {
      if (change.input == nullptr || !table_.rows[change.id].is_source) continue;
      ++records_.parsed;
      if (options_.explain && is_incremental_)
        options_.explain(formatted("parsed {}: it {}", change.input->path, change.is_new ? "is new" : "changed"));
    }
  }

  /// Nothing if only the stamp differs.
  std::optional<Extracted> read(const Change& change) {
    const Input& input = *change.input;
    Row& row = table_.rows[change.id];
    row.stamp = input.stamp;
    row.is_source = input.prelude.empty() && !language_of(input.path).empty();
    std::optional<std::string> text;
    try {
      if (input.size <= kMaxSourceBytes)
        text = input.prelude.empty() ? read_file(root_ / input.path) : std::string(input.prelude);
    } catch (const Error&) {
      text.reset();  // It is listed as unreadable.
    }
    const Hash content = text ? hash_of(*text) : input.size;
    if (!change.is_new && content == row.content) return std::nullopt;
    row.content = content;
    Extracted reading =
        text ? read_source({input.path, *text})
             : skip_source(input.path, input.size > kMaxSourceBytes ? Skip::oversized : Skip::unreadable);
    describe(row, reading);
    return reading;
  }

  void note_changed(const std::vector<Key>& keys) {
    const std::lock_guard guard(mutex_);
    changed_keys_.append_range(keys);
  }

  void add_watchers() {
    std::vector<bool> is_listed(table_.rows.size());
    for (const Change& change : changes_) is_listed[change.id] = true;
    const std::size_t rewritten = changes_.size();
    for (const Key key : changed_keys_)
      for (const FileId id : records_.by_watched_key.find(shorten(key)))
        if (!is_listed[id]) {
          is_listed[id] = true;
          changes_.push_back({id});
        }
    if (options_.explain && changes_.size() > rewritten)
      options_.explain(formatted("resolving {} again: a definition that they looked up changed",
                                 counted(changes_.size() - rewritten, "other file")));
  }

  void resolve_all() {
    // Neighbours use the same definitions, which a resolver then has at hand.
    std::ranges::sort(changes_, {}, [&](const Change& change) { return records_.rank(change.id); });
    std::vector<PostingChange> watched(changes_.size());
    std::vector<PostingChange> targets(changes_.size());
    std::vector<std::optional<Resolver>> resolvers(core_count());
    const std::size_t grain = std::clamp<std::size_t>(changes_.size() / (16 * core_count()), 4, 64);
    each("resolving", changes_.size(), grain, [&](std::size_t item, std::size_t worker) {
      const FileId id = changes_[item].id;
      const bool is_new = changes_[item].is_new;
      if (!resolvers[worker]) resolvers[worker].emplace(records_);
      Links links = table_.rows[id].is_source ? resolvers[worker]->resolve(id) : Links();
      links.watched = distinct(std::move(links.watched));
      table_.rows[id].edges = std::count_if(links.edges.begin(), links.edges.end(),
                                            [](const Edge& edge) { return edge.kind != EdgeKind::possible_call; });
      watched[item] =
          PostingChange::between(id, is_new ? std::vector<ShortKey>() : records_.watched(id), links.watched);
      targets[item] = PostingChange::between(id, target_keys(id, is_new ? std::vector<Edge>() : records_.edges(id)),
                                             target_keys(id, links.edges));
      if (table_.path(id).empty()) {
        records_.erase(id);
      } else {
        records_.save(id, links);
      }
    });
    resolvers.clear();
    records_.by_watched_key.update(std::move(watched));
    records_.by_target.update(std::move(targets));
  }

  /// `parallel_for` with the deadline and the progress.
  void each(std::string_view stage, std::size_t count, std::size_t grain,
            const std::function<void(std::size_t, std::size_t)>& work) {
    std::size_t done = 0;
    parallel_for(
        count,
        [&](std::size_t item, std::size_t worker) {
          options_.deadline.enforce();
          work(item, worker);
          if (!options_.progress) return;
          const std::lock_guard guard(mutex_);
          options_.progress(stage, ++done, count);
        },
        grain);
  }

  const fs::path& root_;
  Records& records_;
  FileTable& table_;
  const ProjectOptions& options_;
  const bool is_incremental_ = !table_.rows.empty();

  std::vector<Change> changes_;
  std::mutex mutex_;
  std::vector<Key> changed_keys_;
};

/// Waits for another writer about as long as it could need, and then does without saving.
bool become_writer(Store& store, const Tree& tree, const Deadline& deadline) {
  try {
    return store.lock(deadline.is_set() ? deadline
                                        : Deadline(std::chrono::milliseconds(3000 + 2 * tree.files().size())));
  } catch (const OutOfTime&) {
    if (deadline.is_set()) throw;
    return false;
  }
}

std::unique_ptr<Records> updated(const fs::path& root, const Tree& tree, Store& store, std::optional<FileTable> table,
                                 const ProjectOptions& options) {
  const std::vector<Input> inputs = inputs_of(tree);
  const std::uint32_t bits = bucket_bits_for(inputs.size());
  // A project that has outgrown its buckets is mostly new anyway.
  const bool starts_over = !table || bits > table->bucket_bits + 3;
  if (starts_over && options.deadline.is_set()) throw OutOfTime();
  if (starts_over) store.clear();
  auto records = std::make_unique<Records>(store, starts_over ? FileTable{.bucket_bits = bits} : std::move(*table));
  if (starts_over)
    for (Postings* list : records->lists()) list->create();
  Update(root, *records, options).run(inputs);
  records->table.tree_stamp = tree.stamp();
  records->table.save(store);
  return records;
}

}  // namespace

std::unique_ptr<Graph> refresh(const fs::path& root, const Tree& tree, Store& store, const ProjectOptions& options) {
  std::optional<FileTable> table = FileTable::load(store);
  const auto is_current = [&] { return table && table->tree_stamp == tree.stamp(); };
  bool is_writer = false;
  if (!is_current()) {
    if (!table && options.deadline.is_set()) throw OutOfTime();
    is_writer = become_writer(store, tree, options.deadline);
    table = FileTable::load(store);
  }

  std::unique_ptr<Records> records;
  try {
    records = is_current() ? std::make_unique<Records>(store, std::move(*table))
                           : updated(root, tree, store, std::move(table), options);
  } catch (...) {
    store.roll_back();
    throw;
  }
  if (is_writer) store.commit();
  for (Postings* list : records->lists()) list->forget();
  return std::make_unique<Graph>(std::move(records));
}

}  // namespace pmm
