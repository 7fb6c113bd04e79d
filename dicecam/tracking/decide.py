"""Step 5: how likely it is that a die of the throw has not yet been seen at rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from dicecam.dice import Doubt
from dicecam.picture import Array
from dicecam.tracking.account import MOMENT_S, MOST_RISK, PATIENCE_S, REST_S, Account, State, Thing, Trail
from dicecam.tracking.assign import Assignment
from dicecam.tracking.shots import Mask, centre_of, distance, parts_of, shrink, width_of
from dicecam.tracking.signs import Rest
from dicecam.tracking.weights import Signs, weighed

_SPINS_FOR_S = 20.0
_SCATTER = 3.2
"""How far apart the dice of one throw lie, in die widths."""
_TOO_FAST_TO_STOP = 8.0
"""In die widths a second."""


@dataclass(frozen=True)
class Flight:
    """One shot in which things moved by themselves, clear of any hand."""

    time_s: float
    step_s: float
    trails: list[Trail]


@dataclass(frozen=True)
class Gap:
    """The dice of a throw that may not have been seen."""

    time_s: float
    signs: Signs
    risk: float
    counted: int
    """So many were seen rolling, so they exist wherever they are."""
    doubt: Doubt
    where: Mask
    """The places under a hand in which a die could lie without showing."""


class History:
    """What has flown since the last throw was told, and when hands last covered each place."""

    def __init__(self) -> None:
        nowhere, never = np.zeros((0, 0), bool), -math.inf
        self.account = Account(never, never, [], [], nowhere, nowhere, 1, never, never)
        self.flights: list[Flight] = []
        self.uncovered_at: Array = np.zeros((0, 0))
        self.covered_at: Array = np.zeros((0, 0))

    def note(self, account: Account) -> None:
        step_s, self.account, hands = account.seen_at - self.account.seen_at, account, account.hands
        if hands.shape != self.covered_at.shape or step_s < 0:
            self.uncovered_at, self.covered_at = (
                np.full(hands.shape, account.time_s),
                np.full(hands.shape, -math.inf),
            )
        self.uncovered_at[~hands] = self.covered_at[hands] = account.seen_at
        if step_s > 0 and (free := [it for it in account.moving if not it.is_touched]):
            self.flights.append(Flight(account.seen_at, min(step_s, MOMENT_S), free))
        # It takes a moment to tell that it is the camera that moves.
        self.flights = [
            it
            for it in self.flights
            if 0 <= account.time_s - it.time_s < _SPINS_FOR_S
            and not -MOMENT_S < it.time_s - account.carried_at < REST_S
        ]

    def hides(self, where: Mask, since_s: float) -> bool:
        """Whether any of these places has been covered all the while."""
        hidden = (self.uncovered_at < since_s) | self.account.furniture
        return where.shape == hidden.shape and bool(hidden[where].any())

    def was_touched(self, thing: Thing) -> bool:
        left, top, right, bottom = (np.array(thing.box) * self.account.scale).clip(0).astype(int)
        return bool(
            (self.covered_at[top : bottom + 2, left : right + 2] > self.account.time_s - PATIENCE_S).any()
        )

    def flight_s(self, until_s: float) -> float:
        """For how long things had lately been moving by themselves."""
        recent = (it for it in self.flights if it.time_s > until_s - 3 * MOMENT_S)
        return sum(it.step_s for it in recent if any(trail.velocity for trail in it.trails))

    def waited_s(self, dice: Sequence[Thing]) -> float:
        """Since the last of them stopped, or since one that spins on did."""
        stops = [it.since_s for it in dice] or [self.flights[0].time_s if self.flights else -math.inf]
        spun = (it.time_s for it in self.flights if _count(it.trails))
        return self.account.time_s - max(
            [*stops, *(min(it, min(stops) + _SPINS_FOR_S - PATIENCE_S) for it in spun)]
        )


def gap(history: History, arrivals: Sequence[Thing], thrown: Sequence[Thing]) -> Gap:
    missing, where = _missing(history, arrivals), _unseen(history, thrown)
    signs = signs_of_a_gap(history, thrown, missing, where)
    is_hidden = history.covered_at.max() >= history.account.time_s - history.waited_s(thrown)
    is_frozen = history.account.seen_at < history.account.time_s
    return Gap(
        history.account.time_s,
        signs,
        1 - math.exp(-weighed(signs)),
        missing[1],
        Doubt.HIDDEN if is_hidden or is_frozen else Doubt.CUT_OFF,
        where,
    )


def should_wait(history: History, rest: Rest, assignment: Assignment, found: Gap) -> bool:
    """Waiting costs little at first, so the risk that is taken grows with the time, up to that of asking."""
    account, thrown = history.account, assignment.thrown
    waited_s = history.waited_s(thrown or rest.arrivals)
    is_unexplained = (
        found.risk > MOST_RISK * waited_s / PATIENCE_S
        or (bool(thrown) and not any(it.is_die for it in thrown))
        or not all(it.was_clear for it in rest.arrivals)
        or (bool(assignment.rivals) and any(it.state is State.COVERED for it in rest.absent))
        # It may still lie under the hand, and then the one that was taken for it is new.
        or any(it.state is State.COVERED and it.is_touched for it in assignment.was.values())
    )
    if any(it.state is State.GONE and it.reading.sure for it in thrown):
        return is_unexplained and waited_s < MOMENT_S  # They are being picked up.
    # With nothing going on, what has left the picture comes back soon or never.
    is_over = not (account.hands.any() or account.moving or account.seen_at < account.time_s)
    return is_unexplained and waited_s < PATIENCE_S / (1 + is_over)


def signs_of_a_gap(history: History, thrown: Sequence[Thing], missing: Sequence[int], where: Mask) -> Signs:
    """Each is a way in which a die may be missing, so that their weights add up as rates do."""
    account, waited_s = history.account, history.waited_s(thrown)
    lost = [
        it
        for it in account.trails
        if it.seen_at < account.seen_at and (it.flown or not (it.is_touched or it.sources))
    ]
    settling = [it.trail for it in account.things if it.state is State.SETTLING]
    # A die that a hand has picked up is not missing.
    known = {it.number for it in account.things if it.was_clear and it.is_die}
    moving = [it for it in account.moving + settling if not (it.is_touched and it.sources & known)]
    covered, rested_on = _shares_under(history, thrown, where)
    size = np.array(account.hands.shape[::-1] * 2) / account.scale

    def belief(trail: Trail) -> float:
        """What stays faint for long is a flame or a reflection."""
        return float(trail.score ** (4 + 2 * min(account.time_s - trail.began_s, PATIENCE_S)))

    def lately(time_s: float) -> float:
        return math.exp((time_s - account.time_s) / (MOMENT_S / 2))

    def is_at_the_edge(trail: Trail) -> bool:
        return bool(np.abs(trail.box - size * (0, 0, 1, 1)).min() < 1.5 * width_of(trail.box))

    last = history.flights[-1] if history.flights else Flight(-math.inf, 0, [])
    was_fast = any(abs(it.velocity) > _TOO_FAST_TO_STOP for it in last.trails)
    return {
        "rolling": sum(belief(it) * min(it.flown, 1) for it in moving),
        "stirring": sum(belief(it) for it in moving if not it.is_touched),
        "at a hand": sum(belief(it) for it in moving if it.is_touched)
        * bool(waited_s < MOMENT_S or where.any()),
        "found by the reader": sum(not it.score and not it.is_touched for it in moving),
        "counted once": missing[0] > 0,
        "counted twice": missing[1] > 0,
        "counted thrice": missing[2] > 0,
        "covered": covered,
        "much covered": max(covered - 0.03, 0),
        "covered at first": covered * math.exp(-waited_s),
        "under a resting hand": rested_on,
        "flew out": sum(lately(it.seen_at) * it.score**4 for it in lost if is_at_the_edge(it)),
        # Fast dice do not stop between two shots, so the picture may have frozen.
        "stopped dead": was_fast
        and account.stirred_at <= last.time_s > account.time_s - MOMENT_S - REST_S / 2,
    }


def _missing(history: History, arrivals: Sequence[Thing]) -> list[int]:
    """The three highest counts, each from one shot, of dice that were in flight and have not come to rest."""
    counts = (
        _count(it.trails) - sum(thing.since_s >= it.time_s for thing in arrivals)
        for it in history.flights
        if any(trail.flown for trail in it.trails)
    )
    return sorted([0, 0, 0, *counts], reverse=True)[:3]


def _count(trails: Sequence[Trail]) -> int:
    """Dice that fly in a bunch are easily counted too high."""
    boxes = [it.box for it in trails if it.score > 0.65]
    return sum(all(distance(box, other) > 1 for other in boxes[:index]) for index, box in enumerate(boxes))


def _unseen(history: History, dice: Sequence[Thing]) -> Mask:
    account = history.account
    if not (dice and account.hands.any()):
        return np.zeros_like(account.hands)
    covered = account.hands & (history.uncovered_at < max(it.since_s for it in dice) + MOMENT_S / 2)
    return shrink(np.pad(covered, 1), median(width_of(it.box) for it in dice) * account.scale / 4)[1:-1, 1:-1]


def _shares_under(history: History, dice: Sequence[Thing], where: Mask) -> tuple[float, float]:
    """Of the places where a further die would land: under a hand of this throw, and an earlier one."""
    if not where.any():
        return 0, 0
    scale = history.account.scale
    centres = scale * np.array([centre_of(it.box)[::-1] for it in dice])
    spread = 2 * (_SCATTER * scale * median(width_of(it.box) for it in dice)) ** 2
    down, across = (
        np.exp(-((np.arange(n) - centres[:, [axis]]) ** 2) / spread) for axis, n in enumerate(where.shape)
    )
    density = down.T @ across
    # Most dice bounce off a hand that lay still before they were thrown.
    began_s = min(it.trail.began_s for it in dice) - MOMENT_S
    hands = history.account.hands
    count, labels = parts_of(hands)
    stirred = (history.uncovered_at > began_s) & (history.covered_at > began_s)
    was_there = (np.bincount(labels[stirred], minlength=count) < np.bincount(labels.ravel()) / 20)[labels]
    rested, others = (density[where & it].sum() / density.sum() for it in (was_there, ~was_there))
    return float(others), float(rested)
