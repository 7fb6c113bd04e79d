"""The networks: find dice, see what is new on the mat, find a die's faces, read a face or a d4's side."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dicecam.dice import COLOURS
from dicecam.vision.marks import APEXES, MARKS, NUMERALS, SOLIDS
from dicecam.vision.patches import D4_SIDE_SIZE, RINGS, TURNS


def _conv(inputs: int, outputs: int, stride: int = 1, size: int = 3, wrap: bool = False) -> nn.Sequential:
    padding = (0 if wrap else (size - 1) // 2, (size - 1) // 2)
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(*[_Wrap()] * wrap, convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU(inplace=True)
    )


class _Wrap(nn.Module):
    """Pads the rows of a polar patch with those from its other end."""

    def forward(self, x: Tensor) -> Tensor:
        wrapped: Tensor = _WrapRows.apply(x)  # type: ignore[no-untyped-call]
        return wrapped


class _WrapRows(torch.autograd.Function):
    """Autograd's own gradient of the slices would cost a quarter of the training time."""

    @staticmethod
    def forward(_: object, x: Tensor) -> Tensor:
        return torch.cat([x[:, :, -1:], x, x[:, :, :1]], dim=2)

    @staticmethod
    def backward(_: object, wrapped: Tensor) -> Tensor:
        gradient = wrapped[:, :, 1:-1].contiguous(memory_format=torch.channels_last)
        gradient[:, :, -1] += wrapped[:, :, 0]
        gradient[:, :, 0] += wrapped[:, :, -1]
        return gradient


class _Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        change: Tensor = super().forward(x)  # type: ignore[no-untyped-call]
        return x + change


def _refinement(channels: int, wrap: bool = False) -> _Residual:
    """Changes nothing until it is trained, so it can be added to a network that has been."""
    closing = nn.Conv2d(channels, channels, 1)
    for weights in closing.parameters():
        nn.init.zeros_(weights)
    return _Residual(_conv(channels, channels, wrap=wrap), closing)


def _channels_first(pictures: Tensor) -> Tensor:
    return pictures.permute(0, 3, 1, 2)


def _standardised(pictures: Tensor) -> tuple[Tensor, Tensor]:
    """Full contrast whatever the exposure, and the brightness and contrast that were taken out."""
    x = pictures.float()
    mean = x.mean(dim=(1, 2, 3), keepdim=True)
    x = x - mean
    spread = (x * x).mean(dim=(1, 2, 3), keepdim=True).sqrt() + 2.5
    return _channels_first(x / spread), torch.cat([mean, spread], dim=1).flatten(1) / 255


def _doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0)


class Finder(nn.Module):
    """Each 8-pixel cell says whether a die is centred near it, where, and its log width and height."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _conv(3, 16, 2), _conv(16, 32, 2), _conv(32, 48, 2), _Residual(_conv(48, 48))
        )
        self.middle = nn.Sequential(_conv(48, 64, 2), _Residual(_conv(64, 64)), _Residual(_conv(64, 64)))
        self.coarse = nn.Sequential(_conv(64, 96, 2), _Residual(_conv(96, 96)), _conv(96, 64, size=1))
        self.middle_to_fine = nn.Sequential(_conv(64, 64), _conv(64, 48, size=1))
        self.merge = _conv(48, 32)
        self.head = nn.Conv2d(32, 5, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor]:
        fine = self.fine(_channels_first(pictures.float() / 64 - 1.6))
        middle = self.middle(fine)
        fine = fine + _doubled(self.middle_to_fine(middle + _doubled(self.coarse(middle))))
        return (self.head(self.merge(fine)),)


class Segmenter(nn.Module):
    """From a picture and how it differs from the mat: the finder's answers for what is new, and classes.

    The answers are for each 4-pixel cell, and the classes (mat, thing, hand) for each 2-pixel cell.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(6, 16, 2, size=2), _conv(16, 32, 2))
        self.middle = nn.Sequential(_conv(32, 48, 2), _Residual(_conv(48, 48)))
        self.coarse = nn.Sequential(
            _conv(48, 64, 2), *(_Residual(_conv(64, 64)) for _ in range(4)), _conv(64, 48, size=1)
        )
        self.middle_to_fine = nn.Sequential(_conv(48, 48), _conv(48, 32, size=1))
        self.merge = _conv(32, 32)
        self.head = nn.Conv2d(32, 5, 1)
        self.head_classes = nn.Sequential(nn.Conv2d(32, 4 * 3, 1), nn.PixelShuffle(2))

    def forward(self, pairs: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(_channels_first(pairs.float() / 32 - 4))
        middle = self.middle(fine)
        merged = self.merge(fine + _doubled(self.middle_to_fine(middle + _doubled(self.coarse(middle)))))
        return self.head(merged), self.head_classes(merged)


class Poser(nn.Module):
    """For one die: a map of its faces; whether it is one, whether it is in a pile, its solid and colour.

    Each 4-pixel cell of the map says whether a face is centred near it, where, its log radius,
    the x and y of its normal, and whether it looks like the top.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(3, 16, 2), _conv(16, 16), _conv(16, 48, 2), _Residual(_conv(48, 48)))
        self.middle = nn.Sequential(_conv(48, 80, 2), _Residual(_conv(80, 80)), _Residual(_conv(80, 80)))
        self.coarse = nn.Sequential(_conv(80, 112, 2), _Residual(_conv(112, 112)), _Residual(_conv(112, 112)))
        self.middle.append(_refinement(80))
        self.coarse.extend([_refinement(112), _refinement(112)])
        self.whole = _dense(112 * 16 + 2, 160)
        self.spread = nn.Linear(160, 80)
        self.coarse_to_middle = _conv(112, 80, size=1)
        self.middle_to_fine = nn.Sequential(_conv(80, 80), _conv(80, 48, size=1))
        self.merge = _conv(48, 32)
        self.head = nn.Conv2d(32, 7, 1)
        self.head_whole = nn.Linear(160, 2 + len(SOLIDS) + len(COLOURS))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        x, exposure = _standardised(crops)
        fine = self.fine(x)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        features = self.whole(torch.cat([coarse.flatten(1), exposure * 12], dim=1))
        context = self.coarse_to_middle(coarse) + self.spread(features)[:, :, None, None]
        fine = fine + _doubled(self.middle_to_fine(middle + _doubled(context)))
        return self.head(self.merge(fine)), self.head_whole(features)


class FaceReader(nn.Module):
    """Scores every mark at every turn of a polar patch, in one pass."""

    parts: Tensor
    around: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.local = nn.Sequential(
            _conv(3, 16, wrap=True),
            _conv(16, 48, 2, wrap=True),
            _Residual(_conv(48, 48, wrap=True)),
            _conv(48, 96, 2, wrap=True),
            _Residual(_conv(96, 96, wrap=True)),
            _Residual(_conv(96, 96, wrap=True)),
            _refinement(96, wrap=True),
        )
        self.sector = _dense(96 * RINGS // 4, 80)
        self.whole = nn.Sequential(_dense(80 * TURNS, 256), _Residual(_dense(256, 256)))
        self.register_buffer("parts", _shared_digits())
        self.register_buffer("around", (torch.arange(TURNS)[:, None] + torch.arange(TURNS)).flatten() % TURNS)
        self.head = nn.Linear(256, self.parts.shape[0])

    def forward(self, patches: Tensor) -> tuple[Tensor, Tensor]:
        local = self.local(_standardised(patches)[0])
        sectors = self.sector(local.permute(0, 2, 3, 1).reshape(-1, 96 * RINGS // 4)).reshape(-1, TURNS, 80)
        features = self.whole(sectors.index_select(1, self.around).reshape(-1, 80 * TURNS))
        return (self.head(features) @ self.parts).reshape(-1, TURNS, len(MARKS)), sectors


class D4Reader(nn.Module):
    """For a side of a d4: its top vertex's number, or none; and how far off the side's heading was.

    A d4 looks the same a third of a turn on, so that is the cosine and sine of three times the angle.
    """

    def __init__(self) -> None:
        super().__init__()
        self.local = nn.Sequential(
            _conv(3, 24, 2),
            _Residual(_conv(24, 24)),
            _conv(24, 48, 2),
            _Residual(_conv(48, 48)),
            _Residual(_conv(48, 48)),
            _conv(48, 80, 2),
            _Residual(_conv(80, 80)),
            _conv(80, 32, size=1),
        )
        self.whole = _dense(32 * (D4_SIDE_SIZE // 8) ** 2, 128)
        self.head = nn.Linear(128, len(APEXES) + 1)
        self.head_heading = nn.Linear(128, 2)

    def forward(self, sides: Tensor) -> tuple[Tensor, Tensor]:
        features = self.whole(self.local(_standardised(sides)[0]).flatten(1))
        return self.head(features), self.head_heading(features)


def _shared_digits() -> Tensor:
    """Gives each mark a score of its own plus one for each digit, so that 37 learns from 31 and 47."""
    parts = torch.cat([torch.eye(len(MARKS)), torch.zeros(20, len(MARKS))])
    for index, numeral in enumerate(NUMERALS):
        if len(numeral) == 2:
            parts[len(MARKS) + int(numeral[0]), index] = parts[len(MARKS) + 10 + int(numeral[1]), index] = 1
    return parts
