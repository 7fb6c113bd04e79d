"""The watched part of one frame, its thumbnail, and the geometry of boxes in it."""

import math
from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from dicecam.capture.frames import Frame
from dicecam.dice import Box
from dicecam.picture import Array, Picture
from dicecam.tracking.view import View

Mask = NDArray[np.bool_]
"""One flag for each pixel of a thumbnail."""

SAME_PLACE = 0.4
"""In die widths."""
_SAME_SIZE = 2.2
_THUMBNAIL_PIXELS = 256 * 144
_LOG_SCALE = 110
_LOG_OF_LEVEL = (_LOG_SCALE * np.log1p(np.arange(256) / 30)).astype(np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_LEAST_CHANGE_OF_DETAIL, _GRAINY = 8, 3
_SAME_THING = 0.85


class Shot:
    """Boxes are in pixels of `picture`, which is as filmed: mirroring is undone only to read a die."""

    def __init__(self, frame: Frame, view: View) -> None:
        self.frame = frame
        self.time_s = frame.time_s
        self.picture = view.watched(frame.picture)
        self.height, self.width = self.picture.shape[:2]
        self.scale: float = min(math.sqrt(_THUMBNAIL_PIXELS / (self.width * self.height)), 1)
        self.thumbnail = _shrunk(self.picture, self.scale)

    @cached_property
    def detail(self) -> "Detail":
        return Detail.of(self.thumbnail)

    def region(self, box: Box, margin: float = 0) -> tuple[slice, slice]:
        """Where a box lies in the thumbnail, with a margin given as a share of its width."""
        extra = margin * width_of(box)
        left, top = (max(0, int((edge - extra) * self.scale)) for edge in box[:2])
        right, bottom = (max(0, int((edge + extra) * self.scale) + 1) for edge in box[2:])
        return slice(top, bottom), slice(left, right)

    def mask(self, boxes: Iterable[Box] = (), margin: float = 0) -> Mask:
        covered = np.zeros(self.thumbnail.shape[:2], bool)
        for box in boxes:
            covered[self.region(box, margin)] = True
        return covered

    def share(self, mask: Mask, box: Box, margin: float = 0) -> float:
        """How much of a box the mask covers."""
        inside = mask[self.region(box, margin)]
        return np.count_nonzero(inside) / max(inside.size, 1)

    def is_in(self, other: "Detail", box: Box) -> bool:
        """Whether another picture has what this one shows in the box, in about the same place."""
        thing, place = self.detail.levels[self.region(box)], other.levels[self.region(box, 0.2)]
        if not thing.size or thing.std() < 1:
            return False
        return bool(cv2.matchTemplate(place, thing, cv2.TM_CCOEFF_NORMED).max() > _SAME_THING)

    def box_of(self, left: int, top: int, width: int, height: int) -> Box:
        """From a rectangle of the thumbnail."""
        return rounded(np.array([left, top, left + width, top + height]) / self.scale)

    def around(self, boxes: Iterable[Box], margin: float) -> Box:
        """One box that holds them all, with a margin in pixels, inside the picture."""
        edges = np.array(list(boxes))
        outer = np.hstack([edges[:, :2].min(axis=0) - margin, edges[:, 2:].max(axis=0) + margin])
        return rounded(outer.clip(0, (self.width, self.height) * 2))

    def clearance(self, box: Box) -> float:
        """From a box to the nearest edge of the picture, in die widths."""
        return min(box[0], box[1], self.width - box[2], self.height - box[3]) / width_of(box)


class Detail:
    """A thumbnail's sharp contrasts. Shadows, exposure and the light's colour hardly change them."""

    def __init__(self, levels: Array, smooth: Array) -> None:
        self._smooth = smooth
        self.levels = levels
        """128 where the picture is smooth."""
        self._sample = np.ascontiguousarray(levels[::10, ::10])
        self._least, self._most = cv2.erode(levels, _NEIGHBOURS), cv2.dilate(levels, _NEIGHBOURS)

    @classmethod
    def of(cls, thumbnail: Picture) -> "Detail":
        logs = cv2.LUT(thumbnail, _LOG_OF_LEVEL)
        smooth = cv2.blur(logs, (9, 9))
        return cls(cv2.addWeighted(logs, 1, smooth, -1, 128), smooth)

    def warped(self, step: Array) -> "Detail":
        return Detail(warped(self.levels, step), self._smooth)

    @cached_property
    def _calm(self) -> Array:
        """Out of 255. Logarithms make the same grain coarser where the picture is darker than usual."""
        darker = (np.arange(256) - int(middle(self._smooth[::10, ::10].ravel()))) / _LOG_SCALE
        return cv2.LUT(self._smooth, (255 * np.exp(darker).clip(0.3, 1)).astype(np.uint8))

    def differs_from(self, other: "Detail") -> Mask:
        return self.new_since(other) | other.new_since(self)

    def new_since(self, earlier: "Detail") -> Mask:
        """Contrasts that the earlier picture had nowhere near, so that a tremble does not count."""
        excess = cv2.max(cv2.subtract(self.levels, earlier._most), cv2.subtract(earlier._least, self.levels))
        noise = middle(cv2.absdiff(self._sample, earlier._sample).ravel())
        if noise >= _GRAINY:
            excess = cv2.multiply(excess, self._calm, scale=1 / 255)
        limit = _LEAST_CHANGE_OF_DETAIL + 1.5 * float(noise)
        new = cv2.bitwise_not(cv2.inRange(excess, (0, 0, 0), (limit, limit, limit)))
        if not cv2.countNonZero(new):
            return new.view(bool)
        # Noise comes as lone pixels.
        return np.asarray((cv2.blur(new, (3, 3)) > 70) & (new > 0))


def _shrunk(picture: Picture, scale: float) -> Picture:
    height, width = picture.shape[:2]
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    # OpenCV averages exact halves five times faster than any other ratio.
    while width >= 2 * size[0] and height >= 2 * size[1]:
        width, height = width // 2, height // 2
        picture = cv2.resize(
            picture[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA
        )
    return cv2.GaussianBlur(cv2.resize(picture, size), (3, 3), 0)


def warped(
    picture: Array, step: Array, interpolation: int = cv2.INTER_LINEAR, border: int = cv2.BORDER_REPLICATE
) -> Array:
    """A thumbnail, or a map of its size, as the moved camera would see it."""
    return cv2.warpAffine(picture, step, picture.shape[1::-1], flags=interpolation, borderMode=border)


def middle(values: Array) -> Array:
    """The median along the first axis. NumPy's own takes several times as long on so few."""
    return np.asarray(np.sort(values, axis=0, kind="stable")[len(values) // 2])


def grow(mask: Mask, pixels: float) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * round(pixels) + 1,) * 2, np.uint8)).view(bool)


def shrink(mask: Mask, pixels: float) -> Mask:
    return ~grow(~mask, pixels)


def blobs(mask: Mask) -> tuple[Array, Array]:
    """A label for each pixel, 0 outside the mask, and each label's left, top, width, height and area."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return labels, stats


def rounded(edges: Iterable[float]) -> Box:
    left, top, right, bottom = (round(edge) for edge in edges)
    return left, top, right, bottom


def width_of(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1], 1)


def centre_of(box: Box) -> Array:
    return np.array([(box[0] + box[2]) / 2, (box[1] + box[3]) / 2])


def are_one_thing(first: Box, second: Box) -> bool:
    """A die may lie in the very middle of something much larger, such as a picture on the mat."""
    smaller, larger = sorted((width_of(first), width_of(second)))
    return distance(first, second) < SAME_PLACE and larger < _SAME_SIZE * smaller


def distance(first: Box, second: Box) -> float:
    """Between the centres of two boxes, in die widths."""
    across, down = (first[axis] + first[axis + 2] - second[axis] - second[axis + 2] for axis in (0, 1))
    return math.hypot(across, down) / (width_of(first) + width_of(second))
