"""Which roll a throw belongs to."""

from dataclasses import replace

import pytest

from dicecam.dice import Doubt, Reading
from dicecam.table import corrections, events
from tests.table.mat import Mat, black, d, red

UNSURE_BLACK = Reading("d12", 41, "black", doubt=Doubt.VALUE, plausible=(41, 14))
BLACK, RED = black(22), red(36)
CHECK = {"kind": "check", "black": 2, "red": 1}


@pytest.mark.parametrize(("later_s", "totals"), [(2.4, [(1, 21)]), (2.6, [(1, 17), (2, 4)])])
def test_a_straggler_joins_for_three_seconds_and_then_the_roll_is_closed(later_s, totals):
    assert Mat().throw(d(20, 17)).wait(later_s).throw(d(20, 4)).told("total") == totals


def test_stragglers_do_not_keep_a_roll_open():
    mat = Mat().throw(d(6, 1)).wait(2).throw(d(6, 2)).wait(2).throw(d(6, 4))
    assert mat.told("total") == [(1, 3), (2, 4)]


def test_the_three_seconds_start_with_the_verdict():
    mat = Mat(rules="go-first").throw(BLACK).wait(60).throw(RED).wait(2).throw(black(41))
    assert mat.told("outcome") == [(1, "success")]


def test_an_unsure_roll_closes_too_and_can_still_be_answered():
    unsure = replace(d(20, 17), doubt=Doubt.VALUE, plausible=(17, 11))
    assert Mat().throw(unsure).wait(30).throw(d(20, 4)).told("total") == [(1, None), (2, 4)]
    mat = Mat().declare(notation="d20 vs 15").throw(unsure).throw(d(8, 5))
    assert mat.edit(1, corrections.correct_die, 1, 17).told("total") == [(1, 17), (2, 5)]


@pytest.mark.parametrize("doubt", [Doubt.COLOUR, Doubt.MAYBE_NO_DIE])
def test_a_doubt_about_which_dice_have_come_does_not_close_a_roll(doubt):
    mat = Mat(rules="go-first").throw(black(41), replace(black(8), doubt=doubt)).wait(30).throw(RED)
    assert [len(record["dice"]) for record in mat.rolls] == [3]


def test_a_throw_that_knocks_a_closed_rolls_die_leaves_its_verdict():
    mat = Mat().throw(d(20, 17)).wait(30).throw(d(20, 4), knocking={d(20, 17): d(20, 2)})
    assert mat.told("total") == [(1, 17), (2, 4)]


@pytest.mark.parametrize("later_s", [0, 30])
def test_the_damage_die_after_a_declared_hit_is_a_roll_of_its_own(later_s):
    mat = Mat().declare(notation="d20+5 vs 15").throw(d(20, 12)).wait(later_s).throw(d(8, 5))
    assert mat.told("outcome", "total", "notes") == [(1, "success", 17, []), (2, None, 5, [])]


def test_a_like_die_straight_after_a_full_pool_is_named_and_not_counted():
    mat = Mat().declare(notation="2d20").throw(d(20, 7), d(20, 5)).throw(d(20, 3))
    assert mat.told("total", "notes") == [(1, 12, ["the white d20 showing 3 is extra and was not counted"])]


def test_the_rest_of_a_declared_pool_joins_however_late_and_on_a_clear_mat():
    mat = Mat().declare(**CHECK).throw(BLACK).clear().wait(600).throw(black(41), RED)
    assert mat.told("summary") == [(1, "black 22 41, red 36")]


def test_a_declared_pool_thrown_afresh_replaces_the_half_pool_which_stays_on_record():
    mat = Mat().declare(**CHECK).throw(BLACK).clear().throw(black(41), black(8), RED)
    assert mat.told("kind", "outcome") == [(1, "check", "success")]
    assert [die["value"] for die in mat.last["earlier_dice"]] == [22]
    assert mat.state.declared is None


def test_a_die_turned_over_before_the_verdict_takes_its_new_value_and_after_it_does_not():
    mat = Mat(rules="go-first").throw(BLACK).turn_over(BLACK, 41).throw(RED).turn_over(RED, 46)
    assert mat.told("summary") == [(1, "black 41, red 36")]


def test_a_better_look_settles_an_unsure_die_unless_a_person_has_answered():
    mat = Mat(rules="go-first").throw(UNSURE_BLACK, RED).wait(9).read_again(UNSURE_BLACK, black(14))
    assert mat.told("outcome", "origin") == [(1, "failure", "camera")]
    mat = Mat(rules="go-first").throw(UNSURE_BLACK, RED).edit(1, corrections.correct_die, 1, 38)
    assert mat.read_again(UNSURE_BLACK, black(14)).told("summary") == [(1, "black 38, red 36")]


def test_the_die_that_a_question_asks_for_joins_even_on_a_clear_mat():
    mat = Mat(rules="go-first").throw(UNSURE_BLACK).throw(RED).clear().wait(30)
    assert mat.throw(BLACK).told("summary") == [(1, "black 22, red 36")]


def test_a_whole_roll_on_a_clear_mat_leaves_the_question_unanswered():
    mat = Mat(rules="go-first").throw(UNSURE_BLACK, RED).clear().throw(BLACK, red(3))
    assert mat.told("state") == [(1, "unsure"), (2, "decided")]


def asked_to_rethrow_black():
    return Mat(rules="go-first").throw(black(41), RED).wait(30).edit(1, corrections.ask_for_rethrow, 1)


def test_a_rethrow_that_was_asked_for_replaces_its_die_in_a_closed_roll():
    mat = asked_to_rethrow_black().restart().lift(black(41)).throw(BLACK)
    assert mat.told("summary") == [(1, "black 22, red 36")]


@pytest.mark.parametrize(
    "drop_the_request",
    [
        Mat.clear,
        lambda mat: mat.lift(black(41)).lift(RED),
        lambda mat: mat.edit(1, corrections.ask_for_rethrow, 1, wanted=False).lift(black(41)),
    ],
    ids=["cleared", "cleared die by die", "cancelled"],
)
def test_a_rethrow_that_is_dropped_never_overwrites_the_verdict(drop_the_request):
    mat = drop_the_request(asked_to_rethrow_black())
    assert not any(die["rethrow"] for die in mat.last["dice"])
    assert mat.throw(BLACK).told("outcome") == [(1, "success"), (2, None)]


def test_a_lone_die_can_be_picked_up_for_its_rethrow():
    mat = Mat().throw(d(20, 17)).wait(30).edit(1, corrections.ask_for_rethrow, 1).clear().throw(d(20, 4))
    assert mat.told("total") == [(1, 4)]


def test_a_corrected_or_typed_die_can_be_thrown_again():
    mat = Mat().throw(d(20, 17, "blue")).edit(1, corrections.correct_die, 1, colour="green")
    mat.edit(1, corrections.ask_for_rethrow, 1).clear().throw(d(20, 4, "blue"))
    mat.type("d6=2").edit(2, corrections.ask_for_rethrow, 1).throw(d(6, 5))
    assert mat.told("total", "origin") == [(1, 4, "corrected"), (2, 5, "corrected")]


def test_an_undeclared_side_goes_on_waiting_across_a_restart_while_its_dice_lie():
    assert Mat(rules="go-first").throw(BLACK).restart().throw(RED).told("outcome") == [(1, "failure")]
    assert len(Mat(rules="go-first").throw(BLACK).restart().clear().throw(RED).rolls) == 2


def test_a_verdict_is_closed_when_the_cameras_clock_starts_again():
    assert Mat().wait(99).throw(d(20, 17)).lose_sight().throw(d(20, 4)).told("total") == [(1, 17), (2, 4)]


def test_something_that_may_be_no_die_starts_no_roll():
    assert Mat().throw(replace(d(6, 3), doubt=Doubt.MAYBE_NO_DIE)).announced == []


def test_dice_thrown_in_a_pause_are_never_counted():
    mat = Mat().do(events.Pause(True)).restart().throw(d(6, 3)).do(events.Pause(False))
    assert mat.throw(d(6, 4)).told("total") == [(1, 4)]


def test_a_declared_pool_that_came_in_turns_takes_its_rethrow_on_a_clear_mat():
    swept = Mat(kind="check", black=2, red=1).throw(UNSURE_BLACK, RED).clear().throw(BLACK).clear()
    assert swept.throw(BLACK).latest == (1, "FAILURE: red 36 beats black 22")


def test_a_player_who_swaps_dice_while_the_gms_still_lie_starts_a_new_roll():
    players = Reading("d6", 3, "blue"), Reading("d8", 4, "blue")
    gms = Reading("d6", 2, "red"), Reading("d6", 3, "red")
    table = Mat(rules="double-die", player_colour="blue").throw(*players).throw(*gms)
    table.lift(*players).throw(Reading("d10", 1, "blue"), Reading("d4", 2, "blue"))
    assert table.lift(*gms).throw(*gms).latest == (2, "FAILURE: 3 against 5")


@pytest.mark.parametrize("also_lifted", [1, 3])
def test_tidying_up_after_a_stray_die_leaves_the_verdict_as_it_was(also_lifted):
    dice, stray = (Reading("d12", 41, "black"), BLACK, RED), Reading("d20", 3, "red")
    table = Mat(rules="go-first").throw(*dice).throw(stray)
    assert table.lift(stray, *dice[:also_lifted]).latest == (1, "Player wins: black 41 beats red 36")


def test_the_verdict_stands_whichever_die_is_tidied_first():
    winner, strays = Reading("d12", 41, "black"), (Reading("d20", 3, "red"), Reading("d6", 3, "red"))
    table = Mat(rules="go-first").throw(winner, BLACK, RED).throw(strays[0]).throw(strays[1])
    assert table.lift(winner).lift(*strays).latest == (1, "Player wins: black 41 beats red 36")


def test_either_of_two_white_dice_can_be_taken_back():
    first, second = Reading("d12", 47, "white"), Reading("d12", 2, "white")
    table = Mat(rules="go-first").throw(BLACK, first, RED).throw(second)
    assert table.lift(first).latest == (1, "MISS: red 36 beats black 22")


def test_each_roll_has_three_seconds_of_its_own():
    mat = Mat().throw(d(6, 1)).wait(30).throw(d(6, 2)).throw(d(6, 4))
    assert mat.told("total") == [(1, 1), (2, 6)]


def test_a_die_that_is_lifted_and_thrown_again_at_once_is_a_new_roll():
    mat = Mat().throw(d(20, 17), d(6, 2)).lift(d(20, 17)).throw(d(20, 4))
    assert mat.told("total") == [(1, 19), (2, 4)]


def test_a_die_thrown_as_a_declared_roll_is_cleared_away_is_no_extra():
    mat = Mat().declare(notation="2d6").throw(d(6, 1), d(6, 2)).lift(d(6, 1)).throw(d(6, 5))
    assert mat.told("total") == [(1, 3), (2, 5)]


def test_a_wrong_pool_that_is_swept_up_leaves_the_declaration_for_the_next_try():
    mat = Mat().declare(notation="2d6").throw(d(6, 1), d(6, 2), d(6, 3))
    assert mat.last["state"] == "impossible"
    assert mat.type("4").type("5").told("total", "declared") == [(1, 9, True)]


def test_a_die_that_topples_just_after_the_verdict_had_not_finished_rolling():
    for later_s, total in ((0, 4), (2, 17)):
        mat = Mat().throw(d(20, 17)).wait(later_s).turn_over(d(20, 17), 4, by_hand=False)
        assert mat.told("total") == [(1, total)]


def test_a_die_that_is_picked_up_and_put_down_keeps_its_value():
    mat = Mat(rules="go-first").throw(BLACK).turn_over(BLACK, 41, lifted=True)
    assert mat.throw(RED).told("summary") == [(1, "black 22, red 36")]


def test_a_verdict_that_a_hold_has_closed_is_not_changed_by_a_topple():
    mat = Mat().throw(d(20, 17)).do(events.Hold()).turn_over(d(20, 17), 4, by_hand=False)
    assert mat.told("total") == [(1, 17)]


def test_after_a_restart_a_like_die_with_another_face_is_not_the_one_that_was_thrown():
    mat = Mat(rules="go-first").throw(BLACK)
    mat.lying = {1: black(41)}
    assert len(mat.restart().throw(RED).rolls) == 2
