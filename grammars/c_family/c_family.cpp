// C, C++ and Objective-C: which one a header is in, and where an `#include` leads.
#include <algorithm>

#include "grammars/c_family/adapter.hpp"
#include "grammars/c_family/lexer.hpp"
#include "grammars/c_family/prepare/prepare.hpp"
#include "grammars/languages.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_c();
extern "C" const TSLanguage* tree_sitter_cpp();
extern "C" const TSLanguage* tree_sitter_objc();

namespace pmm {
namespace {

using c_family::Token;

/// The first thing in the code that C does not have decides.
std::string_view header_dialect(Source source) {
  c_family::Lexer lexer(source.text);
  for (Token before, token = lexer.next(), next; token.sort != Token::end; before = token, token = next) {
    next = lexer.next();
    const std::string_view text = lexer.text(token);
    if (token.sort == '@' || (token.sort == Token::directive && text.starts_with("#import"))) return "objc";
    if (token.sort == Token::scope && before.sort == Token::word && next.sort == Token::word && !token.opens_line)
      return "cpp";
    if (token.sort == Token::directive && text.starts_with("#include <") && !contains(text, ".")) return "cpp";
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
        if (c_family::Lexer(source.text, next.stop).next().sort == '&') return "cpp";
        break;
      default: break;
    }
  }
  return "c";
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

  std::string_view best;
  std::pair<std::ptrdiff_t, std::ptrdiff_t> best_rank;
  for (const Surroundings::Published& header : project.published(c_family::header_key(name_of(wanted)))) {
    const std::string_view path = header.path;
    if (!path.ends_with(wanted) || path == importer || is_prelude(path)) continue;
    const std::string_view root = path.substr(0, path.size() - wanted.size());
    if (!root.empty() && !root.ends_with('/')) continue;
    // `<time.h>` is not just any file of that name.
    if (is_system && !contains(wanted, "/") && !root.empty() && !root.ends_with("include/")) continue;
    const auto differs = std::mismatch(root.begin(), root.end(), importer.begin(), importer.end()).first;
    const std::pair rank(std::count(root.begin(), differs, '/'), -std::count(root.begin(), root.end(), '/'));
    if (best.empty() || rank > best_rank) best = path, best_rank = rank;
  }
  return {std::string(best)};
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

void add_c_family(Languages& languages) {
  Language c{.name = "c",
             .family = "c",
             .files = {".c"},
             .grammar = tree_sitter_c,
             .extract = Extractor::run<c_family::Adapter>,
             .prepare = c_family::prepare_c,
             .locate = locate};
  languages.push_back(c);

  Language cpp = c;
  cpp.name = "cpp";
  cpp.files = {".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tpp", ".inl", ".tcc"};
  cpp.grammar = tree_sitter_cpp;
  cpp.prepare = c_family::prepare_cpp;
  cpp.implicit_self = cpp.extensions = cpp.overloads = cpp.argument_lookup = cpp.converting_constructors = true;
  cpp.templates = true;
  cpp.call_method = "operator()";
  cpp.conversions = conversions();
  cpp.promotions = {"bool",     "char", "unsigned char", "short",     "unsigned short",     "int",
                    "unsigned", "long", "unsigned long", "long long", "unsigned long long", "float",
                    "double"};
  languages.push_back(cpp);

  Language objc = c;
  objc.name = "objc";
  objc.files = {".m", ".mm"};
  objc.grammar = tree_sitter_objc;
  objc.extract = c_family::extract_objc;
  objc.implicit_self = objc.methods_apart = objc.extensions = objc.loose_extensions = objc.overloads =
      objc.strict_labels = true;
  languages.push_back(objc);

  c.files = {".h"};
  c.dialect = header_dialect;
  languages.push_back(c);
}

}  // namespace pmm
