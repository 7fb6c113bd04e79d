"""Trains the weights from nothing, or on from those in WORK/weights. If stopped, the same command resumes."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from models.training.datasets import render_chunk
from models.training.mining import MISTAKES_FILE, mine_mistakes
from models.training.photos import prepare_photos
from models.training.train import train

_CHUNKS = 19
_STEPS_BEFORE_PHOTOS = {"poser": 2500, "reader": 3000, "finder": 4000}
_STEPS = {"poser": 30000, "reader": 16000, "finder": 24000}
_ONE_CORE_EACH = {
    "OMP_NUM_THREADS": "1",
    "MALLOC_TRIM_THRESHOLD_": str(2**31),
    "MALLOC_MMAP_THRESHOLD_": str(2**31),
}
"""Without the last two, glibc hands every batch's memory back, and training takes a third longer."""


def rebuild(
    work: Annotated[
        Path, typer.Argument(help="A folder for data and checkpoints. The weights go in WORK/weights.")
    ],
    photos: Annotated[Path | None, typer.Option(help="The folder of real training photos.")] = None,
    longer: Annotated[float, typer.Option(help="Multiplies the renders and the steps.")] = 1.0,
) -> None:
    os.environ.update(_ONE_CORE_EACH)
    with ProcessPoolExecutor(mp_context=get_context("spawn"), max_tasks_per_child=1) as pool:
        chunks = range(max(2, round(_CHUNKS * longer)))
        list(pool.map(render_chunk, [work] * len(chunks), chunks))

        def train_all(steps: dict[str, int], cool: bool) -> None:
            runs = [
                pool.submit(train, work, name, round(count * longer), cool) for name, count in steps.items()
            ]
            for run in runs:
                run.result()

        train_all(_STEPS_BEFORE_PHOTOS, cool=False)
        if photos and not (work / "real-tables-1.pickle").exists():
            prepare_photos(work, photos)
        if not (work / MISTAKES_FILE).exists():
            mine_mistakes(work)
        train_all(_STEPS, cool=True)


if __name__ == "__main__":
    typer.run(rebuild)
