"""Trains the segmenter on renders, in about ten minutes of one core."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dicecam.paths import bundled
from dicecam.tracking.segment import network_input
from models.segmenter.examples import SIDE, Examples
from models.training.optimiser import HAS_BFLOAT16

_BATCH = 16
_CLASSES = 3
_WEIGHTS = (1.0, 3.0, 2.0)
"""Of the mat, things and hands. To overlook either is worse than to see one too many."""


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Segmenter(nn.Module):
    """From the logarithms of a picture and of the mat, with sides that 16 divides, to half-size logits."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(6, 16, 2, 2), _conv(16, 32, 2))
        self.middle = nn.Sequential(_conv(32, 32, 2), _conv(32, 32))
        self.coarse = nn.Sequential(_conv(32, 48, 2), _conv(48, 48), _conv(48, 48), _conv(48, 32, size=1))
        self.middle_again = _conv(32, 32)
        self.fine_again = nn.Sequential(_conv(32, 16), nn.Conv2d(16, 4 * _CLASSES, 1), nn.PixelShuffle(2))

    def forward(self, inputs: Tensor) -> Tensor:
        fine = self.fine(inputs)
        middle = self.middle(fine)
        middle = self.middle_again(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        logits: Tensor = self.fine_again(fine + functional.interpolate(middle, scale_factor=2))
        return logits


def _varied(rng: np.random.Generator, pairs: np.ndarray, labels: np.ndarray) -> tuple[Tensor, Tensor]:
    flip = int(rng.integers(-1, 3))
    if flip < 2:
        pairs, labels = (np.stack([cv2.flip(each, flip) for each in it]) for it in (pairs, labels))
    if rng.random() < 0.5:
        pairs, labels = (np.stack([cv2.transpose(each) for each in it]) for it in (pairs, labels))
    inputs = torch.from_numpy(network_input(pairs.reshape(-1, SIDE, 6)).reshape(pairs.shape))
    return inputs.permute(0, 3, 1, 2), torch.from_numpy(labels).long()


class _ChannelsLast(nn.Sequential):
    def forward(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self[0](inputs.permute(0, 3, 1, 2))
        return logits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=16_000)
    parser.add_argument("--steps", type=int, default=15_000)
    parser.add_argument("--out", type=Path, default=bundled("models", "weights") / "segmenter.onnx")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    examples = Examples(rng)
    pairs, labels = map(np.stack, zip(*(next(examples) for _ in range(arguments.examples)), strict=True))
    export(train(rng, pairs, labels, arguments.steps), arguments.out)


def train(rng: np.random.Generator, pairs: np.ndarray, labels: np.ndarray, steps: int) -> Segmenter:
    network = Segmenter().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=steps, pct_start=0.08)
    losses = []
    for step in range(1, steps + 1):
        chosen = rng.integers(len(pairs), size=_BATCH)
        inputs, truth = _varied(rng, pairs[chosen], labels[chosen])
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            logits = network(inputs)
        loss = functional.cross_entropy(logits.float(), truth, torch.tensor(_WEIGHTS))
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"step {step}: loss {np.mean(losses[-500:]):.4f}", flush=True)
    trained: Segmenter = network.eval()
    return trained


def export(network: Segmenter, path: Path) -> None:
    torch.onnx.export(
        _ChannelsLast(network).eval(),
        (torch.zeros((1, SIDE, SIDE, 6)),),
        path,
        input_names=["pictures"],
        dynamic_axes={"pictures": {1: "height", 2: "width"}},
        opset_version=17,
        dynamo=False,  # The newer exporter writes this machine's paths into the file.
    )


if __name__ == "__main__":
    main()
