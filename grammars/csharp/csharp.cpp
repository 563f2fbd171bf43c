// C#'s description, its conditional directives and its project files.
#include "grammars/csharp/adapter.hpp"
#include "grammars/languages.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

extern "C" const TSLanguage* tree_sitter_c_sharp();

namespace pmm::csharp {
namespace {

/// The grammar reads `#if` only around whole statements and members. So the directives go, and of branches that
/// cannot follow each other only the first stays.
void flatten_conditionals(std::string& text) {
  struct Branch {
    bool is_whole = false;  ///< It starts between two statements or members.
    bool is_dropped = false;
    std::ptrdiff_t depth = 0;
  };
  if (!text.contains("#if")) return;
  std::vector<Branch> open;
  std::size_t dropped = 0;
  std::ptrdiff_t depth = 0;
  char last = ';';
  for (const std::string_view line : lines_of(text)) {
    const std::string_view code = trim(without_bom(line.substr(0, line.find("//"))));
    const bool is_between = is_any_of(last, ";{}");
    const bool starts = code.starts_with("#if");
    const bool continues = !open.empty() && (code.starts_with("#else") || code.starts_with("#elif"));
    const bool ends = !open.empty() && code.starts_with("#endif");
    if (starts) open.push_back({is_between, false, depth});
    if (continues && !open.back().is_dropped && !(open.back().is_whole && is_between && open.back().depth == depth)) {
      open.back().is_dropped = true;
      ++dropped;
    }
    if (ends) {
      dropped -= open.back().is_dropped ? 1 : 0;
      open.pop_back();
    }
    if (starts || continues || ends || dropped > 0) {
      std::fill_n(text.begin() + (line.data() - text.data()), line.size(), ' ');
    } else if (!code.empty() && !code.starts_with('#')) {
      depth += std::count(code.begin(), code.end(), '{') - std::count(code.begin(), code.end(), '}');
      last = code.back();
    }
  }
}

/// A project file, read for the namespaces that it imports into all its source files.
class ProjectFile final : public Extractor {
 public:
  using Extractor::Extractor;

 private:
  void visit_file(Node /*root*/) override {
    constexpr std::string_view kOpening = R"(<Using Include=")";
    const DefId holder = define({.kind = Kind::function});
    for (std::size_t at = source().find(kOpening); at != std::string_view::npos; at = source().find(kOpening, at)) {
      at += kOpening.size();
      ExprId target = package("");
      for (const std::string_view part : split(source().substr(at, source().find('"', at) - at), '.'))
        target = member(target, part, Space::type);
      add_base(holder, target);
    }
    if (defined(holder).bases != ListId::empty) alias(holder, kGlobalImportsKey);
  }
};

std::vector<Conversion> conversions() {
  return {{"byte", {"short", "ushort", "int", "uint", "long", "ulong", "float", "double", "decimal"}},
          {"short", {"int", "long", "float", "double", "decimal"}},
          {"ushort", {"int", "uint", "long", "ulong", "float", "double", "decimal"}},
          {"char", {"ushort", "int", "uint", "long", "ulong", "float", "double", "decimal"}},
          {"int", {"long", "float", "double", "decimal", "uint", "ulong", "short", "byte"}},
          {"uint", {"long", "ulong", "float", "double", "decimal"}},
          {"long", {"float", "double", "decimal"}},
          {"ulong", {"float", "double", "decimal"}},
          {"float", {"double"}},
          {"double", {}},
          {"decimal", {}},
          {"bool", {}},
          {"String", {"ReadOnlySpan"}, true},
          {"Span", {"ReadOnlySpan"}, true},
          {kArray, {"Span", "ReadOnlySpan"}, true}};
}

}  // namespace
}  // namespace pmm::csharp

void pmm::add_csharp(Languages& languages) {
  languages.push_back({.name = "csharp",
                       .family = "csharp",
                       .files = {".cs"},
                       .grammar = tree_sitter_c_sharp,
                       .extract = Extractor::run<csharp::Adapter>,
                       .prepare = csharp::flatten_conditionals,
                       .names = {.implicit_packages = {"System", "System.Collections.Generic", "System.IO",
                                                       "System.Linq", "System.Threading.Tasks"},
                                 .implicit_self = true,
                                 .global_imports = true},
                       .members = {.root_type = "Object"},
                       .calls = {.promotions = {"byte", "short", "char", "int", "uint", "long", "ulong", "float",
                                                "double", "decimal", "String"},
                                 .overloads = true,
                                 .strict_generics = true,
                                 .conversions = csharp::conversions()}});
  languages.push_back({.name = "csproj",
                       .family = "csharp",
                       .files = {"*.csproj", "Directory.Build.props"},
                       .extract = Extractor::run<csharp::ProjectFile>});
}
