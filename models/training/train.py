"""Trains one network on one core, from its checkpoint or else its weights if it has any, and exports it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from dicecam.vision.patches import ANGLES, D4_SIDE_SIZE, POSE_SIZE, RINGS
from models.render.studio import DieLabel, Sample
from models.training import batches, losses, networks
from models.training.datasets import load
from models.training.exporting import export, restore
from models.training.learner import COOLING_SHARE, WARM_UP_STEPS, Learner, follow

_STEPS_PER_CHECKPOINT = 1000
_BATCHES_FOR_STATISTICS = 40
STEPS_PER_AVERAGING = 5


@dataclass(frozen=True)
class Task:
    network: Callable[[], nn.Module]
    example: Callable[[np.random.Generator, Sample], batches.Example]
    loss: Callable[..., losses.Scored]
    pictures: str
    batch: int
    real_share: float
    input_shape: tuple[int, ...]
    needs_faces: bool = False

    def samples(self, work: Path, prefix: str, validation: bool) -> list[Sample]:
        return self.usable(load(work, prefix + self.pictures, validation))

    def usable(self, samples: list[Sample]) -> list[Sample]:
        if self.needs_faces:
            return [sample for sample in samples if sample.dice and _shows_faces(sample.dice[0])]
        return samples

    def draw(self, rng: np.random.Generator, pool: list[Sample], count: int) -> list[batches.Example]:
        return (
            [self.example(rng, pool[index]) for index in rng.integers(len(pool), size=count)] if pool else []
        )

    def mixed(
        self, rng: np.random.Generator, rendered: list[Sample], real: list[Sample]
    ) -> list[batches.Example]:
        real_count = round(self.batch * self.real_share) if real else 0
        return self.draw(rng, rendered, self.batch - real_count) + self.draw(rng, real, real_count)


TASKS = {
    "finder": Task(
        networks.Finder, batches.finder_example, losses.finder_loss, "tables", 48, 0.16, (128, 128, 3)
    ),
    "poser": Task(
        networks.Poser,
        batches.poser_example,
        losses.poser_loss,
        "close-ups",
        96,
        0.1,
        (POSE_SIZE, POSE_SIZE, 3),
    ),
    "reader": Task(
        networks.FaceReader,
        batches.reader_example,
        losses.reader_loss,
        "close-ups",
        192,
        0.06,
        (ANGLES, RINGS, 3),
        True,
    ),
    "d4-reader": Task(
        networks.D4Reader,
        batches.d4_example,
        losses.d4_loss,
        "d4s",
        64,
        0,
        (D4_SIDE_SIZE, D4_SIDE_SIZE, 3),
        True,
    ),
}


def train(work: Path, name: str, steps: int, cool: bool = True, rate: float = 1.0) -> None:
    """Trains until `steps` have been taken in all. Without `cool` the rate stays high for a later run.

    `rate` multiplies the learning rates.
    """
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    cv2.setNumThreads(0)
    task, checkpoint, exported = TASKS[name], work / f"{name}.pt", work / "weights" / f"{name}.onnx"
    learner, done = Learner(task.network(), task.loss, exported), 0
    if checkpoint.exists():
        done = learner.resume(checkpoint)
    rendered, real = task.samples(work, "", False), task.samples(work, "real-", False)
    checks = {"rendered": task.samples(work, "", True), "real": task.samples(work, "real-", True)}
    started = time.monotonic()
    for step in range(done + 1, steps + 1):
        rng = np.random.default_rng(step)
        learner.pace.fill_(
            rate * min(step / WARM_UP_STEPS, 1, (1 - step / steps) / COOLING_SHARE + 0.01 if cool else 1)
        )
        learner.step(*_stacked(task.mixed(rng, rendered, real)))
        if step % STEPS_PER_AVERAGING == 0:
            follow(learner.average, learner.network, max(0.015, 50 / (step + 45)))
        if step % _STEPS_PER_CHECKPOINT == 0 or step == steps:
            learner.save(checkpoint, step)
            export(learner.average, exported, task.input_shape, any_size=task.pictures == "tables")
            figures = " | ".join(
                f"{key}: {_validate(task, learner.average, pool)}" for key, pool in checks.items() if pool
            )
            print(f"{name} {step} ({time.monotonic() - started:.0f} s) {figures}", flush=True)


@torch.no_grad()
def blend(work: Path, name: str, earlier: Path) -> None:
    """Exports the mean of a network and the one that it was trained from, which does better than both."""
    torch.set_num_threads(1)
    task, rng = TASKS[name], np.random.default_rng(1)
    network, start = task.network(), task.network()
    network.load_state_dict(torch.load(work / f"{name}.pt")["average"])
    restore(start, earlier / f"{name}.onnx")
    follow(network, start, 0.5)
    # The mean has statistics of its own, which a tiny run has too few pictures to measure.
    rendered, real = task.samples(work, "", False), task.samples(work, "real-", False)
    if count := min(_BATCHES_FOR_STATISTICS, len(rendered) // task.batch):
        pictures = (_stacked(task.mixed(rng, rendered, real))[0] for _ in range(count))
        torch.optim.swa_utils.update_bn(pictures, network)
    export(network.eval(), work / "weights" / f"{name}.onnx", task.input_shape, task.pictures == "tables")


def _shows_faces(die: DieLabel) -> bool:
    return bool(die.band) and die.faces is not None and len(die.faces) > 0 and not die.stacked


def _stacked(examples: list[batches.Example]) -> list[Tensor]:
    return [torch.from_numpy(np.stack(column)) for column in zip(*examples, strict=True)]


@torch.no_grad()
def _validate(task: Task, network: nn.Module, pool: list[Sample]) -> str:
    rng, scores = np.random.default_rng(0), []
    for _ in range(12):
        pictures, *labels = _stacked(task.draw(rng, pool, task.batch))
        scores.append(task.loss(network(pictures), *labels)[1])
    return " ".join(f"{key} {np.mean([float(score[key]) for score in scores]):.3f}" for key in scores[0])
