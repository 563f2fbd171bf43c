#include <unistd.h>

#include "query/rows.hpp"

namespace pmm::test {
namespace {

constexpr std::string_view kProject = R"(
--- shop/cart.py
class Cart:
    def total(self):
        return 1
--- web/<img src=x onerror=alert(1)>.py
from shop.cart import Cart

def charge():
    return Cart().total()
--- tests/test_cart.py
from shop.cart import Cart

def test_total():
    assert Cart().total()
--- CLAUDE.md
- `shop/cart.py#Cart.total` is in cents </script><b id="injected">bold</b>.
- `shop/cart.py#vanished` rounds down.
--- CLAUDE.local.md
- My own remark on `shop/cart.py#Cart` and `shop/cart.py#private_gone`.
)";

/// Uses the page as a person would, and leaves what it saw in `<pre id="seen">`.
constexpr std::string_view kVisit = R"(<script>
const seen = {};
const press = (id, key) => byId(id).dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const labels = (selector) => drawing.cy.nodes(selector).map((node) => node.data("label").split("\n")[0]).sort();
seen.overview = byId("panel").textContent;
seen.boxes = labels(".box");
seen.stale = labels(".stale");
press("graph", "ArrowRight");
press("graph", "Enter");
seen.opened = byId("trail").textContent;
press("graph", "Backspace");
byId("search").value = "cart.total";
byId("search").dispatchEvent(new Event("input"));
press("search", "Enter");
seen.symbol = byId("panel").textContent;
document.querySelector(".action").click();
document.querySelector("#trail button").click();
seen.hit = labels(".hit");
const background = () => getComputedStyle(document.body).backgroundColor;
const before = background();
byId("theme").click();
seen.themed = background() !== before;
seen.markup = document.querySelectorAll("#injected, img").length;
document.body.append(Object.assign(document.createElement("pre"), { id: "seen", textContent: JSON.stringify(seen) }));
</script>)";

}  // namespace

TEST_CASE("The report leaves personal notes out unless asked, and git status clean", "[query]") {
  const Repo repo(kProject);
  repo.commit();
  const std::string page = read_file(repo.json({"report"})["file"].get<std::string>()).value_or("");
  CHECK(page.contains("is in cents"));
  for (const std::string& withheld : Words{"My own remark", "private_gone", "<b id=", repo.scratch()})
    CHECK(!page.contains(withheld));
  CHECK(repo.pmm({"report", "--personal", "-o", "-"}).out.contains("My own remark"));
  CHECK(repo.git({"status", "--porcelain"}).empty());
  CHECK(repo.pmm({"report", "-o", "shop"}).err.contains("'shop': name a file"));
}

TEST_CASE("The report works in a browser, by keyboard", "[query][slow]") {
  const Repo repo(kProject);
  repo.pmm({"task", "add", "Round <i>totals</i>"});
  repo.write("../visit.html", repo.pmm({"report", "-o", "-"}).out + std::string(kVisit));
  Words chromium{"chromium",
                 "--headless",
                 "--disable-gpu",
                 "--disable-background-networking",
                 "--host-resolver-rules=MAP * ~NOTFOUND",
                 "--enable-logging=stderr",
                 "--dump-dom"};
  if (::geteuid() == 0) chromium.emplace_back("--no-sandbox");  // It does not start as root otherwise.
  chromium.push_back("file://" + (repo.scratch() / "visit.html").string());
  const Finished browser = run(repo.launch(chromium));
  INFO(browser.err);
  constexpr std::string_view kMark = "<pre id=\"seen\">";
  const std::size_t mark = browser.out.rfind(std::string(kMark) + "{");
  REQUIRE(mark != std::string::npos);
  const std::size_t start = mark + kMark.size();
  const Json seen = Json::parse(browser.out.substr(start, browser.out.find("</pre>", start) - start));

  CHECK(!browser.err.contains("Uncaught"));
  CHECK(seen["boxes"].size() == 3);
  CHECK(seen["stale"] == Json{"✗ 2"});
  CHECK(seen["overview"].get<std::string>().contains("vanished"));
  CHECK(seen["overview"].get<std::string>().contains("Round &lt;i&gt;totals"));
  CHECK(seen["opened"].get<std::string>().contains(" / "));
  for (const char* part : {"Callers (2)", "charge", "Tests (1)", "test_total", "&lt;/script&gt;&lt;b id="})
    CHECK(seen["symbol"].get<std::string>().contains(part));
  CHECK(seen["hit"].size() == 2);
  CHECK(seen["themed"] == true);
  CHECK(seen["markup"] == 0);
}

}  // namespace pmm::test
