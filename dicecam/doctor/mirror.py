"""Whether a picture is mirrored: numerals are read more surely the right way round."""

from collections.abc import Sequence

import numpy as np

from dicecam.vision.marks import MARKS, PIPS
from dicecam.vision.reader import SeenDie

_LEAST_LEAD = 4.0
_CHANCE_LEAD_OF_ONE_DIE = 2.5
"""Both in log odds. Chance leads add up as the root of the number of dice."""


def is_mirrored(as_it_is: Sequence[SeenDie], flipped: Sequence[SeenDie], width: int) -> bool | None:
    """From the dice seen in a picture `width` wide and in its mirror image. None if they do not tell."""
    leads = []
    for die in as_it_is:
        left, top, right, bottom = die.sighting.box
        mirror_box = np.array([width - right, top, width - left, bottom])
        twin = next(
            (it for it in flipped if np.abs(it.sighting.box - mirror_box).max() < (right - left) / 2), None
        )
        if twin and not _shows_pips(die):
            leads.append(_legibility(twin) - _legibility(die))
    if abs(sum(leads)) < max(_LEAST_LEAD, _CHANCE_LEAD_OF_ONE_DIE * np.sqrt(len(leads))):
        return None
    return sum(leads) > 0


def _legibility(die: SeenDie) -> float:
    chance = np.clip(die.answers.max(), 0.2, 0.995)
    return float(np.log(chance / (1 - chance)))


def _shows_pips(die: SeenDie) -> bool:
    return any(face.marks is not None and MARKS[face.marks.argmax()] in PIPS for face in die.sighting.faces)
