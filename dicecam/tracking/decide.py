"""Step 5: whether a throw is over, and how likely it is that a die of it has not been seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

import numpy as np

from dicecam.dice import Doubt
from dicecam.tracking.conditions import BLURRED, blur
from dicecam.tracking.ledger import REST_S, Ledger
from dicecam.tracking.scene import MOMENT_S
from dicecam.tracking.shots import Mask, are_one_thing, centre_of, distance, shrink, width_of
from dicecam.tracking.things import Origin, State, Thing
from dicecam.vision.deciding import SURE

MOST_RISK = 1 - SURE
"""That dice are missing or mixed up. Above it dicecam waits, and then asks, as it does of a value."""
PATIENCE_S = 2.0
_SPINNING_S = 8.0
_SCATTER = 3.2
"""How far apart the dice of one throw lie, in die widths."""
_ODDS_OF_HIDING = (6.0, 1.0)
"""For a hand that covers all the likely places: at first, and once it has stayed there. A player who
cannot see a die soon moves the hand."""
_UNDER_A_RESTING_HAND = 0.12
"""Most dice bounce off a hand that lay there before they were thrown."""
_NEAR = 1.5
"""In die widths."""
_BOUNCES_BACK_IN_S = 0.6
_TOO_FAST_TO_STOP = 8.0
"""In die widths a second."""


@dataclass(frozen=True)
class Gap:
    """The dice of a throw that may not have been seen."""

    risk: float
    count: int
    doubt: Doubt
    where: Mask
    is_counted: bool
    """They were seen rolling, so they exist wherever they are."""


def waited_s(ledger: Ledger, dice: Sequence[Thing]) -> float:
    return ledger.scene.now - max(it.since_s for it in dice)


def are_taken(dice: Sequence[Thing]) -> bool:
    """They are being picked up, so there is nothing more to wait for."""
    return any(it.state is State.GONE and it.by_hand and it.is_likely for it in dice)


def is_rolling(ledger: Ledger) -> bool:
    is_settling = any(it.state is State.MOVING and it.was_clear and not it.is_touched for it in ledger.things)
    return ledger.flew_at == ledger.scene.now or is_settling


def landed(ledger: Ledger) -> list[Thing]:
    """The arrivals that set a throw's pace: those that look or move like dice, if any do."""
    dice = [it for it in ledger.arrivals if it.is_likely or it.origin is Origin.ROLLED]
    # One that a blur has lost and that was found again came no later for that.
    once = [it for n, it in enumerate(dice) if not any(are_one_thing(it.box, was.box) for was in dice[:n])]
    return once or ledger.arrivals


def is_in_progress(ledger: Ledger) -> bool:
    scene, dice = ledger.scene, landed(ledger)
    waited = waited_s(ledger, dice)
    if are_taken(dice):
        return is_rolling(ledger) and waited < PATIENCE_S
    is_uncovering = (
        scene.is_hand_leaving
        or ledger.fumbled_at == scene.now
        or not all(it.was_clear for it in dice)
        or _has_unsettled_die(ledger, scene.now - waited)
    )
    return (
        (is_rolling(ledger) and waited < _SPINNING_S)
        or ((is_uncovering or not scene.is_registered) and waited < PATIENCE_S)
        or (_may_bounce_back(ledger) and waited < PATIENCE_S)
        or (_stopped_dead(ledger) and scene.now - ledger.flew_at < MOMENT_S + REST_S / 2)
    )


def gap(ledger: Ledger, dice: Sequence[Thing], found: int) -> Gap:
    """`found` is how many of the things that were counted in flight are accounted for."""
    scene, shot = ledger.scene, ledger.scene.shot
    stopped_at = max(it.since_s for it in dice)
    where = scene.hands & (scene.uncovered_at < stopped_at + MOMENT_S / 2)
    # One count alone may be a blur's fault.
    missing = sorted([0, 0, *(it.new_dice for it in ledger.flights)])[-2] - found
    missing = max(missing, int(is_rolling(ledger) and waited_s(ledger, dice) >= _SPINNING_S))
    if missing > 0:
        return Gap(1, missing, Doubt.HIDDEN if scene.hands.any() else Doubt.CUT_OFF, where, True)
    room, spread = room_for_a_die(ledger, where), 2 * (_SCATTER * scene.die_cells) ** 2
    centres = shot.scale * np.array([centre_of(it.box)[::-1] for it in dice])
    down, across = (
        np.exp(-((np.arange(n) - centres[:, [axis]]) ** 2) / spread) for axis, n in enumerate(shot.cells)
    )
    density = down.T @ across
    density = density[room] / density.sum()
    if not any(it.origin is Origin.PLACED for it in dice):
        began_s = min(it.since_s for it in dice) - max(ledger.flight_s(stopped_at), MOMENT_S) - MOMENT_S / 2
        has_stirred = np.count_nonzero(where & (scene.moved_at > began_s)) > np.count_nonzero(where) / 20
        density[scene.uncovered_at[room] < began_s - PATIENCE_S * has_stirred] *= _UNDER_A_RESTING_HAND
    share = density.sum()
    odds = share * np.interp(waited_s(ledger, dice), (0, PATIENCE_S), _ODDS_OF_HIDING)
    return Gap(float(odds / (1 + odds)), 1, Doubt.HIDDEN, where, False)


def room_for_a_die(ledger: Ledger, covered: Mask) -> Mask:
    """Where a die's middle could be without its showing."""
    return shrink(np.pad(covered, 1), ledger.scene.die_cells / 4)[1:-1, 1:-1]


def may_close(found: Gap, ledger: Ledger, dice: Sequence[Thing]) -> bool:
    """Whether to wait for the gap to close. A die that has left the picture comes back soon or never."""
    patience_s = PATIENCE_S if ledger.scene.hands.any() else MOMENT_S
    return found.risk > MOST_RISK and waited_s(ledger, dice) < patience_s and not are_taken(dice)


def more_looks_may_help(ledger: Ledger, new: Sequence[Thing]) -> bool:
    """A question is put off for a moment, and for longer while the lens is hunting for focus."""
    unsure = [it for it in new if it.is_in_place and not it.reading.sure and it.has_appeared]
    is_blurred = any(it.looks and blur(it.looks[-1]) > BLURRED for it in unsure)
    patience_s = PATIENCE_S / 2 + REST_S if is_blurred or not any(it.is_die for it in new) else MOMENT_S
    return bool(unsure) and waited_s(ledger, new) < patience_s and not are_taken(new)


def _has_unsettled_die(ledger: Ledger, since_s: float) -> bool:
    """Even one at a hand counts, but not one on a screen."""
    scene = ledger.scene
    moving = (it for it in ledger.things if it.state is State.MOVING and it.is_likely)
    return any(not scene.shot.share(scene.restless(since_s), it.box) for it in moving)


def _may_bounce_back(ledger: Ledger) -> bool:
    """Whether something has just flown out of the picture: nothing seen next follows on from it."""
    scene = ledger.scene
    flights = [it for it in ledger.flights if it.time_s > scene.now - _BOUNCES_BACK_IN_S]
    for flight, later in zip_longest(flights, flights[1:]):
        stopped = (it.box for it in ledger.things if it.is_in_place and it.since_s >= flight.time_s)
        then = [*stopped, *(later.boxes if later else ())]
        followed = {min(flight.boxes, key=partial(distance, box)) for box in then}
        for box in set(flight.boxes) - followed:
            is_at_the_edge = scene.shot.clearance(box) < _NEAR and width_of(box) > scene.die_width / 2
            if is_at_the_edge and all(distance(box, other) > _NEAR for other in then):
                return True
    return False


def _stopped_dead(ledger: Ledger) -> bool:
    """Fast dice do not stop between two shots, so the picture may have frozen."""
    scene = ledger.scene
    if len(ledger.flights) < 2 or (scene.moved_at > ledger.flew_at).any():
        return False
    before, last = ledger.flights[-2], ledger.flights[-1]
    step = max(min(np.hypot(*(centre_of(it) - centre_of(was))) for was in before.boxes) for it in last.boxes)
    return bool(step / scene.die_width > _TOO_FAST_TO_STOP * (last.time_s - before.time_s))
