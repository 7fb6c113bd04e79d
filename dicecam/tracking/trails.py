"""Links what moves, from shot to shot, by one assignment on place and colour."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.account import MOMENT_S, Trail
from dicecam.tracking.shots import Shot, mean_tint, width_of

_FASTEST = 35
"""In widths a second. A die that lay still starts at half of that."""
_OTHER_TINT = 0.5
"""A difference of logarithms."""


def tint_of(shot: Shot, box: Box) -> Array:
    return mean_tint(shot.thumbnail[shot.region(box, -0.2, 2)])


def linked(
    trails: Sequence[Trail], sightings: Sequence[Trail], is_steady: bool
) -> tuple[list[Trail], list[Trail]]:
    """Each sighting, with the past of the trail that it continues; and the trails that none does."""
    costs = np.array([[_cost(trail, seen) for trail in trails] for seen in sightings]).reshape(
        len(sightings), len(trails)
    )
    pairs = dict(
        pair for pair in zip(*linear_sum_assignment(costs.clip(max=1)), strict=True) if costs[pair] < 1
    )
    return (
        [
            _continued(trails[pairs[at]], seen, is_steady) if at in pairs else seen
            for at, seen in enumerate(sightings)
        ],
        [trail for at, trail in enumerate(trails) if at not in pairs.values()],
    )


def _step(trail: Trail, seen: Trail) -> complex:
    across, down = (
        seen.box[axis] + seen.box[axis + 2] - trail.box[axis] - trail.box[axis + 2] for axis in (0, 1)
    )
    return complex(across, down) / (width_of(trail.box) + width_of(seen.box))


def _cost(trail: Trail, seen: Trail) -> float:
    """Under 1 if they may be one thing."""
    gap_s, step = seen.seen_at - trail.seen_at, _step(trail, seen)
    reach = 1 + _FASTEST * min(gap_s, MOMENT_S / 2) / (1 + (bool(trail.sources) and not trail.velocity))
    off = min(abs(step), abs(step - trail.velocity * gap_s))
    size = np.log(width_of(trail.box) / width_of(seen.box))
    return float(
        (off / reach) ** 2
        + (np.abs(trail.tint - seen.tint).mean() / _OTHER_TINT) ** 2 / 2
        + size**2
        + min(gap_s, MOMENT_S / 2) * 1.5
    )


def _continued(trail: Trail, seen: Trail, is_steady: bool) -> Trail:
    """While the camera is not steady, nothing can be said to have moved."""
    step = _step(trail, seen) * is_steady
    # A box wavers by a tenth of its width, and a faint one is often of nothing.
    way = max(abs(step) - 0.1, 0) * min(trail.score + 0.2, seen.score + 0.2, 1) ** 2
    freedom = 0 if trail.is_touched and trail.sources else 1 - (trail.is_touched + seen.is_touched) / 2
    return replace(
        seen,
        began_s=trail.began_s,
        sources=trail.sources,
        velocity=step * bool(way) / (seen.seen_at - trail.seen_at),
        flown=trail.flown + way * freedom,
        pushed=trail.pushed + way * (1 - freedom),
        leap=max(trail.leap, abs(step)),
    )
