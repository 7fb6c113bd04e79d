"""A test of several dice that are thrown together under the camera, as a value that can be stored."""

import csv
import io
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.fairness.faces import Side
from dicecam.fairness.report import Report, assess
from dicecam.fairness.subjects import Subject, side_of
from dicecam.text import name_key, quoted

MAX_DICE = 12
_NOT_TOLD_APART = (Doubt.COLOUR, Doubt.SHAPE)


class Landing(BaseModel, frozen=True, extra="forbid"):
    """One die of one throw."""

    die: int | None
    """Its place among the dice under test. None if it is none of them, or cannot be told from another."""
    face: Side | None
    """None if it was not read surely."""


class Comparison(BaseModel, frozen=True):
    version: Literal[1] = 1
    dice: tuple[Subject, ...]
    planned: Annotated[int, Field(le=1_000_000)] | None
    """Rolls of each die. None for the sequential test."""
    throws: tuple[tuple[Landing, ...], ...] = ()
    from_log: tuple[tuple[int, ...], ...] = ()
    """For each die, the rolls that it had made before the test began."""

    @classmethod
    def of(cls, dice: Sequence[Subject], planned: int | None, from_log: Sequence[Sequence[int]] = ()) -> Self:
        if not 1 <= len(dice) <= MAX_DICE:
            raise DicecamError(f"A test takes from 1 to {MAX_DICE} dice")
        for one, other in itertools.combinations(dice, 2):
            if not _can_be_told_apart(one, other):
                raise DicecamError(
                    f"{quoted(one.label)} cannot be told from {quoted(other.label)}:"
                    " give each its colour, or teach them as a set"
                )
        comparison = cls(dice=tuple(dice), planned=planned, from_log=tuple(map(tuple, from_log)))
        comparison.reports()  # It refuses a plan of too few rolls.
        return comparison

    def landings(self, readings: Mapping[int, Reading]) -> dict[int, Landing]:
        """What one throw counts as, by the same keys."""
        real = {key: it for key, it in readings.items() if it.doubt is not Doubt.MAYBE_NO_DIE}
        places = {key: self._place_of(reading) for key, reading in real.items()}
        claims = Counter(places.values())
        landings = {}
        for key, place in places.items():
            reading = real[key]
            # Two red dice, where a red and an orange one were thrown, are one of each.
            if claims[place] > 1 and sum(reading.shape in die.shapes for die in self.dice) > 1:
                place = None
            side = side_of(reading.face) if reading.sure and reading.face is not None else None
            is_strange = place is not None and side not in self.dice[place].faces
            landings[key] = Landing(die=place, face=None if is_strange else side)
        return landings

    def with_throw(self, number: int, landings: Sequence[Landing] | None) -> Self:
        """Adds the throw of this number, counted from 1, or replaces it. None takes it back."""
        for landing in landings or ():
            if landing.die is not None and not 0 <= landing.die < len(self.dice):
                raise DicecamError("That die is not in the test")
            if landing.die is not None and landing.face not in (None, *self.dice[landing.die].faces):
                raise DicecamError(f"{quoted(self.dice[landing.die].label)} has no face {landing.face}")
        new = () if landings is None else (tuple(landings),)
        return self.model_copy(update={"throws": (*self.throws[: number - 1], *new, *self.throws[number:])})

    @property
    def left_out(self) -> int:
        return sum(landing.die is None for throw in self.throws for landing in throw)

    def reports(self) -> list[Report]:
        return [
            assess(
                [face for face in rolls if face is not None],
                die.faces,
                unread=rolls.count(None),
                planned=self.planned,
                sequential=self.planned is None,
            )
            for die, rolls in zip(self.dice, self._rolls(), strict=True)
        ]

    def to_csv(self) -> str:
        """A column for each die, which `dicecam fairness --column` reads."""
        text = io.StringIO()
        sheet = csv.writer(text)
        sheet.writerow(_as_text(die.label) for die in self.dice)
        for row in itertools.zip_longest(*self._rolls(), fillvalue=""):
            sheet.writerow("?" if it is None else _as_text(it) if isinstance(it, str) else it for it in row)
        return text.getvalue()

    def _rolls(self) -> list[list[Side | None]]:
        rolls: list[list[Side | None]] = [list(each) for each in self.from_log or [()] * len(self.dice)]
        for landing in itertools.chain(*self.throws):
            if landing.die is not None:
                rolls[landing.die].append(landing.face)
        return rolls

    def _place_of(self, reading: Reading) -> int | None:
        places = [place for place, die in enumerate(self.dice) if reading.shape in die.shapes]
        if reading.doubt in _NOT_TOLD_APART and len(self.dice) > 1:
            return None
        places = [place for place in places if self.dice[place].may_be(reading.name, reading.colour)]
        if len(places) > 1 and reading.sure:  # A Go First die is known by its number.
            places = [place for place in places if reading.value in self.dice[place].faces]
        return places[0] if len(places) == 1 else None


def _can_be_told_apart(one: Subject, other: Subject) -> bool:
    if not (set(one.shapes) & set(other.shapes) and set(one.faces) & set(other.faces)):
        return True
    if one.name and other.name:
        return one.name != other.name
    return bool(one.colour and other.colour and name_key(one.colour) != name_key(other.colour))


def _as_text(cell: str) -> str:
    """A spreadsheet would run a name that looks like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
