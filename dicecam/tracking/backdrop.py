"""What the table looks like with nothing new on it, and so what is on it now."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.camera_motion import alignment
from dicecam.tracking.shots import Detail, Mask, Shot, blobs, grow, middle, shrink, warped

_TINT_NOISE_LEVELS = 4
_SAME_COLOUR_LEVELS = 24
_TINT_ANGLE = 0.07
_SHADE, _DEEPEST_SHADOW = math.log(1.25), math.log(3)
_FAINT_TINT, _FAINT_SHADE, _TIMES_THE_USUAL = 0.35, 0.075, 4
_GHOST_CONTRAST = 1.3
_GRAIN_WINDOW, _LEAST_REGRAINING, _SHARE_OF_THE_GRAIN = 9, 1.5, 0.7
_REALIGNED = 0.4
_SPECK = np.ones((2, 2), np.uint8)
_SUM = np.ones((1, 3), np.float32)


class Changes(NamedTuple):
    foreign: Mask
    """A tint or an outline that neither the backdrop nor a shadow on it has."""
    shaded: Mask
    """Plainly lighter or darker."""
    dimmed: Mask
    """Even a little darker, as under a shadow."""
    faint: Mask
    """A little lighter, or of another tint or grain, as skin is on wood or leather, and as no shadow is."""


class Backdrop:
    def __init__(self, shot: Shot) -> None:
        self._keep(shot.thumbnail.astype(np.float32))
        self._learned = self._picture
        self._beneath = self._picture.copy()
        """What each place looked like before a book or a resting arm joined the backdrop there."""
        self._shifted = np.eye(3)
        """How the camera has moved since those two were learned."""

    def move(self, step: Array, shot: Shot) -> None:
        """Follows the camera. What comes into view was there all along."""
        self._shifted = np.vstack([step, (0, 0, 1)]) @ self._shifted
        everywhere = np.ones(self._picture.shape[:2], np.uint8)
        known = warped(everywhere, self._shifted[:2], cv2.INTER_NEAREST, cv2.BORDER_CONSTANT)
        moved = self._as_seen_now(self._learned)
        lighting = np.diag(_lighting(shot, moved))
        self._keep(cv2.copyTo(cv2.transform(moved, lighting), known, shot.thumbnail.astype(np.float32)))

    def realign(self, shot: Shot) -> None:
        """Puts right a motion of the camera that was missed or misjudged."""
        if (step := alignment(self._detail, shot.detail)) is None:
            return
        # Both ways, since the outline of a real hand stays new however the backdrop is moved.
        before, after = (shot.detail.differs_from(it) for it in (self._detail, self._detail.warped(step)))
        if np.count_nonzero(after) < _REALIGNED * np.count_nonzero(before):
            self.move(step, shot)

    def learn(self, shot: Shot, gradually: Mask, at_once: Mask) -> None:
        """Also takes back, at once, whatever shows again as it was before something was put over it."""
        lighting = np.diag(_lighting(shot, self._picture))
        picture, seen = cv2.transform(self._picture, lighting), shot.thumbnail.astype(np.float32)
        relighting = np.diag(_lighting(shot, self._as_seen_now(self._learned)))
        self._beneath = cv2.transform(self._as_seen_now(self._beneath), relighting)
        is_new = _differs(seen, picture)
        if is_new.any():
            is_back = is_new & ~grow(_differs(seen, self._beneath), 1)
            cv2.copyTo(picture, (is_new & at_once & ~is_back).view(np.uint8), self._beneath)
            at_once = at_once | is_back
        cv2.accumulateWeighted(seen, picture, 0.4, gradually.view(np.uint8))
        self._keep(cv2.copyTo(seen, at_once.view(np.uint8), picture))
        self._learned, self._shifted = self._picture, np.eye(3)

    def compare(self, shot: Shot) -> Changes:
        lighting = _lighting(shot, self._picture)
        seen = cv2.transform(_halved(shot.thumbnail).astype(np.float32), np.diag(1 / lighting))
        length = cv2.sqrt(cv2.transform(seen * seen, _SUM))
        tint = _tint(length, cv2.transform(seen * self._coarse, _SUM) / self._lengths)
        brightness = _brightness(length, self._lengths)
        tinted = _is_unlike(tint, brightness)
        if tinted.any():
            # Where something stood while the backdrop was learned, the mat's usual colour is no news.
            usual = float(np.linalg.norm(self._usual)) + 1e-3
            along_usual = cv2.transform(seen, self._usual[None] / usual)
            tinted &= _is_unlike(_tint(length, along_usual), _brightness(length, usual))
            solid = cv2.erode(tinted.view(np.uint8), _SPECK, anchor=(0, 0))
            tinted = cv2.dilate(solid, _SPECK, anchor=(1, 1)).view(bool)
        shaded = (np.abs(brightness) > _SHADE) | (lighting.max() < math.exp(-_DEEPEST_SHADOW))
        size = shot.thumbnail.shape[1::-1]
        tinted, shaded, dimmed, faint = (
            cv2.resize(mask.view(np.uint8), size, interpolation=cv2.INTER_NEAREST).view(bool)
            for mask in (tinted, shaded, *_slight_changes(tint, brightness))
        )
        foreign = tinted | shot.detail.new_since(self._detail)
        if foreign.any():
            faint = faint | _regrained(shot.detail, self._detail)
        return Changes(foreign, shaded, dimmed, faint)

    def ghosts(self, shot: Shot, foreign: Mask) -> Mask:
        """The foreign patches whose outline is in the backdrop and not in the shot: something has left."""
        labels, stats = blobs(grow(foreign, 1))
        outline = grow(foreign, 1) & ~shrink(foreign, 2)
        now, before = (
            np.bincount(labels[outline], np.abs(each.levels[outline] - 128.0).sum(axis=1), len(stats))
            for each in (shot.detail, self._detail)
        )
        # A smooth hand on a grained table also takes outlines away, but it is less like the mat.
        unlike_now, unlike_before = (
            np.bincount(labels[foreign], np.abs(colours - self._usual).sum(axis=1), len(stats))
            for colours in (shot.thumbnail[foreign] / _lighting(shot, self._picture), self._picture[foreign])
        )
        return np.asarray(((before > _GHOST_CONTRAST * now) & (unlike_now < unlike_before))[labels])

    def has(self, shot: Shot, box: Box) -> bool:
        """Whether what is in the box is part of the backdrop, and so was not thrown."""
        return shot.is_in(self._detail, box)

    def _as_seen_now(self, learned: Array) -> Array:
        """Moved step by step, or less carefully, a map's lines would blur until they looked foreign."""
        if (self._shifted == np.eye(3)).all():
            return learned
        return np.asarray(warped(learned, self._shifted[:2], cv2.INTER_CUBIC).clip(0, 255))

    def _keep(self, picture: Array) -> None:
        self._picture, self._coarse = picture, _halved(picture)
        self._lengths = cv2.sqrt(cv2.transform(self._coarse * self._coarse, _SUM)) + np.float32(1e-3)
        self._usual = middle(_sample(picture))
        self._detail = Detail.of(cv2.convertScaleAbs(picture))


def _regrained(now: Detail, before: Detail) -> Mask:
    """Where the table's grain has gone or changed, by more than noise or a tremble explains."""
    seen, known = (cv2.cvtColor(it.levels, cv2.COLOR_BGR2GRAY) for it in (now, before))
    change, grain = (
        cv2.boxFilter(cv2.absdiff(known, it), cv2.CV_32F, (_GRAIN_WINDOW,) * 2)
        for it in (seen, np.full_like(known, 128))
    )
    least = max(_LEAST_REGRAINING, _TIMES_THE_USUAL * float(middle(change[::7, ::7].ravel())))
    return shrink((change > least) & (change > _SHARE_OF_THE_GRAIN * grain), _GRAIN_WINDOW // 3)


def _differs(first: Array, second: Array) -> Mask:
    return np.asarray(cv2.transform(cv2.absdiff(first, second), _SUM) > _SAME_COLOUR_LEVELS)


def _halved(picture: Array) -> Array:
    """Tints need no more than this, and cost a quarter."""
    return cv2.resize(picture, [max(side // 2, 1) for side in picture.shape[1::-1]])


def _sample(picture: Array) -> Array:
    return picture[::14, ::14].reshape(-1, 3)


def _lighting(shot: Shot, picture: Array) -> Array:
    """How exposure and white balance have scaled each channel since the picture."""
    return middle((_sample(shot.thumbnail) + np.float32(2)) / (_sample(picture) + np.float32(2)))


def _tint(length: Array, along: Array) -> Array:
    """How far each colour's hue is from the mat's, where 1 is more than noise or a shadow explains.

    Colours are vectors: `length` is theirs, and `along` their lengths along the mat's.
    """
    across = cv2.sqrt(cv2.absdiff(length * length, along * along))
    return np.asarray(across / (_TINT_NOISE_LEVELS + _TINT_ANGLE * length))


def _brightness(length: Array, mat_length: Array | float) -> Array:
    """The logarithm of how much lighter each colour is than the mat."""
    return np.asarray(cv2.log((length + 15) / (mat_length + 15)))


def _is_unlike(tint: Array, brightness: Array) -> Mask:
    """A shadow scales a colour's channels together, within limits."""
    return np.asarray((tint > 1) | (np.abs(brightness) > _DEEPEST_SHADOW))


def _slight_changes(tint: Array, brightness: Array) -> tuple[Mask, Mask]:
    """What is dimmed and what is faint, by limits that rise with the picture's own grain and flicker."""
    usual_tint, usual_shade = (float(middle(np.abs(it[::7, ::7]).ravel())) for it in (tint, brightness))
    least_shade = max(_FAINT_SHADE, _TIMES_THE_USUAL * usual_shade)
    dimmed, is_tinted = brightness < -least_shade, tint > max(_FAINT_TINT, _TIMES_THE_USUAL * usual_tint)
    return dimmed, (brightness > least_shade) | (is_tinted & ~dimmed)
