"""From throws to a roll, on rendered videos, through the real tracker and the shipped networks."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from dicecam.capture.frames import Frame
from tests.filming import FPS, Film, go_first, picture, plain
from tests.tracking.playing import BLACK, BLUE, RED, WHITE, Playing, told

CHECK = {"kind": "check", "black": 1, "red": 1}
WIN = "Player wins: black 41 beats red 36"


def play(film, **fields):
    return Playing(**fields).film(film).announced


def test_undeclared_rolls_are_inferred_and_each_is_announced_once_and_promptly():
    film = Film().throw(BLACK, RED, WHITE).clear().throw(BLACK, RED, BLUE).clear().throw(BLACK, RED).clear()
    announced = play(film.throw(BLACK, RED, WHITE, BLUE))
    assert told(announced) == [
        (1, "CRITICAL HIT: white 47 beats red 36"),
        (2, "ENEMY CRITICAL HIT: blue 45 beats black 41"),
        (3, WIN),
        (4, "Turn order: white 47, blue 45, black 41, red 36"),
    ]
    assert all(0 < each["time_s"] - rest <= 0.4 for each, rest in zip(announced, film.rests, strict=True))


def test_one_side_alone_waits_and_dice_added_before_clearing_amend_the_roll():
    announced = play(Film().throw(BLACK).throw(RED).throw(WHITE))
    assert told(announced) == [
        (1, "waiting for red"),
        (1, WIN),
        (1, "CRITICAL HIT: white 47 beats red 36"),
    ]
    assert len({record["id"] for record in announced}) == 1


def test_clearing_the_mat_ends_a_roll_that_was_waiting():
    assert told(play(Film().throw(BLACK).clear().throw(RED))) == [
        (1, "waiting for red"),
        (2, "waiting for black"),
    ]


def test_a_knocked_die_keeps_its_place_in_the_pool_and_takes_its_new_value():
    knocked = replace(go_first("black", 22, 0), x=230, y=120)
    announced = play(Film().throw(BLACK).throw(RED, knocking={BLACK: knocked}))
    assert told(announced) == [(1, "waiting for red"), (1, "Opponent wins: red 36 beats black 22")]
    assert len(announced[-1]["dice"]) == 2


def test_a_die_that_is_slid_aside_changes_nothing():
    film = Film().throw(BLACK).push(BLACK, replace(BLACK, x=330, turn=25)).throw(RED)
    announced = play(film)
    assert told(announced) == [(1, "waiting for red"), (1, WIN)]
    assert len(announced[-1]["dice"]) == 2


def test_tidying_up_never_changes_a_verdict():
    tipped_over = go_first("black", 22, 6)
    film = Film().throw(BLACK, RED).push(BLACK, tipped_over).lift(tipped_over).lift(RED)
    assert told(play(film)) == [(1, WIN)]


def test_hands_shadows_and_refocusing_announce_nothing():
    film = Film(RED, WHITE).show_in_hand(BLACK, BLUE).pass_hand().pass_shadow().refocus()
    assert told(play(film.throw(BLACK))) == [(1, "waiting for red")]


def test_a_die_lifted_and_thrown_again_starts_a_new_roll_without_the_dice_left_lying():
    announced = play(Film().throw(BLACK, RED).lift(BLACK).throw(go_first("black", 41, 1)))
    assert told(announced) == [(1, WIN), (2, "waiting for red")]


def test_a_declared_pool_arrives_over_several_throws_of_one_set():
    second, third = go_first("black", 22, 1), go_first("black", 41, 2)
    film = Film().throw(BLACK, RED).lift(BLACK).throw(second).lift(second).throw(third)
    announced = play(film, kind="check", black=3, red=1, one_set=True)
    assert [(record["roll"], record["waiting_for"]) for record in announced] == [
        (1, "2 more black"),
        (1, "1 more black"),
        (1, None),
    ]
    assert announced[-1]["summary"] == "black 41 22 41, red 36"
    assert len(announced[-1]["pictures"]) == 3


def test_a_wrong_die_is_named_and_taking_it_away_gives_the_verdict():
    wrong = go_first("blue", 45, 1)
    assert told(play(Film().throw(BLACK, RED, wrong).lift(wrong), **CHECK)) == [
        (1, "a skill check has no blue die: take it out of the roll"),
        (1, "SUCCESS: black 41 beats red 36"),
    ]


def test_a_cocked_die_that_matters_holds_the_verdict_and_its_rethrow_replaces_it():
    cocked = replace(BLACK, lean=31)
    # Two dice alone cannot tell which of them is the cocked one.
    bystanders = [go_first("blue", 4, place) for place in (2, 4, 5)]
    asked, *_, settled = play(
        Film(*bystanders).throw(cocked, RED).lift(cocked).throw(go_first("black", 22, 1))
    )
    assert (asked["state"], asked["outcome"]) == ("unsure", None)
    assert (settled["id"], settled["summary"]) == (asked["id"], "black 22, red 36")


def test_something_that_may_be_a_missed_die_holds_the_verdict():
    film = Film().throw(BLACK, RED)
    film.frames[-6:] = [cv2.circle(film.frames[-1].copy(), (330, 280), 34, (30, 30, 200), cv2.FILLED)] * 6
    (record,) = play(film)
    assert record["outcome"] is None
    assert [die["doubt"] for die in record["dice"] if die["question"]] == ["maybe-no-die"]


def test_dice_are_read_from_before_a_hand_covered_them():
    film = Film().throw(BLACK, RED)
    film.frames[-3:] = [picture((BLACK, RED), (x, 80)) for x in (120, 300, 330)]
    assert told(play(film.wait(0).lift(BLACK, RED))) == [(1, WIN)]


def test_dice_that_a_hand_has_hidden_are_not_thrown_again_when_it_leaves():
    film = Film().throw(BLACK, RED)
    film.frames += [picture(film.lying, (x, 80)) for x in (0, 150, 300, *[400] * 12, 250, 100, 0)]
    assert told(play(film.wait(1))) == [(1, WIN)]


def test_dice_that_lay_under_a_book_are_not_thrown_again_when_it_is_lifted():
    film = Film().throw(BLACK, RED)
    book = [cv2.rectangle(film.frames[-1].copy(), (0, 0), (x, 140), (150, 60, 90), -1) for x in (250, 560)]
    film.frames += [book[0], *[book[1]] * 45, book[0]]
    assert told(play(film.wait(4))) == [(1, WIN)]


def test_dice_that_lay_in_the_dark_are_not_thrown_again_when_the_light_comes_back():
    film = Film().throw(BLACK, RED)
    film.frames += [np.zeros_like(film.frames[-1])] * 40
    assert told(play(film.wait(4))) == [(1, WIN)]


def test_no_total_is_given_while_a_die_that_rolled_under_a_hand_is_hidden():
    seen, hidden = plain("d6", 2, "red", 4), plain("d6", 5, "blue", 0)
    film = Film()
    for back in (4, 3, 2, 1):
        rolling = [replace(die, x=die.x + 25 * back, turn=50 * back, lean=20) for die in (seen, hidden)]
        film.frames.append(picture(tuple(rolling)))
    film.frames += [picture((seen, hidden), (150, 70))] * 30 + [picture((seen, hidden), (-150, 70))]
    film.lying = (seen, hidden)
    asked, settled = play(film.wait(1), rules="total")
    assert (asked["state"], [die["doubt"] for die in asked["dice"]]) == ("unsure", [None, "hidden"])
    assert (settled["id"], settled["total"]) == (asked["id"], 7)


@pytest.mark.parametrize(("x", "total"), [(130, 5), (205, None)], ids=["plainly", "doubtfully"])
def test_an_old_die_that_a_like_one_knocks_is_left_out_or_else_asked_about(x, total):
    old, new = plain("d6", 2, "red", 1), replace(plain("d6", 5, "red", 1), x=x + 260 if total else 175, y=215)
    knocked = replace(old, value=3, x=x, y=300, turn=30)
    *_, record = play(Film().throw(old).wait(3.5).throw(new, knocking={old: knocked}), rules="total")
    assert (record["roll"], len(record["dice"])) == (2, 1)
    assert (record["state"] == "decided" and record["total"]) == (total or False)


def test_blurred_dice_are_read_once_the_lens_has_found_its_focus():
    film = Film().throw(BLACK, RED).wait(1.4)
    film.frames = [cv2.GaussianBlur(frame, (0, 0), 4.5) for frame in film.frames]
    *asked, settled = play(film.wait(3), rules="total")
    assert {record["state"] for record in asked} <= {"unsure"}
    assert (settled["roll"], settled["headline"]) == (1, "Total 77")


def test_a_die_that_was_asked_about_settles_its_question_when_glare_passes():
    film = Film().throw(BLACK, RED).wait(1.5)
    glare = cv2.GaussianBlur(
        cv2.circle(np.zeros_like(film.frames[0]), (RED.x + 8, RED.y), 21, (255,) * 3, -1), (0, 0), 3
    )
    film.frames[6:] = [cv2.add(frame, glare) for frame in film.frames[6:]]
    asked, *_, settled = play(film.wait(2))
    assert asked["state"] == "unsure"
    assert (settled["id"], settled["headline"]) == (asked["id"], WIN)


def test_a_question_is_put_again_once_further_looks_make_it_a_better_one():
    film = Film().throw(replace(BLACK, colour="grey"), RED).wait(1.4)
    film.frames = [cv2.GaussianBlur(frame, (0, 0), 4.5) for frame in film.frames]
    first, *_, last = (record["dice"][0] for record in play(film.wait(3)))
    assert first["confidence"] < 0.6
    assert (last["value"], last["doubt"], last["confidence"] > 0.9) == (41, "colour", True)


def test_a_late_die_joins_its_roll_by_when_it_landed_and_not_by_when_the_hand_left():
    early, late = plain("d6", 2, "red", 4), plain("d6", 5, "blue", 2)
    film = Film().throw(early).wait(1.8)
    for back in (3, 2, 1, 0):
        rolling = replace(late, x=late.x + 25 * back, turn=50 * back, lean=20 * bool(back))
        film.frames.append(picture((early, rolling), (0, 180)))
    film.frames += [picture((early, late), (0, 180))] * 18
    film.lying = (early, late)
    *_, last = play(film.wait(1), rules="total")
    assert (last["roll"], last["total"]) == (1, 7)
    assert last["time_s"] > 3.9


def test_a_hand_that_hovers_over_a_die_that_was_never_seen_is_waited_for():
    seen, unseen = plain("d6", 2, "red", 4), plain("d6", 5, "blue", 0)
    film = Film()
    for back in (4, 3, 2, 1):
        rolling = replace(seen, x=seen.x - 45 * back, turn=50 * back, lean=20)
        film.frames.append(picture((rolling,), (150, 70)))
    film.frames += [picture((seen, unseen), (150 + number % 2 * 4, 70)) for number in range(18)]
    film.lying = (seen, unseen)
    assert told(play(film.wait(1), rules="total")) == [(1, "Total 7")]


def test_a_die_of_the_next_throw_is_not_taken_for_one_that_was_hidden():
    seen, lost = plain("d6", 2, "red", 4), plain("d6", 5, "blue", 0)
    rolled, uncovered = plain("d6", 3, "green", 5), plain("d6", 6, "white", 0, turn=30)
    film = Film()
    for back in (4, 3, 2, 1):
        rolling = [replace(die, x=die.x + 25 * back, turn=50 * back, lean=20) for die in (seen, lost)]
        film.frames.append(picture(tuple(rolling)))
    film.frames += [picture((seen,), (150 + number % 2 * 4, 70)) for number in range(24)]
    for back in range(8, 0, -1):
        rolling = replace(rolled, y=rolled.y - 14 * back, turn=50 * back, lean=20, value=1 + back % 6)
        film.frames.append(picture((seen, rolling), (150 + back % 2 * 4, 70)))
    film.lying = (seen, rolled, uncovered)
    playing = Playing(rules="total")
    frames = (Frame(shown, number / FPS) for number, shown in enumerate(film.wait(1).frames))
    *_, last = (throw for frame in frames if (throw := playing.tracker.feed(frame)) and throw.thrown)
    assert sorted(die.value for die in last.thrown.values()) == [3, 6]
