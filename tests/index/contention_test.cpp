#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <random>

#include "harness/repo.hpp"
#include "index/store.hpp"

namespace pmm::test {
namespace {

constexpr int kFiles = 60;

void write_caller(const Repo& repo, int number, int version) {
  std::string text = "from lib import total\ndef run(): total()\n";
  for (int filler = 0; filler < 20; ++filler) text += formatted("def f{}_{}(): return run()\n", version, filler);
  replace_file(repo.root() / formatted("m{}.py", number), text);
}

void fill(const Repo& repo) {
  repo.write("lib.py", "def total(): ...\n");
  for (int number = 0; number < kFiles; ++number) write_caller(repo, number, 0);
}

std::uintmax_t index_bytes(const Repo& repo) { return fs::file_size(repo.root() / ".git/pmm/graph.mdb"); }

}  // namespace

TEST_CASE("Killing an index at any point leaves the next answer right", "[core]") {
  const Repo repo;
  fill(repo);
  const auto start = Deadline::Clock::now();
  repo.json({"index"});
  const auto whole_run = Deadline::Clock::now() - start;

  std::mt19937 random(7);
  for (int round = 1; round <= 60; ++round) {
    for (int edit = 0; edit < 5; ++edit) write_caller(repo, static_cast<int>(random() % kFiles), round);
    Launch doomed = repo.launch(round % 2 == 0 ? Words{"pmm", "index"} : Words{"pmm", "index", "--rebuild"});
    doomed.deadline = Deadline(whole_run * static_cast<int>(random() % 100) / 100);
    try {
      run(doomed);
    } catch (const OutOfTime&) {
      // Killed, as it was meant to be.
    }
    REQUIRE(repo.json({"callers", "total"})["total"] == kFiles);
  }
  const bool same = repo.pmm({"export"}).out == repo.pmm({"export", "--no-cache"}).out;
  CHECK(same);
}

TEST_CASE("Sixteen processes get right answers while files change", "[core][concurrent]") {
  const Repo repo;
  fill(repo);
  for (int round = 1; round <= 3; ++round) {
    std::vector<std::future<Finished>> queries;
    for (int process = 0; process < 16; ++process) {
      queries.push_back(std::async(std::launch::async, [&] { return repo.pmm({"callers", "total", "--json"}); }));
      write_caller(repo, process, round);
    }
    for (std::future<Finished>& query : queries) {
      const Finished finished = query.get();
      INFO(finished.err);
      REQUIRE(finished.ok());
      CHECK(Json::parse(finished.out)["total"] == kFiles);
    }
  }
  const bool same = repo.pmm({"export"}).out == repo.pmm({"export", "--no-cache"}).out;
  CHECK(same);
}

TEST_CASE("Readers that are killed while they hold a slot block nobody", "[core]") {
  const Repo repo;
  fill(repo);
  repo.json({"index"});
  const fs::path path = repo.root() / ".git/pmm/graph.mdb";
  // LMDB clears its 126 slots when nobody has the file open, so one reader stays.
  const Store survivor(path);
  for (int reader = 0; reader < 130; ++reader) {
    const pid_t child = ::fork();
    if (child == 0) {
      const Store doomed(path);
      ::kill(::getpid(), SIGKILL);
    }
    REQUIRE(::waitpid(child, nullptr, 0) == child);
  }
  write_caller(repo, kFiles, 0);
  CHECK(repo.json({"index"})["parsed"] == 1);
  CHECK(repo.json({"index"})["parsed"] == 0);
  CHECK(repo.json({"callers", "total"})["total"] == kFiles + 1);
}

TEST_CASE("A full disk costs only the saving", "[core]") {
  const Repo repo;
  fill(repo);
  // A limit on file size makes writes fail as a full disk does.
  const Finished limited = run(repo.launch({"sh", "-c", "trap '' XFSZ; ulimit -f 40; exec pmm callers total --json"}));
  INFO(limited.err);
  REQUIRE(limited.ok());
  CHECK(Json::parse(limited.out)["total"] == kFiles);
  CHECK(repo.json({"index"})["parsed"] == kFiles + 1);
}

TEST_CASE("A thousand edits do not make the index grow", "[core][slow]") {
  const Repo repo;
  fill(repo);
  std::uintmax_t settled = 0;
  for (int edit = 1; edit <= 1000; ++edit) {
    write_caller(repo, edit % kFiles, edit % 89 + 10);
    repo.json({"index"});
    if (edit == 100) settled = index_bytes(repo);
  }
  CHECK(index_bytes(repo) <= settled * 3 / 2);
}

}  // namespace pmm::test
