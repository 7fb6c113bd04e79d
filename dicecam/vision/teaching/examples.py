"""What a user shows dicecam. Examples are pictures, so they outlive the networks that read them."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicecam.picture import Picture
from dicecam.vision.patches import cut_crop
from dicecam.vision.reader import SeenDie


@dataclass(frozen=True)
class TaughtKind:
    name: str
    shape: str
    colour: str | None = None
    role: str | None = None
    values: tuple[int, ...] = ()
    """Every value on the die, taught or not. Empty means any that its shape may have."""


@dataclass(frozen=True)
class Example:
    kind: str
    value: int
    crop: Picture
    top: tuple[float, float] | None = None
    """The top face's centre in the crop. The whole picture tells it better than the crop can."""


def example_of(seen: SeenDie, kind: str, value: int) -> Example:
    die, top = seen.sighting, None
    if die.faces:
        x, y = die.faces[seen.stance.tops.argmax()].centre
        top = (round(float(x), 1), round(float(y), 1))
    return Example(kind, value, die.crops[-1], top)


def example_at(picture: Picture, box: Sequence[float], kind: str, value: int) -> Example:
    return Example(kind, value, cut_crop(picture, box))
