"""What came as a die does, and was not read as one, is asked about."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from dicecam.dice import Doubt, Reading
from dicecam.tracking.ledger import REST_S, Ledger
from dicecam.tracking.scene import MOMENT_S
from dicecam.tracking.shots import Mask, width_of
from dicecam.tracking.things import Origin, Thing

_LEAST_SIZE, _MOST_SIZE = 0.6, 1.9
"""In die widths."""
_READABLE_PIXELS = 24
_SOME = 0.25
"""A share of a box."""


def doubt_the_unread(ledger: Ledger, new: Sequence[Thing]) -> list[Thing]:
    """Makes questions of their readings. Gives those of which the reader saw nothing at all."""
    scene, dice = ledger.scene, [it for it in new if it.is_die]
    width = median(width_of(it.box) for it in dice) if dice else scene.die_width
    read = scene.shot.mask([it.box for it in ledger.on_mat if it.looks], _SOME)
    unread = []
    for thing in new:
        size = width_of(thing.box) / width
        has_rolled = thing.origin is Origin.ROLLED and sum(it.new_dice > 0 for it in ledger.flights) > 2
        # Hands put counters and figures down all evening.
        is_put_down = thing.origin is Origin.PLACED and not (thing.is_likely or dice or ledger.flights)
        came_along = any(abs(thing.since_s - it.since_s) < MOMENT_S for it in dice)
        has_its_size = _LEAST_SIZE < size < (_MOST_SIZE if thing.is_boxed or came_along or has_rolled else 1)
        is_die_like = (has_its_size and not is_put_down) or (has_rolled and not dice)
        if is_die_like and not thing.looks and _is_solid(ledger, thing, read, has_rolled):
            doubt = Doubt.TOO_SMALL if width_of(thing.box) < _READABLE_PIXELS else Doubt.MAYBE_NO_DIE
            thing.reading = Reading(
                dice[0].reading.shape if dice else "d6", None, confidence=0.5, doubt=doubt
            )
            unread.append(thing)
        is_in_doubt = thing.may_be_die and not thing.is_die
        if is_in_doubt and not dice and (is_die_like or thing.reading.confidence > 0.5):
            # What may be no die starts no roll, so the question is what it shows.
            thing.reading = replace(thing.reading, doubt=Doubt.VALUE, plausible=())
    return unread


def _is_solid(ledger: Ledger, thing: Thing, read: Mask, has_rolled: bool) -> bool:
    """Not a change of light, which comes without motion, nor part of a screen or a hand, which never rest."""
    scene, shot, box = ledger.scene, ledger.scene.shot, thing.box
    unexplained = ~(read | scene.hands)
    if has_rolled:
        return thing.was_clear and shot.share((scene.things | scene.detail) & unexplained, box) > _SOME
    stirring = scene.moved_at > max(thing.since_s + REST_S, scene.now - MOMENT_S)
    return (
        thing.was_clear
        and min(box[2] - box[0], box[3] - box[1]) > _LEAST_SIZE * width_of(box)
        and shot.share(scene.things & unexplained, box) > _SOME
        and shot.share(scene.moved_at > thing.since_s - MOMENT_S, box) > 2 * _SOME
        and shot.share(stirring & ~read, box, _SOME) < _SOME / 2
    )
