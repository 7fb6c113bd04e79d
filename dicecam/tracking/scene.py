"""Steps 1 and 2 over time: what each place shows now, when it last moved, and what joins the mat."""

import math

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.account import MOMENT_S, PATIENCE_S, REST_S, SOLID
from dicecam.tracking.register import Registrar, is_widespread
from dicecam.tracking.segment import Mat, Segments
from dicecam.tracking.shots import Mask, Shot, grow, parts_of

_SAME_LEVELS = 12
_SWING = 0.14
"""In shorter sides of the picture a second. A tremble never goes so far one way."""


class Scene:
    def __init__(self, first: Shot) -> None:
        self.shot = self.previous = first
        self.registrar, self.mat = Registrar(first), Mat(first)
        self.segments = Segments(first.mask(), first.mask(), {})
        self.motion = self.furniture = first.mask()
        self.camera_step: Array | None = None
        """How the camera moved since the shot before, as a 2x3 matrix on pixels of the picture."""
        self.unregistered_since = math.inf
        self._carried_at = -math.inf
        self.moved_at = np.full(first.cells, -math.inf)
        self.stirred_at = -math.inf
        """The latest of those."""
        self.unknown = ~first.mask()
        """What has joined the mat without being searched. Dice there have no before."""
        self._unsearched = first.mask()
        """Where something has moved since dice were last sought."""
        self._moving_since = self.moved_at.copy()
        self._bare_at = np.full(first.cells, first.time_s)
        self._started_s = self._learned_at = self._segmented_at = first.time_s
        self._drift: Array = np.zeros(2)

    @property
    def now(self) -> float:
        return self.shot.time_s

    @property
    def is_registered(self) -> bool:
        return self.unregistered_since > self.now

    @property
    def swung_at(self) -> float:
        """When the camera last swung, or could not be placed."""
        return self._carried_at if self.is_registered else self.now

    def is_stirred(self, box: Box) -> bool:
        """Since the shot before."""
        is_near = (
            self.stirred_at == self.now and (self.moved_at[self.shot.region(box, 0.1)] == self.now).any()
        )
        return self.camera_step is not None or bool(is_near)

    def advance(self, shot: Shot, dice: Mask) -> None:
        """The network is the main cost, so its last answer stands while nothing moves."""
        registration = self.registrar.register(shot, self.segments.hands)
        self.previous, self.shot, self.motion = self.shot, shot, registration.motion
        self._follow_camera(registration.step)
        if self.motion.any():
            near, self.stirred_at = grow(self.motion, 1), self.now
            self._moving_since[near & (self.moved_at < self.now - MOMENT_S)] = self.now
            self.moved_at[near] = self.now
            self._unsearched |= near
            if self.furniture.any():
                self.furniture = self.furniture & (
                    cv2.absdiff(shot.thumbnail, self.previous.thumbnail)[::2, ::2].max(axis=2) < _SAME_LEVELS
                )
        is_lively = (
            self.now - self.stirred_at < 2 * MOMENT_S or self.segments.hands.any() or not self.is_registered
        )
        is_due = self.now - self._segmented_at > (REST_S if is_lively else PATIENCE_S)
        if is_due or self.stirred_at == self.now or registration.step is not None:
            self.segments, self._segmented_at = self.mat.segment(shot), self.now
        covered = self.segments.hands | self.segments.things
        self._bare_at[~covered] = self.now
        is_lost = registration.lost.any() and is_widespread(
            registration.lost & ~grow(covered | dice | self.restless(), 2)
        )
        # If only the focus or the light has changed, the mat still says what is new.
        is_unregistered = is_lost and not self.mat.is_roughly(shot)
        self.unregistered_since = min(self.unregistered_since, self.now) if is_unregistered else math.inf
        if is_unregistered and (
            self.stirred_at < self.now - REST_S or self.now - self.unregistered_since > MOMENT_S
        ):
            solid = shot.mask(box for box, score in self.segments.spots.items() if score > SOLID)
            self.mat.learn(shot, ~grow(dice | solid, 2))
            self.segments, self.unknown = self.mat.segment(shot), ~shot.mask()
            self._carried_at, self.unregistered_since = self.now, math.inf
            self.registrar.take_key(shot, ~shot.mask())

    def restless(self) -> Mask:
        """What has always moved, or has for long, such as a flame or a screen."""
        since_s = max(self.now - 3 * PATIENCE_S, self._started_s + MOMENT_S)
        return np.asarray((self._moving_since < since_s) & (self.moved_at > self.now - MOMENT_S))

    def take_unsearched(self, explained: Mask) -> Mask:
        """Where a die may have come unnoticed. What still moves is left for later."""
        if not (self.is_registered and (self._unsearched.any() or self.unknown.any())):
            return self.shot.mask()
        hands, busy = self.segments.hands, self.moved_at > self.now - REST_S
        busy |= grow(hands, 3) & (hands & (self.moved_at > self.now - MOMENT_S)).any()
        changed = self._unsearched & ~busy & ~explained
        if changed.any():
            changed &= self.mat.new_outlines(self.shot) | self.segments.things
        wanted = (changed & (np.count_nonzero(changed) > 2)) | (self.unknown & ~busy)
        self._unsearched &= busy
        self.unknown &= busy
        return np.asarray(wanted)

    def learn(self, spared: Mask, unseen: Mask) -> None:
        """Now and then, renews the mat where it is explained. Only furniture explains `unseen` dice."""
        if self.now - self._learned_at < MOMENT_S or self._segmented_at < self.now or not self.is_registered:
            return
        self._learned_at, covered = self.now, self.segments.hands | self.segments.things
        furniture = self._take_furniture(covered & ~spared) & ~spared
        bare = ~(grow(covered, 3) | self._unsearched | spared | unseen)
        self.mat.learn(self.shot, bare | furniture)
        dice = grow(spared, 3)
        self.registrar.take_key(
            self.shot,
            (~(covered | (self.moved_at > self.now - 2 * MOMENT_S)) | dice) & ~self.segments.hands,
            dice,
        )

    def drift(self, pixels: Array) -> None:
        self._drift, side = self._drift + pixels, min(self.shot.width, self.shot.height)
        if cv2.norm(pixels) > 1 and cv2.norm(self._drift) > _SWING * MOMENT_S * side:
            self._carried_at = self.now

    def _take_furniture(self, covered: Mask) -> Mask:
        """What lies still for long is a tray, a book or a resting arm. With no outline, it is a shadow."""
        if not covered.any():
            return covered
        count, labels = parts_of(covered)

        def is_rare(mask: Mask, share: float) -> Mask:
            counts, sizes = (np.bincount(labels[it], minlength=count) for it in (mask & covered, covered))
            return np.asarray((counts < share * sizes)[labels])

        is_still = is_rare(np.maximum(self.moved_at, self._bare_at) > self.now - PATIENCE_S - MOMENT_S, 0.1)
        is_shadow = self.segments.hands & is_rare(self.moved_at > self.now - MOMENT_S / 2, 0.02)
        if is_shadow.any():
            is_shadow &= is_rare(self.mat.new_outlines(self.shot), 0.02)
        # A cover that is out of focus has no outline either.
        hides = is_shadow if self.mat.is_overlaid(self.shot, is_shadow & covered) else False
        self.furniture = self.furniture | (covered & ((is_still & ~is_shadow) | hides))
        taken = grow(is_still | is_shadow, 2)
        self.unknown |= taken
        return taken

    def _follow_camera(self, step: Array | None) -> None:
        self._drift = self._drift * math.exp((self.previous.time_s - self.now) / MOMENT_S)
        self.camera_step = None if step is None else step[:2] / (1, 1, 2 * self.shot.scale)
        if step is not None and self.camera_step is not None:
            self.unknown |= self.mat.move(step, self.shot)
            centre = np.array([self.shot.width, self.shot.height]) / 2
            self.drift(self.camera_step @ (*centre, 1) - centre)
