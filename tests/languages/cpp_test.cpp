#include "languages/edges.hpp"

namespace pmm::test {

TEST_CASE("C++ calls go through namespaces, members, containers and templates", "[languages][c]") {
  check_edges(R"(
--- shop.h
namespace shop {
struct Item { int price() const; };
template <class T> struct Box { T* operator->(); };
class SHOP_API Cart : public Item {
 public:
  explicit Cart(int size);
  Box<Item> first() REQUIRES(lock_);
  void total();
 private:
  std::map<int, std::unique_ptr<Item>> items_ GUARDED_BY(lock_);
};
void print(const Item& item);
}
--- shop.cc
namespace shop {
int Item::price() const { return 0; }
Cart::Cart(int size) {}
void Cart::total() {
  for (auto& [id, item] : items_) item->price();
  first()->price();
  price();
}
}
--- main.cc
void use(int size, std::string text) {
  shop::Cart cart(size);
  print(cart);
  std::make_unique<shop::Cart>(1)->total();
  text.price();
}
)",
              R"(
main.cc:2 use -> shop.cc:3 Cart
main.cc:3 use -> shop.h:12 print
main.cc:4 use -> shop.cc:3 Cart
main.cc:4 use -> shop.cc:4 total
shop.cc:5 shop.Cart.total -> shop.cc:2 price
shop.cc:6 shop.Cart.total -> shop.cc:2 price
shop.cc:6 shop.Cart.total -> shop.h:7 first
shop.cc:7 shop.Cart.total -> shop.cc:2 price
)");
}

TEST_CASE("C++ overloads go by type, const and &&", "[languages][c]") {
  check_edges(R"(
--- a.cc
struct Text { Text(const char*); };
struct List {
  void add(const Text&);
  void add(Text&&);
  void add(long);
  template <class T> void add(T*, int);
  void begin();
  void begin() const;
  void show() const { begin(); }
};
void use(List list, Text text) {
  list.add(text);
  list.add(std::move(text));
  list.add("converted");
  list.add(1);
  list.add(&text, 1);
  list.begin();
}
)",
              R"(
a.cc:9 List.show -> a.cc:8 begin
a.cc:12 use -> a.cc:3 add
a.cc:13 use -> a.cc:4 add
a.cc:14 use -> a.cc:4 add
a.cc:15 use -> a.cc:5 add
a.cc:16 use -> a.cc:6 add
a.cc:17 use -> a.cc:7 begin
)");
}

TEST_CASE("A C++ method hides the overloads of its bases, unless `using` names them", "[languages][c]") {
  check_edges(R"(
--- shapes.cpp
struct Base { void put(int count) {} };
struct Hiding : Base { void put(long count) {} };
struct Open : Base {
  using Base::put;
  void put(long count) {}
};
void run(Hiding& hiding, Open& open, int count) {
  hiding.put(count);
  open.put(count);
}
)",
              R"(
shapes.cpp:8 run -> shapes.cpp:2 put
shapes.cpp:9 run -> shapes.cpp:1 put
)");
}

TEST_CASE("C++ looks in the namespaces of template arguments, and writes copy constructors", "[languages][c]") {
  check_edges(R"(
--- shop.cpp
namespace shop {
struct Item {
  Item(int id) {}
};
int count(const std::vector<Item>& items) { return 0; }
}
class SHOP_API DEPRECATED("use Cart") Basket {
 public:
  void fill() {}
};
void run(const std::vector<shop::Item>& items, const shop::Item& item, Basket& basket) {
  count(items);
  new shop::Item(item);
  basket.fill();
}
)",
              R"(
shop.cpp:12 run -> shop.cpp:5 count
shop.cpp:13 run -> shop.cpp:2 Item
shop.cpp:14 run -> shop.cpp:9 fill
)");
}

TEST_CASE("A namespace that a macro opens is the one that other files write out", "[languages][c]") {
  check_edges(R"(
--- about.hpp
namespace shop { inline int year() { return 0; } }
--- config.hpp
#define SHOP_BEGIN namespace shop {
#define SHOP_END }
--- cart.hpp
SHOP_BEGIN
inline int total() { return 0; }
namespace detail { inline int tax() { return 0; } }
SHOP_END
--- extra.hpp
namespace shop { namespace detail { inline int tip() { return 0; } } }
--- run.cpp
int run() {
  shop::total();
  shop::detail::tax();
  shop::detail::tip();
}
)",
              R"(
run.cpp:2 run -> cart.hpp:2 total
run.cpp:3 run -> cart.hpp:3 tax
run.cpp:4 run -> extra.hpp:1 tip
)");
}

TEST_CASE("A C++ call is only possible while a constraint or an unknown argument decides it", "[languages][c]") {
  constexpr std::string_view kFiles = R"(
--- print.cpp
template <class T, REQUIRES(is_compiled<T>)> void print(const T& text) {}
void print(long number) {}
template <class T, std::enable_if_t<is_small<T>, int> = 0> void only(T value) {}
struct Query {};
void find(const char* text, int from = 0) {}
void find(const Query& query) {}
void run(int number) {
  print(number);
  only(number);
  find(TEXT("a"));
}
)";
  check_edges(kFiles, "print.cpp:9 run -> print.cpp:3 only");
  check_edges(kFiles, R"(
print.cpp:8 run -> print.cpp:1 print
print.cpp:8 run -> print.cpp:2 print
print.cpp:10 run -> print.cpp:5 find
print.cpp:10 run -> print.cpp:6 find
)",
              "possible-call");
}

TEST_CASE("A function that a macro heads sees the macro's parameters and fixture", "[languages][c]") {
  check_edges(R"(
--- harness.hpp
namespace vm {
struct Heap { void collect(); };
struct Tree { void clear(); };
#define BUILTIN(name) \
  static int builtin_##name(int count, std::shared_ptr<Heap> heap)
#define TEST_TREE_WITH(name, flags) struct fixture_##name { Tree tree; }; TEST_IN(fixture_##name, name)
#define TEST_TREE(name) TEST_TREE_WITH(name, 0)
#define PING(name) PONG(name)
#define PONG(name) PING(name)
}
--- run.cpp
struct Other { void clear(); void collect(); } tree, heap;
BUILTIN(gc) { heap->collect(); }
TEST_TREE(emptied) { tree.clear(); }
PING(loop) { tree.clear(); }
)",
              R"(
harness.hpp:7 TEST_TREE -> harness.hpp:6 TEST_TREE_WITH
harness.hpp:8 PING -> harness.hpp:9 PONG
harness.hpp:9 PONG -> harness.hpp:8 PING
run.cpp:2 -> harness.hpp:4 BUILTIN
run.cpp:2 BUILTIN.gc -> harness.hpp:2 collect
run.cpp:3 -> harness.hpp:7 TEST_TREE
run.cpp:3 emptied -> harness.hpp:3 clear
run.cpp:4 -> harness.hpp:8 PING
run.cpp:4 PING.loop -> run.cpp:1 clear
)");
}

TEST_CASE("A C++ macro has the value of the expression that it ends in", "[languages][c]") {
  constexpr std::string_view kFiles = R"(
--- macros.h
#define REGISTER(name) static auto* name##_entry = \
  ::app::enrol( \
      #name)
#ifdef WIDE
#define NATIVE(text) L##text
#else
#define NATIVE(text) text
#endif
#define TEXT(text) NATIVE(text)
#define CURRENT() entry()
--- app.cpp
namespace app {
struct Entry { Entry* repeat(); };
Entry* enrol(const char* name) {}
void show(const char* text) {}
void show(const std::wstring& text) {}
struct Owner {
  Entry* entry();
  void run() { CURRENT()->repeat(); }
};
}
REGISTER(sorting)->repeat();
void run() { app::show(TEXT("a")); }
)";
  check_edges(kFiles, R"(
app.cpp:8 app.Owner.run -> macros.h:10 CURRENT
app.cpp:11 -> app.cpp:2 repeat
app.cpp:11 -> macros.h:1 REGISTER
app.cpp:12 run -> app.cpp:4 show
app.cpp:12 run -> macros.h:9 TEXT
macros.h:2 REGISTER -> app.cpp:3 enrol
macros.h:9 TEXT -> macros.h:7 NATIVE
)");
  check_edges(kFiles, "app.cpp:8 app.Owner.run -> app.cpp:2 repeat", "possible-call");
}

TEST_CASE("Of C++ functions in several headers, a call means those that its file includes", "[languages][c]") {
  check_edges(R"(
--- all.h
#include "text/plain.hpp"
--- text/fancy.hpp
inline void show(int number) {}
TEXT_BEGIN
template <class... T> int printf(const char* format, T... values) {}
--- text/plain.hpp
#include "../all.h"
inline void show(long number) {}
--- fancy.cpp
#include "text/fancy.hpp"
void fancy() { show(1); printf("a"); }
--- loose.cpp
void loose() { show(1); }
--- plain.cpp
#include "all.h"
void plain() { show(1); printf("a"); }
)",
              R"(
fancy.cpp:2 fancy -> text/fancy.hpp:1 show
fancy.cpp:2 fancy -> text/fancy.hpp:3 printf
loose.cpp:1 loose -> text/fancy.hpp:1 show
plain.cpp:2 plain -> text/plain.hpp:2 show
)");
}

TEST_CASE("What stands in for the standard library in other builds gets none of its calls", "[languages][c]") {
  check_edges(R"(
--- compat.hpp
namespace app {
#if __cplusplus >= 201402L
using std::exchange;
template <class T> using Maybe = std::optional<T>;
#else
template <class T> struct Maybe { T value(); };
template <class T> T exchange(T& held, T next) {}
#endif
}
--- run.cpp
namespace app {
#ifdef _WIN32
static int setenv(const char* name, const char* value, int replace) {}
#endif
void stop() {}
void run(int held, Maybe<int> next) { exchange(held, next.value()); setenv("A", "1", 1); stop(); }
}
)",
              "run.cpp:6 app.run -> run.cpp:5 stop");
}

TEST_CASE("A macro may stand for the keyword of a type", "[languages][c]") {
  check_edges(R"(
--- point.hpp
namespace geo {
ALIGNED_STRUCT(4) Point FINAL_CLASS {
 public:
  int x() const { return 0; }
};
COM_INTERFACE Shape : public Point { void draw(); };
COORDINATE origin {0};
void show(Shape shape) { shape.x(); shape.draw(); }
}
)",
              R"(
point.hpp:8 geo.show -> point.hpp:4 x
point.hpp:8 geo.show -> point.hpp:6 draw
)");
}

TEST_CASE("Extensions apply only within a family of languages", "[languages][c]") {
  check_edges(R"(
--- Cargo.toml
[package]
name = "wire"
--- src/lib.rs
pub trait Sized2 { fn size(&self) {} }
impl<T> Sized2 for T {}
pub trait Trimmed { fn tidy(&self); }
impl Trimmed for Url { fn tidy(&self) {} }
pub fn own(link: Url) { link.tidy(); }
--- run.cpp
void run(Url link, Buffer buffer) { link.tidy(); buffer.size(); }
)",
              "src/lib.rs:5 own -> src/lib.rs:4 tidy");
}

TEST_CASE("A class template without a body means its one specialisation", "[languages][c]") {
  check_edges(R"(
--- callback.hpp
template <class F> class Callback;
template <class R, class... A> class Callback<R(A...)> { public: R run(A...); };
template <class T> struct Kind;
template <class T> struct Kind<T*> { void name(); };
template <class T> struct Kind<T&> { void name(); };
template <class T> struct Box;
template <class T> struct Box<T*> { void open(); };
--- parts.hpp
template <class T> struct Box { void open(); };
--- run.cpp
void go(Callback<void(int)> done, Kind<int&> kind, Box<int> box) {
  done.run(1);
  kind.name();
  box.open();
}
)",
              R"(
run.cpp:2 go -> callback.hpp:2 run
run.cpp:4 go -> parts.hpp:1 open
)");
}

TEST_CASE("A call on a variable that only an outside macro declares is possible", "[languages][c]") {
  check_edges(R"(
--- tree.cpp
struct Tree { Tree child(); void clear(); };
void size(int count) {}
TEST_WITH_TREE(emptied) {
  tree.child().clear();
  std::cout.clear();
  size(unknown);
}
)",
              R"(
tree.cpp:4 emptied -> tree.cpp:1 child
tree.cpp:4 emptied -> tree.cpp:1 clear
)",
              "possible-call");
}

TEST_CASE("Neither a C++ template nor another source file's type answers for a namesake", "[languages][c]") {
  check_edges(R"(
--- stream.hpp
template <class T> int read(Stream& in, T* to, int count) { return 0; }
struct Label {};
--- copy.c
void copy(int from, char* to) { read(from, to, 1); }
--- a.cpp
#ifdef OPTIONAL
struct Label {};
#endif
--- b.cpp
void run() { Label(); }
)",
              "b.cpp:1 run -> stream.hpp:2 Label");
}

}  // namespace pmm::test
