"""One die, followed by its appearance from the moment it is found until it leaves the mat."""

import itertools
import math
from collections import deque
from collections.abc import Sequence
from enum import Enum, auto

import cv2
import numpy as np

from dicecam.dice import Box, Doubt, Reading
from dicecam.picture import Array
from dicecam.tracking.shots import Mask, Shot, centre_of, rounded, width_of
from dicecam.vision.reader import SeenDie

REST_S = 0.12
"""How long a die must lie still. Players pick dice up half a second after they stop."""
SLIDING_REST_S = 0.19
"""How long it must keep from turning if it slides, as under a shaking camera or on a moving surface."""
UNCLEAR_REST_S = 0.25
"""How long it must show one face if grain or changing light hides whether it still turns."""
BESIDE, TOUCHED, HELD = 0.03, 0.12, 0.4
"""Shares of a die's surroundings that a hand takes up."""
_LIFTED_AFTER_S = 0.3
_CELLS = 24
"""Across a die. Few enough to hide grain and a little blur."""
_FACE_CELLS, _SEARCH_CELLS = 18, 38
_IDENTICAL, _ALIKE, _GRAINY, _BANDED, _LEEWAY = 0.975, 0.86, 0.65, 0.4, 0.07
_FADED = 0.25
"""Of its contrast. Likeness ignores contrast, so the bare mat's shading could pass for what has left."""
_STILL, _CREEPING = 0.025, 0.006
"""Shifts, in die widths."""
_SLOWING_S = 0.45
_STILLS_KEPT = 3
_numbers = itertools.count(1)


class Phase(Enum):
    ROLLING = auto()
    """Found, and not yet at rest. It may be in a hand."""
    LANDED = auto()
    """At rest, while the rest of its throw is awaited."""
    KNOWN = auto()
    """The table has been told of it."""
    GONE = auto()
    """Out of sight, and remembered in case a hand puts it back or takes away what covers it."""


class Track:
    def __init__(self, shot: Shot, box: Box, earlier: Sequence[Shot] = ()) -> None:
        """`earlier` shots, oldest first, may show that the die had already stopped."""
        self.number = self.new_number()
        self.phase = Phase.ROLLING
        self.box = box
        self.in_place = True
        """Whether the last shot showed it, with the same face, at or close to where it was."""
        self.found_at = self.seen_at = self.landed_at = shot.time_s
        self.same_since = self.unturned_since = self.still_since = shot.time_s
        """Since when it has shown this face, has not turned at all, and has not shifted."""
        self.hand = 0.0
        """The share of its surroundings that a hand takes up."""
        self.handled = False
        self.on_palm = False
        """It was found with a hand all round it, and a hand has been near ever since."""
        self.seen_clear = False
        """It has lain with no hand touching it."""
        self.left_alone = False
        """It has come to rest with no hand anywhere near."""
        self.knocked = False
        """It left its place in the open, while dice rolled."""
        self.vacated = False
        """Its place has been seen bare since it was last there."""
        self.has_left = False
        """So it has with nothing near, which leaves no doubt."""
        self.covered_s = self.unseen_s = self.tumbled_s = 0.0
        """For how long since then a hand was over its place, no die was in sight, and dice rolled free."""
        self.was_there = False
        self.placed = False
        self.rolled = False
        """It came tumbling across the mat, as little but a die does."""
        self.dismissed_at = -math.inf
        """When it was told as something that may be no die, with no others, and so made no roll."""
        self.stray = False
        """It has a die's size and outline, but the finder saw no die."""
        self.stills: deque[tuple[Shot, Box]] = deque(maxlen=_STILLS_KEPT)
        """Shots of it at rest that have not been read."""
        self.looks: list[SeenDie] = []
        self.reading = Reading("d6", None, box=box, confidence=0, doubt=Doubt.MAYBE_NO_DIE)
        self.next_look_at = 0.0
        self._centre = self._rest_centre = self._first_centre = centre_of(box)
        self._size = np.subtract(box[2:], box[:2])
        self._face = self._last_face = self._cells(shot, _FACE_CELLS)
        self._step_s = shot.time_s - earlier[-1].time_s if earlier else 0
        self._least_likeness = _ALIKE
        self._shifts = (0.0, 0.0)
        for before in reversed(earlier):
            likeness, shift = self._match(before)
            if likeness < _ALIKE:
                break
            self.same_since = before.time_s
            if np.hypot(*shift) > _STILL * width_of(box):
                break
            self.still_since = before.time_s
            if likeness >= _IDENTICAL:
                self.unturned_since = before.time_s
            self.stills.appendleft((before, box))

    @staticmethod
    def new_number() -> int:
        return next(_numbers)

    @property
    def is_die(self) -> bool:
        """What the finder takes for a die and the reader rejects is followed too, to examine it only once."""
        return self.reading.confidence > 0

    @property
    def is_surely_a_die(self) -> bool:
        return bool(self.looks) and self.reading.doubt is not Doubt.MAYBE_NO_DIE

    @property
    def may_be_die(self) -> bool:
        return self.is_die or self.phase is not Phase.KNOWN

    @property
    def may_be_held(self) -> bool:
        return self.on_palm or not self.seen_clear

    @property
    def lifted(self) -> bool:
        if self.phase is Phase.GONE:
            return True
        # With no hand seen, a die that is only out of focus must not pass for lifted.
        return self.unseen_s >= _LIFTED_AFTER_S * (1 if self.handled else 2 if self.vacated else 7)

    @property
    def slid(self) -> float:
        """How far it has come without turning, in die widths."""
        return float(np.hypot(*(self._centre - self._first_centre))) / width_of(self.box)

    @property
    def is_stopping(self) -> bool:
        """It has not moved since the shot before, and no hand holds it."""
        return self.hand <= HELD and self.still_since < self.seen_at

    def is_posed_like(self, other: "Track") -> bool:
        """Whether it shows the same face, turned the same way, as it does when only the camera moves."""
        scores = cv2.matchTemplate(other._face, self._face[2:-2, 2:-2], cv2.TM_CCOEFF_NORMED)
        return bool(scores.max() > _ALIKE - _LEEWAY)

    def land(self, shot: Shot) -> None:
        """It may still have been rocking when it was found, so its looks are taken afresh."""
        self.phase, self.landed_at = Phase.LANDED, shot.time_s
        if self.hand <= TOUCHED:
            self._face = self._cells(shot, _FACE_CELLS)

    def stop_looking(self) -> None:
        """Its doubt is one that no further look can settle."""
        self.next_look_at = math.inf

    def has_stopped(self, now: float) -> bool:
        if self.hand > HELD or (self.hand > TOUCHED and now - self.still_since < REST_S):
            return False
        if _CREEPING < self._shifts[1] < 0.8 * self._shifts[0] and now - self.same_since < _SLOWING_S:
            return False
        # With very few frames a second there may be no third look before the hand comes.
        unclear_rest_s = SLIDING_REST_S if self._step_s > REST_S else UNCLEAR_REST_S
        return (
            now - max(self.unturned_since, self.still_since) >= REST_S
            or now - self.unturned_since >= SLIDING_REST_S
            or now - self.same_since >= unclear_rest_s
        )

    def follow(self, shot: Shot, camera_step: Array | None, motion: Mask) -> None:
        if camera_step is not None:
            self._centre, self._rest_centre, self._first_centre = (
                camera_step @ (*point, 1) for point in (self._centre, self._rest_centre, self._first_centre)
            )
        likeness, shift = self._match(shot) if self.phase is not Phase.GONE else (0, np.zeros(2))
        # Grain or flicker spoils the likeness of a die that nothing has stirred.
        is_left_alone = self.in_place and not motion[shot.region(self.box)].any()
        self.in_place = likeness >= (_GRAINY if is_left_alone else self._least_likeness)
        if self.in_place:
            self._centre = self._centre + shift
            if self.phase is Phase.ROLLING:
                self._note_turning(shot)
                self._shifts = self._shifts[1], float(np.hypot(*shift)) / width_of(self.box)
            self.seen_at = shot.time_s
            self.vacated = self.has_left = self.knocked = False
            self.covered_s = self.unseen_s = self.tumbled_s = 0
            if np.hypot(*(self._centre - self._rest_centre)) > _STILL * width_of(self.box):
                self._rest_centre, self.still_since = self._centre, shot.time_s
            if self.phase is Phase.LANDED and not self.looks:
                # In a clean picture, a 4 that has become a 5 is still this much alike.
                self._least_likeness = max(_ALIKE - _LEEWAY, likeness - _LEEWAY)
        self.box = rounded([*(self._centre - self._size / 2), *(self._centre + self._size / 2)])

    def _note_turning(self, shot: Shot) -> None:
        face, self._step_s = self._cells(shot, _FACE_CELLS), shot.time_s - self.seen_at
        if cv2.matchTemplate(face, self._last_face, cv2.TM_CCOEFF_NORMED)[0, 0] < _IDENTICAL:
            self._last_face, self.unturned_since = face, shot.time_s

    def _match(self, shot: Shot) -> tuple[float, Array]:
        """How alike the best match near its place is, from -1 to 1, and how many pixels off it lies."""
        if (contrast := _contrast(self._face)) < 0.5:
            return 0, np.zeros(2)
        around = self._cells(shot, _SEARCH_CELLS)
        scores = cv2.matchTemplate(around, self._face, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        match = around[y : y + _FACE_CELLS, x : x + _FACE_CELLS]
        if _contrast(match) < _FADED * contrast:
            return 0, np.zeros(2)
        if _BANDED < best < _ALIKE:
            best = max(best, _likeness_in_bands(match, self._face))
        peak = np.array([x + _between(scores[y, x - 1 : x + 2]), y + _between(scores[y - 1 : y + 2, x])])
        return best, (peak - (_SEARCH_CELLS - _FACE_CELLS) / 2) * self._size.max() / _CELLS

    def _cells(self, shot: Shot, count: int) -> Array:
        """A grey square around its centre, at twice the resolution that is then smoothed away."""
        cell = self._size.max() / _CELLS / 2
        corner = self._centre - cell * (count - 0.5)
        matrix = np.array([[cell, 0, corner[0]], [0, cell, corner[1]]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(shot.picture, matrix, (2 * count,) * 2, None, flags, cv2.BORDER_REPLICATE)
        grey = cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY).astype(np.float32)
        return cv2.GaussianBlur(cv2.resize(grey, (count, count), interpolation=cv2.INTER_AREA), (3, 3), 0)


def _contrast(cells: Array) -> float:
    return float(cv2.meanStdDev(cells)[1][0, 0])


def _likeness_in_bands(first: Array, second: Array) -> float:
    """A flickering lamp rolls bands across the picture, which outweigh a die's faint marks."""
    one, other = (it - it.mean(axis=0) - it.mean(axis=1, keepdims=True) + it.mean() for it in (first, second))
    # Plain cosines would also find two blank patches alike.
    return float(2 * np.vdot(one, other) / (np.vdot(one, one) + np.vdot(other, other) + one.size))


def _between(scores: Array) -> float:
    """How far from the middle one of three scores their parabola peaks."""
    if len(scores) < 3:
        return 0
    left, middle, right = scores.tolist()
    return float((right - left) / (2 * max(2 * middle - left - right, 1e-6)))
