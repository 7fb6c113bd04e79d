"""Which arrivals are taken for things that were already on the mat."""

import numpy as np

from dicecam.capture.frames import Frame
from dicecam.dice import Reading
from dicecam.tracking.appearance import Appearance
from dicecam.tracking.assign import assign
from dicecam.tracking.shots import Shot
from dicecam.tracking.things import NO_DIE, Origin, State, Thing
from dicecam.tracking.view import View

SHOT = Shot(Frame(np.random.default_rng(0).integers(256, size=(432, 768, 3), dtype=np.uint8), 0), View())
WHITE_FIVE = Reading("d6", 5, "white")


def thing(number, reading, x, time_s, width=50, **rest):
    box = (x - width // 2, 200 - width // 2, x + width // 2, 200 + width // 2)
    return Thing(number, Appearance(SHOT, box), time_s, time_s, True, reading=reading, **rest)


def test_a_die_that_rolls_to_where_something_else_was_is_new():
    speck = thing(1, NO_DIE, 300, 1, state=State.COVERED)
    die = thing(2, WHITE_FIVE, 310, 1.1, origin=Origin.ROLLED)
    assert assign([speck], [die], flight_s=0.2, lying=0).was == {}


def test_a_covered_die_is_not_taken_for_the_much_larger_thing_that_covers_it():
    die = thing(1, WHITE_FIVE, 300, 1, state=State.COVERED, by_hand=True)
    hand = thing(2, NO_DIE, 300, 1.2, width=300, origin=Origin.PLACED)
    assert assign([die], [hand], flight_s=0, lying=0).was == {}
