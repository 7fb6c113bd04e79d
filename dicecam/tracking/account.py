"""What the ledger sees in one shot. Steps 4 and 5 know nothing else, so they can be replayed."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from dicecam.dice import Box, Doubt, Reading
from dicecam.picture import Array
from dicecam.tracking.shots import Mask
from dicecam.vision.deciding import SURE

REST_S = 0.12
"""How long a die must lie still. Players pick dice up half a second after they stop."""
MOMENT_S = 0.4
"""Events that are closer than this belong together."""
PATIENCE_S = 2.0
"""How long dicecam waits for something to be explained, before it asks."""
MOST_RISK = 1 - SURE
"""That dice are missing or mixed up. Above it dicecam asks, as it does of a value."""
SOLID = 0.7
"""A score at which the segmenter has little doubt that something is there."""
NO_DIE = Reading("d6", None, confidence=0, doubt=Doubt.MAYBE_NO_DIE)


class State(Enum):
    SETTLING = auto()
    RESTING = auto()
    COVERED = auto()
    """It cannot be seen, and nor can the mat in its place."""
    GONE = auto()
    """Its place is bare, or has been taken. It may yet prove to have been moved."""
    BURIED = auto()
    """What covers it has joined the mat. It is taken to lie there until that is lifted."""
    OUT_OF_VIEW = auto()
    """The camera has turned away from it."""


@dataclass(frozen=True)
class Trail:
    """Something that moves, followed from shot to shot by its place and colour. Lengths are in its widths."""

    box: Box
    began_s: float
    seen_at: float
    score: float
    """The segmenter's. 0 if only the reader found it."""
    tint: Array
    is_touched: bool
    """By a hand, or by the edge of the picture, where fingertips look like dice."""
    sources: frozenset[int] = frozenset()
    """The things from whose places it set out."""
    velocity: complex = 0
    flown: float = 0
    """How far it has moved by itself."""
    pushed: float = 0
    """How far it has moved at a hand, or without turning over."""
    leap: float = 0
    """The longest step between two sightings. The longer, the likelier that they were of different things."""


@dataclass(eq=False)
class Thing:
    """Something that has stopped, and keeps its looks."""

    number: int
    box: Box
    trail: Trail
    """How it came."""
    since_s: float
    """Since when it has shown this face, here."""
    seen_at: float
    face: Array
    is_in_mat: bool
    """Its place was never seen without it."""
    state: State = State.SETTLING
    came_into_view: bool = False
    """The camera was swinging when it was first seen."""
    is_touched: bool = False
    was_clear: bool = False
    """It has been seen with no hand on it."""
    by_hand: bool = False
    """A hand was at it when it was last seen."""
    bare_at: float = math.inf
    """When its place was first seen without it."""
    reading: Reading = NO_DIE
    """With its box in the full picture."""
    tint: Array = field(default_factory=lambda: np.zeros(0))
    is_read: bool = False
    """No further look is worth waiting for."""

    @property
    def is_in_place(self) -> bool:
        return self.state in (State.SETTLING, State.RESTING)

    @property
    def is_out_of_reach(self) -> bool:
        return self.state in (State.BURIED, State.OUT_OF_VIEW)

    @property
    def has_rolled(self) -> bool:
        return self.trail.flown > 0.4

    @property
    def may_be_die(self) -> bool:
        return self.reading.confidence > 0

    @property
    def is_die(self) -> bool:
        return self.reading.doubt is not Doubt.MAYBE_NO_DIE


@dataclass(frozen=True)
class Account:
    time_s: float
    seen_at: float
    """The time of the last fresh shot, which is what the rest is about."""
    things: list[Thing]
    trails: list[Trail]
    """Those that were lost a moment ago too."""
    hands: Mask
    furniture: Mask
    """What has joined the mat by lying still, and has not moved since. It may still hide a die."""
    scale: float
    """Cells of those masks to a pixel."""
    stirred_at: float
    """When anything last moved."""
    carried_at: float
    """When the camera last swung, or could not be placed."""
    problem: str | None = None
    """Why the dice could not be read."""

    @property
    def moving(self) -> list[Trail]:
        return [it for it in self.trails if it.seen_at == self.seen_at]
