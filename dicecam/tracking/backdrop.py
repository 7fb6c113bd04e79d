"""What the table looks like with nothing new on it, and so what is on it now."""

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.shots import Detail, Mask, Shot, blobs, grow, middle, shrink, warped

_TINT_NOISE_LEVELS = 4
_SAME_COLOUR_LEVELS = 24
_TINT_ANGLE = 0.07
_SHADE, _DEEPEST_SHADOW = 1.25, 3.0
_SAME_THING = 0.85
_GHOST_CONTRAST = 1.3
_SPECK = np.ones((2, 2), np.uint8)
_SUM = np.ones((1, 3), np.float32)


class Backdrop:
    def __init__(self, shot: Shot) -> None:
        self._keep(shot.thumbnail.astype(np.float32))
        self._beneath = self._picture.copy()
        """What each place looked like before a book or a resting arm joined the backdrop there."""

    def move(self, step: Array, shot: Shot) -> None:
        """Follows the camera. What comes into view was there all along."""
        size = self._picture.shape[1::-1]
        known = cv2.warpAffine(np.ones(size[::-1], np.uint8), step, size, flags=cv2.INTER_NEAREST)
        moved = warped(self._picture, step)
        lighting = np.diag(_lighting(shot, moved))
        self._beneath = cv2.transform(warped(self._beneath, step), lighting)
        self._keep(cv2.copyTo(cv2.transform(moved, lighting), known, shot.thumbnail.astype(np.float32)))

    def learn(self, shot: Shot, gradually: Mask, at_once: Mask) -> None:
        """Also takes back, at once, whatever shows again as it was before something was put over it."""
        lighting = np.diag(_lighting(shot, self._picture))
        picture, seen = cv2.transform(self._picture, lighting), shot.thumbnail.astype(np.float32)
        self._beneath = cv2.transform(self._beneath, lighting)
        is_new = _differs(seen, picture)
        if is_new.any():
            is_back = is_new & ~grow(_differs(seen, self._beneath), 1)
            cv2.copyTo(picture, (is_new & at_once & ~is_back).view(np.uint8), self._beneath)
            at_once = at_once | is_back
        cv2.accumulateWeighted(seen, picture, 0.4, gradually.view(np.uint8))
        self._keep(cv2.copyTo(seen, at_once.view(np.uint8), picture))

    def compare(self, shot: Shot) -> tuple[Mask, Mask]:
        """What is foreign: a tint or an outline that neither the backdrop nor a shadow on it has.

        Also what is merely shaded: lighter or darker than the backdrop, as a hand of the mat's tint is.
        """
        lighting = _lighting(shot, self._picture)
        seen = cv2.transform(_halved(shot.thumbnail).astype(np.float32), np.diag(1 / lighting))
        squares = cv2.transform(seen * seen, _SUM)
        length = cv2.sqrt(squares)
        tinted = _unlike(length, cv2.transform(seen * self._coarse, _SUM) / self._lengths, self._lengths)
        if tinted.any():
            # Where something stood while the backdrop was learned, the mat's usual colour is no news.
            usual = float(np.linalg.norm(self._usual)) + 1e-3
            tinted &= _unlike(length, cv2.transform(seen, self._usual[None] / usual), usual)
            solid = cv2.erode(tinted.view(np.uint8), _SPECK, anchor=(0, 0))
            tinted = cv2.dilate(solid, _SPECK, anchor=(1, 1)).view(bool)
        shaded = _is_beyond(_SHADE, length, self._lengths) | (lighting.max() < 1 / _DEEPEST_SHADOW)
        size = shot.thumbnail.shape[1::-1]
        tinted, shaded = (
            cv2.resize(mask.view(np.uint8), size, interpolation=cv2.INTER_NEAREST).view(bool)
            for mask in (tinted, shaded)
        )
        return tinted | shot.detail.new_since(self._detail), shaded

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
        thing, place = shot.detail.levels[shot.region(box)], self._detail.levels[shot.region(box, 0.2)]
        if not thing.size or thing.std() < 1:
            return False
        return bool(cv2.matchTemplate(place, thing, cv2.TM_CCOEFF_NORMED).max() > _SAME_THING)

    def _keep(self, picture: Array) -> None:
        self._picture, self._coarse = picture, _halved(picture)
        self._lengths = cv2.sqrt(cv2.transform(self._coarse * self._coarse, _SUM)) + np.float32(1e-3)
        self._usual = middle(_sample(picture))
        self._detail = Detail.of(cv2.convertScaleAbs(picture))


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


def _unlike(length: Array, along: Array, mat_length: Array | float) -> Mask:
    """A shadow scales a colour's channels together, within limits. Anything else changes its tint.

    Colours are vectors: `length` is theirs, and `along` their lengths along the mat's.
    """
    tint = cv2.sqrt(cv2.absdiff(length * length, along * along))
    is_tinted = tint > _TINT_NOISE_LEVELS + _TINT_ANGLE * length
    return np.asarray(is_tinted | _is_beyond(_DEEPEST_SHADOW, length, mat_length))


def _is_beyond(ratio: float, length: Array, mat_length: Array | float) -> Mask:
    brightness = (length + 15) / (mat_length + 15)
    return np.asarray((brightness > ratio) | (brightness < 1 / ratio))
