#include "languages/edges.hpp"

namespace pmm::test {

TEST_CASE("Python: a project's function gains no callers from its outside namesakes", "[languages][python]") {
  const Repo repo(R"(
--- util.py
def append(x): ...
def get(x): ...
class Store:
    def append(self, x): ...
    def get(self, x): ...
--- main.py
import requests
def run(names: list[str], thing):
    items = []
    items.append(1)
    names.append("a")
    requests.get("/")
    thing.get(1)
)");
  CHECK(edges_of(repo).empty());
  CHECK(edges_of(repo, "possible-call") == "main.py:7 run -> util.py:5 get\n");
}

TEST_CASE("Python: imports, re-exports, submodules and a src layout", "[languages][python]") {
  check_edges(R"(
--- src/shop/__init__.py
from .cart import total as sum_up
from .tax import *
--- src/shop/cart.py
def total(): ...
--- src/shop/tax.py
from . import cart
def rate(): return cart.total()
--- tests/test_shop.py
import shop
import shop.cart as basket
from shop import sum_up, rate
def test_all():
    sum_up()
    rate()
    basket.total()
    shop.tax.rate()
)",
              R"(
    src/shop/tax.py:2 rate -> src/shop/cart.py:1 total
    tests/test_shop.py:5 test_all -> src/shop/cart.py:1 total
    tests/test_shop.py:6 test_all -> src/shop/tax.py:2 rate
    tests/test_shop.py:7 test_all -> src/shop/cart.py:1 total
    tests/test_shop.py:8 test_all -> src/shop/tax.py:2 rate)");
}

TEST_CASE("Python: receivers through fields, bases, containers, generics and narrowing", "[languages][python]") {
  check_edges(R"(
--- a.py
from typing import Generic, Optional, TypeVar
T = TypeVar("T")
class Item:
    def price(self): ...
class Other:
    def price(self): ...
class Box(Generic[T]):
    def take(self) -> T: ...
class Base:
    def __init__(self, items: dict[str, "Item"]):
        self.items = items
class Cart(Base):
    def __init__(self):
        super().__init__({})
    def run(self, box: Optional[Box[Other]], x):
        for name, item in self.items.items():
            item.price()
        box.take().price()
        if isinstance(x, Item):
            x.price()
        x.price()
Cart().run(None, 1)
)",
              R"(
    a.py:14 Cart.__init__ -> a.py:10 __init__
    a.py:17 Cart.run -> a.py:4 price
    a.py:18 Cart.run -> a.py:6 price
    a.py:18 Cart.run -> a.py:8 take
    a.py:20 Cart.run -> a.py:4 price
    a.py:22 -> a.py:13 __init__
    a.py:22 -> a.py:15 run)");
}

TEST_CASE("Python: a local hides a function, and a class's names are not in its methods' scope",
          "[languages][python]") {
  check_edges(R"(
--- a.py
def run(): ...
class A:
    def run(self): run()
def other(run): run()
)",
              "a.py:3 A.run -> a.py:1 run");
}

TEST_CASE("Python: the last definition of a name wins", "[languages][python]") {
  check_edges("--- a.py\nif OLD:\n    def text(): ...\nelse:\n    def text(): ...\ntext()", "a.py:5 -> a.py:4 text");
}

TEST_CASE("Python: routes come from syntax alone", "[languages][python]") {
  check_routes(R"py(
--- api.py
router = APIRouter(prefix="/v1")
@router.get("/items")
def items():
    """@app.get("/docstring")"""
# @app.get("/comment")
@app.route("/login", methods=["GET", "POST"])
def login(): ...
@mock.patch("os.getcwd")
def helper(): ...
--- urls.py
urlpatterns = [path("cart/", views.Cart.as_view())]
)py",
               R"(
    ANY /cart/ views.Cart
    GET /login login
    GET /v1/items items
    POST /login login)");
}

}  // namespace pmm::test
