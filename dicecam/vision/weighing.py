"""Weighs a die's solid, its top face and its side faces against each other."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from dicecam.picture import Array
from dicecam.vision.detection import Detection
from dicecam.vision.kinds import KINDS
from dicecam.vision.marks import BLANK, MARK_INDEX, MARKS, MINUS, OTHER, SOLIDS
from dicecam.vision.tilt import Stance, unit_normals

Neighbours = Mapping[str, Collection[str]]
"""For each mark of one die, the marks that have been seen on the faces that share an edge with it."""

_SIDE_MISREAD = 0.12
"""A side face is small and slanted, so alone it may never rule a kind out."""
_GLARE_LOOKS_BLANK = 0.5
_NONE_OF_THESE = 2e-4
_SOLID_FLOOR = 5e-4
_ANOTHER_LAYOUT = 0.15
_EDGES = {"d8": (3, 90), "d12": (5, 90), "d20": (3, 56)}
"""How many faces border each face, and the angle in degrees between normals below which two do."""

# One hypothesis for each mark of each kind: "it is this kind of die, with this mark on top".
_ROWS = [(index, kind, mark) for index, kind in enumerate(KINDS.values()) for mark in kind.values]
_KIND = np.array([index for index, _, _ in _ROWS])
_SOLID = np.array([SOLIDS.index(kind.solid) for _, kind, _ in _ROWS])
_MARK = np.array([MARK_INDEX[mark] for _, _, mark in _ROWS])
_COPIES = np.array([kind.copies for _, kind, _ in _ROWS])
_FACE_COUNT = np.array([len(kind.marks) for _, kind, _ in _ROWS])
_SAME_KIND, _SAME_SOLID = np.equal.outer(_KIND, _KIND).astype(float), np.equal.outer(_SOLID, _SOLID)
_PRIOR = np.array([kind.share for _, kind, _ in _ROWS]) * _COPIES / _FACE_COUNT
_PRIOR /= _SAME_SOLID @ _PRIOR
_MARK_PRIOR = (_SAME_SOLID & np.equal.outer(_MARK, _MARK)) @ _PRIOR
_IS_CUBE, _IS_FATE = SOLIDS.index("d6") == _SOLID, _MARK >= MINUS

ANSWERS = sorted({(kind.shape, kind.values[mark]) for _, kind, mark in _ROWS if MARK_INDEX[mark] < OTHER})
"""Each shape with each number that it may show."""
ALL_ANSWERS = ANSWERS + [("d6", value) for value in KINDS["fate"].values.values()]
_ANSWER = np.array(
    [
        ALL_ANSWERS.index((kind.shape, kind.values[mark]), len(ANSWERS) * is_fate)
        for (_, kind, mark), is_fate in zip(_ROWS, _IS_FATE, strict=True)
    ]
)


@dataclass(frozen=True)
class Evidence:
    hypotheses: Array
    unreadable: float

    def expecting(self, kind_weights: Array) -> "Evidence":
        """Reweighted by a factor for each of KINDS."""
        return Evidence(self.hypotheses * kind_weights[_KIND], self.unreadable)

    def all_answers(self) -> Array:
        """The probability of each of ALL_ANSWERS. What is missing from 1 is the chance of a symbol."""
        return np.asarray(np.bincount(_ANSWER, self.hypotheses) / (self.hypotheses.sum() + self.unreadable))

    def answers(self) -> Array:
        return self.all_answers()[: len(ANSWERS)]

    def kinds(self) -> Array:
        return np.asarray(np.bincount(_KIND, self.hypotheses) / (self.hypotheses.sum() + self.unreadable))


def weigh(die: Detection, stance: Stance, neighbours: Neighbours | None = None) -> Evidence:
    solid_prior = _PRIOR * (die.solids[_SOLID] + _SOLID_FLOOR)
    read = [index for index, face in enumerate(die.faces) if face.marks is not None]
    if not read:
        return Evidence(solid_prior, 1.0)
    marks = np.array([die.faces[index].marks for index in read], np.float64)
    symbol = marks[:, OTHER:MINUS].sum(axis=1, keepdims=True)
    as_top = marks[:, _MARK] / _MARK_PRIOR
    # A side face shows one of the kind's other marks, or cannot be read.
    illegible = _SIDE_MISREAD + symbol + _GLARE_LOOKS_BLANK * marks[:, [BLANK]]
    as_side = (1 - _SIDE_MISREAD) * (_COPIES * (as_top @ _SAME_KIND) - as_top) / (_FACE_COUNT - 1) + illegible
    others = as_side.prod(axis=0) / as_side * solid_prior
    # Only a cube can be a Fate die. On other solids a plus or a blank is a symbol, and a bar is a 1.
    as_symbol = symbol + _NONE_OF_THESE + ~_IS_CUBE * marks[:, MINUS + 1 :].sum(axis=1, keepdims=True)
    tops = stance.tops[read]
    unreadable = tops @ (as_symbol * others).sum(axis=1)
    if neighbours:
        as_neighbour = (1 - _SIDE_MISREAD) * as_top @ _beside(neighbours, die.solid).T + illegible
        others = others * np.exp(bordering(die)[np.ix_(read, read)] @ np.log(as_neighbour / as_side))
    return Evidence(tops @ (as_top * others), float(unreadable) + 1e-30)


def bordering(die: Detection) -> Array:
    """Whether each face shares an edge with each other one. Never, on solids where that tells little."""
    normals = unit_normals(np.array([face.lean for face in die.faces]))
    _, degrees = _EDGES.get(die.solid, (0, 0))
    near = normals @ normals.T > np.cos(np.radians(degrees)) + 1e-6
    return np.asarray(near & ~np.eye(len(normals), dtype=bool))


def _beside(neighbours: Neighbours, solid: str) -> Array:
    """For each hypothesis, the chance that a face bordering its top shows the mark of each other one."""
    any_other = (_SAME_KIND * _COPIES - np.eye(len(_ROWS))) / (_FACE_COUNT - 1)
    seen = np.zeros((len(MARKS), len(MARKS)))
    for mark, beside in neighbours.items():
        seen[MARK_INDEX[mark], [MARK_INDEX[each] for each in beside]] = 1
    known = seen[np.ix_(_MARK, _MARK)] * _SAME_KIND * (SOLIDS.index(solid) == _SOLID)
    edges, _ = _EDGES.get(solid, (1, 0))
    known *= (1 - _ANOTHER_LAYOUT) / np.maximum(known.sum(axis=1, keepdims=True), edges)
    return np.asarray(known + (1 - known.sum(axis=1, keepdims=True)) * any_other)
