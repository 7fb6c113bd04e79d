"""The pictures that the roll log keeps of its rolls."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from dicecam.capture.pictures import decode_picture
from dicecam.picture import Array, Picture

Json = Mapping[str, Any]
PictureSource = Callable[[str, int], bytes | None]
"""From a roll's id and a picture's number."""


@dataclass(frozen=True)
class LoggedPicture:
    jpeg: bytes
    picture: Picture
    scale: float
    """The log keeps a large picture at a smaller size."""

    def place(self, box: list[int]) -> Array:
        """Where a box of the roll's record is in this picture."""
        return np.asarray(np.array(box) * self.scale)


def logged_picture(roll: Json, number: int, pictures: PictureSource) -> LoggedPicture | None:
    """None if it has made way for newer ones."""
    jpeg = pictures(roll["id"], number)
    if jpeg is None:
        return None
    picture = decode_picture(jpeg, f"the picture of roll {roll['roll']}")
    return LoggedPicture(jpeg, picture, picture.shape[1] / roll["pictures"][number][0])
