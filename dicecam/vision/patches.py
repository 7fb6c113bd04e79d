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

_angles = np.arange(ANGLES) * 2 * np.pi / ANGLES
_radii = (np.arange(RINGS) + 1) / RINGS
_POLAR_GRID = np.stack([np.outer(np.cos(_angles), _radii).ravel(), np.outer(np.sin(_angles), _radii).ravel()])


def crop_square(box: Sequence[float]) -> tuple[int, int, int]:
    """Left, top and side of the square that is cut out around a die."""
    side = max(round(max(box[2] - box[0], box[3] - box[1]) * CROP_MARGIN), 4)
    return round((box[0] + box[2] - side) / 2), round((box[1] + box[3] - side) / 2), side


def cut_crop(picture: Picture, box: Sequence[float]) -> Picture:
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


def face_frame(solid: str, lean: Array, radius: float) -> Array:
    """Maps the unit disc onto a face as it appears. `lean` is the x and y of the face's unit normal."""
    if solid == "d4":  # It is read around a vertex, which is no plane.
        return np.eye(2) * radius
    lean = lean / max(1.0, float(np.hypot(*lean)) / 0.97)
    return np.asarray((np.eye(2) - np.outer(lean, lean) / (1 + np.sqrt(1 - lean @ lean))) * radius)


def polar_patch(crop: Picture, centre: Array, frame: Array) -> Picture:
    """A face unrolled about its centre, so that turning the die only shifts the rows."""
    xs, ys = (frame @ _POLAR_GRID + centre[:, None] - 0.5).astype(np.float32).reshape(2, ANGLES, RINGS)
    return cv2.remap(crop, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
