"""Trains networks side by side for a given time, on renders that the other cores make meanwhile.

python -m models.training.streaming WORK segmenter poser reader --minutes 9

It starts from WORK/weights and writes there. It is meant for a GPU, and very slow without one.
"""

import itertools
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import torch
import typer
from torch import Tensor, nn

from dicecam.picture import Array
from models.training import echoes, losses, networks
from models.training.exporting import export
from models.training.learner import COOLING_SHARE, Learner
from models.training.streams import Lot, make_lot

_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_SCALE = 1 if _DEVICE == "cuda" else 1 / 16
"""Of batches, lots and pools."""
_POOL_BYTES = 14e9
_WARM_UP_SHARE = 0.03
_REPORT_EVERY_S = 45


@dataclass(frozen=True)
class _Course:
    network: Callable[[], nn.Module]
    loss: Callable[..., losses.Scored]
    echo: Callable[..., echoes.Batch]
    batch: int
    pictures: str


_COURSES = {
    "segmenter": _Course(networks.Segmenter, losses.segmenter_loss, echoes.of_changes, 192, "changes"),
    "poser": _Course(networks.Poser, losses.poser_loss, echoes.of_dice, 512, "close-ups"),
    "reader": _Course(networks.FaceReader, losses.reader_loss, echoes.of_faces, 160, "close-ups"),
}
_LOTS = ["changes", "close-ups"]
"""The order in which they are rendered, over and over."""
_LOT_SIZE = 1200


class _Pupil:
    """One network, and a pool of its latest examples."""

    def __init__(self, course: _Course, weights: Path) -> None:
        self._course, self._weights = course, weights
        self.learner = Learner(course.network(), course.loss, weights, _DEVICE)
        self.steps = self.examples = 0
        self.scores: dict[str, Tensor] = {}
        self._pool: list[Tensor] = []
        self._filled = torch.zeros((), device=_DEVICE)
        self._stream = torch.cuda.Stream() if _DEVICE == "cuda" else None  # type: ignore[no-untyped-call]
        self._graph: torch.cuda.CUDAGraph | None = None

    def take(self, columns: list[Array]) -> None:
        with torch.cuda.stream(self._stream) if self._stream else nullcontext():
            tensors = [torch.from_numpy(column).to(_DEVICE) for column in columns]
            room = int(_POOL_BYTES * _SCALE / max(sum(column[0].nbytes for column in columns), 8000))
            self._pool = self._pool or [it.new_empty(room, *it.shape[1:]) for it in tensors]
            places = (self.examples + torch.arange(len(tensors[0]), device=_DEVICE)) % room
            for pool, tensor in zip(self._pool, tensors, strict=True):
                pool[places] = tensor
            self.examples += len(places)
            self._filled.fill_(min(self.examples, room))

    def learn(self, pace: float) -> None:
        """On a GPU, steps are replayed from a recording. Python would take longer than they do."""
        self.steps += 1
        with torch.cuda.stream(self._stream) if self._stream else nullcontext():
            self.learner.pace.fill_(pace)
            if self._graph:
                return self._graph.replay()
            self._step()
        if self._stream and self.steps > 3:
            self._graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._step()

    def save(self) -> None:
        shape = tuple(self._pool[0].shape[1:])
        export(
            self.learner.network.cpu().eval(),
            self._weights,
            shape,
            any_size=self._course.pictures == "changes",
        )

    def _step(self) -> None:
        chosen = (
            torch.randint(2**31 - 1, (round(self._course.batch * _SCALE),), device=_DEVICE)
            % self._filled.long()
        )
        self.scores = self.learner.step(*self._course.echo(*(pool[chosen] for pool in self._pool)))


def _lots(work: Path, names: list[str], seed: int) -> Iterator[list[Lot]]:
    """Each time, those that have been finished since the last."""
    served = {kind: [name for name in names if _COURSES[name].pictures == kind] for kind in _LOTS}
    orders = enumerate(itertools.cycle(served[kind] for kind in _LOTS if served[kind]), seed * 100_000)
    workers = max((os.cpu_count() or 1) - 1, 1)
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    jobs: list[Future[Lot]] = []
    try:
        while True:
            for number, order in itertools.islice(orders, workers + 2 - len(jobs)):
                jobs.append(pool.submit(make_lot, work, order, number, round(_LOT_SIZE * _SCALE)))
            done = [job for job in jobs if job.done()]
            jobs = [job for job in jobs if job not in done]
            yield [job.result() for job in done]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def main(work: Path, names: list[str], minutes: float = 9, rate: float = 0.7, seed: int = 0) -> None:
    """`rate` multiplies the learning rates. Give each further run a `seed` of its own."""
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    torch.backends.cudnn.benchmark = True
    lots, started = _lots(work, names, seed), time.monotonic()
    next(lots)
    pupils = {name: _Pupil(_COURSES[name], work / "weights" / f"{name}.onnx") for name in names}
    first_step = reported = None
    while not all(it.steps for it in pupils.values()) or time.monotonic() - started < 60 * minutes:
        for lot in next(lots):
            for name, columns in lot.items():
                pupils[name].take(columns)
        if not all(it.examples for it in pupils.values()):
            time.sleep(0.2)
            continue
        now = time.monotonic()
        first_step, reported = first_step or now, reported or now
        done = min((now - first_step) / max(started + 60 * minutes - first_step, 1), 1)
        for pupil in [*pupils.values()] * 3:
            pupil.learn(rate * min(done / _WARM_UP_SHARE, 1, (1 - done) / COOLING_SHARE))
        if _DEVICE == "cuda":
            torch.cuda.synchronize()
        if now - reported > _REPORT_EVERY_S:
            reported = now
            for name, pupil in pupils.items():
                figures = " ".join(f"{key} {float(score):.3f}" for key, score in pupil.scores.items())
                print(
                    f"{now - started:.0f} s, {name}: {pupil.steps} steps on {pupil.examples}, {figures}",
                    flush=True,
                )
    for pupil in pupils.values():
        pupil.save()


if __name__ == "__main__":
    typer.run(main)
