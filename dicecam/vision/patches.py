"""Cuts what the networks look at out of a picture. Training uses the same functions."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicecam.picture import Array, Picture

FINDER_STRIDE = 8
CROP_SIZE = 128
CROP_MARGIN = 1.36
"""A crop's side, over the longer side of the die's box."""
POSE_SIZE = 64
POSE_STRIDE = 4
ANGLES, RINGS = 48, 16
TURNS = 12
"""The face reader answers for this many turns of the face at once."""

_UNTWISTED = np.eye(2)


def _grid(radii: Array, depths: Array) -> tuple[Array, Array]:
    angles = np.arange(ANGLES) * 2 * np.pi / ANGLES
    across = np.stack([np.outer(np.cos(angles), radii).ravel(), np.outer(np.sin(angles), radii).ravel()])
    return across, np.tile(depths, ANGLES)


def _cone(start: float, end: float) -> tuple[Array, Array]:
    """From a d4's apex (0) to its base (1), measured from the centre and radius of its top vertex."""
    way_down = np.linspace(start, end, RINGS)
    return _grid(0.55 * way_down, 1.347 * way_down - 0.283)


_GRIDS = {
    "face": _grid((np.arange(RINGS) + 1) / RINGS, np.zeros(RINGS)),
    "apex": _cone(0.1, 0.68),
    "base": _cone(0.5, 1.02),
}


def crop_square(box: Sequence[float] | Array) -> tuple[int, int, int]:
    """Left, top and side of the square that is cut out around a die."""
    side = max(round(max(box[2] - box[0], box[3] - box[1]) * CROP_MARGIN), 4)
    return round((box[0] + box[2] - side) / 2), round((box[1] + box[3] - side) / 2), side


def cut_crop(picture: Picture, box: Sequence[float] | Array) -> Picture:
    left, top, side = crop_square(box)
    height, width = picture.shape[:2]
    crop = picture[max(top, 0) : top + side, max(left, 0) : left + side]
    missing = (max(-top, 0), max(top + side - height, 0), max(-left, 0), max(left + side - width, 0))
    if any(missing):
        crop = cv2.copyMakeBorder(crop, *missing, cv2.BORDER_REPLICATE)
    return resized(crop, CROP_SIZE, CROP_SIZE)


def resized(picture: Picture, width: int, height: int) -> Picture:
    """Halving and then interpolating is several times faster than INTER_AREA at an odd ratio."""
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        half_height, half_width = picture.shape[0] // 2, picture.shape[1] // 2
        even = picture[: 2 * half_height, : 2 * half_width]
        picture = cv2.resize(even, (half_width, half_height), interpolation=cv2.INTER_AREA)
    if picture.shape[:2] == (height, width):
        return picture
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR)


def foreshortening(lean: Array) -> Array:
    """The 2x2 squash with which a face appears. `lean` is the x and y of its unit normal."""
    lean = lean / max(1.0, float(np.hypot(*lean)) / 0.97)
    return np.asarray(_UNTWISTED - np.outer(lean, lean) / (1 + np.sqrt(1 - lean @ lean)))


def polar_patch(
    crop: Picture, centre: Array, lean: Array, radius: float, band: str = "face", twist: Array = _UNTWISTED
) -> Picture:
    """A face unrolled about its centre, so that turning the die only shifts the rows.

    A d4 has a vertex on top instead, so a band of the cone below that vertex is unrolled.
    """
    grid, depths = _GRIDS[band]
    points = foreshortening(lean) @ twist @ grid - np.outer(lean, depths)
    xs, ys = (points * radius + centre[:, None] - 0.5).astype(np.float32).reshape(2, ANGLES, RINGS)
    return cv2.remap(crop, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def bands_of(solid: str) -> tuple[str, ...]:
    """Where a solid's top value may be written."""
    return ("apex", "base") if solid == "d4" else ("face",)
