"""A roll: the dice that count, where each came from, and the verdict on them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Self

from dicecam.dice import Box, Doubt, Reading, face_words
from dicecam.errors import DicecamError
from dicecam.rules import Declaration, FollowUp, Hold, State, Verdict, follow_ups, judge
from dicecam.rules.candidate import named
from dicecam.rules.verdict import Headline, unsure
from dicecam.table.audience import EVERYBODY, Audience
from dicecam.table.record import ORIGINS, Origin, RollRecord

UNTRACKED = -1
"""The track of a die that lay on the mat when the camera lost sight of it."""


@dataclass(frozen=True)
class PoolDie:
    reading: Reading
    id: int = 0
    throw: int = 0
    """Which of the roll's throws brought it."""
    picture: int | None = None
    """Which of the roll's pictures it was read from. None for a typed die."""
    tray: str | None = None
    track: int | None = None
    """Set while it lies on the mat."""
    seen: Reading | None = None
    """What the camera read, once somebody has corrected or confirmed it."""
    rethrow: bool = False
    """Somebody has asked for it to be thrown again."""
    owner: str | None = None
    owner_id: str | None = None
    is_signed: bool = False
    """Its owner is known from its tray or from what somebody said, and not from its looks."""
    is_claimed: bool = field(default=False, compare=False)
    """Its owner has been looked up, so a later change of the players' colours leaves it alone."""
    group: str | None = None
    """The side that it keeps through a follow-up, or the GM's in an initiative."""
    is_bonus: bool = False
    """It was added to a roll that was complete without it."""
    came_from: str | None = None
    """The roll that it was in before that one was joined to this."""

    @property
    def origin(self) -> Origin:
        if self.seen and essentials(self.seen) != essentials(self.reading):
            return "corrected"
        return "typed" if self.picture is None else "camera"

    @property
    def is_real(self) -> bool:
        return self.reading.doubt is not Doubt.MAYBE_NO_DIE

    @property
    def may_be_unthrown(self) -> bool:
        return self.reading.doubt is Doubt.MAYBE_MOVED


@dataclass(frozen=True)
class EarlierDie:
    """A die as it was before a person threw it again."""

    die: PoolDie
    follow_up: str | None = None
    """What the game calls the rethrow, where it allows one."""

    @property
    def words(self) -> str:
        reading = self.die.reading
        if reading.sure:
            return face_of(reading)
        return (
            "cocked"
            if reading.doubt is Doubt.COCKED
            else "unread"
            if reading.face is None
            else f"{face_of(reading)}?"
        )


@dataclass(frozen=True)
class Aside:
    """A die that landed with a roll's dice and is not counted."""

    reading: Reading
    reason: str

    @property
    def words(self) -> str:
        return f"{named(self.reading)} {self.reason}"


@dataclass(frozen=True)
class Roll:
    """One with no dice is a declaration that waits for them. It gets its number with its first die."""

    declaration: Declaration
    number: int = 0
    dice: tuple[PoolDie, ...] = ()
    id: str = ""
    at: str = ""
    revision: int = 0
    declaration_id: str | None = None
    """None under the standing declaration."""
    asker: str | None = None
    """The id of the player who declared it, if that is known even though they have no seat."""
    player: str | None = None
    """The id of the player whose roll it is. Nobody else's dice enter it."""
    roller: str | None = None
    """Whose dice these are. It names the roll unless the declaration does."""
    time_s: float | None = None
    mat: Box | None = None
    pictures: tuple[tuple[int, int], ...] = ()
    """The full width and height of each picture, which the boxes refer to."""
    notes: tuple[str, ...] = ()
    earlier: tuple[EarlierDie, ...] = ()
    aside: tuple[Aside, ...] = ()
    left_out: tuple[Reading, ...] = ()
    """Dice that the camera saw and somebody took out of the roll."""
    is_edited: bool = False
    """Somebody has added a die to it, or taken one out."""
    rival: str | None = None
    """Another open roll, to which some of its dice must belong."""
    doubt: str | None = None
    """Why its dice may be no new roll at all. It has no verdict until somebody names it."""
    asked_follow_up: str | None = None
    """The name of the follow-up for which somebody has asked to throw dice again."""
    undone: bool = False
    final: bool = False
    """The table moved on once the outcome was certain, so the rest of the pool never came."""
    joined_to: str | None = None
    """The roll that took its dice."""
    audience: Audience = EVERYBODY
    shown: RollRecord | None = field(default=None, compare=False)
    """The roll as the public last saw it."""

    @property
    def held(self) -> bool:
        return self.audience != EVERYBODY

    @cached_property
    def judged_as(self) -> Declaration:
        """The declaration with the roller's name, and with a place for each bonus die."""
        declaration = self.declaration
        for die in self.dice:
            declaration = declaration.adding(die.reading.shape) if die.is_bonus else declaration
        return (
            declaration
            if declaration.who or not self.roller
            else declaration.model_copy(update={"who": self.roller})
        )

    @property
    def readings(self) -> tuple[Reading, ...]:
        return tuple(replace(die.reading, role=die.group) if die.group else die.reading for die in self.dice)

    @cached_property
    def verdict(self) -> Verdict:
        throws, owners = tuple(die.throw for die in self.dice), tuple(die.owner for die in self.dice)
        verdict = _judge(self.readings, self.judged_as, self.mat, throws, owners, self.final)
        if self.rival and verdict.state is State.IMPOSSIBLE:
            return self._asking_whose(verdict)
        if self.doubt and verdict.state is State.DECIDED:
            return _withheld(verdict, self.doubt)
        return _with_remark(verdict, self.rethrown_words) if verdict.state is State.DECIDED else verdict

    @cached_property
    def follow_ups(self) -> tuple[FollowUp, ...]:
        if not self.decided or self.undone:
            return ()
        return follow_ups(
            self.readings, self.judged_as, mat=self.mat, throws=[die.throw for die in self.dice]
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
        return replace(self, dice=tuple(likely), rival=None).verdict.state in (State.DECIDED, State.UNSURE)

    @property
    def needs_no_more(self) -> bool:
        """Its outcome is certain, and nothing has called for an explosion or a rethrow."""
        is_full = len(self.counted) >= sum(each.count for each in self.declaration.pool)
        is_called_for = (self.verdict.asked and is_full) or any(die.rethrow for die in self.dice)
        return bool(self.verdict.certain) and not is_called_for

    @property
    def is_order(self) -> bool:
        return self.declaration.is_order or bool(self.verdict.ranking)

    @property
    def is_everybodys(self) -> bool:
        return self.is_order or self.declaration.is_shared

    @property
    def counted(self) -> list[PoolDie]:
        """Its dice, apart from strays and things that may be no die."""
        return [
            die for index, die in enumerate(self.dice) if die.is_real and index not in self.verdict.strays
        ]

    @property
    def is_on_mat(self) -> bool:
        return any(die.track for die in self.counted)

    @property
    def corrected(self) -> bool:
        return self.is_edited or any(die.seen for die in self.dice)

    @property
    def origin(self) -> Origin:
        if self.left_out or any(each.die.reading.sure and not each.follow_up for each in self.earlier):
            return "corrected"
        return max((die.origin for die in self.dice), key=ORIGINS.index, default="camera")

    @property
    def rethrown_words(self) -> str | None:
        """What everybody is told of dice that had been read and were thrown again: "rethrown, was 2"."""
        was = [each.words for each in self.earlier if each.die.reading.sure]
        return f"rethrown, was {' '.join(was)}" if was else None

    def die(self, die_id: int) -> PoolDie:
        for die in self.dice:
            if die.id == die_id:
                return die
        raise DicecamError(f"Roll {self.number} has no die {die_id}")

    def side_of(self, die: PoolDie) -> str | None:
        return dict(zip((each.id for each in self.dice), self.verdict.sides, strict=False)).get(die.id)

    def is_in_question(self, die: PoolDie) -> bool:
        holds_verdict = not self.rival and any(
            self.dice[hold.die].id == die.id for hold in self.verdict.holds
        )
        return die.rethrow or holds_verdict or (die.reading.doubt is Doubt.COCKED and not self.decided)

    def typed_dice(self, typed: Mapping[str, str]) -> list[Reading]:
        return self.judged_as.typed_dice(typed, so_far=[die.reading for die in self.dice])

    def updated(self, *dice: PoolDie) -> Self:
        by_id = {die.id: die for die in dice}
        return replace(self, dice=tuple(by_id.get(die.id, die) for die in self.dice)) if dice else self

    def without(self, *dice: PoolDie) -> Self:
        gone = {die.id for die in dice}
        return replace(self, dice=tuple(die for die in self.dice if die.id not in gone))

    def without_rethrows(self) -> Self:
        """The roll with people's requests for a rethrow withdrawn."""
        asked = [replace(die, rethrow=False) for die in self.dice if die.rethrow]
        return replace(self.updated(*asked), asked_follow_up=None) if asked else self

    def remembering(self, dice: Iterable[PoolDie], follow_up: str | None = None) -> Self:
        """The roll with a record that these dice were thrown again."""
        earlier = (
            EarlierDie(replace(die, track=None, rethrow=False), follow_up) for die in dice if die.is_real
        )
        return replace(self, earlier=(*self.earlier, *earlier))

    @property
    def next_throw(self) -> int:
        return max((die.throw for die in self._every_die), default=-1) + 1

    def with_dice(self, dice: Iterable[PoolDie], throw: int | None = None) -> Self:
        """The roll with more dice in it, which are a further throw unless `throw` says which."""
        first_id = max((die.id for die in self._every_die), default=0) + 1
        throw = self.next_throw if throw is None else throw
        added = (replace(die, id=die_id, throw=throw) for die_id, die in enumerate(dice, first_id))
        return replace(self, dice=(*self.dice, *added))

    @property
    def _every_die(self) -> list[PoolDie]:
        return [*self.dice, *(each.die for each in self.earlier)]

    def _asking_whose(self, verdict: Verdict) -> Verdict:
        kinds = {(self.dice[index].reading.shape, verdict.sides[index]) for index in verdict.extra}
        holds = (
            Hold(index, f"{named(die.reading)} may belong to {self.rival}")
            for index, die in enumerate(self.dice)
            if (die.reading.shape, verdict.sides[index]) in kinds and die.throw == self.dice[-1].throw
        )
        question = unsure(*holds)
        return replace(
            verdict,
            state=State.UNSURE,
            headline=question.headline,
            parts=question.parts,
            holds=question.holds,
            extra=(),
        )


def essentials(reading: Reading) -> tuple[object, ...]:
    return reading.colour, reading.shape, reading.role, reading.face


def face_of(reading: Reading) -> str:
    return "unread" if reading.face is None else face_words(reading.face)


@lru_cache(maxsize=512)
def _judge(
    dice: tuple[Reading, ...],
    declaration: Declaration,
    mat: Box | None,
    throws: tuple[int, ...],
    owners: tuple[str | None, ...],
    final: bool,
) -> Verdict:
    """Cached, because a roll is copied for every small change and for every deal that is tried."""
    return judge(dice, declaration, mat=mat, throws=throws, owners=owners, final=final)


def _withheld(verdict: Verdict, doubt: str) -> Verdict:
    question = f"{doubt}. If this is a new roll, name it"
    kept = {name: getattr(verdict, name) for name in ("who", "summary", "sides", "strays")}
    return Verdict(State.UNSURE, f"unsure: {question}", parts=Headline("Unsure", question), **kept)


def _with_remark(verdict: Verdict, remark: str | None) -> Verdict:
    if remark is None:
        return verdict
    parts = replace(verdict.parts, aside=", ".join(filter(None, (verdict.parts.aside, remark))))
    return replace(verdict, headline=f"{verdict.headline} ({remark})", parts=parts)
