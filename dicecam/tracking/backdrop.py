"""What the table looks like with nothing new on it, and so what is on it now."""

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.shots import Detail, Mask, Shot, blobs, grow, shrink, warped

_TINT_NOISE_LEVELS = 4
_TINT_ANGLE = 0.07
_DEEPEST_SHADOW = 3.0
_SAME_THING = 0.85
_GHOST_CONTRAST = 1.3
_SUM = np.ones((1, 3), np.float32)


class Backdrop:
    def __init__(self, shot: Shot) -> None:
        self._keep(shot.thumbnail.astype(np.float32))

    def move(self, step: Array, shot: Shot) -> None:
        """Follows the camera. What comes into view was there all along."""
        size = self._picture.shape[1::-1]
        known = cv2.warpAffine(np.ones(size[::-1], np.uint8), step, size, flags=cv2.INTER_NEAREST)
        moved = warped(self._picture, step)
        self._keep(cv2.copyTo(moved * _lighting(shot, moved), known, shot.thumbnail.astype(np.float32)))

    def learn(self, shot: Shot, gradually: Mask, at_once: Mask) -> None:
        picture, seen = self._picture * _lighting(shot, self._picture), shot.thumbnail.astype(np.float32)
        cv2.accumulateWeighted(seen, picture, 0.4, gradually.view(np.uint8))
        self._keep(cv2.copyTo(seen, at_once.view(np.uint8), picture))

    def foreign(self, shot: Shot) -> Mask:
        """Where the shot shows a tint or an outline that neither the backdrop nor a shadow on it has."""
        lighting = _lighting(shot, self._picture)
        seen = cv2.transform(shot.thumbnail.astype(np.float32), np.diag(1 / lighting))
        squares = cv2.transform(seen * seen, _SUM)
        tinted = _unlike(squares, cv2.transform(seen * self._picture, _SUM) / self._lengths, self._lengths)
        if tinted.any():
            # Where something stood while the backdrop was learned, the mat's usual colour is no news.
            length = float(np.linalg.norm(self._usual)) + 1e-3
            tinted &= _unlike(squares, cv2.transform(seen, self._usual[None] / length), length)
        return grow(shrink(tinted, 1), 1) | shot.detail.new_since(self._detail)

    def ghosts(self, shot: Shot, foreign: Mask) -> Mask:
        """The foreign patches whose outline is in the backdrop and not in the shot: something has left."""
        labels, stats = blobs(grow(foreign, 1))
        outline = grow(foreign, 1) & ~shrink(foreign, 2)
        now, before = (
            np.bincount(labels[outline], np.abs(each.levels[outline] - 128.0).sum(axis=1), len(stats))
            for each in (shot.detail, self._detail)
        )
        return np.asarray((before > _GHOST_CONTRAST * now)[labels])

    def has(self, shot: Shot, box: Box) -> bool:
        """Whether what is in the box is part of the backdrop, and so was not thrown."""
        thing, place = shot.detail.levels[shot.region(box)], self._detail.levels[shot.region(box, 0.2)]
        if not thing.size or thing.std() < 1:
            return False
        return bool(cv2.matchTemplate(place, thing, cv2.TM_CCOEFF_NORMED).max() > _SAME_THING)

    def _keep(self, picture: Array) -> None:
        self._picture = picture
        self._lengths = cv2.sqrt(cv2.transform(picture * picture, _SUM)) + np.float32(1e-3)
        self._usual = np.median(picture[::8, ::8], axis=(0, 1))
        self._detail = Detail.of(cv2.convertScaleAbs(picture))


def _lighting(shot: Shot, picture: Array) -> Array:
    """How exposure and white balance have scaled each channel since the picture."""
    ratios = (shot.thumbnail[::8, ::8] + np.float32(2)) / (picture[::8, ::8] + 2)
    return np.asarray(np.median(ratios, axis=(0, 1)), np.float32)


def _unlike(squares: Array, along: Array, mat_length: Array | float) -> Mask:
    """A shadow scales a colour's channels together, within limits. Anything else changes its tint.

    Colours are vectors: `squares` are their squared lengths, and `along` their lengths along the mat's.
    """
    length, tint = cv2.sqrt(squares), cv2.sqrt(cv2.absdiff(squares, along * along))
    brightness = (length + 15) / (mat_length + 15)
    beyond_shadow = (brightness > _DEEPEST_SHADOW) | (brightness < 1 / _DEEPEST_SHADOW)
    return np.asarray((tint > _TINT_NOISE_LEVELS + _TINT_ANGLE * length) | beyond_shadow)
