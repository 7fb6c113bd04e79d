"""How well one die shows: its size and light."""

import cv2
import numpy as np

from dicecam.picture import Array, Picture
from dicecam.vision.detection import Face
from dicecam.vision.patches import CROP_MARGIN, CROP_SIZE
from dicecam.vision.reader import SeenDie

_DIE_IN_CROP = CROP_SIZE / CROP_MARGIN
_WHOLE_DIE = Face(np.full(2, CROP_SIZE / 2), 0.4 * _DIE_IN_CROP, np.zeros(2), 0, 0)
_CLIPPED = 252
_WIDER_THAN_INK = np.ones((11, 11), np.uint8)
_BURNT_OUT = 235
_WASHED_OUT = 150
_SHEEN_LEVEL, _SHEEN_OVER_SIDES = 110, 2.2


def width(die: SeenDie) -> float:
    """In pixels of the picture."""
    return float(max(die.detection.box[2:] - die.detection.box[:2]))


def middle(die: SeenDie) -> Array:
    """The pixels that are surely the die's own."""
    return np.asarray(die.detection.crops[-1][_disc(_WHOLE_DIE)])


def clipped_share(pixels: Array) -> float:
    """Of those in which some channel has reached the sensor's limit."""
    return float((pixels.max(axis=-1) >= _CLIPPED).mean())


def highlight(picture: Picture) -> float:
    """The level, of 255, that the brightest parts reach. A black die in good light has bright ink."""
    return float(np.percentile(picture.max(axis=2), 99))


def has_glare(die: SeenDie) -> bool:
    faces = die.detection.faces
    top = faces[die.stance.tops.argmax()] if faces else _WHOLE_DIE
    # A reflection adds white, which lifts the weakest channel whatever the die's colour.
    white = die.detection.crops[-1].min(axis=2)
    on_top = white[_disc(top)]
    if not on_top.size:
        return False
    burnt = cv2.morphologyEx((white > _BURNT_OUT).view(np.uint8), cv2.MORPH_OPEN, _WIDER_THAN_INK)
    sides = [np.median(levels) for face in faces if face is not top and (levels := white[_disc(face)]).size]
    has_hot_spot = burnt[_disc(top)].mean() > 0.1 and np.median(white[_disc(_WHOLE_DIE)]) < _WASHED_OUT
    has_sheen = bool(sides) and np.median(on_top) > max(_SHEEN_LEVEL, _SHEEN_OVER_SIDES * min(sides))
    is_washed_out = np.percentile(on_top, 2) > _WASHED_OUT
    return bool(has_hot_spot or ((has_sheen or is_washed_out) and not die.reading.sure))


def _disc(face: Face) -> Array:
    rows, columns = np.ogrid[:CROP_SIZE, :CROP_SIZE]
    return np.asarray(np.hypot(columns - face.centre[0], rows - face.centre[1]) < 0.8 * face.radius)
