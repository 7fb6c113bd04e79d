"""Random evenings of throws, controls and restarts, held to what must always be true."""

import itertools
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules import declare
from dicecam.table import corrections, events
from dicecam.table.state import Status
from tests.table.mat import Mat, black, d, red

UNSURE = {"doubt": Doubt.VALUE, "confidence": 0.5}
GO_FIRST = {
    "standing": {"rules": "go-first"},
    "throws": [
        [black(41)],
        [black(8)],
        [black(48)],
        [red(36)],
        [black(22), red(36)],
        [black(41), black(8), red(3)],
        [Reading("d12", 41, "black", plausible=(41, 14), **UNSURE), red(36)],
        [black(1), Reading("d12", 47, "white"), red(36), Reading("d12", 9, "blue")],
        [d(6, 3)],
    ],
    "declarations": [
        {"kind": "check", "black": 2, "red": 1},
        {"kind": "check", "black": 1, "red": 1, "who": "Ann"},
        {"kind": "turn-order"},
    ],
}
D20 = {
    "standing": {},
    "players": [{"name": "Ann", "colours": ["red"]}, {"name": "Bo", "colours": ["blue"]}],
    "throws": [
        [d(20, 17, "red")],
        [d(20, 4, "blue")],
        [d(6, 6, "red")],
        [d(6, 1, "red"), d(6, 4, "red")],
        [d(20, 12, "red"), d(8, 5, "red")],
        [d(20, 12, "red"), d(20, 9, "blue")],
        [Reading("d6", 3, "red", plausible=(3, 5), **UNSURE)],
    ],
    "declarations": [{"notation": "d20+5 vs 15"}, {"notation": "2d6", "who": "Bo"}, {"notation": "2d6ro<3"}],
}
CONTROLS = [
    events.Cancel(),
    events.Repeat(),
    events.Hold(),
    events.PassTurn(1),
    events.ClearOrder(),
    events.Pause(True),
    events.Pause(False),
]
CORRECTIONS = [
    lambda roll: corrections.correct_die(roll, roll.dice[0].id, 3),
    lambda roll: corrections.remove_die(roll, roll.dice[-1].id),
    lambda roll: corrections.ask_for_rethrow(roll, roll.dice[0].id),
]
CHOICE = st.integers(0, 503)


def pick(options, choice):
    return options[choice % len(options)]


class Evening(RuleBasedStateMachine):
    """Two tables get the same events. One is restarted, where the other only loses sight of its dice."""

    @initialize(game=st.sampled_from([GO_FIRST, D20]))
    def sit_down(self, game):
        self.game = game
        self.mat, self.twin = (Mat(game.get("players", ()), **game["standing"]) for _ in range(2))
        self.serials = itertools.count(1)
        self.known = {}
        self.checked = 0

    def play(self, action):
        """Gives whether the table accepted it. A refusal must change nothing."""
        before, accepted = self.mat.state, []
        for mat in (self.mat, self.twin):
            try:
                action(mat)
                accepted.append(True)
            except DicecamError:
                accepted.append(False)
        assert accepted[0] == accepted[1]
        assert accepted[0] or self.mat.state == before
        self.check_announcements(before)
        return accepted[0]

    def check_announcements(self, before):
        news, self.checked = self.mat.announced[self.checked :], len(self.mat.announced)
        for record in news:
            old = self.known.get(record["id"])
            assert record["revision"] == (old["revision"] + 1 if old else 1)
            assert self.mat.log.get(record["id"]) == record
            if old is None:
                assert record["roll"] == len(self.known) + 1
            elif record["held"] != old["held"]:
                # It goes public only when the hold is over, and never back.
                assert not (record["held"] or record["undone"] or self.mat.state.holding)
            self.known[record["id"]] = record
        return news

    def dice(self, choice):
        """Each is marked by its box, so that it can be found in the rolls."""
        return [replace(die, box=(next(self.serials), 0, 1, 1)) for die in pick(self.game["throws"], choice)]

    def number(self, choice):
        """One of the last few rolls."""
        return max(1, len(self.known) - choice % 3)

    @rule(choice=CHOICE, pause_s=st.sampled_from([0, 30]), clear=st.booleans())
    def throw(self, choice, pause_s, clear):
        if clear:
            self.play(Mat.clear)
        dice, state, known = self.dice(choice), self.mat.state, dict(self.known)
        self.play(lambda mat: mat.wait(pause_s).throw(*dice))
        changed = [record for key, record in self.known.items() if record != known.get(key)]
        if state.paused:
            assert not changed
            return
        boxes = {tuple(die["box"]) for record in changed for die in record["dice"]}
        notes = [*self.mat.table.notes, *(note for record in changed for note in record["notes"])]
        for die in dice:
            assert die.box in boxes or any(f"showing {die.value}" in note for note in notes)
        self.check_begun([record for record in changed if record["id"] not in known], state)
        for record in changed:
            old = known.get(record["id"])
            if pause_s and old and old["state"] == "decided" and not any(it["rethrow"] for it in old["dice"]):
                pytest.fail("a closed roll was changed by a throw")

    @rule(choice=CHOICE)
    def type_dice(self, choice):
        dice, state, known = self.dice(choice), self.mat.state, set(self.known)
        if self.play(lambda mat: mat.table.enter(dice)):
            assert {die.box for die in dice} <= set(self.boxes())
            self.check_begun([record for key, record in self.known.items() if key not in known], state)

    def check_begun(self, records, state):
        assert all(record["held"] == state.holding for record in records)
        if records and state.declared and state.declared.status is Status.ARMED:
            assert records[0]["declaration_id"] == state.declared.id

    @rule()
    def lift_a_die(self):
        self.play(lambda mat: mat.lift(*sorted(mat.lying.values(), key=lambda die: die.box)[-1:]))

    @rule(choice=CHOICE, event=st.sampled_from([events.Declare, events.Declare, events.Change]))
    def declare(self, choice, event):
        declaration = declare(pick(self.game["declarations"], choice))
        self.play(lambda mat: mat.do(event(declaration)))

    @rule(event=st.sampled_from(CONTROLS))
    def control(self, event):
        self.play(lambda mat: mat.do(event))

    @precondition(lambda self: self.mat.state.holding or self.mat.state.paused)
    @rule()
    def reveal_and_resume(self):
        self.play(lambda mat: mat.reveal().do(events.Pause(False)))
        assert not (self.mat.state.holding or self.mat.state.paused)

    @precondition(lambda self: self.known)
    @rule(then_restore=st.booleans())
    def undo(self, then_restore):
        before, standing = view(self.mat), self.mat.rolls
        if self.play(Mat.undo):
            assert [it["id"] for it in self.mat.rolls] == [it["id"] for it in standing[:-1]]
            if then_restore:
                self.play(lambda mat: mat.restore(standing[-1]["roll"]))
                assert view(self.mat)["rolls"] == before["rolls"]
                assert view(self.mat)["declared"] == before["declared"]

    @precondition(lambda self: self.known)
    @rule(choice=CHOICE, action=st.sampled_from(["restore", "correct", "name", "split", "join"]))
    def change_a_roll(self, choice, action):
        number, boxes = self.number(choice), self.boxes()
        self.play(
            {
                "restore": lambda mat: mat.restore(number),
                "correct": lambda mat: mat.edit(number, pick(CORRECTIONS, choice // 3)),
                "name": lambda mat: mat.name(number, **pick(self.game["declarations"], choice // 3)),
                "split": lambda mat: mat.do(events.Split(mat.roll(number), (mat.roll(number).dice[0].id,))),
                "join": lambda mat: mat.do(events.Join(mat.roll(number), mat.roll(max(1, number - 1)))),
            }[action]
        )
        assert action == "correct" or self.boxes() == boxes

    @rule()
    def restart(self):
        before = view(self.mat)
        self.mat.restart()
        self.twin.lose_sight()
        assert view(self.mat) == before
        assert len(self.mat.announced) == self.checked

    def boxes(self):
        rolls = (record for record in self.known.values() if not record["joined_to"])
        return Counter(tuple(die["box"]) for record in rolls for die in record["dice"])

    @invariant()
    def no_die_is_in_two_rolls(self):
        assert set(self.boxes().values()) <= {1}

    @invariant()
    def one_declaration_gives_one_roll(self):
        rolls = Counter(it["declaration_id"] for it in self.known.values() if it["declaration_id"])
        assert set(rolls.values()) <= {1}
        declared, in_play = self.mat.state.declared, self.mat.state.in_play
        if declared and declared.status is Status.ARMED:
            assert declared.id not in rolls
            assert in_play is None
        elif declared:
            assert (in_play.declaration_id, in_play.decided) == (declared.id, False)

    @invariant()
    def nothing_held_gets_out_and_nothing_stays_held(self):
        state = self.mat.state
        assert state.holding or not any(it["held"] and not it["undone"] for it in self.known.values())
        if state.turn_order:
            source = self.known[state.turn_order.roll]
            assert not (source["held"] or source["undone"])

    @invariant()
    def only_the_roll_in_play_asks_for_anything(self):
        in_play = self.mat.state.in_play
        for record in self.known.values():
            if not record["undone"] and not (in_play and in_play.id == record["id"]):
                assert not any(die["rethrow_by"] == "person" for die in record["dice"])
                assert not (record["state"] == "waiting" and record["certain"])

    @invariant()
    def a_restart_changes_nothing(self):
        assert view(self.mat) == view(self.twin)


def view(mat):
    """What people can see of a table, without its random ids."""
    state, turns = mat.state, mat.state.turn_order
    rolls = {record["roll"]: record for record in mat.announced}
    fields = ("headline", "summary", "declaration", "who", "undone", "held", "notes")
    return {
        "rolls": {number: [record[field] for field in fields] for number, record in rolls.items()},
        "declared": state.declared and (state.declared.declaration, state.declared.status),
        "repeatable": state.last_declared and state.last_declared.declaration,
        "in_play": state.in_play and (state.in_play.number, [die.rethrow for die in state.in_play.dice]),
        "turns": turns and (turns.places, turns.turn, turns.round),
        "flags": (state.paused, state.holding, state.rolls_begun),
    }


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=60, stateful_step_count=40)
