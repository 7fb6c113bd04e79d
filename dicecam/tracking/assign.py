"""Step 4: says of each thing that has come to rest whether it was thrown, is an old one, or is scenery."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from dicecam.picture import Array
from dicecam.tracking.account import MOST_RISK, Thing
from dicecam.tracking.shots import distance
from dicecam.tracking.signs import Rest, signs_of_a_pair, signs_of_scenery
from dicecam.tracking.weights import weighed
from dicecam.vision.networks import chance

_FORCED = 1e3


@dataclass(frozen=True)
class Assignment:
    was: dict[Thing, Thing]
    """For each arrival that is an absent thing, the one that it first was."""
    thrown: list[Thing]
    """Those that are new, or may be."""
    rivals: dict[Thing, tuple[Thing, ...]]
    """Where a close second-best would give other dice: those that are new in only one of the two."""
    may_have_been: dict[Thing, Thing]
    """For each arrival, the absent thing that it is in the best assignment in which it is one."""


def assign(rest: Rest) -> Assignment:
    arrivals, absent = rest.arrivals, rest.absent
    odds = np.full((len(arrivals), len(absent) + len(arrivals)), -3 * _FORCED)
    for row, new in enumerate(arrivals):
        odds[row, len(absent) + row] = weighed(signs_of_scenery(new, rest))
        for column, old in enumerate(absent):
            if may_be_one(old, new):
                odds[row, column] = weighed(signs_of_a_pair(old, new, rest))
    best, close = _solve(odds), {}
    was, thrown = _outcome(best, rest)
    may_have_been = dict(was)
    for row in range(len(arrivals)):
        # The best assignment in which this one is new if it was not, and the other way round.
        bonus = np.zeros_like(odds)
        bonus[row] = -_FORCED if row in best else _FORCED
        other = _solve(odds + bonus)
        other_was, other_thrown = _outcome(other, rest)
        if arrivals[row] in other_was:
            may_have_been.setdefault(arrivals[row], other_was[arrivals[row]])
        if _faces(other_thrown) != _faces(thrown):
            lead = sum(odds[pair] for pair in other.items()) - sum(odds[pair] for pair in best.items())
            close[lead, row] = tuple(it for it in arrivals if (it in thrown) != (it in other_thrown))
    rivals = {
        it: each for (lead, _), each in sorted(close.items()) if chance(lead) > MOST_RISK for it in each
    }
    thrown = [it for it in arrivals if it in thrown or rivals.get(it) == (it,)]
    return Assignment(was, thrown, rivals, may_have_been)


def may_be_one(old: Thing, new: Thing) -> bool:
    is_unearthed = distance(old.box, new.box) < 1 and not new.has_rolled
    return old.number < new.number and (is_unearthed or not old.is_out_of_reach)


def _solve(odds: Array) -> dict[int, int]:
    """To leave and to be new cost nothing, so only pairs with odds in their favour are made."""
    return dict(
        pair for pair in zip(*linear_sum_assignment(odds.clip(0), True), strict=True) if odds[pair] > 0
    )


def _outcome(pairs: dict[int, int], rest: Rest) -> tuple[dict[Thing, Thing], list[Thing]]:
    """What each arrival first was, and those that are new. A die may move again before it is told."""
    was: dict[Thing, Thing] = {}
    new = []
    for row, thing in enumerate(rest.arrivals):
        if row not in pairs:
            new.append(thing)
        elif pairs[row] < len(rest.absent):
            old = rest.absent[pairs[row]]
            was[thing] = was.pop(old, old)
            new = [thing if it is old else it for it in new]
    return was, new


def _faces(thrown: Sequence[Thing]) -> Counter[object]:
    return Counter((it.reading.shape, it.reading.face, it.reading.colour) for it in thrown)
