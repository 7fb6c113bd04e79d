"""Renders training pictures in numbered, seeded chunks, and loads them again."""

import pickle
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from dicecam.picture import Picture
from models.render.studio import Sample, Studio

VALIDATION_CHUNK = 0
"""Never trained on."""
PICTURES: dict[str, tuple[int, Callable[[Studio], Sample]]] = {
    "close-ups": (7500, Studio.close_up),
    "tables": (2600, Studio.small_table),
    "d4s": (5000, Studio.close_up_of_a_die),
}
"""How many of each sort make a chunk, and how one is drawn."""


def render_chunk(work: Path, pictures: str, chunk: int, share: float = 1.0) -> None:
    """`share` makes a smaller chunk."""
    if (path := work / f"{pictures}-{chunk}.pickle").exists():
        return
    count, draw = PICTURES[pictures]
    studio = Studio(
        100 * chunk + list(PICTURES).index(pictures),
        held_out_fonts=chunk == VALIDATION_CHUNK,
        stock=stock_for(share),
        mostly="d4" if pictures == "d4s" else None,
    )
    share /= 4 if chunk == VALIDATION_CHUNK else 1
    save(path, [draw(studio) for _ in range(max(round(count * share), 8))])


def stock_for(share: float) -> int:
    """How many different dice a studio needs, for this share of a full job."""
    return max(round(900 * share), 12)


def save(path: Path, samples: list[Sample]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(samples))
    partial.replace(path)


def load(work: Path, name: str, validation: bool = False) -> list[Sample]:
    samples: list[Sample] = []
    for path in sorted(work.glob(f"{name}-*.pickle")):
        if (path.stem == f"{name}-{VALIDATION_CHUNK}") == validation:
            samples += pickle.loads(path.read_bytes())
    return samples


def decoded(sample: Sample) -> Picture:
    picture = cv2.imdecode(np.frombuffer(sample.jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return picture
