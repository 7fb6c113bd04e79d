"""Tells from the background whether the camera has moved."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from dicecam.picture import Array, Picture

_SIDE, _BLOCK = 160, 16
_REACH = 4
"""How far a landmark may shift, in pixels of the thumbnail. That is a turn of about two degrees."""
_LEAST_DETAIL, _ALIKE = 3.0, 0.7
_ENOUGH_LANDMARKS = 4
_BUSY_SHARE = 0.55
"""More of the picture than hands and loose things ever fill, so it must be the room or the mat."""
_LEAST_STILL_THERE = 0.3


@dataclass(frozen=True)
class Landmarks:
    detail: Array
    """A thumbnail without its broad light and shade, and without the dice."""
    confirmed: Array
    """For each block, whether it has looked the same at two throws. Hands and dice never do."""

    @classmethod
    def of(cls, picture: Picture, dice: Iterable[Array] = ()) -> Self:
        scale = _SIDE / max(picture.shape[:2])
        size = [max(round(side * scale), _BLOCK) for side in picture.shape[1::-1]]
        # Averaging every pixel would cost as much as decoding the frame.
        sampled = cv2.cvtColor(cv2.resize(picture, [3 * side for side in size]), cv2.COLOR_BGR2GRAY)
        logs = np.log(cv2.resize(sampled, size, interpolation=cv2.INTER_AREA) + np.float32(20))
        detail = ((cv2.GaussianBlur(logs, (0, 0), 0.7) - cv2.blur(logs, (7, 7))) * 200).clip(-127, 127)
        for box in dice:
            left, top, right, bottom = (box * scale + (-3, -3, 4, 4)).clip(0).astype(int)
            detail[top:bottom, left:right] = 0
        return cls(detail.astype(np.int8), np.zeros([side // _BLOCK for side in detail.shape], bool))

    def follow(self, now: "Landmarks") -> "Landmarks | None":
        """These landmarks, brought up to date. None if the camera has moved."""
        if now.detail.shape != self.detail.shape:
            return None
        rows, columns = self.confirmed.shape
        blocks = self.detail[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, columns, _BLOCK)
        detailed, found = blocks.std(axis=(1, 3)) > _LEAST_DETAIL, np.zeros_like(self.confirmed)
        around, detail = np.pad(now.detail, _REACH).astype(np.float32), now.detail.copy()
        for row, column in np.argwhere(detailed).tolist():
            top, left = row * _BLOCK, column * _BLOCK
            place = np.s_[top : top + _BLOCK, left : left + _BLOCK]
            block = self.detail[place].astype(np.float32)
            near = around[top : top + _BLOCK + 2 * _REACH, left : left + _BLOCK + 2 * _REACH]
            if cv2.matchTemplate(near, block, cv2.TM_CCOEFF_NORMED).max() > _ALIKE:
                found[row, column] = True
                detail[place] = block  # The first sight of it is kept, so that a slow creep adds up.
        witnesses = self.confirmed
        if witnesses.sum() < _ENOUGH_LANDMARKS:
            witnesses = detailed & (detailed.mean() > _BUSY_SHARE)
        if witnesses.any() and found[witnesses].mean() < _LEAST_STILL_THERE:
            return None
        return Landmarks(detail, found)
