"""One thing on the mat, from the moment that it is found until it has left."""

import math
from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto

from dicecam.dice import Box, Doubt, Reading
from dicecam.tracking.appearance import Appearance
from dicecam.tracking.shots import Shot
from dicecam.vision.reader import SeenDie

_STILLS_KEPT = 3
NO_DIE = Reading("d6", None, confidence=0, doubt=Doubt.MAYBE_NO_DIE)


class State(Enum):
    MOVING = auto()
    """Found, and not yet at rest. It may be in a hand."""
    RESTING = auto()
    COVERED = auto()
    """It cannot be seen, and nor can the mat in its place."""
    GONE = auto()
    """Its place is bare. It may yet prove to have been moved."""
    BURIED = auto()
    """What covers it has joined the mat, so nothing tells whether it is still there."""


class Origin(Enum):
    WAS_THERE = auto()
    """Its place was never seen without it."""
    ROLLED = auto()
    PLACED = auto()
    """A hand or a cup has left it there."""
    APPEARED = auto()
    """It came between two shots."""


@dataclass(eq=False)
class Thing:
    """Only the ledger changes where it is, and only the examiner what it shows."""

    number: int
    appearance: Appearance
    since_s: float
    """Since when it has shown this face, here."""
    seen_at: float
    is_likely: bool
    """The finder takes it for a die."""
    is_boxed: bool = False
    """The finder thinks that it may be one."""
    state: State = State.MOVING
    origin: Origin = Origin.APPEARED
    calm_s: float = 0.0
    """For how long it has been seen not to move. Unclear shots count half."""
    is_told: bool = False
    is_touched: bool = False
    was_clear: bool = False
    """It has been seen with no hand on it."""
    by_hand: bool = False
    """A hand was at it when it was last seen."""
    bare_at: float = math.inf
    """When its place was first seen without it."""
    stills: deque[tuple[Shot, Box]] = field(default_factory=lambda: deque(maxlen=_STILLS_KEPT))
    """Shots of it at rest that have not been read."""
    looks: list[SeenDie] = field(default_factory=list)
    reading: Reading = NO_DIE
    next_look_at: float = -math.inf

    @property
    def box(self) -> Box:
        return self.appearance.box

    @property
    def is_in_place(self) -> bool:
        return self.state in (State.MOVING, State.RESTING)

    @property
    def may_be_die(self) -> bool:
        """What the reader rejects is in the ledger too, so that it is examined only once."""
        return self.reading.confidence > 0

    @property
    def is_worth_keeping(self) -> bool:
        """Whether to keep it out of the mat."""
        has_come = self.origin is Origin.ROLLED or (self.is_likely and self.was_clear)
        return self.may_be_die or (has_come and not self.is_told)

    @property
    def has_appeared(self) -> bool:
        """Whether it came as a die does, which makes it likelier to be one than its looks suggest."""
        return self.origin is Origin.ROLLED or (self.is_boxed and self.origin is not Origin.WAS_THERE)

    @property
    def is_die(self) -> bool:
        return self.reading.doubt is not Doubt.MAYBE_NO_DIE
