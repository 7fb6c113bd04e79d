"""Varies whole batches where they lie. A GPU takes each example many times, since rendering is slower."""

import torch
from torch import Tensor
from torch.nn import functional

from dicecam.vision.patches import ANGLES, TURNS
from models.training.batches import UNKNOWN

Batch = list[Tensor]


def of_changes(pairs: Tensor, things: Tensor, classes: Tensor) -> Batch:
    flips = _chance(pairs, 0.5, 3)
    return [_flipped(pairs, flips), _flipped_rows(things, flips, pairs.shape[1]), _flipped(classes, flips)]


def of_dice(crops: Tensor, whole: Tensor, faces: Tensor, only_top: Tensor) -> Batch:
    flips = _chance(crops, 0.5, 3)
    faces = _flipped_rows(faces, flips, crops.shape[1])
    faces[..., 4:6] = _flipped_points(faces[..., 4:6], flips, 0)
    return [_spoiled(_flipped(crops, flips)), whole, faces, only_top]


def of_faces(patches: Tensor, marks: Tensor, turns: Tensor) -> Batch:
    rows = torch.randint(ANGLES, turns.shape, device=turns.device)
    order = (torch.arange(ANGLES, device=turns.device) - rows[:, None]) % ANGLES
    turned = patches.gather(1, order[..., None, None].expand_as(patches))
    return [
        _spoiled(turned),
        marks,
        torch.where(turns == UNKNOWN, turns, (turns + rows * TURNS / ANGLES) % TURNS),
    ]


def _chance(batch: Tensor, share: float, count: int = 1) -> Tensor:
    return torch.rand(count, len(batch), device=batch.device) < share


def _where(flags: Tensor, changed: Tensor, unchanged: Tensor) -> Tensor:
    return torch.where(flags.reshape(-1, *[1] * (unchanged.ndim - 1)), changed, unchanged)


def _flipped(pictures: Tensor, flips: Tensor) -> Tensor:
    """Across, down, and about the diagonal."""
    pictures = _where(flips[0], pictures.flip(2), pictures)
    pictures = _where(flips[1], pictures.flip(1), pictures)
    return _where(flips[2], pictures.transpose(1, 2), pictures).contiguous()


def _flipped_points(points: Tensor, flips: Tensor, side: int) -> Tensor:
    points = torch.where(flips[:2].T[:, None], side - points, points)
    return _where(flips[2], points.flip(2), points)


def _flipped_rows(rows: Tensor, flips: Tensor, side: int) -> Tensor:
    return torch.cat([rows[..., :1], _flipped_points(rows[..., 1:3], flips, side), rows[..., 3:]], 2)


def _spoiled(pictures: Tensor) -> Tensor:
    """Uneven light, another tone curve, blur or sharpening, and grain. Colours keep their names."""
    x = pictures.permute(0, 3, 1, 2).float() / 255

    def normal(spread: float, channels: int = 1, cells: int = 1) -> Tensor:
        return spread * torch.randn(len(x), channels, cells, cells, device=x.device)

    light = functional.interpolate(
        normal(0.12, 1, 5) * normal(1) + normal(0.025, 3, 5), x.shape[2:], mode="bilinear"
    )
    x = x.clamp(min=0.004) ** normal(0.12).exp() * (light + normal(0.1)).exp()
    x = x + normal(0.5).clamp(max=1) * (functional.avg_pool2d(x, 3, 1, 1, count_include_pad=False) - x)
    x = x + normal(0.012) * torch.randn_like(x)
    spoiled = (x.clamp(0, 1) * 255).permute(0, 2, 3, 1)
    return _where(_chance(pictures, 0.5)[0], spoiled, pictures.float()).contiguous()
