"""A test of several dice that are thrown together under the camera, as a value that can be stored."""

import csv
import io
import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, field_validator

from dicecam.errors import DicecamError
from dicecam.fairness.faces import Side
from dicecam.fairness.report import Report, as_planned, assess
from dicecam.fairness.subjects import Subject
from dicecam.text import name_key, quoted

MAX_DICE = 12
MAX_HANDFUL = 100


class ThrownDie(BaseModel, frozen=True, extra="forbid"):
    """One die of one throw."""

    die: int | None
    """Its place among the dice under test. None if it is none of them."""
    face: Side | None = None
    """None if it was not read surely."""
    guess: Side | None = None
    """What an unread die seemed to show. It is offered as an answer, and never counted."""
    missing: bool = False
    """It should have been in this throw, and the camera saw nothing of it."""


class Comparison(BaseModel, frozen=True):
    version: Literal[1, 2] = 2
    """Version 2 only added `handful`, `guess`, `missing` and the log's unread rolls."""
    dice: tuple[Subject, ...]
    planned: Annotated[int, Field(le=1_000_000)] | None
    """Rolls of each die. None for the sequential test."""
    throws: tuple[tuple[ThrownDie, ...], ...] = ()
    from_log: tuple[tuple[Side | None, ...], ...] = ()
    """For each die, the rolls that it had made before the test began."""

    @field_validator("version")
    @classmethod
    def _upgrade(cls, _: int) -> int:
        return 2

    @classmethod
    def of(
        cls, dice: Sequence[Subject], planned: int | None, from_log: Sequence[Sequence[Side | None]] = ()
    ) -> Self:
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

    def with_handful(self, place: int, handful: int) -> Self:
        if not 0 <= place < len(self.dice):
            raise DicecamError("That die is not in the test")
        dice = (replace(die, handful=handful) if at == place else die for at, die in enumerate(self.dice))
        return self.model_copy(update={"dice": tuple(dice)})

    def with_throw(self, number: int, landings: Sequence[ThrownDie] | None) -> Self:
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
        return sum(it.die is None and not it.missing for throw in self.throws for it in throw)

    @property
    def is_finished(self) -> bool:
        """Every die has made the planned number of rolls."""
        return all(len(rolls) - rolls.count(None) == self.planned for rolls in self._rolls())

    def reports(self) -> list[Report]:
        return [
            assess(rolls, die.faces, planned=self.planned, sequential=self.planned is None)
            for die, rolls in zip(self.dice, self._rolls(), strict=True)
        ]

    def to_csv(self) -> str:
        """A column for each die, which `dicecam fairness --column` reads."""
        text = io.StringIO()
        sheet = csv.writer(text)
        # A heading with no letter in it would be taken for rolls.
        labels = (die.label if re.search(r"[^\W\d]", die.label) else f"die {die.label}" for die in self.dice)
        sheet.writerow(map(_as_text, labels))
        for row in itertools.zip_longest(*self._rolls(), fillvalue=""):
            sheet.writerow("?" if it is None else _as_text(it) if isinstance(it, str) else it for it in row)
        return text.getvalue()

    def _rolls(self) -> list[Sequence[Side | None]]:
        rolls: list[list[Side | None]] = [list(each) for each in self.from_log or [()] * len(self.dice)]
        for landing in itertools.chain(*self.throws):
            if landing.die is not None:
                rolls[landing.die].append(landing.face)
        return [as_planned(each, self.planned) for each in rolls]


def _can_be_told_apart(one: Subject, other: Subject) -> bool:
    if not (set(one.shapes) & set(other.shapes) and set(one.faces) & set(other.faces)):
        return True
    if one.name and other.name:
        return one.name != other.name
    return bool(one.colour and other.colour and name_key(one.colour) != name_key(other.colour))


def _as_text(cell: str) -> str:
    """A spreadsheet would run a name that looks like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
