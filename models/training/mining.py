"""Collects what the finder mistakes for dice on rendered tables, for the poser to learn to refuse."""

from pathlib import Path

import numpy as np

from dicecam.capture.pictures import encode_jpeg
from dicecam.vision.finding import find_boxes, overlaps
from dicecam.vision.networks import Network
from dicecam.vision.patches import cut_crop
from models.render.scene import Camera
from models.render.studio import Sample, Studio
from models.training.datasets import decoded, save, stock_for

_MISTAKES_FILE = "close-ups-mistakes.pickle"
_SEED, _TABLES, _SIZE = 2_000_000, 2400, 448
_MOST_FROM_A_TABLE = 5
_MOST_OVERLAP = 0.2


def mine_mistakes(work: Path, share: float = 1.0) -> None:
    if (work / _MISTAKES_FILE).exists():
        return
    finder, studio = Network(work / "weights" / "finder.onnx"), Studio(_SEED, stock=stock_for(share))
    mistakes = []
    for _ in range(max(round(_TABLES * share), 1)):
        rng = studio.rng
        camera = Camera(_SIZE, _SIZE, rng.uniform(12, 55), 30, rng.uniform(0, 0.7), rng.uniform(0, 7))
        table = studio.table(camera, (_SIZE, _SIZE), int(rng.choice([0, 0, 1, 5])))
        picture = decoded(table)
        found = find_boxes(finder, picture)[:, :4]
        with_dice = overlaps(np.vstack([found, *(die.box for die in table.dice)]))[: len(found), len(found) :]
        wrong = found[with_dice.max(axis=1, initial=0) < _MOST_OVERLAP]
        wrong = wrong[(wrong[:, 2:] - wrong[:, :2]).max(axis=1) >= 15][:_MOST_FROM_A_TABLE]
        mistakes += [Sample(encode_jpeg(cut_crop(picture, box)), []) for box in wrong]
    save(work / _MISTAKES_FILE, mistakes)
