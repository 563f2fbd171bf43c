#include "query/map.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "grammars/source.hpp"
#include "query/lookup.hpp"
#include "query/purpose.hpp"
#include "query/sources.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

struct Manifest {
  std::string_view name;
  std::string_view tool;
  std::string_view frameworks;  ///< Worth naming if the manifest does.
};

constexpr std::string_view kPythonFrameworks = "django flask fastapi sqlalchemy pydantic celery torch numpy pytest";
constexpr std::string_view kJvmFrameworks = "spring-boot android compose ktor quarkus hibernate junit";
constexpr std::array<Manifest, 18> kManifests{{
    {"pyproject.toml", "pyproject", kPythonFrameworks},
    {"setup.py", "setuptools", kPythonFrameworks},
    {"requirements.txt", "pip", kPythonFrameworks},
    {"package.json", "npm",
     "react react-native next vue svelte @angular/core express fastify @nestjs/core electron vite jest vitest mocha"},
    {"go.mod", "Go modules", "gin echo fiber chi grpc gorm cobra testify"},
    {"Cargo.toml", "Cargo", "tokio axum actix-web tauri sqlx clap"},
    {"pom.xml", "Maven", kJvmFrameworks},
    {"build.gradle", "Gradle", kJvmFrameworks},
    {"build.gradle.kts", "Gradle", kJvmFrameworks},
    {"Package.swift", "SwiftPM", "vapor"},
    {"Podfile", "CocoaPods", ""},
    {"project.pbxproj", "Xcode", ""},
    {"Gemfile", "Bundler", "rails sinatra rspec"},
    {"composer.json", "Composer", "laravel/framework symfony/framework-bundle phpunit/phpunit"},
    {"CMakeLists.txt", "CMake", ""},
    {"meson.build", "Meson", ""},
    {"Makefile", "Make", ""},
    {"Dockerfile", "Docker", ""},
}};

void add_stack(Project& project, std::string_view folder, std::vector<std::string>& stack) {
  constexpr std::ptrdiff_t kManifestDepth = 2;
  const auto add = [&](std::string_view name) {
    if (std::count(stack.begin(), stack.end(), name) == 0) stack.emplace_back(name);
  };
  for (const TreeFile& file : folder.empty() ? project.tree().files() : project.tree().below(folder)) {
    const std::string_view path = file.path.substr(folder.empty() ? 0 : folder.size() + 1);
    if (file.excluded || std::count(path.begin(), path.end(), '/') > kManifestDepth) continue;
    const auto* manifest = std::find_if(kManifests.begin(), kManifests.end(),
                                        [name = name_of(path)](const Manifest& known) { return known.name == name; });
    if (manifest == kManifests.end() || purpose_of(path) != Purpose::product) continue;
    add(manifest->tool);
    const std::string text = manifest->frameworks.empty() ? "" : lower(project.read(file.path).value_or(""));
    for (const std::string_view framework : split(manifest->frameworks, ' '))
      if (path.ends_with(".json") ? contains(text, fmt::format("\"{}\":", framework)) : has_word(text, framework))
        add(framework);
  }
}

/// The subfolders of `prefix`, and the files directly in it.
std::vector<Share> divide(const Graph& graph, std::span<const FileId> files, std::string_view prefix) {
  std::vector<Share> parts{{.name = std::string(prefix) + "*"}};
  for (const FileId file : files) {
    const std::string_view path = graph.path(file);
    const std::string_view folder = path.substr(0, path.find('/', prefix.size()) + 1);
    if (!folder.empty() && parts.back().name != folder) parts.push_back({.name = std::string(folder)});
    Share& part = folder.empty() ? parts.front() : parts.back();
    ++part.files;
    part.lines += graph.file(file).lines;
    part.members.push_back(file);
  }
  if (parts.front().files == 0) parts.erase(parts.begin());
  return parts;
}

/// Opens each folder that holds too much of the product to say anything about it.
std::vector<Share> dense_folders(const Graph& graph, std::span<const FileId> files, const std::string& folder) {
  const std::string prefix = folder.empty() ? "" : folder + "/";
  const auto purpose = [&](const Share& share) {
    return purpose_of(std::string_view(share.name).substr(prefix.size()));
  };
  std::vector<Share> open = divide(graph, files, prefix);
  std::uint64_t product_lines = 0;
  for (const Share& share : open) product_lines += purpose(share) == Purpose::product ? share.lines : 0;

  std::vector<Share> folders;
  while (!open.empty()) {
    Share share = std::move(open.back());
    open.pop_back();
    std::vector<Share> parts;
    if (share.name.ends_with('/') && purpose(share) == Purpose::product && share.lines > product_lines / 4)
      parts = divide(graph, share.members, share.name);
    if (parts.empty() || (parts.size() == 1 && parts[0].name.ends_with('*'))) {
      folders.push_back(std::move(share));
    } else {
      std::move(parts.begin(), parts.end(), std::back_inserter(open));
    }
  }
  std::sort(folders.begin(), folders.end(), [&](const Share& a, const Share& b) {
    return std::tuple(purpose(a), b.lines, std::string_view(a.name)) <
           std::tuple(purpose(b), a.lines, std::string_view(b.name));
  });
  return folders;
}

auto entry_order(std::string_view path) {
  const bool named_so =
      is_one_of(lower(stem_of(path)), {"main", "__main__", "cli", "app", "manage", "server", "program"});
  return std::tuple(purpose_of(path), !named_so, std::count(path.begin(), path.end(), '/'), path);
}

}  // namespace

Map map_of(Project& project, const MapRequest& request) {
  const Graph& graph = project.graph();
  const std::span<const FileId> files = files_below(graph, request.folder);
  Map map{.project = project.root().filename().string(), .files = static_cast<std::uint32_t>(files.size())};
  std::map<std::string_view, Share> languages;
  for (const FileId id : files) {
    const SourceFile& file = graph.file(id);
    map.lines += file.lines;
    Share& language = languages[language_of(file.path)];
    ++language.files;
    language.lines += file.lines;
    if (!file.is(SourceFile::has_entry) && !file.is(SourceFile::has_routes)) continue;
    if (purpose_of(file.path.substr(request.folder.size())) >= Purpose::test) continue;
    if (file.is(SourceFile::has_entry)) map.entry_files.push_back(id);
    if (file.is(SourceFile::has_routes)) map.route_files.push_back(id);
  }
  for (auto& [name, language] : languages) map.languages.push_back({std::string(name), language.files, language.lines});
  std::stable_sort(map.languages.begin(), map.languages.end(),
                   [](const Share& a, const Share& b) { return a.lines > b.lines; });
  for (const Share& language : map.languages) map.stack.push_back(language.name);
  add_stack(project, request.folder, map.stack);

  std::vector<decltype(entry_order(""))> entries;
  for (const FileId file : map.entry_files) entries.push_back(entry_order(graph.path(file)));
  std::sort(entries.begin(), entries.end());
  for (std::size_t index = 0; index < entries.size(); ++index)
    map.entry_files[index] = graph.find_file(std::get<std::string_view>(entries[index])).value();
  map.folders = dense_folders(graph, files, request.folder);
  map.definitions = key_definitions(project, request);
  return map;
}

Map map_of(Project& project, FileId file) {
  const Graph& graph = project.graph();
  const SourceFile& source = graph.file(file);
  Map map{.project = project.root().filename().string(), .files = 1, .lines = source.lines};
  map.stack.emplace_back(language_of(source.path));
  if (source.is(SourceFile::has_entry)) map.entry_files.push_back(file);
  map.route_files.push_back(file);
  for (const SymbolId id : symbols_of(graph, file))
    if (!graph.symbol(id).is(Symbol::local) || graph.symbol(id).is(Symbol::test)) map.definitions.push_back({id, 1});
  std::stable_sort(map.definitions.begin(), map.definitions.end(), [&](const RankedSymbol& a, const RankedSymbol& b) {
    return graph.symbol(a.id).line < graph.symbol(b.id).line;
  });
  // The fields that a method assigns are part of its body.
  std::uint32_t body_end = 0;
  std::erase_if(map.definitions, [&](const RankedSymbol& definition) {
    const Symbol& symbol = graph.symbol(definition.id);
    if (is_callable(symbol.kind)) body_end = symbol.end_line;
    return symbol.kind == Kind::field && symbol.line <= body_end;
  });
  return map;
}

std::vector<Traffic> traffic_between(const Graph& graph, const std::vector<Share>& folders) {
  constexpr std::uint32_t kOutside = UINT32_MAX;
  std::vector<std::uint32_t> place(graph.file_limit(), kOutside);
  for (std::uint32_t index = 0; index < folders.size(); ++index)
    for (const FileId file : folders[index].members) place[file] = index;
  std::vector<Traffic> traffic;
  for (std::uint32_t from = 0; from < folders.size(); ++from) {
    std::map<std::uint32_t, std::uint32_t> counts;
    for (const FileId file : folders[from].members)
      for (const Usage& usage : graph.usages(file)) counts[place[usage.symbol.file]] += usage.count;
    for (const auto& [to, count] : counts)
      if (to != from && to != kOutside) traffic.push_back({from, to, count});
  }
  std::stable_sort(traffic.begin(), traffic.end(),
                   [](const Traffic& a, const Traffic& b) { return a.count > b.count; });
  return traffic;
}

}  // namespace pmm
