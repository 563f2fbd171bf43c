// Rust's description, its module tree, and the crates of a Cargo workspace.
#include <algorithm>

#include "grammars/common/conventions.hpp"
#include "grammars/languages.hpp"
#include "grammars/rust/adapter.hpp"
#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/toml.hpp"

extern "C" const TSLanguage* tree_sitter_rust();

namespace pmm::rust {
namespace {

/// Published with the path of the crate's root, or with `=` and the real name of a renamed dependency.
Key crate_key(std::string_view written) {
  std::string name(written);
  std::replace(name.begin(), name.end(), '-', '_');
  return combine(hash_of("rust crate"), hash_of(name));
}

std::string text_at(const Json& table, const char* section, const char* key) {
  const bool exists = table.contains(section) && table[section].contains(key) && table[section][key].is_string();
  return exists ? table[section][key].get<std::string>() : "";
}

class Manifest final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node /*root*/) override {
    Json cargo;
    try {
      cargo = parse_toml(source(), path());
    } catch (const Error&) {
      return;  // Cargo will say what is wrong with it.
    }
    const std::string name = cargo.contains("lib") && cargo["lib"].contains("name") ? text_at(cargo, "lib", "name")
                                                                                    : text_at(cargo, "package", "name");
    const std::string root = text_at(cargo, "lib", "path");
    if (!name.empty()) publish(crate_key(name), root.empty() ? "src/lib.rs" : root);
    for (const Json* table : {&cargo, cargo.contains("workspace") ? &cargo["workspace"] : &cargo}) {
      if (!table->contains("dependencies") || !(*table)["dependencies"].is_object()) continue;
      const Json& dependencies = (*table)["dependencies"];
      for (const auto& dependency : dependencies.items())
        if (const std::string real = text_at(dependencies, dependency.key().c_str(), "package"); !real.empty())
          publish(crate_key(dependency.key()), "=" + real);
    }
  }
};

std::string first_existing(Surroundings& project, std::string_view folder,
                           std::initializer_list<std::string> candidates) {
  for (const std::string& candidate : candidates)
    if (std::optional<std::string> path = join_path(folder, candidate); path && project.has_file(*path)) return *path;
  return {};
}

bool is_crate_root(std::string_view path) { return is_one_of(name_of(path), {"lib.rs", "main.rs"}); }

std::string parent_of(Surroundings& project, std::string_view file) {
  if (is_crate_root(file)) return {};
  const std::string_view folder = name_of(file) == "mod.rs" ? folder_of(folder_of(file)) : folder_of(file);
  const std::string parent =
      first_existing(project, folder, {"mod.rs", "../" + std::string(name_of(folder)) + ".rs", "lib.rs", "main.rs"});
  return parent == file ? "" : parent;
}

Location crate_named(Surroundings& project, std::string_view importer, std::string_view name) {
  NearestFile nearest(importer);
  const auto offer = [&](const Surroundings::Published& crate) {
    if (!crate.text.starts_with('='))
      nearest.offer(first_existing(project, folder_of(crate.path), {std::string(crate.text)}));
  };
  for (const Surroundings::Published& crate : project.published(crate_key(name))) {
    offer(crate);
    if (crate.text.starts_with('=') && is_within(importer, folder_of(crate.path)))
      std::ranges::for_each(project.published(crate_key(crate.text.substr(1))), offer);
  }
  return nearest.location();
}

/// `specifier` is `crate`, `super`, `super super`, `mod a/b` for a declared module, `path FILE` for one with a path
/// attribute, or `extern NAME`. Every crate outside the project leads to the prelude.
Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  const std::string rest(specifier.substr(specifier.find(' ') + 1));
  const std::string_view folder = folder_of(importer);
  if (specifier == "super super") return {parent_of(project, parent_of(project, importer))};
  if (specifier == "super") return {parent_of(project, importer)};
  if (specifier.starts_with("path ")) return {first_existing(project, folder, {rest})};
  if (specifier.starts_with("extern ")) return {crate_named(project, importer, rest).file, hash_of("rust")};
  if (specifier.starts_with("mod ")) {
    // A crate's root and a `mod.rs` have their modules beside them; any other file, in a folder of its name.
    const std::string below =
        is_crate_root(importer) || name_of(importer) == "mod.rs" ? rest : child_of(stem_of(importer), rest);
    return {first_existing(project, folder, {below + ".rs", below + "/mod.rs", rest + ".rs", rest + "/mod.rs"})};
  }
  std::string root(importer);
  for (std::string parent; !(parent = parent_of(project, root)).empty();) root = parent;
  return {root};
}

}  // namespace
}  // namespace pmm::rust

void pmm::add_rust(Languages& languages) {
  languages.push_back({.name = "rust",
                       .family = "rust",
                       .files = {".rs"},
                       .grammar = tree_sitter_rust,
                       .extract = Extractor::run<rust::Adapter>,
                       .locate = rust::locate,
                       .names = {.implicit_packages = {""}},
                       .members = {.forwarder = "deref", .methods_apart = true, .extensions = true},
                       .calls = {.overloads = true}});
  languages.push_back(
      {.name = "Cargo.toml", .family = "cargo", .files = {"Cargo.toml"}, .extract = Extractor::run<rust::Manifest>});
}
