#include "grammars/common/conventions.hpp"

#include <algorithm>

#include "support/ascii.hpp"
#include "support/paths.hpp"

namespace pmm {
namespace {

char to_upper(char letter) { return is_lower(letter) ? static_cast<char>(letter - 'a' + 'A') : letter; }

}  // namespace

bool is_capitalised(std::string_view name) {
  const std::size_t first = name.find_first_not_of('_');
  return first != std::string_view::npos && is_upper(name[first]);
}

std::string capitalised(std::string_view name) {
  std::string text(name);
  if (!text.empty()) text[0] = to_upper(text[0]);
  return text;
}

std::string_view http_method(std::string_view name) {
  const auto spells = [&](std::string_view method) { return std::ranges::equal(name, method, {}, to_upper); };
  for (const std::string_view method : {"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "ANY"})
    if (spells(method)) return method;
  return spells("ALL") ? "ANY" : "";
}

std::string join_route(std::string_view prefix, std::string_view path) {
  std::string route;
  for (const std::string_view part : {prefix, path}) {
    if (part.empty()) continue;
    if (route.ends_with('/')) route.pop_back();
    route.append(part.starts_with('/') ? "" : "/").append(part);
  }
  return route.empty() ? "/" : route;
}

void NearestFile::offer(std::string_view path) {
  const std::pair rank(shared_folders(importer_, path), -std::ranges::count(path, '/'));
  if (path.empty() || (!best_.empty() && rank <= rank_)) return;
  best_ = path;
  rank_ = rank;
}

}  // namespace pmm
