#include "memory/anchors/baselines.hpp"

#include <charconv>
#include <numeric>
#include <set>

#include "memory/anchors/history/parsed_source.hpp"
#include "memory/cached.hpp"
#include "memory/notes/catalogue.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm::anchors {
namespace {

constexpr std::string_view kHeader =
    "# pmm baselines, format 1: document, symbol, hash of the note, hash of the code\n";
constexpr std::size_t kMaxTextBytes = 64 << 10;

std::optional<Hash> parse_hash(std::string_view hex) {
  Hash hash = 0;
  const char* end = hex.data() + hex.size();
  return std::from_chars(hex.data(), end, hash, 16).ptr == end ? std::optional(hash) : std::nullopt;
}

fs::path own_ledger(const Project& project) { return project.workspace().state_folder / "baselines"; }

/// Calls `use` for each symbol with its parsed file, from several threads.
template <class Use>
void parse_files_of(const Snapshot& snapshot, std::span<const Defined> symbols, std::span<const std::size_t> chosen,
                    const Use& use) {
  std::map<std::string_view, std::vector<std::size_t>> by_file;
  for (const std::size_t at : chosen) by_file[symbols[at].file].push_back(at);
  const std::vector<std::pair<std::string_view, std::vector<std::size_t>>> files(by_file.begin(), by_file.end());
  const auto parse = [&](std::size_t item) {
    snapshot.project().options().deadline.enforce();
    const std::string text = snapshot.read(files[item].first).value_or("");
    const ParsedSource source(files[item].first, text);
    for (const std::size_t at : files[item].second) use(at, source);
  };
  parallel_for(files.size(), 2, parse);
}

}  // namespace

Ledger::Ledger(std::string_view text) {
  for (const std::string_view line : lines_of(without_bom(text))) {
    const std::vector<std::string_view> fields = split(trim(line), '\t');
    const std::optional<Hash> note = fields.size() == 4 ? parse_hash(fields[2]) : std::nullopt;
    if (const std::optional<Hash> code = note ? parse_hash(fields[3]) : std::nullopt; note && code) {
      add({std::string(fields[0]), std::string(fields[1]), *note, *code});
    } else if (fields.size() > 1) {
      unknown_.emplace_back(line);
    }
  }
}

std::vector<Hash> Ledger::find(Hash note, std::string_view symbol) const {
  std::vector<Hash> codes;
  for (auto [entry, end] = baselines_.equal_range(note); entry != end; ++entry)
    if (entry->second.symbol == symbol) codes.push_back(entry->second.code);
  return codes;
}

void Ledger::add(Baseline baseline) { baselines_.emplace(baseline.note, std::move(baseline)); }

std::string Ledger::text() const {
  std::set<std::string> lines(unknown_.begin(), unknown_.end());
  for (const auto& [note, baseline] : baselines_)
    lines.insert(formatted("{}\t{}\t{:016x}\t{:016x}", one_line(baseline.doc), baseline.symbol, note, baseline.code));
  std::string text(kHeader);
  for (const std::string& line : lines) text.append(line) += '\n';
  return text;
}

Baselines Baselines::read(const Snapshot& snapshot) {
  const Project& project = snapshot.project();
  const auto staged = snapshot.overlay().find(kConfirmationsFile);
  const bool is_staged = staged != snapshot.overlay().end();
  return {Ledger((is_staged ? staged->second : project.read(kConfirmationsFile)).value_or("")),
          Ledger(read_file(own_ledger(project)).value_or(""))};
}

void Baselines::save(const Project& project) const {
  const auto differs = [](const std::optional<std::string>& old, const std::string& text) {
    return Ledger(old.value_or("")).text() != text;
  };
  if (const std::string text = shared.text(); differs(project.read(kConfirmationsFile), text)) {
    const std::optional<fs::path> file = real_path_inside(project.root(), kConfirmationsFile);
    if (file != project.root() / kConfirmationsFile) fail("cannot write {}: it is a link", kConfirmationsFile);
    const fs::path attributes = project.root() / folder_of(kConfirmationsFile) / ".gitattributes";
    if (!fs::exists(fs::symlink_status(attributes))) replace_file(attributes, "confirmed merge=union\n");
    replace_file(project.root() / kConfirmationsFile, text);
  }
  if (const std::string text = own.text(); differs(read_file(own_ledger(project)), text))
    replace_file(own_ledger(project), text);
}

std::vector<Hash> Baselines::accepted(Hash note, std::string_view symbol) const {
  std::vector<Hash> codes = shared.find(note, symbol);
  return codes.empty() ? own.find(note, symbol) : codes;
}

std::vector<Hash> fingerprints_of(const Snapshot& snapshot, std::span<const Defined> symbols) {
  struct Taken {
    Hash content;
    Hash code;
  };
  Store& store = snapshot.project().store(kNotesStore);
  const auto key = [&](std::size_t at) { return "f" + pack(hash_of(symbols[at].spelling())); };
  std::vector<Hash> codes(symbols.size());
  std::vector<Hash> contents(symbols.size());
  std::vector<std::size_t> outdated;
  for (std::size_t at = 0; at < symbols.size(); ++at) {
    const std::optional<Snapshot::Source> source = snapshot.source(symbols[at].file);
    const auto taken = stored<Taken>(store, key(at));
    contents[at] = source ? source->content : 0;
    codes[at] = taken.code;
    if (taken.content != contents[at]) outdated.push_back(at);
  }
  parse_files_of(snapshot, symbols, outdated, [&](std::size_t at, const ParsedSource& source) {
    codes[at] = source.fingerprint(symbols[at].qualified);
    store.put(key(at), pack(Taken{contents[at], codes[at]}));
  });
  if (!outdated.empty()) store.commit();
  return codes;
}

std::optional<std::string> text_of_fingerprint(Project& project, Hash code) {
  const std::optional<std::string_view> text = project.store(kNotesStore).get("t" + pack(code));
  return text ? std::optional<std::string>(*text) : std::nullopt;
}

void remember_text(Project& project, Hash code, std::string_view text) {
  if (text.size() <= kMaxTextBytes) project.store(kNotesStore).put("t" + pack(code), std::string(text));
}

void remember_texts(const Snapshot& snapshot, std::span<const Defined> symbols) {
  std::vector<std::size_t> all(symbols.size());
  std::iota(all.begin(), all.end(), 0);
  Store& store = snapshot.project().store(kNotesStore);
  parse_files_of(snapshot, symbols, all, [&](std::size_t at, const ParsedSource& source) {
    remember_text(snapshot.project(), source.fingerprint(symbols[at].qualified), source.text(symbols[at].qualified));
  });
  store.commit();
}

}  // namespace pmm::anchors
