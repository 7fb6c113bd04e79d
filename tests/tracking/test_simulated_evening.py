"""Short simulated evenings through the live path, and the scoring that all the roll figures rest on."""

import pytest

from simulator.evening import Evening
from simulator.scoring import Mark, Result, TrueRoll, mark_rolls
from simulator.tally import Tally

THREE_AND_FIVE = TrueRoll(10, 11, [("d6", 3, None), ("d6", 5, None)])


def record(roll, time_s, *values, state="decided"):
    dice = [{"shape": "d6", "value": value, "colour": "red", "sure": True, "doubt": None} for value in values]
    return {"id": roll, "time_s": time_s, "state": state, "dice": dice}


@pytest.mark.parametrize(
    ("seed", "faults"), [(4, []), (5, ["hand-held", "dim", "10 fps"])], ids=["fair", "poor"]
)
def test_an_evening_has_no_wrong_invented_or_doubled_roll_and_most_are_right(seed, faults):
    marks = Evening(seed, 7, faults=faults).marks()
    assert [
        str(mark) for mark in marks if mark.result in (Result.WRONG, Result.INVENTED, Result.DOUBLED)
    ] == []
    assert sum(mark.result is Result.RIGHT for mark in marks) >= 5


@pytest.mark.parametrize(
    ("announced", "results"),
    [
        ([record("a", 11.2, 5, 3)], [Result.RIGHT]),
        ([], [Result.MISSED]),
        ([record("a", 11.2, 5, 4)], [Result.WRONG]),
        ([record("a", 11.2, 5), record("a", 11.5, 5, 3)], [Result.WRONG]),
        ([record("a", 11.2, 5, 4, state="unsure"), record("a", 11.5, 5, 3)], [Result.ASKED]),
        ([record("a", 11.2, 5, 3), record("b", 13, 3)], [Result.RIGHT, Result.DOUBLED]),
        ([record("a", 11.2, 5, 3), record("b", 13, 6)], [Result.RIGHT, Result.INVENTED]),
        ([record("a", 2, 5, 3)], [Result.INVENTED, Result.MISSED]),
    ],
)
def test_what_was_announced_is_marked_against_the_truth(announced, results):
    assert [mark.result for mark in mark_rolls([THREE_AND_FIVE], announced)] == results


def test_a_tally_is_taken_up_where_another_run_left_it(tmp_path):
    Tally(tmp_path / "tally").add("first", mark_rolls([THREE_AND_FIVE], [record("a", 11.25, 5, 3)]))
    resumed = Tally(tmp_path / "tally")
    assert (resumed.has("first"), resumed.has("second")) == (True, False)
    resumed.add("second", [Mark(Result.MISSED, THREE_AND_FIVE), Mark(Result.INVENTED, None)])
    words = " ".join(str(resumed).split())
    assert words.startswith(
        "2 rolls 1 50.0% right without asking 0 0.0% asked 1 50.0% missed 1 50.0% invented"
    )
    assert "median 0.25 s" in words
