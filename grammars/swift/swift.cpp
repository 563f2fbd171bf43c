// Swift, in one family with C and Objective-C so that they call each other.
#include "grammars/languages.hpp"
#include "grammars/swift/adapter.hpp"

extern "C" const TSLanguage* tree_sitter_swift();

namespace pmm {
namespace {

constexpr std::string_view kFamily = "c";

Location locate(Surroundings& project, std::string_view /*importer*/, std::string_view module) {
  const Language family{.family = kFamily};
  return {.package = family.package(project.has_package(swift::module_key(module)) ? "" : module)};
}

}  // namespace

void add_swift(Languages& languages) {
  languages.push_back({.name = "swift",
                       .family = kFamily,
                       .files = {".swift"},
                       .grammar = tree_sitter_swift,
                       .extract = Extractor::run<swift::Adapter>,
                       .locate = locate,
                       .implicit_packages = {"", "Swift"},
                       .implicit_self = true,
                       .call_method = "callAsFunction",
                       .extensions = true,
                       .loose_extensions = true,
                       .overloads = true,
                       .strict_labels = true,
                       .trailing_lambdas = true,
                       // A literal takes the type that is wanted.
                       .conversions = {{"Int",
                                        {"Double", "CGFloat", "TimeInterval", "Float", "UInt", "Int64", "Int32",
                                         "UInt64", "UInt32", "UInt8"}},
                                       {"Bool", {}}}});
}

}  // namespace pmm
