#include "query/map/stack.hpp"

#include <algorithm>

#include "query/purpose.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pmm {
namespace {

constexpr std::ptrdiff_t kManifestDepth = 2;

struct Manifest {
  std::string_view name;
  std::string_view tool;
  std::string_view frameworks;  ///< Worth naming if the manifest does.
};

constexpr std::string_view kPythonFrameworks = "django flask fastapi sqlalchemy pydantic celery torch numpy pytest";
constexpr std::string_view kJvmFrameworks = "spring-boot android compose ktor quarkus hibernate junit";
constexpr Manifest kManifests[] = {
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
};

}  // namespace

std::vector<std::string> tools_and_frameworks(Project& project, std::string_view folder) {
  std::vector<std::string> stack;
  const auto add = [&](std::string_view name) {
    if (!std::ranges::contains(stack, name)) stack.emplace_back(name);
  };
  for (const TreeFile& file : project.tree().below(folder)) {
    const std::string_view path = relative_to(folder, file.path);
    if (file.excluded || std::ranges::count(path, '/') > kManifestDepth) continue;
    const Manifest* manifest = std::ranges::find(kManifests, name_of(path), &Manifest::name);
    if (manifest == std::end(kManifests) || purpose_of(path) != Purpose::product) continue;
    add(manifest->tool);
    const std::string text = manifest->frameworks.empty() ? "" : lower(project.read(file.path).value_or(""));
    for (const std::string_view framework : split(manifest->frameworks, ' '))
      if (path.ends_with(".json") ? text.contains(formatted("\"{}\":", framework)) : has_word(text, framework))
        add(framework);
  }
  return stack;
}

}  // namespace pmm
