"""A camera that moves, hands of any colour, and the bad conditions that are named during play."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.degraded_clips import unencoded
from dicecam.tracking.view import View
from tests.filming import HEIGHT, WIDTH, Film, go_first, picture, plain
from tests.tracking.playing import BLACK, BLUE, RED, WHITE, Playing, told

WIN = "Player wins: black 41 beats red 36"
LOW_BLACK, LOW_RED = replace(BLACK, y=150), replace(RED, y=200)


def moved(frame, x, y, degrees=0):
    matrix = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), degrees, 1) + np.array([[0, 0, x], [0, 0, y]])
    return cv2.warpAffine(frame, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)


def test_a_bump_doubles_no_die_and_the_next_throw_needs_no_wait():
    film = Film().throw(LOW_BLACK, LOW_RED).throw(replace(WHITE, x=320))
    playing = Playing().film(film, lambda frame, time_s: moved(frame, -45, 25, 3) if time_s > 1.05 else frame)
    assert told(playing.announced) == [(1, WIN), (1, "CRITICAL HIT: white 47 beats red 36")]
    assert len(playing.announced[-1]["dice"]) == 3
    assert playing.announced[-1]["time_s"] - film.rests[-1] <= 0.4


def test_a_camera_that_passes_over_dice_makes_no_roll():
    film = Film(BLACK, RED, WHITE, BLUE, go_first("black", 22, 2)).wait(3)

    def pan(frame, time_s):
        left = round(np.interp(time_s, [0.4, 2], [0, 280]))
        return np.ascontiguousarray(frame[:, left : left + 360])

    playing = Playing(rules="total").film(film, pan)
    assert playing.announced == []
    assert {36, 45, 47} <= {each.reading.value for each in playing.table.lying_in()}


@pytest.mark.parametrize(
    "recolour",
    [lambda frame: frame[..., ::-1], lambda frame: frame[..., [1, 1, 1]]],
    ids=["a blue glove", "a hand of the mat's own tint"],
)
def test_dice_held_in_a_hand_of_any_colour_make_no_roll(recolour):
    film = Film().show_in_hand(BLACK, BLUE).throw(BLACK, RED)
    playing = Playing(rules="total").film(film, lambda frame, _: np.ascontiguousarray(recolour(frame)))
    assert [sorted(die["value"] for die in record["dice"]) for record in playing.announced] == [[36, 41]]


def test_a_mirrored_camera_is_read_in_its_watched_area_with_boxes_in_the_full_picture():
    film = Film().throw(BLACK, go_first("black", 41, 4), RED)
    playing = Playing(View(mirror=True, area=(0.4, 0, 1, 1))).film(film, lambda frame, _: cv2.flip(frame, 1))
    (record,) = playing.announced
    assert record["summary"] == "black 41, red 36"
    left, top, right, bottom = next(die["box"] for die in record["dice"] if die["colour"] == "red")
    assert left < RED.x < right
    assert top < RED.y < bottom


def test_a_mirrored_picture_is_turned_round_before_it_gives_a_verdict():
    playing = Playing().film(Film().throw(BLACK, RED, WHITE, BLUE), lambda frame, _: cv2.flip(frame, 1))
    assert told(playing.announced) == [(1, "Turn order: white 47, blue 45, black 41, red 36")]
    assert (playing.tracker.view.mirror, playing.problems) == (True, ["mirrored"])


@pytest.mark.parametrize(
    ("problems", "spoil", "fps"),
    [
        ([], lambda frame: frame, 10),
        (["low-frame-rate"], lambda frame: frame, 5),
        (["too-small"], lambda frame: cv2.resize(frame, None, None, 0.4, 0.4, cv2.INTER_AREA), 10),
        (["colour-cast"], lambda frame: cv2.transform(frame, np.diag([1.1, 0.5, 1])), 10),
        (["out-of-focus"], lambda frame: cv2.GaussianBlur(frame, (0, 0), 3), 10),
    ],
    ids=["none", "low-frame-rate", "too-small", "colour-cast", "out-of-focus"],
)
def test_a_bad_condition_is_named(problems, spoil, fps):
    film = Film().throw(BLACK, RED, WHITE, BLUE)
    film.frames += [picture(film.lying)] * 22
    assert Playing().film(film, lambda frame, _: spoil(frame), fps).problems == problems


def test_dice_come_to_rest_in_a_dark_and_grainy_picture():
    rng = np.random.default_rng(0)

    def spoil(picture, _):
        grain = cv2.resize(rng.normal(0, 14, (180, 320)), picture.shape[1::-1])
        return (0.3 * picture + grain[..., None]).clip(0, 255).astype(np.uint8)

    film = Film().wait(1).throw(plain("d6", 2, "blue", 2)).wait(2)
    first, *_ = Playing(rules="total").film(film, spoil).announced
    assert [die["value"] for die in first["dice"]] == [2]
    assert first["time_s"] < film.rests[0] + 1.5


def test_a_swaying_camera_over_a_map_neither_invents_a_roll_nor_misses_one():
    def on_a_map(frame, time_s):
        frame = frame.copy()
        for x, y in itertools.product(range(20, 600, 150), (15, 240)):
            cv2.rectangle(frame, (x, y), (x + 110, y + 100), (60, 20, 20), 3)
        return moved(frame, 9 * np.sin(2.5 * time_s), 9 * np.sin(1.9 * time_s))

    film = Film().wait(1.5).throw(plain("d6", 5, "red", 2)).wait(1.5)
    assert told(Playing(rules="total").film(film, on_a_map).announced) == [(1, "Total 5")]


def test_one_cocked_die_does_not_turn_the_picture_round(shared):
    playing = Playing(rules="total").video(shared / "rendered" / "false-mirror.mp4")
    assert (playing.tracker.view.mirror, playing.problems.count("mirrored")) == (False, 0)
    assert playing.announced[0]["total"] == 17


@pytest.mark.parametrize(
    ("name", "totals"), [("five-d6-c.mp4", [18]), ("bowl-d20.gif", [22]), ("moving-camera.avi", [])]
)
def test_a_real_clip_has_the_right_end(shared, name, totals):
    playing = Playing(rules="total").video(shared / "photos" / "check" / "throws" / name)
    assert [record["total"] for record in playing.announced] == totals


def test_a_screen_beside_real_dice_spoils_no_total(shared):
    clip = shared / "photos" / "check" / "throws" / "dim-light.mp4"
    playing = Playing(rules="total").play(unencoded(clip, "edge-tv"))
    assert (playing.announced[0]["total"], playing.announced[-1]["total"]) == (3, 10)


@pytest.mark.parametrize("colour", ["white", "black", "red"])
def test_dice_that_lay_there_from_the_start_leave_no_mark_to_ask_about(colour):
    lying = [go_first(colour, 37, place) for place in range(4)]
    playing = Playing().film(Film(*lying).wait(1).clear().wait(2))
    assert playing.announced == [] and not playing.table.lying_in()
    assert not any(throw.thrown for throw in playing.throws)
