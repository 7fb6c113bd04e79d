"""What could not be seen is asked about: it never counts as evidence that nothing is there."""

from dataclasses import replace

import cv2
import numpy as np

from tests.filming import FPS, Film, picture, plain
from tests.tracking.playing import Playing, told

TWO, FIVE = plain("d6", 2, "red", 4), plain("d6", 5, "blue", 2)


def rolling(die, back):
    return replace(die, x=die.x + 45 * back, turn=50 * back, lean=20, value=1 + (die.value + back) % 6)


def states(film, *spoil):
    return [(it["state"], it["total"]) for it in Playing(rules="total").film(film, *spoil).announced]


def test_a_hand_that_stays_beside_the_dice_is_asked_about_and_its_leaving_gives_the_verdict():
    film = Film()
    film.frames += [picture((rolling(FIVE, back),), (0, 150)) for back in (4, 3, 2, 1)]
    film.frames += [picture((FIVE,), (number % 2 * 4, 150)) for number in range(45)]
    film.lying, left_s = (FIVE,), len(film.frames) / FPS
    playing = Playing(rules="total").film(film.wait(1.2))
    asked, settled = playing.announced
    assert [die["doubt"] for die in asked["dice"]] == [None, "hidden"]
    assert (settled["id"], settled["total"]) == (asked["id"], 5)
    assert [throw.time_s >= left_s for throw in playing.throws if throw.withdrawn] == [True]


def test_a_die_that_rolls_through_the_picture_and_out_of_it_is_asked_about():
    film = Film()
    film.frames += [picture((rolling(FIVE, back),)) for back in range(-4, 6)]
    (record,) = Playing(rules="total").film(film.wait(1.5)).announced
    assert [die["doubt"] for die in record["dice"]] == ["cut-off"]


def test_a_lone_thing_that_rolls_in_and_is_no_die_that_the_networks_know_is_asked_about():
    film = Film()
    for x in (530, 470, 420, 380, *[350] * 16):
        film.frames.append(cv2.circle(picture().copy(), (x, 180), 22, (30, 30, 200), cv2.FILLED))
    assert [state for state, _ in states(film)] == ["unsure"]


def test_a_picture_that_freezes_for_seconds_is_not_read_as_a_rest():
    film = Film().wait(2.5)
    film.frames += [picture((rolling(FIVE, back),)) for back in (4, 3)]
    frozen_from = len(film.frames)
    film.frames += [picture((replace(FIVE, x=420, value=3),))] * 15
    film.lying = (FIVE,)

    def grainy(frame, time_s):
        number = round(time_s * FPS)
        rng = np.random.default_rng(frozen_from if 0 <= number - frozen_from < 15 else number)
        return cv2.add(frame, rng.integers(0, 8, frame.shape, np.uint8))

    assert states(film.wait(1), grainy) == [("decided", 5)]


def test_a_die_that_is_snatched_and_thrown_to_the_same_face_is_not_passed_over():
    film = Film().throw(FIVE).wait(3.5)
    film.frames += [picture((FIVE,), (290, 180)), picture((), (-100, 180))]
    film.frames += [picture((rolling(replace(FIVE, x=400), -back),)) for back in (4, 3, 2, 1)]
    film.lying = (replace(FIVE, x=400, turn=40),)
    assert told(Playing(rules="total").film(film.wait(1)).announced) == [(1, "Total 5"), (2, "Total 5")]


def test_a_move_says_whether_the_die_was_nudged_lifted_or_knocked_over():
    nudged, set_down = replace(TWO, x=400), replace(TWO, x=330, y=90, turn=30)
    film = Film().throw(TWO).push(TWO, nudged)
    # If a hand took the only die, the same face again could be a throw.
    bystander = plain("d6", 1, "green", 5)
    film.throw(bystander)
    film.frames += [
        picture((nudged, bystander), (360, 280)),
        *(picture((bystander,), (x, 180)) for x in (300, 304, 300, 304, 300)),
    ]
    film.frames.append(picture((set_down, bystander), (290, 90)))
    film.lying = (set_down, bystander)
    film.wait().throw(FIVE, knocking={set_down: replace(set_down, x=270, y=70, value=6)})
    throws = Playing(rules="total").film(film.wait()).throws
    (number,) = throws[0].thrown
    assert [(it.track, it.by_hand, it.lifted, it.tumbled) for throw in throws for it in throw.moved] == [
        (number, True, False, False),
        (number, True, True, False),
        (number, False, False, True),
    ]


def test_no_total_is_given_when_one_of_two_dice_has_rolled_out_of_the_picture():
    film = Film()
    film.frames += [
        picture((rolling(TWO, -back), rolling(replace(FIVE, y=80), back - 7))) for back in (4, 3, 2, 1)
    ]
    film.lying = (TWO,)
    (record,) = Playing(rules="total").film(film.wait(1.5)).announced
    assert (record["state"], [die["doubt"] for die in record["dice"]]) == ("unsure", [None, "cut-off"])
