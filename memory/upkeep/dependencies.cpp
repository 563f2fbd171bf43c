#include "memory/upkeep/dependencies.hpp"

#include "support/error.hpp"
#include "support/json_input.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/toml.hpp"

namespace pmm {
namespace {

using Dependencies = std::map<std::string, std::string>;

constexpr const char* kRequirement = R"((?m)^\s*([A-Za-z0-9][\w.-]*)[ \t]*([^#\r\n]*))";

/// A pattern that captures a dependency's name and its terms, for the manifests that are not JSON or TOML.
const char* pattern_for(std::string_view name) {
  if (name.starts_with("requirements") && name.ends_with(".txt")) return kRequirement;
  if (name == "go.mod") return R"((?m)^(?:require)?[ \t]+(\S+[./]\S+) (v\S+)[ \t]*\r?$)";
  if (name == "Gemfile" || name == "Podfile") return R"((?m)^\s*(?:gem|pod) ['"]([^'"]+)['"],? *([^#\r\n]*))";
  if (name == "build.gradle" || name == "build.gradle.kts") return R"(['"]([\w.-]+:[\w.-]+):([^'"\s]+)['"])";
  if (name == "Package.swift") return R"re(\.package\([^"]*"([^"]+)",?\s*([^\r\n]*)\))re";
  if (name == "pom.xml") return R"((?s)<dependency>.*?<artifactId>([^<]+)</artifactId>\s*(?:<version>([^<]+))?)";
  if (name.ends_with(".csproj")) return R"re(<PackageReference Include="([^"]+)"(?: Version="([^"]+)")?)re";
  return nullptr;
}

void add_matches(std::string_view text, const Pattern& pattern, Dependencies& found) {
  for (const Pattern::Match& match : pattern.find_all(text)) found[std::string(match[1])] = trim(match[2]);
}

/// Looks for tables and lists of dependencies at any depth, as workspaces, targets and groups nest them.
void add_declared(const Json& value, bool declares, Dependencies& found) {
  static const Pattern requirement(kRequirement);
  for (const auto& entry : value.items()) {
    const Json& member = entry.value();
    if (declares && value.is_array()) {
      if (member.is_string()) add_matches(member.get_ref<const std::string&>(), requirement, found);
    } else if (declares && !member.is_array()) {
      found[entry.key()] = member.is_string() ? member.get<std::string>() : dump(member);
    } else if (member.is_structured()) {
      const std::string key = lower(entry.key());
      add_declared(member,
                   declares || key.ends_with("dependencies") ||
                       is_one_of(key, {"require", "require-dev", "dependency-groups", "libraries"}),
                   found);
    }
  }
}

bool is_structured(std::string_view name) {
  return is_one_of(name, {"package.json", "composer.json", "Cargo.toml", "pyproject.toml", "libs.versions.toml"});
}

}  // namespace

bool is_manifest(std::string_view path) {
  return is_structured(name_of(path)) || pattern_for(name_of(path)) != nullptr;
}

Dependencies dependencies_in(std::string_view path, std::string_view text) {
  Dependencies found;
  text = without_bom(text);
  if (const char* pattern = pattern_for(name_of(path))) {
    add_matches(text, Pattern(pattern, Pattern::bytes), found);
    return found;
  }
  try {
    const Json manifest = path.ends_with(".json") ? parse_json(text) : parse_toml(text, path);
    if (manifest.is_object()) add_declared(manifest, false, found);
  } catch (const Error&) {
    return {};
  }
  return found;
}

}  // namespace pmm
