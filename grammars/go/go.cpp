// Go's description and module rules.
#include "grammars/go/adapter.hpp"
#include "grammars/languages.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_go();

namespace pmm::go {
namespace {

Key modules_key() { return hash_of("go.mod"); }

Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  const auto exists = [&](const std::optional<std::string>& folder) {
    return folder && project.has_package(package_in(*folder));
  };
  if (specifier.starts_with('.'))
    return {.package = package_in(join_path(folder_of(importer), specifier).value_or("/"))};

  // The longest module path that is a prefix wins, and of equal ones the importer's own.
  std::optional<std::string> best;
  std::size_t best_rank = 0;
  const std::vector<Surroundings::Published> modules = project.published(modules_key());
  for (const auto& [manifest, module] : modules) {
    const std::string_view prefix = module == "std" ? "" : module;
    const std::string_view home = folder_of(manifest);
    const bool is_own = is_within(importer, home);
    const std::size_t rank = 2 * prefix.size() + (is_own ? 2 : 1);
    std::optional<std::string> folder =
        is_within(specifier, prefix) ? join_path(home, specifier.substr(prefix.size())) : std::nullopt;
    if (!exists(folder) && is_own) folder = join_path(home, "vendor/" + std::string(specifier));
    if (rank > best_rank && exists(folder)) best = std::move(folder), best_rank = rank;
  }
  // Without a go.mod, the project is what follows some prefix such as `example.org/owner/name`.
  for (std::size_t slash = specifier.find('/'); modules.empty() && !best && slash != std::string_view::npos;
       slash = specifier.find('/', slash + 1))
    if (const std::string rest(specifier.substr(slash + 1)); specifier.substr(0, slash).contains(".") && exists(rest))
      best = rest;
  return {.package = package_in(best.value_or(std::string(kPreludeRoot) + "/" + std::string(specifier)))};
}

class GoMod final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node /*root*/) override {
    for (const std::string_view line : lines_of(without_bom(source()))) {
      const std::string_view code = trim(line.substr(0, line.find("//")));
      const std::string_view keyword = code.substr(0, code.find_first_of(" \t"));
      if (keyword == "module") publish(modules_key(), unquoted(trim(code.substr(keyword.size()))));
    }
  }
};

}  // namespace
}  // namespace pmm::go

void pmm::add_go(Languages& languages) {
  languages.push_back({.name = "go",
                       .family = "go",
                       .files = {".go"},
                       .grammar = tree_sitter_go,
                       .extract = Extractor::run<go::Adapter>,
                       .locate = go::locate,
                       .names = {.implicit_packages = {""}},
                       .members = {.structural_interfaces = true},
                       .calls = {.types_convert = true}});
  languages.push_back({.name = "go.mod", .family = "go", .files = {"go.mod"}, .extract = Extractor::run<go::GoMod>});
}
