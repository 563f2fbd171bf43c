#include <random>

#include "languages/edges.hpp"

namespace pmm::test {
namespace {

/// The versions that one file can have, each a choice of lines. `@` is a type's name, `%` a function's, `#` a number,
/// and `$` a `#`.
struct Template {
  std::string path;
  std::string head;
  std::vector<std::string> lines;
};

const std::vector<Template>& templates() {
  static const std::vector<Template> all{
      {"pkg/m#.py",
       "",
       {"from pkg.m# import @", "from .m# import *", "from . import m#", "import pkg.m# as %", "from pkg import %",
        "def %() -> @: ...", "def %(): return @()", "class @(@):\n    def %(self): return self.%()",
        "class @:\n    def __init__(self): self.x = %()\n    def %(self) -> '@': ...", "x = %().%().%()",
        "def use(v: @): v.x.%(); m#.%(); %.%()", "@ = @"}},
      {"pkg/__init__.py", "", {"from .m# import %", "from .m# import *", "def %(): ..."}},
      {"src/m#.ts",
       "export {};",
       {"import { @ } from './m#';", "import { % } from '@/m#';", "export * from './m#';",
        "export { % as % } from './m#';", "export function %(): @ {}",
        "export class @ extends @ { %() { return this.%() } }", "export interface @<T> { %(): T }", "%().%().%();",
        "function use(v: @<@>) { v.%().%() }"}},
      {"tsconfig.json", "", {R"({"compilerOptions": {"paths": {"@/*": ["src/*"]}}})"}},
      {"go.mod", "", {"module shop"}},
      {"p#/m#.go",
       "package p\nimport q \"shop/p#\"",
       {"type @ struct{ @ }", "type @ struct{ q.@ }", "type @ interface{ %() @ }", "func (v @) %() @ { return v.%() }",
        "func %() q.@ { q.%().%() }", "var x = %().%()"}},
      {"j/M#.java",
       "package p#;",
       {"import p#.*;", "import p#.@;", "class @ extends @ { @ %() { return %(1); } }",
        "class @ { @ %(int a) { new @().%().%(this); } @ %(@ b) {} }", "interface @<T> { T %(); }"}},
      {"c/m#.cpp",
       "",
       {"struct @ : @ { @* %(); };", "@* @::%() { return %()->%(); }", "static @ %(int);",
        "@ %(@ v) { %(1).%(); %(v); }", "namespace n { @ %(); } using namespace n;", "$include \"h#.hpp\"",
        "HEAD#(%) { v.%(); GET#(v).%(); }"}},
      {"c/h#.hpp",
       "",
       {"$include \"h#.hpp\"", "inline @ %(int) {}", "inline @ %(@) {}", "$define HEAD#(name) void name(@ v)",
        "$define HEAD#(name) HEAD#(name)", "$define GET#(x) %(x)", "$define GET#(x) GET#(x)", "$define GET#(x) x"}},
      {"r/src/lib.rs", "", {"mod m#;", "pub use m#::*;", "pub fn %() {}"}},
      {"r/src/m#.rs",
       "use crate::*;",
       {"use crate::m#::@;", "pub struct @;", "impl @ { fn %(&self) -> @ { self.%().%() } }",
        "pub trait @ { fn %(&self) {} }", "impl @ for @ {}", "pub fn %() -> @ { %().%() }"}},
  };
  return all;
}

class Editor {
 public:
  Editor(const Repo& repo, unsigned seed) : repo_(repo), random_(seed) {}

  void edit() {
    const Template& chosen = templates()[pick(templates().size())];
    const std::string path = filled(chosen.path);
    const bool exists = fs::exists(repo_.root() / path);
    switch (exists ? pick(8) : 7) {
      case 0: repo_.remove(path); break;
      case 1: {
        const std::string text = repo_.read(path);
        repo_.remove(path);
        repo_.write(filled(chosen.path), text);
        break;
      }
      case 2: repo_.write(path, "\n\n" + repo_.read(path)); break;
      case 3:
      case 4: repo_.write(path, repo_.read(path) + line_of(chosen)); break;
      case 5: repo_.write(".gitignore", pick(2) == 0 ? path + "\n" : ""); break;
      default: {
        std::string text = filled(chosen.head) + "\n";
        for (std::size_t count = chosen.lines.size() == 1 ? 1 : 2 + pick(6); count > 0; --count)
          text += line_of(chosen);
        repo_.write(path, text);
      }
    }
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }
  std::string line_of(const Template& chosen) { return filled(chosen.lines[pick(chosen.lines.size())]) + "\n"; }

  std::string filled(std::string_view pattern) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const char letter = pattern[at];
      const bool is_type = letter == '@' && pattern.substr(at + 1, 1) != "/";
      text += is_type         ? "ABC"[pick(3)]
              : letter == '%' ? "fgh"[pick(3)]
              : letter == '#' ? "012"[pick(3)]
              : letter == '$' ? '#'
                              : letter;
    }
    return text;
  }

  const Repo& repo_;
  std::mt19937 random_;
};

std::size_t parsed_by_index(const Repo& repo) { return repo.json({"index"})["parsed"]; }

}  // namespace

TEST_CASE("After any edits the refreshed graph equals a fresh one", "[core]") {
  const unsigned first_seed = std::stoul(environment("PMM_TEST_SEED").value_or("1"));
  for (unsigned seed = first_seed; seed < first_seed + 2; ++seed) {
    const Repo repo;
    Editor editor(repo, seed);
    for (int edit = 0; edit < 120; ++edit) editor.edit();
    for (int round = 0; round < 20; ++round) {
      INFO("seed " << seed << ", round " << round);
      for (int edit = 0; edit < 3; ++edit) editor.edit();
      const Finished refreshed = repo.pmm({"export", "-v"});
      REQUIRE(refreshed.ok());
      REQUIRE_FALSE(refreshed.err.contains("rebuilding"));
      REQUIRE(refreshed.out.contains(R"("kind":"call")"));
      REQUIRE(refreshed.out == repo.pmm({"export", "--no-cache"}).out);
    }
  }
}

TEST_CASE("Editing only a docstring parses one file and keeps its callers", "[core]") {
  const Repo repo("--- a.py\ndef total():\n    pass\n--- b.py\nfrom a import total\ntotal()");
  CHECK(parsed_by_index(repo) == 2);
  repo.write("a.py", "'''Sums.\n'''\ndef total():\n    '''All of it.'''\n");
  const Finished refreshed = repo.pmm({"index", "-v"});
  CHECK(refreshed.err == "pmm: parsed a.py: it changed\n");
  CHECK(edges_of(repo) == "b.py:2 -> a.py:3 total\n");
  repo.write("b.py", repo.read("b.py"));
  CHECK(parsed_by_index(repo) == 0);
}

TEST_CASE("An include that changes in a header moves the calls of those who include that", "[core]") {
  const Repo repo(R"(
--- all.hpp
#include "narrow.hpp"
--- narrow.hpp
inline void show(int) {}
--- wide.hpp
inline void show(long) {}
--- run.cpp
#include "all.hpp"
void run() { show(1); }
)");
  CHECK(edges_of(repo) == "run.cpp:2 run -> narrow.hpp:1 show\n");
  repo.write("all.hpp", "#include \"wide.hpp\"\n");
  CHECK(edges_of(repo) == "run.cpp:2 run -> wide.hpp:1 show\n");
}

TEST_CASE("Adding a missing export links the import that waited for it", "[core]") {
  const Repo repo("--- a.ts\nexport {};\nfunction total() {}\n--- b.ts\nimport { total } from './a';\ntotal();");
  CHECK(edges_of(repo).empty());
  repo.write("a.ts", "export {};\nexport function total() {}\n");
  CHECK(parsed_by_index(repo) == 1);
  CHECK(edges_of(repo) == "b.ts:2 -> a.ts:2 total\n");
}

TEST_CASE("A linked worktree starts warm, and answers for itself", "[core]") {
  const Repo repo("--- a.py\ndef total(): ...\n--- b.py\nfrom a import total\ntotal()");
  repo.commit();
  repo.json({"index"});
  const std::string linked = repo.scratch() / "linked";
  repo.git({"worktree", "add", "-q", linked});
  repo.write(fs::path(linked) / "c.py", "from a import total\ntotal()\n");
  CHECK(repo.json({"index", "--root", linked})["parsed"] == 1);
  CHECK(repo.json({"callers", "total", "--root", linked})["total"] == 2);
  CHECK(repo.json({"callers", "total"})["total"] == 1);
  CHECK(repo.git({"status", "--porcelain"}).empty());
}

TEST_CASE("A bad file costs only itself", "[core]") {
  const Repo repo("--- good.py\ndef total(): ...\ndef broken(:\n    pass\ndef run(): total()");
  repo.write("binary.py", std::string("total\0", 6));
  repo.write("nested.js", std::string(100'000, '{') + std::string(1000, '\n') + std::string(100'000, '}'));
  repo.write("deep.js", "function f() {}\n" + std::string(4000, '[') + "f()" + std::string(4000, ']'));
  std::string minified;
  for (int count = 0; count < 10'000; ++count) minified += "var a=1;";
  repo.write("minified.js", minified);
  repo.write("huge.c", "");
  fs::resize_file(repo.root() / "huge.c", 40 << 20);

  CHECK(repo.json({"index"})["skipped"] == Json::parse(R"([
    {"file": "binary.py", "reason": "binary"}, {"file": "huge.c", "reason": "oversized"},
    {"file": "minified.js", "reason": "minified"}, {"file": "nested.js", "reason": "nested too deeply"}])"));
  CHECK(edges_of(repo) == "deep.js:2 -> deep.js:1 f\ngood.py:4 run -> good.py:1 total\n");
}

TEST_CASE("Cyclic bases, aliases and re-exports end", "[core]") {
  check_edges(R"(
--- a.py
from b import B, loop
class A(B):
    def run(self): self.stop(); self.missing(); loop()
--- b.py
from a import A, loop
from b import *
class B(A):
    def stop(self): ...
--- c.ts
export * from "./d";
export type T<X> = U<T<X>>;
import { U, nothing } from "./d";
declare const value: T<number>;
value.go(nothing());
--- d.ts
export * from "./c";
import { T } from "./c";
export type U<X> = T<[X, X]>;
)",
              "a.py:3 A.run -> b.py:4 stop");
}

}  // namespace pmm::test
