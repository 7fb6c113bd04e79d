"""What the tracker tells the table."""

from dataclasses import dataclass, field

from dicecam.dice import Box, Move, Reading
from dicecam.picture import Picture
from dicecam.tracking.recording import RecordedFrame


@dataclass(frozen=True)
class Throw:
    """What has changed on the mat. Dice go by their track's number, and boxes are in the full picture."""

    picture: Picture
    time_s: float
    mat: Box
    thrown: dict[int, Reading]
    """One that could not be read has no value. One that may only have been moved keeps its old number."""
    moved: list[Move]
    lying: dict[int, Reading]
    """Every die on the mat now: those thrown and moved, and those that a hand hides, included."""
    problem: str | None = None
    """Why the dice could not be read."""
    reread: dict[int, Reading] = field(default_factory=dict)
    """Unsure dice that have not moved, and that further looks have settled or made much clearer."""
    frames: tuple[RecordedFrame, ...] = ()
    """The last seconds, as filmed."""
    waited_s: float = 0
    """For how long the thrown dice had lain before they were told, as when a hand hovered."""
    withdrawn: frozenset[int] = frozenset()
    """Dice that were asked about in case a hand hid them, and that have proved not to be there."""
