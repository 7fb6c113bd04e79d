"""Fresh examples by the thousand, each lot from a seed of its own, for other processes to make."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from dicecam.picture import Array
from dicecam.tracking.segment import paired
from models.render.changes import Changes
from models.render.studio import Sample, Studio
from models.training.batches import Example
from models.training.datasets import PICTURES, load
from models.training.train import TASKS

Lot = dict[str, list[Array]]
"""For each network, its pictures and its labels."""
_FIRST_SEED = 10_000_000
"""Beyond those of the stored chunks and the trials."""
_RENDERS_A_DIE, _CUTS_A_RENDER = 9, 3
_PAIRS_A_MAT = 25
_STORED_SHARE, _REAL_WORTH = 0.05, 0.6
"""The finder's mistakes among the renders, and the photos' share as a part of that in a short run."""


def make_lot(work: Path, names: Sequence[str], seed: int, count: int) -> Lot:
    """`names` are of networks that learn from one sort of picture, and `count` of those are rendered."""
    cv2.setNumThreads(0)
    rng = np.random.default_rng(_FIRST_SEED + seed)
    if "segmenter" in names:
        return {"segmenter": _columns(changes(rng, count))}
    pictures = TASKS[names[0]].pictures
    studio = Studio(_FIRST_SEED + seed, stock=count // _RENDERS_A_DIE + 12)
    fresh, stored = [PICTURES[pictures][1](studio) for _ in range(count)], _stored(work, pictures)
    fresh += [stored[at] for at in rng.permutation(len(stored))[: round(_STORED_SHARE * count)]]
    lot = {}
    for name in names:
        task, cuts = TASKS[name], _CUTS_A_RENDER * count
        examples = [task.example(rng, sample) for sample in task.usable(fresh) * _CUTS_A_RENDER]
        examples += task.draw(
            rng, task.usable(_stored(work, f"real-{pictures}")), round(cuts * task.real_share * _REAL_WORTH)
        )
        lot[name] = _columns(examples)
    return lot


def changes(rng: np.random.Generator, count: int) -> list[Example]:
    source = Changes(rng, count // _PAIRS_A_MAT + 2)
    pairs = (source.pair() for _ in range(count))
    return [(paired(picture, mat), things, classes) for picture, mat, classes, things in pairs]


@cache
def _stored(work: Path, name: str) -> list[Sample]:
    return load(work, name)


def _columns(examples: list[Example]) -> list[Array]:
    return [np.stack(column) for column in zip(*examples, strict=True)]
