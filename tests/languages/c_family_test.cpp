#include <random>

#include "grammars/c_family/prepare/prepare.hpp"
#include "grammars/languages.hpp"
#include "languages/edges.hpp"

namespace pmm::test {
namespace {

/// Each symbol's kind and qualified name, and whether the text parsed whole.
std::string outline_of(std::string_view path, std::string_view text) {
  const Outline outline = read_source({path, text}).extraction.outline;
  std::string listed = outline.error_line != 0 ? "error; " : "";
  for (const Symbol& symbol : std::span(outline.symbols).subspan(1))
    listed +=
        std::string(symbol.is(Symbol::test) ? "test" : to_string(symbol.kind)) + " " + outline.qualified(symbol) + "; ";
  return listed;
}

TEST_CASE("C calls follow declarations and linkage", "[languages][c]") {
  check_edges(R"(
--- include/list.h
API int push(struct list *to) NONNULL(1);
static inline int empty(void) { return 1; }
#define PUSH_TWICE(l) (push(l), push(l))
--- src/list.c
#include <list.h>
static int grow(void) { return 0; }
int push(struct list *to) { return grow(); }
--- src/compat.c
char *strdup(const char *text) { return 0; }
--- src/main.c
#include "list.h"
static int grow(void);
int main(int count, int (*empty)(void)) {
  for_each(item, items)
    push(container_of(item, struct list, link));
  PUSH_TWICE(strdup(""));
  return grow() + empty();
}
static int grow(void) { return empty(); }
)",
              R"(
include/list.h:3 PUSH_TWICE -> src/list.c:3 push
src/list.c:3 push -> src/list.c:2 grow
src/main.c:5 main -> src/list.c:3 push
src/main.c:6 main -> include/list.h:3 PUSH_TWICE
src/main.c:7 main -> src/main.c:9 grow
src/main.c:9 grow -> include/list.h:2 empty
)");
}

TEST_CASE("Calls lead to the variant of a plain build, which the others override", "[languages][c]") {
  constexpr std::string_view kFiles = R"(
--- clock.h
void nap(void);
#if defined(_WIN32) && !defined(PORTABLE)
static int now(void) { return 1; }
#else
static int now(void) { return 2; }
#endif
--- nap_darwin.c
void nap(void) {}
--- nap_posix.c
void nap(void) {}
--- run.c
#ifdef WIDE
void run(long a) {
#else
void run(int a) {
#endif
  nap();
#if 0
  run();
#endif
  now();
}
)";
  check_edges(kFiles, R"(
run.c:6 run -> nap_posix.c:1 nap
run.c:10 run -> clock.h:5 now
)");
  check_edges(kFiles, R"(
clock.h:3 now -> clock.h:5 now
nap_darwin.c:1 nap -> nap_posix.c:1 nap
)",
              "override");
}

TEST_CASE("Of variants that all need a macro, calls lead to the least doubtful", "[languages][c]") {
  check_edges(R"(
--- lock.h
#if defined(__APPLE__)
static void lock(void) {}
#elif defined(USE_THREADS)
static void lock(void) {}
#endif
#ifdef NO_POSIX_IO
static void flush(void) {}
#else
static void flush(void) {}
#endif
#if defined(DB_PLATFORM_OTHER)
static void wake(void) {}
#elif defined(DB_PLATFORM_POSIX)
static void wake(void) {}
#endif
--- run.c
void run(void) {
  lock();
  flush();
  wake();
}
)",
              R"(
run.c:2 run -> lock.h:4 lock
run.c:3 run -> lock.h:9 flush
run.c:4 run -> lock.h:14 wake
)");
}

TEST_CASE("A lack is no feature, and another system is less likely than a later branch", "[languages][c]") {
  check_edges(R"(
--- lock.h
#ifdef LIB_HAS_NO_THREADS
static void lock(void) {}
#else
static void lock(void) {}
#endif
#if HAVE_OWN_KEYS
#elif defined(_WIN32)
static void key(void) {}
#else
static void key(void) {}
#endif
--- run.c
void run(void) {
  lock();
  key();
}
)",
              R"(
run.c:2 run -> lock.h:4 lock
run.c:3 run -> lock.h:10 key
)");
}

TEST_CASE("Statements that are given to a macro are read as statements", "[languages][c]") {
  const std::string code = R"(
void step(int at) {}
void first(void) {
  TIMED(for (int at = 0; at < 9; ++at) step(at), "loop");
}
void second(void) {
  DEBUG_ONLY(int at = 1; step(at););
}
void third(void) { step(3); }
)";
  for (const std::string file : {"a.c", "a.cpp"})
    check_edges("--- " + file + code, formatted(R"(
{0}:3 first -> {0}:1 step
{0}:6 second -> {0}:1 step
{0}:8 third -> {0}:1 step
)",
                                                file));
}

TEST_CASE("An include leads beside its file, or else to the nearest path that ends like it", "[languages][c]") {
  check_edges(R"(
--- a/util.h
--- b/include/lib/util.h
--- b/compat/time.h
--- c/include/lib/util.h
--- a/one.c
#include "util.h"
--- c/src/two.c
#include <lib/util.h>
#include <time.h>
)",
              R"(
a/one.c:1 -> a/util.h:1
c/src/two.c:1 -> c/include/lib/util.h:1
)",
              "import");
}

TEST_CASE("Macros declare tests and members", "[languages][c]") {
  constexpr std::string_view kText = R"(#define GETTER(T, name) T get_##name() { return {}; }
struct Part { void fit(); };
class CartTest {
  Q_OBJECT
  GETTER(Part, part)
  PROPERTY(Part, spare)
  void Add();
};
TEST_F(CartTest, Add) {
  Add();
  get_part().fit();
  spare().fit();
}
TEST_CASE("an empty cart", "[cart]") {}
)";
  CHECK(outline_of("a.cc", kText) ==
        "macro GETTER; struct Part; method Part.fit; class CartTest; method CartTest.get_part; method CartTest.Add; "
        "test CartTest.Add; test an empty cart; ");
  check_edges("--- a.cc\n" + std::string(kText), R"(
a.cc:10 CartTest.Add -> a.cc:7 Add
a.cc:11 CartTest.Add -> a.cc:2 fit
a.cc:11 CartTest.Add -> a.cc:5 get_part
a.cc:12 CartTest.Add -> a.cc:2 fit
)");
}

TEST_CASE("Macros around a declaration are seen through", "[languages][c]") {
  for (const std::string_view text :
       {"EXPORT BOOL WINAPI f(IN DWORD x);", "static noinline int __init f(char __user *p) __acquires(x) {}",
        "PyAPI_FUNC(PyObject *) f(void);", "int f OF((int a));", "UNUSED(static int f(int a)) {}", "int API(f)(void);",
        "BEGIN_DECLS\nitem_t f(void);\nEND_DECLS", "int f(a) int a; {}",
        "void f(void FAR *) { switch (g((z_const char FAR *)0)) { case 1 ... 2: STEP\n{} } }",
        "\xEF\xBB\xBF#ifndef A\r\nint f(void);\r\n#endif",
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\nvoid f(void);\n#ifdef __cplusplus\n}\n#endif\n"}) {
    INFO(text);
    CHECK(outline_of("a.c", text) == "function f; ");
  }
}

TEST_CASE("An error in one C function does not lose the others", "[languages][c]") {
  check_edges(R"(
--- a.c
void first(int n) {
  if (n) {
    Call UPDATE() COUNT-3 more times
    while (n) {
      n--;
    }
  }
}
void second(void) {
  first(1);
}
)",
              "a.c:10 second -> a.c:1 first");
}

TEST_CASE("A header's code tells its language", "[languages][c]") {
  const auto dialect = [](std::string_view text) {
    return all_languages()[read_source({"a.h", text}).extraction.facts.language].name;
  };
  CHECK(dialect("/*\nclass of things\n*/\nstruct class *f(void);") == "c");
  CHECK(dialect("namespace a {}") == "cpp");
  CHECK(dialect("void f(const Item& item);") == "cpp");
  CHECK(dialect("#define LOG() app::log()\n") == "cpp");
  CHECK(dialect(R"(#define FENCE() asm("" ::: "memory"))") == "c");
  CHECK(dialect("#define UNUSED [[gnu::unused]]\nint f(void);") == "c");
  CHECK(dialect("@interface A\n@end") == "objc");
}

TEST_CASE("Objective-C messages go by selector", "[languages][c]") {
  check_edges(R"(
--- Cart.h
NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, Mode) { ModeFast };
@protocol Payer
- (void)pay;
@end
@interface Cart : NSObject
@property (nonatomic, weak) id<Payer> payer;
+ (instancetype)shared;
- (instancetype)initWithMode:(Mode)mode NS_DESIGNATED_INITIALIZER;
- (void)add:(id)item count:(int)count;
- (void)add:(id)item times:(int)count;
@end
@interface NSString (Shop)
- (void)shout;
@end
NS_ASSUME_NONNULL_END
--- Cart.m
@implementation Cart
+ (instancetype)shared { return [[self alloc] initWithMode:ModeFast]; }
- (instancetype)initWithMode:(Mode)mode { return [super init]; }
- (void)add:(id)item count:(int)count { [self.payer pay]; }
- (void)add:(id)item times:(int)count { [_payer pay]; }
@end
static void use(NSArray<Cart *> *carts) {
  [[Cart shared] add:@"" times:1];
  [carts[0] add:@"" count:1];
  [@"" shout];
}
)",
              R"(
Cart.m:2 Cart.shared -> Cart.m:3 initWithMode
Cart.m:4 Cart.add -> Cart.h:4 pay
Cart.m:5 Cart.add -> Cart.h:4 pay
Cart.m:8 use -> Cart.m:2 shared
Cart.m:8 use -> Cart.m:5 add
Cart.m:9 use -> Cart.m:4 add
Cart.m:10 use -> Cart.h:14 shout
)");
}

TEST_CASE("An Objective-C protocol is not the class of its name", "[languages][c]") {
  check_edges(R"(
--- Cache.h
@protocol Cache
- (void)clear;
@end
@interface Cache : NSObject <Cache>
@end
--- Cache.m
@implementation Cache
- (void)clear {}
@end
void use(Cache *one, id<Cache> any) {
  [one clear];
  [any clear];
}
)",
              R"(
Cache.m:5 use -> Cache.m:2 clear
Cache.m:6 use -> Cache.h:2 clear
)");
}

TEST_CASE("Preparing any text keeps its offsets and lines, and reading it ends", "[languages][c]") {
  const std::vector<std::string_view> pieces{"(",
                                             ")",
                                             "{",
                                             "}",
                                             "[",
                                             "]",
                                             "<",
                                             ">",
                                             ";",
                                             ",",
                                             "*",
                                             "::",
                                             ":",
                                             "=",
                                             " ",
                                             " ",
                                             "\n",
                                             "\n",
                                             "\"",
                                             "/*",
                                             "*/",
                                             "\\\n",
                                             "@",
                                             "-",
                                             "~",
                                             "a ",
                                             "API ",
                                             "M(",
                                             "int ",
                                             "class ",
                                             "enum ",
                                             "typedef ",
                                             "template",
                                             "operator",
                                             "namespace ",
                                             "extern \"C\"",
                                             "case ",
                                             "\n#if A\n",
                                             "\n#else\n",
                                             "\n#endif\n",
                                             "\n#define M(a) ",
                                             "\n#define ",
                                             "@interface ",
                                             "@end ",
                                             "R\"(",
                                             "public:",
                                             "__user "};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto breaks = [](std::string text) {
    std::replace_if(text.begin(), text.end(), [](char letter) { return letter != '\n'; }, ' ');
    return text;
  };
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (std::size_t count = random() % 40; count > 0; --count) text += pieces[random() % pieces.size()];
    std::string prepared = text;
    (round % 2 == 0 ? c_family::prepare_c : c_family::prepare_cpp)(prepared);
    INFO(text);
    REQUIRE(breaks(prepared) == breaks(text));
    if (round % 5 == 0) REQUIRE(read_source({std::array{"a.c", "a.cc", "a.m"}[round % 3], text}).skipped == Skip::none);
  }
}

}  // namespace
}  // namespace pmm::test
