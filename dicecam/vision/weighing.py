"""Weighs a die's solid, its top face and its side faces against each other."""

from dataclasses import dataclass

import numpy as np

from dicecam.picture import Array
from dicecam.vision.kinds import KINDS
from dicecam.vision.marks import MARK_INDEX, OTHER, SOLIDS
from dicecam.vision.sighting import Sighting
from dicecam.vision.tilt import Stance

_SIDE_MISREAD = 0.12
"""A side face is small and slanted, so alone it may never rule a kind out."""
_NONE_OF_THESE = 2e-4
_SOLID_FLOOR = 5e-4

# One hypothesis for each mark of each kind: "it is this kind of die, with this mark on top".
_ROWS = [(index, kind, mark) for index, kind in enumerate(KINDS.values()) for mark in kind.values]
_KIND = np.array([index for index, _, _ in _ROWS])
_SOLID = np.array([SOLIDS.index(kind.solid) for _, kind, _ in _ROWS])
_MARK = np.array([MARK_INDEX[mark] for _, _, mark in _ROWS])
_FACE_COUNT = np.array([len(kind.values) for _, kind, _ in _ROWS])
_SAME_KIND, _SAME_SOLID = np.equal.outer(_KIND, _KIND).astype(float), np.equal.outer(_SOLID, _SOLID)
_PRIOR = np.array([kind.share for _, kind, _ in _ROWS]) / _FACE_COUNT
_PRIOR /= _SAME_SOLID @ _PRIOR
_MARK_PRIOR = (_SAME_SOLID & np.equal.outer(_MARK, _MARK)) @ _PRIOR
ANSWERS = sorted({(kind.shape, kind.values[mark]) for _, kind, mark in _ROWS})
_ANSWER = np.array([ANSWERS.index((kind.shape, kind.values[mark])) for _, kind, mark in _ROWS])


@dataclass(frozen=True)
class Evidence:
    hypotheses: Array
    unreadable: float

    def expecting(self, kind_weights: Array) -> "Evidence":
        """Reweighted by a factor for each of KINDS."""
        return Evidence(self.hypotheses * kind_weights[_KIND], self.unreadable)

    def answers(self) -> Array:
        """The probability of each of ANSWERS. What is missing from 1 is the chance of a logo or a blank."""
        return np.asarray(np.bincount(_ANSWER, self.hypotheses) / (self.hypotheses.sum() + self.unreadable))

    def kinds(self) -> Array:
        return np.asarray(np.bincount(_KIND, self.hypotheses) / (self.hypotheses.sum() + self.unreadable))


def weigh(die: Sighting, stance: Stance) -> Evidence:
    solid_prior = _PRIOR * (die.solids[_SOLID] + _SOLID_FLOOR)
    read = [index for index, face in enumerate(die.faces) if face.marks is not None]
    if not read:
        return Evidence(solid_prior, 1.0)
    marks = np.array([die.faces[index].marks for index in read], np.float64)
    as_top = marks[:, _MARK] / _MARK_PRIOR
    # A side face shows one of the kind's other marks, or cannot be read.
    as_side = (as_top @ _SAME_KIND - as_top) / (_FACE_COUNT - 1)
    as_side = (1 - _SIDE_MISREAD) * as_side + (_SIDE_MISREAD + marks[:, OTHER:].sum(axis=1, keepdims=True))
    others = as_side.prod(axis=0) / as_side * solid_prior
    tops = stance.tops[read]
    unreadable = tops @ ((marks[:, OTHER:].sum(axis=1) + _NONE_OF_THESE) * others.sum(axis=1))
    return Evidence(tops @ (as_top * others), float(unreadable) + 1e-30)
