"""What has become of a thing that cannot be seen. It has gone only if its place is seen to be bare."""

from collections.abc import Sequence

import numpy as np

from dicecam.tracking.account import MOMENT_S, PATIENCE_S, State
from dicecam.tracking.followed import Followed
from dicecam.tracking.scene import Scene
from dicecam.tracking.shots import SAME_TINT, Mask, are_one_thing, width_of
from dicecam.tracking.trails import tint_of

TOUCHED, COVERED = 0.05, 0.25
"""Shares of a box, or of its surroundings."""


def look_at_place(
    thing: Followed, scene: Scene, hands: Mask, things: Sequence[Followed], are_rolling: bool
) -> None:
    shot, box, was_buried = scene.shot, thing.box, thing.state is State.BURIED
    if thing.is_out_of_reach:  # It counts as having lain there until a moment ago.
        thing.state, thing.seen_at = State.COVERED, max(thing.seen_at, scene.now - MOMENT_S)
    thing.is_touched = shot.share(hands, box) > COVERED
    thing.by_hand |= thing.is_touched and not are_rolling
    others = [it for it in things if it.state is State.RESTING]
    # A die that rolls onto a book says nothing of one beneath it.
    successors = (it for it in others if it.was_clear and (thing.cover is None or not it.has_rolled))
    taken = shot.mask((it.box for it in others), 0.15)
    foreign = hands | (scene.segments.things & ~taken)
    is_furnished = shot.share(scene.furniture, box) > COVERED
    is_spotted = any(are_one_thing(it, box) for it in scene.segments.spots)
    is_clear = shot.share(foreign, box) < 2 * TOUCHED and not is_spotted
    if shot.clearance(box) < -0.5:
        thing.state = State.OUT_OF_VIEW
    elif any(are_one_thing(it.box, box) for it in successors):
        thing.state, thing.is_touched = State.GONE, False
    elif is_furnished or (is_clear and thing.is_die and _may_be_covered(thing, scene, ~(foreign | taken))):
        thing.cover = tint_of(shot, box) if thing.cover is None else thing.cover
        # Until then, a hand may still have taken it and put it elsewhere.
        if is_furnished or was_buried or scene.now - thing.seen_at > PATIENCE_S:
            thing.state = State.BURIED
    elif is_clear:
        thing.state, thing.bare_at, thing.is_touched = State.GONE, scene.now, False
        # The segmenter says nothing of what it never saw.
        if thing.is_in_mat or thing.cover is not None or not thing.trail.score:
            scene.unknown |= shot.mask([box])


def _may_be_covered(thing: Followed, scene: Scene, clear: Mask) -> bool:
    """The segmenter can take a plain book for the mat."""
    shot = scene.shot
    if thing.cover is not None:
        # A hand that passes over the book darkens it, and a die on it hides its colour.
        change = tint_of(shot, thing.box) - thing.cover
        brighter = change.mean() if scene.segments.hands.any() else abs(change.mean())
        return shot.share(clear, thing.box) < 1 - COVERED or bool(max(np.ptp(change), brighter) < SAME_TINT)
    # A book is larger than the mark that a die may have left in the mat, and hides the mat's print.
    is_overlaid = scene.mat.is_overlaid(shot, shot.mask([thing.box], 0.5) & clear)
    return is_overlaid and not scene.mat.has(shot, shot.around([thing.box], width_of(thing.box) / 2))
