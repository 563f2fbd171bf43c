#include <random>

#include "engine/prose/mentions.hpp"
#include "engine/prose/stance.hpp"
#include "harness/repo.hpp"
#include "memory/notes/memory_index.hpp"
#include "memory/notes/places.hpp"
#include "support/paths.hpp"

namespace pmm::test {
namespace {

/// `path|symbol` for each mention.
Words readings(std::string_view text) {
  Words found;
  for (const Mention& mention : find_mentions(text)) found.push_back(mention.path + "|" + mention.symbol);
  return found;
}

Stance stance_of(std::string_view text) {
  const std::vector<Block> blocks = parse_blocks(text);
  const std::vector<Mention> mentions = find_mentions(text, blocks);
  const auto mention = std::ranges::find(mentions, "old_cart", &Mention::symbol);
  REQUIRE(mention != mentions.end());
  return stance_on(*mention, text, blocks);
}

TEST_CASE("each spelling reads as a path, a symbol or both", "[memory][check]") {
  CHECK(readings("`ship(order, when)` `Cart::total()` `self.flush()` `Vec<Item>`") ==
        Words{"|ship", "|Cart.total", "|flush", "|Vec"});
  CHECK(readings("`ledger.go` `src/shop/` `./tools/seed.sh`") ==
        Words{"ledger.go|ledger.go", "src/shop|", "./tools/seed.sh|"});
  CHECK(readings("`cart.go:Total()` `a/cart.py#Cart.total` `cart.rs::total` `cart.ts:88`") ==
        Words{"cart.go|Total", "a/cart.py|Cart.total", "cart.rs|total", "cart.ts|"});
  CHECK(readings("`Cart.total` in `shop/cart.py`") == Words{"shop/cart.py|Cart.total", "shop/cart.py|"});
  CHECK(readings("`cart.{h,cpp}`") == Words{"cart.h|", "cart.cpp|"});
  CHECK(readings("See shop/cart.py, [this](docs/a%20b.md#top) and @docs/style.md.") ==
        Words{"shop/cart.py|", "docs/a b.md|top", "docs/style.md|"});
  CHECK(readings("先看shop/cart.py，再调用`Cart.total（）`。") == Words{"shop/cart.py|", "|Cart.total"});
  CHECK(readings("`cart.go：Total()` `Cart::total。`") == Words{"cart.go|Total", "|Cart.total"});
  CHECK(readings("`文档/说明 书.md`").at(0) == "文档/说明 书.md|");
}

TEST_CASE("patterns, addresses, comments and code blocks mention nothing", "[memory][check]") {
  CHECK(readings("`test_<area>.py` `{job}.log` `load_*` `~/.shop/db` `--dry-run` https://a.example/b.py").empty());
  CHECK(readings("<!-- `cart.py` -->\n\nPlain <!-- `cart.py` --> words.\n\n```py\nimport cart.py\n```\n").empty());
}

TEST_CASE("a drawn tree gives each entry its path", "[memory][check]") {
  const Words expected{"src|", "src/cart.ts|", "src/pay|", "src/pay/card.ts|", "src/main.ts|"};
  CHECK(readings("```\nsrc/\n├── cart.ts  # basket\n├── pay\n│   └── card.ts\n└── main.ts\n```") == expected);
  CHECK(readings("```\n.\n`-- src/\n    |-- cart.ts\n    |-- pay/\n    |   `-- card.ts\n    `-- main.ts\n```") ==
        expected);
  CHECK(readings("```\nsrc/\n  cart.ts\n  pay/\n    card.ts\n  main.ts\n```") == expected);
  CHECK(readings("```\n~/.shop/\n├── cart.db\n└── logs/\n```").empty());
}

TEST_CASE("wording tells a name that is meant to be absent", "[memory][check]") {
  for (const char* text :
       {"~~`old_cart`~~", "- ❌ `old_cart()`", "`old_cart` (deleted)", "`old_cart` was removed in May.",
        "Removed `a`, `old_cart`", "`old_cart` 已删除", "Never use `old_cart`.", "## Removed\n\n- `old_cart`"})
    CHECK(stance_of(text) == Stance::disowned);
  for (const char* text :
       {"Never use `old_cart` without the lock.", "`old_cart` drops deleted rows.", "`old_cart` is removed on exit."})
    CHECK(stance_of(text) == Stance::doubtful);
  CHECK(stance_of("The rest was removed. Use `old_cart` instead of a list, and do not copy it.") == Stance::asserted);
}

TEST_CASE("a fence that was left open does not hide the rest of a note", "[memory][check]") {
  CHECK(readings("```sh\nmake `a/b.c`\n\n## Files\n`a/c.c`\n```sh\n`a/d.c`\n```\n`a/e.c`") ==
        Words{"a/c.c|", "a/e.c|"});
  CHECK(readings("```sh\nmake\n\n## A comment\n`a/c.c`\n```").empty());
}

TEST_CASE("blocks keep their lines", "[memory][check]") {
  Words found;
  const std::string_view text =
      "---\na: b\n---\nTitle\n===\n<!-- x -->\n- one\n  more\n  - two\n\n| h |\n|---|\n| r |\n\n```\nc\n```";
  for (const Block& block : parse_blocks(text))
    found.push_back(formatted("{}-{} {}", block.line, block.end_line, block.text(text)));
  CHECK(found == Words{"1-3 --- a: b ---", "4-5 Title", "6-6 <!-- x -->", "7-8 one more", "9-9 two", "11-11 | h |",
                       "13-13 | r |", "15-17 ``` c ```"});
}

TEST_CASE("front matter is read at either level, and survives bad YAML", "[memory][check]") {
  const FrontMatter front = parse_front_matter(
      "\xEF\xBB\xBF---\r\nname: x\r\npaths: a, b\r\nmetadata:\r\n  triggers: [c, 购物车]\r\n---\r\nBody");
  CHECK(front.text("name") == "x");
  CHECK(front.list("paths") == Words{"a", "b"});
  CHECK(front.list("triggers") == Words{"c", "购物车"});
  CHECK(parse_front_matter(format_front_matter({{"name", "a: #b\n---\n"}})).text("name") == "a: #b\n---\n");

  const FrontMatter broken = parse_front_matter("---\nname: x\ndescription: a: b\n---\n");
  CHECK(broken.error.starts_with("line 3"));
  CHECK(broken.text("description") == "a: b");
  CHECK(!parse_front_matter("---\na: &a [*a]\n---\n").error.empty());
  CHECK(!parse_front_matter("---\nname: x\nBody").error.empty());
}

TEST_CASE("any text gives mentions that are where they say, whatever its line ends", "[memory][check]") {
  const Words pieces{"`",   "``",    "```\n", "\n", "\n\n", " ",  "- ",   "> ", "# ",   "├── ", "a/b.py", "Cart", "::",
                     "x_y", "(",     ")",     "](", "{",    "}",  ",",    "~~", "<!--", "-->",  "@",      "#",    ":",
                     "/",   "---\n", "|",     "中", "\xE2", "\\", " in ", "<",  ">",    "%",    "\t"};
  std::mt19937 random(4);
  for (int round = 0; round < 1500; ++round) {
    std::string text;
    for (auto count = random() % 30; count > 0; --count) text += pieces[random() % pieces.size()];
    std::string windows = "\xEF\xBB\xBF";
    for (const char byte : text) windows += byte == '\n' ? "\r\n" : std::string(1, byte);
    CAPTURE(text);
    for (const Mention& mention : find_mentions(text)) {
      REQUIRE(mention.span.in(text) == mention.text);
      REQUIRE(mention.line == 1 + std::count(text.begin(), text.begin() + mention.span.start, '\n'));
    }
    REQUIRE(readings(windows) == readings(text));
  }
}

TEST_CASE("the slug is the client's", "[memory][check]") {
  CHECK(client_slug("/My.app_v2 x") == "-My-app-v2-x");
  CHECK(client_slug("/café/😀") == "-caf----");
  CHECK(client_slug("/" + std::string(250, 'a')) == "-" + std::string(199, 'a') + "-feo44x");
}

TEST_CASE("an index line is replaced in place, or added in the file's own line ends", "[memory][check]") {
  CHECK(with_index_line("- [A](a.md)\r\n- [B](b.md)", "c.md", "C") == "- [A](a.md)\r\n- [B](b.md)\r\nC\r\n");
  CHECK(with_index_line("- [A](./a.md)\n- [B](b.md) after [A](a.md)\n", "a.md", "") == "- [B](b.md) after [A](a.md)\n");
}

TEST_CASE("a glob covers a path or a folder above it", "[memory][check]") {
  CHECK(covers_path("src/ui", "src/ui/a.ts"));
  CHECK(covers_path("**/db/*.py", "db/a.py"));
  CHECK(covers_path("src/**/db", "src/a/b/db/c.py"));
  CHECK(covers_path("app/[id].tsx", "app/[id].tsx"));
  CHECK(!covers_path("src/ui", "src/uikit/a.ts"));
  CHECK(!covers_path("*.py", "a/b.py"));
}

}  // namespace
}  // namespace pmm::test
