"""The colour of the light, as the dice themselves show it, and how it deceives the poser."""

from collections.abc import Sequence

import numpy as np

from dicecam.dice import COLOURS
from dicecam.picture import Array
from dicecam.vision.patches import ON_DIE
from dicecam.vision.sighting import Sighting

_YELLOW = 0.75
"""A light's blue over its red."""
_BLUER_THAN_GREEN_AND_RED = (1.03, 1.2)
_SHARE_THAT_IS_BLUE = 0.4
_MISTAKEN_FOR = np.isin(COLOURS, ("green", "white", "grey", "pink", "purple"))


def light_on(die: Sighting) -> Array:
    """Nearly every die has white ink, a white body or a glint, which has the light's blue, green and red."""
    pixels = die.crops[-1][ON_DIE]
    weakest = pixels.min(axis=1)
    return np.asarray(pixels[weakest >= np.percentile(weakest, 97)].mean(axis=0) + 1)


def allow_for_a_yellow_lamp(dice: Sequence[Sighting]) -> None:
    """It can give a blue Go First die white's role. Set against the other dice's ink, it is still blue."""
    suspects = [die for die in dice if die.colours @ _MISTAKEN_FOR > 0.5]
    if not suspects:
        return
    light = max(map(light_on, dice), key=np.sum)
    if light[0] > _YELLOW * light[2]:
        return
    for die in suspects:
        blue, *others = np.percentile(die.crops[-1][ON_DIE], 70, axis=0) / light
        if (blue > np.multiply(others, _BLUER_THAN_GREEN_AND_RED)).all():
            mistaken = _SHARE_THAT_IS_BLUE * die.colours * _MISTAKEN_FOR
            die.colours = die.colours - mistaken + mistaken.sum() * (np.array(COLOURS) == "blue")
