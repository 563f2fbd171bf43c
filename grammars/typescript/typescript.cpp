// The descriptions of TypeScript and JavaScript, and the module rules of both: relative paths, `tsconfig.json`, and
// the packages of a workspace.
#include <algorithm>

#include "grammars/common/conventions.hpp"
#include "grammars/languages.hpp"
#include "grammars/typescript/adapter.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_typescript();
extern "C" const TSLanguage* tree_sitter_tsx();

namespace pmm::typescript {
namespace {

// A manifest is published as lines of a setting, a pattern and a target, with tabs between.
Key manifest_key(std::string_view path) { return combine(hash_of("node manifest"), hash_of(path)); }
Key package_key(std::string_view name) { return combine(hash_of("node package"), hash_of(name)); }

Node property(Node object, std::string_view name) {
  for (const Node pair : object)
    if (pair["key"_id] && unquoted(pair["key"_id]) == name) return pair["value"_id];
  return {};
}

class Manifest final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node /*root*/) override {
    // These files may have comments and trailing commas, as JavaScript may and JSON may not.
    const std::string code = "(" + std::string(without_bom(source())) + "\n)";
    const Syntax syntax(tree_sitter_javascript(), code);
    const Node top = syntax.root().first().first().first();
    const Node options = property(top, "compilerOptions");
    add("extends", "-", property(top, "extends"));
    add("baseUrl", "-", property(options, "baseUrl"));
    for (const Node reference : property(top, "references")) add("references", "-", property(reference, "path"));
    for (const Node pair : property(options, "paths")) add("paths", unquoted(pair["key"_id]), pair["value"_id]);
    for (const Node pair : property(top, "imports")) add("imports", unquoted(pair["key"_id]), pair["value"_id]);
    add("exports", ".", property(top, "exports"));
    for (const std::string_view entry : {"source", "types", "module", "main"})
      add("exports", ".", property(top, entry));

    publish(manifest_key(path()), settings_);
    if (const Node package = property(top, "name")) publish(package_key(unquoted(package)), settings_);
  }

  /// Every string below `value` is a target, whatever its conditions.
  void add(std::string_view setting, std::string_view pattern, Node value, int depth = 0) {
    if (value.is("string"_id)) {
      settings_.append(setting).append("\t").append(pattern).append("\t").append(unquoted(value)).append("\n");
      return;
    }
    constexpr int kMaxDepth = 8;
    if (depth == kMaxDepth) return;
    for (const Node item : value) {
      const std::string_view key = unquoted(item["key"_id]);
      add(setting, key.starts_with('.') ? key : pattern, item.is("pair"_id) ? item["value"_id] : item, depth + 1);
    }
  }

  std::string settings_;
};

/// `@scope/name` and `/lib/a` for `@scope/name/lib/a`.
std::pair<std::string_view, std::string_view> split_package(std::string_view specifier) {
  const std::size_t slash = specifier.find('/', specifier.starts_with('@') ? specifier.find('/') + 1 : 0);
  return {specifier.substr(0, slash), specifier.substr(std::min(slash, specifier.size()))};
}

/// The targets of a setting whose pattern matches, the most specific first, with `*` filled in.
std::vector<std::string> targets(std::string_view settings, std::string_view setting, std::string_view wanted = "-") {
  std::vector<std::pair<std::size_t, std::string>> found;
  for (const std::string_view line : split(settings, '\n')) {
    if (!line.starts_with(setting)) continue;
    const std::vector<std::string_view> parts = split(line, '\t');
    if (parts.size() != 3) continue;
    const std::string_view pattern = parts[1];
    const std::size_t star = pattern.find('*');
    std::string target(parts[2]);
    if (pattern == wanted) {
      found.emplace_back(SIZE_MAX, target);
    } else if (star != std::string_view::npos && wanted.size() + 1 >= pattern.size() &&
               wanted.starts_with(pattern.substr(0, star)) && wanted.ends_with(pattern.substr(star + 1))) {
      if (const std::size_t gap = target.find('*'); gap != std::string::npos)
        target.replace(gap, 1, wanted.substr(star, wanted.size() + 1 - pattern.size()));
      found.emplace_back(star, target);
    }
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& left, const auto& right) { return left.first > right.first; });
  std::vector<std::string> ordered;
  ordered.reserve(found.size());
  for (auto& match : found) ordered.push_back(std::move(match.second));
  return ordered;
}

class Finder {
 public:
  Finder(Surroundings& project, std::string_view importer, std::string_view specifier)
      : project_(project), importer_(importer), specifier_(specifier.substr(0, specifier.find('?'))) {}

  std::string find() {
    std::string_view folder = folder_of(importer_);
    if (specifier_.starts_with('.')) return file_or_package(folder, specifier_);
    for (bool configured = false;; folder = folder_of(folder)) {
      for (const std::string_view name : {"tsconfig.json", "jsconfig.json"}) {
        const std::string path = child_of(folder, name);
        if (configured || !project_.has_file(path)) continue;
        configured = true;
        if (std::string found = through_config(path); !found.empty()) return found;
      }
      if (specifier_.starts_with('#'))
        for (const std::string& target : targets(settings_of(child_of(folder, "package.json")), "imports", specifier_))
          if (std::string found = source_of(folder, target); !found.empty()) return found;
      if (folder.empty()) return in_workspace();
    }
  }

 private:
  std::string_view settings_of(std::string_view path) {
    const std::vector<Surroundings::Published> found = project_.published(manifest_key(path));
    return found.empty() ? "" : found[0].text;
  }

  /// The compiler prefers a source to the output that stands beside it.
  std::string compiled_from(const std::string& path) {
    const std::size_t letter = path.find('j', path.rfind('.'));
    if (letter == std::string::npos) return path;
    std::string source = path;
    source[letter] = 't';
    if (project_.has_file(source)) return source;
    return source.ends_with(".ts") && project_.has_file(source + "x") ? source + "x" : path;
  }

  /// With any ending, or as a folder with an index.
  std::string file(std::string_view folder, std::string_view relative) {
    const std::optional<std::string> path = join_path(folder, relative);
    if (!path) return {};
    // TypeScript imports name the compiled file.
    std::string_view stem = *path;
    const std::string_view ending = extension_of(stem);
    const bool has_ending = is_one_of(ending, {".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"});
    if (has_ending && project_.has_file(*path)) return compiled_from(*path);
    if (has_ending) stem.remove_suffix(ending.size() + (stem.ends_with(".d.ts") ? 2 : 0));
    for (const std::string& base : {std::string(stem), child_of(*path, "index")}) {
      if (relative.ends_with('/') && base == stem) continue;
      for (const std::string_view next : {".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts"})
        if (std::string candidate = base + std::string(next); project_.has_file(candidate)) return candidate;
    }
    return {};
  }

  /// The same, or else the entry point of a package there.
  std::string file_or_package(std::string_view folder, std::string_view relative) {
    if (std::string found = file(folder, relative); !found.empty()) return found;
    const std::optional<std::string> path = join_path(folder, relative);
    return path ? entry(*path, settings_of(child_of(*path, "package.json")), ".") : "";
  }

  /// A package names its build output, and the project holds what that is built from.
  std::string source_of(std::string_view package, std::string_view target) {
    std::string_view rest = target.substr(target.starts_with("./") ? 2 : 0);
    if (std::string found = rest.ends_with(".d.ts") ? "" : file(package, rest); !found.empty()) return found;
    for (std::size_t slash = 0; (slash = rest.find('/')) != std::string_view::npos;) {
      rest.remove_prefix(slash + 1);
      for (const std::string_view sources : {"src/", "source/", "lib/", ""})
        if (std::string found = file(package, std::string(sources).append(rest)); !found.empty()) return found;
    }
    return file(package, target);
  }

  std::string entry(std::string_view package, std::string_view settings, std::string_view subpath) {
    for (const std::string& target : targets(settings, "exports", subpath))
      if (std::string found = source_of(package, target); !found.empty()) return found;
    return {};
  }

  std::string in_workspace() {
    const auto [name, rest] = split_package(specifier_);
    const std::string subpath = "." + std::string(rest);
    NearestFile nearest(importer_);
    for (const auto& [manifest, settings] : project_.published(package_key(name))) {
      const std::string_view package = folder_of(manifest);
      std::string found = entry(package, settings, subpath);
      if (found.empty()) found = file(package, subpath + (rest.empty() ? "/" : ""));
      if (found.empty()) found = file(package, "src/" + subpath);
      nearest.offer(found);
    }
    return nearest.location().file;
  }

  std::vector<std::string> related(std::string_view config, std::string_view setting) {
    std::vector<std::string> paths;
    for (const std::string& target : targets(settings_of(config), setting)) {
      std::optional<std::string> path = join_path(folder_of(config), target);
      const auto [name, rest] = split_package(target);
      for (const auto& package : project_.published(package_key(name))) path = join_path(folder_of(package.path), rest);
      for (const std::string_view ending : {"", ".json", "/tsconfig.json"})
        if (path && project_.has_file(*path + std::string(ending))) paths.push_back(*path + std::string(ending));
    }
    return paths;
  }

  std::optional<std::string> base_url(const std::string& config) {
    for (const std::string& own : targets(settings_of(config), "baseUrl")) return join_path(folder_of(config), own);
    for (const std::string& base : related(config, "extends"))
      if (std::optional<std::string> inherited = ++steps_ < kMaxSteps ? base_url(base) : std::nullopt) return inherited;
    return std::nullopt;
  }

  std::string through_config(const std::string& config, std::optional<std::string> base = {}) {
    if (++steps_ > kMaxSteps) return {};
    if (!base) base = base_url(config);
    for (const std::string& target : targets(settings_of(config), "paths", specifier_))
      if (std::string found = file_or_package(base.value_or(std::string(folder_of(config))), target); !found.empty())
        return found;
    for (const std::string& parent : related(config, "extends"))
      if (std::string found = through_config(parent, base); !found.empty()) return found;
    // A solution file, as Vite makes, leaves the settings to the configurations beside it.
    for (const std::string& part : related(config, "references"))
      if (std::string found = folder_of(part) == folder_of(config) ? through_config(part) : ""; !found.empty())
        return found;
    return base ? file_or_package(*base, specifier_) : "";
  }

  static constexpr int kMaxSteps = 64;  // Configurations can extend each other in a circle.

  Surroundings& project_;
  std::string_view importer_;
  std::string_view specifier_;
  int steps_ = 0;
};

Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  return {Finder(project, importer, specifier).find()};
}

/// Without semicolons, the grammar takes a call signature that starts a line with `<T>` for the type arguments of
/// the line before, and loses the whole file. This puts a semicolon into its indentation.
void separate_signatures(std::string& text) {
  char last = ';';  // Of the code before this line.
  for (const std::string_view line : lines_of(text)) {
    const std::string_view code = trim(line.substr(0, line.find("//")));
    if (code.empty() || code.starts_with('*') || code.starts_with("/*")) continue;
    const bool is_signature =
        code.starts_with('<') && !code.starts_with("< ") && !code.starts_with("<=") && !code.starts_with("<<");
    if (is_signature && code.data() > line.data() && !std::string_view(";,{([=:|&?<").contains(last))
      text[code.data() - text.data() - 1] = ';';
    last = code.ends_with("=>") ? '=' : code.back();
  }
}

}  // namespace
}  // namespace pmm::typescript

void pmm::add_typescript(Languages& languages) {
  Language language{.name = "typescript",
                    .family = "typescript",
                    .files = {".ts", ".mts", ".cts"},
                    .grammar = tree_sitter_typescript,
                    .extract = Extractor::run<typescript::Adapter>,
                    .prepare = typescript::separate_signatures,
                    .locate = typescript::locate,
                    .names = {.implicit_packages = {""}},
                    .calls = {.call_method = typescript::kCall}};
  languages.push_back(language);
  language.prepare = nullptr;
  language.files = {".tsx"};
  language.grammar = tree_sitter_tsx;
  languages.push_back(language);
  language.name = "javascript";
  language.files = {".js", ".jsx", ".mjs", ".cjs"};
  language.grammar = tree_sitter_javascript;
  languages.push_back(language);
  languages.push_back({.name = "package.json",
                       .family = "node",
                       .files = {"package.json", "tsconfig*.json", "jsconfig.json"},
                       .extract = Extractor::run<typescript::Manifest>});
}
