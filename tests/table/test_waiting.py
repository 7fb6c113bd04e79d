"""Rolls that wait: their chance, certain outcomes, the dice that they ask for, and strays."""

import pytest

from dicecam.errors import DicecamError
from dicecam.table import corrections, events
from tests.table.mat import Mat, black, d, red

CHECK = {"kind": "check", "black": 2, "red": 2}


def certain():
    return Mat(rules="go-first").declare(**CHECK).throw(black(48))


def test_the_chance_moves_as_a_declared_pool_arrives():
    mat = Mat().declare(kind="check", black=1, red=2).throw(black(41)).throw(red(3)).throw(red(43))
    assert [record["chance"] for record in mat.announced] == ["25/36", "5/6", None]


def test_a_certain_roll_still_takes_the_rest_of_its_pool():
    mat = certain()
    assert (mat.last["state"], mat.last["certain"], mat.last["chance"]) == ("waiting", "success", "1")
    mat.throw(black(1)).clear().wait(60).throw(red(3), red(6))
    assert mat.told("outcome", "final") == [(1, "success", False)]


def two_sixes():
    return Mat().declare(who="Ann", notation="3d6 vs 8").throw(d(6, 6), d(6, 6))


def test_a_certain_roll_that_was_cleared_away_takes_no_more_dice_like_its_own():
    assert two_sixes().clear().throw(d(6, 2)).told("outcome", "total") == [(1, "success", None), (2, None, 2)]
    assert certain().clear().throw(black(8)).told("summary") == [(1, "black 48"), (2, "black 8")]
    assert two_sixes().clear().type("2").told("total") == [(1, 14)]


def test_a_certain_roll_leaves_a_die_to_a_declaration_that_needs_it():
    mat = two_sixes().declare(who="Bo", notation="d6+1").throw(d(6, 2))
    assert sorted(mat.told("who", "state")) == [(1, "Ann", "decided"), (2, "Bo", "decided")]


def test_a_rethrow_for_a_certain_roll_still_comes_before_another_declaration():
    mat = two_sixes().edit(1, corrections.ask_for_rethrow, 1).declare(who="Bo", notation="d6+1")
    assert mat.throw(d(6, 2)).told("summary") == [(1, "d6 2 6")]


def test_a_die_that_explodes_is_picked_up_and_thrown_again_though_the_outcome_is_certain():
    assert Mat().declare(notation="d6! vs 5").throw(d(6, 6)).clear().throw(d(6, 2)).told("total") == [(1, 8)]


@pytest.mark.parametrize(
    "move_on",
    [
        lambda mat: mat.declare(**CHECK),
        lambda mat: mat.do(events.Cancel()),
        lambda mat: mat.throw(black(1), black(8), red(3)),
        lambda mat: mat.type(black="1", white="2", red="3"),
    ],
    ids=["declare", "cancel", "other dice", "other typed dice"],
)
def test_a_certain_roll_closes_with_its_verdict_when_the_table_moves_on(move_on):
    first, *later = move_on(certain().restart().throw(red(3))).restart().rolls
    assert (first["state"], first["outcome"], len(first["dice"])) == ("decided", "success", 2)
    assert [record["kind"] for record in later if record["kind"] == "check"] == []


def test_a_die_that_the_notation_rerolls_is_asked_for_and_taken():
    mat = Mat(notation="2d6ro<3").throw(d(6, 1), d(6, 3))
    assert [die["rethrow_by"] for die in mat.last["dice"]] == ["rules", None]
    mat.wait(30).lift(d(6, 1)).throw(d(6, 2))
    assert mat.told("total") == [(1, 5)]
    assert [die["replaced"] for die in mat.last["dice"]] == [True, False, False]


def test_rerolled_dice_join_though_they_would_make_a_whole_roll():
    mat = Mat(notation="2d6ro<3").throw(d(6, 1), d(6, 2)).clear().throw(d(6, 4), d(6, 5))
    assert mat.told("total") == [(1, 9)]


def test_a_reroll_that_never_leaves_the_cameras_sight_is_still_only_one():
    assert Mat(notation="2d6ro<3").throw(d(6, 1), d(6, 3)).turn_over(d(6, 1), 2).told("total") == [(1, 5)]


def test_an_exploding_die_is_asked_for_until_it_stops():
    mat = Mat(notation="d6!").throw(d(6, 6)).clear().wait(9).throw(d(6, 6)).wait(9).throw(d(6, 2))
    assert mat.wait(9).throw(d(6, 3)).told("total") == [(1, 14), (2, 3)]


@pytest.mark.parametrize("stray", [d(6, 3), d(20, 12, "red")])
def test_a_stray_is_named_and_ignored(stray):
    mat = Mat(rules="go-first").throw(black(8), stray).throw(red(3))
    assert mat.told("summary") == [(1, "black 8, red 3")]
    assert f"{stray.shape} showing {stray.value}" in mat.last["notes"][0]


def test_a_stray_alone_is_named_and_uses_up_no_roll_or_declaration():
    mat = Mat(rules="go-first").declare(**CHECK).throw(d(6, 3))
    assert "d6 showing 3" in mat.table.notes[0]
    assert (mat.announced, mat.state.phase) == ([], "declared")
    with pytest.raises(DicecamError, match="d6"):
        mat.type("d6=3")


def test_a_stray_on_a_clear_mat_does_not_end_a_half_pool():
    mat = Mat(rules="go-first").declare(**CHECK).throw(black(8), black(1)).clear().throw(d(6, 3))
    assert mat.throw(red(3), red(6)).told("outcome") == [(1, "success")]


def test_an_undeclared_certain_roll_takes_only_the_side_that_it_lacks():
    assert Mat(rules="go-first").type(black="48").type(red="3").told("summary") == [(1, "black 48, red 3")]
    assert Mat(rules="go-first").type(black="48").type(black="8").told("outcome") == [
        (1, "success"),
        (2, None),
    ]


def test_a_roll_left_behind_closes_once_a_correction_makes_it_certain():
    mat = (
        Mat().declare(**CHECK).type(black="8").declare(notation="d6").edit(1, corrections.correct_die, 1, 48)
    )
    assert mat.told("outcome", "final") == [(1, "success", True)]
    assert mat.edit(1, corrections.correct_die, 1, colour="black").last["outcome"] == "success"
