"""Follows one thing from shot to shot, by what it looks like."""

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.shots import Shot, centre_of, rounded

_ACROSS, _FACE, _SEARCHED = 24, 18, 38
"""In samples. So few across a die hide grain and a little blur."""
IDENTICAL, ALIKE, GRAINY = 0.975, 0.86, 0.65
"""Correlations: it has not turned at all; it shows the same face; it may, if nothing has stirred it."""
_FADED = 0.25
"""Of its contrast. Correlation ignores contrast, so the bare mat's shading could pass for what has left."""


class Appearance:
    def __init__(self, shot: Shot, box: Box) -> None:
        self.box, self.centre = box, centre_of(box)
        self._size = np.subtract(box[2:], box[:2])
        self.renew(shot)

    def move_to(self, centre: Array) -> None:
        self.centre = centre
        self.box = rounded([*(centre - self._size / 2).tolist(), *(centre + self._size / 2).tolist()])

    def renew(self, shot: Shot) -> Array:
        self.face = self._samples(shot, _FACE)
        return self.face

    def match(self, shot: Shot, camera_step: Array | None = None) -> tuple[float, Array]:
        """How alike the best match near its place is, from -1 to 1, and how many pixels off it lies.

        `camera_step` is how the camera has moved since that shot.
        """
        back = 0 if camera_step is None else self.centre - camera_step @ (*self.centre, 1)
        around = self._samples(shot, _SEARCHED, back)
        scores = cv2.matchTemplate(around, self.face, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        match, contrast = around[y : y + _FACE, x : x + _FACE], _contrast(self.face)
        if contrast < 1 or _contrast(match) < _FADED * contrast:
            return 0, np.zeros(2)
        peak = np.array([x + _between(scores[y, x - 1 : x + 2]), y + _between(scores[y - 1 : y + 2, x])])
        shift = (peak - (_SEARCHED - _FACE) / 2) * self._size.max() / _ACROSS
        if GRAINY / 2 < best < IDENTICAL:
            best = max(best, _likeness_in_bands(self._samples(shot, _FACE, back + shift), self.face))
        return best, shift

    def _samples(self, shot: Shot, count: int, shift: Array | float = 0) -> Array:
        """A grey square around its centre, at twice the resolution that is then smoothed away."""
        step = self._size.max() / _ACROSS / 2
        corner = self.centre + shift - step * (count - 0.5)
        matrix = np.array([[step, 0, corner[0]], [0, step, corner[1]]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(shot.picture, matrix, (2 * count,) * 2, None, flags, cv2.BORDER_REPLICATE)
        grey = cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY).astype(np.float32)
        return cv2.GaussianBlur(cv2.resize(grey, (count, count), interpolation=cv2.INTER_AREA), (3, 3), 0)


def are_posed_alike(face: Array, other: Array) -> bool:
    """Whether they are one face, turned the same way."""
    return bool(cv2.matchTemplate(other, face[2:-2, 2:-2], cv2.TM_CCOEFF_NORMED).max() > ALIKE)


def _contrast(samples: Array) -> float:
    return float(cv2.meanStdDev(samples)[1][0, 0])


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
