"""The dice that a table keeps throwing: their sizes, their colours under its light, and their layouts.

Only what a die showed by itself is remembered, never a reading that this memory has helped with.
Otherwise an early mistake would confirm itself all evening.
"""

import itertools
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from dicecam.dice import COLOURS, GO_FIRST_FACES, ROLES
from dicecam.picture import Array
from dicecam.vision.marks import MARK_INDEX, MARKS, MINUS, NUMERALS, OTHER
from dicecam.vision.sighting import Sighting
from dicecam.vision.weighing import Neighbours, bordering

_MOST_PAINTS, _MOST_SIZES, _LEAST_SIZES = 40, 60, 3
_SAME_HUE, _SAME_BRIGHTNESS = 0.2, 0.45
"""Differences of logarithms, between throws of one die."""
_LEAST_THROWS, _MOST_THROWS = 3, 30
_CLEAR_MARK, _CLEAR_COLOUR = 0.98, 0.9
_MOST_SIGHTS_OF_A_NUMBERING = 12
"""So that a die from a second bought set is asked about a few times, and then known."""
_ANSWER_WEIGHT = 4
_TWO_TO_SIX = [MARK_INDEX[numeral] for numeral in "23456"]
_UNSEEN, _SIGHTS_THAT_CLAIM_A_COLOUR = 0.5, 0.3

AMONG_GO_FIRST = np.where(np.isin(COLOURS, (*ROLES, "green")), 1, 0.02)
"""A factor for each colour of a die that is expected to be a Go First die."""

_Colour = Literal[COLOURS]  # type: ignore[valid-type]
_Numeral = Literal[NUMERALS]  # type: ignore[valid-type]
_ForEachColour = Annotated[list[FiniteFloat], Field(min_length=len(COLOURS), max_length=len(COLOURS))]


class Paint(BaseModel):
    """Dice that look alike in colour."""

    tint: tuple[FiniteFloat, FiniteFloat, FiniteFloat]
    colours: _ForEachColour
    """The mean of what the poser has made of them."""
    throws: int = 0
    answered: _Colour | None = None
    neighbours: dict[str, dict[_Numeral, set[_Numeral]]] = {}
    """For each solid."""
    numberings: set[str] = set()
    numbered_cube: bool | None = None
    """Whether its cubes carry numerals. False for good once one has shown a Fate die's plus or blank."""


class KnownDice(BaseModel):
    paints: list[Paint] = []
    sizes: list[Annotated[FiniteFloat, Field(gt=0)]] = []
    """Of the latest dice, in pixels."""
    numberings: dict[str, _ForEachColour] = {}
    """How often each Go First numbering has been seen on each colour."""

    @property
    def size_range(self) -> tuple[float, float] | None:
        return (min(self.sizes), max(self.sizes)) if len(self.sizes) >= _LEAST_SIZES else None

    def colours_of(self, die: Sighting) -> Array:
        """The poser's chances, pooled with those of the same paint elsewhere on the mat."""
        paint = self._paint_of(die)
        if paint and paint.answered:
            pooled = np.where(np.array(COLOURS) == paint.answered, 1, 1e-6)
        elif paint and paint.throws >= _LEAST_THROWS:
            pooled = np.array(paint.colours) + 1e-4
        else:
            return die.colours
        chances = np.sqrt(pooled * (die.colours + 1e-4))
        return np.asarray(chances / chances.sum())

    def colours_carrying(self, numberings: Array) -> Array:
        """A factor for each colour, given the chance that a die has each Go First numbering."""
        seen = np.array([self.numberings.get(name, [0] * len(COLOURS)) for name in GO_FIRST_FACES], float)
        # A colour that carries one numbering is unlikely to carry another too.
        seen += _UNSEEN / (1 + (seen.sum(axis=0) - seen) / _SIGHTS_THAT_CLAIM_A_COLOUR)
        return np.asarray((numberings + 1e-3) @ (seen / seen.sum(axis=1, keepdims=True)))

    def neighbours_of(self, die: Sighting) -> Neighbours:
        paint = self._paint_of(die)
        return paint.neighbours.get(die.solid, {}) if paint else {}

    def is_numbered_cube(self, die: Sighting) -> bool:
        """Whether a plain bar on it is a 1, and not a Fate die's minus."""
        paint = self._paint_of(die)
        return bool(paint and paint.numbered_cube)

    def learn(self, dice: Sequence[tuple[Sighting, str | None]]) -> None:
        """From things that surely are dice, each with its Go First numbering if that is sure too."""
        for die, numbering in dice:
            self.sizes = [*self.sizes, float(max(die.box[2:] - die.box[:2]))][-_MOST_SIZES:]
            paint = self._paint_for(die)
            paint.throws += 1
            share = 1 / min(paint.throws, _MOST_THROWS)
            paint.tint = tuple((paint.tint + share * (die.tint - paint.tint)).tolist())
            paint.colours = (paint.colours + share * (die.colours - paint.colours)).tolist()
            self._learn_neighbours(die, paint)
            self._learn_cube(die, paint)
            colours = die.colours * AMONG_GO_FIRST
            if numbering and colours.max() > _CLEAR_COLOUR * colours.sum():
                self._learn_numbering(paint, numbering, int(colours.argmax()))

    def learn_colour(self, die: Sighting, colour: str, numbering: str | None) -> None:
        """From a player's answer."""
        self._paint_for(die).answered = colour
        if numbering:
            self._count(numbering, colour, _ANSWER_WEIGHT)

    def _learn_numbering(self, paint: Paint, numbering: str, colour: int) -> None:
        """A second white that looks unlike the first, and has another numbering, may be blue by lamplight."""
        rivals = (it for it in self.paints if it is not paint and it.numberings)
        claimed = {name for it in rivals if np.argmax(it.colours) == colour for name in it.numberings}
        if not claimed or numbering in claimed or paint.numberings:
            paint.numberings.add(numbering)
            self._count(numbering, COLOURS[colour], 1)

    def _count(self, numbering: str, colour: str, weight: int) -> None:
        seen = np.array(self.numberings.get(numbering, [0] * len(COLOURS)), float)
        seen[COLOURS.index(colour)] += weight
        self.numberings[numbering] = (seen * min(1, _MOST_SIGHTS_OF_A_NUMBERING / seen.sum())).tolist()

    def _learn_neighbours(self, die: Sighting, paint: Paint) -> None:
        clear = {
            index: MARKS[face.marks.argmax()]
            for index, face in enumerate(die.faces)
            if face.marks is not None and face.marks[:OTHER].max() > _CLEAR_MARK
        }
        borders = bordering(die)
        for one, other in itertools.permutations(clear, 2):
            if borders[one, other] and clear[one] in NUMERALS and clear[other] in NUMERALS:
                paint.neighbours.setdefault(die.solid, {}).setdefault(clear[one], set()).add(clear[other])

    def _learn_cube(self, die: Sighting, paint: Paint) -> None:
        if die.solid != "d6" or (marks := die.likeliest_top.marks) is None:
            return
        if marks[MINUS + 1 :].sum() > 0.5:
            paint.numbered_cube = False
        elif paint.numbered_cube is None and marks[_TWO_TO_SIX].max() > _CLEAR_MARK:
            paint.numbered_cube = True

    def _paint_of(self, die: Sighting) -> Paint | None:
        if not self.paints:
            return None
        apart = die.tint - np.array([paint.tint for paint in self.paints])
        brightness = apart.mean(axis=1)
        hue = np.linalg.norm(apart - brightness[:, None], axis=1)
        distances = np.hypot(hue / _SAME_HUE, brightness / _SAME_BRIGHTNESS)
        return self.paints[distances.argmin()] if distances.min() < 1 else None

    def _paint_for(self, die: Sighting) -> Paint:
        if (paint := self._paint_of(die)) is None:
            paint = Paint(tint=tuple(die.tint.tolist()), colours=die.colours.tolist())
            kept = sorted(self.paints, key=lambda each: (each.answered is not None, each.throws))
            self.paints = [*kept[1 - _MOST_PAINTS :], paint]
        return paint
