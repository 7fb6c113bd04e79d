"""Throws in which a die is easily left out or counted twice."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from dicecam.capture.videos import Video
from dicecam.vision import reader
from tests.filming import FPS, HEIGHT, Film, picture, plain
from tests.tracking.playing import Playing, told

TWO, FIVE = plain("d6", 2, "red", 4), plain("d6", 5, "blue", 2)


def totals(film, *spoil):
    return told(Playing(rules="total").film(film, *spoil).announced)


def tumbling(die, back, step=25):
    return replace(die, x=die.x - step * back, turn=50 * back, lean=20, value=1 + (die.value + back) % 6)


def with_a_screen(frame, time_s):
    colours = np.random.default_rng(round(time_s * FPS)).integers(0, 255, (4, 8, 3), np.uint8)
    frame = frame.copy()
    frame[:90, -170:] = cv2.resize(colours, (170, 90))
    return frame


def test_dice_from_a_cup_count_even_if_they_are_snatched_while_the_hand_is_still_in_sight():
    film = Film()
    film.frames += [picture((), (x, 180)) for x in (100, 330, 334, 330)]
    film.frames += [picture((FIVE,), (x, 180)) for x in (-50, -120, -124, -120)]
    film.frames += [picture((FIVE,), (330, 180)), picture((), (330, 180)), picture((), (-100, 180))]
    assert totals(film.wait(2)) == [(1, "Total 5")]


def test_a_knocked_die_is_no_new_one_though_a_hand_then_passes_over_its_old_place():
    old, new = plain("d6", 2, "red", 1), replace(plain("d6", 5, "red", 3), y=110)
    knocked = replace(old, value=3, x=260, turn=30)
    film = Film().throw(old).wait(3.5)
    for back in range(7, 0, -1):
        film.frames.append(
            picture((tumbling(new, back), tumbling(knocked, back, 4) if back > 4 else knocked))
        )
    film.frames += [picture((new, knocked), (10, 290))] * 6
    film.lying = (new, knocked)
    assert totals(film.wait(1)) == [(1, "Total 2"), (2, "Total 5")]


def test_a_slow_die_in_a_frozen_picture_has_not_stopped():
    film = Film().wait(2)
    film.frames += [
        picture((replace(FIVE, x=FIVE.x - back, turn=12 * back, value=3),)) for back in (4, 3, 2, 1)
    ]
    frozen_from = len(film.frames) - 1
    film.frames += film.frames[-1:] * 4
    film.lying = (FIVE,)

    def grainy(frame, time_s):
        number = round(time_s * FPS)
        rng = np.random.default_rng(frozen_from if 0 <= number - frozen_from <= 4 else number)
        return cv2.add(frame, rng.integers(0, 8, frame.shape, np.uint8))

    assert totals(film.wait(1.5), grainy) == [(1, "Total 5")]


def test_a_faint_die_comes_to_rest_under_the_bands_of_a_flickering_lamp():
    def banded(frame, time_s):
        gains = 1 + 0.2 * np.sin(np.arange(HEIGHT) / 22 + 23 * time_s)
        return ((70 + 0.4 * frame) * gains[:, None, None]).astype(np.uint8)

    film = Film().throw(FIVE).wait(1)
    first, *_ = Playing(rules="total").film(film, banded).announced
    assert [die["value"] for die in first["dice"]] == [5]
    assert first["time_s"] < film.rests[0] + 1.3


def test_a_die_that_the_finder_doubts_is_read_once_it_lies_on_the_bare_mat(monkeypatch):
    film = Film().throw(TWO).clear().wait(3)
    playing = Playing(rules="total")
    playing.table.subscribe(lambda _: monkeypatch.setattr(reader, "_LIKELY_A_DIE", 2))
    assert told(playing.film(film.throw(FIVE).wait(1)).announced) == [(1, "Total 2"), (2, "Total 5")]


def test_a_screen_in_the_picture_is_not_waited_for_like_a_hand():
    film = Film().wait(7)
    film.frames += [picture((), (x, 180)) for x in (100, 330, 334, 330)] + [picture((FIVE,), (-100, 180))]
    film.lying, uncovered_s = (FIVE,), len(film.frames) / FPS
    (record,) = Playing(rules="total").film(film.wait(3), with_a_screen).announced
    assert record["total"] == 5
    assert record["time_s"] < uncovered_s + 0.8


def test_a_screen_is_not_taken_for_a_hand_that_still_holds_the_last_rolls_die():
    again = replace(FIVE, x=FIVE.x - 60, turn=40)
    film = Film().wait(6).throw(FIVE).wait(2).clear().wait(1)
    film.frames += [picture((), (x, 180)) for x in (100, 330, 334, 330)] + [picture((again,), (-100, 180))]
    film.lying = (again,)
    assert totals(film.wait(1), with_a_screen) == [(1, "Total 5"), (2, "Total 5")]


@pytest.mark.parametrize("fps", [5, 30])
def test_frames_that_nobody_wants_are_skipped_and_still_counted(tmp_path, fps):
    path, film = tmp_path / "throw.avi", Film().throw(TWO, FIVE).wait(3)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), fps, film.frames[0].shape[1::-1])
    count = len(film.frames) * fps // FPS
    for number in range(count):
        video.write(film.frames[number * FPS // fps])
    video.release()
    playing, decoded = Playing(rules="total"), 0
    for frame in Video(str(path), path.name, lambda _: None).frames(playing.tracker.wants):
        decoded += 1
        if throw := playing.tracker.feed(frame):
            playing.table.take(throw)
    playing.table.log.close()
    assert told(playing.announced) == [(1, "Total 7")]
    assert (decoded < count / 2, playing.problems) == (
        (True, []) if fps == 30 else (False, ["low-frame-rate"])
    )


def test_at_three_frames_a_second_a_die_that_repeats_its_face_is_a_new_roll_and_is_told_promptly():
    again, film = replace(FIVE, x=FIVE.x - 90), Film().wait(0.4)
    for die in (FIVE, again):
        film.frames += [picture((tumbling(die, 2),)), *[picture((die,))] * 12, *[picture(())] * 3]
    first, second = Playing(rules="total").film(film, fps=3).announced
    assert told([first, second]) == [(1, "Total 5"), (2, "Total 5")]
    assert first["time_s"] <= 11 / 3


def test_a_die_that_is_covered_while_it_still_creeps_is_counted():
    film = Film()
    film.frames += [picture((tumbling(TWO, back), tumbling(FIVE, back))) for back in (3, 2, 1)]
    film.frames += [picture((TWO, replace(FIVE, x=FIVE.x - back, turn=back))) for back in (5, 1.5, 0)]
    film.frames += [picture((TWO,), (FIVE.x - 40, FIVE.y))] * 2
    film.lying = (TWO,)
    assert told(Playing(rules="total").film(film.wait(2), fps=7).announced) == [(1, "Total 7")]


def test_a_patch_of_coloured_light_at_the_edge_is_not_waited_for_like_a_hand():
    film = Film().wait(1).throw(FIVE).wait(2)
    glow = np.zeros(film.frames[0].shape, np.float32)
    glow[:, : FIVE.x - 200, 2] = 50
    glow = cv2.GaussianBlur(glow, (0, 0), 30).astype(np.uint8)

    def lit(frame, time_s):
        return cv2.add(frame, glow) if time_s > film.rests[0] - 0.15 else frame

    (record,) = Playing(rules="total").film(film, lit).announced
    assert record["total"] == 5
    assert record["time_s"] < film.rests[0] + 0.7


COVERED = replace(TWO, x=230, y=215)


def under_an_arm():
    return picture((COVERED,), (210, 215))


def under_a_book():
    """With its title, the finder takes it for a large die."""
    book = cv2.rectangle(picture((COVERED,)).copy(), (93, 27), (347, 333), (140, 70, 45), cv2.FILLED)
    return cv2.putText(book, "RULES", (145, 140), 0, 1.5, (220, 225, 230), 3, cv2.LINE_AA)


def under_a_sheet():
    """With soft edges, it is much like a shadow."""
    sheet = cv2.rectangle(picture().copy(), (93, 27), (347, 333), (60, 60, 190), cv2.FILLED)
    return cv2.GaussianBlur(sheet, (0, 0), 9)


def under_a_lid():
    """It fills the picture, so that it is much like a change of light."""
    return np.full_like(picture(), (215, 220, 222))


def covered_for_long(cover, then_lying):
    film = Film().throw(COVERED).wait(1)
    film.frames += [cover()] * 5 * FPS
    lifted_s, film.lying = len(film.frames) / FPS, then_lying
    playing = Playing(rules="total").film(film.wait(2))
    assert told(it for it in playing.announced if it["state"] == "decided") == [(1, "Total 2")]
    return playing.throws, lifted_s


@pytest.mark.parametrize("cover", [under_an_arm, under_a_book, under_a_lid])
@pytest.mark.parametrize("is_taken", [False, True])
def test_a_die_lies_on_under_what_rests_on_it_until_its_place_is_seen_again(cover, is_taken):
    throws, lifted_s = covered_for_long(cover, () if is_taken else (COVERED,))
    (number,) = throws[0].thrown
    assert all(number in it.lying for it in throws if it.time_s < lifted_s)
    assert (number in throws[-1].lying) != is_taken


@pytest.mark.parametrize("cover", [under_a_book, under_a_sheet])
def test_a_cover_makes_no_roll_and_no_question(cover):
    throws, _ = covered_for_long(cover, (COVERED,))
    assert len([it for it in throws if it.thrown]) == 1


@pytest.mark.parametrize("colour", [(215, 220, 222), (25, 24, 24), (140, 70, 45)])
def test_dice_make_no_roll_when_a_sheet_that_slid_over_half_the_mat_slides_off(colour):
    film = Film().throw(COVERED).wait(1)
    sliding = [
        cv2.rectangle(picture((COVERED,)).copy(), (0, 0), (347 * n // 4, HEIGHT), colour, -1)
        for n in range(1, 5)
    ]
    film.frames += [*sliding, *[sliding[-1]] * 5 * FPS, *sliding[::-1]]
    assert totals(film.wait(2)) == [(1, "Total 2")]


def test_a_die_lies_on_under_a_book_over_which_a_hand_and_its_shadow_pass():
    film, book = Film().throw(COVERED).wait(1), under_a_book()
    shaded = (book * np.linspace(0.5, 1, book.shape[1])[:, None]).astype(np.uint8)
    film.frames += [book] * 5 * FPS
    for x in (0, 210, 210, 0):
        hand = picture((), (x, 215))
        film.frames += [
            np.where(cv2.absdiff(hand, picture()).max(axis=2, keepdims=True) > 40, hand, shaded)
        ] * 2
    film.frames += [book] * 3 * FPS
    throws = Playing(rules="total").film(film).throws
    assert throws[0].thrown.keys() <= throws[-1].lying.keys()


def test_a_die_that_lands_half_on_the_place_of_one_just_taken_does_not_bury_it():
    film = Film().throw(COVERED).wait(4)
    film.frames.append(under_an_arm())
    film.lying = (replace(FIVE, colour="yellow", x=COVERED.x + 38, y=COVERED.y),)
    assert [it.value for it in Playing(rules="total").film(film.wait(4)).throws[-1].lying.values()] == [5]


def test_a_die_that_a_resting_arm_drags_along_as_it_leaves_keeps_its_number():
    throws, _ = covered_for_long(under_an_arm, (replace(COVERED, x=120, turn=25),))
    assert throws[-1].lying.keys() == throws[0].lying.keys()


def test_a_die_leaves_no_ghost_where_the_mat_is_shaded_as_it_was():
    with_die, bare = picture((COVERED,)), picture()
    shading = cv2.cvtColor(with_die, cv2.COLOR_BGR2GRAY) - cv2.cvtColor(bare, cv2.COLOR_BGR2GRAY).astype(
        float
    )
    mat = (bare + 0.45 * cv2.GaussianBlur(shading, (0, 0), 2.5)[..., None]).clip(0, 255).astype(np.uint8)
    film = Film()
    film.frames = [mat] * FPS + [with_die] * 2 * FPS + [mat] * 2 * FPS
    assert [len(it.lying) for it in Playing(rules="total").film(film).throws] == [1, 0]


def test_a_die_that_was_taken_in_dim_light_has_left_when_the_lamp_comes_on():
    film = Film().throw(COVERED).wait(1)
    film.frames += [picture((COVERED,)) // 3] * 2 * FPS + [picture()] * 3 * FPS
    assert not Playing(rules="total").film(film).throws[-1].lying


def test_a_die_that_is_taken_as_the_lamp_changes_has_left_if_the_print_of_the_mat_shows():
    def on_a_grid(frame, time_s):
        grid = picture().copy()
        grid[::24] = grid[1::24] = grid[2::24] = grid[:, ::24] = grid[:, 1::24] = grid[:, 2::24] = 30
        frame = np.where(cv2.absdiff(frame, picture()).max(axis=2, keepdims=True) < 35, grid, frame)
        return (frame * (0.6, 1, 1.5)).clip(0, 255).astype(np.uint8) if time_s >= changed_s else frame

    film = Film().throw(COVERED).wait(1)
    changed_s = (len(film.frames) + 1) / FPS
    assert not Playing(rules="total").film(film.clear().wait(3), on_a_grid).throws[-1].lying


@pytest.mark.parametrize("aside", [0, 32])
def test_a_die_lies_on_under_a_book_while_another_lands_above_it(aside):
    film, book = Film().throw(COVERED).wait(1), under_a_book()
    film.frames += [book] * 5 * FPS
    above = replace(FIVE, colour="white", x=COVERED.x + aside, y=COVERED.y)
    for die in (tumbling(above, 3), tumbling(above, 2), tumbling(above, 1), *[above] * 2 * FPS):
        is_die = cv2.absdiff(picture((die,)), picture()).max(axis=2, keepdims=True) > 35
        film.frames.append(np.where(is_die, picture((die,)), book))
    playing = Playing(rules="total").film(film)
    assert told(playing.announced) == [(1, "Total 2"), (2, "Total 5")]
    assert len(playing.throws[-1].lying) == 2
