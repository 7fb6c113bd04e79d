"""The classifier that is fitted for each taught kind of die: is this one of them, and which face?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicecam.picture import Array
from dicecam.vision.marks import SOLIDS
from dicecam.vision.patches import TURNS
from dicecam.vision.teaching.examples import TaughtKind
from dicecam.vision.teaching.features import Description
from dicecam.vision.weighing import ANSWERS

_KERNEL_SHARPNESS = 4.0
_RIDGE = 0.03
_SCORE_TO_LOG_ODDS = 12.0
_PAR_WITH_NONE_AND_ALL_TAUGHT = (0.8, 0.2)
_GENERAL_READER_WRONG = 0.01
_LIKENESS_WEIGHTS = (-0.053, 6.3, 0.85, 5.3)
"""Of paint, colour name, solid and top face: from a logistic regression on pairs of rendered dice."""
_LIKENESS_BIAS = -5.9


@dataclass(frozen=True)
class KindClassifier:
    """Plain arrays, so that a fit is stored without pickle and used without importing scikit-learn."""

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
            np.array([each.paint for each in descriptions]),
            np.mean([each.colours for each in descriptions], axis=0),
            face_mean,
            faces,
            ridge.dual_coef_,
            taught,
        )

    def membership(self, die: Description, shape: str) -> float:
        """The log odds that a die is of this kind."""
        likenesses = (
            self.paint_distance(die),
            np.sqrt(self.colours * die.colours).sum(),
            np.log(die.solids[SOLIDS.index("d10" if shape == "d100" else shape)] + 0.002),
            _kernel(_unit(die.face - self.face_mean), self.faces)[1].max(),
        )
        return float(np.dot(likenesses, _LIKENESS_WEIGHTS) + _LIKENESS_BIAS)

    def paint_distance(self, die: Description) -> float:
        return float(np.linalg.norm(self.paints - die.paint, axis=1).min())

    def chances(self, die: Description, kind: TaughtKind) -> dict[int, float]:
        """Each value's probability, given that the die is of this kind. The general reader has a say."""
        taught = self.values.tolist()
        usual = [value for shape, value in ANSWERS if shape == kind.shape]
        general = dict.fromkeys([*(kind.values or usual), *taught], 0.0)
        for (shape, value), chance in zip(ANSWERS, die.answers, strict=True):
            if value in general:
                general[value] += chance * (1 if shape == kind.shape else 0.2)
        unread = (1 - sum(general.values())) / len(general)
        odds = {value: chance + unread for value, chance in general.items()}
        scores = (_kernel(_unit(die.face - self.face_mean), self.faces)[0] @ self.coefficients).mean(axis=0)
        # With few faces taught, the ridge has seen little to score low, so only a close match counts.
        par = np.interp(len(taught) / len(general), (0, 1), _PAR_WITH_NONE_AND_ALL_TAUGHT)
        for value, score in zip(taught, scores, strict=True):
            odds[value] = (odds[value] + _GENERAL_READER_WRONG) * np.exp(
                _SCORE_TO_LOG_ODDS * max(score - par, -0.2)
            )
        total = sum(odds.values()) + 0.3 * unread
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
