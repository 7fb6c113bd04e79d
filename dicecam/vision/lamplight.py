"""The colour of the light, as the dice themselves show it, and the dice's colours with it taken out."""

from collections.abc import Sequence

import cv2
import numpy as np

from dicecam.picture import Array
from dicecam.vision.detection import Detection, colour_chances
from dicecam.vision.networks import Network
from dicecam.vision.patches import ON_DIE, POSE_SIZE, resized

_TINTS_OF_LAMPS = (0.2, 0.75)
"""The logarithm of the strongest channel over the weakest. Less does no harm, and more is paint."""


def light_on(die: Detection) -> Array:
    """Nearly every die has white ink, a white body or a glint, which has the light's blue, green and red."""
    pixels = die.crops[-1][::2, ::2][ON_DIE[::2, ::2]]
    whitest = np.argsort(pixels.min(axis=1))[-len(pixels) // 32 :]
    return np.asarray(pixels[whitest].mean(axis=0) + 1)


def balance_colours(poser: Network, dice: Sequence[Detection]) -> None:
    """Cream ink looks like white ink under a yellow lamp, so a colour is clear only if it is so both ways."""
    if not dice:
        return
    lights = np.array([light_on(die) for die in dice])
    light = np.average(lights, axis=0, weights=lights.min(axis=1) ** 6)
    if not _TINTS_OF_LAMPS[0] < np.ptp(np.log(light)) < _TINTS_OF_LAMPS[1]:
        return
    gains = np.diag(light.mean() / light)
    crops = np.stack([cv2.transform(resized(die.crops[-1], POSE_SIZE, POSE_SIZE), gains) for die in dice])
    for die, balanced in zip(dice, colour_chances(poser(crops)[1]), strict=True):
        die.colours = (die.colours + balanced) / 2
