"""An evening's review, from the records of a real table."""

import random
from datetime import datetime, timedelta

import pytest

from dicecam.review.evening import review_evening
from dicecam.rules import declare
from dicecam.table import corrections
from tests.table.mat import Mat, d

PLAYERS = [
    {"name": "Skye", "colours": ["red"]},
    {"name": "Zoë", "colours": ["blue"]},
    {"name": "Kit", "colours": ["green"]},
]


def review(mat):
    return review_evening(mat.log.newest_first())


def played(*values, **declared):
    mat = Mat(**declared)
    for value in values:
        mat.table.enter([d(20, value)])
    return mat


def test_wins_and_criticals_are_counted_against_the_exact_odds():
    (skye,) = review(played(20, 12, 3, 1, who="Skye", notation="d20+5 vs 15")).players
    assert (skye.name, skye.rolls, skye.contests, skye.successes) == ("Skye", 4, 4, 2)
    assert skye.expected_successes == pytest.approx(4 * 11 / 20)
    assert (skye.criticals, skye.critical_failures) == (1, 1)
    assert skye.luck.ranks == pytest.approx((0.975, 0.7, 0.25, 0.025))


def test_a_roll_is_judged_as_it_stood_before_a_bonus_die():
    mat = played(9, who="Skye", notation="d20 vs 11")
    before = review(mat).players
    assert review(mat.edit(1, corrections.add_dice, [d(4, 1)])).players == before


def test_undeclared_rolls_go_to_the_owners_of_the_dice_luckiest_first():
    mat = Mat(PLAYERS)
    for die in (d(20, 20, "white"), d(20, 2, "red"), d(6, 6, "blue")):
        mat.table.enter([die])
    players = review(mat).players
    assert [(each.name, each.criticals) for each in players] == [
        ("Zoë", 0),
        ("Skye", 0),
        ("Unnamed rolls", 1),
    ]
    assert [each.luck.mean_rank for each in players] == pytest.approx([11 / 12, 0.075, 0.975])


def test_undone_and_held_rolls_are_left_out():
    mat = played(5, 6)
    mat.table.undo()
    mat.table.hold()
    mat.table.enter([d(20, 20)])
    assert (review(mat).rolls, review(mat).players[0].criticals) == (1, 0)
    mat.table.reveal()
    assert (review(mat).rolls, review(mat).players[0].criticals) == (2, 1)


@pytest.mark.parametrize(
    ("bonuses", "ranks"),
    [
        ({}, {"Skye": 5 / 6, "Kit": 1 / 2, "Zoë": 1 / 6}),
        ({"Zoë": 19}, {"Skye": 0.825, "Kit": 0.425, "Zoë": 0.075}),
    ],
)
def test_a_turn_order_counts_for_everybody_in_it_and_a_bonus_is_no_luck(bonuses, ranks):
    mat = Mat(PLAYERS)
    mat.table.declare(declare({"kind": "initiative", "bonuses": bonuses}))
    mat.table.enter([d(20, 17, "red"), d(20, 2, "blue"), d(20, 9, "green")])
    assert {each.name: each.luck.mean_rank for each in review(mat).players} == pytest.approx(ranks)


def test_a_long_break_ends_an_evening():
    began = datetime.fromisoformat("2026-03-06T19:00:00+01:00")
    hours = (30, 26, 24, 1, 0)
    records = [
        {**record, "at": (began + timedelta(hours=later)).isoformat()}
        for record, later in zip(played(1, 2, 3, 4, 5).log.newest_first(), hours, strict=True)
    ]
    latest, earlier = review_evening(records), review_evening(records[3:])
    assert (latest.rolls, latest.has_earlier, latest.first_roll) == (3, True, records[2]["id"])
    assert (earlier.rolls, earlier.has_earlier, earlier.began) == (2, False, began.isoformat())


def test_an_empty_log_has_an_empty_review():
    assert (review(Mat()).rolls, review(Mat()).players) == (0, [])


def test_remarkable_luck_is_named_and_is_not_called_bias():
    finding = review(played(20, 19, 20, 18, 19, who="Skye")).finding
    assert "Unusual luck for Skye (good)" in finding
    assert "does not show that a die is biased" in finding


def test_fair_dice_give_a_table_of_five_a_finding_on_about_one_evening_in_twenty():
    by_value = list(played(*range(1, 21)).log.newest_first())
    chance = random.Random(1)

    def evening():
        for name in "ABCDE" * 3:
            yield {**chance.choice(by_value), "roller": name}

    # Without a correction for five players it would be more than one in five.
    assert sum("Unusual" in review_evening(evening()).finding for _ in range(120)) <= 12
