"""A thing with the pictures that it is known by, which tell whether it has stayed and when it is at rest."""

import math
from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.account import MOMENT_S, SOLID, State, Thing
from dicecam.tracking.appearance import ALIKE, IDENTICAL, Appearance
from dicecam.tracking.shots import SAME_PLACE, Shot, are_one_thing, distance, is_part_of, width_of
from dicecam.vision.reader import SeenDie

_STILL, _ROLLING = 0.025, 0.12
"""Shifts between two shots, in die widths."""
_LEEWAY = 0.07


@dataclass(eq=False, kw_only=True)
class Followed(Thing):
    appearance: Appearance
    calm_s: float = 0.0
    """For how long it has been seen not to move. Unclear shots count half."""
    last_tint: Array = field(default_factory=lambda: np.zeros(3))
    """Its own, when nothing last stirred it."""
    cover: Array | None = None
    """The tint of what covers it. The mat then no longer says how its place looks when it is bare."""
    usual_likeness: float = 1.0
    checked_at: float = -math.inf
    stills: deque[tuple[Shot, Box]] = field(default_factory=lambda: deque(maxlen=2))
    """Shots of it at rest that have not been read."""
    looks: list[SeenDie] = field(default_factory=list)
    next_look_at: float = -math.inf
    shown_in: Shot | None = None
    """Where it was first read. That is kept only for as long as its throw may be untold."""

    @property
    def is_solid(self) -> bool:
        return self.trail.score > SOLID

    def move_to(self, centre: Array) -> None:
        self.appearance.move_to(centre)
        self.box = self.appearance.box

    def explains(self, box: Box) -> bool:
        return is_part_of(box, self.box) if self.is_die else are_one_thing(box, self.box)

    def is_double_of(self, other: "Followed") -> bool:
        """Two dice in a heap may lie as close as two boxes on one die, but the reader tells them apart."""
        if self.looks and other.looks and self.reading.face != other.reading.face:
            return distance(self.box, other.box) < SAME_PLACE / 2
        return other.explains(self.box)

    def follow(self, shot: Shot, least: float | None = None) -> bool:
        """Whether it is at least so alike, or else about as alike as usual. If so, it moves there."""
        likeness, shift = self.appearance.match(shot)
        # In a clean picture, a 4 that has become a 5 is still much alike.
        usual = max(min(self.usual_likeness - _LEEWAY, ALIKE if self.is_read else 1), ALIKE - 2 * _LEEWAY)
        if likeness < (usual if least is None else least):
            return False
        shift = shift if likeness >= ALIKE - 2 * _LEEWAY else np.zeros(2)
        self.move_to(self.appearance.centre + shift)
        slid, is_settling = self._in_widths(shift), self.state is State.SETTLING
        self.calm_s += _calm(likeness, slid) * (shot.time_s - self.seen_at)
        if is_settling and slid > _ROLLING and not self.is_touched:  # A blur hides that it turns.
            self.calm_s, self.since_s = 0, shot.time_s
            self.trail = replace(self.trail, flown=self.trail.flown + slid)
        elif slid > _STILL:
            self.trail = replace(self.trail, pushed=self.trail.pushed + slid)
        self.state = self.state if self.is_in_place else State.RESTING
        self.cover = None
        self.seen_at = self.checked_at = shot.time_s
        self.usual_likeness = min(self.usual_likeness, likeness)
        if likeness < usual:
            self.stills.clear()
        if not self.is_touched and (is_settling or (likeness > ALIKE and slid > _STILL)):
            self.face = self.appearance.renew(shot)
        return True

    def look_back(self, before: Shot, camera_step: Array | None) -> None:
        """The shot before may show that it had already stopped."""
        self.usual_likeness, shift = self.appearance.match(before, camera_step)
        if self.usual_likeness > ALIKE and self.since_s - before.time_s < MOMENT_S:
            self.calm_s = _calm(self.usual_likeness, self._in_widths(shift)) * (self.since_s - before.time_s)
            self.since_s = before.time_s
            if self.usual_likeness >= IDENTICAL:
                self.stills.append((before, self.box))

    def start_afresh(self, shot: Shot) -> None:
        """It is seen with no hand on it for the first time."""
        if self.trail.is_touched:
            self.stills.clear()
        self.was_clear, self.looks, self.next_look_at, self.is_read = True, [], -math.inf, False
        self.face = self.appearance.renew(shot)

    def _in_widths(self, shift: Array) -> float:
        return float(np.hypot(*shift)) / width_of(self.box)


def _calm(likeness: float, slid: float) -> float:
    """How much a shot counts towards rest. Grain, or a moving surface, hides whether a die still turns."""
    return 1 if likeness >= IDENTICAL and slid < _STILL else 0.5
