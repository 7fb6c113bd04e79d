"""A table with a mat on which throws are written out instead of filmed."""

import itertools
from dataclasses import replace

import numpy as np
from pydantic import TypeAdapter

from dicecam.dice import Doubt, Move, Reading
from dicecam.rules import declare
from dicecam.session.table import Table
from dicecam.store.database import IN_MEMORY
from dicecam.store.log import RollLog
from dicecam.table import corrections, events
from dicecam.table.players import Player, Players
from dicecam.table.trays import Tray
from dicecam.tracking.throw import Throw


def black(value):
    return Reading("d12", value, "black")


def red(value):
    return Reading("d12", value, "red")


def d(sides, value, colour="white"):
    return Reading(f"d{sides}", value, colour)


def maybe_moved(die):
    return replace(die, doubt=Doubt.MAYBE_MOVED, plausible=(die.value,))


class Mat:
    """Tells a table what a tracker would. Each change on the mat takes half a second."""

    def __init__(self, players=(), **standing):
        self.log = RollLog(IN_MEMORY)
        self.announced, self.lying, self._time_s = [], {}, 0
        self._tray, self._other_trays = Tray(), {}
        seated = tuple(Player(**it) for it in players)
        self._configuration = events.Configure(
            declare(standing), TypeAdapter(Players).validate_python(seated), declare({"kind": "initiative"})
        )
        self.restart()

    @classmethod
    def of(cls, table):
        """For a table that a session runs."""
        mat = cls()
        mat.table, mat.log = table, table.log
        table.subscribe(mat.announced.append)
        return mat

    def at(self, tray):
        """What follows happens in this tray."""
        self._other_trays[self._tray.id] = self.lying
        self._tray, self.lying = tray, self._other_trays.get(tray.id, {})
        return self

    def withdraw(self, die):
        tracks = frozenset(track for track, each in self.lying.items() if each == die)
        self.lying = {track: each for track, each in self.lying.items() if track not in tracks}
        return self._tell({}, [], withdrawn=tracks)

    def restart(self):
        """With no warning to the old table, as after kill -9. Its clock and its tracks start again."""
        self.table = Table(self._configuration.standing, self.log, lasts=True)
        self.table.subscribe(self.announced.append)
        self.table.apply(self._configuration)
        return self._see_afresh()

    def lose_sight(self):
        self.table.apply(events.LostSight())
        return self._see_afresh()

    @property
    def state(self):
        return self.table.state

    @property
    def last(self):
        return self.announced[-1]

    @property
    def latest(self):
        return self.last["roll"], self.last["headline"]

    @property
    def rolls(self):
        """Those that stand, oldest first."""
        return [record for record in self.log.records() if not record["undone"]]

    def told(self, *fields):
        return [tuple(record[field] for field in ("roll", *fields)) for record in self.rolls]

    def throw(self, *dice, knocking=None):
        thrown = {next(self._tracks): die for die in dice}
        return self._tell(thrown, self._moves(knocking or {}, by_hand=False))

    def move_or_throw(self, die, value=None, beside=()):
        """It leaves a hand, and the camera cannot tell which it was. Other dice may be thrown `beside` it."""
        (track,) = (track for track, each in self.lying.items() if each == die)
        thrown = {track: maybe_moved(replace(die, value=value or die.value))}
        return self._tell(thrown | {next(self._tracks): each for each in beside}, [])

    def deny(self):
        roll, die = self._maybe_moved()
        self.table.leave_out(roll["id"], die["id"])
        return self

    def confirm(self):
        roll, die = self._maybe_moved()
        return self.edit(roll["roll"], corrections.correct_die, die["id"], die["value"])

    def turn_over(self, die, value, **how):
        (move,) = self._moves({die: replace(die, value=value)}, by_hand=True)
        return self._tell({}, [replace(move, **how)])

    def read_again(self, die, better):
        (move,) = self._moves({die: better}, by_hand=False)
        return self._tell({}, [], reread={move.track: better})

    def lift(self, *dice):
        self.lying = {track: die for track, die in self.lying.items() if die not in dice}
        return self.throw()

    def clear(self):
        return self.lift(*self.lying.values())

    def wait(self, seconds):
        self._time_s += seconds
        return self

    def type(self, dice="", **sides):
        self.table.type(sides or {"dice": dice})
        return self

    def declare(self, **fields):
        return self.do(events.Declare(declare(fields)))

    def name(self, number, **fields):
        return self.do(events.Name(self.roll(number), declare(fields)))

    def edit(self, number, correction, *arguments, **named):
        self.table.edit(self.roll(number).id, lambda roll: correction(roll, *arguments, **named))
        return self

    def undo(self):
        self.table.undo()
        return self

    def restore(self, number):
        return self.do(events.Restore(self.roll(number)))

    def reveal(self):
        self.table.reveal()
        return self

    def do(self, event):
        self.table.apply(event)
        return self

    def roll(self, number):
        return self.table.roll(next(it["id"] for it in self.log.records() if it["roll"] == number))

    def _maybe_moved(self):
        return next(
            (roll, die) for roll in self.rolls for die in roll["dice"] if die["doubt"] == "maybe-moved"
        )

    def _see_afresh(self):
        self._tracks, self._time_s = itertools.count(1), 0
        self.lying = {next(self._tracks): die for die in reversed(self.lying.values())}
        return self

    def _moves(self, changes, by_hand):
        return [
            Move(at, die, changes[die], by_hand, False) for at, die in self.lying.items() if die in changes
        ]

    def _tell(self, thrown, moved, **more):
        self._time_s += 0.5
        self.lying = self.lying | thrown | {move.track: move.after for move in moved} | more.get("reread", {})
        picture = np.full((32, 32, 3), 8 * (len(self.announced) % 12), np.uint8)
        self.table.take(
            Throw(picture, self._time_s, (0, 0, 8, 8), thrown, moved, self.lying, **more), self._tray
        )
        return self
