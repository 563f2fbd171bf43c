// C, C++ and Objective-C: which one a header is in, and where an `#include` leads.
#include <algorithm>

#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/lexer.hpp"
#include "grammars/c_family/prepare/prepare.hpp"
#include "grammars/common/conventions.hpp"
#include "grammars/languages.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_c();
extern "C" const TSLanguage* tree_sitter_cpp();
extern "C" const TSLanguage* tree_sitter_objc();

namespace pmm::c_family {
namespace {

/// Two colons alone may be part of an `asm`.
bool has_qualified_name(std::string_view directive) {
  if (!directive.contains("::")) return false;
  Lexer lexer(directive, 1);
  for (Token before, token = lexer.next(); token.sort != Token::end; before = token, token = lexer.next())
    if (before.sort == Token::scope && token.sort == Token::word) return true;
  return false;
}

/// The first thing in the code that C does not have decides. Without any code, the macros do.
std::string_view header_dialect(Source source) {
  Lexer lexer(source.text);
  bool has_code = false;
  bool has_cpp_macro = false;
  for (Token before, token = lexer.next(), next; token.sort != Token::end; before = token, token = next) {
    next = lexer.next();
    const std::string_view text = lexer.text(token);
    if (token.sort == '@' || (token.sort == Token::directive && text.starts_with("#import"))) return "objc";
    if (token.sort == Token::scope && before.sort == Token::word && next.sort == Token::word && !token.opens_line)
      return "cpp";
    if (token.sort == Token::directive && text.starts_with("#include <") && !text.contains(".")) return "cpp";
    has_code = has_code || token.sort == ';';
    has_cpp_macro = has_cpp_macro || (!has_code && token.sort == Token::directive && has_qualified_name(text));
    if (token.sort != Token::word || !(token.opens_line || before.sort == '(')) continue;
    switch (syntax_id(text)) {
      case "class"_id:
      case "namespace"_id:
      case "using"_id:
      case "virtual"_id:
      case "constexpr"_id:
        if (next.is_any("w{~")) return "cpp";
        break;
      case "template"_id:
        if (next.sort == '<') return "cpp";
        break;
      case "public"_id:
      case "private"_id:
        if (next.sort == ':') return "cpp";
        break;
      case "const"_id:
        if (Lexer(source.text, next.stop).next().sort == '&') return "cpp";
        break;
      default: break;
    }
  }
  return has_cpp_macro && !has_code ? "cpp" : "c";
}

/// No build is run, so there is no search path. The file beside the includer comes first, as it does for a compiler,
/// and then the nearest one whose path ends like the name.
Location locate(Surroundings& project, std::string_view importer, std::string_view specifier) {
  const bool is_system = specifier.starts_with('<');
  if (specifier.size() < 3) return {};
  std::string_view wanted = specifier.substr(1, specifier.size() - 2);
  if (!is_system)
    if (const std::optional<std::string> beside = join_path(folder_of(importer), wanted);
        beside && project.has_file(*beside))
      return {*beside};
  while (wanted.starts_with("../") || wanted.starts_with("./")) wanted.remove_prefix(wanted.find('/') + 1);

  NearestFile nearest(importer);
  for (const Surroundings::Published& header : project.published(header_key(name_of(wanted)))) {
    const std::string_view path = header.path;
    if (!ends_with_path(path, wanted) || path == importer || is_prelude(path)) continue;
    // `<time.h>` is not just any file of that name.
    const std::string_view root = path.substr(0, path.size() - wanted.size());
    if (!is_system || wanted.contains("/") || root.empty() || root.ends_with("include/")) nearest.offer(path);
  }
  return nearest.location();
}

/// Each number converts to every other, and a small one best to `int`.
std::vector<Conversion> conversions() {
  const std::vector<std::string_view> numbers{
      "int",           "long",        "unsigned",    "unsigned long", "long long",      "unsigned long long",
      "double",        "float",       "long double", "short",         "unsigned short", "char",
      "unsigned char", "signed char", "bool"};
  std::vector<Conversion> all;
  for (const std::string_view number : numbers) all.push_back({number, numbers});
  std::vector<std::string_view>& from_float =
      all[std::find(numbers.begin(), numbers.end(), "float") - numbers.begin()].to;
  from_float.insert(from_float.begin(), "double");
  return all;
}

}  // namespace
}  // namespace pmm::c_family

void pmm::add_c_family(Languages& languages) {
  Language c{.name = "c",
             .family = "c",
             .files = {".c"},
             .grammar = tree_sitter_c,
             .extract = Extractor::run<c_family::Adapter>,
             .prepare = c_family::prepare_c,
             .locate = c_family::locate};
  languages.push_back(c);

  Language cpp = c;
  cpp.name = "cpp";
  cpp.files = {".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tpp", ".inl", ".tcc"};
  cpp.grammar = tree_sitter_cpp;
  cpp.prepare = c_family::prepare_cpp;
  cpp.names = {.implicit_self = true, .merged_namespaces = true, .unseen_variables = true, .included_first = true};
  cpp.members = {.extensions = true};
  cpp.calls = {.call_method = "operator()",
               .promotions = {"bool", "char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long",
                              "unsigned long", "long long", "unsigned long long", "float", "double"},
               .overloads = true,
               .templates = true,
               .hides_overloads = true,
               .argument_lookup = true,
               .converting_constructors = true,
               .conversions = c_family::conversions()};
  languages.push_back(cpp);

  Language objc = c;
  objc.name = "objc";
  objc.files = {".m", ".mm"};
  objc.grammar = tree_sitter_objc;
  objc.extract = c_family::extract_objc;
  objc.names = {.implicit_self = true};
  objc.members = {.methods_apart = true, .extensions = true, .loose_extensions = true};
  objc.calls = {.strict_labels = true, .overloads = true};
  languages.push_back(objc);

  c.files = {".h"};
  c.dialect = c_family::header_dialect;
  languages.push_back(c);
}
