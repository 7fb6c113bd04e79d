"""Which face is up. All dice on a mat share one "up", so they vote on the camera's tilt and lens.

A die that has no face pointing that way is cocked.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dicecam.picture import Array
from dicecam.vision.detection import Detection
from dicecam.vision.networks import softmax

_FOCAL_LENGTHS = np.array([0.62, 0.85, 1.25, 3.0])
"""In lengths of the picture's longer side: from a wide webcam to a picture cut from a larger one."""
_FOCAL_PRIOR = np.array([0.2, 0.4, 0.25, 0.15])
_COCKED_LIKELIHOOD = 1.5e-3
_APPEARANCE_WEIGHT = 0.4
"""The poser is too sure of how a top face looks, on dice that it has not seen."""
_MOST_ODDS_BY_LOOKS = ((80, 120), (7, 100))
"""By pixels across. Looks have been checked only on photos of large dice.

On smaller ones they cannot make a top sure, while another face is the top in a quarter of the likely poses.
"""
_WORTH_OF_A_VOTE = 0.7
"""The same dice are thrown again and again, and the errors of their normals repeat."""
_KEPT_OF_THE_PAST = 0.95
_CHANCE_THAT_CAMERA_MOVED = 1e-4
"""Without the background showing it, as over a plain mat."""
_SETTLED_DEGREES = 7


def _possible_ups() -> Array:
    steps = np.arange(-15, 16) * 0.06
    leans = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    return unit_normals(leans[np.hypot(*leans.T) < 0.91]).astype(np.float32)


def unit_normals(leans: Array) -> Array:
    """x runs right, y down and z towards the camera."""
    normals = np.column_stack([leans, np.sqrt(np.clip(1 - (leans**2).sum(axis=1), 0.01, 1))])
    return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))


_UPS = _possible_ups()


@dataclass(frozen=True)
class Stance:
    tops: Array
    """For each face, the probability that it is the top one."""
    cocked: float


class Tilt:
    """A belief about the camera's pose: a probability for each focal length with each possible up."""

    def __init__(self, degrees: float | None = None) -> None:
        self._prior = self.belief = _prior(degrees)

    @property
    def degrees(self) -> float:
        """The angle between the camera's line of sight and straight down."""
        return float(np.degrees(self._by_lens.sum(axis=0) @ np.arccos(_UPS[:, 2])))

    @property
    def direction_degrees(self) -> float:
        """Which way the tops of dice lean in the picture, clockwise from straight up."""
        x, y, _ = self._by_lens.sum(axis=0) @ _UPS
        return math.degrees(math.atan2(x, -y))

    @property
    def field_of_view_degrees(self) -> float:
        """Along the picture's longer side."""
        return float(self._by_lens.sum(axis=1) @ np.degrees(2 * np.arctan(0.5 / _FOCAL_LENGTHS)))

    @property
    def is_settled(self) -> bool:
        agreement = np.linalg.norm(self._by_lens.sum(axis=0) @ _UPS)
        return bool(agreement > math.cos(math.radians(_SETTLED_DEGREES)))

    @property
    def _by_lens(self) -> Array:
        return self.belief.reshape(-1, len(_UPS))

    def stances(self, dice: Sequence[Detection], size: tuple[int, int]) -> list[Stance]:
        """Each die's stance in a picture of `size` (width, height). Each must have a face."""
        if not dice:
            return []
        fits = _fits(dice, size)
        votes = _votes(dice, fits)
        evidence = self._log_belief() + votes.sum(axis=0)
        beliefs_of_others = np.exp(np.maximum(evidence - evidence.max() - votes, -40).astype(np.float32))
        stances = []
        for fit, belief in zip(fits, beliefs_of_others, strict=True):
            tops, cocked = (fit @ belief).astype(float) + 1e-30, belief.sum() * _COCKED_LIKELIHOOD
            stances.append(Stance(tops / tops.sum(), float(cocked / (cocked + tops.sum()))))
        return stances

    def learn(self, dice: Sequence[Detection], size: tuple[int, int]) -> None:
        """From the dice of one throw. Only their geometry counts, never what they were read as."""
        if dice:
            votes = _votes(dice, _fits(dice, size)).sum(axis=0)
            self.belief = softmax(_KEPT_OF_THE_PAST * self._log_belief() + _WORTH_OF_A_VOTE * votes)

    def learn_top(self, die: Detection, tops: Array, size: tuple[int, int]) -> None:
        """From a player's answer, which gives the chance that each of the die's faces was the top."""
        fit = tops @ _pointing_up([die], size)
        self.belief = softmax(self._log_belief() + np.log(fit + _COCKED_LIKELIHOOD))

    def _log_belief(self) -> Array:
        return np.asarray(np.log(self.belief + _CHANCE_THAT_CAMERA_MOVED * self._prior + 1e-30))


@lru_cache(maxsize=4)
def _prior(degrees: float | None) -> Array:
    x, y = _UPS[:, 0], _UPS[:, 1]
    overhead, any_way = _bell(np.hypot(x, y), 0.14), _bell(np.hypot(x, y), 0.38)
    # Most cameras stand upright and look down and forwards, which moves top faces up the picture.
    upright = _bell(x, 0.13) * (y <= 0)
    shares = ((0.3, overhead), (0.58, upright), (0.12, any_way))
    ups = sum(share * part / part.sum() for share, part in shares)
    if degrees is not None:
        ups = ups * (0.02 + _bell(np.arccos(_UPS[:, 2]) - np.radians(degrees), 0.1))
    return np.outer(_FOCAL_PRIOR, ups / np.sum(ups)).ravel()


def _bell(distances: Array, spread: float) -> Array:
    return np.asarray(np.exp(-0.5 * (distances / spread) ** 2))


def _votes(dice: Sequence[Detection], fits: list[Array]) -> Array:
    totals = np.stack([fit.sum(axis=0) for fit in fits]) + np.float32(_COCKED_LIKELIHOOD)
    # A pattern on the mat repeats, so it could outvote the dice.
    return np.asarray(np.log(totals) * np.array([[die.presence**4] for die in dice], np.float32))


def _fits(dice: Sequence[Detection], size: tuple[int, int]) -> list[Array]:
    """For each die, the likelihood that each face is its top: a column for each lens and possible up."""
    fits = _pointing_up(dice, size)
    fits *= np.concatenate([_looks_like_top(die) for die in dice]).astype(np.float32)[:, None]
    return np.split(fits, np.cumsum([len(die.faces) for die in dice[:-1]]).astype(int))


def _pointing_up(dice: Sequence[Detection], size: tuple[int, int]) -> Array:
    normals = unit_normals(np.array([face.lean for die in dice for face in die.faces]))
    centres = np.array([die.box[:2] + die.box[2:] for die in dice for _ in die.faces]) / 2
    errors = np.array([[die.normal_error] for die in dice for _ in die.faces], np.float32)
    to_camera = np.empty((len(normals), len(_FOCAL_LENGTHS), 3))
    to_camera[..., :2], to_camera[..., 2] = (
        (np.array(size) / 2 - centres[:, None]) / max(size),
        _FOCAL_LENGTHS,
    )
    to_camera /= np.linalg.norm(to_camera, axis=2, keepdims=True)
    # Two reflections make the smallest turn from the camera's axis to the line of sight.
    halfway, flipped = to_camera + np.array([0, 0, 1]), normals[:, None] * (1, 1, -1)
    turned = flipped - halfway * (halfway * flipped).sum(axis=2, keepdims=True) / halfway[..., 2:]
    closeness = (turned.reshape(-1, 3).astype(np.float32) @ _UPS.T).reshape(len(normals), -1) - 1
    return np.asarray(np.exp(np.maximum(closeness / errors**2, -30)))


def _looks_like_top(die: Detection) -> Array:
    looks = _APPEARANCE_WEIGHT * np.array([face.top_logit for face in die.faces])
    looks = np.maximum(looks, looks.max() - np.log(np.interp(die.size, *_MOST_ODDS_BY_LOOKS)))
    return softmax(looks + 2 * np.log([face.score for face in die.faces]))
