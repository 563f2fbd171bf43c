#include "query/map/map.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "grammars/source.hpp"
#include "query/lookup.hpp"
#include "query/map/stack.hpp"
#include "query/purpose.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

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

/// The product's first, then those that are named like a program, then the shallowest.
void sort_entry_files(const Graph& graph, std::vector<FileId>& files) {
  std::vector<std::tuple<Purpose, bool, std::ptrdiff_t, std::string_view, FileId>> order;
  for (const FileId file : files) {
    const std::string_view path = graph.path(file);
    const bool named_so =
        is_one_of(lower(stem_of(path)), {"main", "__main__", "cli", "app", "manage", "server", "program"});
    order.emplace_back(purpose_of(path), !named_so, std::ranges::count(path, '/'), path, file);
  }
  std::ranges::sort(order);
  std::ranges::transform(order, files.begin(), [](const auto& entry) { return std::get<FileId>(entry); });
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
  std::ranges::stable_sort(map.languages, std::greater(), &Share::lines);
  for (const Share& language : map.languages) map.stack.push_back(language.name);
  map.stack.append_range(tools_and_frameworks(project, request.folder));

  sort_entry_files(graph, map.entry_files);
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
  std::ranges::stable_sort(map.definitions, {}, [&](const RankedSymbol& one) { return graph.line(one.id); });
  // The fields that a method assigns are part of its body.
  std::uint32_t body_end = 0;
  std::erase_if(map.definitions, [&](const RankedSymbol& definition) {
    const Symbol& symbol = graph.symbol(definition.id);
    if (is_callable(symbol.kind)) body_end = symbol.end_line;
    return symbol.kind == Kind::field && symbol.line <= body_end;
  });
  return map;
}

SymbolId entry_of(const Graph& graph, FileId file) {
  for (const SymbolId id : symbols_of(graph, file))
    if (graph.symbol(id).is(Symbol::entry)) return id;
  return {file, 0};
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
  std::ranges::stable_sort(traffic, std::greater(), &Traffic::count);
  return traffic;
}

}  // namespace pmm
