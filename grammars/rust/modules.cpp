#include "grammars/rust/modules.hpp"

#include <algorithm>

#include "engine/extractor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/toml.hpp"

namespace pmm::rust {
namespace {

/// Published with the path of the crate's root, or with `=` and the real name of a renamed dependency.
Key crate_key(std::string name) {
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

std::string crate_named(Surroundings& project, std::string_view importer, std::string_view name,
                        bool follows_renames = true) {
  std::string best;
  const auto closeness = [&](std::string_view path) {
    return std::mismatch(path.begin(), path.end(), importer.begin(), importer.end()).first - path.begin();
  };
  for (const auto& [manifest, root] : project.published(crate_key(std::string(name)))) {
    const bool is_rename = root.starts_with('=');
    if (is_rename && !(follows_renames && is_within(importer, folder_of(manifest)))) continue;
    std::string found = is_rename ? crate_named(project, importer, root.substr(1), false)
                                  : first_existing(project, folder_of(manifest), {std::string(root)});
    if (best.empty() || closeness(found) > closeness(best)) best = std::move(found);
  }
  return best;
}

}  // namespace

Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  const std::string rest(specifier.substr(specifier.find(' ') + 1));
  const std::string_view folder = folder_of(importer);
  if (specifier == "super super") return {parent_of(project, parent_of(project, importer))};
  if (specifier == "super") return {parent_of(project, importer)};
  if (specifier.starts_with("path ")) return {first_existing(project, folder, {rest})};
  if (specifier.starts_with("extern ")) return {crate_named(project, importer, rest), hash_of("rust")};
  if (specifier.starts_with("mod ")) {
    // A crate's root and a `mod.rs` have their modules beside them; any other file, in a folder of its name.
    const std::string_view file = name_of(importer);
    const std::string below =
        is_crate_root(file) || file == "mod.rs" ? rest : std::string(file.substr(0, file.size() - 3)) + "/" + rest;
    return {first_existing(project, folder, {below + ".rs", below + "/mod.rs", rest + ".rs", rest + "/mod.rs"})};
  }
  std::string root(importer);
  for (std::string parent; !(parent = parent_of(project, root)).empty();) root = parent;
  return {root};
}

Extraction extract_manifest(const Language& language, Source source, const Syntax* syntax) {
  return Extractor::run<Manifest>(language, source, syntax);
}

}  // namespace pmm::rust
