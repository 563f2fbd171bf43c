
#include "grammars/languages.hpp"
#include "languages/edges.hpp"

namespace pmm::test {
namespace {

TEST_CASE("Swift receivers are followed through optionals, collections, closures and patterns", "[languages][swift]") {
  check_edges(R"(
--- Item.swift
struct Item { func sell() -> Int { 0 } }
enum Event { case sold(Item), idle }
--- Shop.swift
class Shop {
  var items: [Item] = []
  var byName = [String: Item]()
  func load(done: (Result<Item, Error>) -> Void) {}
  func run(event: Event, other: Any, text: String) async {
    for item in items { item.sell() }
    items.filter { $0.sell() > 0 }
    guard let found = byName["a"] else { return }
    let sum = 1 + found.sell()
    if case let .sold(item) = event { item.sell() }
    (other as? Item)?.sell()
    load { result in
      switch result {
      case .success(let item): item.sell()
      default: break
      }
    }
    text.sell()
  }
}
)",
              R"(
Shop.swift:6 Shop.run -> Item.swift:1 sell
Shop.swift:7 Shop.run -> Item.swift:1 sell
Shop.swift:9 Shop.run -> Item.swift:1 sell
Shop.swift:10 Shop.run -> Item.swift:1 sell
Shop.swift:11 Shop.run -> Item.swift:1 sell
Shop.swift:12 Shop.run -> Shop.swift:4 load
Shop.swift:14 Shop.run -> Item.swift:1 sell
)");
}

TEST_CASE("Swift calls go by labels, and implicit members by the type that is wanted", "[languages][swift]") {
  check_edges(R"(
--- a.swift
struct Size {
  init(width: Int) {}
  init(height: Int) {}
  static func square() -> Size { .init(width: 1) }
}
struct Frame { let size: Size }
func move(to size: Size, animated: Bool = false) {}
func move(by size: Size) {}
func run() {
  move(to: Size(height: 1))
  move(by: .square())
  Frame(size: .square())
}
)",
              R"(
a.swift:4 Size.square -> a.swift:2 init
a.swift:10 run -> a.swift:3 init
a.swift:10 run -> a.swift:7 move
a.swift:11 run -> a.swift:4 square
a.swift:11 run -> a.swift:8 move
a.swift:12 run -> a.swift:4 square
a.swift:12 run -> a.swift:6 Frame
)");
}

TEST_CASE("Swift extensions add to protocols and to outside types", "[languages][swift]") {
  constexpr std::string_view kFiles = R"(
--- a.swift
protocol Named { func name() }
extension Named { func greet() { name() } }
extension View { func card() -> some View { self } }
extension Color { init(hex: Int) {} }
--- b.swift
struct Row: View {
  #if os(iOS)
  var body: some View {
    VStack { Text("") }.padding().card()
    Color(hex: 1)
    Color(red: 1)
    greet()
  }
  #endif
}
extension Row: Named { func name() {} }
)";
  check_edges(kFiles, R"(
a.swift:2 Named.greet -> a.swift:1 name
b.swift:4 Row.body -> a.swift:3 card
b.swift:5 Row.body -> a.swift:4 init
b.swift:7 Row.body -> a.swift:2 greet
)");
  check_edges(kFiles, R"(
b.swift:11 Row.name -> a.swift:1 name
)",
              "override");
}

TEST_CASE("Swift, Objective-C and C call each other", "[languages][swift]") {
  check_edges(R"(
--- Store.h
int checksum(int seed);
@interface Store : NSObject
- (instancetype)initWithURL:(NSURL *)url;
- (void)loadItemWithName:(NSString *)name completion:(void (^)(void))done;
@end
--- Store.m
@implementation Store
- (instancetype)initWithURL:(NSURL *)url { return self; }
- (void)loadItemWithName:(NSString *)name completion:(void (^)(void))done { [[Log new] writeWithText:name]; }
@end
--- Log.swift
class Log: NSObject {
  @objc func write(text: String) {
    Store(url: base).loadItem(withName: text) { checksum(1) }
  }
}
)",
              R"(
Log.swift:3 Log.write -> Store.h:1 checksum
Log.swift:3 Log.write -> Store.m:2 initWithURL
Log.swift:3 Log.write -> Store.m:3 loadItemWithName
Store.m:3 Store.loadItemWithName -> Log.swift:1 Log
Store.m:3 Store.loadItemWithName -> Log.swift:2 write
)");
}

TEST_CASE("C reaches a Swift function only through a prototype, and C++ no Swift type", "[languages][swift]") {
  check_edges(R"(
--- Log.swift
func log(_ value: Double) {}
class Timer { init() {} }
@_cdecl("started") func started() {}
--- run.c
void started(void);
void run(void) { log(2.0); started(); }
--- time.cpp
void time_it() { Timer(); }
)",
              "run.c:2 run -> Log.swift:3 started");
}

TEST_CASE("XCTest and Swift Testing functions are tests", "[languages][swift]") {
  const Outline outline = read_source({"a.swift", R"(
class CartTests: XCTestCase {
  func testAdd() {}
  func testHelper(_ count: Int) {}
  private func testHidden() {}
}
struct Cart { func testRun() {} }
@Test func removes() {}
)"})
                              .extraction.outline;
  std::vector<std::string> tests;
  for (const Symbol& symbol : outline.symbols)
    if (symbol.is(Symbol::test)) tests.push_back(outline.qualified(symbol));
  CHECK(tests == std::vector<std::string>{"CartTests.testAdd", "removes"});
}

}  // namespace
}  // namespace pmm::test
