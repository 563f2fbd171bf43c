#include "harness/repo.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kShop = R"(
--- shop/cart.py
from shop.tax import vat

MAX_ITEMS = 40


class Basket:
    pass


class Cart(Basket):
    def total(self, rounding=2):
        # Discounts are applied before tax, because the invoice must show the net price of each line.
        return vat(self.discounted())

    def discounted(self):
        return 0

    def flush(self):
        pass

    def open(self):
        pass
--- shop/tax.py
def vat(amount):
    # 税率按收货地址计算，不看账单地址。
    return amount


def refund(amount):
    return -amount
--- README.md
# Shop

## Images

Thumbnails are generated lazily on the first request and cached beside the original.
--- pyproject.toml
[project]
requires-python = ">=3.11"
dependencies = ["sqlalchemy==2.0.30"]
)";

struct Shop : Repo {
  Shop() : Repo(kShop) { commit("Replace the pickle serializer with msgpack"); }

  Json judge(const std::string& text) const { return json({"cold-test", "-"}, text); }
  /// The verdict, and the rule and place of the first reason.
  std::string outcome(const std::string& text) const {
    const Json answer = judge(text);
    std::string summary = answer["verdict"];
    if (answer["reasons"].empty()) return summary;
    const Json& reason = answer["reasons"][0];
    summary += " " + reason["rule"].get<std::string>();
    return reason["file"].is_null()
               ? summary
               : formatted("{} {}:{}", summary, reason["file"].get<std::string>(), reason["line"].get<int>());
  }
};

}  // namespace

TEST_CASE("what the graph shows is rejected, with the line that shows it", "[memory][cold-test]") {
  const Shop shop;
  CHECK(shop.outcome("`Cart.total` calls `vat`.") == "reject structure shop/cart.py:13");
  CHECK(shop.outcome("`vat` is called by `Cart.total`.") == "reject structure shop/cart.py:13");
  CHECK(shop.outcome("`Cart` 继承自 `Basket`。") == "reject structure shop/cart.py:10");
  CHECK(shop.outcome("`refund` is defined in tax.py.") == "reject structure shop/tax.py:6");
  CHECK(shop.outcome("cart.py imports `vat`.") == "reject structure shop/cart.py:1");
  CHECK(shop.outcome("`MAX_ITEMS` is 40.") == "reject structure shop/cart.py:3");
  CHECK(shop.outcome("In `Cart.total`, `rounding` defaults to 2.") == "reject structure shop/cart.py:11");
}

TEST_CASE("what the graph contradicts is said to be wrong", "[memory][cold-test]") {
  const Shop shop;
  CHECK(shop.outcome("`Cart.total` calls `refund`.") == "reject contradicted shop/cart.py:11");
  CHECK(shop.outcome("`Cart.total` never calls `vat`.") == "reject contradicted shop/cart.py:13");
  CHECK(shop.outcome("`Basket` extends `Cart`.") == "reject contradicted shop/cart.py:6");
  CHECK(shop.outcome("`refund` is defined in cart.py.") == "reject contradicted shop/tax.py:6");
  CHECK(shop.outcome("`MAX_ITEMS` is 50.") == "reject contradicted shop/cart.py:3");
  CHECK(shop.outcome("`MAX_ITEMS` is 50, because the warehouse robots jam on heavier totes.") ==
        "pass contradicted shop/cart.py:3");
}

TEST_CASE("what is written already is rejected, with its source", "[memory][cold-test]") {
  const Shop shop;
  CHECK(shop.outcome("We apply discounts before tax so invoices show each line's net price.") ==
        "reject comment shop/cart.py:12");
  CHECK(shop.outcome("税率是按收货地址算的，不是账单地址。") == "reject comment shop/tax.py:2");
  CHECK(shop.outcome("A thumbnail is created on demand at its first request, then cached.") ==
        "reject docs README.md:5");
  CHECK(shop.outcome("We depend on SQLAlchemy 2.0.30.") == "reject manifest pyproject.toml:3");

  const Json answer = shop.judge("The pickle serializer was replaced by msgpack.");
  CHECK(answer["verdict"] == "reject");
  CHECK(answer["reasons"][0]["commit"] == trim(shop.git({"rev-parse", "HEAD"})));
  CHECK(answer["reasons"][0]["quote"] == "Replace the pickle serializer with msgpack");
}

TEST_CASE("phrasing shows what will not recur", "[memory][cold-test]") {
  const Shop shop;
  CHECK(shop.outcome("Fixed the rounding in the cart; the tests pass again.") == "reject transient");
  CHECK(shop.outcome("正在改购物车的测试，明天继续。") == "reject transient");
  CHECK(shop.outcome("Always give variables descriptive names.") == "reject generic");
  CHECK(shop.outcome("The price list is fixed by the franchise contract until 2030.") == "pass");
  CHECK(
      shop.outcome("Fixed the double charge: the acquirer replays webhooks, so handlers must always be idempotent.") ==
      "pass");
}

TEST_CASE("one clause that the repository does not tell lets a fact pass", "[memory][cold-test]") {
  const Shop shop;
  CHECK(shop.outcome("Never call `flush` before `open` returns: it deadlocks under load.") == "pass");
  CHECK(shop.outcome("The README says thumbnails are cached beside the original, but that is outdated.") == "pass");

  const Json answer =
      shop.judge("`Cart.total` calls `vat`, and the Swiss auditors reject any rounding after that step.");
  CHECK(answer["verdict"] == "pass");
  CHECK(answer["nearest"][0]["file"] == "shop/cart.py");
  CHECK(answer["home"] == Json{{"place", "comment"}, {"file", "shop/cart.py"}, {"line", 11}, {"symbol", "Cart.total"}});
  CHECK(shop.judge("Coupons are switched off for now, until the gateway is upgraded.")["home"]["section"] ==
        "workarounds");
  CHECK(shop.judge("The courier collects at four.")["home"]["place"] == "memory");
}

TEST_CASE("a stored note makes a restatement, a refinement or a contradiction an update", "[memory][cold-test]") {
  const Shop shop;
  REQUIRE(
      shop.pmm({"remember", "--title", "courier", "The courier refuses parcels above 20 kg without telling us."}).ok());
  for (const char* text :
       {"Parcels above 20 kg get refused by the courier.", "The courier now takes parcels up to 30 kg."}) {
    const Json answer = shop.judge(text);
    CHECK(answer["verdict"] == "update");
    CHECK(answer["existing"]["name"] == "courier");
  }
  CHECK(shop.outcome("The courier's labels fade in sunlight within a week.") == "pass");
}

TEST_CASE("a secret is rejected, and never shown", "[memory][cold-test]") {
  const Shop shop;
  shop.write("docs/deploy.md",
             "The canary host is reached through the tunnel, with password=hunter2secret as its login.\n");
  for (const char* text : {"The tunnel password is hunter2secret", "The canary host is reached through the tunnel."}) {
    for (const Words& command :
         {Words{"cold-test", "-v", text}, Words{"cold-test", "--json", text}, Words{"remember", text}}) {
      const Finished run = shop.pmm(command);
      CHECK(run.status == 1);
      CHECK_FALSE((run.out + run.err).contains("hunter2"));
    }
  }
}

TEST_CASE("a quote shows no part of a secret that its passage cuts", "[memory][cold-test]") {
  const Shop shop;
  std::string key = "-----BEGIN RSA PRIVATE KEY-----\n";
  for (int line = 0; line < 14; ++line) key += "Zq8Lw2Xv9TkP4mRb7YhC3nJd6GsF1aUe5oKiZq8Lw2Xv9TkP4mRb7YhC3nJd6GsF\n";
  shop.write("db.py", "def connect(db_password=84629173):\n    pass\n");
  shop.commit("Rotate\n\n" + key + "The zeppelin hangar was rekeyed after the burglary in Friedrichshafen.");
  for (const char* text : {"The zeppelin hangar was rekeyed after the burglary in Friedrichshafen.",
                           "In `connect`, `db_password` defaults to 1."}) {
    const std::string answer = dump(shop.judge(text));
    CHECK(answer.contains("reject"));
    CHECK_FALSE(contains_any(answer, {"Zq8Lw2", "84629173"}));
  }
}

TEST_CASE("all of a commit message counts but the lines that name people", "[memory][cold-test]") {
  const Shop shop;
  shop.write("x", "");
  shop.commit("Squash\n\nSigned-off-by: Wombat Quokka\n\nZeppelin mooring was dropped for hangar winches.");
  CHECK(shop.outcome("Zeppelin mooring was dropped for hangar winches.") == "reject history");
  CHECK(shop.outcome("Wombat Quokka signed off.") == "pass");
}

TEST_CASE("password files and links out of the project are never read", "[memory][cold-test]") {
  const Shop shop;
  const std::string fact = "Quarterly zeppelin inspections happen in Friedrichshafen.";
  shop.write(".pm/CRITICAL.md", fact);
  replace_file(shop.scratch() / "outside.md", fact);
  fs::create_symlink(shop.scratch() / "outside.md", shop.root() / "linked.md");
  const Json answer = shop.judge(fact);
  CHECK(answer["verdict"] == "pass");
  CHECK(answer["nearest"].empty());
}

TEST_CASE("the evidence follows edits, commits and resets", "[memory][cold-test]") {
  const Shop shop;
  const std::string fact = "Gift cards expire after eighteen months of dormancy.";
  CHECK(shop.outcome(fact) == "pass");
  shop.write("docs/cards.md",
             "\xEF\xBB\xBF# Cards\r\n\r\nText before it, which is long enough to stand alone.\r\n\r\n" + fact);
  CHECK(shop.outcome(fact) == "reject docs docs/cards.md:5");
  shop.remove("docs/cards.md");
  shop.write("shop/cards.py", "# " + fact + "\n");
  CHECK(shop.outcome(fact) == "reject comment shop/cards.py:1");
  shop.write("shop/cards.py", "");
  CHECK(shop.outcome(fact) == "pass");
  shop.commit(fact);
  CHECK(shop.outcome(fact) == "reject history");
  shop.git({"reset", "--hard", "HEAD~"});
  CHECK(shop.outcome(fact) == "pass");
}

TEST_CASE("a text that cannot be a note is wrong usage", "[memory][cold-test]") {
  const Shop shop;
  for (const std::string& text : {std::string(" \n"), std::string(20'000, 'a'), std::string("a\0b", 3)}) {
    const Finished run = shop.pmm({"cold-test", "-"}, text);
    CHECK(run.status == 2);
    CHECK(run.err.contains("the text"));
  }
}

}  // namespace pmm::test
