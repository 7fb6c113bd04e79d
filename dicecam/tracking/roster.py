"""The dice as the table knows them. Each keeps its number, whichever of the ledger's things it has become."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dicecam.dice import Move, Reading
from dicecam.tracking.account import MOMENT_S, PATIENCE_S, REST_S, Account, State, Thing
from dicecam.tracking.shots import SAME_PLACE, distance
from dicecam.tracking.signs import show_one_face

_MUCH_SURER = 0.4


@dataclass
class _Entry:
    number: int | None
    """None once the die has become another thing."""
    told: Reading
    read: Reading | None
    """The ledger's own reading at that time. None if no further look could settle the doubt."""
    has_left: bool = False
    """As far as the table is told."""
    is_given_up: bool = False
    """No hand is going to put it back."""


class Roster:
    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._entries: dict[int, _Entry] = {}
        self._things: list[Thing] = []

    def __contains__(self, thing: Thing) -> bool:
        return thing.number in self._entries

    def number_of(self, thing: Thing) -> int | None:
        return self._entries[thing.number].number if thing in self else None

    def note(self, account: Account) -> None:
        self._things = [it for it in account.things if it in self]
        self._entries = {it.number: self._entries[it.number] for it in self._things}
        for entry in (self._entries[it.number] for it in self._things if it.is_in_place):
            entry.number = entry.number or next(self._numbers)
            entry.has_left = entry.is_given_up = False

    def lying(self) -> dict[int, Reading]:
        return {
            entry.number: replace(entry.told, box=thing.reading.box)
            for thing, entry in self._each()
            if entry.number
            and entry.told.confidence
            and not entry.has_left
            and thing.state is not State.OUT_OF_VIEW
        }

    def absent(self, arrivals: Sequence[Thing]) -> list[Thing]:
        """The dice that arrivals may be. One that seemed to have left counts if a trail leads from it."""
        followed = {number for it in arrivals if it.trail.leap < 1.5 for number in it.trail.sources}
        return [
            thing
            for thing, entry in self._each()
            if entry.number and not thing.is_in_place
            if thing.is_die or (entry.told.confidence and (thing.has_rolled or thing.number in followed))
            if not entry.is_given_up or thing.number in followed
        ]

    def add(self, thing: Thing, told: Reading, number: int | None = None, may_settle: bool = True) -> None:
        self._things += [] if thing in self else [thing]
        self._entries[thing.number] = _Entry(
            number or thing.number, told, thing.reading if may_settle else None
        )

    def carry_over(self, old: Thing, new: Thing) -> Move | Reading | None:
        """How it has moved, or its reading if it can only now be read. None if only the light changed."""
        entry, has_stayed = self._entries[old.number], distance(old.box, new.box) < SAME_PLACE / 2
        number, before = self.hand_on(old) or new.number, replace(entry.told, box=old.reading.box)
        is_settled = has_stayed and new.reading.sure and entry.read is not None and not before.sure
        is_unchanged = has_stayed and not is_settled and (show_one_face(old, new) or not new.reading.sure)
        keeps_doubt = entry.read is None and (is_unchanged or show_one_face(old, new))
        after = replace(before, box=new.reading.box) if is_unchanged or keeps_doubt else new.reading
        self.add(new, after, number, may_settle=not keeps_doubt)
        if is_settled or is_unchanged:
            return new.reading if is_settled else None
        tumbled = not ((old.by_hand and not new.has_rolled) or show_one_face(old, new))
        is_followed = has_stayed or (
            old.number in new.trail.sources and new.trail.leap < 2 * new.trail.pushed
        )
        lifted = old.by_hand and not (tumbled or is_followed) and new.since_s - old.seen_at > MOMENT_S
        return Move(number, before, after, old.by_hand, lifted, tumbled)

    def hand_on(self, old: Thing) -> int | None:
        """Its number, for the thing that it has become."""
        entry = self._entries[old.number]
        number, entry.number = entry.number, None
        return number

    def let_go(self, account: Account, hand_at: float, with_a_throw: bool = False) -> None:
        """Forgets what has left. While a hand was lately in the picture, it may still put a die back.

        The table must know which dice were lifted for a throw, so then they have left whatever happens.
        """
        is_stirring = bool(account.moving) or any(it.state is State.SETTLING for it in account.things)
        for thing, entry in self._each():
            is_awaited = account.time_s <= max(thing.seen_at + MOMENT_S, hand_at + REST_S) or (
                is_stirring and account.time_s < hand_at + PATIENCE_S
            )
            entry.is_given_up |= thing.state is State.GONE and not is_awaited
            entry.has_left |= entry.is_given_up or (thing.state is State.GONE and with_a_throw)

    def reread(self) -> dict[int, Reading]:
        """Doubts that have gone, or that have become much better questions. A wavering guess is no news."""
        news = {}
        for thing, entry in self._each():
            before, after = entry.read, thing.reading
            if not (before and entry.number and thing.is_in_place):
                continue
            is_settled = after.sure and (not before.sure or before.face != after.face)
            if is_settled or after.confidence > before.confidence + _MUCH_SURER:
                news[entry.number] = entry.told = entry.read = after
        return news

    def _each(self) -> Iterator[tuple[Thing, _Entry]]:
        return ((it, self._entries[it.number]) for it in self._things)
