"""Finds the boxes that may hold dice, at any size."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array, Picture
from dicecam.vision.networks import Network
from dicecam.vision.patches import FINDER_STRIDE, resized
from dicecam.vision.votes import count_votes

MOST_DICE = 200

SizeRange = tuple[float, float]
"""The least and the most pixels across."""

_USUAL_SCALE, _FINER = 0.4, 1.65
"""The finder sees dice from 14 pixels across, so these find them from 35, and then from 22."""
_PLAINLY_A_DIE, _COMFORTABLE_SIZE = 0.6, 22
_SMALLEST_KNOWN_BECOMES = 27
"""Pixels, for the finder. It then still sees a new die of half that size."""
_MOST_OVER_KNOWN = 2.5
_LEAST_PIXELS, _MOST_PIXELS = 147_000, 1_300_000
_LEVEL_STEP = 2.5
_LARGEST_AT_A_LEVEL, _SMALLEST_AT_THE_FINEST, _SMALLEST_AT_OTHERS = 76, 11, 19
_BEST_UP_TO = 54
"""The finder underestimates larger dice, so the next level's box for them is the better one."""
_COARSEST = 32
"""The stride of the finder's deepest layers, which must divide its input."""
_LEAST_SCORE = 0.12
_SAME_DIE_OVERLAP = 0.4


def find_boxes(
    finder: Network, picture: Picture, region: Box | None = None, sizes: SizeRange | None = None
) -> Array:
    """Rows of left, top, right, bottom and score, best first, for dice whose middles are in `region`."""
    height, width = picture.shape[:2]
    pixels = np.clip(height * width * _USUAL_SCALE**2, _LEAST_PIXELS, _MOST_PIXELS)
    most = min(math.sqrt(_MOST_PIXELS / (height * width)), 1)
    scale = min(_SMALLEST_KNOWN_BECOMES / sizes[0] if sizes else math.sqrt(pixels / (height * width)), most)
    left, top, right, bottom = region = region or (0, 0, width, height)
    margin = round(sizes[1] if sizes else _COARSEST / scale)
    origin = np.array([max(left - margin, 0), max(top - margin, 0)] * 2)
    part = picture[origin[1] : bottom + margin, origin[0] : right + margin]
    if not part.size:
        return np.zeros((0, 5))
    found = np.vstack(
        [
            _find_at(finder, level, part, _SMALLEST_AT_OTHERS if index else _SMALLEST_AT_THE_FINEST)
            for index, level in enumerate(_pyramid(part, scale, sizes))
        ]
    )
    finer = min(scale * _FINER, most)
    if not sizes and finer > 1.2 * scale and _may_hold_smaller_dice(found, scale):
        closer = _find_at(finder, next(_pyramid(part, finer, None)), part, _SMALLEST_AT_THE_FINEST)
        found = np.vstack([found, closer])
    found[:, :4] += origin
    middles = (found[:, :2] + found[:, 2:4]) / 2
    return _one_box_a_die(found[((middles >= region[:2]) & (middles <= region[2:])).all(axis=1)])


def _may_hold_smaller_dice(found: Array, scale: float) -> bool:
    """Dice on one mat are much alike in size, so plain large ones save the costly closer search."""
    plain = found[found[:, 4] > _PLAINLY_A_DIE]
    return not len(plain) or (plain[:, 2:4] - plain[:, :2]).max(axis=1).min() * scale < _COMFORTABLE_SIZE


def _one_box_a_die(found: Array) -> Array:
    found = found[np.argsort(-found[:, 5])][: 4 * MOST_DICE]
    same = overlaps(found) > _SAME_DIE_OVERLAP
    kept: list[int] = []
    for index in np.flatnonzero((found[:, 2:4] - found[:, :2]).min(axis=1) >= 4):
        if not same[index, kept].any():
            kept.append(int(index))
        else:  # Its box is the worse, but it may be the surer that there is a die.
            winner = kept[same[index, kept].argmax()]
            found[winner, 4] = max(found[winner, 4], found[index, 4])
    return found[kept, :5]


def shared_areas(boxes: Array) -> Array:
    """The area that each box has in common with each."""
    sides = np.minimum(boxes[:, None, 2:4], boxes[:, 2:4]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
    return np.asarray(sides.clip(0).prod(axis=2))


def overlaps(boxes: Array) -> Array:
    """Intersection over union, of each box with each."""
    shared = shared_areas(boxes)
    unions = shared.diagonal() + shared.diagonal()[:, None] - shared
    return np.asarray(shared / np.maximum(unions, 1e-9))


def _pyramid(picture: Picture, scale: float, sizes: SizeRange | None) -> Iterator[Picture]:
    height, width = picture.shape[:2]
    largest = _MOST_OVER_KNOWN * sizes[1] if sizes else math.inf
    while True:
        picture = resized(picture, max(round(width * scale), 1), max(round(height * scale), 1))
        yield picture
        if min(*picture.shape[:2], largest * scale) <= _LARGEST_AT_A_LEVEL:
            return
        scale /= _LEVEL_STEP


def _find_at(finder: Network, level: Picture, picture: Picture, smallest: int) -> Array:
    """Rows of a box in the picture, its score, and how far its size can be trusted."""
    height, width = level.shape[:2]
    padded = cv2.copyMakeBorder(level, 0, -height % _COARSEST, 0, -width % _COARSEST, cv2.BORDER_REPLICATE)
    votes = count_votes(finder(padded[None])[0][0], FINDER_STRIDE, _LEAST_SCORE, reach=0.33)
    half = np.exp(votes[:, 3:5]) * FINDER_STRIDE / 2
    limits = np.array(picture.shape[1::-1] * 2)
    boxes = np.hstack([votes[:, 1:3] - half, votes[:, 1:3] + half]) * limits / ((width, height) * 2)
    sizes = 2 * half.max(axis=1)
    merit = votes[:, 0] * np.minimum(_BEST_UP_TO / sizes, 1) ** 3
    return np.column_stack([boxes.clip(0, limits), votes[:, 0], merit]).compress(sizes >= smallest, axis=0)
