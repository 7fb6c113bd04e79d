"""What each network is asked to get right. Each loss also returns figures for the log."""

import torch
from torch import Tensor
from torch.nn import functional

from dicecam.tracking.segment import SPOT_STRIDE
from dicecam.vision.marks import COLOUR_LOGITS, IS_DIE, IS_STACKED, MARK_INDEX, PIPS, SOLID_LOGITS
from dicecam.vision.patches import FINDER_STRIDE, POSE_STRIDE, TURNS
from models.training.batches import UNKNOWN

Scored = tuple[Tensor, dict[str, Tensor]]
_SYMMETRIC_MARKS = [MARK_INDEX[mark] for mark in (*PIPS, "minus", "plus", "blank")]


def finder_loss(outputs: tuple[Tensor, ...], dice: Tensor, stride: int = FINDER_STRIDE) -> Scored:
    cells = outputs[0].flatten(2).transpose(1, 2)
    closeness, nearest, offsets = _assign(
        dice, dice[..., 3:5].mean(-1) * 0.17 + 1, outputs[0].shape[-1], stride
    )
    sizes = nearest[..., 3:5].clamp(min=1)
    count = dice[..., 0].sum().clamp(min=1)
    optional = (nearest[..., 5] > 0) & (closeness > 0.02)
    centres = (_centre_loss(cells[..., 0], closeness) * ~optional).sum() / count
    misplaced = ((cells[..., 1:3] - offsets) * stride / sizes.mean(-1, keepdim=True)).abs().sum(-1)
    missized = (cells[..., 3:5] - (sizes / stride).log()).abs().sum(-1)
    boxes = _weighted(2 * misplaced + missized, closeness)
    return centres + 2 * boxes, {"centres": centres, "boxes": boxes}


def segmenter_loss(outputs: tuple[Tensor, ...], dice: Tensor, classes: Tensor) -> Scored:
    spots, scores = finder_loss(outputs, dice, SPOT_STRIDE)
    # To overlook a thing or a hand is worse than to see one too many.
    places = _weighted(
        functional.cross_entropy(outputs[1], classes.long(), reduction="none"), 1.0 + (classes > 0)
    )
    return spots + 20 * places, scores | {"places": places}


def poser_loss(outputs: tuple[Tensor, ...], whole: Tensor, faces: Tensor, only_top: Tensor) -> Scored:
    cells, answers = outputs[0].flatten(2).transpose(1, 2), outputs[1]
    closeness, nearest, offsets = _assign(
        faces, (faces[..., 3] * 0.22).clamp(2.2, 4), outputs[0].shape[-1], POSE_STRIDE
    )
    mapped, photographed = faces[:, :1, 0] * ~only_top[:, None], faces[:, :1, 0] * only_top[:, None]
    count = (faces[..., 0] * mapped).sum().clamp(min=1)
    centres = (_centre_loss(cells[..., 0], closeness) * mapped).sum() / count
    # The faces that look at the camera are the ones that get read.
    weights = mapped * closeness * (1.2 - nearest[..., 4:6].square().sum(-1))
    place = _weighted((cells[..., 1:3] - offsets).abs().sum(-1), weights)
    radius = _weighted((cells[..., 3] - (nearest[..., 3].clamp(min=1) / POSE_STRIDE).log()).abs(), weights)
    lean = _weighted((cells[..., 4:6] - nearest[..., 4:6]).abs().sum(-1), weights)
    # In a photograph, any other face that the network itself sees is not the top.
    is_top = torch.where(only_top[:, None], closeness > 0.03, nearest[..., 6])
    seen = photographed * torch.where(is_top > 0, closeness, cells[..., 0].detach().sigmoid().square())
    top = _weighted(
        functional.binary_cross_entropy_with_logits(cells[..., 6], is_top, reduction="none"), weights + seen
    )
    is_die = functional.binary_cross_entropy_with_logits(answers[:, IS_DIE], whole[:, 0].float())
    stacked = functional.binary_cross_entropy_with_logits(answers[:, IS_STACKED], whole[:, 1].float())
    solid = functional.cross_entropy(answers[:, SOLID_LOGITS], whole[:, 2], ignore_index=UNKNOWN)
    colour = functional.cross_entropy(answers[:, COLOUR_LOGITS], whole[:, 3], ignore_index=UNKNOWN)
    faces_found = centres + place + 2 * radius + 5 * lean + 0.8 * top
    return faces_found + 1.5 * is_die + 2 * stacked + solid + 0.4 * colour, {
        "centres": centres,
        "place": place,
        "lean": lean,
        "top": top,
        "is_die": is_die,
        "stacked": stacked,
        "solid": _accuracy(answers[:, SOLID_LOGITS], whole[:, 2]),
        "colour": _accuracy(answers[:, COLOUR_LOGITS], whole[:, 3]),
    }


def reader_loss(outputs: tuple[Tensor, ...], marks: Tensor, turns: Tensor) -> Scored:
    joint = outputs[0].flatten(1).log_softmax(1).reshape(outputs[0].shape)
    at_any_turn = joint.logsumexp(1)
    reading = functional.nll_loss(at_any_turn, marks)
    apart = (torch.arange(TURNS, device=turns.device) - turns[:, None] + TURNS / 2) % TURNS - TURNS / 2
    looks_the_same_turned = torch.stack([marks == mark for mark in _SYMMETRIC_MARKS]).any(0)
    wanted = (1 - apart.abs()).clamp(min=0) * ((turns != UNKNOWN) & ~looks_the_same_turned)[:, None]
    turning = -(joint.gather(2, marks[:, None, None].expand(-1, TURNS, 1))[..., 0] * wanted).sum(1).mean()
    return reading + 0.5 * turning, {"reading": reading, "right": _accuracy(at_any_turn, marks)}


def d4_loss(outputs: tuple[Tensor, ...], numbers: Tensor, turns: Tensor) -> Scored:
    reading = functional.cross_entropy(outputs[0], numbers, ignore_index=UNKNOWN)
    heading = (outputs[1] - turns).square().sum(1).add(1e-3).sqrt().mean()
    return reading + 0.7 * heading, {
        "reading": reading,
        "right": _accuracy(outputs[0], numbers),
        "heading": heading,
    }


def _assign(rows: Tensor, spreads: Tensor, side: int, stride: int) -> tuple[Tensor, Tensor, Tensor]:
    """For each cell: how close the nearest centre is (1 at its best cell), its row, and the way to it."""
    steps = (torch.arange(side, device=rows.device) + 0.5) * stride
    grid = torch.cartesian_prod(steps, steps).flip(1)
    distances = (grid[:, None] - rows[:, None, :, 1:3]).square().sum(-1)
    distances = distances - distances.amin(1, keepdim=True)
    closeness, index = (
        (-distances / (2 * spreads[:, None] ** 2)).clamp(min=-30).exp() * rows[:, None, :, 0]
    ).max(2)
    nearest = rows.gather(1, index[..., None].expand(-1, -1, rows.shape[-1]))
    return closeness, nearest, (nearest[..., 1:3] - grid) / stride


def _centre_loss(logits: Tensor, closeness: Tensor) -> Tensor:
    """Quality focal loss: the many cells that are already right count for little."""
    entropy = functional.binary_cross_entropy_with_logits(logits, closeness, reduction="none")
    return entropy * (logits.sigmoid() - closeness).abs()


def _weighted(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def _accuracy(logits: Tensor, labels: Tensor) -> Tensor:
    return _weighted((logits.argmax(1) == labels).float(), (labels != UNKNOWN).float())
