"""The exact odds of a check, before the throw and as its dice land."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeVar

from dicecam.dice import Face
from dicecam.rules.checks.check import TOTAL
from dicecam.rules.checks.expression import Formula, Values, parse_formula
from dicecam.rules.checks.plan import Dice, Plan
from dicecam.rules.checks.tally import Tally, TooMuch
from dicecam.rules.limits import MAX_EXPLOSION

Key = TypeVar("Key", bound=Hashable)

_FAR = 1009


class LandedDie(NamedTuple):
    """A die that has landed. An exploding one is `open` until a further throw stops it."""

    group: Dice
    face: Face
    open: bool = False


@lru_cache(maxsize=256)
def result_odds(plan: Plan, lying: tuple[LandedDie, ...] = ()) -> Mapping[int | None, Fraction] | None:
    """By each result's place, as `Plan.place` gives it. None if they are out of reach."""
    return _odds(plan, lying, plan.deciding_formulas, plan.place)


@lru_cache(maxsize=64)
def total_odds(plan: Plan) -> Mapping[int | None, Fraction] | None:
    return _odds(plan, (), [parse_formula(TOTAL)], lambda values: values.get(TOTAL))


def _odds(
    plan: Plan, lying: Sequence[LandedDie], formulas: Sequence[Formula], key: Callable[[Values], Key]
) -> dict[Key, Fraction] | None:
    """Explosions are followed past every number in the check, and all that goes further is lumped together.

    That is exact if it makes no difference what the lump is worth, so it is tried at very unlike worths.
    """
    numbers = {number for _, formula in plan.check.every_formula() for number in formula.numbers}
    reach = sum(numbers) + sum(abs(value or 0) for value in plan.numbers.values())
    explodes = any(group.explodes for group in plan.groups)
    if not plan.is_sized or (explodes and reach > MAX_EXPLOSION):
        return None
    tally = Tally(plan, formulas)
    beyond = reach + 1 + sum(group.top or 0 for group in plan.groups)

    def counted(stretch: int) -> dict[Key, Fraction]:
        dice = []
        for n, group in enumerate(plan.groups):
            lump = beyond * (1 + abs(stretch) * (n + 1 if stretch > 0 else len(plan.groups) - n))
            own = [die for die in lying if die.group == group]
            fresh = tally.ways_of(group, _faces(group, 0, reach, lump))
            dice += [fresh] * ((group.count or 0) - len(own))
            for _, face, is_open in own:
                faces = _faces(group, face, reach, lump) if is_open and isinstance(face, int) else {face: 1}
                dice.append(tally.ways_of(group, faces))
        ways: Counter[Key] = Counter()
        for state, state_ways in tally.fold(dice).items():
            ways[key(tally.read(state))] += state_ways
        return {each: Fraction(count, ways.total()) for each, count in ways.items()}

    try:
        odds = counted(0)
        return odds if not explodes or odds == counted(_FAR) == counted(-_FAR) else None
    except TooMuch:
        return None


def _faces(group: Dice, so_far: int, reach: int, lump: int) -> Mapping[Face, int]:
    """The ways for a die to end on each value, from what it has come to so far."""
    top, sides = group.top, len(group.faces)
    if top is None or top <= 0:
        return Counter(group.faces)
    stops = Counter(face for face in group.faces if isinstance(face, int) and face != top)
    throws = max(1, (reach - so_far) // top + 1)
    ways: Counter[Face] = Counter({lump + so_far: group.faces.count(top) ** throws})
    for before in range(throws):
        for face, count in stops.items():
            ways[so_far + before * top + face] += (
                group.faces.count(top) ** before * count * sides ** (throws - 1 - before)
            )
    return ways
