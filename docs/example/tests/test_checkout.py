from shop.cart import Cart
from shop.checkout import checkout


def test_checkout_charges_the_total() -> None:
    cart = Cart()
    cart.add("tea", 350)
    assert checkout(cart) == "paid 350"
