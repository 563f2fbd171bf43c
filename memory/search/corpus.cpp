#include "memory/search/corpus.hpp"

#include <sys/stat.h>

#include <unordered_set>

#include "engine/prose/secrets.hpp"
#include "index/stamp.hpp"
#include "memory/search/passages.hpp"
#include "query/purpose.hpp"
#include "support/bytes.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::search {
namespace {

// Larger ones are data or generated.
constexpr std::size_t kDocsBytes = 2 << 20;
constexpr std::size_t kManifestBytes = 128 << 10;

}  // namespace

Corpus::Corpus(Project& project, std::span<const DocumentFile> documents) : project_(project) {
  constexpr std::uint64_t kLineBytes = 35;
  const Graph& graph = project.graph();
  source_of_file_.resize(graph.file_limit());
  for (const FileId id : graph.files()) {
    const SourceFile& file = graph.file(id);
    if (file.skipped != Skip::none || purpose_of(file.path) == Purpose::foreign) continue;
    source_of_file_[id] = sources_.size();
    add({file.path, Genre::code, id}, file.content, file.lines * kLineBytes);
  }
  add_documents(documents);

  Store& store = project.store("text");
  commits_ = commit_ranges(project, store);
  for (const CommitRange& range : commits_) sources_.push_back(range.source);
  index_.emplace(
      store, sources_, [this](std::size_t source, Stemmer& stemmer) { return read(source, stemmer); },
      project.options().deadline);
}

void Corpus::add(File file, Hash stamp, std::uint64_t size) {
  files_.push_back(file);
  sources_.push_back({hash_of(file.path), stamp, size});
}

void Corpus::add_documents(std::span<const DocumentFile> documents) {
  const ScanTime now;
  const auto add_file = [&](std::string_view path, Genre genre) {
    struct stat status{};
    if (::lstat((project_.root() / path).c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size > (genre == Genre::docs ? kDocsBytes : kManifestBytes)) return;
    add({path, genre}, now.is_racy(status) ? hash_of(text_of(path)) : stamp_of(status), size);
  };

  std::unordered_set<std::string_view> notes;
  for (const DocumentFile& document : documents) {
    notes.insert(document.doc);
    if (document.role == DocumentRole::constitution && !document.doc.starts_with('/'))
      add_file(document.doc, Genre::docs);
  }
  for (const TreeFile& file : project_.tree().files()) {
    const std::optional<Genre> genre = file.excluded ? std::nullopt : genre_of(file.path);
    if (!genre || notes.contains(file.path) || project_.graph().find_file(file.path)) continue;
    if (genre == Genre::docs || purpose_of(file.path) <= Purpose::auxiliary) add_file(file.path, *genre);
  }
}

std::string Corpus::text_of(std::string_view path) const {
  try {
    return project_.read(path).value_or("");
  } catch (const Error&) {
    return {};  // What a reader cannot open is no evidence.
  }
}

std::vector<Passage> Corpus::read(std::size_t source, Stemmer& stemmer) const {
  if (source >= files_.size()) return cut_commits(commits_[source - files_.size()], stemmer);
  const File& file = files_[source];
  const std::string text = text_of(file.path);
  if (file.genre == Genre::code) return cut_source(text, project_.graph().outline(file.id), stemmer);
  return cut_text(text, file.genre == Genre::docs ? stem_of(file.path) : file.path, file.genre, stemmer);
}

std::string_view Corpus::path(PassageId passage) const {
  const std::size_t source = index_->source_of(passage);
  return source < files_.size() ? files_[source].path : std::string_view();
}

Excerpt Corpus::excerpt(PassageId passage) const {
  const Place& place = index_->place(passage);
  if (index_->shape(passage).genre == Genre::commit) {
    const auto commit = unpack<CommitText>(place.payload);
    return {.commit = commit.hash, .text = commit.text};
  }
  // A passage may start or end in the middle of a secret, so the text around it takes part in the search.
  constexpr std::uint32_t kMargin = 16 << 10;
  const std::string text = text_of(path(passage));
  const std::uint32_t lead = std::min(place.span.start, kMargin);
  const std::string_view around = Span{place.span.start - lead, place.span.end + kMargin}.in(text);
  const std::string_view own =
      around.substr(std::min<std::size_t>(lead, around.size()), place.span.end - place.span.start);
  return {.file = std::string(path(passage)), .line = place.line, .text = mask_secrets_in(own, around)};
}

PassageRange Corpus::definition(SymbolId id) const {
  const std::optional<std::size_t> source = source_of_file_[id.file];
  if (!source) return {};
  const PassageRange file = index_->passages_of(*source);
  const Symbol& symbol = project_.graph().symbol(id);
  PassageRange range{index_->first_after(file, symbol.first_line), index_->first_after(file, symbol.end_line)};
  if (range.first > file.first) --range.first;
  while (range.first > file.first && !index_->shape(range.first).opens) --range.first;
  return range;
}

}  // namespace pmm::search
