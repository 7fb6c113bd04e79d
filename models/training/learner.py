"""A network with its optimisers, on the CPU or on a GPU."""

import copy
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from models.training.exporting import restore
from models.training.losses import Scored
from models.training.optimiser import HAS_BFLOAT16, Muon

WARM_UP_STEPS, COOLING_SHARE = 60, 0.6
_MUON_RATE, _ADAM_RATE = 0.009, 0.002


class Learner:
    """It starts from the exported `weights`, if there are any. Nothing in a step waits for the GPU."""

    def __init__(
        self, network: nn.Module, loss: Callable[..., Scored], weights: Path, device: str = "cpu"
    ) -> None:
        if weights.exists():
            restore(network, weights)
        self.network: nn.Module = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = copy.deepcopy(network).eval()
        self.pace = torch.zeros((), device=device)
        """Multiplies the learning rates."""
        self._loss, self._device = loss, device
        hidden = {
            key: p for key, p in network.named_parameters() if p.ndim > 1 and not key.startswith("head")
        }
        others = [p for key, p in network.named_parameters() if key not in hidden]
        self._muon = Muon(hidden.values())
        self._adam = torch.optim.AdamW(others, self.pace.clone(), fused=True, capturable=device == "cuda")

    def step(self, pictures: Tensor, *labels: Tensor) -> dict[str, Tensor]:
        self.network.zero_grad()
        is_halved = HAS_BFLOAT16 or self._device == "cuda"
        with torch.autocast(self._device, torch.bfloat16, is_halved, cache_enabled=False):
            outputs = self.network(pictures)
        loss, scores = self._loss([output.float() for output in outputs], *labels)
        loss.backward()  # type: ignore[no-untyped-call]
        self._adam.param_groups[0]["lr"].copy_(_ADAM_RATE * self.pace)
        self._adam.step()
        self._muon.step(_MUON_RATE * self.pace)
        return {name: score.detach() for name, score in scores.items()}

    def save(self, checkpoint: Path, step: int) -> None:
        state = {
            "network": self.network.state_dict(),
            "average": self.average.state_dict(),
            "adam": self._adam.state_dict(),
            "muon": self._muon.velocities,
            "step": step,
        }
        torch.save(state, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)

    def resume(self, checkpoint: Path) -> int:
        """Gives the number of steps that had been taken."""
        saved = torch.load(checkpoint)
        self.network.load_state_dict(saved["network"])
        self.average.load_state_dict(saved["average"])
        self._adam.load_state_dict(saved["adam"])
        self._muon.velocities = saved["muon"]
        return int(saved["step"])


def follow(average: nn.Module, network: nn.Module, share: float) -> None:
    """A running average of the weights reads better than any one step's, so that is what is exported."""
    for mean, current in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
        if mean.is_floating_point():
            mean.lerp_(current, share)
