#include "cli/command.hpp"
#include "harness/repo.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kProject = R"(
--- cart.py
def total(): pass
def tax(): return total()
--- CLAUDE.md
Rounding happens in `cart.py#total` alone.
)";

std::string refusal(const Repo& repo, Words arguments) {
  const Finished finished = repo.pmm(std::move(arguments));
  CHECK(finished.status == 2);
  CHECK(finished.out.empty());
  return std::string(lines_of(finished.err).at(0));
}

std::string shell(const Repo& repo, const std::string& program, const std::string& script) {
  const Finished finished = run(repo.launch({program, "-c", script}));
  INFO(finished.err);
  CHECK(finished.err.empty());
  return finished.out;
}

/// Runs a shell command on a pseudo-terminal, and returns all that it shows.
std::string on_terminal(const Repo& repo, const std::string& command) {
  return run(repo.launch({"python3", "-c", "import pty, sys; pty.spawn(['sh', '-c', sys.argv[1]])", command})).out;
}

}  // namespace

TEST_CASE("A wrong argument is named, with the nearest right one", "[usage]") {
  const Repo repo(kProject);
  CHECK(refusal(repo, {"calers", "total"}) == "pmm: there is no command 'calers'; did you mean 'callers'?");
  CHECK(refusal(repo, {"xyzzy"}) == "pmm: there is no command 'xyzzy'");
  CHECK(refusal(repo, {"task", "lsit"}) == "pmm: there is no command 'task lsit'; did you mean 'task list'?");
  CHECK(refusal(repo, {"map", "--bugdet=3"}) == "pmm: there is no option --bugdet; did you mean '--budget'?");
  CHECK(refusal(repo, {"map", "--budget"}) == "pmm: --budget needs a value: TOKENS");
  CHECK(refusal(repo, {"map", "--limit", "-1"}) == "pmm: --limit takes a whole number, not '-1'");
  CHECK(refusal(repo, {"callers"}) == "pmm: SYMBOL is missing");
  CHECK(refusal(repo, {"callers", "a", "b"}) == "pmm: unexpected argument 'b'");
  CHECK(refusal(repo, {"completions", "bsh"}) ==
        "pmm: SHELL takes one of bash, zsh, fish, not 'bsh'; did you mean 'bash'?");
  CHECK(refusal(repo, {"--root", "nowhere", "map"}) == "pmm: --root nowhere: no such folder");
}

TEST_CASE("Flags go before or after the command, and words are taken as they are", "[usage]") {
  const Repo repo(kProject);
  repo.write("map/[id].py", "def page(): pass\n");
  const std::string expected = repo.pmm({"where", "page", "--root", "map", "--json"}).out;
  CHECK(expected.contains(R"("file":"[id].py")"));
  CHECK(repo.pmm({"--root", "map", "--json", "where", "page"}).out == expected);
  CHECK(repo.pmm({"--root=map", "where", "--json", "--", "page"}).out == expected);
  for (const std::string word : {"[a,b]", "- a b", "--a b", "-1", "map"})
    CHECK(repo.json({"where", word})["symbol"] == word);
  CHECK(repo.json({"where", "--", "--help"})["symbol"] == "--help");
  CHECK(repo.json({"index", "--exclude", "[c]art.py", "--exclude", "map"})["files"] == 0);
}

TEST_CASE("Help and the man page describe every command", "[usage]") {
  const Repo repo;
  const std::string overview = repo.pmm({"--help"}).out;
  const std::string manual = repo.pmm({"man"}).out;
  for (const Command& command : all_commands()) {
    INFO(command.name);
    const std::vector<std::string_view> name = split(command.name, ' ');
    Words words(name.begin(), name.end());
    words.emplace_back("--help");
    const Finished help = repo.pmm(words);
    CHECK(help.ok());
    CHECK(help.out.starts_with(command.summary));
    for (const std::string_view example : command.examples) CHECK(help.out.contains(example));
    CHECK(overview.contains(formatted("\n  {} ", name[0])));
    CHECK(manual.contains(formatted("pmm {}", command.name.substr(0, command.name.find('-')))));
  }
  CHECK(repo.pmm({"help", "map"}).out == repo.pmm({"map", "-h"}).out);
}

TEST_CASE("Bare pmm names the next useful step", "[usage]") {
  const Repo repo(kProject);
  repo.commit();
  CHECK(repo.pmm({}).out.contains("1 source file, 2 symbols"));
  CHECK(repo.json({})["next"] == "pmm init");
  REQUIRE(repo.pmm({"init"}).ok());
  CHECK(repo.json({})["next"] == "pmm install");
  repo.write("cart.py", "def tax(): return 1\n");
  CHECK(repo.json({})["next"] == "pmm check");

  const Repo elsewhere({}, Repo::Git::no);
  CHECK(elsewhere.pmm({}).out == elsewhere.pmm({"--help"}).out);
}

TEST_CASE("Colour is for a terminal only, and a closed pipe is quiet", "[usage]") {
  const Repo repo(kProject);
  CHECK_FALSE(repo.pmm({"where", "total"}).out.contains("\x1b"));
  CHECK(on_terminal(repo, "pmm where total").contains("\x1b[36mcart.py:1\x1b[0m"));
  for (const char* command : {"NO_COLOR=1 pmm where total", "pmm where total --json"})
    CHECK_FALSE(on_terminal(repo, command).contains("\x1b[3"));

  std::string many;
  for (int function = 0; function < 3000; ++function) many += formatted("def f{}(): pass\n", function);
  repo.write("many.py", many);
  CHECK(shell(repo, "sh", "trap '' PIPE; pmm export | head -c 1") == "{");
}

TEST_CASE("bash completes commands, options, choices and symbols", "[usage]") {
  const Repo repo(kProject);
  REQUIRE(repo.pmm({"index"}).ok());
  const auto offers = [&](std::string_view line) {
    return shell(repo, "bash",
                 formatted(R"sh(eval "$(pmm completions bash)"; COMP_WORDS=({}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                                  _pmm; echo -n "${{COMPREPLY[*]}}")sh",
                           line));
  };
  CHECK(offers("pmm --root . call") == "callers callees");
  CHECK(offers("pmm task li") == "list");
  CHECK(offers("pmm check --sta") == "--staged");
  CHECK(offers("pmm map --format ''") == "text mermaid dot");
  CHECK(offers("pmm callers t") == "tax total");
  CHECK(offers("pmm deps ca").empty());
}

TEST_CASE("fish, zsh and groff accept what pmm prints for them", "[usage][slow]") {
  const Repo repo(kProject);
  CHECK(shell(repo, "fish", "pmm completions fish | source; complete -C 'pmm check --sta'")
            .starts_with("--staged\tJudge"));
  CHECK(shell(repo, "fish", "pmm completions fish | source; complete -C 'pmm deps car'").starts_with("cart.py"));
  CHECK(shell(repo, "zsh", R"sh(compdef() {}; _describe() { print -rl -- ${(P)2} }; eval "$(pmm completions zsh)"
                                words=(pmm check --sta); CURRENT=3; _pmm)sh")
            .starts_with("--staged:Judge"));
  CHECK(shell(repo, "sh", "pmm man | groff -Kutf8 -man -ww -Tutf8 -P-cbou").contains("pmm callers SYMBOL"));
}

}  // namespace pmm::test
