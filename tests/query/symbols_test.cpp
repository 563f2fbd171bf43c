#include <random>

#include "cli/page.hpp"
#include "query/rows.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kShop = R"(
--- shop/__init__.py
--- shop/cart.py
class Priced:
    def total(self):
        return 0

class Cart(Priced):
    def __init__(self, items):
        self.items = items

    def total(self):
        return super().total() + sum(self.items)

class GiftCart(Cart):
    pass

def total(
    first,  # in cents
    second,
):
    return first + second
--- shop/pay.py
from shop.cart import Cart, GiftCart, Priced, total

def charge():
    cart = Cart([1])
    return cart.total()

def quote(thing: Priced):
    return thing.total()

def guess(thing):
    return thing.total()

def fold(amounts):
    return map(total, amounts, amounts)

def gift():
    return GiftCart([])
)";

Words definitions(const Repo& repo, const std::string& spelling) {
  return rows(repo.json({"where", spelling})["definitions"], {"file", "qualified"});
}

Words callers(const Repo& repo, const std::string& spelling) {
  return rows(repo.json({"callers", spelling})["callers"], {"from", "how"});
}

}  // namespace

TEST_CASE("Every spelling of a symbol finds it", "[query]") {
  const Repo repo(kShop);
  for (const char* spelling :
       {"Cart.total", "Cart::total", "Cart#total", "Cart.total()", "shop.cart.Cart.total", "shop.Cart.total",
        "shop/cart.py#Cart.total", "cart.py::Cart::total", "GiftCart.total", "C?rt.tot*"}) {
    INFO(spelling);
    CHECK(definitions(repo, spelling) == Words{"shop/cart.py Cart.total"});
  }
  CHECK(definitions(repo, "shop/cart.py#total") == Words{"shop/cart.py total"});
  CHECK(definitions(repo, "cart.total") == Words{"shop/cart.py total"});
  CHECK(definitions(repo, "total").size() == 3);
  CHECK(definitions(repo, "pay.total").empty());
  CHECK(rows(repo.json({"where", "cart.total"})["definitions"], {"line", "end_line", "kind", "sig"}) ==
        Words{"15 19 function def total(first, second)"});
}

TEST_CASE("Asking for Fetch never answers for FetchAll", "[query]") {
  const Repo repo("--- a.go\npackage a\nfunc FetchAll() {}\nfunc use() { FetchAll() }\n");
  const Finished text = repo.pmm({"callers", "Fetch"});
  CHECK(text.status == 1);
  CHECK(text.out.empty());
  CHECK(text.err == "pmm: no symbol 'Fetch'; did you mean FetchAll?\n");
  CHECK(callers(repo, "Fetch").empty());
  CHECK(repo.json({"where", "fetchlal"})["suggestions"] == Json{"FetchAll"});

  repo.write("b.go", "package a\nfunc Fetch() {}\nfunc one() { Fetch() }\n");
  CHECK(callers(repo, "Fetch") == Words{"one direct"});
}

TEST_CASE("Callers are told apart by how sure the call is", "[query]") {
  const Repo repo(kShop);
  CHECK(callers(repo, "Cart.total") == Words{"charge direct", "quote dispatch", "guess possible"});
  CHECK(callers(repo, "cart.total") == Words{"fold reference"});
  CHECK(callers(repo, "Cart") == Words{"charge direct", "gift direct", "GiftCart reference"});
  CHECK(callers(repo, "GiftCart") == Words{"gift direct"});
  CHECK(repo.pmm({"callers", "Cart.total"}).out == R"(shop/cart.py:9 method Cart.total
1 caller:
  shop/pay.py:5 charge: return cart.total()
1 by dispatch:
  shop/pay.py:8 quote: return thing.total()
1 possible (receiver unknown):
  shop/pay.py:11 guess: return thing.total()
)");
  CHECK(rows(repo.json({"callees", "charge"})["callees"], {"line", "to", "how"}) ==
        Words{"4 Cart.__init__ direct", "5 Cart.total direct"});
  CHECK(rows(repo.json({"callees", "quote"})["callees"], {"to", "how"}) ==
        Words{"Priced.total direct", "Cart.total dispatch"});
}

TEST_CASE("Overload signatures stand with their definition", "[query]") {
  const Repo repo(R"(
--- a.ts
export function pick(a: string): string;
export function pick(a: number): number;
export function pick(a: any) { return a; }
export function use() { return pick(1); }
)");
  const Json found = repo.json({"where", "pick"})["definitions"];
  CHECK(rows(found, {"line"}) == Words{"3"});
  CHECK(found[0]["declarations"].size() == 2);
  CHECK(callers(repo, "pick") == Words{"use direct"});
}

TEST_CASE("A prototype stands with its definition, and a static namesake apart", "[query]") {
  const Repo repo(R"(
--- a.h
int open_it(void);
--- a.c
#include "a.h"
int open_it(void) { return 1; }
--- b.c
static int open_it(void) { return 2; }
)");
  const Json found = repo.json({"where", "open_it"})["definitions"];
  CHECK(rows(found, {"file", "declarations"}) == Words{R"(a.c [{"file":"a.h","line":1}])", "b.c []"});
}

TEST_CASE("200 callers are counted in full even when the list is cut", "[query]") {
  std::string source = "def target():\n    pass\n";
  for (int index = 0; index < 200; ++index) source += formatted("def caller_{}():\n    target()\n", index);
  const Repo repo("--- a.py\n" + source);
  CHECK(repo.json({"callers", "target"})["callers"].size() == 200);
  const Json limited = repo.json({"callers", "target", "--limit", "5"});
  CHECK(limited["total"] == 200);
  CHECK(limited["callers"].size() == 5);
  CHECK(repo.pmm({"callers", "target", "--limit", "5"}).out.contains("… 195 more of 200\n"));
  const std::string cut = repo.pmm({"callers", "target", "--budget", "100"}).out;
  CHECK(cut.contains("200 callers:"));
  CHECK(estimate_tokens(cut) <= 100);
  CHECK(repo.pmm({"callers", "target", "--budget", "0"}).out.contains("caller_199"));
}

TEST_CASE("A page keeps to its budget and accounts for every entry", "[query]") {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    const std::size_t budget = 60 + random() % 400;
    Page page(budget);
    std::size_t offered = 0;
    for (std::size_t list = random() % 4; list > 0; --list) {
      std::vector<std::string> entries(random() % 40);
      for (std::string& entry : entries) entry = "entry " + std::string(random() % 60, 'x');
      offered += entries.size();
      page.list("List:", entries, 1 + random() % 3);
    }
    const std::string text = page.text();
    std::size_t accounted = 0;
    for (const std::string_view line : lines_of(text))
      accounted += line.starts_with("  entry") ? 1
                   : line.starts_with("  … ")  ? std::stoul(std::string(split(line, ' ')[1]))
                                               : 0;
    REQUIRE(estimate_tokens(text) <= budget);
    REQUIRE(accounted == offered);
  }
}

TEST_CASE("Line ends, a BOM, Latin-1 and odd paths change no answer", "[query]") {
  const Repo repo("--- lib.py\ndef target(a):\n    pass\n");
  repo.write("购物 车\n.py",
             "\xEF\xBB\xBF"
             "from lib import target\r\ndef use(x):\r\n    target(1)  # caf\xE9\r\n");
  CHECK(rows(repo.json({"callers", "target"})["callers"], {"file", "line", "text"}) ==
        Words{"购物 车\n.py 3 target(1) # caf\uFFFD"});
  CHECK(rows(repo.json({"where", "购物 车\n.py#use"})["definitions"], {"sig"}) == Words{"def use(x)"});
}

TEST_CASE("A skipped file is named if it may matter", "[query]") {
  const Repo repo("--- lib.js\nexport function target() {}\nexport function other() {}\n");
  repo.write("blob.js", std::string("target();\0\0\0", 12));
  CHECK(rows(repo.json({"index"})["skipped"], {"file", "reason"}) == Words{"blob.js binary"});
  CHECK(repo.pmm({"callers", "target"}).out.contains("blob.js (binary)"));
  CHECK(rows(repo.json({"impact", "target"})["skipped"], {"file"}) == Words{"blob.js"});
  CHECK(repo.json({"callers", "other"})["skipped"].empty());
}

TEST_CASE("The export has each symbol and edge once, in a fixed order", "[query]") {
  const Repo repo("--- b.py\nclass B:\n    def go(self): pass\ndef f(): pass\n");
  repo.pmm({"index"});
  repo.write("a.py", "from b import f\ndef g(x):\n    f(); f()\n    x.go()\n");
  const std::string exported = repo.pmm({"export"}).out;
  CHECK(exported ==
        R"({"type":"symbol","file":"a.py","line":2,"end_line":4,"kind":"function","name":"g","qualified":"g"}
{"type":"edge","kind":"import","file":"a.py","line":1,"from":"","to_file":"b.py","to_line":3,"to_name":"f"}
{"type":"edge","kind":"call","file":"a.py","line":3,"from":"g","to_file":"b.py","to_line":3,"to_name":"f"}
{"type":"edge","kind":"possible-call","file":"a.py","line":4,"from":"g","to_file":"b.py","to_line":2,"to_name":"go","candidates":1}
{"type":"symbol","file":"b.py","line":1,"end_line":2,"kind":"class","name":"B","qualified":"B"}
{"type":"symbol","file":"b.py","line":2,"end_line":2,"kind":"method","name":"go","qualified":"B.go"}
{"type":"symbol","file":"b.py","line":3,"end_line":3,"kind":"function","name":"f","qualified":"f"}
)");
  CHECK(repo.json({"index"})["parsed"] == 0);
  CHECK(repo.json({"index", "--rebuild"})["parsed"] == 2);
  CHECK(repo.pmm({"export"}).out == exported);
}

TEST_CASE("Answers bring the notes on what was asked about", "[query]") {
  const Repo repo(kShop);
  repo.write("CLAUDE.md", "- `shop/pay.py#charge` must stay idempotent.\n");
  for (const Words& question :
       {Words{"where", "charge"}, {"callers", "charge"}, {"deps", "shop/pay.py"}, {"impact", "Cart.total"}}) {
    INFO(question[0]);
    CHECK(rows(repo.json(question)["notes"], {"doc", "line"}) == Words{"CLAUDE.md 1"});
  }
  CHECK(repo.json({"where", "guess"})["notes"].empty());
}

TEST_CASE("Answers quote no secret from the source", "[query]") {
  const std::string token = "ghp_" + std::string("Zk3vQ9xT7mLp2RbW8nYc4HdJ6sFg1AeU5oIq");
  const Repo repo(formatted("--- a.py\nTOKEN = \"{0}\"\ndef log_in(key): pass\nlog_in(\"{0}\")\n", token));
  for (const Words& question :
       std::vector<Words>{{"map", "a.py"}, {"callers", "log_in"}, {"where", "TOKEN", "--json"}}) {
    const std::string answer = repo.pmm(question).out;
    CHECK(answer.contains("[secret]"));
    CHECK(!answer.contains(token.substr(0, 12)));
  }
}

}  // namespace pmm::test
