"""Muon (Keller Jordan and others, 2024): momentum whose every step is made orthogonal.

PyTorch's own takes only matrices and works in bfloat16, which most CPUs have to emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.92
_WEIGHT_DECAY = 0.02


class Muon:
    def __init__(self, weights: Iterable[Tensor]) -> None:
        self.weights = list(weights)
        self.velocities = [torch.zeros_like(weight) for weight in self.weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, velocity in zip(self.weights, self.velocities, strict=True):
            assert weight.grad is not None
            velocity.lerp_(weight.grad, 1 - _MOMENTUM)
            direction = _orthogonalised(weight.grad.lerp(velocity, _MOMENTUM).reshape(len(weight), -1))
            weight.mul_(1 - rate * _WEIGHT_DECAY).sub_(direction.reshape(weight.shape), alpha=rate)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that push every singular value towards 1."""
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
