"""What the rules say about some dice."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

PLAYER, GM = "player", "gm"
SIDE_NAMES = {PLAYER: "the player", GM: "the GM"}


class Outcome(StrEnum):
    """Always named from the player's side."""

    SUCCESS = "success"
    FAILURE = "failure"
    CRITICAL_SUCCESS = "critical-success"
    CRITICAL_FAILURE = "critical-failure"

    @property
    def shouted(self) -> str:
        return self.value.upper().replace("-", " ")


class State(StrEnum):
    DECIDED = "decided"
    WAITING = "waiting"
    UNSURE = "unsure"
    IMPOSSIBLE = "impossible"


@dataclass(frozen=True)
class PoolDice:
    """Some like dice that a roll takes."""

    side: str | None
    """A Go First role colour, "player" or "gm". None for a total."""
    shape: str | None
    """None when any shape will do."""
    count: int


@dataclass(frozen=True)
class Hold:
    """A die that must be settled before there is a verdict."""

    die: int
    reason: str


@dataclass(frozen=True)
class Verdict:
    """Dice are named by their index in the list that was judged."""

    state: State
    headline: str
    outcome: Outcome | None = None
    """None unless decided, and also for a turn order or a total with no target."""
    kind: str | None = None
    who: str | None = None
    summary: str = ""
    """The dice in words: "black 41 8 11, white 44, red 36 3"."""
    sides: tuple[str | None, ...] = ()
    deciding: tuple[int, ...] = ()
    player_total: int | None = None
    gm_total: int | None = None
    total: int | None = None
    """A total is None while an unsure die could change it, even if it cannot change the outcome."""
    order: tuple[str, ...] = ()
    missing: tuple[PoolDice, ...] = ()
    waiting_for: str | None = None
    extra: tuple[int, ...] = ()
    holds: tuple[Hold, ...] = ()
    warnings: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        fields = {key: list(it) if isinstance(it, tuple) else it for key, it in asdict(self).items()}
        return {**fields, "state": self.state.value, "outcome": self.outcome and self.outcome.value}


def waiting(words: str, *missing: PoolDice) -> Verdict:
    return Verdict(State.WAITING, f"waiting for {words}", missing=missing, waiting_for=words)


def impossible(problem: str, *extra: int) -> Verdict:
    return Verdict(State.IMPOSSIBLE, problem, extra=tuple(sorted(extra)))


def unsure(*holds: Hold) -> Verdict:
    reasons = sorted({hold.reason for hold in holds})
    if len(reasons) > 3:
        reasons[2:] = [f"{len(reasons) - 2} more questions"]
    return Verdict(State.UNSURE, f"unsure: {'; '.join(reasons)}", holds=holds)
