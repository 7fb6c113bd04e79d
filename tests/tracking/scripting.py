"""Writes the ledger's accounts by hand and plays them through the real teller, in milliseconds."""

import itertools
from dataclasses import replace

import numpy as np

from dicecam.dice import Reading
from dicecam.tracking.account import Account, State, Thing, Trail
from dicecam.tracking.telling import Teller

STEP_S, WIDTH, SCALE = 0.05, 50, 0.1
"""The picture is 800 by 450 pixels."""


def box_at(x, y):
    return x - WIDTH // 2, y - WIDTH // 2, x + WIDTH // 2, y + WIDTH // 2


def d6(value, colour="red"):
    return Reading("d6", value, colour)


class Script:
    def __init__(self):
        self._numbers, self._rng = itertools.count(1), np.random.default_rng(0)
        self._teller = Teller(self._numbers)
        self.now, self.things, self.throws, self._lost = 0.0, [], [], []
        self.hands, self.furniture = np.zeros((2, 45, 80), bool)
        self.stirred_at = self.swung_at = -9.0
        self.wait(0.2)

    @property
    def thrown(self):
        """For each throw, its dice's values, or their doubts where they have any."""
        return [
            [it.doubt or it.value for it in throw.thrown.values()] for throw in self.throws if throw.thrown
        ]

    @property
    def history(self):
        return self._teller._history

    @property
    def moved(self):
        return [move for throw in self.throws for move in throw.moved]

    def tick(self, moving=(), **fields):
        self.now = round(self.now + STEP_S, 3)
        for thing in self.things:
            thing.seen_at = self.now if thing.is_in_place else thing.seen_at
        trails = [replace(it, seen_at=self.now) for it in moving]
        self.stirred_at = self.now if trails else self.stirred_at
        self._lost = [it for it in self._lost if it.seen_at > self.now - 0.8]
        seen = self.things, trails + self._lost, self.hands.copy(), self.furniture.copy()
        account = Account(self.now, self.now, *seen, SCALE, self.stirred_at, self.swung_at, **fields)
        self.throws += filter(None, [self._teller.hear(account)])

    def wait(self, seconds, moving=()):
        for _ in range(round(seconds / STEP_S)):
            self.tick(moving)
        return self

    def trail(self, x, y=200, **fields):
        flying = Trail(box_at(x, y), self.now, self.now, 0.9, np.zeros(3), False, velocity=4, flown=3)
        return replace(flying, **fields)

    def lose(self, trail):
        self._lost.append(replace(trail, seen_at=self.now))

    def put(self, reading, trail, **fields):
        """It has come to rest at the end of this trail, and has been read."""
        face = self._rng.random((18, 18), np.float32)
        thing = Thing(next(self._numbers), trail.box, trail, self.now, self.now, face, False, State.RESTING)
        thing.was_clear, thing.is_read, thing.reading = True, True, replace(reading, box=trail.box)
        thing.tint = np.array([reading.colour == it for it in ("red", "blue", "green")], float)
        vars(thing).update(fields)
        self.things.append(thing)
        return thing

    def place(self, reading, x, **fields):
        return self.put(reading, self.trail(x, velocity=0, flown=0), **fields)

    def roll(self, *readings, x=300, flight_s=0.5):
        """They fly and stop in a row. Nothing has been told of them yet."""
        trails = [self.trail(x + 80 * index) for index in range(len(readings))]
        self.wait(flight_s, trails)
        return [self.put(*each) for each in zip(readings, trails, strict=True)]

    def throw(self, *readings, x=300):
        things = self.roll(*readings, x=x)
        self.wait(1)
        return things

    def cover(self, left, right):
        self.hands[:, round(left * SCALE) : round(right * SCALE)] = True
        self.stirred_at = self.now + STEP_S

    def uncover(self):
        self.hands[:], self.stirred_at = False, self.now + STEP_S

    def take(self, *things, by_hand=True):
        for thing in things:
            thing.state, thing.by_hand, thing.bare_at = State.GONE, by_hand, self.now
