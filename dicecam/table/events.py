"""Everything that can happen at a table. One that concerns an earlier roll brings that roll with it."""

from dataclasses import dataclass

from dicecam.dice import Reading
from dicecam.rules import Declaration
from dicecam.table.players import Player
from dicecam.table.roll import Roll
from dicecam.tracking.throw import Throw


@dataclass(frozen=True)
class Thrown:
    """The dice on the mat have changed."""

    throw: Throw


@dataclass(frozen=True)
class Typed:
    dice: tuple[Reading, ...]


@dataclass(frozen=True)
class LostSight:
    """The camera or its tracker starts afresh, with a new clock and new numbers for the dice."""


@dataclass(frozen=True)
class Declare:
    declaration: Declaration


@dataclass(frozen=True)
class Change:
    """Alters the current declaration, and keeps the dice thrown towards it."""

    declaration: Declaration


@dataclass(frozen=True)
class Repeat:
    pass


@dataclass(frozen=True)
class Cancel:
    declaration_id: str | None = None
    """If given, only that declaration is cancelled."""


@dataclass(frozen=True)
class Correct:
    roll: Roll
    """As one of `corrections` has changed it."""


@dataclass(frozen=True)
class Name:
    """Judges the same dice again, under another declaration."""

    roll: Roll
    declaration: Declaration


@dataclass(frozen=True)
class Split:
    """Makes some of a roll's dice a roll of their own."""

    roll: Roll
    dice: tuple[int, ...]


@dataclass(frozen=True)
class Join:
    roll: Roll
    into: Roll


@dataclass(frozen=True)
class Undo:
    roll: Roll


@dataclass(frozen=True)
class Restore:
    roll: Roll


@dataclass(frozen=True)
class Pause:
    paused: bool


@dataclass(frozen=True)
class Hold:
    pass


@dataclass(frozen=True)
class Reveal:
    held: tuple[Roll, ...]


@dataclass(frozen=True)
class PassTurn:
    turns: int
    """1 for the next player, and -1 for the one before."""


@dataclass(frozen=True)
class GiveTurn:
    place: int


@dataclass(frozen=True)
class ClearOrder:
    pass


@dataclass(frozen=True)
class Configure:
    standing: Declaration
    players: tuple[Player, ...] = ()
    initiative: Declaration | None = None


Event = (
    Thrown
    | Typed
    | LostSight
    | Declare
    | Change
    | Repeat
    | Cancel
    | Correct
    | Name
    | Split
    | Join
    | Undo
    | Restore
    | Pause
    | Hold
    | Reveal
    | PassTurn
    | GiveTurn
    | ClearOrder
    | Configure
)
