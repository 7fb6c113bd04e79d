"""A roll: the dice that count, where each came from, and the verdict on them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self, cast

from dicecam.dice import Box, Doubt, Reading, face_words
from dicecam.errors import DicecamError
from dicecam.rules import Declaration, State, Verdict, declare, judge
from dicecam.table.record import ORIGINS, DieRecord, Origin, ReadingRecord, RollRecord, VerdictRecord

Arrival = tuple[int | None, Reading]
"""A die with its track, or with None if it was typed."""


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
    """What the camera read, once somebody has corrected or confirmed it."""
    rethrow: bool = False
    """Somebody has asked for it to be thrown again."""
    owner: str | None = None

    @property
    def origin(self) -> Origin:
        if self.seen and _essentials(self.seen) != _essentials(self.reading):
            return "corrected"
        return "typed" if self.picture is None else "camera"


@dataclass(frozen=True)
class Roll:
    declaration: Declaration
    number: int
    dice: tuple[PoolDie, ...] = ()
    id: str = ""
    at: str = ""
    revision: int = 0
    declaration_id: str | None = None
    """None under the standing declaration."""
    roller: str | None = None
    """Whose dice these are. It names the roll unless the declaration does."""
    time_s: float | None = None
    mat: Box | None = None
    pictures: tuple[tuple[int, int], ...] = ()
    """The full width and height of each picture, which the boxes refer to."""
    notes: tuple[str, ...] = ()
    """About dice that were thrown and not counted."""
    left_out: tuple[Reading, ...] = ()
    """Dice that the camera saw and somebody took out of the roll."""
    corrected: bool = False
    undone: bool = False
    held: bool = False
    final: bool = False
    """The table moved on once the outcome was certain, so the rest of the pool never came."""
    joined_to: str | None = None
    """The roll that took its dice."""

    @cached_property
    def verdict(self) -> Verdict:
        return judge(
            [die.reading for die in self.dice],
            self._named_declaration,
            mat=self.mat,
            throws=[die.throw for die in self.dice],
            owners=[die.owner for die in self.dice],
            final=self.final,
        )

    @property
    def decided(self) -> bool:
        return self.verdict.state is State.DECIDED

    @property
    def is_complete(self) -> bool:
        """Whether it has all its dice, if the doubtful ones are what they seem to be."""
        if self.verdict.state is not State.UNSURE:
            return self.decided
        likely = (
            die if die.reading.sure else replace(die, reading=replace(die.reading, doubt=Doubt.VALUE))
            for die in self.counted
        )
        return replace(self, dice=tuple(likely)).verdict.state in (State.DECIDED, State.UNSURE)

    @property
    def counted(self) -> list[PoolDie]:
        """Its dice, apart from strays and things that may be no die."""
        return [
            die
            for index, die in enumerate(self.dice)
            if index not in self.verdict.strays and die.reading.doubt is not Doubt.MAYBE_NO_DIE
        ]

    @property
    def is_on_mat(self) -> bool:
        return any(die.track for die in self.counted)

    @property
    def origin(self) -> Origin:
        if self.left_out:
            return "corrected"
        return max((die.origin for die in self.dice), key=ORIGINS.index, default="camera")

    def die(self, die_id: int) -> PoolDie:
        for die in self.dice:
            if die.id == die_id:
                return die
        raise DicecamError(f"Roll {self.number} has no die {die_id}")

    def typed_dice(self, typed: Mapping[str, str]) -> list[Reading]:
        return self.declaration.typed_dice(typed, so_far=[die.reading for die in self.dice])

    def updated(self, *dice: PoolDie) -> Self:
        by_id = {die.id: die for die in dice}
        return replace(self, dice=tuple(by_id.get(die.id, die) for die in self.dice)) if dice else self

    def without(self, *dice: PoolDie) -> Self:
        return replace(self, dice=tuple(die for die in self.dice if die not in dice))

    def without_rethrows(self) -> Self:
        """The roll with people's requests for a rethrow withdrawn."""
        return self.updated(*(replace(die, rethrow=False) for die in self.dice if die.rethrow))

    def with_throw(self, arrivals: Iterable[Arrival]) -> Self:
        """The roll with one more throw in it. Dice that were seen refer to the picture that comes next."""
        first_id = max((die.id for die in self.dice), default=0) + 1
        throw = max((die.throw for die in self.dice), default=-1) + 1
        added = (
            PoolDie(die_id, reading, throw, len(self.pictures) if track else None, track)
            for die_id, (track, reading) in enumerate(arrivals, first_id)
        )
        return replace(self, dice=(*self.dice, *added))

    def to_json(self) -> RollRecord:
        judged = self.verdict.to_json()
        verdict = cast(VerdictRecord, {key: judged[key] for key in VerdictRecord.__annotations__})
        return {
            "roll": self.number,
            "time_s": None if self.time_s is None else round(self.time_s, 3),
            "dice": [self._die_json(index) for index in range(len(self.dice))],
            **verdict,
            "notes": [*verdict["notes"], *self.notes],
            "id": self.id,
            "revision": self.revision,
            "at": self.at,
            "title": self._named_declaration.title,
            "declaration": self.declaration.to_json(),
            "declaration_id": self.declaration_id,
            "declared": self.declaration.is_declared,
            "roller": self.roller,
            "left_out": [reading_json(reading) for reading in self.left_out],
            "origin": self.origin,
            "seen_summary": self.seen_summary,
            "mat": list(self.mat) if self.mat else None,
            "pictures": [list(size) for size in self.pictures],
            "corrected": self.corrected,
            "undone": self.undone,
            "held": self.held,
            "final": self.final,
            "joined_to": self.joined_to,
        }

    @classmethod
    def from_json(cls, record: RollRecord) -> Self:
        """The fields that it reads with `get` are those that a version 1 record lacks."""
        dice = tuple(
            PoolDie(
                die["id"],
                Reading.from_json(die),
                die["throw"],
                die["picture"],
                seen=Reading.from_json(die["seen"]) if die["seen"] else None,
                owner=die.get("owner"),
            )
            for die in record["dice"]
        )
        roll = cls(
            stored_declaration(record["declaration"]),
            record["roll"],
            dice,
            record["id"],
            record["at"],
            record["revision"],
            record.get("declaration_id"),
            record.get("roller"),
            record["time_s"],
            cast(Box, tuple(record["mat"])) if record["mat"] else None,
            tuple((width, height) for width, height in record["pictures"]),
            left_out=tuple(Reading.from_json(die) for die in record.get("left_out", ())),
            corrected=record["corrected"],
            undone=record["undone"],
            held=record["held"],
            final=record.get("final", False),
            joined_to=record.get("joined_to"),
        )
        return replace(roll, notes=tuple(note for note in record["notes"] if note not in roll.verdict.notes))

    @property
    def _named_declaration(self) -> Declaration:
        if self.declaration.who or not self.roller:
            return self.declaration
        return self.declaration.model_copy(update={"who": self.roller})

    @property
    def seen_summary(self) -> str | None:
        """How the roll differs from what the camera saw: "red d20 11 corrected to 17"."""
        changes = [
            _correction_words(die.seen, die.reading)
            for die in self.dice
            if die.seen and die.origin == "corrected"
        ]
        changes += [f"{_die_words(reading)} left out" for reading in self.left_out]
        return ", ".join(changes) or None

    def _die_json(self, index: int) -> DieRecord:
        die, verdict = self.dice[index], self.verdict
        return {
            **reading_json(die.reading),
            "id": die.id,
            "throw": die.throw,
            "picture": die.picture,
            "origin": die.origin,
            "seen": reading_json(die.seen) if die.seen else None,
            "owner": die.owner,
            "side": verdict.sides[index] if verdict.sides else None,
            "deciding": index in verdict.deciding,
            "extra": index in verdict.extra,
            "stray": index in verdict.strays,
            "replaced": index in verdict.replaced,
            "dropped": index in verdict.dropped,
            "question": next((hold.reason for hold in verdict.holds if hold.die == index), None),
            "rethrow": die.rethrow or index in verdict.rethrow,
            "rethrow_by": "person" if die.rethrow else "rules" if index in verdict.rethrow else None,
        }


def reading_json(reading: Reading) -> ReadingRecord:
    return cast(ReadingRecord, reading.to_json())


def stored_declaration(fields: Mapping[str, Any]) -> Declaration:
    """Cached, because a log has few declarations and many rolls."""
    return _declared(json.dumps(fields))


@lru_cache(maxsize=256)
def _declared(fields: str) -> Declaration:
    return declare(json.loads(fields))


def _essentials(reading: Reading) -> tuple[object, ...]:
    return reading.colour, reading.shape, reading.role, reading.face


def _die_words(reading: Reading) -> str:
    return " ".join(filter(None, (reading.colour, reading.shape, _face_words(reading))))


def _face_words(reading: Reading) -> str:
    return "unread" if reading.face is None else face_words(reading.face)


def _correction_words(seen: Reading, now: Reading) -> str:
    if (seen.colour, seen.shape) != (now.colour, now.shape):
        return f"{_die_words(seen)} corrected to {_die_words(now)}"
    if seen.face != now.face:
        return f"{_die_words(seen)} corrected to {_face_words(now)}"
    return f"{_die_words(seen)} given to the other side"
