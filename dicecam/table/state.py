"""All that a table remembers, as one immutable value."""

from dataclasses import dataclass
from enum import StrEnum

from dicecam.rules import Declaration, State
from dicecam.rules.candidate import named
from dicecam.table.audience import Audience
from dicecam.table.players import Player
from dicecam.table.roll import Roll
from dicecam.table.turns import TurnOrder
from dicecam.text import listed

CONSOLE_SEAT = ""
"""Whose a declaration is when it names nobody."""
ORDER_SEAT = "the whole table"
"""Whose a turn order is. No player's id has a space in it."""


@dataclass(frozen=True)
class Settled:
    """When a throw completed a roll, by its tray's clock and by the one that all trays share."""

    tray: str
    time_s: float
    clock_s: float


@dataclass(frozen=True)
class Play:
    """A roll that dice can still reach: a declaration, a roll that waits, or somebody's latest verdict."""

    roll: Roll
    declarer: str | None = None
    """The seat whose next declaration replaces this one. None for a roll that nobody declared."""
    touched: int = 0
    """The table's revision when it last took dice or a declaration."""
    settled: Settled | None = None
    retry_of: str | None = None
    """The undone roll whose declaration this is. Restoring that roll withdraws it."""
    takes_latecomers: bool = True
    """The table has not moved on from its verdict, so a late die of the right kind still joins it."""

    @property
    def seat(self) -> str:
        if self.roll.declaration.is_order and self.declarer in (None, ORDER_SEAT):
            return ORDER_SEAT
        return (self.roll.player or CONSOLE_SEAT) if self.declarer is None else self.declarer

    @property
    def is_open(self) -> bool:
        """Whether it waits for dice or for an answer."""
        roll = self.roll
        return not roll.undone and not (
            roll.dice and roll.decided and not any(die.rethrow for die in roll.dice)
        )

    @property
    def is_declared(self) -> bool:
        """Whether it is a declaration that has not had its verdict."""
        return (
            self.declarer is not None and not self.roll.undone and not (self.roll.dice and self.roll.decided)
        )

    @property
    def waits_for(self) -> str:
        """For an open play, words that complete "It waits for ..."."""
        roll, verdict = self.roll, self.roll.verdict
        if not roll.dice:
            return (
                f"{roll.declaration.who}'s die"
                if roll.is_order and roll.declaration.who
                else roll.declaration.pool_words
            )
        if asked := [named(die.reading) for die in roll.dice if die.rethrow]:
            return f"{listed(asked)} to be thrown again"
        if verdict.state is State.IMPOSSIBLE:
            return "the wrong dice to be taken away"
        return verdict.waiting_for or "an answer"


@dataclass(frozen=True)
class Notice:
    """What one audience knows of an open play."""

    id: str
    seat: str
    who: str | None
    declaration: Declaration
    declaration_id: str | None
    """None unless it is a declaration that has not had its verdict."""
    has_dice: bool
    touched: int

    @classmethod
    def of(cls, play: Play) -> "Notice":
        roll = play.roll
        declaration_id = roll.declaration_id if play.is_declared else None
        return cls(
            roll.id,
            play.seat,
            roll.judged_as.who,
            roll.declaration,
            declaration_id,
            bool(roll.dice),
            play.touched,
        )


@dataclass(frozen=True)
class Declared:
    """A seat's latest declaration, for Repeat and Undo."""

    seat: str
    id: str
    declaration: Declaration
    audience: Audience
    asker: str | None = None


class Phase(StrEnum):
    """What the latest play is waiting for. The last four are the states of its roll."""

    IDLE = "idle"
    DECLARED = "declared"
    WAITING = "waiting"
    UNSURE = "unsure"
    IMPOSSIBLE = "impossible"
    DECIDED = "decided"


@dataclass(frozen=True)
class PublicState:
    """The plays as the public last saw them. Nothing that happens in secret changes it."""

    open: tuple[Notice, ...] = ()
    in_play: str | None = None
    rolls_begun: int = 0
    revision: int = 0


@dataclass(frozen=True)
class TableState:
    standing: Declaration
    """What is played when nothing has been declared."""
    players: tuple[Player, ...] = ()
    """Those who are seated, and the game's other characters."""
    initiative: Declaration | None = None
    """What a d20 from each of several players is taken for."""
    plays: tuple[Play, ...] = ()
    """Oldest first."""
    latest: str | None = None
    """The id of the roll that last took dice."""
    last_declared: tuple[Declared, ...] = ()
    """One for each seat, the latest last."""
    secrets: tuple[str, ...] = ()
    """The ids of the rolls that Reveal will publish."""
    rolls_begun: int = 0
    orders: tuple[TurnOrder, ...] = ()
    """The last few. Undoing one's roll brings back the one before."""
    paused: bool = False
    holding: bool = False
    revision: int = 0
    """Counts the steps that changed something."""
    public: PublicState = PublicState()

    def play(self, roll_id: str | None) -> Play | None:
        return next((play for play in self.plays if play.roll.id == roll_id), None)

    @property
    def open(self) -> list[Play]:
        return [play for play in self.plays if play.is_open]

    @property
    def in_play(self) -> Roll | None:
        """The roll that last took dice, while more can reach it."""
        play = self.play(self.latest)
        return play.roll if play and not play.roll.undone else None

    @property
    def declared(self) -> Play | None:
        """The latest declaration that has not had its verdict."""
        return _latest([play for play in self.plays if play.is_declared])

    def declared_as(self, declaration_id: str) -> Play | None:
        return _latest(
            [it for it in self.plays if it.is_declared and it.roll.declaration_id == declaration_id]
        )

    def latest_open(self, seat: str | None = None) -> Play | None:
        return _latest([play for play in self.open if seat is None or seat in (play.seat, play.roll.player)])

    @property
    def turn_order(self) -> TurnOrder | None:
        order = next((order for order in reversed(self.orders) if order.stands), None)
        return order if order and not order.is_ended else None

    def has_order_of(self, roll: Roll) -> bool:
        """Whether its order runs, or would again after an Undo. Players can then still ask for a place."""
        return any(order.roll == roll.id and order.stands and not order.is_ended for order in self.orders)

    @property
    def phase(self) -> Phase:
        play = _latest([play for play in self.plays if play.is_open or play.roll == self.in_play])
        if play is None:
            return Phase.IDLE
        return Phase(play.roll.verdict.state.value) if play.roll.dice else Phase.DECLARED


def _latest(plays: list[Play]) -> Play | None:
    return max(reversed(plays), key=lambda play: play.touched, default=None)
