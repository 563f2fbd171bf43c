#include "query/purpose.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace pmm {
namespace {

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::any_of(endings.begin(), endings.end(), [&](std::string_view ending) { return text.ends_with(ending); });
}

Purpose folder_purpose(std::string_view folder, bool at_top) {
  if (is_one_of(folder, {"vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty",
                         "node_modules", "site-packages", "Pods", "Carthage", "generated", "__generated__"}) ||
      (at_top && is_one_of(folder, {"deps", "external", "extern", "dist"})))
    return Purpose::foreign;
  if (is_one_of(folder, {"test", "tests", "__tests__", "__mocks__", "testdata", "testutil", "selftests", "e2e"}) ||
      ends_with_any(folder, {"Test", "Tests"}) || (at_top && is_one_of(folder, {"spec", "specs", "testing"})))
    return Purpose::test;
  // A Java package is often called `example`, so the singular counts only at the top.
  if (is_one_of(folder, {"examples", "Examples", "benches", "benchmarks", "docs", "migrations"}) ||
      (at_top && is_one_of(folder, {"example", "Example", "samples", "demo", "demos", "bench", "doc", "scripts"})))
    return Purpose::auxiliary;
  return Purpose::product;
}

Purpose name_purpose(std::string_view name) {
  const std::string_view stem = name.substr(0, name.size() - extension_of(name).size());
  if (ends_with_any(stem, {".min", ".pb", "_pb2", "_pb2_grpc", ".generated", "_generated", ".g", ".Designer"}))
    return Purpose::foreign;
  if (stem.starts_with("test_") || is_one_of(stem, {"tests", "conftest"}) ||
      ends_with_any(stem, {"_test", "_tests", "_unittest", "_spec", ".test", ".spec", "Test", "Tests"}))
    return Purpose::test;
  return Purpose::product;
}

}  // namespace

Purpose purpose_of(std::string_view path) {
  Purpose purpose = name_purpose(name_of(path));
  for (std::size_t start = 0, end = 0; (end = path.find('/', start)) != std::string_view::npos; start = end + 1)
    purpose = std::max(purpose, folder_purpose(path.substr(start, end - start), start == 0));
  return purpose;
}

}  // namespace pmm
