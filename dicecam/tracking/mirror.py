"""Whether a picture is mirrored: numerals are read more surely the right way round."""

from collections.abc import Sequence

import numpy as np

from dicecam.dice import Doubt
from dicecam.vision.marks import MARKS, PIPS
from dicecam.vision.reader import SeenDie

_PLAIN_LEAD = 1.0
"""In log odds. A die that reads so much better one way round is a witness for that way."""
_WITNESSES = 3
"""So many more dice must speak for a mirror than against it."""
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
        return sum(self._leads) > _PLAIN_LEAD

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
    left, top, right, bottom = die.detection.box
    mirror_box = np.array([width - right, top, width - left, bottom])
    return next(
        (it for it in flipped if np.abs(it.detection.box - mirror_box).max() < (right - left) / 2), None
    )


def _leads(as_it_is: Sequence[SeenDie], flipped: Sequence[SeenDie], width: int) -> list[float]:
    pairs = ((die, _twin_of(die, flipped, width)) for die in as_it_is if not _shows_pips(die))
    return [_legibility(twin) - _legibility(die) for die, twin in pairs if twin and _lies_flat(die, twin)]


def _lies_flat(*views: SeenDie) -> bool:
    """A cocked or half-seen die can read better either way round by chance."""
    return all(die.reading.doubt not in (Doubt.COCKED, Doubt.CUT_OFF) for die in views)


def _verdict(leads: Sequence[float]) -> bool | None:
    votes = sum((lead > _PLAIN_LEAD) - (lead < -_PLAIN_LEAD) for lead in leads)
    return None if abs(votes) < _WITNESSES else votes > 0


def _legibility(die: SeenDie) -> float:
    chance = np.clip(die.answers.max(), 0.2, 0.995)
    return float(np.log(chance / (1 - chance)))


def _shows_pips(die: SeenDie) -> bool:
    return any(face.marks is not None and MARKS[face.marks.argmax()] in PIPS for face in die.detection.faces)
