"""The example pictures of a set. They stay compressed until a classifier is fitted to them."""

import hashlib
import io
from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np
from PIL import Image

from dicecam.dice import Face
from dicecam.errors import DicecamError
from dicecam.vision.teaching import Example

PICTURE_SIDE = 128
# Colour is kept at full resolution, since it is all that tells some dice apart.
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 96, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


@dataclass(frozen=True)
class KeptExample:
    kind: str
    face: Face
    jpeg: bytes = field(repr=False)
    top: tuple[float, float] | None
    origin: str
    """The same for the same die in the same photo or roll, so that nothing is taught, or tested, twice."""
    foreseen: bool = False
    """It was read right before it was learned from."""

    @classmethod
    def of(cls, example: Example, origin: str | None = None) -> Self:
        """Its kind and face are the user's to give."""
        jpeg = cv2.imencode(".jpg", example.crop, _JPEG)[1].tobytes()
        top = example.top and (round(float(example.top[0]), 2), round(float(example.top[1]), 2))
        return cls("", 0, jpeg, top, origin or digest(jpeg))

    def decoded(self) -> Example:
        try:
            with Image.open(io.BytesIO(self.jpeg), formats=["JPEG"]) as image:
                if image.size != (PICTURE_SIDE, PICTURE_SIDE):
                    raise DicecamError(f"an example picture is not {PICTURE_SIDE} pixels square")
                crop = cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)
        except (OSError, ValueError, Image.DecompressionBombError):
            raise DicecamError("an example picture is damaged, or is not a JPEG") from None
        return Example(crop, self.top)


def digest(*parts: bytes | memoryview) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(part)
    return total.hexdigest()[:20]
