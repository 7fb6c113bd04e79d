"""Renders training pictures in numbered, seeded chunks, and loads them again."""

import pickle
from pathlib import Path

import cv2
import numpy as np

from dicecam.picture import Picture
from models.render.studio import Sample, Studio

CLOSE_UPS_PER_CHUNK, TABLES_PER_CHUNK = 7500, 2600
VALIDATION_CHUNK = 0
"""Never trained on."""


def render_chunk(work: Path, chunk: int, share: float = 1.0) -> None:
    """`share` makes a smaller chunk."""
    if (work / f"tables-{chunk}.pickle").exists():
        return
    studio = Studio(chunk, held_out_fonts=chunk == VALIDATION_CHUNK, stock=stock_for(share))
    share /= 4 if chunk == VALIDATION_CHUNK else 1
    close_ups, tables = (max(round(count * share), 8) for count in (CLOSE_UPS_PER_CHUNK, TABLES_PER_CHUNK))
    save(work / f"close-ups-{chunk}.pickle", [studio.close_up() for _ in range(close_ups)])
    save(work / f"tables-{chunk}.pickle", [studio.small_table() for _ in range(tables)])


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
