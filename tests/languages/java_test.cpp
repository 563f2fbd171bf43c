#include "languages/edges.hpp"

namespace pmm::test {

TEST_CASE("Java names follow packages, imports and nesting", "[languages][java]") {
  check_edges(R"(
--- a/Cart.java
package shop.a;
public class Cart {
  public Cart() { this(1); }
  Cart(int size) {}
  public static void reset() {}
  public static class Line { public void price() {} }
}
--- b/Cart.java
package shop.b;
class Cart { static void reset() {} }
--- b/Till.java
package shop.b;
import shop.a.Cart;
import static shop.a.Cart.*;
class Till {
  void open(java.io.File file) {
    new Cart();
    reset();
    shop.b.Cart.reset();
    new Cart.Line().price();
    file.reset();
  }
}
)",
              R"(
    a/Cart.java:3 Cart.Cart -> a/Cart.java:4 Cart
    b/Till.java:6 Till.open -> a/Cart.java:3 Cart
    b/Till.java:7 Till.open -> a/Cart.java:5 reset
    b/Till.java:8 Till.open -> b/Cart.java:2 reset
    b/Till.java:9 Till.open -> a/Cart.java:6 Line
    b/Till.java:9 Till.open -> a/Cart.java:6 price
  )");
}

TEST_CASE("Java overloads go by the arguments' types", "[languages][java]") {
  check_edges(R"(
--- Log.java
class Log {
  void put(int n) {}
  void put(long n) {}
  void put(Object o) {}
  void put(String s) {}
  void put(char... all) {}
  <T extends Comparable<T>> void sort(T one) {}
  void sort(int[] all) {}
  void use(short s, Integer boxed, char[] letters, int[] numbers) {
    put(s);
    put(1 + 2L);
    put(boxed);
    put("n" + 1);
    put(letters);
    put(numbers);
    put('a', 'b');
    sort("a");
  }
}
)",
              R"(
    Log.java:10 Log.use -> Log.java:2 put
    Log.java:11 Log.use -> Log.java:3 put
    Log.java:12 Log.use -> Log.java:4 put
    Log.java:13 Log.use -> Log.java:5 put
    Log.java:14 Log.use -> Log.java:6 put
    Log.java:15 Log.use -> Log.java:4 put
    Log.java:16 Log.use -> Log.java:6 put
    Log.java:17 Log.use -> Log.java:7 sort
  )");
}

TEST_CASE("Java types pass through generics, lambdas and patterns", "[languages][java]") {
  check_edges(R"(
--- Shop.java
import java.util.*;
record Item(Tax tax) {}
class Tax { void pay() {} }
interface Visitor<T> { void visit(T one); }
class Shop {
  void each(Visitor<Tax> visitor) {}
  void run(List<Item> items, Map<String, Tax> taxes, Object any, Tax[] array) {
    items.stream().map(Item::tax).forEach(tax -> tax.pay());
    for (var entry : taxes.entrySet()) entry.getValue().pay();
    if (any instanceof Item item) item.tax();
    each(one ->
      one.pay());
    array[0].pay();
    new Object() { void pay() {}
      void later() { pay(); } };
  }
}
)",
              R"(
    Shop.java:8 Shop.run -> Shop.java:3 pay
    Shop.java:9 Shop.run -> Shop.java:3 pay
    Shop.java:10 Shop.run -> Shop.java:2 tax
    Shop.java:11 Shop.run -> Shop.java:6 each
    Shop.java:12 Shop.run -> Shop.java:3 pay
    Shop.java:13 Shop.run -> Shop.java:3 pay
    Shop.java:15 Shop.run.later -> Shop.java:14 pay
  )");
}

TEST_CASE("A Java method overrides only what has its parameters", "[languages][java]") {
  check_edges(R"(
--- Sink.java
interface Sink<T> {
  void put(T one);
  void close(int code);
}
abstract class Text implements Sink<String> {
  public void put(String one) {}
  public void close(String why) {}
}
)",
              "Sink.java:6 Text.put -> Sink.java:2 put", "override");
}

TEST_CASE("Spring routes come from annotations", "[languages][java]") {
  check_routes(R"(
--- Orders.java
@RestController @RequestMapping("/api/orders")
class Orders {
  @GetMapping void list() {}
  @PostMapping(value = {"/new", "add"}, produces = "text/plain") void add() {}
  @RequestMapping(path = "/{id}", method = RequestMethod.PUT) void put() {}
  // @DeleteMapping("/old")
  void old() {}
}
@FeignClient("stock") interface Stock { @GetMapping("/stock") void count(); }
)",
               R"(
    GET /api/orders Orders.list
    POST /api/orders/add Orders.add
    POST /api/orders/new Orders.add
    PUT /api/orders/{id} Orders.put
  )");
}

TEST_CASE("Impact names the JUnit tests of a method", "[languages][java]") {
  const Repo repo(R"(
--- src/main/java/Cart.java
class Cart { int total() { return 0; } }
--- src/test/java/CartTest.java
class CartTest {
  @Test void addsUp() { new Cart().total(); }
  @Test void startsEmpty() {}
}
)");
  const std::string tests = repo.json({"impact", "Cart.total"})["test_functions"].dump();
  CHECK(tests.contains("addsUp"));
  CHECK_FALSE(tests.contains("startsEmpty"));
}

}  // namespace pmm::test
