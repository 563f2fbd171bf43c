#include "memory/notes/catalogue.hpp"

#include <map>
#include <set>

#include "engine/prose/spelling.hpp"
#include "index/stamp.hpp"
#include "memory/cached.hpp"
#include "memory/notes/places.hpp"
#include "query/purpose.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kNestedKey = "nested";

constexpr int kMaxFolderDepth = 6;

struct Digest {
  Hash stamp = 0;
  std::vector<std::string> imports;
  bool scoped = false;  ///< A rule that loads only for some paths.
  std::vector<std::string> names;
  std::vector<std::string> triggers;

  static void fields(auto& self, auto& io) { io(self.stamp, self.imports, self.scoped, self.names, self.triggers); }
};

/// `d` for a digest, and `r` for a reading.
std::string record_key(char record, const DocumentFile& found) {
  return record + pack(combine(hash_of(found.doc), static_cast<Hash>(found.role)));
}

bool is_rule(std::string_view path) { return path.starts_with(".claude/rules/") || path.contains("/.claude/rules/"); }

/// Vendored code and test data bring instructions that are about other projects.
bool is_borrowed(std::string_view path) {
  const auto holds_data = [](std::string_view folder) {
    return is_one_of(folder, {"fixtures", "__fixtures__", "testdata"});
  };
  return purpose_of(path) == Purpose::foreign || std::ranges::any_of(split(path, '/'), holds_data);
}

Digest digest_of(const Document& document, const Reading& reading) {
  Digest digest{.stamp = document.stamp,
                .scoped = !document.front.list("paths").empty(),
                .triggers = document.front.list("triggers")};
  std::set<std::string_view> names;
  for (const Mention& mention : reading.mentions) {
    names.insert({name_of(mention.path), last_part(mention.symbol)});
    if (auto path = imported_path(document.doc, mention)) digest.imports.push_back(std::move(*path));
  }
  names.erase("");
  digest.names = {names.begin(), names.end()};
  return digest;
}

/// The Markdown files below a folder, relative to it. Links to folders are not followed.
std::vector<std::string> markdown_below(const fs::path& folder) {
  std::vector<std::string> found;
  std::error_code failed;
  fs::recursive_directory_iterator walk(folder, fs::directory_options::skip_permission_denied, failed);
  for (; !failed && walk != fs::recursive_directory_iterator(); walk.increment(failed)) {
    const std::string& path = walk->path().native();
    const bool hidden = name_of(path).starts_with('.');
    if (hidden || walk.depth() >= kMaxFolderDepth) walk.disable_recursion_pending();
    if (!hidden && is_markdown(path)) found.push_back(path.substr((folder / "").native().size()));
  }
  std::ranges::sort(found);
  return found;
}

class Catalogue {
 public:
  Catalogue(Project& project, Discovery discovery)
      : project_(project),
        root_((project.root() / "").native()),
        tree_(discovery == Discovery::complete ? &project.tree() : nullptr) {}

  /// A file keeps the first role that it is found in, so the particular places come before the general ones.
  std::vector<DocumentSummary> collect() {
    add_auto_memory();
    add_model();
    for (const char* doc : {"DECISIONS.md", ".pm/MEMORY.md", ".pm/MISTAKES.md", ".pm/DECISIONS.md"})
      add(doc, DocumentRole::journal);
    add(".pm/SUBAGENT-RULES.md", DocumentRole::delegate_rules);
    add_root_constitution();
    add_nested_constitutions();
    for (int hop = 0; hop <= kImportHops; ++hop) {
      digest_new();
      if (hop < kImportHops) follow_imports();
    }
    if (changed_) project_.store(kNotesStore).commit();
    std::ranges::sort(documents_, {}, &DocumentFile::doc);
    return std::move(documents_);
  }

 private:
  DocumentSummary* add_file(const std::string& file, DocumentRole role, const struct stat& status) {
    const bool outside = !file.starts_with(root_);
    std::string doc = outside ? file : file.substr(root_.size());
    if (!S_ISREG(status.st_mode) || is_off_limits(doc)) return nullptr;
    const auto [place, is_new] = places_.try_emplace(file, documents_.size());
    if (!is_new) return &documents_[place->second];

    DocumentSummary& document = documents_.emplace_back();
    document.personal =
        outside || name_of(doc) == kLocalConstitution || (tree_ != nullptr && tree_->find(doc) == nullptr);
    document.doc = std::move(doc);
    document.file = file;
    document.role = role;
    document.stamp = time_.is_racy(status) ? hash_of(read_document(document).source) : stamp_of(status);
    return &document;
  }

  /// Adds a file of the project, unless it is a link that leads out of it.
  DocumentSummary* add(std::string_view doc, DocumentRole role) {
    std::string file = root_ + std::string(doc);
    struct stat status{};
    if (::lstat(file.c_str(), &status) != 0) return nullptr;
    const TreeFile* listed = tree_ != nullptr ? tree_->find(doc) : nullptr;
    if (S_ISLNK(status.st_mode) || (listed == nullptr && !is_real_folder(folder_of(doc)))) {
      file = real_path_inside(project_.root(), doc).value_or("");
      if (::stat(file.c_str(), &status) != 0) return nullptr;
    }
    return add_file(file, role, status);
  }

  bool is_real_folder(std::string_view folder) {
    const auto [known, is_new] = real_folders_.try_emplace(std::string(folder), true);
    if (is_new && !folder.empty()) known->second = real_path_inside(project_.root(), folder) == root_ + known->first;
    return known->second;
  }

  std::vector<std::string> markdown_in(const std::string& folder) const {
    std::error_code ignored;
    if (!fs::is_directory(root_ + folder, ignored) || !real_path_inside(project_.root(), folder)) return {};
    return markdown_below(root_ + folder);
  }

  void add_auto_memory() {
    const AutoMemory memory = auto_memory(project_);
    std::error_code failed;
    const fs::path folder = fs::canonical(memory.folder, failed);
    if (failed) return;
    const std::string prefix = (folder / "").native();
    for (const std::string& name : markdown_below(folder)) {
      const DocumentRole role = name == kMemoryIndex ? DocumentRole::memory_index : DocumentRole::memory;
      DocumentSummary* added = nullptr;
      if (struct stat status{}; prefix.starts_with(root_)) {
        added = add(prefix.substr(root_.size()) + name, role);
      } else if (::stat((prefix + name).c_str(), &status) == 0) {
        added = add_file(prefix + name, role, status);
      }
      if (added != nullptr) added->resident = memory.enabled && role == DocumentRole::memory_index;
    }
  }

  void add_model() {
    const Model model = find_model(project_);
    if (!model.exists) return;
    for (const std::string& path : markdown_in(model.folder)) {
      using enum DocumentRole;
      const std::string_view name = name_of(path);
      DocumentRole role = name == kStateFile ? state : is_constitution_name(name) ? constitution : case_file;
      if (path.starts_with("memory/")) role = relative_to("memory", path) == kMemoryIndex ? memory_index : memory;
      if (path == "INDEX.md") role = case_index;
      add(model.folder + "/" + path, role);
    }
  }

  void add_root_constitution() {
    const auto load = [&](std::string_view doc) {
      DocumentSummary* added = add(doc, DocumentRole::constitution);
      if (added != nullptr) added->resident = true;
      return added != nullptr;
    };
    const bool main = std::ranges::any_of(kClaudeNames, load);
    const bool hidden = load(kHiddenConstitution);
    const bool local = load(kLocalConstitution);
    // Claude Code loads AGENTS.md only in place of those.
    for (const std::string_view name : kAgentsNames)
      if (main || hidden || local ? add(name, DocumentRole::constitution) != nullptr : load(name)) break;
    for (const std::string& rule : markdown_in(".claude/rules")) load(".claude/rules/" + rule);
  }

  /// Without the tree, those that the last search with it found.
  std::vector<std::string> nested_constitutions() {
    if (tree_ == nullptr) return stored<std::vector<std::string>>(project_.store(kNotesStore), kNestedKey);
    std::vector<std::string> nested;
    for (const TreeFile& file : tree_->files())
      if (file.path.ends_with(".md") && !file.excluded && !home_of(file.path).empty() &&
          (is_constitution_name(name_of(file.path)) || is_rule(file.path)) && !is_borrowed(file.path))
        nested.emplace_back(file.path);
    if (!nested.empty() && project_.store(kNotesStore).get(kNestedKey) != pack(nested)) {
      project_.store(kNotesStore).put(kNestedKey, pack(nested));
      changed_ = true;
    }
    return nested;
  }

  void add_nested_constitutions() {
    for (const std::string& doc : nested_constitutions()) {
      add(doc, DocumentRole::constitution);
      if (name_of(doc) == "CLAUDE.md") add(child_of(folder_of(doc), kLocalConstitution), DocumentRole::constitution);
    }
  }

  /// Gives each document added since the last call its digest, parsing those that changed.
  void digest_new() {
    const std::size_t first = digests_.size();
    if (first == documents_.size()) return;
    digests_.resize(documents_.size());
    Store& store = project_.store(kNotesStore);
    std::vector<std::size_t> outdated;
    for (std::size_t at = first; at < documents_.size(); ++at) {
      digests_[at] = stored<Digest>(store, record_key('d', documents_[at]));
      if (digests_[at].stamp != documents_[at].stamp) outdated.push_back(at);
    }
    changed_ = changed_ || !outdated.empty();
    const auto parse = [&](std::size_t item) {
      project_.options().deadline.enforce();
      const Document document = read_document(documents_[outdated[item]]);
      const Reading reading = read_mentions(document);
      store.put(record_key('r', document), pack(reading));
      store.put(record_key('d', document), pack(digests_[outdated[item]] = digest_of(document, reading)));
    };
    try {
      parallel_for(outdated.size(), 8, parse);
    } catch (const OutOfTime&) {
      store.commit();
      throw;
    }
    for (std::size_t at = first; at < documents_.size(); ++at) {
      documents_[at].names = std::move(digests_[at].names);
      documents_[at].triggers = std::move(digests_[at].triggers);
      if (digests_[at].scoped && is_rule(documents_[at].doc)) documents_[at].resident = false;
    }
  }

  void follow_imports() {
    for (std::size_t at = 0; at < digests_.size(); ++at) {
      const bool resident = documents_[at].resident;
      const DocumentRole role = documents_[at].role;
      if (role != DocumentRole::constitution && (!resident || role == DocumentRole::memory_index)) continue;
      for (const std::string& path : digests_[at].imports) {
        DocumentSummary* added = is_markdown(path) ? add(path, DocumentRole::constitution) : nullptr;
        if (added != nullptr && resident) added->resident = true;
      }
    }
  }

  Project& project_;
  std::string root_;  ///< With a final slash.
  const Tree* tree_;
  ScanTime time_;
  std::vector<DocumentSummary> documents_;
  std::vector<Digest> digests_;
  std::unordered_map<std::string, std::size_t> places_;
  std::map<std::string, bool> real_folders_;
  bool changed_ = false;
};

}  // namespace

std::vector<DocumentSummary> summarise_documents(Project& project, Discovery discovery) {
  return Catalogue(project, discovery).collect();
}

std::vector<DocumentFile> find_documents(Project& project) {
  std::vector<DocumentSummary> summaries = summarise_documents(project, Discovery::complete);
  return {std::make_move_iterator(summaries.begin()), std::make_move_iterator(summaries.end())};
}

Reading cached_reading(Project& project, const DocumentFile& found) {
  const std::optional<std::string_view> record = project.store(kNotesStore).get(record_key('r', found));
  return record ? unpack<Reading>(*record) : read_mentions(read_document(found));
}

}  // namespace pmm
