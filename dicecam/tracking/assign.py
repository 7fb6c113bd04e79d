"""Step 4: which of the things that have come to rest are old ones that were knocked, pushed or set down."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Self

import numpy as np
from scipy.optimize import linear_sum_assignment

from dicecam.dice import FACES, is_same_kind
from dicecam.paths import bundled
from dicecam.picture import Array
from dicecam.tracking.scene import MOMENT_S
from dicecam.tracking.shots import SAME_PLACE, are_one_thing, distance, width_of
from dicecam.tracking.things import Origin, State, Thing
from dicecam.vision.networks import chance

_SAME_HUE, _SAME_BRIGHTNESS = 0.1, 0.4
"""Differences of logarithms."""
_LONG_AWAY_S = 4.0
_FORCED = 1e3


@dataclass(frozen=True)
class Assignment:
    was: dict[Thing, Thing]
    """For each arrival that is no new thing, the absent one that it is."""
    rivals: dict[tuple[Thing, ...], float] = field(default_factory=dict)
    """For each other assignment that would give other thrown dice: those new in only one, and its chance."""

    @property
    def risk(self) -> float:
        return max(self.rivals.values(), default=0)

    def is_new(self, thing: Thing) -> bool:
        was = self.was.get(thing)
        return thing.origin is not Origin.WAS_THERE and not (was and was.is_told)


@dataclass(frozen=True)
class Setting:
    """What the whole rest says of each pair in it."""

    flight_s: float
    spare: int
    """How many more dice have arrived than have left by themselves. They may have knocked those."""
    added: int
    """How many dice came besides one for each that left. 0 unless each of those has its like among them."""
    lying: int
    """How many dice have stayed. Whoever picks dice up mostly takes them all."""
    taken: int
    """How many dice a hand has taken. Dice that are gathered up are seldom put back."""
    strangers: float
    """The share of the arrivals with a face that no absent die had. Whoever tidies dice turns few over."""
    began_s: float
    """When the first arrival came to rest, less the flight."""

    @classmethod
    def of(cls, absent: Sequence[Thing], arrivals: Sequence[Thing], flight_s: float, lying: int) -> Self:
        dice = [new for new in arrivals if new.is_die]
        left = [old for old in absent if old.is_die and not old.is_touched]
        faces = Counter(it.reading.face for it in dice) - Counter(it.reading.face for it in absent)
        taken = sum(old.by_hand for old in left)
        return cls(
            flight_s,
            sum(new.may_be_die for new in arrivals) - len(left) + taken,
            (len(dice) - len(left)) * all(any(_are_alike(old, new) for new in dice) for old in left),
            lying,
            taken,
            faces.total() / max(len(dice), 1),
            min(new.since_s for new in dice or arrivals) - flight_s,
        )


def assign(absent: Sequence[Thing], arrivals: Sequence[Thing], flight_s: float, lying: int) -> Assignment:
    """`flight_s` is for how long things have been seen to move by themselves, among `lying` dice."""
    if not (absent and arrivals):
        return Assignment({})
    setting = Setting.of(absent, arrivals, flight_s, lying)
    odds = np.array([[_log_odds(signs(old, new, setting)) for old in absent] for new in arrivals])
    odds[np.array([[old.number >= new.number for old in absent] for new in arrivals])] = -2 * _FORCED
    best, total = _solve(odds, arrivals, absent)
    rivals = {}
    for index, new in enumerate(arrivals):
        # The best assignment in which this one is new if it was not, and the other way round.
        bonus = np.zeros_like(odds)
        bonus[index] = -_FORCED if new in best else _FORCED
        other, other_total = _solve(odds + bonus, arrivals, absent)
        if _thrown(arrivals, other) != _thrown(arrivals, best):
            differing = tuple(it for it in arrivals if (it in best) != (it in other))
            rivals[differing] = chance(other_total - total - _FORCED * (new in other))
    return Assignment(best, rivals)


def signs(old: Thing, new: Thing, setting: Setting) -> dict[str, float]:
    """What speaks for or against their being one thing."""
    apart, are_read = distance(old.box, new.box), old.reading.sure and new.reading.sure
    is_posed_alike = old.appearance.is_posed_like(new.appearance)
    has_lain_hidden = old.state is not State.GONE and apart < SAME_PLACE and new.origin is not Origin.ROLLED
    away_s = min(max(new.since_s - old.seen_at - MOMENT_S, 0), _LONG_AWAY_S)
    # A knocked die stays in sight. One that was away for longer was taken by a hand that nobody saw.
    is_knocked = not old.by_hand and (apart < 1 or away_s < max(2 * MOMENT_S, setting.flight_s))
    has_rolled = new.origin is Origin.ROLLED
    is_never_bare = old.by_hand and old.state is State.COVERED and apart <= 1
    # The hand that covered it may only have thrown other dice, which then hit it.
    may_be_hit = old.by_hand and setting.added > 0 and old.bare_at > setting.began_s
    is_taken = old.by_hand and away_s > 0 and not (is_never_bare or may_be_hit)
    is_set_down = old.by_hand and not has_rolled and setting.flight_s < MOMENT_S / 2
    is_set_down_alone = is_set_down and setting.taken <= 1 and setting.added <= 0
    are_alike, has_same_face = _are_alike(old, new), show_one_face(old, new)
    return {
        "bias": 1,
        "other_thing": not (are_alike or (old.is_die and new.is_die)),
        "other_size": abs(math.log(width_of(old.box) / width_of(new.box))) > 1,
        "other_kind": not are_alike,
        "other_shape": are_read and old.reading.shape != new.reading.shape,
        "tint_apart": min(_tints_apart(old, new), 3),
        "same_face": has_same_face,
        "same_of_many_faces": has_same_face * math.log(len(FACES[old.reading.shape]) / 6),
        "other_face": are_read and not has_same_face,
        "same_pose": is_posed_alike,
        "same_place": apart < SAME_PLACE / 2,
        "distance": math.log1p(apart),
        "both_in_view": new.since_s < old.seen_at and apart > SAME_PLACE,
        "was_there": new.origin is Origin.WAS_THERE,
        "untouched": is_knocked,
        "knocked_distance": is_knocked * math.log1p(apart),
        "knocked_same_face": (is_knocked or may_be_hit) and has_same_face and not is_posed_alike,
        "hit_under_hand": may_be_hit,
        "hit_among_others": may_be_hit and setting.lying > 0,
        "hit_by_one": may_be_hit and setting.added == 1,
        "hit_long_after": may_be_hit * math.log1p(max(setting.began_s - old.seen_at - 2 * MOMENT_S, 0)),
        "set_down": is_set_down and not setting.strangers,
        "set_down_alone": is_set_down_alone,
        "at_once": is_set_down and not (away_s or may_be_hit),
        "never_bare": is_never_bare,
        "still_covered": old.by_hand and old.state is State.COVERED and apart > 1,
        "time_away": 0 if has_lain_hidden or may_be_hit else math.log1p(away_s),
        "turned_over_slowly": (is_set_down_alone and not has_same_face) * math.log1p(away_s),
        "taken_then_rolled": is_taken and has_rolled and not is_posed_alike,
        "taken_then_flight": is_taken * min(setting.flight_s / MOMENT_S, 1),
        "among_strangers": (old.by_hand and not (may_be_hit or is_set_down_alone) and away_s > 0)
        * setting.strangers,
        "gathered": (old.by_hand and not may_be_hit) * math.log(max(setting.taken, 1)),
        "rolled_by_itself": has_rolled
        and setting.flight_s > MOMENT_S
        and setting.spare <= 0
        and not is_posed_alike,
    }


def show_one_face(first: Thing, second: Thing) -> bool:
    one, other = first.reading, second.reading
    return one.face is not None and (one.shape, one.face) == (other.shape, other.face)


@cache
def weights() -> dict[str, float]:
    """`python -m simulator.fitting` writes them."""
    return dict(json.loads((bundled("models", "weights") / "assignment.json").read_text("utf-8")))


def _log_odds(found: dict[str, float]) -> float:
    return sum(weights()[name] * sign for name, sign in found.items())


def _solve(
    odds: Array, arrivals: Sequence[Thing], absent: Sequence[Thing]
) -> tuple[dict[Thing, Thing], float]:
    """To leave and to be new cost nothing, so only pairs with odds in their favour are made."""
    pairs = [pair for pair in zip(*linear_sum_assignment(odds.clip(0), True), strict=True) if odds[pair] > 0]
    return {arrivals[row]: absent[column] for row, column in pairs}, sum(odds[pair] for pair in pairs)


def _thrown(arrivals: Sequence[Thing], was: dict[Thing, Thing]) -> Counter[object]:
    new = (it.reading for it in arrivals if it not in was and it.origin is not Origin.WAS_THERE and it.is_die)
    return Counter((die.shape, die.face, die.colour) for die in new)


def _are_alike(old: Thing, new: Thing) -> bool:
    """A colour between two names may be given either, so the same tint is enough."""
    if new.is_die and new.origin is Origin.ROLLED and not old.may_be_die:
        return False  # A die may roll to where something else was.
    if are_one_thing(old.box, new.box) and not (old.reading.sure and new.reading.sure):
        return True
    if not (old.is_die and new.is_die):
        return not (old.reading.sure or new.reading.sure)
    return is_same_kind(old.reading, new.reading) or (
        old.reading.shape == new.reading.shape and _tints_apart(old, new) < 1
    )


def _tints_apart(old: Thing, new: Thing) -> float:
    """Under 1 is as one die differs from place to place."""
    if not (old.looks and new.looks):
        return 1
    apart = old.looks[-1].detection.tint - new.looks[-1].detection.tint
    return float(max(apart.std() / _SAME_HUE, abs(apart.mean()) / _SAME_BRIGHTNESS))
