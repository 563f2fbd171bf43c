// The baseline for indexing speed: read and parse every source file named on standard input with
// stock tree-sitter on all cores, and keep nothing.
#include <tree_sitter/api.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <thread>
#include <vector>

using Grammar = const TSLanguage*();
extern "C" Grammar tree_sitter_c, tree_sitter_cpp, tree_sitter_go, tree_sitter_java, tree_sitter_javascript,
    tree_sitter_python, tree_sitter_rust, tree_sitter_typescript;

struct Source {
  std::string path;
  Grammar* grammar;
  std::uintmax_t size;
};

int main() {
  const std::map<std::string, Grammar*> grammars{
      {".c", tree_sitter_c},       {".h", tree_sitter_c},           {".cc", tree_sitter_cpp},
      {".cpp", tree_sitter_cpp},   {".hpp", tree_sitter_cpp},       {".go", tree_sitter_go},
      {".java", tree_sitter_java}, {".js", tree_sitter_javascript}, {".py", tree_sitter_python},
      {".rs", tree_sitter_rust},   {".ts", tree_sitter_typescript}};

  std::vector<Source> sources;
  for (std::string path; std::getline(std::cin, path, '\0');) {
    const auto grammar = grammars.find(std::filesystem::path(path).extension());
    if (grammar != grammars.end() && is_regular_file(std::filesystem::symlink_status(path)))
      sources.push_back({path, grammar->second, std::filesystem::file_size(path)});
  }
  std::sort(sources.begin(), sources.end(), [](const Source& a, const Source& b) { return a.size > b.size; });

  std::atomic<std::size_t> next{0};
  std::vector<std::thread> workers;
  for (unsigned core = 0; core < std::thread::hardware_concurrency(); ++core)
    workers.emplace_back([&] {
      TSParser* parser = ts_parser_new();
      for (std::size_t i; (i = next++) < sources.size();) {
        std::string text(sources[i].size, '\0');
        std::ifstream(sources[i].path).read(text.data(), text.size());
        ts_parser_set_language(parser, sources[i].grammar());
        ts_tree_delete(ts_parser_parse_string(parser, nullptr, text.data(), text.size()));
      }
      ts_parser_delete(parser);
    });
  for (std::thread& worker : workers) worker.join();
}
