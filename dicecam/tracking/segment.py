"""Step 2: says for each place whether it shows the mat, a small thing or a hand, and where the things are."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.paths import bundled
from dicecam.picture import Array, Picture
from dicecam.tracking.shots import (
    LOG_OF_LEVEL,
    SAME_TINT,
    Detail,
    Mask,
    Shot,
    mean_tint,
    middle,
    rounded,
    warped,
)
from dicecam.vision.networks import QUANTISED, Network
from dicecam.vision.votes import count_votes

SPOT_STRIDE, _STRIDE = 4, 16
"""Of the network's answers, and of its coarsest layer."""
_LEAST_SCORE = 0.25
_SAME = 0.85
"""A correlation."""


@dataclass(frozen=True)
class Segments:
    """Shadows, changes of light, screens and the marks of what has left are all mat."""

    things: Mask
    """Dice, moving or not, and whatever else is of about their size."""
    hands: Mask
    """Hands with what they hold, and whatever else is large, such as a cup or a book."""
    spots: dict[Box, float]
    """Each of the things, with a score up to 1."""


class Mat:
    """What the table looks like with nothing new on it."""

    def __init__(self, first: Shot) -> None:
        self._learned = self._picture = first.thumbnail
        self._moved = np.eye(3)
        """How the camera has moved since it was learned. Warping step by step would blur it."""
        self._bare = ~first.mask()

    def move(self, step: Array, shot: Shot) -> Mask:
        """Follows the camera, and gives what has come into view. That was there all along."""
        self._moved, size = step @ self._moved, self._learned.shape[1::-1]
        known = cv2.warpAffine(np.ones(size[::-1], np.uint8), self._moved[:2], size, flags=cv2.INTER_NEAREST)
        moved = self._as_lit_in(shot, warped(self._learned, self._moved))
        self._picture = cv2.copyTo(moved, known, shot.thumbnail.copy())
        return np.asarray(known[::2, ::2] == 0)

    def segment(self, shot: Shot) -> Segments:
        pair = paired(shot.thumbnail, self._as_lit_in(shot, self._picture))
        below, beside = (-side % _STRIDE for side in pair.shape[:2])
        votes, classes = _network()(cv2.copyMakeBorder(pair, 0, below, 0, beside, cv2.BORDER_REPLICATE)[None])
        mat, thing, hand = classes[0, :, : shot.cells[0], : shot.cells[1]]
        self._bare, spots = mat >= np.maximum(thing, hand), {}
        things = ~self._bare & (thing > hand)
        for score, x, y, across, down in count_votes(votes[0], SPOT_STRIDE, _LEAST_SCORE, reach=0.45):
            half = np.exp((across + down) / 2) * SPOT_STRIDE / 2
            box = rounded(np.array([x - half, y - half, x + half, y + half]) / (2 * shot.scale))
            if shot.share(things, box) > 1 - 2 * score:  # A die's shadow may get a few votes.
                spots[box] = float(score)
        hands = ~(self._bare | things)
        return Segments(things, hands & (not _is_all_around(hands)), spots)

    def learn(self, shot: Shot, where: Mask) -> None:
        """The renewed part fades in at its edges, or a shadow's would pass for a thing."""
        share = cv2.resize(cv2.max(cv2.blur(where.astype(np.float32), (5, 5)) * 2 - 1, 0), None, fx=2, fy=2)
        self._picture = cv2.blendLinear(
            shot.thumbnail, self._as_lit_in(shot, self._picture), share, 1 - share
        )
        self._learned, self._moved = self._picture, np.eye(3)

    def new_outlines(self, shot: Shot) -> Mask:
        """They show a die that the network overlooks."""
        return shot.detail.gained_since(Detail.of(self._picture))

    def has(self, shot: Shot, box: Box) -> bool:
        """Whether what is in the box is part of the mat, and so was not thrown."""
        thing, place = shot.thumbnail[shot.region(box, 0, 2)], self._picture[shot.region(box, 0.2, 2)]
        return bool(thing.size) and _are_same(*(Detail.of(it).levels for it in (place, thing)))

    def is_overlaid(self, shot: Shot, where: Mask) -> bool:
        """Whether the place has suddenly taken another hue, or become brighter, or darker than shadows are.

        Only more of the same light is allowed for, since a cover that fills the picture passes for any other.
        """
        known = self._picture[::2, ::2] * max(self._gains(shot, self._picture).mean(), 1.0)
        change = mean_tint(shot.thumbnail[::2, ::2], where) - mean_tint(known, where)
        return bool(max(np.ptp(change), change.mean(), -change.mean() / 3) > SAME_TINT)

    def is_roughly(self, shot: Shot) -> bool:
        """Whether the broad shapes are the same, so that the camera still points the same way."""
        return _are_same(*(cv2.blur(it, (9, 9))[::4, ::4].copy() for it in (self._picture, shot.thumbnail)))

    def _as_lit_in(self, shot: Shot, picture: Array) -> Array:
        return cv2.transform(picture, np.diag(self._gains(shot, picture)))

    def _gains(self, shot: Shot, picture: Array) -> Array:
        """Exposure and white balance scale each channel."""
        ratios = (shot.thumbnail[::14, ::14] + np.float32(2)) / (picture[::14, ::14] + np.float32(2))
        bare = self._bare[::7, ::7]
        return middle(ratios[bare | (bare.mean() < 0.25)])


def paired(picture: Picture, mat: Picture) -> Array:
    """The network's input, as six channels: a picture's logarithms, and how they differ from the mat's."""
    now, known = cv2.LUT(picture, LOG_OF_LEVEL), cv2.LUT(mat, LOG_OF_LEVEL)
    return cv2.merge([now, cv2.addWeighted(now, 1.5, known, -1.5, 128)])


def _is_all_around(covered: Mask) -> bool:
    """No hands ring most of the picture, but the rim of a tray that has moved does."""
    outlines, _ = cv2.findContours(covered.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    ringed = cv2.contourArea(cv2.convexHull(np.vstack(outlines))) if outlines else 0
    return ringed > max(0.75 * covered.size, 1.5 * np.count_nonzero(covered))


def _are_same(place: Array, thing: Array) -> bool:
    return bool(thing.std() >= 1 and cv2.matchTemplate(place, thing, cv2.TM_CCOEFF_NORMED).max() > _SAME)


@cache
def _network() -> Network:
    return Network(bundled("models", "weights") / f"segmenter{QUANTISED}", threads=1)
