"""A die that may only have been moved is asked about, and leaves the table as it was if it was."""

from dataclasses import replace

import pytest

from dicecam.dice import Doubt
from dicecam.rules import declare
from dicecam.table import corrections, events
from dicecam.table.trays import Tray
from tests.table.mat import Mat, black, d, maybe_moved, red

PLAYERS = [{"name": "Skye", "colours": ["green"]}, {"name": "Zoë", "colours": ["purple"]}]


@pytest.mark.parametrize(("die", "standing"), [(d(6, 3), {}), (black(41), {"rules": "go-first"})])
def test_it_is_asked_about_before_any_other_die_is_waited_for(die, standing):
    record = Mat(**standing).throw(maybe_moved(die)).last
    assert record["state"] == "unsure"
    assert record["dice"][0]["question"].endswith(f"showing {die.value} may have been moved and not thrown")


@pytest.mark.parametrize(("value", "state"), [(30, "unsure"), (1, "decided")])
def test_it_holds_up_only_a_verdict_that_it_could_change(value, state):
    assert Mat(rules="go-first").throw(maybe_moved(black(value)), black(8), red(18)).last["state"] == state


def test_it_is_no_latecomer_and_shuts_none_out():
    mat = Mat().throw(d(6, 5)).wait(5).throw(d(6, 3), d(6, 4)).move_or_throw(d(6, 5))
    assert mat.told("state", "total")[1:] == [(2, "decided", 7), (3, "unsure", None)]
    assert mat.deny().throw(d(6, 1)).told("total") == [(1, 5), (2, 8)]


def test_dice_that_land_with_it_do_not_join_the_roll_that_it_was_in():
    mat = Mat().throw(d(6, 6)).move_or_throw(d(6, 6), beside=[d(6, 4)])
    assert mat.deny().told("total") == [(1, 6), (2, 4)]


def test_a_side_that_waits_goes_on_waiting():
    mat = Mat(rules="go-first").throw(black(41)).wait(4).move_or_throw(black(41)).deny()
    assert mat.throw(red(36)).told("headline") == [(1, "Player wins: black 41 beats red 36")]


@pytest.mark.parametrize("others", [(), (d(6, 4),)])
def test_a_rethrow_that_it_seemed_to_be_is_still_owed(others):
    mat = Mat().throw(d(6, 3), *others).wait(5).edit(1, corrections.ask_for_rethrow, 1)
    assert mat.move_or_throw(d(6, 3)).told("state") == [(1, "unsure")]
    record = mat.deny().lift(maybe_moved(d(6, 3))).throw(d(6, 6)).last
    assert (record["roll"], record["total"], len(record["earlier_dice"])) == (1, 6 + 4 * len(others), 1)


def test_an_unsure_die_that_was_only_moved_is_in_question_as_before():
    unsure = replace(d(20, 7), doubt=Doubt.VALUE, plausible=(7, 17))
    mat = Mat().throw(unsure).wait(4).move_or_throw(unsure, 11)
    assert [(it["roll"], it["dice"][0]["value"]) for it in mat.rolls] == [(1, 11)]
    assert mat.deny().last["dice"][0]["plausible"] == [7, 17]


@pytest.mark.parametrize(
    ("notation", "first", "total"), [("d6+2 dc 6", (), 8), ("3d6", (d(6, 5), d(6, 4)), 15)]
)
def test_it_keeps_no_real_die_out_of_a_declared_roll(notation, first, total):
    mat = Mat().throw(d(6, 1)).wait(9).declare(notation=notation).throw(*first).move_or_throw(d(6, 1))
    assert mat.wait(6).throw(d(6, 6)).told("state") == [(1, "decided"), (2, "unsure")]
    assert mat.deny().told("total") == [(1, 1), (2, total)]


def test_a_die_that_is_thrown_twice_for_one_pool_counts_twice_once_somebody_says_so():
    mat = Mat().declare(notation="2d6").throw(d(6, 4)).move_or_throw(d(6, 4))
    assert mat.edit(1, corrections.correct_die, 2, 4).told("total") == [(1, 8)]


def secret_for_a_site():
    mat = Mat()
    mat.table.declare(declare({"notation": "d6"}), audience="site:foundry", asker="site:foundry")
    return mat.throw(d(6, 3)).wait(5)


def undone_in_a_hold():
    return Mat().do(events.Hold()).throw(d(6, 3)).undo().reveal().wait(5)


@pytest.mark.parametrize("secret", [secret_for_a_site, undone_in_a_hold])
def test_a_secret_die_that_is_tidied_stays_secret(secret):
    mat = secret().move_or_throw(d(6, 3))
    assert not any(mat.log.public(record["id"]) for record in mat.log.records())
    assert mat.table.hides()
    assert mat.table.notes == ("the white d6 may have been moved, and was not counted",)


def test_a_secret_die_that_may_be_part_of_a_public_throw_is_asked_about_without_its_face():
    mat = secret_for_a_site().move_or_throw(d(6, 3), beside=[d(6, 5)])
    assert [(die["value"], die["plausible"]) for die in mat.last["dice"]] == [(None, []), (5, [])]
    assert mat.table.hides()


def test_a_secret_die_that_comes_back_into_view_is_still_secret():
    mat = secret_for_a_site()
    lying = dict(mat.lying)
    assert not mat.clear().table.hides()
    mat.lying = lying
    assert mat.throw().table.hides()


@pytest.mark.parametrize(("colour", "totals"), [("green", [15]), ("purple", [7, 5])])
def test_a_verdict_changes_only_for_a_knock_by_a_die_of_its_own_roll(colour, totals):
    knocked = d(6, 3, "green")
    mat = Mat(PLAYERS).throw(knocked, d(6, 4, "green")).wait(1.2)
    mat.throw(d(6, 5, colour), knocking={knocked: d(6, 6, "green")})
    assert [it["total"] for it in mat.rolls] == totals


def after_an_attack(value):
    attack = {"check": "attack", "who": "Skye", "target": 15, "inputs": {"damage": "d8+3"}}
    mat = Mat(PLAYERS, game="dnd5e").throw(d(8, 2, "green")).wait(9).declare(game="dnd5e", **attack)
    return mat.throw(d(20, value, "green")).wait(5)


def test_beside_another_die_it_is_no_sign_of_a_reroll():
    mat = after_an_attack(3).move_or_throw(d(20, 3, "green"), beside=[d(20, 20, "green")]).deny()
    assert mat.told("total")[1:] == [(2, 3), (3, 20)]
    assert [it["roll"] for it in mat.announced].count(2) == 1


@pytest.mark.parametrize(("answer", "were"), [(Mat.deny, [2]), (Mat.confirm, [2, 7])])
def test_a_reroll_keeps_it_whichever_the_answer(answer, were):
    seven, two = d(10, 7, "black"), d(10, 2, "black")
    mat = Mat(game="vampire5").declare(game="vampire5", target=2).throw(seven, two, d(10, 3, "black")).wait(8)
    (record,) = answer(mat.lift(two).move_or_throw(seven, beside=[d(10, 9, "black")])).rolls
    assert (record["outcome"], sorted(die["value"] for die in record["dice"])) == ("success", [3, 7, 9])
    assert [die["value"] for die in record["earlier_dice"]] == were
    assert not mat.state.open


def test_it_makes_up_the_number_for_a_push():
    three, four = d(6, 3, "yellow"), d(6, 4, "green")
    mat = Mat(game="year-zero", groups={"base": "yellow", "skill": "green"}).throw(
        d(6, 1, "yellow"), three, four
    )
    mat.wait(6).lift(four).move_or_throw(three, beside=[d(6, 6, "green")])
    assert mat.confirm().told("outcome") == [(1, "success")]


def test_once_confirmed_it_is_the_damage_that_a_hit_calls_for():
    mat = after_an_attack(17).move_or_throw(d(8, 2, "green")).confirm()
    assert mat.latest == (3, "Skye rolls 5 for damage on d8+3")
    assert mat.log.picture(mat.last["id"], mat.last["dice"][0]["picture"])


def test_once_confirmed_a_lone_d20_is_a_new_roll():
    mat = after_an_attack(3).move_or_throw(d(20, 3, "green"), 11).confirm()
    assert mat.told("state", "total")[1:] == [(2, "decided", 3), (3, "decided", 11)]


def test_once_confirmed_it_fills_no_declaration_that_came_later():
    mat = Mat().throw(d(6, 3)).wait(9).move_or_throw(d(6, 3)).declare(notation="d6+5").confirm()
    assert mat.told("total") == [(1, 3), (2, 3)]
    assert mat.throw(d(6, 1)).last["total"] == 6


THREE_PLAYERS = [*PLAYERS, {"name": "Ann", "colours": ["blue"]}]


def test_once_confirmed_it_takes_a_late_place_in_the_order():
    mat = Mat(THREE_PLAYERS).throw(d(20, 19, "green")).wait(6).declare(kind="initiative")
    mat.throw(d(20, 12, "purple"), d(20, 4, "blue")).wait(5).move_or_throw(d(20, 19, "green")).confirm()
    _, order = mat.rolls
    assert order["headline"] == "Initiative: Skye 19, Zoë 12, Ann 4"
    assert mat.log.picture(order["id"], order["dice"][-1]["picture"])


def test_it_begins_no_turn_order():
    mat = Mat(THREE_PLAYERS).throw(d(20, 19, "green")).wait(6)
    mat.move_or_throw(d(20, 19, "green"), beside=[d(20, 12, "purple"), d(20, 4, "blue")]).deny()
    assert [it["who"] for it in mat.rolls] == ["Skye", "Zoë", "Ann"]


@pytest.mark.parametrize(
    ("answer", "totals"), [(Mat.deny, [("Ann", 7)]), (Mat.confirm, [("Ann", 4), ("Bo", 11)])]
)
def test_a_die_thrown_while_it_is_in_question_goes_to_whichever_roll_the_answer_leaves(answer, totals):
    mat = Mat().throw(d(6, 3)).wait(9).declare(notation="d6+1", who="Ann").declare(notation="d6+5", who="Bo")
    answer(mat.move_or_throw(d(6, 3)).wait(4).throw(d(6, 6)))
    assert [(it["who"], it["total"]) for it in mat.rolls[1:]] == totals


def test_a_secret_tray_can_confirm_its_own_die():
    mat = Mat().at(Tray("gm", "gm", secret=True)).throw(d(6, 3)).wait(5).move_or_throw(d(6, 3)).confirm()
    assert mat.told("held", "total") == [(1, True, 3), (2, True, 3)]


def test_a_die_whose_roll_was_undone_in_the_hold_does_not_get_out_as_a_question():
    mat = Mat().do(events.Hold()).throw(d(6, 3)).undo().wait(5).move_or_throw(d(6, 3)).reveal()
    assert not any(mat.log.public(record["id"]) for record in mat.log.records())


def test_the_public_sees_it_as_unsure_and_its_denial_as_no_correction():
    mat = Mat(game="blades").throw(d(6, 2)).wait(9).move_or_throw(d(6, 2), beside=[d(6, 5)])
    assert (mat.last["state"], mat.last["summary"]) == ("decided", "d6 2? 5")
    assert (mat.deny().last["origin"], mat.last["left_out"]) == ("camera", [])
