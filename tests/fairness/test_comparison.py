"""Several dice under test at once: which throw counts for which."""

import pytest

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.fairness import parse_roll_list
from dicecam.fairness.comparison import Comparison
from dicecam.fairness.plot import plot
from dicecam.fairness.subjects import subject_of
from dicecam.sets.die_kinds import describe_die

TAUGHT = [
    describe_die("dragon", "d6", "gold"),
    describe_die("=wyrm", "d6", "gold"),
    describe_die("boost", "d6", "blue", "blank, blank, hit, hit, hit, hit+hit"),
    describe_die("half known", "d8", "green", "hit, miss"),
]


def comparing(*dice):
    return Comparison.of([subject_of(*die, taught=TAUGHT) for die in dice], None)


def after(comparison, *throws):
    for throw in throws:
        landings = list(comparison.landings(dict(enumerate(throw))).values())
        comparison = comparison.with_throw(len(comparison.throws) + 1, landings)
    return Comparison.model_validate_json(comparison.model_dump_json())


def counts(comparison):
    return [{bar.face: bar.count for bar in it.faces if bar.count} for it in comparison.reports()]


def test_dice_are_told_apart_by_shape_colour_teaching_and_numbering():
    comparison = comparing(("d20", "Red"), ("d20", "blue"), ("d8",), ("dragon",), ("=wyrm",), ("A",), ("B",))
    plain = [Reading("d20", 3, "blue"), Reading("d20", 17, "red"), Reading("d8", 8, "red")]
    taught = [Reading("d6", 2, "gold", name="=wyrm"), Reading("d6", 5, "gold", name="dragon")]

    comparison = after(comparison, plain, taught, [Reading("d12", 47, "red"), Reading("d12", 41, "red")])

    assert counts(comparison) == [{17: 1}, {3: 1}, {8: 1}, {5: 1}, {2: 1}, {41: 1}, {47: 1}]
    assert "'=wyrm" in comparison.to_csv()
    assert parse_roll_list(comparison.to_csv(), range(1, 21), "blue d20").values == (3,)


def test_a_die_that_may_be_another_is_left_out_and_a_doubtful_face_is_unread():
    comparison = after(
        comparing(("d20", "red"), ("d20", "orange"), ("dragon",), ("=wyrm",)),
        [Reading("d20", 1, "red"), Reading("d20", 2, "red"), Reading("d6", 3, "gold")],
        [Reading("d20", 4, "red", doubt=Doubt.COLOUR), Reading("d20", 5, "orange", doubt=Doubt.VALUE)],
        [Reading("d20", 6, "red", doubt=Doubt.MAYBE_NO_DIE), Reading("d20", 7, "red")],
    )
    assert (counts(comparison), comparison.left_out) == ([{7: 1}, {}, {}, {}], 4)
    assert [report.unread for report in comparison.reports()] == [0, 1, 0, 0]


def test_a_handful_of_like_dice_counts_as_one():
    assert counts(after(comparing(("d6",)), [Reading("d6", 1, "red"), Reading("d6", 1, "white")])) == [{1: 2}]


def test_symbols_are_counted_against_their_number_of_sides():
    comparison = after(comparing(("boost",)), [Reading("d6", None, "blue", name="boost", symbols=())])
    (report,) = comparison.reports()
    assert [(bar.face, bar.count, 6 * bar.expected_share) for bar in report.faces] == [
        ("blank", 1, 2),
        ("hit", 0, 3),
        ("hit+hit", 0, 1),
    ]
    assert ">blank<" in plot([("boost", report)])


@pytest.mark.parametrize(
    ("dice", "cause"),
    [
        ([("d6",), ("d6", "red")], '"d6" cannot be told from "red d6"'),
        ([("half known",)], "lists 2 of the 8 sides"),
        ([], "from 1 to 12 dice"),
    ],
)
def test_a_test_that_could_not_count_is_refused(dice, cause):
    with pytest.raises(DicecamError, match=cause):
        comparing(*dice)
