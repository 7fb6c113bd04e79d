"""Which roll a throw belongs to, on throws that are written out instead of filmed."""

import itertools
from contextlib import closing

import numpy as np
import pytest
from dicecam.table.table import Table

from dicecam.dice import Doubt, Reading
from dicecam.rules import declare
from dicecam.store.log import RollLog
from dicecam.tracking.tracker import Throw

UNSURE_BLACK = Reading("d12", 41, "black", doubt=Doubt.VALUE, plausible=(41, 14))
BLACK, RED = Reading("d12", 22, "black"), Reading("d12", 36, "red")


class Mat:
    """Tells a table what a tracker would."""

    def __init__(self, table):
        self._table, self._lying, self._tracks = table, {}, itertools.count(1)
        self.announced = []
        table.roll_listeners.append(self.announced.append)

    @property
    def latest(self):
        return self.announced[-1]["roll"], self.announced[-1]["headline"]

    def throw(self, *dice):
        thrown = {next(self._tracks): die for die in dice}
        self._lying = self._lying | thrown
        self._table.take(Throw(np.zeros((8, 8, 3), np.uint8), 0, (0, 0, 8, 8), thrown, [], self._lying))
        return self

    def lift(self, *dice):
        self._lying = {track: die for track, die in self._lying.items() if die not in dice}
        return self.throw()

    def clear(self):
        return self.lift(*self._lying.values())


@pytest.fixture
def mat():
    with closing(RollLog()) as log:
        yield lambda **fields: Mat(Table(declare(fields), log))


def test_sweeping_up_an_unanswered_question_ends_an_undeclared_roll(mat):
    swept = mat(rules="go-first").throw(UNSURE_BLACK).throw(RED).clear()
    assert swept.throw(BLACK).latest == (2, "waiting for red")


def test_a_declared_pool_that_came_in_turns_takes_its_rethrow_on_a_clear_mat(mat):
    swept = mat(kind="check", black=2, red=1).throw(UNSURE_BLACK, RED).clear().throw(BLACK).clear()
    assert swept.throw(BLACK).latest == (1, "FAILURE: red 36 beats black 22")


def test_a_player_who_swaps_dice_while_the_gms_still_lie_starts_a_new_roll(mat):
    players = Reading("d6", 3, "blue"), Reading("d8", 4, "blue")
    gms = Reading("d6", 2, "red"), Reading("d6", 3, "red")
    table = mat(rules="double-die", player_colour="blue").throw(*players).throw(*gms)
    table.lift(*players).throw(Reading("d10", 1, "blue"), Reading("d4", 2, "blue"))
    assert table.lift(*gms).throw(*gms).latest == (2, "FAILURE: 3 against 5")


@pytest.mark.parametrize("also_lifted", [1, 3])
def test_tidying_up_after_a_stray_die_leaves_the_verdict_as_it_was(mat, also_lifted):
    dice, stray = (Reading("d12", 41, "black"), BLACK, RED), Reading("d20", 3, "red")
    table = mat(rules="go-first").throw(*dice).throw(stray)
    assert table.lift(stray, *dice[:also_lifted]).latest == (1, "Player wins: black 41 beats red 36")


def test_the_verdict_stands_whichever_die_is_tidied_first(mat):
    winner, strays = Reading("d12", 41, "black"), (Reading("d20", 3, "red"), Reading("d6", 3, "red"))
    table = mat(rules="go-first").throw(winner, BLACK, RED).throw(strays[0]).throw(strays[1])
    assert table.lift(winner).lift(*strays).latest == (1, "Player wins: black 41 beats red 36")


def test_either_of_two_white_dice_can_be_taken_back(mat):
    first, second = Reading("d12", 47, "white"), Reading("d12", 2, "white")
    table = mat(rules="go-first").throw(BLACK, first, RED).throw(second)
    assert table.lift(first).latest == (1, "MISS: red 36 beats black 22")
