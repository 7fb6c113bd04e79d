"""The vocabulary that every stage shares: shapes, colours, faces and readings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the upright full-size picture."""

Symbols = tuple[str, ...]
"""What a face without a number shows, in alphabetical order and with repeats. Empty for a blank."""

Face = int | Symbols

BLANK = "blank"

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

NUMBERING_OF = {face: letter for letter, faces in GO_FIRST_FACES.items() for face in faces}

ROLES = ("black", "white", "red", "blue")
"""The parts that Go First Dice play, named for the colours that usually take them."""


def face_words(face: Face) -> str:
    """A face as people write it: "6", "blank" or "advantage+success"."""
    return str(face) if isinstance(face, int) else "+".join(face) or BLANK


def parse_symbols(words: str) -> Symbols:
    """The reverse of `face_words`, for a face without a number. Order and letter case do not count."""
    names = (" ".join(name.lower().split()) for name in words.split("+"))
    return tuple(sorted(name for name in names if name not in ("", BLANK)))


class Doubt(StrEnum):
    """Why a reading is not sure."""

    VALUE = "value"
    SHAPE = "shape"
    COLOUR = "colour"
    COCKED = "cocked"
    CUT_OFF = "cut-off"
    MAYBE_NO_DIE = "maybe-no-die"
    MAYBE_MOVED = "maybe-moved"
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
    Doubt.MAYBE_MOVED: "may have been moved and not thrown",
    Doubt.HIDDEN: "was hidden before it could be read",
    Doubt.TOO_SMALL: "is too small in the picture to read",
}


@dataclass(frozen=True)
class Reading:
    """One die, as the camera saw it or as somebody typed it."""

    shape: str
    value: int | None
    """None when it is unknown, and when the face shows symbols."""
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
    faces: tuple[Face, ...] = ()
    """Each of its faces, repeats included, where they are not the usual ones for its shape."""
    symbols: Symbols | None = None
    """What the face shows in place of a number. None for a number, and for a face that is unknown."""
    cancels: tuple[tuple[str, str], ...] = ()
    """The pairs of symbols that cancel one for one in the die's set."""
    kind_id: str | None = None
    """For a taught die: its set's id, a slash, and its name within that set. It outlasts the set's name."""

    @property
    def face(self) -> Face | None:
        """The best guess at what is on top, whether a number or symbols."""
        return self.value if self.symbols is None else self.symbols

    @property
    def sure(self) -> bool:
        return self.doubt is None and self.face is not None

    @property
    def has_symbols(self) -> bool:
        """Whether any face of the die is blank or carries symbols, whatever it shows now."""
        return any(isinstance(face, tuple) for face in (self.face, *self.faces))

    def showing(self, face: Face) -> Self:
        """The same die with this face on top. Its doubt is left as it is."""
        if isinstance(face, int):
            return replace(self, value=face, symbols=None)
        return replace(self, value=None, symbols=face)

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
            "name": self.name,
            "faces": [face if isinstance(face, int) else list(face) for face in self.faces],
            "symbols": None if self.symbols is None else list(self.symbols),
            "cancels": [list(pair) for pair in self.cancels],
            "kind_id": self.kind_id,
        }

    @classmethod
    def from_json(cls, die: Mapping[str, Any]) -> Self:
        """The reverse of `to_json`. Dice in an older log lack some of its last five keys."""
        return cls(
            box=die["box"] and tuple(die["box"]),
            doubt=die["doubt"] and Doubt(die["doubt"]),
            plausible=tuple(die["plausible"]),
            name=die.get("name"),
            kind_id=die.get("kind_id"),
            faces=tuple(face if isinstance(face, int) else tuple(face) for face in die.get("faces", ())),
            symbols=None if die.get("symbols") is None else tuple(die["symbols"]),
            cancels=tuple((one, other) for one, other in die.get("cancels", ())),
            **{key: die[key] for key in ("shape", "value", "colour", "confidence", "role")},
        )


@dataclass(frozen=True)
class Move:
    """A die that was lying on the mat, and now lies elsewhere or otherwise."""

    track: int
    before: Reading
    after: Reading
    by_hand: bool
    lifted: bool
    """It was picked up and put down again, without tumbling."""
    tumbled: bool = False
    """It rolled over by itself, as when a die hits it. If neither this nor `lifted`, it was only nudged."""

    @property
    def turned(self) -> bool:
        return self.after.face != self.before.face


def is_same_kind(first: Reading, second: Reading) -> bool:
    """Whether two readings may be of one die, whatever faces it showed."""
    doubts = {first.doubt, second.doubt}
    if Doubt.MAYBE_NO_DIE in doubts:
        return len(doubts) == 1
    if doubts & {Doubt.HIDDEN, Doubt.TOO_SMALL}:
        return True
    return (first.shape == second.shape or Doubt.SHAPE in doubts) and (
        first.colour == second.colour or Doubt.COLOUR in doubts
    )


def has_dice(readings: Iterable[Reading]) -> bool:
    """Whether any of them is more than a thing that may be a die."""
    return any(reading.doubt is not Doubt.MAYBE_NO_DIE for reading in readings)
