"""What the bare mat looks like, and so what is over it now."""

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Array
from dicecam.tracking.looks import Look, Mask, grow, shrink

_TINT_NOISE_LEVELS = 4
_TINT_ANGLE = 0.07
_DEEPEST_SHADOW = 3.0
_SMALLEST_HAND = 0.006
"""As a share of the picture."""
_DICE_IN_A_FIST = 6


class Backdrop:
    def __init__(self, look: Look) -> None:
        self._mat = _smoothed(look)

    def learn(self, look: Look, dice: list[Box]) -> None:
        """Takes the look for the bare mat, but for its dice: each would leave a ghost when lifted."""
        lit_as_now = self._mat * self._lighting(look)
        self._mat = np.where(look.mask(dice, 0.2)[..., None], lit_as_now, _smoothed(look))

    def foreign(self, look: Look) -> Mask:
        """Where the look shows something that is neither the mat nor a shadow on it."""
        seen = _smoothed(look)
        mat = self._mat * self._lighting(look)
        # Where something stood while the mat was learned, the mat's usual colour is the better guess.
        usual = np.median(mat[::6, ::6], axis=(0, 1))
        return _unlike(seen, mat) & _unlike(seen, np.broadcast_to(usual, mat.shape))

    def _lighting(self, look: Look) -> Array:
        """How exposure and white balance have scaled each channel."""
        ratios = (look.thumbnail[::6, ::6] + np.float32(4)) / (self._mat[::6, ::6] + 4)
        return np.asarray(np.median(ratios, axis=(0, 1)), np.float32)


def find_hands(look: Look, foreign: Mask, dice: list[Box]) -> Mask:
    """Large foreign things other than dice: a hand, or a cup in one. Most reach in from the edge."""
    solid = shrink(foreign, 1) & ~look.mask(dice, 0.1)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grow(solid, 2).view(np.uint8))
    areas = np.bincount(labels[solid], minlength=len(stats))
    left, top, width, height = stats[:, :4].T
    at_edge = (left == 0) | (top == 0) | (left + width == solid.shape[1]) | (top + height == solid.shape[0])
    die_area = max((foreign[look.region(box)].size for box in dice), default=solid.size)
    is_hand = (areas > _SMALLEST_HAND * solid.size) & (at_edge | (areas > _DICE_IN_A_FIST * die_area))
    return np.asarray(is_hand[labels] & grow(solid, 1), bool)


def find_strays(look: Look, loose: Mask, dice: list[Box]) -> list[Box]:
    """Things that lie apart and have the size and outline of these dice, but were not taken for dice."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(loose.view(np.uint8))
    by_dice = set(labels[look.mask(dice, 0.1)].tolist())
    usual = float(np.median([loose[look.region(box)].size for box in dice])) ** 0.5
    return [
        look.box_of(left, top, width, height)
        for label, (left, top, width, height, area) in enumerate(stats.tolist())
        if label and label not in by_dice
        if 0.6 * usual < min(width, height) and max(width, height) < 1.4 * usual and area > width * height / 2
    ]


def _smoothed(look: Look) -> Array:
    return cv2.medianBlur(look.thumbnail, 3).astype(np.float32)


def _unlike(seen: Array, mat: Array) -> Mask:
    """A shadow scales a colour's channels together, within limits. Anything else changes its tint."""
    seen_length, mat_length = np.sqrt(_dot(seen, seen)), np.sqrt(_dot(mat, mat))
    along = _dot(seen, mat) / (mat_length + 1e-3)
    tint = np.sqrt(np.maximum(seen_length**2 - along**2, 0))
    brightness = (seen_length + 15) / (mat_length + 15)
    beyond_shadow = (brightness > _DEEPEST_SHADOW) | (brightness < 1 / _DEEPEST_SHADOW)
    return np.asarray((tint > _TINT_NOISE_LEVELS + _TINT_ANGLE * seen_length) | beyond_shadow, bool)


def _dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("ijk,ijk->ij", first, second))
