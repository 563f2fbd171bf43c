// Swift, in one family with C and Objective-C so that they call each other.
#include "grammars/languages.hpp"
#include "grammars/swift/adapter.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_swift();

namespace pmm::swift {
namespace {

constexpr std::string_view kFamily = "c";

/// Blanks what the grammar cannot read everywhere, and what makes no difference to calls.
void prepare(std::string& text) {
  const auto each = [&](std::string_view word, const auto& length_to_blank) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; at += word.size()) {
      if (at > 0 && !is_any_of(text[at - 1], " \t\n(!")) continue;
      const std::size_t length = length_to_blank(at);
      text.replace(at, length, length, ' ');
    }
  };
  // The grammar also fails on a composition of protocols that goes on in a new line.
  for (const std::string_view opening : {"#if ", "#else", "#endif", "& "})
    each(opening, [&](std::size_t at) {
      const std::size_t before = at == 0 ? std::string::npos : text.find_last_not_of(" \t", at - 1);
      const bool opens_line = before == std::string::npos || text[before] == '\n';
      if (!opens_line) return std::size_t{0};
      const std::size_t length = std::min(text.find_first_of("\n/", at), text.size()) - at;
      return opening == "& " &&
                     std::string_view(text).substr(at, length).find_first_of("(){}") != std::string_view::npos
                 ? 0
                 : length;
    });
  for (const std::string_view word : {"await ", "nonisolated(unsafe)", "nonisolated(nonsending)", "#_"})
    each(word, [&](std::size_t) { return word.size(); });
  each("throws(", [&](std::size_t at) {
    constexpr std::size_t kMaxBytes = 100;
    const std::string_view rest = std::string_view(text).substr(at, kMaxBytes);
    return rest.substr(0, rest.find('\n')).find(')') + 1;
  });
}

Location locate(Surroundings& project, std::string_view /*importer*/, std::string_view module) {
  const Language family{.family = kFamily};
  return {.package = family.package(project.has_package(module_key(module)) ? "" : module)};
}

/// A literal takes the type that is wanted.
std::vector<Conversion> conversions() {
  return {
      {"Int", {"Double", "CGFloat", "TimeInterval", "Float", "UInt", "Int64", "Int32", "UInt64", "UInt32", "UInt8"}},
      {"Bool", {}}};
}

}  // namespace
}  // namespace pmm::swift

void pmm::add_swift(Languages& languages) {
  languages.push_back(
      {.name = "swift",
       .family = swift::kFamily,
       .files = {".swift"},
       .grammar = tree_sitter_swift,
       .extract = Extractor::run<swift::Adapter>,
       .prepare = swift::prepare,
       .locate = swift::locate,
       .names = {.implicit_packages = {"", "Swift"}, .implicit_self = true, .shares_only_classes = true},
       .members = {.root_type = "Any", .extensions = true, .loose_extensions = true},
       .calls = {.call_method = "callAsFunction",
                 .strict_labels = true,
                 .trailing_lambdas = true,
                 .overloads = true,
                 .conversions = swift::conversions()}});
}
