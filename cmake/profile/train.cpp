// Parses the source files below the given folders, so that the compiler learns where the parser spends its time.
#include <tree_sitter/api.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

using Grammar = const TSLanguage*();
extern "C" Grammar tree_sitter_c, tree_sitter_cpp, tree_sitter_go, tree_sitter_java, tree_sitter_javascript,
    tree_sitter_python, tree_sitter_tsx, tree_sitter_typescript;

namespace {

namespace fs = std::filesystem;

// Every language weighs the same, however much text there is of it.
constexpr std::size_t kBytesPerGrammar = 600'000;
// Larger files are generated, and unlike what people write.
constexpr std::uintmax_t kLargestFile = 60'000;

std::vector<fs::path> files_below(std::span<char*> folders) {
  std::vector<fs::path> files;
  for (const char* folder : folders) {
    std::set<fs::path> sorted;  // So that two builds train alike.
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
      if (entry.is_regular_file() && entry.file_size() > 0 && entry.file_size() <= kLargestFile) sorted.insert(entry);
    files.append_range(sorted);
  }
  return files;
}

/// Returns the file's size. Like pmm, it passes a progress callback and leaves the tree unfreed.
std::size_t parse(Grammar* grammar, const fs::path& file) {
  std::ifstream stream(file);
  std::string text(std::istreambuf_iterator<char>(stream), {});
  const auto read = [](void* payload, std::uint32_t offset, TSPoint, std::uint32_t* size) {
    const std::string& whole = *static_cast<std::string*>(payload);
    *size = offset < whole.size() ? whole.size() - offset : 0;
    return *size == 0 ? "" : whole.data() + offset;
  };
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, grammar());
  ts_parser_parse_with_options(parser, nullptr, {&text, read, TSInputEncodingUTF8, nullptr},
                               {nullptr, [](TSParseState*) { return false; }});
  ts_parser_delete(parser);
  return text.size();
}

}  // namespace

int main(int argc, char** argv) {
  const std::multimap<std::string, Grammar*> grammars{
      {".c", tree_sitter_c},           {".cpp", tree_sitter_cpp},        {".go", tree_sitter_go},
      {".java", tree_sitter_java},     {".py", tree_sitter_python},      {".js", tree_sitter_javascript},
      {".ts", tree_sitter_typescript}, {".mjs", tree_sitter_typescript}, {".mjs", tree_sitter_tsx}};
  const std::vector<fs::path> files = files_below({argv + 1, argv + argc});
  for (const auto& [extension, grammar] : grammars) {
    std::vector<fs::path> samples;
    for (const fs::path& file : files)
      if (file.extension() == extension) samples.push_back(file);
    for (std::size_t bytes = 0, next = 0; !samples.empty() && bytes < kBytesPerGrammar; ++next)
      bytes += parse(grammar, samples[next % samples.size()]) + 1;
  }
}
