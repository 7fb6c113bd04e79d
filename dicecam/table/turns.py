"""The turn order, which outlasts the roll that gave it."""

from dataclasses import dataclass, replace
from typing import Self

from dicecam.errors import DicecamError
from dicecam.table.roll import Roll


@dataclass(frozen=True)
class Seat:
    name: str
    colour: str | None
    value: int | None


@dataclass(frozen=True)
class TurnOrder:
    roll: str
    roll_number: int
    places: tuple[Seat, ...]
    """First to last. Empty once the order has been cleared, so that correcting its roll cannot revive it."""
    turn: int = 0
    round: int = 1
    earlier: "TurnOrder | None" = None
    """The order that this one replaced, which comes back if this one's roll is undone."""

    def moved(self, turns: int) -> Self:
        rounds, turn = divmod(self.turn + turns, len(self.places))
        return replace(self, turn=turn, round=self.round + rounds) if self.round + rounds > 0 else self

    def at(self, place: int) -> Self:
        if not 0 <= place < len(self.places):
            raise DicecamError(f"The turn order has the places 0 to {len(self.places) - 1}")
        return replace(self, turn=place)


def follow(order: TurnOrder | None, roll: Roll) -> TurnOrder | None:
    """The turn order once this roll has been made or changed."""
    stands = roll.decided and not (roll.undone or roll.held)
    places = tuple(Seat(each.name, each.colour, each.value) for each in roll.verdict.ranking if stands)
    if order and order.roll == roll.id:
        if not places:
            return order.earlier
        return replace(order, places=places, turn=min(order.turn, len(places) - 1)) if order.places else order
    if places and (order is None or roll.number > order.roll_number):
        return TurnOrder(roll.id, roll.number, places, earlier=order and replace(order, earlier=None))
    if order and order.earlier and order.earlier.roll == roll.id:
        return replace(order, earlier=follow(order.earlier, roll))
    return order
