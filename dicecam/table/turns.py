"""The turn order, which outlasts the roll that gave it."""

from dataclasses import dataclass, replace
from typing import Self

from dicecam.errors import DicecamError
from dicecam.table.roll import Roll

_ORDERS_KEPT = 3


@dataclass(frozen=True)
class OrderPlace:
    name: str
    colour: str | None
    value: int | None
    die: int = 0
    """The id of the die that won the place."""
    player: str | None = None


@dataclass(frozen=True)
class TurnOrder:
    roll: str
    roll_number: int
    places: tuple[OrderPlace, ...]
    """First to last."""
    turn: int = 0
    round: int = 1
    stands: bool = True
    """False while its roll is undone."""
    is_ended: bool = False

    def moved(self, turns: int) -> Self:
        rounds, turn = divmod(self.turn + turns, len(self.places))
        return replace(self, turn=turn, round=self.round + rounds) if self.round + rounds > 0 else self

    def at(self, place: int) -> Self:
        if not 0 <= place < len(self.places):
            raise DicecamError(f"The turn order has the places 0 to {len(self.places) - 1}")
        return replace(self, turn=place)

    def reordered(self, places: tuple[OrderPlace, ...]) -> Self:
        """The turn belongs to a person, and not to a place."""
        whose = self.places[self.turn]
        same = (
            place for place, seat in enumerate(places) if seat.die == whose.die or seat.name == whose.name
        )
        return replace(self, places=places, turn=next(same, min(self.turn, len(places) - 1)))


def follow(orders: tuple[TurnOrder, ...], roll: Roll, is_collecting: bool) -> tuple[TurnOrder, ...]:
    """The orders once this roll has been made or changed. While it collects dice, nobody has had a turn."""
    places = _places(roll) if roll.decided else ()

    def following(order: TurnOrder) -> TurnOrder:
        # While a latecomer's tie or question is open, the order stays as it was.
        order = replace(order, stands=not roll.undone and (bool(places) or not roll.decided))
        if not places:
            return order
        return replace(order, places=places) if is_collecting else order.reordered(places)

    if any(order.roll == roll.id for order in orders):
        return tuple(following(order) if order.roll == roll.id else order for order in orders)
    if places and not roll.undone and all(roll.number > order.roll_number for order in orders):
        return (*orders, TurnOrder(roll.id, roll.number, places))[-_ORDERS_KEPT:]
    return orders


def _places(roll: Roll) -> tuple[OrderPlace, ...]:
    dice = [roll.dice[place.die] for place in roll.verdict.ranking]
    return tuple(
        OrderPlace(place.name, place.colour, place.value, die.id, die.owner_id)
        for place, die in zip(roll.verdict.ranking, dice, strict=True)
    )
