"""Fits the assignment's weights on tuning evenings, where it is known which die is which.

python -m simulator.fitting --evenings 100
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize

from dicecam.paths import bundled
from dicecam.picture import Array
from dicecam.tracking import assign
from dicecam.tracking.things import Thing
from models.render.glyphs import font_families
from simulator.evening import Evening

Fate = list[tuple[Mapping[str, float], bool]]
"""Of one absent die: for each arrival, the signs and whether it was that die. If none was, it had left."""

PRIOR = {
    "bias": 2,
    "other_thing": -9,
    "other_size": -8,
    "other_kind": -6,
    "other_shape": -3,
    "tint_apart": -1,
    "same_face": 3.5,
    "same_of_many_faces": 1,
    "other_face": -0.5,
    "same_pose": 2.5,
    "same_place": 2.5,
    "distance": -1.5,
    "both_in_view": -10,
    "was_there": 5,
    "untouched": 7.5,
    "knocked_distance": -2,
    "knocked_same_face": -2.5,
    "hit_under_hand": -2,
    "hit_among_others": 5,
    "hit_by_one": -2,
    "hit_long_after": -4,
    "set_down": 2,
    "set_down_alone": 4,
    "at_once": 4,
    "never_bare": 2,
    "still_covered": -1.5,
    "time_away": -3.3,
    "turned_over_slowly": -4,
    "taken_then_rolled": -5,
    "taken_then_flight": -2.5,
    "among_strangers": -4,
    "gathered": -2,
    "rolled_by_itself": -13,
}
"""Set by hand. They hold where the simulator has few examples or none, as of a dice popper."""
_PRIOR_SPREAD = 0.7


def fates_in(evening: Evening) -> list[Fate]:
    pairs: dict[int, dict[int, tuple[Mapping[str, float], bool]]] = {}
    signs = assign.signs

    def noting(old: Thing, new: Thing, setting: assign.Setting) -> dict[str, float]:
        found = signs(old, new, setting)
        one, other = (evening.identity(it.box, it.seen_at, new.seen_at) for it in (old, new))
        if one and other and old.number < new.number:
            pairs.setdefault(old.number, {})[new.number] = found, one is other
        return found

    with patch.object(assign, "signs", noting):
        evening.marks()
    return [list(each.values()) for each in pairs.values()]


def fit(fates: Sequence[Fate]) -> dict[str, float]:
    """A conditional logistic regression, drawn towards PRIOR."""
    tables = [np.array([[found[name] for name in PRIOR] for found, _ in fate], float) for fate in fates]
    truths = [np.array([is_same for _, is_same in fate]) for fate in fates]
    prior = np.array(list(PRIOR.values()))

    def cost(weights: Array) -> float:
        misfit = 0.0
        for table, truth in zip(tables, truths, strict=True):
            odds = table @ weights
            misfit += np.logaddexp.reduce([0, *odds]) - (odds[truth].max() if truth.any() else 0)
        return float(misfit + ((weights - prior) ** 2).sum() / (2 * _PRIOR_SPREAD**2))

    return dict(zip(PRIOR, minimize(cost, prior).x.round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evenings", type=int, default=100)
    numbers, fonts = range(parser.parse_args().evenings), font_families(held_out=False)
    evenings = (
        Evening([False, poor, number], 10, poor, fonts) for number in numbers for poor in (False, True)
    )
    upright = (it for it in evenings if not {"portrait", "mirrored"} & set(it.faults.names))
    weights = fit([fate for evening in upright for fate in fates_in(evening)])
    (bundled("models", "weights") / "assignment.json").write_text(json.dumps(weights, indent=1), "utf-8")


if __name__ == "__main__":
    main()
