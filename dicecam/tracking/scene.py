"""Steps 1 and 2 over time: what each place shows now, and when it last moved or was covered."""

import math

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.register import Registrar, is_widespread
from dicecam.tracking.segment import Mat, Segments
from dicecam.tracking.shots import Mask, Shot, blobs, grow, outline_of

MOMENT_S = 0.4
"""Events that are closer than this belong together."""
_FURNITURE_AFTER_S = 2.5
"""What lies motionless for this long is a tray, a book or a resting arm, and joins the mat."""
_LOST_AFTER_S = 0.7
"""Landmarks that are not found again by then are given up."""
_HAND_AT_THE_EDGE = 2.0
"""The least area of a hand, in dice."""
_PALM = 0.04
"""The least share of the picture that a hand takes up, if its arm cannot be seen."""
_OUTLINED, _OUTLINED_ACROSS = 0.05, 0.75
"""The least share of a hand's rim that shows as a new outline. What reaches across the picture needs more,
since it is as often a tray that has moved."""
_FAINT = 0.05
"""A change of brightness."""
_GRAIN = 2
"""In levels."""
_SWING = 0.14
"""In shorter sides of the picture a second. A tremble never goes so far one way."""


class Scene:
    def __init__(self, first: Shot) -> None:
        self.shot = self.previous = first
        self.registrar, self.mat = Registrar(first), Mat(first)
        self.die_width: float = 0.08 * min(first.width, first.height)
        """In pixels. A guess until dice have been read."""
        self.camera_step: Array | None = None
        """How the camera moved since the shot before, as a 2x3 matrix on pixels of the picture."""
        self.motion = self.things = self.hands = self.hands_before = self.detail = first.mask()
        self.is_hand_leaving = False
        self.ghosts = first.mask()
        """What the network takes for a hand, and is none."""
        self.unregistered_since = math.inf
        self.carried_at = -math.inf
        """When the camera last swung, or lost its place."""
        self.unknown = ~first.mask()
        """What has joined the mat without being searched. Dice there have no before."""
        self.unsearched = first.mask()
        """Where something has moved since dice were last sought."""
        self.moved_at = np.full(first.cells, -math.inf)
        self.uncovered_at = np.full(first.cells, first.time_s)
        """When each place was last seen with no hand over it."""
        self.covered_at = np.full(first.cells, -math.inf)
        self._moving_since = self.moved_at.copy()
        self._learned_at, self._grey = first.time_s, first.thumbnail[::2, ::2, 1]
        self._started_s = first.time_s
        self._drift: Array = np.zeros(2)

    @property
    def now(self) -> float:
        return self.shot.time_s

    @property
    def step_s(self) -> float:
        return self.shot.time_s - self.previous.time_s

    @property
    def die_cells(self) -> float:
        return self.die_width * self.shot.scale

    @property
    def is_registered(self) -> bool:
        return self.unregistered_since > self.now

    def advance(self, shot: Shot, dice: list[Box], likely: list[Box], is_busy: bool) -> bool:
        """False if there is nothing to examine. `dice` lay apart from hands, `likely` ones anywhere."""
        registration = self.registrar.register(shot, self.hands)
        self.previous, self.shot, self.motion = self.shot, shot, registration.motion
        self._follow_camera(registration.step)
        is_due = self.now - self._learned_at > _FURNITURE_AFTER_S or not self.is_registered
        if not (is_busy or is_due or self.motion.any() or registration.step is not None):
            self.uncovered_at[~self.hands] = self.now
            return False
        near = grow(self.motion, 1)
        self._moving_since[near & (self.moved_at < self.now - MOMENT_S)] = self.now
        self.moved_at[near] = self.now
        self.unsearched |= near
        covered = np.count_nonzero(self.hands | self.things)
        self._take(self.mat.segment(shot), dice, likely)
        uncovered = covered - np.count_nonzero(self.hands | self.things)
        self.is_hand_leaving = bool(self.hands.any() and uncovered > self.die_cells**2 / 2)
        is_lost = is_widespread(registration.lost & ~grow(self.hands | self.things | shot.mask(dice), 2))
        self.unregistered_since = min(self.unregistered_since, self.now) if is_lost else math.inf
        if self.now - self.unregistered_since > _LOST_AFTER_S:
            self._look_afresh(shot, likely)
            self._take(self.mat.segment(shot), dice, likely)
        self.uncovered_at[~self.hands] = self.covered_at[self.hands] = self.now
        return True

    def is_unchanged(self, box: Box) -> bool:
        """Since the shot before, but for grain."""
        now, before = (it.thumbnail[self.shot.region(box, 0, 2)] for it in (self.shot, self.previous))
        return bool(cv2.norm(now, before, cv2.NORM_L1) < _GRAIN * now.size)

    def restless(self, before_s: float) -> Mask:
        """What has always moved, or had for long by this time, such as a flame or a screen."""
        since_s = max(before_s - 2 * _FURNITURE_AFTER_S, self._started_s + MOMENT_S * 0.75)
        return grow((self._moving_since < since_s) & (self.moved_at > self.now - MOMENT_S), 2)

    def learn(self, spared: Mask, dice: Mask) -> Mask:
        """Now and then, renews the mat where it is explained. Gives the furniture that has joined it."""
        furniture = self.shot.mask()
        if self.now - self._learned_at < MOMENT_S or not self.is_registered:
            return furniture
        self._learned_at, foreign = self.now, (self.hands | self.things) & ~spared
        is_calm = self.moved_at < self.now - 2 * MOMENT_S
        if foreign.any():
            labels, stats = blobs(grow(foreign, 1))
            may_be_hand = _sides_reached(labels, len(stats)) > 0
            lately = self.now - np.where(may_be_hand, _FURNITURE_AFTER_S, 2 * MOMENT_S)
            # The middle of a smooth hand shows no motion, but it has only just come there.
            stirred_at = np.where(self.hands, np.maximum(self.moved_at, self.uncovered_at), self.moved_at)
            stirring = np.bincount(labels[stirred_at > lately[labels]], minlength=len(stats))
            furniture = grow((stirring < stats[:, 4] / 10)[labels] & (labels > 0), 2) & ~spared
            furniture &= may_be_hand[labels] | ~dice  # Dice on a tray that was just put down are thrown.
            # At a lively table, even the mark of an arm that has left is never calm all over.
            furniture |= (
                self.hands & ~spared & (self.uncovered_at < self.now - 2 * _FURNITURE_AFTER_S) & is_calm
            )
            self.unknown |= furniture
            if (furniture & self.hands).any():
                self.mat.remember()
        new_outlines = self.detail & (self.unsearched | (self.moved_at > self.now - _FURNITURE_AFTER_S))
        bare = (
            ~grow(self.hands | self.things | new_outlines, 3)
            & (self.moved_at < self.now - MOMENT_S / 2)
            & ~spared
        )
        self.mat.learn(self.shot, (bare & self._is_as_it_was()) | furniture)
        self.registrar.take_key(
            self.shot, (~(self.motion | self.detail) | grow(spared, 3)) & ~self.hands, grow(spared, 3)
        )
        return furniture

    def _is_as_it_was(self) -> Mask:
        """Where nothing has changed since the mat was last renewed. A blurred die shows no motion."""
        now = cv2.resize(self.shot.thumbnail, self.shot.cells[::-1], interpolation=cv2.INTER_AREA)[..., 1]
        change, self._grey = np.log((now + 30.0) / (self._grey + 30.0)), now
        return ~grow(np.abs(change - cv2.blur(change, (15, 15))) > _FAINT, 2)

    def _look_afresh(self, shot: Shot, likely: list[Box]) -> None:
        """If only the focus or the light has changed, the old mat still says what is new."""
        if self.mat.is_roughly(shot):
            self.mat.remember()
            self.mat.learn(
                shot, ~(shot.mask(box for box in likely if not self.mat.has(shot, box)) | self.things)
            )
        else:
            self.mat, self.carried_at = Mat(shot), self.now
        self.registrar.take_key(shot, ~shot.mask())
        self.unknown, self.unregistered_since = ~shot.mask(), math.inf

    def _take(self, segments: Segments, dice: list[Box], likely: list[Box]) -> None:
        """The network does not know how large this table's dice are, which tells fingers from dice."""
        self.hands_before, self.detail = self.hands, segments.detail
        self.things, self.hands, self.ghosts = segments.things, segments.hands, self.shot.mask()
        explained = self.shot.mask(dice, 0.15)
        rest = (self.things & ~explained) | self.hands
        if not rest.any():
            return
        (labels, stats), boxed = blobs(rest), self.shot.mask(likely, 0.2)
        cells, sides = stats[:, 4], _sides_reached(labels, len(stats))
        has_arm = sides > 0
        of_hands, of_hands_before, of_dice, stirring = (
            np.bincount(labels[it], minlength=len(stats))
            for it in (
                self.hands,
                self.hands_before & ~boxed,
                boxed,
                ~boxed & (self.moved_at > self.now - MOMENT_S),
            )
        )
        is_large = cells > _HAND_AT_THE_EDGE * self.die_cells**2
        is_handlike = of_hands > cells / 3
        is_die = (of_dice > 0.7 * cells) & ~(has_arm & (stirring > 0))
        is_hand = (
            np.where(
                has_arm,
                (is_large & (stirring + of_hands_before > 0)) | is_handlike,
                is_large & is_handlike & (cells > _PALM * rest.size),
            )
            & ~is_die
        )
        is_ghost = is_hand & (stirring < cells / 10)
        if is_ghost[1:].any():
            # A hand has an outline and a colour. A blur, a light or the place that an arm has left lacks one.
            rim, bare = outline_of(rest) & ~boxed, self.mat.looks_bare_in(self.shot) & ~boxed
            rims, outlined, untinted = (
                np.bincount(labels[it], minlength=len(stats))
                for it in (rim, rim & grow(self.detail, 1), bare)
            )
            is_formless = outlined <= rims * np.where(sides > 2, _OUTLINED_ACROSS, _OUTLINED)
            is_ghost &= (is_formless & (stirring < cells / 50)) | (untinted > (cells - of_dice) / 2)
        self.hands = rest & is_hand[labels]
        self.things = (self.things | rest) & ~self.hands
        self.ghosts = self.hands & is_ghost[labels]
        self.hands = self.hands & ~self.ghosts

    def _follow_camera(self, step: Array | None) -> None:
        self._drift = self._drift * math.exp((self.previous.time_s - self.now) / MOMENT_S)
        self.camera_step = None if step is None else step[:2] / (1, 1, 2 * self.shot.scale)
        if step is not None and self.camera_step is not None:
            self.unknown |= self.mat.move(step, self.shot)
            centre = np.array([self.shot.width, self.shot.height]) / 2
            self.drift(self.camera_step @ (*centre, 1) - centre)

    def drift(self, pixels: Array) -> None:
        self._drift = self._drift + pixels
        if cv2.norm(pixels) > 1 and cv2.norm(self._drift) > _SWING * MOMENT_S * min(
            self.shot.width, self.shot.height
        ):
            self.carried_at = self.now


def _sides_reached(labels: Array, count: int) -> Array:
    """How many of the picture's sides each patch touches."""
    sides = labels[0], labels[-1], labels[:, 0], labels[:, -1]
    return np.asarray(np.sum([np.bincount(side, minlength=count) > 0 for side in sides], axis=0))
