#include "languages/edges.hpp"

namespace pmm::test {

TEST_CASE("Ruby: reopened classes, mixins, accessors and both kinds of method", "[languages][scripting]") {
  check_edges(R"(
--- lib/shop.rb
module Shop
  module Priced
    def price; end
  end
  class Item
    include Priced
    def self.load = new
    def load; end
  end
end
--- lib/shop/cart.rb
class Shop::Cart
  attr_reader :item
  def initialize
    @item = Shop::Item.load
  end
  def run(other)
    item.load
    @item.price
    other.price
  end
end
)",
              R"(
    lib/shop.rb:7 Shop.Item.load -> lib/shop.rb:5 Item
    lib/shop/cart.rb:4 Cart.initialize -> lib/shop.rb:7 load
    lib/shop/cart.rb:7 Cart.run -> lib/shop.rb:8 load
    lib/shop/cart.rb:7 Cart.run -> lib/shop/cart.rb:2 item
    lib/shop/cart.rb:8 Cart.run -> lib/shop.rb:3 price)");
}

TEST_CASE("PHP: namespaces, traits, promoted properties and doc comments", "[languages][scripting]") {
  check_edges(R"(
--- Item.php
<?php namespace Shop\Model;
trait Priced { function price() {} }
class Item { use Priced; static function load(): static {} }
function helper() {}
--- Cart.php
<?php namespace Shop;
use Shop\Model\{Item as Thing};
use function Shop\Model\helper;
class Cart {
  function __construct(private ?Thing $first) {}
  /** @param Thing[] $items */
  function run(array $items, \DateTime $date) {
    foreach ($items as $item) $item->price();
    $this->first?->price();
    new Cart(Thing::load());
    helper();
    $date->price();
  }
}
)",
              R"(
    Cart.php:8 Cart.run -> Item.php:2 price
    Cart.php:9 Cart.run -> Item.php:2 price
    Cart.php:10 Cart.run -> Cart.php:5 __construct
    Cart.php:10 Cart.run -> Item.php:3 load
    Cart.php:11 Cart.run -> Item.php:4 helper)");
}

TEST_CASE("Bash: a script's own function wins, and text is no call", "[languages][scripting]") {
  constexpr std::string_view kScripts = R"sh(
--- lib/log.sh
say() { echo "$1"; }
usage() { say usage; }
--- run.sh
source "$(dirname "$0")/lib/log.sh"
usage() { :; }
main() {
  usage | cat
  echo "say" "$(say hello)"
}
)sh";
  check_edges(kScripts, R"(
    lib/log.sh:2 usage -> lib/log.sh:1 say
    run.sh:4 main -> run.sh:2 usage
    run.sh:5 main -> lib/log.sh:1 say)");
  CHECK(Repo(kScripts).json({"deps", "run.sh"})["internal"].contains("lib/log.sh"));
}

TEST_CASE("Of several files that an import could mean, the nearest is", "[languages][scripting]") {
  check_edges(R"sh(
--- api/spec/spec_helper.rb
--- web/spec/spec_helper.rb
--- web/spec/page_spec.rb
require "spec_helper"
--- api/lib/log.sh
--- web/lib/log.sh
--- web/oldlib/log.sh
--- web/oldlib/run.sh
source "$ROOT/lib/log.sh"
)sh",
              R"(
    web/oldlib/run.sh:1 -> web/lib/log.sh:1
    web/spec/page_spec.rb:1 -> web/spec/spec_helper.rb:1)",
              "import");
}

}  // namespace pmm::test
