"""From the evidence to readings: the best guess, and whether to ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from dicecam.dice import COLOURS, GO_FIRST_FACES, Doubt, Reading
from dicecam.picture import Array
from dicecam.vision.finding import shared_areas
from dicecam.vision.kinds import KINDS
from dicecam.vision.sighting import Sighting
from dicecam.vision.tilt import Stance
from dicecam.vision.weighing import ANSWERS, Evidence

SURE = 0.95
"""Chosen on rendered tables and held-out photos, where about 1 in 50 dice just above it was wrong."""
_SURELY_A_DIE = 0.9
_SURE_COLOUR = 0.85
_MAYBE_COCKED = 0.3
_MAYBE_STACKED = 0.4
_STACKED_OVERLAP = 0.5
_LEFT_OUT_OF_PLAUSIBLE = 0.004

_GO_FIRST_COLOURS = np.isin(COLOURS, ("black", "white", "red", "blue", "green"))
_IS_GO_FIRST = np.isin(list(KINDS), list(GO_FIRST_FACES))
_ONE_NUMBERING_A_COLOUR = 0.85


@dataclass(frozen=True)
class Expected:
    """What is known about the dice before they are seen."""

    go_first: bool = False
    numberings: Mapping[str, str] = field(default_factory=dict)
    """Which Go First numbering each colour carries."""


@dataclass(frozen=True)
class SeenDie:
    """A reading with what it rests on, for teaching and diagnosis."""

    reading: Reading
    sighting: Sighting
    stance: Stance
    answers: Array
    """The probability of each of ANSWERS."""


def decide(
    dice: Sequence[Sighting],
    stances: Sequence[Stance],
    evidence: Sequence[Evidence],
    expected: Expected,
    size: tuple[int, int],
) -> list[SeenDie]:
    colours = [_colour(die, expected) for die in dice]
    names = [name for name, _ in colours]
    kind_weights = (
        np.where(_IS_GO_FIRST, 3.0, 0.01) if expected.go_first else np.where(_IS_GO_FIRST, 0.3, 1.0)
    )
    alone = [each.expecting(kind_weights) for each in evidence]
    numberings = np.array([each.kinds()[_IS_GO_FIRST] for each in alone])
    seen = []
    for index, (die, misplaced) in enumerate(zip(dice, _misplaced(dice, stances, size), strict=True)):
        same_colour = [other != index and name == names[index] for other, name in enumerate(names)]
        hint = _numbering_hint(numberings[same_colour], expected.numberings.get(names[index] or ""))
        # The hint can make a die surer or raise a question, but what the die itself shows picks the value.
        best = int(alone[index].answers().argmax())
        answers = alone[index].expecting(hint).answers()
        # A doubt about colour comes before one about value, since `plausible` carries that too.
        colour_unclear = expected.go_first and colours[index][1] < _SURE_COLOUR
        doubt = misplaced or (Doubt.COLOUR if colour_unclear else _doubt(answers, best))
        left, top, right, bottom = (round(edge) for edge in die.box)
        shape, value = ANSWERS[best]
        confidence = float(answers[best] * die.presence * (1 - stances[index].cocked))
        plausible = plausible_values([value for _, value in ANSWERS], answers, doubt)
        reading = Reading(
            shape, value, names[index], (left, top, right, bottom), confidence, doubt, plausible
        )
        seen.append(SeenDie(reading, die, stances[index], answers))
    return seen


def _colour(die: Sighting, expected: Expected) -> tuple[str | None, float]:
    if not np.diff(die.crops[-1][::16, ::16]).any():
        return None, 0.0
    chances = die.colours * np.where(_GO_FIRST_COLOURS, 1, 0.02) if expected.go_first else die.colours
    return COLOURS[chances.argmax()], float(chances.max() / chances.sum())


def _numbering_hint(same_colour: Array, known: str | None) -> Array:
    """A factor for each kind: a Go First die usually has the numbering of the others of its colour."""
    votes = same_colour.sum(axis=0) + 2.0 * (np.array(list(GO_FIRST_FACES)) == known)
    trust = _ONE_NUMBERING_A_COLOUR * min(votes.sum(), 1)
    hint = np.ones(len(KINDS))
    hint[_IS_GO_FIRST] = 1 - trust + trust * len(votes) * votes / max(votes.sum(), 1e-9)
    return hint


def _misplaced(
    dice: Sequence[Sighting], stances: Sequence[Stance], size: tuple[int, int]
) -> list[Doubt | None]:
    """The doubts that no clear numeral can settle."""
    if not dice:
        return []
    shared = shared_areas(np.array([die.box for die in dice]))
    areas = shared.diagonal()
    real = np.array([die.presence >= _SURELY_A_DIE for die in dice])
    overlapped = (shared > _STACKED_OVERLAP * np.minimum(areas, areas[:, None]))[:, real].sum(axis=1) > 1
    stacked = overlapped | [die.stacked > _MAYBE_STACKED for die in dice]
    doubts: list[Doubt | None] = []
    for die, stance, is_stacked in zip(dice, stances, stacked, strict=True):
        clearance = min(*die.box[:2], *(size - die.box[2:]))
        if die.presence < _SURELY_A_DIE:
            doubts.append(Doubt.MAYBE_NO_DIE)
        elif clearance < 0.03 * max(die.box[2:] - die.box[:2]):
            doubts.append(Doubt.CUT_OFF)
        else:
            doubts.append(Doubt.COCKED if is_stacked or stance.cocked > _MAYBE_COCKED else None)
    return doubts


def _doubt(answers: Array, best: int) -> Doubt | None:
    if answers[best] >= SURE:
        return None
    same_value = sum(
        chance for chance, (_, value) in zip(answers, ANSWERS, strict=True) if value == ANSWERS[best][1]
    )
    return Doubt.SHAPE if same_value >= SURE else Doubt.VALUE


def plausible_values(values: Sequence[int], chances: Array, doubt: Doubt | None) -> tuple[int, ...]:
    """The likeliest values, which together leave almost no chance out. Empty if it may be anything."""
    if doubt in (None, Doubt.COCKED, Doubt.CUT_OFF):
        return ()
    order = np.argsort(-chances)
    count = int(np.searchsorted(chances[order].cumsum(), 1 - _LEFT_OUT_OF_PLAUSIBLE)) + 1
    return tuple(dict.fromkeys(values[index] for index in order[:count]))
