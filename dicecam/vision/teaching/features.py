"""Describes a die by what the shipped networks see in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dicecam.picture import Array
from dicecam.vision.networks import Networks
from dicecam.vision.patches import CROP_SIZE
from dicecam.vision.sighting import CUTS, Face, Sighting, read_faces, sight_crops
from dicecam.vision.teaching.examples import Example
from dicecam.vision.tilt import Stance
from dicecam.vision.weighing import weigh

_WHOLE_CROP = Face(np.full(2, CROP_SIZE / 2), CROP_SIZE / 4, np.zeros(2), 0, 0)
_MIDDLE = np.hypot(*np.mgrid[-16:16, -16:16] + 0.5) < 8.5


@dataclass(frozen=True)
class Description:
    paint: Array
    """Measured colour, to tell two dice of one colour name apart."""
    colours: Array
    solids: Array
    face: Array
    """Cuts x TURNS x features of the top face."""
    answers: Array
    """The general reader's probabilities, as in weighing.ANSWERS."""


def describe(networks: Networks, die: Sighting, tops: Array, answers: Array, cuts: int = 2) -> Description:
    face = die.faces[tops.argmax()] if die.faces else _WHOLE_CROP
    sectors = networks.reader(np.stack([face.patch(die.crops[-1], face.band, cut) for cut in range(cuts)]))[1]
    return Description(_paint(die), die.colours, die.solids, sectors, answers)


def describe_examples(
    networks: Networks, examples: Sequence[Example], progress: Callable[[int], None] | None = None
) -> list[Description]:
    descriptions = []
    for example in examples:
        (die,) = sight_crops(networks.poser, [[example.crop]], np.array([[0, 0, CROP_SIZE, CROP_SIZE, 1.0]]))
        fits = [
            face.top_logit if example.top is None else -np.hypot(*(face.centre - example.top))
            for face in die.faces
        ]
        tops = np.eye(len(fits))[np.argmax(fits)] if fits else np.zeros(0)
        read_faces(networks.reader, [(die, face) for face, top in zip(die.faces, tops, strict=True) if top])
        descriptions.append(describe(networks, die, tops, weigh(die, Stance(tops, 0)).answers(), len(CUTS)))
        if progress:
            progress(1)
    return descriptions


def _paint(die: Sighting) -> Array:
    """The median of the die's middle, where ink is the lesser part, in CIELAB."""
    small = cv2.resize(die.crops[-1], (32, 32), interpolation=cv2.INTER_AREA)
    return np.asarray(np.median(cv2.cvtColor(small, cv2.COLOR_BGR2Lab)[_MIDDLE], axis=0) * (0.39, 1, 1))
