"""Muon (Keller Jordan and others, 2024): momentum whose every step is made orthogonal.

PyTorch's own takes only matrices and always works in bfloat16, which most CPUs have to emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Where the processor has it, training in bfloat16 takes little more than half the time."""
_MOMENTUM = 0.92
_WEIGHT_DECAY = 0.02


class Muon:
    def __init__(self, weights: Iterable[Tensor]) -> None:
        self.weights = list(weights)
        self.velocities = [torch.zeros_like(weight) for weight in self.weights]

    @torch.no_grad()
    def step(self, rate: Tensor) -> None:
        for weight, velocity in zip(self.weights, self.velocities, strict=True):
            assert weight.grad is not None
            velocity.lerp_(weight.grad, 1 - _MOMENTUM)
            direction = _orthogonalised(weight.grad.lerp(velocity, _MOMENTUM).reshape(len(weight), -1))
            weight.mul_(1 - rate * _WEIGHT_DECAY).sub_(direction.reshape(weight.shape) * rate)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that push every singular value towards 1."""
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-7)
    matrix = matrix.bfloat16() if HAS_BFLOAT16 or matrix.is_cuda else matrix
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix.float()
