from dataclasses import dataclass


@dataclass
class Item:
    name: str
    cents: int


class Cart:
    """What a customer is about to buy."""

    def __init__(self) -> None:
        self.items: list[Item] = []

    def add(self, name: str, cents: int) -> None:
        self.items.append(Item(name, cents))

    def total(self) -> int:
        return sum(item.cents for item in self.items)
