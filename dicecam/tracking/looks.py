"""The watched part of a frame, and cheap ways to compare it with an earlier one."""

import math
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from dicecam.capture.frames import Frame
from dicecam.dice import Box
from dicecam.picture import Picture
from dicecam.tracking.view import View as View

Mask = NDArray[np.bool_]
"""One flag for each pixel of a thumbnail."""
Appearance = NDArray[np.uint8]
"""What is inside a box, in grey and too coarse to show focus."""

_THUMBNAIL_SIDE = 224
_NOISE_LEVELS = 10
_MOVED_CONTRAST = 0.13
_LOG_OF_LEVEL = np.log(np.arange(256, dtype=np.float32) + 30)
_APPEARANCE_SIDE = 20
_SHAKE_PIXELS = 2
_ALIKE = 0.92


class Look:
    """One frame through a view. Each size of it is made when first needed: most need only a glance."""

    def __init__(self, frame: Frame, view: View) -> None:
        self.frame = frame
        self.time_s = frame.time_s
        self.view = view
        self.window = left, top, right, bottom = view.window(frame.picture)
        if view.mirror:
            left, right = frame.picture.shape[1] - right, frame.picture.shape[1] - left
        self._as_filmed = frame.picture[top:bottom, left:right]
        self._scale = _THUMBNAIL_SIDE / max(right - left, bottom - top)
        self._size = [max(1, round(side * self._scale)) for side in (right - left, bottom - top)]

    @cached_property
    def _glance(self) -> Picture:
        return cv2.resize(self._as_filmed, [(side + 1) // 2 for side in self._size])

    @cached_property
    def thumbnail(self) -> Picture:
        # Averaging every pixel would cost as much as decoding the frame. This averages 16 for each.
        sampled = cv2.resize(self._as_filmed, [2 * side for side in self._size])
        return self.view.unmirror(cv2.resize(sampled, self._size, interpolation=cv2.INTER_AREA))

    @cached_property
    def picture(self) -> Picture:
        return np.ascontiguousarray(self.view.unmirror(self._as_filmed))

    def region(self, box: Box, grown_by: float = 0) -> tuple[slice, slice]:
        """Where a box lies in the thumbnail, with a margin given as a share of its size."""
        margin = grown_by * max(box[2] - box[0], box[3] - box[1])
        left, top = (max(0, int((edge - margin) * self._scale)) for edge in box[:2])
        right, bottom = (int((edge + margin) * self._scale) + 1 for edge in box[2:])
        return slice(top, bottom), slice(left, right)

    def box_of(self, left: int, top: int, width: int, height: int) -> Box:
        """From a rectangle of the thumbnail."""
        a, b, c, d = (round(edge / self._scale) for edge in (left, top, left + width, top + height))
        return a, b, c, d

    def mask(self, boxes: list[Box], grown_by: float = 0) -> Mask:
        covered = np.zeros(self.thumbnail.shape[:2], bool)
        for box in boxes:
            covered[self.region(box, grown_by)] = True
        return covered

    def seems_unchanged_since(self, earlier: "Look") -> bool:
        """Far cheaper than `moved_since`, but it can miss a faint or tiny movement."""
        return cv2.norm(self._glance, earlier._glance, cv2.NORM_INF) <= 2 * _NOISE_LEVELS

    def moved_since(self, earlier: "Look") -> Mask | None:
        """Where something moved, if anywhere. Shadows and exposure change smoothly, and do not count."""
        difference = cv2.absdiff(self.thumbnail, earlier.thumbnail)
        if difference.max() <= _NOISE_LEVELS:
            return None
        ratio = cv2.LUT(self.thumbnail, _LOG_OF_LEVEL) - cv2.LUT(earlier.thumbnail, _LOG_OF_LEVEL)
        sharp = np.abs(ratio - cv2.blur(ratio, (7, 7))) > _MOVED_CONTRAST
        changed = sharp & (difference > _NOISE_LEVELS)
        in_any_channel = changed[..., 0] | changed[..., 1] | changed[..., 2]
        # Noise in dim light comes as lone pixels.
        moved = cv2.medianBlur(in_any_channel.view(np.uint8), 3)
        return moved.view(bool) if moved.any() else None

    def appearance(self, box: Box) -> Appearance:
        left, top, right, bottom = (max(0, edge) for edge in box)
        inside = self.picture[top:bottom, left:right]
        if inside.size == 0:
            return np.zeros((_APPEARANCE_SIDE, _APPEARANCE_SIDE), np.uint8)
        small = cv2.resize(inside, (_APPEARANCE_SIDE, _APPEARANCE_SIDE), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), np.uint8)

    def shows(self, appearance: Appearance, box: Box) -> bool:
        """Whether a box still holds the same thing, allowing for other light and a shaking camera."""
        middle = appearance[_SHAKE_PIXELS:-_SHAKE_PIXELS, _SHAKE_PIXELS:-_SHAKE_PIXELS]
        here = cv2.resize(self.appearance(box), None, fx=2, fy=2)
        likeness = cv2.matchTemplate(here, cv2.resize(middle, None, fx=2, fy=2), cv2.TM_CCOEFF_NORMED)
        return bool(middle.std() > 1 and likeness.max() > _ALIKE)


def grow(mask: Mask, pixels: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)).view(bool)


def shrink(mask: Mask, pixels: int) -> Mask:
    return ~grow(~mask, pixels)


def distance(first: Box, second: Box) -> float:
    """Between the centres of two boxes, in die widths."""
    across, down = (first[axis] + first[axis + 2] - second[axis] - second[axis + 2] for axis in (0, 1))
    return math.hypot(across, down) / max(first[2] - first[0] + first[3] - first[1], 1)
