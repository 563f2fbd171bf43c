// Finding the project and keeping its index, through the real binary.
#include <fstream>
#include <random>
#include <thread>

#include "harness/repo.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kProject = "--- src/a.py\ndef one(): pass\n--- src/b.py\nfrom a import one\none()\n";

Finished pmm_with(const Repo& repo, const std::string& variable, const std::string& value, Words arguments) {
  arguments.insert(arguments.begin(), "pmm");
  Launch launch = repo.launch(std::move(arguments));
  launch.environment[variable] = value;
  return run(launch);
}

bool defines(const Repo& repo, const std::string& name) { return repo.pmm({"where", name}).ok(); }

/// Lets the clock that stamps files move on, and pmm note that it has.
void settle(const Repo& repo) {
  std::this_thread::sleep_for(std::chrono::milliseconds(25));
  REQUIRE(repo.pmm({"index"}).ok());
}

}  // namespace

TEST_CASE("Neither an edit nor a save by rename needs git", "[scan]") {
  const Repo repo(kProject);
  repo.commit();
  settle(repo);
  const auto without_git = [&](const std::string& name) { return pmm_with(repo, "PATH", "/nowhere", {"where", name}); };
  CHECK(without_git("one").ok());
  repo.write("src/a.py", "def two(): pass\n");
  CHECK(without_git("two").ok());
  repo.write("src/a.py~", "def six(): pass\n");
  fs::rename(repo.root() / "src/a.py~", repo.root() / "src/a.py");
  CHECK(without_git("six").ok());

  repo.write("src/c.py", "");
  const Finished needed = without_git("six");
  CHECK(needed.status == 2);
  CHECK(needed.err.contains("cannot run git"));
}

TEST_CASE("The user's own ignore file is obeyed as it changes", "[scan]") {
  const Repo repo(kProject, GENERATE(Repo::Git::yes, Repo::Git::no));
  CHECK(defines(repo, "one"));
  repo.write(repo.home() / ".config/git/ignore", "a.py\n");
  CHECK_FALSE(defines(repo, "one"));
  repo.remove(repo.home() / ".config");
  CHECK(defines(repo, "one"));
}

TEST_CASE("Roots that share a cache folder stay apart", "[scan]") {
  const Repo first(kProject);
  const Repo second("--- src/a.py\ndef two(): pass\n");
  const std::string cache = first.root() / "cache";
  for (int round = 0; round < 2; ++round) {
    CHECK(pmm_with(first, "PMM_CACHE_DIR", cache, {"where", "one"}).ok());
    CHECK(pmm_with(second, "PMM_CACHE_DIR", cache, {"where", "one"}).status == 1);
  }
  CHECK(Json::parse(pmm_with(first, "PMM_CACHE_DIR", cache, {"index", "--json"}).out)["parsed"] == 0);
  CHECK_FALSE(fs::exists(first.root() / ".git/pmm"));
}

TEST_CASE("A home folder is not taken for a project", "[scan]") {
  const Repo repo;
  const Finished refused = run(repo.launch({"sh", "-c", "cd && pmm map"}));
  CHECK(refused.status == 2);
  CHECK(refused.err.contains("is not a project"));
}

TEST_CASE("Answers stay fresh when the index cannot be written", "[scan][slow]") {
  const Repo repo(kProject);
  settle(repo);
  repo.write("src/c.py", "def two(): pass\n");
  repo.remove("src/a.py");
  // Permissions would not stop root.
  const Finished finished = run(repo.launch(
      {"unshare", "-rm", "sh", "-c", "mount --bind -o ro .git/pmm .git/pmm && pmm where two && ! pmm where one"}));
  INFO(finished.err);
  CHECK(finished.ok());
}

TEST_CASE("An index damaged anywhere gives the right answer", "[scan]") {
  const Repo repo;
  for (int file = 0; file < 60; ++file)
    repo.write(formatted("m{}.py", file), formatted("from m{0} import f{0}\ndef f{1}(): f{0}()\n", file / 2, file));
  const std::string expected = repo.pmm({"export"}).out;
  std::mt19937 random(7);
  for (int round = 0; round < 80; ++round) {
    const fs::path file = repo.root() / ".git/pmm" / (round % 4 == 0 ? "tree.mdb" : "graph.mdb");
    REQUIRE(repo.pmm({"index", "--rebuild"}).ok());
    constexpr std::size_t kPage = 4096;
    const std::size_t page = random() % (fs::file_size(file) / kPage) * kPage;
    if (round % 10 == 9) {
      fs::resize_file(file, page);
    } else {
      // A page's header and pointers come first, and damage there misleads LMDB the most.
      std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
      stream.seekp(static_cast<std::streamoff>(page + random() % (round % 2 == 0 ? 160 : kPage)));
      for (int left = 1 << (random() % 8); left > 0; --left) stream.put(static_cast<char>(random()));
    }
    if (round % 3 == 0) repo.write("m0.py", repo.read("m0.py") + "\n");
    const Finished finished = repo.pmm({"export"});
    INFO("round " << round << ", " << file.filename() << " at " << page << ": " << finished.err);
    CHECK(finished.ok());
    CHECK((finished.out == expected));
  }
}

}  // namespace pmm::test
