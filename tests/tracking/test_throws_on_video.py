"""From throws to a roll, on rendered videos, through the real tracker and the shipped networks."""

from dataclasses import replace

import cv2
import pytest

from dicecam.capture.videos import Video
from dicecam.rules import declare
from dicecam.sets import load_set
from dicecam.table import corrections
from dicecam.session.table import Table
from dicecam.tracking.view import View
from dicecam.tracking.tracker import Tracker
from tests.filming import Film, go_first, plain

BLACK, RED, WHITE, BLUE = (
    go_first("black", 41, 0),
    go_first("red", 36, 3),
    go_first("white", 47, 4),
    go_first("blue", 45, 5),
)
CHECK = {"kind": "check", "black": 1, "red": 1}


@pytest.fixture
def play(tmp_path):
    """Plays a film at a table, and gives everything that was announced."""

    def run(film, view=None, mirrored=False, **fields):
        declaration = declare(fields, default_rules="go-first")
        dice_set = load_set("go-first" if declaration.rules in ("go-first", "turn-order") else None)
        table, tracker = Table(declaration), Tracker(dice_set.reader(), view or View())
        announced = []
        table.subscribe(announced.append)
        path = film.save(tmp_path / "film.avi", mirrored)
        for number, frame in enumerate(Video(str(path), "film", lambda status: None).frames()):
            if number in film.cues:
                film.cues[number](table)
            if throw := tracker.feed(frame):
                table.take(throw)
        table.log.close()
        return announced

    return run


def told(announced):
    return [(record["roll"], record["headline"]) for record in announced]


def declaring(**fields):
    return lambda table: table.declare(declare(fields))


def test_undeclared_rolls_are_inferred_and_each_is_announced_once_and_promptly(play):
    film = Film().throw(BLACK, RED, WHITE).clear().throw(BLACK, RED, BLUE).clear().throw(BLACK, RED).clear()
    announced = play(film.throw(BLACK, RED, WHITE, BLUE))
    assert told(announced) == [
        (1, "CRITICAL HIT: white 47 beats red 36"),
        (2, "ENEMY CRITICAL HIT: blue 45 beats black 41"),
        (3, "Player wins: black 41 beats red 36"),
        (4, "Turn order: white 47, blue 45, black 41, red 36"),
    ]
    assert all(0 < each["time_s"] - rest <= 0.4 for each, rest in zip(announced, film.rests, strict=True))


def test_one_side_alone_waits_and_dice_added_before_clearing_amend_the_roll(play):
    announced = play(Film().throw(BLACK).throw(RED).throw(WHITE))
    assert told(announced) == [
        (1, "waiting for red"),
        (1, "Player wins: black 41 beats red 36"),
        (1, "CRITICAL HIT: white 47 beats red 36"),
    ]
    assert len({record["id"] for record in announced}) == 1


def test_clearing_the_mat_ends_a_roll_that_was_waiting(play):
    assert told(play(Film().throw(BLACK).clear().throw(RED))) == [
        (1, "waiting for red"),
        (2, "waiting for black"),
    ]


def test_a_knocked_die_keeps_its_place_in_the_pool_and_takes_its_new_value(play):
    knocked = replace(go_first("black", 22, 0), x=230, y=120)
    announced = play(Film().throw(BLACK).throw(RED, knocking={BLACK: knocked}))
    assert told(announced) == [(1, "waiting for red"), (1, "Opponent wins: red 36 beats black 22")]
    assert len(announced[-1]["dice"]) == 2


def test_a_die_that_is_slid_aside_changes_nothing(play):
    film = Film().throw(BLACK).push(BLACK, replace(BLACK, x=330, turn=25)).throw(RED)
    announced = play(film)
    assert told(announced) == [(1, "waiting for red"), (1, "Player wins: black 41 beats red 36")]
    assert len(announced[-1]["dice"]) == 2


def test_tidying_up_never_changes_a_verdict(play):
    tipped_over = go_first("black", 22, 6)
    film = Film().throw(BLACK, RED).push(BLACK, tipped_over).lift(tipped_over).lift(RED)
    assert told(play(film)) == [(1, "Player wins: black 41 beats red 36")]


def test_hands_shadows_and_refocusing_announce_nothing(play):
    film = Film(RED, WHITE).show_in_hand(BLACK, BLUE).pass_hand().pass_shadow().refocus()
    assert told(play(film.throw(BLACK))) == [(1, "waiting for red")]


def test_a_die_lifted_and_thrown_again_starts_a_new_roll_without_the_dice_left_lying(play):
    announced = play(Film().throw(BLACK, RED).lift(BLACK).throw(go_first("black", 41, 1)))
    assert told(announced) == [(1, "Player wins: black 41 beats red 36"), (2, "waiting for red")]


def test_a_declared_pool_arrives_over_several_throws_of_one_set(play):
    second, third = go_first("black", 22, 1), go_first("black", 41, 2)
    film = Film().throw(BLACK, RED).lift(BLACK).throw(second).lift(second).throw(third)
    announced = play(film, kind="check", black=3, red=1, one_set=True)
    assert told(announced) == [
        (1, "waiting for 2 more black"),
        (1, "waiting for 1 more black"),
        (1, "SUCCESS: black 41 beats red 36"),
    ]
    assert announced[-1]["summary"] == "black 41 22 41, red 36"
    assert len(announced[-1]["pictures"]) == 3


def test_with_one_set_a_first_throw_waits_for_a_pool_size(play):
    film = Film().throw(BLACK, RED).cue(declaring(kind="check", black=2, red=1, one_set=True))
    first, *rest = told(play(film.lift(BLACK).throw(go_first("black", 22, 1)), one_set=True))
    assert first[1].startswith("waiting for a pool size")
    assert rest == [(1, "waiting for 1 more black"), (1, "SUCCESS: black 41 beats red 36")]


def test_a_wrong_die_is_named_and_taking_it_away_gives_the_verdict(play):
    wrong = go_first("blue", 45, 1)
    assert told(play(Film().throw(BLACK, RED, wrong).lift(wrong), **CHECK)) == [
        (1, "a skill check has no blue die: take it out of the roll"),
        (1, "SUCCESS: black 41 beats red 36"),
    ]


def test_an_extra_die_is_named_and_leaves_a_declared_verdict_standing(play):
    first, second = play(Film().throw(BLACK, RED).throw(go_first("red", 43, 4)), **CHECK)
    assert (second["id"], second["headline"]) == (first["id"], first["headline"])
    assert second["notes"] == ["the red d12 showing 43 is extra and was not counted"]


def test_a_console_declaration_lasts_one_roll_and_can_be_repeated_or_cancelled(play):
    film = Film().cue(declaring(**CHECK)).throw(BLACK, RED).clear().throw(BLACK, RED).clear()
    film.cue(Table.repeat).throw(BLACK, RED).clear().cue(Table.repeat).wait().cue(Table.cancel).throw(
        BLACK, RED
    )
    assert [record["kind"] for record in play(film)] == ["check", None, "check", None]


def test_declaring_the_next_roll_leaves_an_unanswered_question_alone(play):
    film = Film().throw(replace(BLACK, lean=31), RED).cue(declaring(**CHECK)).clear().throw(BLACK, RED)
    assert [(record["roll"], record["kind"]) for record in play(film)] == [(1, None), (2, "check")]


def test_a_command_line_declaration_stands_for_every_roll(play):
    announced = play(Film().throw(BLACK, RED).clear().throw(BLACK, RED), **CHECK)
    assert told(announced) == [(number, "SUCCESS: black 41 beats red 36") for number in (1, 2)]


def test_a_cocked_die_that_matters_holds_the_verdict_and_its_rethrow_replaces_it(play):
    cocked = replace(BLACK, lean=31)
    # Two dice alone cannot tell which of them is the cocked one.
    bystanders = [go_first("blue", 4, place) for place in (2, 4, 5)]
    asked, settled = play(Film(*bystanders).throw(cocked, RED).lift(cocked).throw(go_first("black", 22, 1)))
    assert (asked["state"], asked["outcome"]) == ("unsure", None)
    assert (settled["id"], settled["summary"]) == (asked["id"], "black 22, red 36")


def test_a_cocked_die_that_cannot_matter_holds_nothing(play):
    (record,) = play(Film().throw(go_first("black", 48, 0), go_first("black", 22, 1, lean=31), RED))
    assert record["outcome"] == "success"
    assert [die["sure"] for die in record["dice"]].count(False) == 1


def test_something_that_may_be_a_missed_die_holds_the_verdict(play):
    film = Film().throw(BLACK, RED)
    film.frames[-6:] = [cv2.circle(film.frames[-1].copy(), (330, 280), 34, (30, 30, 200), cv2.FILLED)] * 6
    (record,) = play(film)
    assert record["outcome"] is None
    assert [die["doubt"] for die in record["dice"] if die["question"]] == ["maybe-no-die"]


def test_any_die_can_be_thrown_again_on_request(play):
    def ask(table):
        black = next(die for die in table.in_play.dice if die.reading.colour == "black")
        table.edit(table.in_play.id, lambda roll: corrections.ask_for_rethrow(roll, black.id))

    announced = play(Film().throw(BLACK, RED).cue(ask).lift(BLACK).throw(go_first("black", 22, 1)))
    assert told(announced)[-1] == (1, "Opponent wins: red 36 beats black 22")


def test_dice_thrown_during_a_pause_are_not_counted_afterwards(play):
    film = Film().cue(lambda table: table.pause(True)).throw(BLACK).cue(lambda table: table.pause(False))
    assert told(play(film.wait().throw(RED))) == [(1, "waiting for black")]


def test_diverted_throws_reach_their_listener_and_make_no_roll(play):
    diverted = []
    assert play(Film().cue(lambda table: table.divert(diverted.append)).throw(BLACK, RED).clear()) == []
    (throw,) = diverted
    assert sorted(reading.value for reading in throw.thrown.values()) == [36, 41]


def test_a_mirrored_camera_is_read_in_its_watched_area_with_boxes_in_the_full_picture(play):
    film = Film().throw(go_first("black", 48, 0), go_first("black", 41, 4), RED)
    (record,) = play(film, View(mirror=True, area=(0.4, 0, 1, 1)), mirrored=True)
    assert record["summary"] == "black 41, red 36"
    left, top, right, bottom = next(die["box"] for die in record["dice"] if die["colour"] == "red")
    assert left < RED.x < right
    assert top < RED.y < bottom


@pytest.mark.parametrize("sides", [{"player_colour": "red"}, {"sides": "half"}, {"sides": "order"}], ids=str)
def test_a_double_die_contest_by_each_way_of_telling_the_sides(play, sides):
    film = Film().throw(plain("d6", 2, "red", 0), plain("d8", 4, "red", 1))
    film.throw(plain("d6", 4, "blue", 3), plain("d6", 5, "blue", 4))
    assert told(play(film, kind="contest", player="d6,d8", gm="2d6", **sides)) == [
        (1, "waiting for 2 more d6 from the GM"),
        (1, "FAILURE: 6 against 9"),
    ]
