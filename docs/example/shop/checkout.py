from shop.cart import Cart
from shop.pay import Gateway, charge


def checkout(cart: Cart) -> str:
    if cart.total() == 0:
        return "nothing to pay"
    return charge(cart, Gateway())
