"""Describes a die by what the shipped networks see in it."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from dicecam import dice
from dicecam.picture import Array, Picture
from dicecam.vision.detection import CUTS, Detection, Face, examine_crops, read_faces
from dicecam.vision.likeness import flattened
from dicecam.vision.networks import shipped_networks
from dicecam.vision.patches import CROP_SIZE
from dicecam.vision.reader import SeenDie
from dicecam.vision.teaching.examples import Example
from dicecam.vision.tilt import Stance
from dicecam.vision.weighing import weigh

_WHOLE_CROP = Face(np.full(2, CROP_SIZE / 2), CROP_SIZE / 4, np.zeros(2), 0, 0)
_MIDDLE = np.hypot(*np.mgrid[-16:16, -16:16] + 0.5) < 8.5
_CUTS_IN_PLAY = 2
_EVEN_HIGHLIGHT = 220


@dataclass(frozen=True)
class Description:
    paint: Array
    """Measured colour, to tell two dice of one colour name apart: as filmed, and with the light evened."""
    colours: Array
    solids: Array
    sectors: Array
    """Cuts x TURNS x features of the top face."""
    ink: Array
    """The top face in grey, as if seen from straight above."""
    answers: Array
    """The general reader's probabilities, as in weighing.ANSWERS."""


class DescribedExample(NamedTuple):
    kind: str
    face: dice.Face
    description: Description


def describe_seen(die: SeenDie) -> Description:
    return _describe(die.detection, die.stance.tops, die.answers, _CUTS_IN_PLAY)


def describe_example(example: Example) -> Description:
    networks = shipped_networks()
    (die,) = examine_crops(networks.poser, [[example.crop]], np.array([[0, 0, CROP_SIZE, CROP_SIZE, 1.0]]))
    fits = [
        face.top_logit if example.top is None else -np.hypot(*(face.centre - example.top))
        for face in die.faces
    ]
    tops = np.eye(len(fits))[np.argmax(fits)] if fits else np.zeros(0)
    read_faces(networks.reader, [(die, face) for face, top in zip(die.faces, tops, strict=True) if top])
    return _describe(die, tops, weigh(die, Stance(tops, 0)).answers(), len(CUTS))


def _describe(die: Detection, tops: Array, answers: Array, cuts: int) -> Description:
    face, crop = die.faces[tops.argmax()] if die.faces else _WHOLE_CROP, die.crops[-1]
    sectors = shipped_networks().reader(np.stack([face.patch(crop, face.band, cut) for cut in range(cuts)]))[
        1
    ]
    return Description(_paint(crop), die.colours, die.solids, sectors, flattened(crop, face), answers)


def _paint(crop: Picture) -> Array:
    """The median of the die's middle, where ink is the lesser part, in CIELAB."""
    small = cv2.resize(crop, (32, 32), interpolation=cv2.INTER_AREA)
    # The brighter of ink and body dims with the lamp, so it tells a dim room from a dark die.
    highlight = max(float(np.percentile(crop[32:-32, 32:-32].max(axis=2), 99)), 1)
    evened = cv2.convertScaleAbs(small, alpha=_EVEN_HIGHLIGHT / highlight)
    medians = [np.median(cv2.cvtColor(each, cv2.COLOR_BGR2Lab)[_MIDDLE], axis=0) for each in (small, evened)]
    return np.asarray(np.array(medians) * (0.39, 1, 1))
