#include "languages/edges.hpp"

namespace pmm::test {

TEST_CASE("C# names follow namespaces, usings and partial types", "[languages][csharp]") {
  check_edges(R"(
--- App.csproj
<Project><ItemGroup><Using Include="Shop.Text" /></ItemGroup></Project>
--- Cart.cs
global using Shop.Model;
namespace Shop.Model;
public partial class Cart { public void Clear() => Save(); }
public class Reply { public static void Send() {} }
public class Reply<T> { public static void Send() {} }
--- Cart.Store.cs
namespace Shop.Model { partial class Cart { void Save() {} } }
--- Text.cs
namespace Shop.Text { public static class Names { public static void Print(this Cart cart) {} } }
namespace Shop.Unused { public static class Names { public static void Print(this Cart cart) {} } }
--- Till.cs
namespace App;
class Till(Cart cart) {
  void Close() {
    cart?.Clear();
    cart.Print();
    Reply.Send();
    Reply<int>.Send();
  }
}
)",
              R"(
    Cart.cs:3 Cart.Clear -> Cart.Store.cs:1 Save
    Till.cs:4 Till.Close -> Cart.cs:3 Clear
    Till.cs:5 Till.Close -> Text.cs:1 Print
    Till.cs:6 Till.Close -> Cart.cs:4 Send
    Till.cs:7 Till.Close -> Cart.cs:5 Send
  )");
}

TEST_CASE("C# types pass through LINQ, await and patterns", "[languages][csharp]") {
  check_edges(R"(
--- Shop.cs
class Tax { public void Pay() {} }
record Item(Tax Tax);
class Shop {
  async Task Run(Item[] items, Dictionary<string, Tax> taxes, Task<Item> later, object any) {
    items.Select(item => item.Tax).First().Pay();
    if (taxes.TryGetValue("a", out var found)) found.Pay();
    (await later.ConfigureAwait(false)).Tax.Pay();
    if (any is Item { Tax: var inner }) inner.Pay();
    foreach (var (name, tax) in taxes) tax.Pay();
    Tax made = new();
  }
}
)",
              R"(
    Shop.cs:5 Shop.Run -> Shop.cs:1 Pay
    Shop.cs:6 Shop.Run -> Shop.cs:1 Pay
    Shop.cs:7 Shop.Run -> Shop.cs:1 Pay
    Shop.cs:8 Shop.Run -> Shop.cs:1 Pay
    Shop.cs:9 Shop.Run -> Shop.cs:1 Pay
    Shop.cs:10 Shop.Run -> Shop.cs:1 Tax
  )");
}

TEST_CASE("C# overloads go by types, names and defaults, across #if", "[languages][csharp]") {
  check_edges(R"(
--- Log.cs
class Log {
  void Put(string text) {}
  void Put(string text, int level = 0) {}
  void Put(params int[] all) {}
#if NEW
  void Use(int[] all, ReadOnlySpan<char> more)
#else
  void Use(int[] all)
#endif
  {
    Put("a");
    Put("a", level: 1);
    Put(all);
  }
}
)",
              R"(
    Log.cs:11 Log.Use -> Log.cs:2 Put
    Log.cs:12 Log.Use -> Log.cs:3 Put
    Log.cs:13 Log.Use -> Log.cs:4 Put
  )");
}

TEST_CASE("ASP.NET routes come from attributes and calls", "[languages][csharp]") {
  check_routes(R"(
--- Program.cs
app.MapPost("/login", Login);
[Route("api/[controller]")]
class OrdersController {
  [HttpGet("{id}")] public void One() {}
  [HttpDelete("/all")] public void Clear() {}
}
)",
               R"(
    DELETE /all OrdersController.Clear
    GET /api/Orders/{id} OrdersController.One
    POST /login Login
  )");
}

}  // namespace pmm::test
