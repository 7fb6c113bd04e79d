"""Whether a picture is mirrored: numerals are read more surely the right way round."""

import math
from collections.abc import Sequence

import numpy as np

from dicecam.vision.marks import MARKS, PIPS
from dicecam.vision.reader import SeenDie

_LEAST_LEAD = 4.0
_CHANCE_LEAD_OF_ONE_DIE = 2.5
_SUSPICIOUS_LEAD = 1.0
"""All in log odds. Chance leads add up as the root of the number of dice."""
_DICE_REMEMBERED = 12


def is_mirrored(as_it_is: Sequence[SeenDie], flipped: Sequence[SeenDie], width: int) -> bool | None:
    """From the dice seen in a picture `width` wide and in its mirror image. None if they do not tell."""
    return _verdict(_leads(as_it_is, flipped, width))


class MirrorCheck:
    """Gathers the evidence over several throws, since one die seldom settles it."""

    def __init__(self) -> None:
        self._leads: list[float] = []
        self._is_settled = False

    @property
    def _is_suspicious(self) -> bool:
        return sum(self._leads) > _SUSPICIOUS_LEAD

    def casts_doubt_on(self, die: SeenDie) -> bool:
        """While the evidence leans towards a mirror, no numeral is sure."""
        return self._is_suspicious and not self._is_settled and not _shows_pips(die)

    def wants(self, dice: Sequence[SeenDie]) -> bool:
        """Once it is settled, only a throw that is mostly unreadable raises the question again."""
        numbered = [die for die in dice if not _shows_pips(die)]
        unsure = sum(not die.reading.sure for die in numbered)
        return bool(numbered) and (not self._is_settled or self._is_suspicious or 2 * unsure > len(numbered))

    def finds_mirrored(self, as_it_is: Sequence[SeenDie], flipped: Sequence[SeenDie], width: int) -> bool:
        self._leads = [*self._leads[-_DICE_REMEMBERED:], *_leads(as_it_is, flipped, width)]
        verdict = _verdict(self._leads)
        if verdict is not None:
            self._leads, self._is_settled = [], True
        return bool(verdict)


def _twin_of(die: SeenDie, flipped: Sequence[SeenDie], width: int) -> SeenDie | None:
    """The same die in the mirror image."""
    left, top, right, bottom = die.sighting.box
    mirror_box = np.array([width - right, top, width - left, bottom])
    return next(
        (it for it in flipped if np.abs(it.sighting.box - mirror_box).max() < (right - left) / 2), None
    )


def _leads(as_it_is: Sequence[SeenDie], flipped: Sequence[SeenDie], width: int) -> list[float]:
    pairs = ((die, _twin_of(die, flipped, width)) for die in as_it_is if not _shows_pips(die))
    return [_legibility(twin) - _legibility(die) for die, twin in pairs if twin]


def _verdict(leads: Sequence[float]) -> bool | None:
    if abs(sum(leads)) < max(_LEAST_LEAD, _CHANCE_LEAD_OF_ONE_DIE * math.sqrt(len(leads))):
        return None
    return sum(leads) > 0


def _legibility(die: SeenDie) -> float:
    chance = np.clip(die.answers.max(), 0.2, 0.995)
    return float(np.log(chance / (1 - chance)))


def _shows_pips(die: SeenDie) -> bool:
    return any(face.marks is not None and MARKS[face.marks.argmax()] in PIPS for face in die.sighting.faces)
