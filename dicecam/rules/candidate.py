"""Everything that one die may really be, given the camera's doubt about it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dicecam.dice import FACES, FATE_FACES, Box, Doubt, Reading, face_words
from dicecam.rules.verdict import Hold, Verdict, unsure
from dicecam.text import listed

_MOST_VALUES_NAMED = 4


class Slot(NamedTuple):
    """A place in a pool. None stands for any side, or any shape."""

    side: str | None
    shape: str | None


@dataclass(frozen=True)
class Landing:
    """The dice to judge, with where and when they landed."""

    dice: Sequence[Reading]
    mat: Box | None
    throws: Sequence[int] | None
    owners: Sequence[str | None] | None = None


@dataclass(frozen=True)
class Candidate:
    index: int
    die: Reading
    seen_as: Slot | None = None
    """The best guess at its place, if there is one."""
    options: Mapping[Slot, frozenset[int]] = field(default_factory=dict)
    """Every place that it may take, with the values that it may show there."""
    side_doubt: str | None = None
    """Why its side is unknown, for causes that the reading does not carry."""
    problem: str | None = None
    """Why it cannot be part of this roll."""
    stray: bool = False
    """It plainly belongs to another game, so its problem is only remarked."""
    may_stray: bool = False
    """Its shape is in doubt, and it would be a stray if it had another."""
    throw: int = 0
    owner: str | None = None

    @property
    def arrival(self) -> tuple[int, int]:
        """Sorts dice as they were thrown. Typed dice come one by one, and others may land together."""
        return self.throw, self.index if self.die.box is None else -1

    @property
    def optional(self) -> bool:
        return self.may_stray or self.die.doubt in (Doubt.MAYBE_NO_DIE, Doubt.MAYBE_MOVED)

    @property
    def fixed(self) -> bool:
        """Certainly there and certainly in one place, whatever its value."""
        return not self.optional and len(self.options) == 1 and self.seen_as in (None, *self.options)

    @property
    def values(self) -> frozenset[int]:
        return frozenset().union(*self.options.values())

    @property
    def varies(self) -> bool:
        return not self.fixed or len(self.values) > 1

    @property
    def side(self) -> str | None:
        sides = {slot.side for slot in self.options}
        if len(sides) == 1:
            return sides.pop()
        return self.seen_as.side if self.seen_as else None

    @property
    def sides(self) -> set[str | None]:
        return {slot.side for slot in self.options}

    def within(self, slots: Iterable[Slot]) -> "Candidate":
        """The same die, with every other place ruled out."""
        return replace(self, options={slot: self.options[slot] for slot in slots if slot in self.options})

    def hold(self) -> Hold:
        die = self.die
        reason = self.side_doubt if len(self.sides) > 1 else None
        reason = reason or (die.doubt or Doubt.VALUE).reason
        if die.doubt is Doubt.VALUE and 1 < len(die.plausible) <= _MOST_VALUES_NAMED:
            reason += f" ({listed(die.plausible, 'or')})"
        return Hold(self.index, f"{named(die)} {reason}")


def ask_about(candidates: Iterable[Candidate]) -> Verdict:
    return unsure(*(candidate.hold() for candidate in candidates))


def named(die: Reading) -> str:
    """Enough to find the die on the mat: "the red d12 showing 36"."""
    is_read = die.doubt is Doubt.MAYBE_MOVED and len(die.plausible) == 1
    showing = (
        f" showing {shown(replace(die, doubt=None) if is_read else die)}" if die.face is not None else ""
    )
    return f"the {die.colour + ' ' if die.colour else ''}{die.shape}{showing}"


def shown(die: Reading) -> str:
    """The value, with a question mark if it is only a guess."""
    if die.face is None:
        return "?"
    face = f"{die.value:02}" if die.shape == "d100" and die.symbols is None else face_words(die.face)
    return face if die.sure else f"{face}?"


def numbers_on(die: Reading) -> tuple[int, ...]:
    """Its numbered faces: a taught die's own, or else the usual ones for its shape."""
    return tuple(face for face in die.faces or FACES.get(die.shape, ()) if isinstance(face, int))


def is_fate(die: Reading) -> bool:
    return set(die.faces) == set(FATE_FACES)


def may_show_any_face(die: Reading) -> bool:
    # A cocked die has no top face and will be thrown again.
    return die.doubt is Doubt.COCKED or not (die.sure or die.plausible)


def possible_values(die: Reading, faces: Iterable[int]) -> frozenset[int]:
    """Those of `faces` that the die may show. Empty if it surely shows something else."""
    every = frozenset(faces)
    if die.sure:
        return every & {die.value}
    return every if may_show_any_face(die) else every & {die.value, *die.plausible}


def values_by_shape(die: Reading) -> dict[str, frozenset[int]]:
    """Each shape that the die may have, with its possible values."""
    own = numbers_on(die)
    if die.has_symbols and own and not die.sure:
        return {die.shape: frozenset({0, *own})}  # It may show no number at all.
    faces = {**(FACES if die.doubt is Doubt.SHAPE else {}), die.shape: own}
    values = {shape: possible_values(die, numbers) for shape, numbers in faces.items()}
    if not any(values.values()) and not die.sure and own:
        # Guesses that no such die carries tell us nothing.
        return {die.shape: frozenset(own)}
    return {shape: possible for shape, possible in values.items() if possible}


def face_problem(die: Reading) -> str:
    if die.shape not in FACES:
        return f"{named(die)} is not a die that these rules use"
    if die.has_symbols:
        return f"{named(die)} has no number to count"
    if die.faces:
        return (
            f"this {die.shape} cannot show {die.value}: its faces are {listed(sorted(set(numbers_on(die))))}"
        )
    faces = "00, 10 ... 90" if die.shape == "d100" else f"1 to {FACES[die.shape][-1]}"
    return f"a {die.shape} cannot show {die.value}: its faces are {faces}"


def span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"
