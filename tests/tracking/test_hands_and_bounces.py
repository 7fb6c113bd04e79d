"""Hands that lie still, hide dice or move other things, and dice that leave the picture for a moment."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.filming import FPS, HEIGHT, WIDTH, Film, picture, plain
from tests.tracking.playing import Playing, told

TWO, FIVE = plain("d6", 2, "red", 4), plain("d6", 5, "blue", 2)
SKIN = (120, 150, 205)


def totals(film):
    return told(Playing(rules="total").film(film).announced)


def tumbling(die, back, across=25, down=0):
    x, y, value = die.x - across * back, die.y - down * back, 1 + (die.value + back) % 6
    return replace(die, x=x, y=y, turn=50 * back, lean=20, value=value)


def under_an_arm(dice, reach, colour=SKIN):
    """It comes from the left, along the bottom of the picture."""
    return cv2.rectangle(picture(dice).copy(), (0, 235), (reach, HEIGHT), colour, cv2.FILLED)


def test_an_arm_that_lies_still_right_across_the_picture_may_hide_a_die():
    seen = replace(FIVE, y=150)
    film = Film()
    for back in (4, 3, 2, 1):
        film.frames.append(under_an_arm((tumbling(seen, back),), WIDTH // back))
    film.frames += [under_an_arm((seen, TWO), WIDTH)] * 13 + [under_an_arm((seen, TWO), 200)]
    film.lying = (seen, TWO)
    assert totals(film.wait(1)) == [(1, "Total 7")]


def test_the_place_that_an_arm_has_left_delays_no_throw():
    film = Film()
    film.frames += [under_an_arm((), 300)] + [under_an_arm((), 560)] * 40 + [under_an_arm((), 200)]
    (record,) = Playing(rules="total").film(film.wait(0.3).throw(TWO).wait(1)).announced
    assert record["total"] == 2
    assert record["time_s"] < film.rests[0] + 0.5


def test_nothing_is_told_while_a_hand_is_on_its_way_out():
    seen, hidden = plain("d6", 5, "blue", 3), plain("d6", 2, "red", 1)
    hidden, film = replace(hidden, x=50, y=310), Film()
    film.frames += [under_an_arm((tumbling(seen, back),), 260) for back in (4, 3, 2, 1)]
    film.frames += [under_an_arm((seen, hidden), reach) for reach in (260, 220, 180, 140, 100)]
    film.lying = (seen, hidden)
    assert totals(film.wait(1)) == [(1, "Total 7")]


def test_a_die_that_bounces_back_from_a_wall_out_of_the_picture_is_waited_for():
    back = replace(TWO, x=500, y=120)
    film = Film()
    film.frames += [picture((tumbling(FIVE, 2),))]
    film.frames += [picture((tumbling(FIVE, 1), tumbling(replace(back, x=WIDTH - 70), 0)))]
    film.frames += [picture((FIVE,))] * 4
    film.frames += [picture((FIVE, tumbling(back, step, -35))) for step in (2, 1)]
    film.lying = (FIVE, back)
    assert totals(film.wait(1)) == [(1, "Total 7")]


def with_a_counter(frame, x):
    return cv2.rectangle(frame.copy(), (x - 24, 156), (x + 24, 204), (40, 190, 230), cv2.FILLED)


def test_a_counter_that_a_hand_puts_down_is_not_asked_about():
    film = Film().throw(TWO).wait(3.5)
    film.frames += [picture(film.lying, (x, 120)) for x in (60, 160, 164, 160)]
    film.frames += [with_a_counter(picture(film.lying), 200)] * 25
    assert totals(film) == [(1, "Total 2")]


@pytest.mark.parametrize(("others", "expected"), [(2, 9), (0, 6)], ids=["hit by others", "thrown again"])
def test_a_die_that_moves_under_the_throwers_hand_counts_only_if_it_was_picked_up(others, expected):
    old, bystander = replace(plain("d6", 6, "white", 0), x=170, y=150), plain("d6", 1, "green", 5)
    new = (replace(FIVE, x=420, y=70), plain("d6", 4, "red", 4))[:others]
    moved = replace(old, x=215, y=190, turn=35) if others else replace(old, x=400, y=230, turn=35)
    film = Film().throw(old, bystander).wait(3.5)
    film.frames += [picture((old, bystander), (x, 150)) for x in (0, 150, 160)]
    film.frames += [picture((bystander,), (150 + step % 2 * 12, 150)) for step in range(0 if others else 8)]
    for back in (4, 3, 2, 1):
        rolling = tuple(tumbling(die, back, 12) for die in new or (moved,))
        film.frames.append(picture((bystander, *rolling), (150, 150) if others else (-60, 150)))
    film.lying = (bystander, moved, *new)
    assert totals(film.wait(1)) == [(1, "Total 7"), (2, f"Total {expected}")]


def test_a_fidgeting_knuckle_is_not_asked_about():
    film = Film().throw(TWO).wait(1)
    for number in range(3 * FPS):
        knuckle = 70 + round(4 * np.sin(2 * number)), 180
        film.frames.append(cv2.circle(picture(film.lying).copy(), knuckle, 27, SKIN, cv2.FILLED))
    assert totals(film) == [(1, "Total 2")]


def test_dice_are_seen_in_a_tray():
    film = Film().wait(1).throw(TWO, FIVE).wait(1)

    def in_the_tray(frame, _):
        return cv2.rectangle(frame.copy(), (215, 45), (530, 335), (70, 20, 60), 12)

    playing = Playing(rules="total").film(film, in_the_tray)
    assert told(playing.announced) == [(1, "Total 7")]
    assert playing.announced[0]["time_s"] < film.rests[0] + 0.5
