#include "index/tree.hpp"

#include <sys/stat.h>

#include <random>

#include "harness/repo.hpp"

namespace pmm::test {
namespace {

/// Scans one root again and again, through one store, as successive commands do.
class Scanner {
 public:
  explicit Scanner(const fs::path& root) : root_(root) {}

  Tree scan(Words exclude = {}) {
    const auto watched = [](std::string_view path) { return path.ends_with(".py"); };
    return Tree::scan(Workspace::at(root_), store_, {watched, std::move(exclude)});
  }

  /// The files that would be indexed.
  Words paths(Words exclude = {}) {
    Words paths;
    const Tree tree = scan(std::move(exclude));
    for (const TreeFile& file : tree.files())
      if (!file.excluded) paths.emplace_back(file.path);
    return paths;
  }

 private:
  fs::path root_;
  Store store_{std::nullopt};
};

Words listed_by_git(const Repo& repo) {
  Words paths;
  const std::string listed = repo.git({"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  for (const std::string_view path : split(listed, '\0'))
    if (std::error_code ignored; fs::is_regular_file(repo.root() / path, ignored)) paths.emplace_back(path);
  std::sort(paths.begin(), paths.end());
  return paths;
}

Words repositories(const Tree& tree) { return {tree.repositories().begin(), tree.repositories().end()}; }

}  // namespace

TEST_CASE("A new file is seen in a folder that was empty or held only ignored files", "[tree]") {
  const Repo repo("--- .gitignore\n*.log\n--- logs/deep/a.log\n");
  fs::create_directories(repo.root() / "empty/deeper");
  Scanner scanner(repo.root());
  CHECK(scanner.paths() == Words{".gitignore"});
  repo.write("empty/deeper/a.py", "");
  CHECK(scanner.paths() == Words{".gitignore", "empty/deeper/a.py"});
  repo.write("logs/deep/b.py", "");
  CHECK(scanner.paths() == Words{".gitignore", "empty/deeper/a.py", "logs/deep/b.py"});
}

TEST_CASE("An ignored file counts while git tracks it", "[tree]") {
  const Repo repo("--- .gitignore\nout/\n--- out/a.py\n--- out/b.py\n");
  Scanner scanner(repo.root());
  CHECK(scanner.paths() == Words{".gitignore"});
  repo.git({"add", "-f", "out/a.py"});
  CHECK(scanner.paths() == Words{".gitignore", "out/a.py"});
  repo.git({"rm", "-q", "--cached", "out/a.py"});
  repo.git({"add", "-f", "out/b.py"});
  CHECK(scanner.paths() == Words{".gitignore", "out/b.py"});
  repo.remove("out/b.py");
  CHECK(scanner.paths() == Words{".gitignore"});
}

TEST_CASE("Rules outside the working tree are watched", "[tree]") {
  const Repo repo("--- a.py\n--- b.py\n--- c.py\n");
  Scanner scanner(repo.root());
  CHECK(scanner.paths().size() == 3);
  repo.write(".git/info/exclude", "a.py\n");
  CHECK(scanner.paths() == Words{"b.py", "c.py"});
  repo.git({"config", "include.path", "more"});
  CHECK(scanner.paths() == Words{"b.py", "c.py"});
  repo.write(repo.home() / "rules", "b.py\n");
  repo.write(".git/more", "[core]\nexcludesFile = " + (repo.home() / "rules").native());
  CHECK(scanner.paths() == Words{"c.py"});
  repo.write(repo.home() / "rules", "c.py\n");
  CHECK(scanner.paths() == Words{"b.py"});
}

TEST_CASE("Excluded files are listed but not watched", "[tree]") {
  const Repo repo("--- a.py\n--- gen/b.py\n--- src/c_pb2.py\n--- src/d.py\n");
  repo.commit();
  repo.write(".codegraphignore", "\xEF\xBB\xBFgen/\r\n# A comment\r\n.codegraphignore");
  Scanner scanner(repo.root());
  CHECK(scanner.paths({"*_pb2.py"}) == Words{"a.py", "src/d.py"});
  CHECK(scanner.paths({"./src"}) == Words{"a.py"});
  const Tree tree = scanner.scan();
  REQUIRE(tree.find("gen/b.py") != nullptr);
  CHECK(tree.find("gen/b.py")->stamp == 0);
  CHECK(tree.find("gen") == nullptr);
  CHECK(tree.below("src").size() == 2);
  CHECK(tree.below("sr").empty());
}

TEST_CASE("Every edit changes the stamp, even at once and with the old size and time", "[tree]") {
  const Repo repo("--- a.py\nx = 0\n");
  Scanner scanner(repo.root());
  const auto modified = fs::last_write_time(repo.root() / "a.py");
  Hash last = scanner.scan().stamp();
  for (int edit = 0; edit < 200; ++edit) {
    repo.write("a.py", formatted("x = {}\n", edit % 10));
    fs::last_write_time(repo.root() / "a.py", modified);
    const Hash stamp = scanner.scan().stamp();
    REQUIRE(stamp != std::exchange(last, stamp));
  }
}

TEST_CASE("Links are listed but never followed, pipes are left out, and any name is allowed", "[tree]") {
  const Repo repo("--- .gitignore\n*.tmp\n");
  repo.write(repo.scratch() / "outside/secret.py", "");
  fs::create_directory_symlink(repo.scratch() / "outside", repo.root() / "folder");
  fs::create_symlink(repo.scratch() / "outside/secret.py", repo.root() / "link.py");
  fs::create_symlink("loop", repo.root() / "loop");
  REQUIRE(::mkfifo((repo.root() / "pipe.py").c_str(), 0600) == 0);
  for (const std::string name : {":(top)a", "*", "a b\nc", "中文/\xff"})
    for (const char* extension : {".py", ".tmp"}) repo.write(name + extension, "");
  Scanner scanner(repo.root());
  CHECK(scanner.paths() ==
        Words{"*.py", ".gitignore", ":(top)a.py", "a b\nc.py", "folder", "link.py", "loop", "中文/\xff.py"});
  CHECK(scanner.scan().find("link.py")->stamp == 0);
}

TEST_CASE("Branch switches and sparse checkouts are seen", "[tree]") {
  const Repo repo("--- one/a.py\n--- two/b.py\n");
  repo.commit();
  repo.git({"switch", "-qc", "other"});
  repo.git({"mv", "one/a.py", "one/c.py"});
  repo.commit();
  Scanner scanner(repo.root());
  CHECK(scanner.paths() == Words{"one/c.py", "two/b.py"});
  repo.git({"switch", "-q", "main"});
  CHECK(scanner.paths() == Words{"one/a.py", "two/b.py"});
  repo.git({"sparse-checkout", "set", "two"});
  CHECK(scanner.paths() == Words{"two/b.py"});
}

TEST_CASE("A linked worktree is a project of its own", "[tree]") {
  const Repo repo("--- src/a.py\n");
  repo.commit();
  repo.git({"worktree", "add", "-q", "trees/one"});
  CHECK(Scanner(repo.root()).paths() == Words{"src/a.py"});

  const Workspace main = Workspace::around(repo.root() / "src");
  const Workspace linked = Workspace::around(repo.root() / "trees/one/src");
  CHECK(main.root == repo.root());
  CHECK(linked.root == repo.root() / "trees/one");
  CHECK(linked.cache_folder != main.cache_folder);
  CHECK(linked.seed_folder == main.cache_folder);
  CHECK(linked.state_folder == main.state_folder);
  CHECK(Scanner(linked.root).paths() == Words{"src/a.py"});
}

TEST_CASE("Submodules and nested repositories keep their own rules", "[tree]") {
  const Repo library("--- .gitignore\nb.py\n--- a.py\n");
  library.commit();
  const Repo repo("--- .gitignore\na.py\n--- nested/a.py\n--- nested/b.py\n");
  repo.git({"-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root(), "lib"});
  repo.write("lib/b.py", "");
  Scanner scanner(repo.root());
  CHECK(scanner.paths({".git*"}) == Words{"lib/a.py", "nested/b.py"});
  repo.git({"init", "-q", "nested"});
  CHECK(scanner.paths({".git*"}) == Words{"lib/a.py", "nested/a.py", "nested/b.py"});

  const Tree tree = scanner.scan();
  CHECK(repositories(tree) == Words{"", "lib", "nested"});
  CHECK(tree.repository_of("lib/a.py") == "lib");
  CHECK(tree.repository_of("library.py") == "");
  CHECK(Workspace::around(repo.root() / "lib").root == repo.root() / "lib");
  repo.write("docs/mental-model/current-state.md", "");
  CHECK(Workspace::around(repo.root() / "lib").root == repo.root());
  CHECK(Workspace::around(repo.root() / "nested").root == repo.root() / "nested");
}

TEST_CASE("A folder that holds the model joins the repositories in it", "[tree]") {
  const Repo repo("--- ios/.gitignore\n*.py\n--- ios/a.py\n--- web/a.py\n", Repo::Git::no);
  for (const char* name : {"ios", "web"}) repo.git({"init", "-q", name});
  CHECK(Workspace::around(repo.root() / "web").root == repo.root() / "web");
  repo.write("dev-cases/current-state.md", "");
  CHECK(Workspace::around(repo.root() / "web").root == repo.root());

  Scanner scanner(repo.root());
  CHECK(scanner.paths() == Words{"dev-cases/current-state.md", "ios/.gitignore", "web/a.py"});
  CHECK(repositories(scanner.scan()) == Words{"ios", "web"});
  CHECK_FALSE(scanner.scan().repository_of("dev-cases/current-state.md"));
}

TEST_CASE("Outside git, ignore files still count", "[tree]") {
  const Repo repo("--- go.mod\n--- src/.gitignore\nb.py\n--- src/a.py\n--- src/b.py\n--- node_modules/c.py\n",
                  Repo::Git::no);
  CHECK(Workspace::around(repo.root() / "src").root == repo.root());
  Scanner scanner(repo.root());
  CHECK(scanner.paths() == Words{"go.mod", "src/.gitignore", "src/a.py"});
  repo.write("src/.gitignore", "a.py\n");
  CHECK(scanner.paths() == Words{"go.mod", "src/.gitignore", "src/b.py"});
  CHECK_THROWS_AS(Scanner("/").scan(), Error);
}

TEST_CASE("A root inside a repository obeys the rules above it, unless they ignore all of it", "[tree]") {
  const Repo repo("--- .gitignore\nb.py\nvendor\n--- src/a.py\n--- src/b.py\n--- vendor/c.py\n");
  repo.commit();
  Scanner scanner(repo.root() / "src");
  CHECK(scanner.paths() == Words{"a.py"});
  repo.write(".gitignore", "vendor\n");
  CHECK(scanner.paths() == Words{"a.py", "b.py"});
  CHECK(Scanner(repo.root() / "vendor").paths() == Words{"c.py"});
}

TEST_CASE("After any changes the listing is git's", "[tree]") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const auto pick = [&](const Words& choices) { return choices[random() % choices.size()]; };
  const Repo repo;
  Scanner scanner(repo.root());
  for (int step = 0; step < 40; ++step) {
    const std::string folder = pick({"", "a/", "a/b/", "a.b/", "c/", "c/a/"});
    const std::string file = folder + pick({"x.py", "y.py", "z.log"});
    switch (random() % 8) {
      case 0: repo.remove(folder.empty() ? file : folder); break;
      case 1: repo.write(folder + ".gitignore", pick({"*.log", "a/", "/x.py", "*\n!*/\n!y.py", "b/*", ""})); break;
      case 2: repo.git({"add", pick({"-A", "-Af"})}); break;
      case 3: repo.git({"rm", "-qf", "--cached", "--ignore-unmatch", file}); break;
      case 4: fs::create_directories(repo.root() / folder); break;
      default: repo.write(file, "");
    }
    REQUIRE(scanner.paths() == listed_by_git(repo));
  }
}

}  // namespace pmm::test
