"""Makes a folder of weights: renders, trains, quantises and fits. The same command resumes a stopped run."""

import os
import shutil
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import typer

from dicecam.vision.networks import QUANTISED
from models.training.datasets import VALIDATION_CHUNK, render_chunk
from models.training.fitting import FIRST_GUESS, fit_constants
from models.training.mining import mine_mistakes
from models.training.photos import prepare_photos
from models.training.quantising import quantise
from models.training.train import STEPS_PER_AVERAGING, TASKS, blend, train

_CHUNKS = 12
_STEPS_FROM_NOTHING = {"poser": 2500, "reader": 3000, "finder": 4000, "d4-reader": 1000}
"""Enough for the networks to locate the dice in the photos, and to make mistakes worth learning from."""
_STEPS = {"poser": 6000, "finder": 4500, "d4-reader": 8000, "reader": 3600}
_RATE_FROM_WEIGHTS = 0.3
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
    start_from: Annotated[Path | None, typer.Option(help="A folder of weights to train on from.")] = None,
    longer: Annotated[float, typer.Option(help="Multiplies the renders and the steps.")] = 1.0,
    keep: Annotated[
        list[str] | None, typer.Option(help="A network of --start-from to leave as it is. May be repeated.")
    ] = None,
) -> None:
    os.environ.update(_ONE_CORE_EACH)
    trained = [name for name in TASKS if start_from and (start_from / f"{name}.onnx").exists()]
    if unknown := sorted(set(keep or ()) - set(trained)):
        raise typer.BadParameter(f"--start-from has no network named {unknown[0]}", param_hint="--keep")
    changing = [name for name in _STEPS if name not in (keep or ())]
    if not (weights := work / "weights").exists():
        weights.mkdir(parents=True)
        FIRST_GUESS.save(weights)
        files = [f"{name}.onnx" for name in trained] + [f"{name}{QUANTISED}" for name in keep or ()]
        for path in [start_from / name for name in files] if start_from else ():
            shutil.copy(path, weights)
    chunks = max(2, round(_CHUNKS * longer))
    share = min(_CHUNKS * longer / chunks, 1)

    def steps(counts: dict[str, int], name: str) -> int:
        return max(round(counts[name] * longer), STEPS_PER_AVERAGING)

    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        wanted = set(product((TASKS[name].pictures for name in changing), range(chunks)))
        wanted.add(("close-ups", VALIDATION_CHUNK))  # The constants are fitted on it.
        _finish([pool.submit(render_chunk, work, *each, share) for each in sorted(wanted)])
        new = [name for name in TASKS if name not in trained]
        _finish([pool.submit(train, work, name, steps(_STEPS_FROM_NOTHING, name), False) for name in new])
        _finish(
            [pool.submit(mine_mistakes, work, min(longer, 1))]
            + ([pool.submit(prepare_photos, work, photos)] if photos else [])
        )
        rates = dict.fromkeys(new, 1.0) | dict.fromkeys(trained, _RATE_FROM_WEIGHTS)
        _finish([pool.submit(train, work, name, steps(_STEPS, name), True, rates[name]) for name in changing])
        if start_from:
            _finish([pool.submit(blend, work, name, start_from) for name in changing if name in trained])
        _finish([pool.submit(quantise, work, name) for name in changing])
    fit_constants(work, photos, min(longer, 1))


def _finish(jobs: list[Future[None]]) -> None:
    for job in jobs:
        job.result()


if __name__ == "__main__":
    typer.run(rebuild)
