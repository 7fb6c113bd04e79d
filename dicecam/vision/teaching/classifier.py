"""The classifier that is fitted for each taught kind of die: is this one of them, and which face?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicecam.picture import Array
from dicecam.vision.marks import SOLIDS
from dicecam.vision.patches import TURNS
from dicecam.vision.teaching.features import Description
from dicecam.vision.weighing import ANSWERS

_KERNEL_SHARPNESS = 4.0
_RIDGE = 0.03
_SCORE_TO_LOG_ODDS = 12.0
_SCORE_OF_AN_UNTAUGHT_FACE = 0.3
_GENERAL_READER_WRONG = 0.01
_LIKENESS_WEIGHTS = np.array([12.0, -0.06, 3.0, 0.8, 6.0])
_LIKENESS_BIAS = -13.0


@dataclass(frozen=True)
class KindClassifier:
    """Plain arrays, so that a fit is stored without pickle and used without importing scikit-learn."""

    bodies: Array
    paints: Array
    colours: Array
    face_mean: Array
    faces: Array
    coefficients: Array
    values: Array

    @classmethod
    def fit(cls, descriptions: Sequence[Description], values: Sequence[int]) -> "KindClassifier":
        from sklearn.kernel_ridge import KernelRidge

        cuts = np.concatenate([each.face for each in descriptions])
        face_mean = cuts.mean(axis=(0, 1))
        faces, taught = _unit(cuts - face_mean), np.unique(values)
        wanted = np.repeat(np.array(values)[:, None] == taught, len(cuts) // len(values), axis=0)
        ridge = KernelRidge(alpha=_RIDGE, kernel="precomputed").fit(_kernel(faces, faces)[0], wanted * 1.0)
        return cls(
            _unit(np.array([each.body for each in descriptions])),
            np.array([each.paint for each in descriptions]),
            np.mean([each.colours for each in descriptions], axis=0),
            face_mean,
            faces,
            ridge.dual_coef_,
            taught,
        )

    def likenesses(self, die: Description, shape: str) -> Array:
        """How alike a die and the examples are in body, paint, colour name, solid and top face."""
        solid = die.solids[SOLIDS.index("d10" if shape == "d100" else shape)]
        return np.array(
            [
                np.sort(self.bodies @ _unit(die.body[None])[0])[-3:].mean(),
                np.linalg.norm(self.paints - die.paint, axis=1).min(),
                np.sqrt(self.colours * die.colours).sum(),
                np.log(solid + 0.002),
                _kernel(_unit(die.face - self.face_mean), self.faces)[1].max(),
            ]
        )

    def membership(self, die: Description, shape: str) -> float:
        """The log odds that a die is of this kind."""
        return float(self.likenesses(die, shape) @ _LIKENESS_WEIGHTS + _LIKENESS_BIAS)

    def chances(self, die: Description, shape: str) -> dict[int, float]:
        """Each value's probability, given that the die is of this kind. The general reader has a say."""
        odds: dict[int, float] = {}
        for (answer_shape, value), chance in zip(ANSWERS, die.answers, strict=True):
            odds[value] = odds.get(value, 0) + chance * (1 if answer_shape == shape else 0.2)
        unread = 1 - sum(odds.values())
        scores = (_kernel(_unit(die.face - self.face_mean), self.faces)[0] @ self.coefficients).mean(axis=0)
        for value, score in zip(self.values.tolist(), scores, strict=True):
            general = odds.get(value, 0) + _GENERAL_READER_WRONG + unread / max(len(self.values), 4)
            odds[value] = general * np.exp(_SCORE_TO_LOG_ODDS * (score - _SCORE_OF_AN_UNTAUGHT_FACE))
        total = sum(odds.values()) + 0.1 * unread
        return {value: float(each / total) for value, each in odds.items()}


def _unit(features: Array) -> Array:
    lengths = np.sqrt((features**2).sum(axis=tuple(range(1, features.ndim)), keepdims=True))
    return np.asarray(features / (lengths + 1e-9), np.float32)


def _kernel(faces: Array, others: Array) -> tuple[Array, Array]:
    """A Gaussian kernel summed over every turn of one face against another, and the best turn's cosine."""
    flat = others.reshape(len(others), -1).T
    total, best = np.zeros((len(faces), len(others))), np.full((len(faces), len(others)), -1.0)
    for turn in range(TURNS):
        cosines = np.roll(faces, turn, axis=1).reshape(len(faces), -1) @ flat
        total += np.exp(_KERNEL_SHARPNESS * (cosines - 1))
        np.maximum(best, cosines, out=best)
    return total, best
