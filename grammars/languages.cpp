#include "grammars/languages.hpp"

#include <unordered_map>

#include "support/embedded.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::string_view kPreludeFolder = "grammars/preludes/";
// It keeps compilers and linters from taking a prelude for pmm's own code.
constexpr std::string_view kPreludeEnding = ".stub";

bool matches(std::string_view pattern, std::string_view name) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  return name.size() + 1 >= pattern.size() && name.starts_with(pattern.substr(0, star)) &&
         name.ends_with(pattern.substr(star + 1));
}

}  // namespace

const Languages& all_languages() {
  static const Languages all = [] {
    Languages languages;
    for (const auto add : {add_python, add_typescript, add_go, add_java, add_kotlin, add_csharp, add_c_family,
                           add_swift, add_rust, add_ruby, add_php, add_bash})
      add(languages);
    return languages;
  }();
  return all;
}

const Language* language_for(std::string_view path) {
  struct Table {
    std::unordered_map<std::string_view, const Language*> endings;
    std::vector<std::pair<std::string_view, const Language*>> names;
  };
  static const Table table = [] {
    Table made;
    for (const Language& language : all_languages())
      for (const std::string_view pattern : language.files) {
        if (pattern.starts_with('.')) {
          made.endings.emplace(pattern, &language);
        } else {
          made.names.emplace_back(pattern, &language);
        }
      }
    return made;
  }();
  if (const auto found = table.endings.find(lower(extension_of(path))); found != table.endings.end())
    return found->second;
  const std::string_view name = name_of(path);
  for (const auto& [pattern, language] : table.names)
    if (matches(pattern, name)) return language;
  return nullptr;
}

bool is_indexed(std::string_view path) { return language_for(path) != nullptr; }

std::vector<Source> preludes_of(std::string_view family) {
  std::vector<Source> preludes;
  for (const auto& [path, content] : embedded_files()) {
    if (!path.starts_with(kPreludeFolder) || !is_within(path.substr(kPreludeFolder.size()), family)) continue;
    const std::string_view rooted = path.substr(kPreludeFolder.size() - 1);
    preludes.push_back({rooted.substr(0, rooted.size() - kPreludeEnding.size()), content});
  }
  return preludes;
}

std::string_view language_of(std::string_view path) {
  const Language* language = language_for(path);
  return language != nullptr && language->grammar != nullptr ? language->name : "";
}

}  // namespace pmm
