#include "query/rows.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kCore = R"(def parse(text):
    return int(text)

def unused():
    return 0

def load(text):
    return parse(text)
)";

constexpr std::string_view kJava = R"(--- lib/src/main/java/A.java
class A { static void target() {} }
--- lib/src/test/java/ATest.java
class ATest { @Test void works() { A.target(); } }
)";

constexpr std::string_view kSwift = R"(--- Sources/App/A.swift
func target() {}
--- Tests/AppTests/ATests.swift
import XCTest
@testable import App
class ATests: XCTestCase { func testWorks() { target() } }
)";

std::string chain_project() {
  return "--- core.py\n" + std::string(kCore) + R"(--- api.py
from core import load

def handle(text):
    return load(text)

def ping():
    return 1
--- tests/test_api.py
from api import handle, ping

def test_handle():
    assert handle("1")

def test_ping():
    assert ping()
--- tests/test_core.py
import core

class TestCore:
    def test_parse(self):
        assert core.parse("1")
--- tests/test_other.py
def test_nothing():
    pass
)";
}

Words test_functions(const Repo& repo, const std::string& target) {
  return sorted(rows(repo.json({"impact", target})["test_functions"], {"name"}));
}

Words changes(const Repo& repo, const Words& arguments = {"impact", "--diff"}) {
  return rows(repo.json(arguments)["changes"], {"change", "file", "symbol"});
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  return std::string(text).replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("The impact of a function names its tests, nearest first, and why", "[query]") {
  const Repo repo(chain_project());
  const Json impact = repo.json({"impact", "parse"});
  CHECK(rows(impact["direct"], {"file", "uses"}) == Words{R"(core.py ["parse"])", R"(tests/test_core.py ["parse"])"});
  CHECK(rows(impact["transitive"], {"file", "depth"}) == Words{"api.py 2", "tests/test_api.py 3"});
  CHECK(impact["tests"] == Json{"tests/test_core.py", "tests/test_api.py"});
  CHECK(impact["direct_tests"] == Json{"tests/test_core.py"});
  CHECK(impact["why"]["tests/test_api.py"] == Json{"tests/test_api.py:4 test_handle calls handle",
                                                   "api.py:4 handle calls load", "core.py:8 load calls parse"});
  CHECK(impact["commands"] ==
        Json{"python3 -m pytest tests/test_core.py::TestCore::test_parse tests/test_api.py::test_handle"});
  CHECK(repo.pmm({"impact", "parse", "--tests"}).out == "tests/test_core.py\ntests/test_api.py\n");
  CHECK(repo.pmm({"impact", "parse"}).out.contains("tests/test_api.py: test_handle (→ handle → load → parse)"));
  CHECK(repo.json({"impact", "unused"})["tests"].empty());
}

TEST_CASE("The impact of a file spreads by files", "[query]") {
  const Repo repo(chain_project());
  const Json impact = repo.json({"impact", "core.py"});
  CHECK(impact["changed"] == Json{"core.py"});
  CHECK(rows(impact["direct"], {"file", "uses"}) == Words{R"(api.py ["load"])", R"(tests/test_core.py ["parse"])"});
  CHECK(rows(impact["transitive"], {"file", "depth"}) == Words{"tests/test_api.py 2"});
  CHECK(impact["commands"] == Json{"python3 -m pytest tests/test_core.py tests/test_api.py"});
}

TEST_CASE("Impact follows code that runs without a plain call", "[query]") {
  const Repo repo(R"(
--- lib.py
class Base:
    def area(self): pass
class Square(Base):
    def area(self): return 1
class Lock:
    def __enter__(self): pass
class Visitor:
    def visit(self, node): getattr(self, "visit_" + node)()
    def visit_name(self): pass
    def visit_call(self): self.visit_name()
def hook(): pass
Visitor.hook = hook
def measure(shape: Base): return shape.area()
def duck(thing): return thing.area()
def callback(): pass
def connect(): pass
def on_import(): pass
def demo(): pass
if __name__ == "__main__":
    demo()
--- plugin.py
from lib import on_import
on_import()
--- tests/conftest.py
import pytest
from lib import connect
@pytest.fixture
def database():
    return connect()
--- tests/test_lib.py
import lib
def test_dispatch(): lib.measure(None)
def test_duck(): lib.duck(None)
def test_with():
    with lib.Lock(): pass
def test_visit(): lib.Visitor()
def test_value(): sorted([], key=lib.callback)
def test_fixture(database): pass
class TestSetUp:
    def setup_method(self): lib.connect()
    def test_after(self): pass
--- tests/test_plugin.py
import plugin
def test_loaded(): pass
)");
  CHECK(test_functions(repo, "Square.area") == Words{"test_dispatch", "test_duck"});
  CHECK(test_functions(repo, "Lock.__enter__") == Words{"test_with"});
  CHECK(test_functions(repo, "visit_name") == Words{"test_visit"});
  CHECK(test_functions(repo, "hook") == Words{"test_visit"});
  CHECK(test_functions(repo, "callback") == Words{"test_value"});
  CHECK(test_functions(repo, "connect") == Words{"TestSetUp.test_after", "test_fixture"});
  CHECK(repo.json({"impact", "on_import"})["tests"] == Json{"tests/test_plugin.py"});
  CHECK(repo.json({"impact", "demo"})["tests"].empty());
}

TEST_CASE("A test that requests a route is affected by its view", "[query]") {
  const Repo repo(R"(
--- shop/views.py
def order(request, number): pass
--- shop/urls.py
from django.urls import path
from shop import views
urlpatterns = [
    path("orders/<int:number>/", views.order),
]
--- tests/test_site.py
def test_order(client): client.get("/orders/7/")
def test_home(client): client.get("/")
)");
  CHECK(test_functions(repo, "order") == Words{"test_order"});
  CHECK(repo.json({"impact", "order"})["exposed"].size() == 1);
}

TEST_CASE("A diff is mapped to the symbols that it changes", "[query]") {
  const Repo repo(chain_project());
  CHECK(repo.json({"impact", "--diff"})["tests"].size() == 3);
  const std::string base = repo.commit();
  CHECK(repo.pmm({"impact", "--diff"}).out == "No code changed.\n");

  repo.write("core.py", "# Parsing.\n\n" + replaced(kCore, "int(text)\n", "int(text)  # base 10\r\n"));
  CHECK(changes(repo).empty());
  repo.write("core.py", "import os\n" + replaced(kCore, "return parse(text)", "return parse(os.path.basename(text))"));
  CHECK(changes(repo) == Words{"modified core.py load"});
  CHECK(repo.json({"impact", "--diff"})["tests"] == Json{"tests/test_api.py"});

  repo.commit();
  repo.write("extra.py", "def fresh():\n    pass\n");
  CHECK(changes(repo) == Words{"added extra.py fresh"});
  for (const std::string& revision : {base, base + "..."})
    CHECK(changes(repo, {"impact", "--diff", revision}) == Words{"modified core.py load", "added extra.py fresh"});

  const Finished wrong = repo.pmm({"impact", "--diff=--output=x"});
  CHECK(wrong.status == 2);
  CHECK(wrong.err.contains("--output=x: no such revision"));
}

TEST_CASE("What still uses a deleted symbol is found", "[query]") {
  const Repo repo(chain_project());
  repo.write("bystander.py",
             "import core\ndef other(parse):\n    # parse()\n    return parse('parse')\nf = lambda parse: parse()\n");
  repo.commit();
  repo.write("core.py", replaced(kCore, "def parse(text):\n    return int(text)\n", ""));
  Json impact = repo.json({"impact", "--diff"});
  CHECK(impact["changed"] == Json{"core.py#parse"});
  CHECK(rows(impact["leftovers"], {"file", "from", "certain"}) ==
        Words{"core.py load true", "tests/test_core.py TestCore.test_parse true"});
  CHECK(impact["tests"] == Json{"tests/test_core.py", "tests/test_api.py"});

  repo.git({"checkout", "core.py"});
  repo.git({"mv", "core.py", "kernel.py"});
  impact = repo.json({"impact", "--diff"});
  CHECK(rows(impact["leftovers"], {"file", "line"}).front() == "api.py 1");
  CHECK(impact["bounded"] == true);
}

TEST_CASE("A deleted method's callers are certain only if the receiver has its type", "[query]") {
  const Repo repo(R"(
--- cart.py
class Cart:
    def get(self): pass
    def keep(self): pass
--- use.py
from cart import Cart
def use(options):
    cart = Cart()
    options.get()
    cart.get()
)");
  repo.commit();
  repo.write("cart.py", "class Cart:\n    def keep(self): pass\n");
  CHECK(rows(repo.json({"impact", "--diff"})["leftovers"], {"line", "certain"}) == Words{"5 true", "4 false"});
}

TEST_CASE("Tests cannot be bounded when configuration or fixtures change", "[query]") {
  const Repo repo(chain_project());
  repo.commit();
  repo.write("README.md", "Hello\n");
  CHECK(repo.json({"impact", "--diff"})["bounded"] == true);
  for (const char* path : {"pyproject.toml", "tests/data/case.md", "templates/page.html", "jest.config.js"}) {
    repo.write(path, "x\n");
    const Json impact = repo.json({"impact", "--diff"});
    CHECK(impact["unbounded"] == Json{path});
    CHECK(impact["commands"] == Json{"python3 -m pytest"});
    repo.remove(path);
  }
  repo.write("settings.ini", "x\n");
  const Finished piped = repo.pmm({"impact", "--diff", "--tests"});
  CHECK(lines_of(piped.out).size() == 3);
  CHECK(piped.err.contains("cannot bound the tests"));
}

TEST_CASE("Each ecosystem gets its own test command", "[query]") {
  const auto [files, command] = GENERATE(table<std::string, std::string>({
      {"--- a.py\ndef target(): pass\n--- tests/test_a.py\nimport unittest, a\nclass A(unittest.TestCase):\n    def "
       "test_a(self): a.target()\n",
       "python3 -m unittest tests.test_a.A.test_a"},
      {"--- Cargo.toml\n[package]\nname = \"a\"\n--- src/lib.rs\nfn target() {}\n#[test]\nfn works() { target(); "
       "}\n#[test]\nfn other() {}\n",
       "cargo test -- works"},
      {"--- pom.xml\n" + std::string(kJava), "mvn test '-Dtest=ATest#works' '-Dsurefire.failIfNoSpecifiedTests=false'"},
      {"--- settings.gradle\n--- gradlew\n--- lib/build.gradle\n" + std::string(kJava),
       "./gradlew :lib:test --tests ATest.works"},
      {"--- Package.swift\n" + std::string(kSwift), "swift test --filter ATests/testWorks"},
      {"--- App.xcodeproj/project.pbxproj\n" + std::string(kSwift),
       "xcodebuild test -scheme App -only-testing:AppTests/ATests/testWorks"},
      {"--- svc/go.mod\nmodule m\n--- svc/p/a.go\npackage p\nfunc target() {}\n"
       "--- svc/p/a_test.go\npackage p\nimport \"testing\"\nfunc TestA(t *testing.T) { target() }\nfunc TestB(t "
       "*testing.T) {}\n",
       "(cd svc && go test ./p -run '^(TestA)$')"},
      {"--- package.json\n{\"devDependencies\":{\"vitest\":\"1\"}}\n--- a.ts\nexport function target() {}\n"
       "--- a b.test.ts\nimport { target } from './a';\nit('works. well', () => { target(); });\n",
       "npx vitest run 'a b.test.ts'"},
      {"--- package.json\n{\"devDependencies\":{\"jest\":\"1\"}}\n--- a.js\nfunction target() {}\nfunction other() "
       "{}\nmodule.exports = { target, other };\n"
       "--- a.test.js\nconst { target } = require('./a');\ntest('a', () => { target(); });\n"
       "--- b.test.js\nconst { other } = require('./a');\ntest('b', () => { other(); });\n",
       "npx jest --runTestsByPath a.test.js"},
  }));
  CHECK(Repo(files).pmm({"impact", "target", "--commands"}).out == command + "\n");
}

TEST_CASE("A package's test runner is the one that it runs, not one that it only mentions", "[query]") {
  const auto [package, command] = GENERATE(table<std::string, std::string>({
      {R"({"devDependencies":{"jest-leak-detector":"1","eslint-plugin-vitest":"1","ava":"1"}})", "npx ava"},
      {R"({"scripts":{"test":"xo&&mocha"},"devDependencies":{"vitest":"1","mocha":"1"}})", "npx mocha"},
      {R"({"scripts":{"test":"npm run test:unit","test:unit":"c8 node --test"},"dependencies":{"jest":"1"}})",
       "node --test"},
      {R"({"scripts":{"test:e2e":"mocha","test":"node node_modules/jest/bin/jest.js"}})", "npx jest --runTestsByPath"},
      {"\xEF\xBB\xBF{\"scripts\":[1],\r\n\"jest\":{}}", "npx jest --runTestsByPath"},
  }));
  const Repo repo(R"(
--- a.js
export function target() {}
--- a.test.js
import { target } from './a.js';
test('a', () => { target(); });
)");
  repo.write("package.json", package);
  CHECK(repo.pmm({"impact", "target", "--commands"}).out == command + " a.test.js\n");
}

TEST_CASE("A diff in a partial clone reaches no remote, and says how to get what it lacks", "[query]") {
  const Repo repo("--- a.py\ndef old(): pass\n");
  const std::string first = repo.commit();
  repo.write("a.py", "def new(): pass\n");
  repo.commit();
  repo.git({"config", "uploadpack.allowFilter", "true"});
  const std::string clone = repo.scratch() / "clone";
  repo.git({"clone", "-q", "--filter=blob:none", "file://" + repo.root().string(), clone});

  const Words question{"--root", clone, "impact", "--diff", first};
  CHECK(repo.pmm(question).err.contains(formatted("`git diff --stat {:.12}` fetches them", first)));
  repo.git({"-C", clone, "diff", "--stat", first});
  CHECK(repo.pmm(question).out.contains("old (deleted)"));
}

}  // namespace pmm::test
