"""Which part of the camera's picture is watched, and which way round it is."""

from dataclasses import dataclass

import cv2

from dicecam.dice import Box
from dicecam.picture import Picture


@dataclass(frozen=True)
class View:
    mirror: bool = False
    area: tuple[float, float, float, float] | None = None
    """Left, top, right and bottom as shares of the picture, once its mirroring is undone."""

    def unmirror(self, picture: Picture) -> Picture:
        return cv2.flip(picture, 1) if self.mirror else picture

    def window(self, picture: Picture) -> Box:
        height, width = picture.shape[:2]
        left, top, right, bottom = self.area or (0, 0, 1, 1)
        x, y = min(int(left * width), width - 1), min(int(top * height), height - 1)
        return x, y, max(round(right * width), x + 1), max(round(bottom * height), y + 1)

    def watched(self, picture: Picture) -> Picture:
        """The watched part of a picture, as filmed."""
        left, top, right, bottom = self.window(picture)
        if self.mirror:
            left, right = picture.shape[1] - right, picture.shape[1] - left
        return picture[top:bottom, left:right]

    def turned_round(self) -> "View":
        """The other way round. The area is flipped too, so that it stays on the same part of the table."""
        if self.area is None:
            return View(not self.mirror)
        left, top, right, bottom = self.area
        return View(not self.mirror, (round(1 - right, 6), top, round(1 - left, 6), bottom))
