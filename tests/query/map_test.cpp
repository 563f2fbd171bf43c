#include "query/rows.hpp"

namespace pmm::test {
namespace {

/// A large class and a small helper that ten modules use, and a vendored and a test class that are larger still.
std::string layered_project() {
  std::string body;
  for (int index = 0; index < 30; ++index) body += formatted("    def step_{0}(self):\n        return {0}\n", index);
  std::string files = "--- requirements.txt\nFlask==3.0\n--- app/util.py\ndef tidy(x):\n    return x\n";
  files += "--- app/core/engine.py\nclass Engine:\n" + body;
  files += "--- app/billing.py\ndef send_invoice():\n    pass\n";
  files += "--- vendor/big.py\nclass Vendored:\n" + body + body;
  files += "--- tests/helpers.py\nclass Helper:\n" + body + body;
  files += "--- app/main.py\nif __name__ == '__main__':\n    print(1)\n";
  for (int index = 0; index < 10; ++index)
    files += formatted(
        "--- app/parts/p{0}.py\nfrom app.core.engine import Engine\nfrom app.util import tidy\nfrom vendor.big import "
        "Vendored\nimport json\n"
        "def part_{0}():\n    tidy(Vendored())\n    tidy(2)\n    return tidy(Engine())\n",
        index);
  return files;
}

}  // namespace

TEST_CASE("The map leads with what the project is built on", "[query]") {
  const Repo repo(layered_project());
  const Json map = repo.json({"map"});
  CHECK(map["definitions"][0]["ident"] == "Engine");
  CHECK(map["stack"] == Json{"python", "pip", "flask"});
  CHECK(rows(map["entry_points"], {"file"}) == Words{"app/main.py"});
  for (const std::string& file : rows(map["definitions"], {"file"})) CHECK(file.starts_with("app/"));
  CHECK(repo.json({"map", "--no-cache"}) == map);

  CHECK(repo.json({"map", "--mentioned", "send_invoice"})["definitions"][0]["ident"] == "send_invoice");
  CHECK(repo.json({"map", "--mentioned", "nothing,Invoice"})["definitions"][0]["ident"] == "send_invoice");
  CHECK(repo.json({"map", "tests"})["definitions"][0]["ident"] == "Helper");
  CHECK(estimate_tokens(repo.pmm({"map", "--budget", "150"}).out) <= 150);

  repo.remove("app/core/engine.py");
  CHECK(repo.json({"map"})["definitions"][0]["ident"] != "Engine");
}

TEST_CASE("A file's map is its outline", "[query]") {
  const Repo repo("--- a.py\nclass A:\n    def one(self, x):\n        def inner(): pass\n\ndef two(): pass\n");
  CHECK(repo.pmm({"map", "a.py"}).out ==
        "a.py: 5 lines, 3 definitions\n1 class A\n  2 def one(self, x)\n5 def two()\n");
  CHECK(Repo().json({"map"})["files"] == 0);
}

TEST_CASE("deps lists both directions, for a path written in any way", "[query]") {
  const Repo repo(layered_project());
  const Json deps = repo.json({"deps", "app/parts/p1.py"});
  CHECK(deps["internal"] ==
        Json{{"app/util.py", {"tidy"}}, {"app/core/engine.py", {"Engine"}}, {"vendor/big.py", {"Vendored"}}});
  CHECK(deps["external"] == Json{"json"});
  CHECK(repo.json({"deps", "app/util.py"})["rdeps"].size() == 10);

  for (const std::string& path : Words{"../util.py", "app/util.py", "util.py", repo.root() / "app/util.py"}) {
    Launch launch = repo.launch({"pmm", "deps", path, "--json"});
    launch.folder = repo.root() / "app/parts";
    CHECK(Json::parse(run(launch).out)["file"] == "app/util.py");
  }
}

TEST_CASE("A wrong path is named", "[query]") {
  const Repo repo("--- app/cart.py\n--- notes.txt\n");
  for (const char* command : {"deps", "map", "impact"}) {
    const Finished missing = repo.pmm({command, "app/crat.py"});
    CHECK(missing.status == 1);
    CHECK(missing.err.contains("'app/crat.py'; did you mean app/cart.py?"));
  }
  CHECK(repo.pmm({"deps", "../outside.py"}).status == 1);
  CHECK(repo.pmm({"deps", "notes.txt"}).err.contains("'notes.txt' is not indexed"));
  CHECK(repo.pmm({"deps", "app"}).err.contains("'app' is a folder"));
  CHECK(repo.pmm({"impact"}).status == 2);
}

TEST_CASE("Diagrams keep names as text", "[query]") {
  const Repo repo("--- lib.py\ndef f(): pass\n--- a\"]<b>.py\nfrom lib import f\n");
  CHECK(repo.pmm({"deps", "lib.py", "--format", "mermaid"}).out == R"(flowchart LR
  n0["lib.py"]
  style n0 stroke-width:3px
  n1["a#34;#93;#60;b#62;.py"]
  n1 -->|"1"| n0
)");
  CHECK(repo.pmm({"impact", "lib.py", "--format", "dot"}).out.contains("n1 [label=\"a\\\"]<b>.py\"];\n  n1 -> n0"));
  CHECK(repo.pmm({"map", "--format", "dot", "--limit", "1"}).out.contains("1 more"));

  // Marks that mean something only inside a label: an entity, Markdown and an icon.
  repo.write("__a_b__&lt;fa:fa-x.py", "from lib import f\n");
  CHECK(repo.pmm({"deps", "lib.py", "--format", "mermaid"}).out.contains("#95;#95;a_b#95;#95;#38;lt#59;fa#58;fa-x.py"));
  CHECK(repo.pmm({"deps", "lib.py", "--format", "dot"}).out.contains("__a_b__&amp;lt;fa:fa-x.py"));
}

}  // namespace pmm::test
