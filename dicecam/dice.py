"""The vocabulary that every stage shares: shapes, colours, faces and readings."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the upright full-size picture."""

FACES: dict[str, tuple[int, ...]] = {
    **{f"d{sides}": tuple(range(1, sides + 1)) for sides in (4, 6, 8, 10, 12, 20)},
    "d100": tuple(range(0, 100, 10)),
}
"""The values on an ordinary die of each shape. A d10 face printed 0 is 10; d100 is the tens die."""

FATE_FACES = (-1, -1, 0, 0, 1, 1)

COLOURS = ("black", "white", "grey", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")

GO_FIRST_FACES: dict[str, tuple[int, ...]] = {
    "A": (1, 8, 11, 14, 19, 22, 27, 30, 35, 38, 41, 48),
    "B": (2, 7, 10, 15, 18, 23, 26, 31, 34, 39, 42, 47),
    "C": (3, 6, 12, 13, 17, 24, 25, 32, 36, 37, 43, 46),
    "D": (4, 5, 9, 16, 20, 21, 28, 29, 33, 40, 44, 45),
}
"""The four numberings of Go First Dice. Which colour carries which belongs to the table."""


class Doubt(StrEnum):
    """Why a reading is not sure."""

    VALUE = "value"
    SHAPE = "shape"
    COLOUR = "colour"
    COCKED = "cocked"
    CUT_OFF = "cut-off"
    MAYBE_NO_DIE = "maybe-no-die"
    HIDDEN = "hidden"
    TOO_SMALL = "too-small"

    @property
    def reason(self) -> str:
        """Words that complete a sentence such as "The red d12 ..."."""
        return _REASONS[self]


_REASONS = {
    Doubt.VALUE: "is hard to read",
    Doubt.SHAPE: "may be another shape",
    Doubt.COLOUR: "may be another colour",
    Doubt.COCKED: "is not lying flat",
    Doubt.CUT_OFF: "is partly out of the picture",
    Doubt.MAYBE_NO_DIE: "may not be a die",
    Doubt.HIDDEN: "was hidden before it could be read",
    Doubt.TOO_SMALL: "is too small in the picture to read",
}


@dataclass(frozen=True)
class Reading:
    """One die, as the camera saw it or as somebody typed it."""

    shape: str
    value: int | None
    colour: str | None = None
    """None when it cannot be told, as in a greyscale picture."""
    box: Box | None = None
    """None for a typed die."""
    confidence: float = 1.0
    doubt: Doubt | None = None
    plausible: tuple[int, ...] = ()
    """For an unsure die, every value that it may really show, likeliest first. Empty means any."""
    role: str | None = None
    """What the user's set says this die is: a Go First role colour, "player" or "gm"."""
    name: str | None = None
    """What the user's set calls this die, if it was taught."""
    faces: tuple[int, ...] = ()
    """The value of each of its faces, where they are not the usual ones for its shape."""
    symbols: tuple[str, ...] | None = None
    """What a face without a number shows. Empty for a blank, and None on a die with numbers."""

    @property
    def sure(self) -> bool:
        return self.doubt is None and self.value is not None

    def to_json(self) -> dict[str, Any]:
        return {
            "box": list(self.box) if self.box else None,
            "shape": self.shape,
            "colour": self.colour,
            "value": self.value,
            "confidence": round(self.confidence, 4),
            "sure": self.sure,
            "doubt": self.doubt.value if self.doubt else None,
            "plausible": list(self.plausible),
            "role": self.role,
        }
