"""Reads resting dice from the shots that were kept of them, the right way round, and pools the looks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from dicecam.dice import Box, Doubt, Reading
from dicecam.picture import Picture
from dicecam.tracking.account import MOMENT_S, PATIENCE_S, REST_S
from dicecam.tracking.appearance import Appearance
from dicecam.tracking.conditions import BLURRED, Conditions, blur
from dicecam.tracking.followed import Followed
from dicecam.tracking.mirror import MirrorCheck
from dicecam.tracking.shots import Shot, centre_of, distance, is_part_of, rounded, width_of
from dicecam.tracking.view import View
from dicecam.vision.reader import Reader, SeenDie

_NEEDS_NO_SECOND_LOOK = 0.995
_LOOKS_POOLED = 6
_SAME_BOX = 0.3
"""In die widths."""
_LONGEST_BETWEEN_LOOKS_S = 8.0
_IsInMat = Callable[[Shot, Box], bool]


class Examiner:
    def __init__(self, reader: Reader, view: View, conditions: Conditions) -> None:
        self.reader = reader
        self.view = view
        self._conditions = conditions
        self._mirror = MirrorCheck()

    def read(
        self,
        due: Sequence[Followed],
        now: Shot,
        unsearched: list[Box],
        is_in_mat: _IsInMat,
        known: Sequence[Followed],
    ) -> list[Box]:
        """Sets the readings of those that are due. Gives all that may be a die where it looked at `now`."""
        view, found = self.view, list[Box]()
        # Until the camera's tilt is known, only other dice show that one is cocked.
        company = [it.box for it in known if it.is_in_place and it.is_die] if due else []
        company = [] if company and self.reader.memory.tilt.is_settled else company
        try:
            for things in (due, [it for it in due if not it.looks]):  # A first look is checked at once.
                groups: dict[Shot, list[Followed]] = {now: []} if unsearched else {}
                for thing in (it for it in things if it.stills and not _is_beyond_doubt(it)):
                    groups.setdefault(thing.stills[-1][0], []).append(thing)
                for shot, shown in groups.items():
                    also = [*(unsearched if shot is now else ()), *(company if shown else ())]
                    boxes = self._look(shot, shown, also, is_in_mat)
                    found += boxes if shot is now else []
                unsearched = []
        finally:
            for thing in due:
                _plan_look(thing, now.time_s)
        for thing in (it for it in known if self.view != view and it.may_be_die and it not in due):
            thing.looks, thing.next_look_at = [], -math.inf
        return found

    def learn(self, thrown: Sequence[Followed], now: Shot) -> Shot:
        """Gives the shot that shows most of them."""
        shots = [it.shown_in for it in thrown if it.shown_in]
        shot = max(shots, key=shots.count, default=now)
        seen = [self.reader.pool(thing.looks) for thing in thrown if thing.looks and thing.was_clear]
        self._conditions.note_widths([width_of(it.box) for it in thrown if not it.looks])
        if seen:
            self.reader.learn(self._upright(shot), seen)
            self._conditions.note_dice([die for die in seen if die.reading.doubt is not Doubt.MAYBE_NO_DIE])
        return shot

    def in_full_picture(self, shot: Shot, box: Box) -> Box:
        left, top, right, bottom = self._upright_box(shot, box)
        x, y = self.view.window(shot.frame.picture)[:2]
        return max(left, 0) + x, max(top, 0) + y, min(right, shot.width) + x, min(bottom, shot.height) + y

    def _look(
        self, shot: Shot, things: Sequence[Followed], also: list[Box], is_in_mat: _IsInMat
    ) -> list[Box]:
        boxes, upright = {it: it.stills.pop()[1] for it in things}, partial(self._upright_box, shot)
        # The finder's aim varies with the region, so that each look is a new one even in a frozen picture.
        region = upright(
            shot.around([*boxes.values(), *also], 3 + 3 * sum(len(it.looks) for it in things[:1]))
        )
        solid = (box for it, box in boxes.items() if it.is_solid and shot.clearance(box) > -0.5)
        spots = [upright(shot.around([box], width_of(box) / 16)) for box in solid]
        seen = self.reader.look(
            self._upright(shot), region, lambda box: not is_in_mat(shot, upright(box)), spots
        )
        if any(it.was_clear and not it.looks for it in things):
            seen = self._right_way_round(shot, region, seen)
        found = {upright(rounded(die.detection.box)): die for die in seen}
        for thing, box in boxes.items():
            is_first = not thing.looks
            near = (
                it for it in found if (is_part_of(box, it) if is_first else distance(box, it) < _SAME_BOX)
            )
            thing.shown_in = shot if is_first else thing.shown_in
            if nearest := min(near, key=partial(distance, box), default=None):
                self._pool(thing, found[nearest])
                if is_first:  # The reader's box is the better one.
                    moved, thing.appearance = (
                        thing.appearance.centre - centre_of(box),
                        Appearance(shot, nearest),
                    )
                    thing.move_to(centre_of(nearest) + moved)
        return list(found)

    def _pool(self, thing: Followed, die: SeenDie) -> None:
        thing.looks, thing.tint = [*thing.looks[1 - _LOOKS_POOLED :], die], die.detection.tint
        (thing.reading,) = self.reader.readings([self.reader.pool(thing.looks)])
        if thing.reading.sure and not _is_taught(die, thing.reading) and self._mirror.casts_doubt_on(die):
            thing.reading = replace(thing.reading, doubt=Doubt.VALUE)

    def _right_way_round(self, shot: Shot, region: Box, seen: list[SeenDie]) -> list[SeenDie]:
        readings = self.reader.readings(seen)
        plain = [die for die, reading in zip(seen, readings, strict=True) if not _is_taught(die, reading)]
        if not self._mirror.wants(plain):
            return seen
        flipped = self.reader.look(cv2.flip(self._upright(shot), 1), _flipped(region, shot.width))
        if self._mirror.finds_mirrored(plain, flipped, shot.width):
            self.view = self.view.turned_round()
            self.reader.memory.forget()
            self._conditions.note_turned_round()
            return flipped
        return seen

    def _upright(self, shot: Shot) -> Picture:
        return np.ascontiguousarray(self.view.unmirror(shot.picture))

    def _upright_box(self, shot: Shot, box: Box) -> Box:
        return _flipped(box, shot.width) if self.view.mirror else box


def _plan_look(thing: Followed, now: float) -> None:
    """An unsure die gets more looks for as long as it lies there, ever further apart."""
    thing.stills.clear()
    if thing.reading.sure or not (thing.may_be_die or thing.is_solid):
        thing.is_read, thing.next_look_at = True, math.inf
        return
    # A question is put off for a moment, and for longer while the lens is hunting for focus.
    is_blurred = bool(thing.looks) and blur(thing.looks[-1]) > BLURRED
    asked_at = thing.since_s + (PATIENCE_S / 2 if is_blurred else MOMENT_S) - REST_S / 2
    thing.is_read |= now >= asked_at
    wait_s = min((now - thing.since_s) / 2, _LONGEST_BETWEEN_LOOKS_S)
    thing.next_look_at = now + wait_s if thing.is_read else min(now + wait_s, asked_at)


def _flipped(box: Box, width: int) -> Box:
    return width - box[2], box[1], width - box[0], box[3]


def _is_taught(die: SeenDie, reading: Reading) -> bool:
    """Symbols, logos and ornate faces are noise to the general reader, whichever way round they are."""
    is_plain = die.reading.sure and die.reading.face == reading.face
    return reading.has_symbols or (reading.sure and reading.name is not None and not is_plain)


def _is_beyond_doubt(thing: Followed) -> bool:
    is_clear = thing.reading.confidence > _NEEDS_NO_SECOND_LOOK or len(thing.looks) > 1
    return bool(thing.looks) and thing.reading.sure and is_clear
