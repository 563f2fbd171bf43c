#include "memory/anchors/anchored.hpp"

#include <map>
#include <set>

#include "engine/prose/spelling.hpp"
#include "memory/anchors/baselines.hpp"
#include "memory/anchors/learned.hpp"
#include "memory/anchors/linker.hpp"
#include "memory/cached.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

using anchors::Learned;
using anchors::Link;
using NameSet = std::set<std::string_view>;

bool mentions_any(const DocumentSummary& document, const NameSet& names) {
  return std::ranges::any_of(document.names, [&](const std::string& name) { return names.contains(name); });
}

bool is_named(const Mention& mention, const NameSet& names) {
  return names.contains(name_of(mention.path)) || names.contains(last_part(mention.symbol));
}

bool may_fail(const Mention& mention) { return !mention.is(Mention::silenced) && !mention.is(Mention::disowned); }

/// One document's anchors, as far as the present code and the last `check` tell.
class DocumentAnchors {
 public:
  DocumentAnchors(anchors::Snapshot& snapshot, const DocumentFile& document,
                  std::optional<anchors::Baselines>& baselines)
      : snapshot_(snapshot),
        document_(document),
        baselines_(baselines),
        reading_(cached_reading(snapshot.project(), document)),
        linker_(snapshot, document.doc, reading_.mentions),
        learned_(
            stored<std::vector<Learned>>(snapshot.project().store(kNotesStore), Learned::record_of(document.doc))) {}

  const Reading& reading() const { return reading_; }

  /// What the last `check` found, unless the note has been edited since.
  const Learned* learned(std::size_t index) const {
    const Hash key = Learned::key_of(reading_.passage_of(index).note, reading_.mentions[index]);
    const auto found = std::ranges::lower_bound(learned_, key, {}, &Learned::key);
    return found != learned_.end() && found->key == key ? &*found : nullptr;
  }

  std::optional<Anchor> anchor(std::size_t index) {
    const Mention& mention = reading_.mentions[index];
    if (is_between_notes(document_, mention)) return std::nullopt;
    const Link link = linker_.link(mention);
    Anchor anchor = link.anchor(document_.doc, mention);
    if (!may_fail(mention)) return link.exists() ? std::optional(anchor) : std::nullopt;
    if (const Learned* known = learned(index); known != nullptr && link.tie != Link::Tie::exact) {
      const bool went_since = !link.holds() && !anchors::is_plain_word(mention);
      if (is_stale(known->status) || went_since)
        return Anchor{
            document_.doc, mention.line,  mention.text, is_stale(known->status) ? known->status : Status::missing,
            known->file,   known->symbol, known->now};
    }
    if (!link.exists()) return std::nullopt;
    if (link.symbol && link.is_watched() && has_changed(index, *link.symbol)) anchor.status = Status::changed;
    if (mention.is(Mention::attached) && !link.holds() &&
        !snapshot_.read(link.file).value_or("").contains(last_part(mention.symbol)))
      anchor.status = Status::missing;
    return anchor;
  }

  /// The mentions of the note that one belongs to.
  std::pair<std::size_t, std::size_t> note_around(std::size_t index) const {
    const auto in_note = [&](std::size_t other) {
      return reading_.passage_of(other).line == reading_.passage_of(index).line;
    };
    std::size_t first = index;
    std::size_t end = index + 1;
    while (first > 0 && in_note(first - 1)) --first;
    while (end < reading_.mentions.size() && in_note(end)) ++end;
    return {first, end};
  }

  AnchoredNote note(std::size_t index, const Anchor& anchor) const {
    return {document_.doc,  anchor.line,       reading_.passage_of(index).excerpt,
            anchor.status,  anchor.file,       anchor.symbol,
            document_.role, document_.personal};
  }

 private:
  bool has_changed(std::size_t index, const anchors::Defined& symbol) {
    if (!baselines_) baselines_ = anchors::Baselines::read(snapshot_);
    std::vector<Hash> accepted = baselines_->accepted(reading_.passage_of(index).note, reading_.mentions[index].symbol);
    if (const Learned* known = learned(index); accepted.empty() && known != nullptr && known->baseline != 0)
      accepted.push_back(known->baseline);
    return !accepted.empty() && !std::ranges::contains(accepted, anchors::fingerprints_of(snapshot_, {&symbol, 1})[0]);
  }

  anchors::Snapshot& snapshot_;
  const DocumentFile& document_;
  std::optional<anchors::Baselines>& baselines_;
  Reading reading_;
  anchors::Linker linker_;
  std::vector<Learned> learned_;
};

/// What a query asks about, and how closely an anchor bears on it.
class Interest {
 public:
  enum Closeness { itself, owner, file, folder, listing, none };

  Interest(const Graph& graph, const Subjects& subjects) {
    for (const std::string& path : subjects.files) add_file(graph, path);
    for (const SymbolId id : subjects.symbols) {
      const std::string_view path = graph.path(id.file);
      if (id.tag == 0) {
        add_file(graph, path);
        continue;
      }
      const std::string qualified = graph.qualified(id);
      symbols_[{path, qualified}] = itself;
      if (const auto& [entry, is_new] = symbols_.try_emplace({path, std::string(qualifier_of(qualified))}, owner);
          is_new)
        names_.insert(last_part(entry->first.second));
      symbols_.insert_or_assign({path, ""}, file);
      names_.insert({graph.name(id), name_of(path)});
    }
    names_.erase("");
  }

  const NameSet& names() const { return names_; }

  Closeness closeness(const Anchor& anchor, const Mention& mention) const {
    const bool in_tree = mention.setting == Mention::Setting::tree;
    if (anchor.status == Status::ambiguous && anchor.symbol.empty()) return none;
    if (files_.contains(anchor.file)) return in_tree ? listing : itself;
    if (const auto found = symbols_.find({anchor.file, anchor.symbol}); found != symbols_.end())
      return in_tree ? none : found->second;
    // An ambiguous name is tied to its likeliest definition, but bears on each.
    const auto is_meant = [&](const auto& entry) {
      return entry.second == itself &&
             anchors::answers_to(mention.symbol, {std::string(entry.first.first), entry.first.second});
    };
    if (anchor.status == Status::ambiguous && std::ranges::any_of(symbols_, is_meant)) return owner;
    return folders_.contains(anchor.file) && !in_tree && anchor.file.contains("/") ? folder : none;
  }

 private:
  void add_file(const Graph& graph, std::string_view path) {
    files_.insert(path);
    folders_.insert(folder_of(path));
    names_.insert({name_of(path), name_of(folder_of(path))});
    if (const std::optional<FileId> id = graph.find_file(path))
      for (const std::string_view name : graph.names(*id)) names_.insert(name);
  }

  NameSet names_;
  NameSet files_;
  NameSet folders_;
  std::map<std::pair<std::string_view, std::string>, Closeness> symbols_;
};

using Ranked = std::vector<std::pair<Interest::Closeness, AnchoredNote>>;

void add_notes(DocumentAnchors& document, const Interest& interest, Ranked& ranked) {
  const std::vector<Mention>& mentions = document.reading().mentions;
  for (std::size_t index = 0; index < mentions.size(); ++index) {
    if (!is_named(mentions[index], interest.names()) || document.reading().passage_of(index).history) continue;
    const auto [first, end] = document.note_around(index);
    std::pair<Interest::Closeness, AnchoredNote> best{Interest::none, {}};
    Status worst = Status::ok;
    for (std::size_t other = first; other < end; ++other) {
      const std::optional<Anchor> anchor = document.anchor(other);
      if (!anchor) continue;
      const Interest::Closeness closeness = interest.closeness(*anchor, mentions[other]);
      if (closeness < best.first) best = {closeness, document.note(other, *anchor)};
      if (anchor->status != Status::ambiguous) worst = std::max(worst, anchor->status);
    }
    best.second.status = std::max(best.second.status, worst);
    if (best.first != Interest::none) ranked.push_back(std::move(best));
    index = end - 1;
  }
}

}  // namespace

std::vector<AnchoredNote> notes_on(Project& project, const Subjects& subjects) {
  const std::vector<DocumentSummary> documents = summarise_documents(project, Discovery::complete);
  if (documents.empty()) return {};
  const Interest interest(project.graph(), subjects);
  anchors::Snapshot snapshot(project);
  std::optional<anchors::Baselines> baselines;
  Ranked ranked;
  for (const DocumentSummary& document : documents) {
    if (!mentions_any(document, interest.names())) continue;
    project.options().deadline.enforce();
    DocumentAnchors own(snapshot, document, baselines);
    add_notes(own, interest, ranked);
  }
  // A line of an index only repeats the memory that it points to, so it counts only if nothing else does.
  const auto is_index_line = [](const auto& entry) { return entry.second.role == DocumentRole::memory_index; };
  if (!std::ranges::all_of(ranked, is_index_line)) std::erase_if(ranked, is_index_line);
  std::ranges::stable_sort(ranked, {}, &Ranked::value_type::first);
  std::vector<AnchoredNote> notes;
  for (auto& entry : ranked) notes.push_back(std::move(entry.second));
  return notes;
}

std::vector<AnchoredNote> notes_on_paths(Project& project, std::span<const std::string> files) {
  NameSet names;
  for (const std::string& file : files) names.insert(name_of(file));
  std::vector<AnchoredNote> notes;
  for (const DocumentSummary& document : summarise_documents(project, Discovery::known)) {
    if (!mentions_any(document, names)) continue;
    const Reading reading = cached_reading(project, document);
    std::uint32_t last_note = 0;
    for (std::size_t index = 0; index < reading.mentions.size(); ++index) {
      const Mention& mention = reading.mentions[index];
      const Reading::Passage& passage = reading.passage_of(index);
      if (!names.contains(name_of(mention.path)) || passage.history || passage.line == last_note) continue;
      const std::vector<std::string> exact = anchors::exact_paths(project, document.doc, mention);
      const std::string_view tail = anchors::tail_of(mention);
      const auto is_meant = [&](const std::string& file) {
        return std::ranges::contains(exact, file) || (!tail.empty() && ends_with_path(file, tail));
      };
      if (const auto file = std::ranges::find_if(files, is_meant); file != files.end()) {
        notes.push_back(
            {document.doc, mention.line, passage.excerpt, Status::ok, *file, "", document.role, document.personal});
        last_note = passage.line;
      }
    }
  }
  return notes;
}

std::vector<Anchor> all_anchors(Project& project) {
  anchors::Snapshot snapshot(project);
  std::optional<anchors::Baselines> baselines;
  std::vector<Anchor> all;
  for (const DocumentSummary& document : summarise_documents(project, Discovery::complete)) {
    if (document.names.empty()) continue;
    project.options().deadline.enforce();
    DocumentAnchors own(snapshot, document, baselines);
    for (std::size_t index = 0; index < own.reading().mentions.size(); ++index)
      if (std::optional<Anchor> anchor = own.anchor(index)) all.push_back(std::move(*anchor));
  }
  return all;
}

std::vector<Anchor> anchors_in(Project& project, std::string_view text) {
  const std::vector<Mention> mentions = find_mentions(text);
  anchors::Snapshot snapshot(project);
  anchors::Linker linker(snapshot, "", mentions);
  std::vector<Anchor> found;
  for (const Mention& mention : mentions)
    if (const Link link = linker.link(mention); link.exists()) found.push_back(link.anchor("", mention));
  return found;
}

std::vector<Anchor> anchors_broken_in(Project& project, std::string_view path, std::optional<std::string> former) {
  const std::optional<std::string_view> folder = project.tree().repository_of(path);
  const std::vector<DocumentSummary> documents = summarise_documents(project, Discovery::complete);
  if (documents.empty() || (!former && !folder)) return {};
  anchors::Snapshot now(project);
  anchors::Snapshot before =
      former ? anchors::Snapshot(project, {{std::string(path), std::move(former)}})
             : anchors::Snapshot::committed(project, Repository(project, folder.value_or("")), path);
  NameSet names;
  for (const auto& entry : before.overlay()) {
    for (const std::string_view name : split(entry.first, '/')) names.insert(name);
    if (const std::optional<anchors::Snapshot::Source> source = before.source(entry.first))
      for (const Symbol& symbol : source->outline(before).symbols) names.insert(source->outline(before).name(symbol));
  }
  names.erase("");

  std::vector<Anchor> broken;
  for (const DocumentSummary& document : documents) {
    if (!mentions_any(document, names)) continue;
    const Reading reading = cached_reading(project, document);
    anchors::Linker old_linker(before, document.doc, reading.mentions);
    anchors::Linker new_linker(now, document.doc, reading.mentions);
    for (std::size_t index = 0; index < reading.mentions.size(); ++index) {
      const Mention& mention = reading.mentions[index];
      if (!is_named(mention, names) || !may_fail(mention) || reading.passage_of(index).history) continue;
      const Link old = old_linker.link(mention);
      if (!old.holds() || old.ambiguous || !is_within(old.file, path) || new_linker.link(mention).holds()) continue;
      broken.push_back(old.anchor(document.doc, mention));
      broken.back().status = Status::missing;
    }
  }
  return broken;
}

}  // namespace pmm
