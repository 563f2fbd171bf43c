from shop.cart import Cart


class Gateway:
    def send(self, cents: int) -> str:
        return f"paid {cents}"


def charge(cart: Cart, gateway: Gateway) -> str:
    return gateway.send(cart.total())
