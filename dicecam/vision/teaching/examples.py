"""What a user shows dicecam. Examples are pictures, so they outlive the networks that read them."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicecam.dice import FACES, GO_FIRST_FACES, Face
from dicecam.picture import Picture
from dicecam.vision.patches import cut_crop
from dicecam.vision.reader import SeenDie


@dataclass(frozen=True)
class TaughtKind:
    name: str
    shape: str
    colour: str | None
    role: str | None
    faces: tuple[Face, ...]
    """Each once, taught or not."""
    pictured: tuple[Face, ...] = ()
    """Those that carry no numeral: logos, symbols and blanks."""
    listed: int = 0
    """How many of its sides the user has described."""

    @property
    def is_go_first(self) -> bool:
        return self.faces in GO_FIRST_FACES.values()

    @property
    def has_symbols(self) -> bool:
        return any(isinstance(face, tuple) for face in self.faces)

    @property
    def is_fully_listed(self) -> bool:
        return self.listed >= len(FACES[self.shape])


@dataclass(frozen=True)
class Example:
    crop: Picture
    top: tuple[float, float] | None = None
    """The top face's centre in the crop. The whole picture tells it better than the crop can."""


def example_of(seen: SeenDie) -> Example:
    die, top = seen.detection, None
    if die.faces:
        x, y = die.faces[seen.stance.tops.argmax()].centre
        top = (round(float(x), 1), round(float(y), 1))
    return Example(die.crops[-1], top)


def example_at(picture: Picture, box: Sequence[float]) -> Example:
    return Example(cut_crop(picture, box))
