"""A roll: the dice that count, where each came from, and the verdict on them."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from dicecam.dice import Box, Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules import Declaration, State, Verdict, declare, judge

Record = dict[str, Any]
"""A roll as JSON: what the log stores, `--json` prints and the pages receive."""

_FROM_VERDICT = (
    *("state", "outcome", "headline", "summary", "kind", "who"),
    *("player_total", "gm_total", "total", "order", "waiting_for"),
)


@dataclass(frozen=True)
class PoolDie:
    id: int
    reading: Reading
    throw: int = 0
    """Which of the roll's throws brought it."""
    picture: int | None = None
    """Which of the roll's pictures it was read from. None for a typed die."""
    track: int | None = None
    """Set while it lies on the mat."""
    seen: Reading | None = None
    """What the camera read, once somebody has corrected it."""
    rethrow: bool = False


@dataclass(frozen=True)
class Roll:
    declaration: Declaration
    number: int
    """Counts from 1 each time that dicecam starts. The id is unique for good."""
    dice: tuple[PoolDie, ...] = ()
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    revision: int = 0
    at: str = field(default_factory=lambda: datetime.now().astimezone().isoformat(timespec="seconds"))
    time_s: float | None = None
    mat: Box | None = None
    pictures: tuple[tuple[int, int], ...] = ()
    """The full width and height of each picture, which the boxes refer to."""
    notes: tuple[str, ...] = ()
    """About dice that were thrown and not counted."""
    corrected: bool = False
    undone: bool = False
    held: bool = False

    @cached_property
    def verdict(self) -> Verdict:
        readings = [die.reading for die in self.dice]
        return judge(readings, self.declaration, mat=self.mat, throws=[die.throw for die in self.dice])

    @property
    def decided(self) -> bool:
        return self.verdict.state is State.DECIDED

    @property
    def is_on_mat(self) -> bool:
        return any(die.track and die.reading.doubt is not Doubt.MAYBE_NO_DIE for die in self.dice)

    def die(self, die_id: int) -> PoolDie:
        for die in self.dice:
            if die.id == die_id:
                return die
        raise DicecamError(f"Roll {self.number} has no die {die_id}")

    def updated(self, *dice: PoolDie) -> Self:
        by_id = {die.id: die for die in dice}
        return replace(self, dice=tuple(by_id.get(die.id, die) for die in self.dice))

    def without(self, *dice: PoolDie) -> Self:
        return replace(self, dice=tuple(die for die in self.dice if die not in dice))

    def to_json(self) -> Record:
        verdict = self.verdict.to_json()
        return {
            "roll": self.number,
            "time_s": None if self.time_s is None else round(self.time_s, 3),
            "dice": [self._die_json(index) for index in range(len(self.dice))],
            **{key: verdict[key] for key in _FROM_VERDICT},
            "warnings": verdict["warnings"],
            "notes": list(self.notes),
            "id": self.id,
            "revision": self.revision,
            "at": self.at,
            "declaration": self.declaration.to_json(),
            "mat": self.mat and list(self.mat),
            "pictures": [list(size) for size in self.pictures],
            "corrected": self.corrected,
            "undone": self.undone,
            "held": self.held,
        }

    def _die_json(self, index: int) -> Record:
        die, verdict = self.dice[index], self.verdict
        return {
            **die.reading.to_json(),
            "id": die.id,
            "side": verdict.sides[index] if verdict.sides else None,
            "deciding": index in verdict.deciding,
            "extra": index in verdict.extra,
            "question": next((hold.reason for hold in verdict.holds if hold.die == index), None),
            "rethrow": die.rethrow,
            "throw": die.throw,
            "picture": die.picture,
            "seen": die.seen and die.seen.to_json(),
        }

    @classmethod
    def from_json(cls, record: Record) -> Self:
        dice = tuple(
            PoolDie(
                seen=die["seen"] and _reading(die["seen"]),
                reading=_reading(die),
                **{key: die[key] for key in ("id", "throw", "picture")},
            )
            for die in record["dice"]
        )
        return cls(
            declare(record["declaration"]),
            record["roll"],
            dice,
            mat=record["mat"] and tuple(record["mat"]),
            pictures=tuple((width, height) for width, height in record["pictures"]),
            notes=tuple(record["notes"]),
            **{key: record[key] for key in ("id", "revision", "at", "time_s", "corrected", "undone", "held")},
        )


def _reading(die: Record) -> Reading:
    return Reading(
        box=die["box"] and tuple(die["box"]),
        doubt=die["doubt"] and Doubt(die["doubt"]),
        plausible=tuple(die["plausible"]),
        **{key: die[key] for key in ("shape", "value", "colour", "confidence", "role")},
    )
