#include "languages/edges.hpp"

namespace pmm::test {

TEST_CASE("Kotlin extensions are found by import and receiver", "[languages][kotlin]") {
  check_edges(R"(
--- data/Model.kt
package data
class Row
class Page
fun Row.show() = 1
fun Page.show() = 2
fun Context.toast(text: String) {}
fun Context.toast(id: Int) {}
--- other/Other.kt
package other
fun data.Row.show() = 3
--- ui/Screen.kt
package ui
import data.*
fun Context.draw(rows: List<Row>, page: Page?) {
  rows.filter { true }.map { it.show() }
  page?.show()
  toast(R.string.done)
}
)",
              R"(
    ui/Screen.kt:4 draw -> data/Model.kt:4 show
    ui/Screen.kt:5 draw -> data/Model.kt:5 show
    ui/Screen.kt:6 draw -> data/Model.kt:7 toast
  )");
}

TEST_CASE("Kotlin function literals see their receiver", "[languages][kotlin]") {
  check_edges(R"(
--- Page.kt
class Html { fun add() {} }
fun html(title: String = "", build: Html.() -> Unit) {}
class Page(val root: Html) {
  fun add() {}
  fun render() {
    html {
      add()
    }
    root.apply { add() }
    root.also { add() }
    with(root) { this@Page.add() }
    root.let { run { it.add() } }
  }
}
)",
              R"(
    Page.kt:6 Page.render -> Page.kt:2 html
    Page.kt:7 Page.render -> Page.kt:1 add
    Page.kt:9 Page.render -> Page.kt:1 add
    Page.kt:10 Page.render -> Page.kt:4 add
    Page.kt:11 Page.render -> Page.kt:4 add
    Page.kt:12 Page.render -> Page.kt:1 add
  )");
}

TEST_CASE("Kotlin types pass through casts, companions and properties", "[languages][kotlin]") {
  check_edges(R"(
--- Shop.kt
class Tax { fun pay() {}
  companion object { fun of() = Tax() } }
sealed interface Reply<T>
data class Done<T>(val value: T) : Reply<T>
class Load { operator fun invoke(): Tax = TODO() }
class Shop(private val load: Load) {
  val tax by lazy { Tax.of() }
  fun run(reply: Reply<Tax>, any: Any, pair: Pair<Int, Tax>) {
    when (reply) { is Done -> reply.value.pay() }
    if (any !is Tax) return
    any.pay()
    tax.pay()
    val (_, second) = pair; second.pay()
    load()
      .pay()
  }
}
)",
              R"(
    Shop.kt:2 Tax.of -> Shop.kt:1 Tax
    Shop.kt:7 Shop.tax -> Shop.kt:2 of
    Shop.kt:9 Shop.run -> Shop.kt:1 pay
    Shop.kt:11 Shop.run -> Shop.kt:1 pay
    Shop.kt:12 Shop.run -> Shop.kt:1 pay
    Shop.kt:13 Shop.run -> Shop.kt:1 pay
    Shop.kt:14 Shop.run -> Shop.kt:5 invoke
    Shop.kt:15 Shop.run -> Shop.kt:1 pay
  )");
}

TEST_CASE("Kotlin and Java call each other", "[languages][kotlin]") {
  check_edges(R"(
--- Bank.java
package shop;
public class Bank {
  public Bank getBranch() { return this; }
  public void send(int sum) {}
  public void send(String note) {}
  void audit(Till till) {
    till.getBank().send(1);
    TillKt.close(till);
    Clock.INSTANCE.tick();
  }
}
--- Till.kt
package shop
class Till(val bank: Bank)
object Clock { fun tick() {} }
fun Till.close() = bank.branch.send("closed")
)",
              R"(
    Bank.java:7 Bank.audit -> Bank.java:4 send
    Bank.java:8 Bank.audit -> Till.kt:4 close
    Bank.java:9 Bank.audit -> Till.kt:3 tick
    Till.kt:4 close -> Bank.java:5 send
  )");
}

TEST_CASE("Kotlin that the grammar misreads keeps its edges", "[languages][kotlin]") {
  check_edges(R"(
--- Odd.kt
class Tax { fun pay() = true }
fun <T> pick(one: Any): T = TODO()
@Composable
@OptIn(Preview::class)
private fun Screen(tax: Tax) {
  pick<Tax>(tax)
    .pay()
  if (!tax.pay()) println("}")
}
class Taxes(all: List<Tax>) : List<Tax> by all {
  fun settle() = first().pay()
}
)",
              R"(
    Odd.kt:6 Screen -> Odd.kt:2 pick
    Odd.kt:7 Screen -> Odd.kt:1 pay
    Odd.kt:8 Screen -> Odd.kt:1 pay
    Odd.kt:11 Taxes.settle -> Odd.kt:1 pay
  )");
}

TEST_CASE("Kotlin that ends inside an annotation is still read", "[languages][kotlin]") {
  const Repo repo;
  repo.write("Cut.kt", "fun a() = 1\nfun b() = a()\nclass C\n@Inje");
  CHECK(edges_of(repo) == "Cut.kt:2 b -> Cut.kt:1 a\n");
}

TEST_CASE("Spring routes come from Kotlin too", "[languages][kotlin]") {
  check_routes(R"(
--- Orders.kt
@RestController
@RequestMapping("/orders")
class Orders {
  @GetMapping("/{id}") fun one() = 1
  @RequestMapping(path = ["/a"], method = [RequestMethod.POST]) fun add() = 2
}
)",
               R"(
    GET /orders/{id} Orders.one
    POST /orders/a Orders.add
  )");
}

}  // namespace pmm::test
