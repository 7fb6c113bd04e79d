"""Cuts what the networks look at out of a picture. Training uses the same functions."""

import math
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

D4_SIDE_SIZE = 48

_UNTWISTED = np.eye(2)

DIE_IN_CROP = CROP_SIZE / CROP_MARGIN
ON_DIE = np.hypot(*(np.indices((CROP_SIZE, CROP_SIZE)) - CROP_SIZE / 2)) < 0.32 * DIE_IN_CROP
"""The pixels of a crop that show the die, whatever its shape."""


def _grid(radii: Array, depths: Array) -> Array:
    """Across, down, deep and 1, for each pixel of a patch."""
    angles = np.arange(ANGLES) * 2 * np.pi / ANGLES
    across, down = np.outer(np.cos(angles), radii), np.outer(np.sin(angles), radii)
    return np.array([across, down, np.tile(depths, (ANGLES, 1)), np.ones_like(across)], np.float32)


def _cone(start: float, end: float) -> Array:
    """From a d4's apex (0) to its base (1), measured from the centre and radius of its top vertex."""
    way_down = np.linspace(start, end, RINGS)
    return _grid(0.55 * way_down, 1.347 * way_down - 0.283)


def _d4_side() -> Array:
    """The plane of the side that slopes down from a d4's top vertex towards the right."""
    way_down, sideways = np.mgrid[0 : 1.08 : D4_SIDE_SIZE * 1j, 0.78 : -0.78 : D4_SIDE_SIZE * 1j]
    return np.array(
        [0.476 * way_down, sideways, 1.347 * way_down - 0.283, np.ones_like(way_down)], np.float32
    )


_D4_SIDE = _d4_side()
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
    x, y = (lean / max(1.0, math.hypot(*lean) / 0.97)).tolist()
    depth = 1 + math.sqrt(1 - x * x - y * y)
    return np.array([[1 - x * x / depth, -x * y / depth], [-x * y / depth, 1 - y * y / depth]])


def polar_patch(
    crop: Picture, centre: Array, lean: Array, radius: float, band: str = "face", twist: Array = _UNTWISTED
) -> Picture:
    """A face unrolled about its centre, so that turning the die only shifts the rows.

    A d4 has a vertex on top instead, so a band of the cone below that vertex is unrolled.
    """
    return _sampled(crop, _GRIDS[band], centre, lean, radius, twist)


def d4_side(crop: Picture, centre: Array, lean: Array, radius: float, heading: float) -> Picture:
    """One side of a d4, flat on, with the given vertex at the top. It slopes down towards `heading`."""
    return _sampled(crop, _D4_SIDE, centre, lean, radius, rotation(heading))


def d4_side_facing(lean: Array, heading: float) -> float:
    """The cosine of the angle between that side's normal and the line of sight."""
    leaning = float(lean @ (math.cos(heading), math.sin(heading)))
    return (math.sqrt(max(1 - lean @ lean, 0)) - math.sqrt(8) * leaning) / 3


def rotation(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _sampled(crop: Picture, grid: Array, centre: Array, lean: Array, radius: float, twist: Array) -> Picture:
    to_crop = np.column_stack([foreshortening(lean) @ twist * radius, -lean * radius, centre - 0.5])
    xs, ys = (to_crop.astype(np.float32) @ grid.reshape(4, -1)).reshape(2, *grid.shape[1:])
    return cv2.remap(crop, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def bands_of(solid: str) -> tuple[str, ...]:
    """Where a solid's top value may be written."""
    return ("apex", "base") if solid == "d4" else ("face",)
