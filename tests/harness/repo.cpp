#include "harness/repo.hpp"

#include <unistd.h>

#include <cstring>
#include <fstream>

namespace pmm::test {

Repo::Repo(std::string_view files, Git git) {
  std::string pattern = fs::temp_directory_path() / "pmm-test-XXXXXX";
  REQUIRE(::mkdtemp(pattern.data()) != nullptr);
  scratch_ = fs::canonical(pattern);
  root_ = scratch_ / "project";
  fs::create_directories(root_);
  write(home() / ".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n");
  if (git == Git::yes) this->git({"init", "-q", "--template="});
  write_all(files);
}

Repo::~Repo() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

void Repo::write(const fs::path& path, std::string_view content) const {
  fs::create_directories((root_ / path).parent_path());
  std::ofstream(root_ / path, std::ios::binary) << content;
}

void Repo::write_all(std::string_view files) const {
  std::map<std::string_view, std::string> contents;
  std::string* current = nullptr;
  for (const std::string_view line : lines_of(files)) {
    if (line.starts_with("--- ")) {
      current = &contents[line.substr(4)];
    } else if (current != nullptr) {
      current->append(line).append("\n");
    }
  }
  for (const auto& [path, content] : contents) write(path, content);
}

std::string Repo::read(const fs::path& path) const { return read_file(root_ / path).value(); }

void Repo::remove(const fs::path& path) const { fs::remove_all(root_ / path); }

std::string Repo::commit(const std::string& message) const {
  git({"add", "-A"});
  git({"commit", "-q", "--allow-empty", "-m", message});
  return std::string(trim(git({"rev-parse", "HEAD"})));
}

Launch Repo::launch(Words argv, std::string input) const {
  if (argv.at(0) == "pmm") argv[0] = binary();
  Launch launch{.argv = std::move(argv), .folder = root_, .input = std::move(input)};
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!std::string_view(*entry).contains("SAN_OPTIONS="))
      launch.environment[std::string(*entry, std::strcspn(*entry, "="))];
  launch.environment["HOME"] = home();
  launch.environment["GIT_CONFIG_NOSYSTEM"] = "1";
  launch.environment["PATH"] = fs::path(binary()).parent_path().native() + ":" + environment("PATH").value_or("");
  return launch;
}

std::string Repo::git(Words arguments) const {
  arguments.insert(arguments.begin(), "git");
  const Finished finished = run(launch(arguments));
  if (!finished.ok()) FAIL("git " << arguments[1] << ": " << finished.out << finished.err);
  return finished.out;
}

Finished Repo::pmm(Words arguments, std::string input) const {
  arguments.insert(arguments.begin(), "pmm");
  return run(launch(std::move(arguments), std::move(input)));
}

Json Repo::json(Words arguments, std::string input) const {
  arguments.insert(arguments.begin(), "--json");
  const Finished finished = pmm(arguments, std::move(input));
  if (finished.status > 1) FAIL("pmm " << arguments[1] << " exited " << finished.status << ": " << finished.err);
  return Json::parse(finished.out);
}

}  // namespace pmm::test
