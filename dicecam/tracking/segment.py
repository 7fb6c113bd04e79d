"""Step 2: says for each place whether it shows the mat, a small thing or a hand."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.paths import bundled
from dicecam.picture import Array
from dicecam.tracking.shots import Detail, Mask, Shot, middle, warped
from dicecam.vision.networks import Network

_LOG_OF_LEVEL = np.log1p(np.arange(256, dtype=np.float32) / 30) - np.float32(1.4)
_WITH_DIFFERENCE = np.kron([[1.5, 4], [0, -4]], np.eye(3)).astype(np.float32)
_STRIDE = 16
"""These three are part of the network, and models/segmenter trains with them."""
_SAME_THING, _SAME_LEVELS = 0.85, 12


@dataclass(frozen=True)
class Segments:
    """Shadows, changes of light and the marks of what has left are all mat."""

    things: Mask
    """Dice, moving or not, and whatever else is of about their size."""
    hands: Mask
    """Hands with what they hold, and whatever else is large, such as a cup or a book."""
    detail: Mask
    """Outlines that the mat does not have. They show a die that the network overlooks."""


class Mat:
    """What the table looks like with nothing new on it."""

    def __init__(self, first: Shot) -> None:
        self._learned = self._picture = first.thumbnail
        self._uncovered = first.thumbnail
        """As it was before a resting arm, or the like, last joined it."""
        self._detail = first.detail
        self._moved = np.eye(3)
        """How the camera has moved since it was learned. Warping step by step would blur it."""
        self._bare = ~first.mask()

    def move(self, step: Array, shot: Shot) -> Mask:
        """Follows the camera, and gives what has come into view. That was there all along."""
        self._moved = step @ self._moved
        self._uncovered, size = warped(self._uncovered, step), self._learned.shape[1::-1]
        known = cv2.warpAffine(np.ones(size[::-1], np.uint8), self._moved[:2], size, flags=cv2.INTER_NEAREST)
        moved = self._as_lit_in(shot, warped(self._learned, self._moved))
        self._keep(cv2.copyTo(moved, known, shot.thumbnail.copy()))
        return np.asarray(known[::2, ::2] == 0)

    def segment(self, shot: Shot) -> Segments:
        pair = cv2.merge([shot.thumbnail, self._as_lit_in(shot, self._picture)])
        below, beside = (-side % _STRIDE for side in pair.shape[:2])
        padded = cv2.copyMakeBorder(pair, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        mat, thing, hand = _network()(network_input(padded)[None])[0][0, :, : shot.cells[0], : shot.cells[1]]
        self._bare = mat >= np.maximum(thing, hand)
        detail = shot.detail.gained_since(self._detail)
        return Segments(~self._bare & (thing > hand), ~self._bare & (thing <= hand), detail)

    def learn(self, shot: Shot, where: Mask) -> None:
        """The renewed part fades in at its edges, or a shadow's would pass for a thing."""
        share = cv2.resize(cv2.max(cv2.blur(where.astype(np.float32), (5, 5)) * 2 - 1, 0), None, fx=2, fy=2)
        self._keep(cv2.blendLinear(shot.thumbnail, self._as_lit_in(shot, self._picture), share, 1 - share))
        self._learned, self._moved = self._picture, np.eye(3)

    def has(self, shot: Shot, box: Box) -> bool:
        """Whether what is in the box is part of the mat, and so was not thrown."""
        thing, place = (
            shot.detail.levels[shot.region(box, 0, 2)],
            self._detail.levels[shot.region(box, 0.2, 2)],
        )
        if not thing.size or thing.std() < 1:
            return False
        return bool(cv2.matchTemplate(place, thing, cv2.TM_CCOEFF_NORMED).max() > _SAME_THING)

    def remember(self) -> None:
        """Call this before something joins it that may leave again."""
        self._uncovered = self._picture

    def looks_bare_in(self, shot: Shot) -> Mask:
        """Where the colour is the mat's, or what it was before it was covered, whatever the focus."""
        now, *known = (
            cv2.blur(it, (7, 7))[::2, ::2]
            for it in (
                shot.thumbnail,
                *(self._as_lit_in(shot, it) for it in (self._picture, self._uncovered)),
            )
        )
        return np.asarray(np.min([cv2.absdiff(now, it).max(axis=2) for it in known], axis=0) < _SAME_LEVELS)

    def is_roughly(self, shot: Shot) -> bool:
        """Whether the broad shapes are the same, so that the camera still points the same way."""
        now, known = (cv2.blur(it, (9, 9))[::4, ::4].copy() for it in (shot.thumbnail, self._picture))
        return bool(cv2.matchTemplate(now, known, cv2.TM_CCOEFF_NORMED)[0, 0] > _SAME_THING)

    def _keep(self, picture: Array) -> None:
        self._picture, self._detail = picture, Detail.of(picture)

    def _as_lit_in(self, shot: Shot, picture: Array) -> Array:
        """Exposure and white balance scale each channel."""
        ratios = (shot.thumbnail[::14, ::14] + np.float32(2)) / (picture[::14, ::14] + np.float32(2))
        bare = self._bare[::7, ::7]
        return cv2.transform(picture, np.diag(middle(ratios[bare | (bare.mean() < 0.25)])))


def network_input(pair: Array) -> Array:
    """From a picture and the mat, as six channels: its logarithms, and how they differ from the mat's."""
    return np.asarray(cv2.LUT(pair, _LOG_OF_LEVEL).reshape(-1, 6) @ _WITH_DIFFERENCE).reshape(pair.shape)


@cache
def _network() -> Network:
    return Network(bundled("models", "weights") / "segmenter.onnx")
