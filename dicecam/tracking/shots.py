"""The watched part of one frame, its thumbnail, and the geometry of boxes and masks in it."""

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
"""One flag for each cell, which is two by two pixels of a thumbnail."""

SAME_PLACE = 0.4
"""In die widths."""
SAME_SIZE = 2.2
SAME_TINT = 0.25
"""A difference of logarithms."""
_THUMBNAIL_PIXELS = 256 * 144
LOG_OF_LEVEL = (110 * np.log1p(np.arange(256) / 30)).astype(np.uint8)
_LEAST_CHANGE = 8
"""In those logarithms, beyond the picture's grain."""


class Shot:
    """Boxes are in pixels of `picture`, which is as filmed: mirroring is undone only to read a die."""

    def __init__(self, frame: Frame, view: View) -> None:
        self.frame = frame
        self.time_s = frame.time_s
        self.picture = view.watched(frame.picture)
        self.height, self.width = self.picture.shape[:2]
        self.scale: float = min(math.sqrt(_THUMBNAIL_PIXELS / (self.width * self.height)), 1) / 2
        """Cells to a pixel of the picture."""
        self.cells = max(round(self.height * self.scale), 1), max(round(self.width * self.scale), 1)
        self.thumbnail = _shrunk(self.picture, (2 * self.cells[1], 2 * self.cells[0]))

    @cached_property
    def detail(self) -> "Detail":
        return Detail.of(self.thumbnail)

    def region(self, box: Box, margin: float = 0, per_cell: int = 1) -> tuple[slice, slice]:
        """The cells of a box, with a margin given as a share of its width."""
        extra, scale = margin * width_of(box), self.scale * per_cell
        left, top = max(0, round((box[0] - extra) * scale)), max(0, round((box[1] - extra) * scale))
        right, bottom = round((box[2] + extra) * scale), round((box[3] + extra) * scale)
        return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))

    def mask(self, boxes: Iterable[Box] = (), margin: float = 0) -> Mask:
        covered = np.zeros(self.cells, bool)
        for box in boxes:
            covered[self.region(box, margin)] = True
        return covered

    def share(self, mask: Mask, box: Box, margin: float = 0) -> float:
        """How much of a box the mask covers."""
        inside = mask[self.region(box, margin)]
        return int(np.count_nonzero(inside)) / max(inside.size, 1)

    def box_around(self, mask: Mask) -> Box:
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        return rounded(np.array([left, top, left + width, top + height]) / self.scale)

    def around(self, boxes: Iterable[Box], margin: float) -> Box:
        """One box that holds them all, with a margin in pixels, inside the picture."""
        edges = np.array(list(boxes))
        outer = np.hstack([edges[:, :2].min(axis=0) - margin, edges[:, 2:].max(axis=0) + margin])
        return rounded(outer.clip(0, (self.width, self.height) * 2))

    def clearance(self, box: Box) -> float:
        """From a box to the nearest edge of the picture, in its own widths."""
        return min(box[0], box[1], self.width - box[2], self.height - box[3]) / width_of(box)


class Detail:
    """A thumbnail's sharp contrasts. Shadows, exposure and the light's colour hardly change them."""

    def __init__(self, levels: Array) -> None:
        self.levels = levels
        """128 where the picture is smooth."""
        self._sample = np.ascontiguousarray(levels[::10, ::10])

    @classmethod
    def of(cls, thumbnail: Picture) -> "Detail":
        logs = cv2.LUT(thumbnail, LOG_OF_LEVEL)
        return cls(cv2.addWeighted(logs, 1, cv2.blur(logs, (9, 9)), -1, 128))

    @cached_property
    def _range(self) -> tuple[Array, Array]:
        neighbours = np.ones((3, 3), np.uint8)
        return cv2.erode(self.levels, neighbours), cv2.dilate(self.levels, neighbours)

    @cached_property
    def _contrast(self) -> Array:
        """Around each cell."""
        grey = cv2.cvtColor(cv2.convertScaleAbs(self.levels, beta=-128), cv2.COLOR_BGR2GRAY)
        return cv2.blur(cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (3, 3))

    def gained_since(self, earlier: "Detail") -> Mask:
        """As `new_since`, without the places that an outline has merely left."""
        return np.asarray(self.new_since(earlier) & (self._contrast > earlier._contrast // 2))

    def new_since(self, earlier: "Detail") -> Mask:
        """Contrasts that the earlier picture had nowhere near, so that a tremble does not count."""
        least, most = earlier._range
        excess = cv2.max(cv2.subtract(self.levels, most), cv2.subtract(least, self.levels))
        limit = _LEAST_CHANGE + 1.5 * float(middle(cv2.absdiff(self._sample, earlier._sample).ravel()))
        same = cv2.inRange(excess, (0, 0, 0), (limit, limit, limit))
        # Grain comes as lone pixels.
        return np.asarray(cv2.resize(same, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) <= 128)


def _shrunk(picture: Picture, size: tuple[int, int]) -> Picture:
    height, width = picture.shape[:2]
    # OpenCV averages exact halves five times faster than any other ratio.
    while width >= 2 * size[0] and height >= 2 * size[1]:
        width, height = width // 2, height // 2
        picture = cv2.resize(
            picture[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA
        )
    return cv2.GaussianBlur(cv2.resize(picture, size), (3, 3), 0)


def warped(thumbnail: Array, step: Array) -> Array:
    """As the moved camera would see it."""
    return cv2.warpAffine(thumbnail, step[:2], thumbnail.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def middle(values: Array) -> Array:
    """The median along the first axis. NumPy's own takes several times as long on so few."""
    return np.asarray(np.sort(values, axis=0, kind="stable")[len(values) // 2])


def mean_tint(picture: Array, where: Mask | None = None) -> Array:
    """As logarithms, so that a change of light adds the same everywhere."""
    return np.log(np.add(cv2.mean(picture, None if where is None else where.view(np.uint8))[:3], 30))


def grow(mask: Mask, cells: float) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * round(cells) + 1,) * 2, np.uint8)).view(bool)


def shrink(mask: Mask, cells: float) -> Mask:
    return ~grow(~mask, cells)


def parts_of(mask: Mask) -> tuple[int, Array]:
    """How many there are with the background, and each cell's. A gap of a cell or two parts nothing."""
    return cv2.connectedComponents(grow(mask, 1).view(np.uint8))


def shifted(box: Box, camera_step: Array) -> Box:
    """Where the moved camera sees it."""
    return rounded(box + np.tile(camera_step @ (*centre_of(box), 1) - centre_of(box), 2))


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
    return distance(first, second) < SAME_PLACE and larger < SAME_SIZE * smaller


def is_part_of(part: Box, die: Box) -> bool:
    """The segmenter may take a die's corners for smaller ones."""
    is_inside = distance(part, die) * (width_of(part) + width_of(die)) < width_of(die)
    return are_one_thing(part, die) or (is_inside and width_of(die) / 4 < width_of(part) < width_of(die))


def distance(first: Box, second: Box) -> float:
    """Between the centres of two boxes, in die widths."""
    across, down = (first[axis] + first[axis + 2] - second[axis] - second[axis + 2] for axis in (0, 1))
    return math.hypot(across, down) / (width_of(first) + width_of(second))
