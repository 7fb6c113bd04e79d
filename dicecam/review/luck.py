"""How lucky some rolls were, against their exact odds.

A roll's rank is the share of its possible results that it beat, with equal results counting half. With fair
dice the expected rank is exactly one half, whatever is rolled, so attacks, damage and turn orders can be
averaged.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

USUAL = 0.95
"""The share of evenings with fair dice that the usual range covers."""
_STEPS = 200
"""Ranks are rounded to this many steps, so that the chance of every sum of them can be worked out."""


@dataclass(frozen=True)
class RollLuck:
    """What one roll gave, among all that it could have."""

    chances: tuple[float, ...]
    """Of each possible result, from the worst for the roller to the best."""
    place: int
    """Which of them came up."""

    @property
    def ranks(self) -> NDArray[np.float64]:
        chances = np.array(self.chances)
        return np.asarray(np.cumsum(chances) - chances / 2, np.float64)

    @property
    def rank(self) -> float:
        return float(self.ranks[self.place])


@dataclass(frozen=True)
class PlayerLuck:
    ranks: tuple[float, ...]
    mean_rank: float
    usual_range: tuple[float, float]
    """Where fair dice put the mean rank of these same rolls."""
    as_lucky: float
    """The chance that fair dice do at least this well."""
    as_unlucky: float


def _chances_of_sum(each: Sequence[NDArray[np.number]]) -> NDArray[np.number]:
    """Convolves by halves. scipy.signal could, but loading it costs a running table 60 MB."""
    if len(each) == 1:
        return each[0]
    first, second = _chances_of_sum(each[: len(each) // 2]), _chances_of_sum(each[len(each) // 2 :])
    size = len(first) + len(second) - 1
    return np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size), size)


def luck_of(results: Sequence[RollLuck]) -> PlayerLuck:
    """Counts every way that the rolls could have gone: a normal curve is a poor fit for a few rolls."""
    steps = [np.rint(_STEPS * result.ranks).astype(int) for result in results]
    each = [np.bincount(step, result.chances) for step, result in zip(steps, results, strict=True)]
    sums = np.clip(_chances_of_sum(each), 0, None)
    rolled = sum(step[result.place] for step, result in zip(steps, results, strict=True))
    tail = (1 - USUAL) / 2
    low, high = np.searchsorted(np.cumsum(sums), [tail, 1 - tail]) / (_STEPS * len(results))
    return PlayerLuck(
        ranks=tuple(result.rank for result in results),
        mean_rank=fmean(result.rank for result in results),
        usual_range=(float(low), float(high)),
        as_lucky=min(1.0, float(sums[rolled:].sum())),
        as_unlucky=min(1.0, float(sums[: rolled + 1].sum())),
    )
