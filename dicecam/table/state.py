"""All that a table remembers, as one immutable value."""

from dataclasses import dataclass
from enum import StrEnum

from dicecam.rules import Declaration
from dicecam.table.players import Player
from dicecam.table.roll import Roll
from dicecam.table.turns import TurnOrder


class Status(StrEnum):
    """Where a declaration stands. It moves down this list, and back only with its own roll."""

    ARMED = "armed"
    """The next roll takes it."""
    ROLLING = "rolling"
    """Its roll is in play, and has no verdict yet."""
    SPENT = "spent"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Declared:
    """A declaration for one roll. Repeating it, or undoing its roll, makes another with an id of its own."""

    id: str
    declaration: Declaration
    status: Status = Status.ARMED
    retry_of: str | None = None
    """The undone roll that it was armed again for. Restoring that roll withdraws it."""


class Phase(StrEnum):
    """What the table is waiting for. The last four are the states of the roll in play."""

    IDLE = "idle"
    DECLARED = "declared"
    WAITING = "waiting"
    UNSURE = "unsure"
    IMPOSSIBLE = "impossible"
    DECIDED = "decided"


@dataclass(frozen=True)
class TableState:
    standing: Declaration
    """What is played when nothing has been declared."""
    players: tuple[Player, ...] = ()
    initiative: Declaration | None = None
    """What a d20 from each of several players is taken for."""
    last_declared: Declared | None = None
    roll: Roll | None = None
    """The roll in play. It stays here when it is undone, so that it can be restored and go on."""
    closes_at_s: float | None = None
    """The source's time until which a straggler still joins that roll's verdict. None once it is closed."""
    rolls_begun: int = 0
    turns: TurnOrder | None = None
    paused: bool = False
    holding: bool = False
    revision: int = 0
    """Counts the steps that changed something."""

    @property
    def in_play(self) -> Roll | None:
        """The roll that the next throw may amend."""
        return self.roll if self.roll and not self.roll.undone else None

    @property
    def declared(self) -> Declared | None:
        """The declaration that has not had its verdict yet."""
        latest = self.last_declared
        return latest if latest and latest.status in (Status.ARMED, Status.ROLLING) else None

    @property
    def upcoming(self) -> Declaration:
        """What the next dice are for, unless the roll in play takes them."""
        return self.declared.declaration if self.declared else self.standing

    @property
    def turn_order(self) -> TurnOrder | None:
        return self.turns if self.turns and self.turns.places else None

    @property
    def phase(self) -> Phase:
        if self.in_play:
            return Phase(self.in_play.verdict.state.value)
        return Phase.DECLARED if self.declared else Phase.IDLE
