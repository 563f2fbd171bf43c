#include "query/purpose.hpp"

#include <algorithm>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

Purpose folder_purpose(std::string_view name, bool at_top) {
  const std::string folder = lower(name);
  if (is_one_of(folder,
                {"vendor", "vendors", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty",
                 "node_modules", "site-packages", "pods", "carthage", "generated", "__generated__"}) ||
      (at_top && is_one_of(folder, {"deps", "external", "extern", "dist"})))
    return Purpose::foreign;
  if (is_one_of(folder, {"test", "tests", "__tests__", "__mocks__", "testdata", "testutil", "selftests", "e2e"}) ||
      ends_with_any(name, {"Test", "Tests", "-tests", "_tests"}) || folder.starts_with("test-") ||
      folder.starts_with("test_") || (at_top && is_one_of(folder, {"spec", "specs", "testing"})))
    return Purpose::test;
  // A Java package is often called `example`, so the singular counts only at the top.
  if (is_one_of(folder, {"examples", "benches", "benchmarks", "docs", "migrations"}) ||
      (at_top && is_one_of(folder, {"example", "samples", "demo", "demos", "bench", "doc", "scripts"})))
    return Purpose::auxiliary;
  return Purpose::product;
}

Purpose name_purpose(std::string_view path) {
  const std::string_view stem = stem_of(path);
  if (ends_with_any(stem, {".min", ".pb", "_pb2", "_pb2_grpc", ".generated", "_generated", ".g", ".Designer"}))
    return Purpose::foreign;
  return stem == "conftest" || is_named_as_test(path) ? Purpose::test : Purpose::product;
}

bool is_below_any(std::string_view path, std::initializer_list<std::string_view> names) {
  const std::vector<std::string_view> folders = split(folder_of(path), '/');
  return std::any_of(folders.begin(), folders.end(), [&](std::string_view folder) { return is_one_of(folder, names); });
}

}  // namespace

Purpose purpose_of(std::string_view path) {
  Purpose purpose = name_purpose(path);
  for (std::size_t start = 0, end = 0; (end = path.find('/', start)) != std::string_view::npos; start = end + 1)
    purpose = std::max(purpose, folder_purpose(path.substr(start, end - start), start == 0));
  return purpose;
}

bool is_named_as_test(std::string_view path) {
  const std::string_view stem = stem_of(path);
  if (extension_of(path) == ".go") return stem.ends_with("_test");
  return stem.starts_with("test_") || stem == "tests" ||
         ends_with_any(stem, {"_test", "_tests", "_unittest", "_spec", ".test", ".spec", "Test", "Tests"});
}

bool is_documentation(std::string_view path) {
  if (purpose_of(std::string(folder_of(path)) + "/") == Purpose::test ||
      is_below_any(path, {"templates", "fixtures", "resources"}))
    return false;
  const std::string extension = lower(extension_of(path));
  return is_one_of(extension, {".md", ".markdown", ".rst", ".adoc"}) ||
         (is_one_of(extension, {"", ".txt"}) &&
          is_one_of(stem_of(path), {"LICENSE", "LICENCE", "COPYING", "NOTICE", "AUTHORS", "README", "CHANGELOG"})) ||
         (is_one_of(extension, {".txt", ".png", ".jpg", ".gif", ".svg"}) && is_below_any(path, {"doc", "docs"}));
}

bool is_loaded_by_path(std::string_view path) {
  return ends_with_any(stem_of(path), {".config", ".setup", ".gradle", "setupTests"}) ||
         is_one_of(name_of(path), {"setup.py", "settings.py", "build.rs", "Package.swift"}) ||
         is_below_any(path, {"testdata", "fixtures", "__fixtures__", "__mocks__", "migrations"});
}

}  // namespace pmm
