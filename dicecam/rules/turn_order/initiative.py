"""An order by ordinary dice: one die a player, plus any bonus. Players who tie throw again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby, pairwise

from dicecam.dice import Doubt, Reading
from dicecam.rules.candidate import Candidate, Slot, ask_about, face_problem, span, values_by_shape
from dicecam.rules.pool import too_many
from dicecam.rules.verdict import GM, Headline, Place, PoolDice, State, Verdict, sentence, waiting
from dicecam.text import find_name, listed

INITIATIVE = "initiative"
_UNKNOWN = Slot(None, None)
_Key = tuple[str, int]
"""A player, and which of their seats it is, from 1."""


@dataclass(frozen=True)
class _Seat:
    key: _Key
    name: str
    bonus: int
    dice: Sequence[Candidate]
    """The first gives its score, and the others break ties."""

    def scores(self, attempt: int) -> tuple[int, int]:
        values, bonus = self.dice[attempt].values, 0 if attempt else self.bonus
        return min(values) + bonus, max(values) + bonus

    @property
    def words(self) -> str:
        return f"{self.name} {span(*self.scores(0))}"


def candidates(dice: Sequence[Reading], seats: Sequence[str | None]) -> list[Candidate]:
    found = []
    for index, die in enumerate(dice):
        values = frozenset[int]().union(*values_by_shape(die).values())
        slot = Slot(seats[index], None)
        is_unknown = slot == _UNKNOWN or die.doubt is Doubt.COLOUR
        options = {slot: values, **({_UNKNOWN: values, Slot("", None): values} if is_unknown else {})}
        doubt = None if die.colour else "has a colour that cannot be told"
        found.append(Candidate(index, die, slot, options, doubt, None if values else face_problem(die)))
    return found


def rank(dice: Sequence[Candidate], players: Sequence[str], bonuses: Mapping[str, int], kind: str) -> Verdict:
    if unknown := [die for die in dice if not die.fixed]:
        return ask_about(unknown)
    if players and (strangers := [die for die in dice if die.side not in players]):
        return too_many(
            [replace(die, options={}) for die in strangers], f"one die each for {listed(players)}"
        )
    seats = _seats(_dealt(dice, bonuses), bonuses)
    ranking = _Ranking()
    ranking.add(seats, 0)
    # A second die that landed with the first breaks no tie.
    doubled = [
        later for seat in seats for first, later in pairwise(seat.dice) if first.arrival == later.arrival
    ]
    if doubled or ranking.extra:
        return too_many(doubled or ranking.extra, "one die for each player")
    if ranking.unsure:
        return ask_about(ranking.unsure)
    if absent := [player for player in players if all(die.side != player for die in dice)]:
        shape = dice[0].die.shape if dice else "d20"
        return waiting(listed(absent), *(PoolDice(player, shape, 1) for player in absent), asked=True)
    if len(seats) < 2:
        return waiting("another player's die")
    order, tied = ranking.order, ranking.tied
    return replace(_tie(tied) if tied else _decided(order, kind), kind=kind, ranking=_places(order, tied))


def _dealt(dice: Sequence[Candidate], bonuses: Mapping[str, int]) -> dict[_Key, list[Candidate]]:
    """A player has one seat. Each of the GM's dice takes another, unless one of theirs has a tie to break."""
    dealt: dict[_Key, list[Candidate]] = {}
    for _, together in groupby(sorted(dice, key=lambda die: die.arrival), lambda die: die.arrival):
        so_far = _Ranking()
        so_far.add(_seats(dealt, bonuses), 0)
        tied = [seat.key for seat in so_far.tied]
        for die in together:
            player = str(die.side)
            key = player, 1
            if die.die.role == GM:
                new = player, 1 + sum(it == player for it, _ in dealt)
                key = next((it for it in tied if it[0] == player), new)
                tied = [it for it in tied if it != key]
            dealt.setdefault(key, []).append(die)
    return dealt


def _seats(dealt: Mapping[_Key, Sequence[Candidate]], bonuses: Mapping[str, int]) -> list[_Seat]:
    seats_owned = Counter(dice[0].owner for (_, number), dice in dealt.items() if number == 1)
    seats = []
    for (player, number), dice in sorted(dealt.items()):
        owner = dice[0].owner
        name = (
            player if not owner else owner if seats_owned[owner] == 1 else f"{owner} ({dice[0].die.colour})"
        )
        key = find_name(owner or player, bonuses) or find_name(player, bonuses)
        name = name if number == 1 else f"{name} {number}"
        seats.append(_Seat((player, number), name, bonuses[key] if key else 0, dice))
    return seats


@dataclass
class _Ranking:
    order: list[_Seat] = field(default_factory=list)
    tied: list[_Seat] = field(default_factory=list)
    """Those who have yet to throw again."""
    unsure: list[Candidate] = field(default_factory=list)
    extra: list[Candidate] = field(default_factory=list)

    def add(self, seats: Sequence[_Seat], attempt: int) -> None:
        """Puts seats that are level so far in order, by the die that each threw at this attempt."""
        if len(seats) < 2:
            self.extra += [die for seat in seats for die in seat.dice[max(attempt, 1) :]]
        elif short := [seat for seat in seats if len(seat.dice) <= attempt]:
            self.tied += short
        elif unsure := _too_close(seats, attempt):
            self.unsure += unsure
        else:
            for score in sorted({seat.scores(attempt) for seat in seats}, reverse=True):
                self.add([seat for seat in seats if seat.scores(attempt) == score], attempt + 1)
            return
        self.order += seats


def _too_close(seats: Sequence[_Seat], attempt: int) -> list[Candidate]:
    """The unsure dice that may pass or tie another."""
    close = {
        seat.name
        for pair in combinations(seats, 2)
        if max(each.scores(attempt)[0] for each in pair) <= min(each.scores(attempt)[1] for each in pair)
        for seat in pair
    }
    return [seat.dice[attempt] for seat in seats if seat.name in close and seat.dice[attempt].varies]


def _places(order: Sequence[_Seat], tied: Sequence[_Seat]) -> tuple[Place, ...]:
    return tuple(
        Place(
            seat.name,
            seat.dice[0].die.colour,
            seat.scores(0)[0] if len(seat.dice[0].values) == 1 else None,
            seat.dice[0].index,
            seat in tied,
        )
        for seat in order
    )


def _tie(tied: Sequence[_Seat]) -> Verdict:
    missing = (PoolDice(seat.dice[0].side, seat.dice[0].die.shape, 1) for seat in tied)
    verdict = waiting(f"{listed(seat.name for seat in tied)} to throw again", *missing, asked=True)
    parts = replace(verdict.parts, title="Tie", numbers=", ".join(seat.words for seat in tied))
    return replace(verdict, parts=parts, rethrow=tuple(seat.dice[-1].index for seat in tied))


def _decided(order: Sequence[_Seat], kind: str) -> Verdict:
    title = sentence(kind.replace("-", " "))
    numbers = ", ".join(seat.words for seat in order)
    return Verdict(
        State.DECIDED,
        f"{title}: {numbers}",
        parts=Headline(title, f"{order[0].name} goes first", numbers),
        order=tuple(str(seat.dice[0].side) for seat in order),
        deciding=(order[0].dice[0].index,),
    )
