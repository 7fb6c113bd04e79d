"""Short simulated evenings through the live path, and the scoring that all the roll figures rest on."""

from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace

import pytest

from dicecam.tracking.weights import weights
from simulator.evening import Evening
from simulator.fitting import Lessons
from simulator.priors import LOG_ODDS, RATES
from simulator.replay import Replay
from simulator.scoring import Mark, Result, TrueRoll, announce, mark_rolls, watch
from simulator.tally import Tally

THREE_AND_FIVE = TrueRoll(10, 11, [("d6", 3, None), ("d6", 5, None)])


def record(roll, time_s, *values, state="decided"):
    dice = [{"shape": "d6", "value": value, "colour": "red", "sure": True, "doubt": None} for value in values]
    return {"id": roll, "time_s": time_s, "state": state, "dice": dice}


@pytest.fixture(scope="module")
def replay():
    return Evening(4, 3).replay()


def test_an_evening_is_played_through_the_live_path(replay):
    assert [mark.result for mark in replay.marks()] == [Result.RIGHT] * 3


def test_a_saved_replay_announces_what_the_pictures_did(replay, tmp_path):
    def verdicts(records):
        return [(it["time_s"], it["summary"], [die["box"] for die in it["dice"]]) for it in records]

    evening = Evening(4, 3)
    live = watch(lambda _: evening.frames(), replay.go_first, evening.truths)
    replay.save(tmp_path / "evening.replay")
    again = Replay.load(tmp_path / "evening.replay")
    assert verdicts(announce(again.throws(), again.go_first, again.truths)) == verdicts(live) != []


def test_the_fit_learns_from_a_replay_which_dice_were_thrown_and_when_one_was_still_missing(replay):
    lessons = Lessons()
    lessons.learn_from(replay)
    assert sum(not truth for truth, *_ in lessons.choices) >= sum(len(it.dice) for it in replay.truths)
    assert {is_missing for _, is_missing in lessons.gaps} == {False, True}
    assert lessons.fitted().keys() == weights().keys()


def test_the_fit_follows_the_evidence_away_from_its_priors():
    lessons = Lessons([[{"unread": 1}, {}]] * 200, [({"flew out": 1}, True)] * 200)
    fitted = lessons.fitted()
    assert fitted["unread"] > LOG_ODDS["unread"] + 1
    assert fitted["flew out"] > 5 * RATES["flew out"]
    assert (fitted["in mat"], fitted["covered"]) == (LOG_ODDS["in mat"], RATES["covered"])


@pytest.mark.parametrize(
    ("results", "passes"),
    [("RIGHT RIGHT ASKED", True), ("RIGHT ASKED ASKED", False), ("RIGHT RIGHT MISSED", False)],
)
def test_the_gate_fails_for_a_question_too_many_or_any_silent_fault(results, passes):
    tally = Tally()
    tally.add("evening", [Mark(Result[name], None) for name in results.split()])
    with nullcontext() if passes else pytest.raises(SystemExit, match="bounds"):
        tally.exit_unless_within(Namespace(least_right=2, most_wrong=0))


def test_a_roll_with_a_cocked_die_is_right_only_if_it_is_asked_about():
    cocked = replace(THREE_AND_FIVE, cocked=True)
    marks = [mark_rolls([cocked], [record("a", 11.2, 5, 3, state=it)])[0] for it in ("decided", "unsure")]
    assert [mark.result for mark in marks] == [Result.WRONG, Result.RIGHT]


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
        ([record("a", 11.2, 5, 3), record("b", 13, 6, state="unsure")], [Result.RIGHT, Result.NEEDLESS]),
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
    assert words.startswith("2 rolls 1 50.0% right without asking 0 0.0% asked 1 50.0% missed")
    assert "1 50.0% invented" in words
    assert "median 0.25 s" in words
