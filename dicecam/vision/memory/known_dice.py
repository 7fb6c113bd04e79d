"""The dice that a table keeps throwing: their sizes, their colours under its light, and their layouts.

Only what a die showed by itself is remembered, never a reading that this memory has helped with.
Otherwise an early mistake would confirm itself all evening. Answers are not stored here either. They are
looked up in the gallery, so that they count only while they stand.
"""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, PrivateAttr

from dicecam.dice import COLOURS, GO_FIRST_FACES, NUMBERING_OF, ROLES
from dicecam.picture import Array
from dicecam.vision.detection import Detection
from dicecam.vision.marks import MARK_INDEX, MARKS, MINUS, NUMERALS, OTHER
from dicecam.vision.memory.colouring import SAME_PAINT, Colouring, ForEachColour, Palette
from dicecam.vision.memory.exemplar import Colour, ColourAnswer
from dicecam.vision.memory.gallery import Gallery
from dicecam.vision.memory.naming import Told, as_answered, called, steady_name
from dicecam.vision.weighing import Neighbours, bordering

_MOST_PAINTS, _MOST_SIZES, _LEAST_SIZES = 40, 60, 3
_OF_A_PAINT = 0.8 * SAME_PAINT
"""A throw is nearer to the mean of its like than to any one of them."""
_LEAST_THROWS, _MOST_THROWS = 3, 30
_CLEAR_MARK, _CLEAR_COLOUR = 0.98, 0.9
_MOST_SIGHTS_OF_A_NUMBERING = 12
"""So that a die from a second bought set is asked about a few times, and then known."""
_ANSWER_WEIGHT, _ANSWER_REACH = 4, 1.3 * SAME_PAINT
_TWO_TO_SIX = [MARK_INDEX[numeral] for numeral in "23456"]
_UNSEEN, _SIGHTS_THAT_CLAIM_A_COLOUR = 0.5, 0.3

AMONG_GO_FIRST = np.where(np.isin(COLOURS, (*ROLES, "green")), 1, 0.02)
"""A factor for each colour of a die that is expected to be a Go First die."""

_Numeral = Literal[NUMERALS]  # type: ignore[valid-type]


class Paint(Colouring):
    """Dice that look alike in colour, with the mean of how they have looked."""

    throws: int = 0
    name: Colour | None = None
    answered: Colour | None = None
    """From a file of version 0.2, which kept answers here. It counts as one answer."""
    neighbours: dict[str, dict[_Numeral, set[_Numeral]]] = Field(default_factory=dict)
    """For each solid."""
    numberings: set[str] = Field(default_factory=set)
    numbered_cube: bool | None = None
    """Whether its cubes carry numerals. False for good once one has shown a Fate die's plus or blank."""


class KnownDice(BaseModel):
    paints: list[Paint] = []
    sizes: list[Annotated[FiniteFloat, Field(gt=0)]] = []
    """Of the latest dice, in pixels."""
    numberings: dict[str, ForEachColour] = {}
    """How often each Go First numbering has been seen on each colour."""
    _gallery: Gallery = PrivateAttr(Gallery())

    @property
    def gallery(self) -> Gallery:
        return self._gallery

    def use(self, gallery: Gallery) -> None:
        self._gallery = gallery

    @property
    def size_range(self) -> tuple[float, float] | None:
        return (min(self.sizes), max(self.sizes)) if len(self.sizes) >= _LEAST_SIZES else None

    def colours_of(self, die: Detection) -> Array:
        """The poser's chances, with what earlier throws of the same paint and the players have said."""
        if not self.paints and not self._gallery.colour_answers:
            return die.colours
        return self._colours(Colouring.of(die), _numbering_shown(die))

    def name_of(self, colouring: Colouring) -> str:
        return COLOURS[self._colours(colouring, None).argmax()]

    def forget_paints(self, colourings: Sequence[Colouring]) -> None:
        gone = [self._paint_of(each) for each in colourings]
        self.paints = [paint for paint in self.paints if not any(paint is each for each in gone)]

    def colours_carrying(self, numberings: Array) -> Array:
        """A factor for each colour, given the chance that a die has each Go First numbering."""
        seen = np.array([self.numberings.get(name, [0] * len(COLOURS)) for name in GO_FIRST_FACES], float)
        answers = Counter((it.numbering, it.colour, it.asked) for it in self._gallery.colour_answers.values())
        for (numbering, colour, asked), count in answers.items():
            if numbering and (asked or count > 1):
                place = list(GO_FIRST_FACES).index(numbering), COLOURS.index(colour)
                seen[place] += min(_ANSWER_WEIGHT * count, _MOST_SIGHTS_OF_A_NUMBERING)
        # A colour that carries one numbering is unlikely to carry another too.
        seen += _UNSEEN / (1 + (seen.sum(axis=0) - seen) / _SIGHTS_THAT_CLAIM_A_COLOUR)
        return np.asarray((numberings + 1e-3) @ (seen / seen.sum(axis=1, keepdims=True)))

    def neighbours_of(self, die: Detection) -> Neighbours:
        paint = self._paint_of(Colouring.of(die))
        return paint.neighbours.get(die.solid, {}) if paint else {}

    def is_numbered_cube(self, die: Detection) -> bool:
        """Whether a plain bar on it is a 1, and not a Fate die's minus."""
        paint = self._paint_of(Colouring.of(die))
        return bool(paint and paint.numbered_cube)

    def learn(self, dice: Sequence[tuple[Detection, str | None]]) -> None:
        """From things that surely are dice, each with its Go First numbering if that is sure too."""
        for die, numbering in dice:
            self.sizes = [*self.sizes, float(max(die.box[2:] - die.box[:2]))][-_MOST_SIZES:]
            paint = self._learn_paint(Colouring.of(die))
            self._learn_neighbours(die, paint)
            self._learn_cube(die, paint)
            colours = die.colours * AMONG_GO_FIRST
            if numbering and colours.max() > _CLEAR_COLOUR * colours.sum():
                self._learn_numbering(paint, numbering, int(colours.argmax()))

    def _colours(self, die: Colouring, numbering: str | None) -> Array:
        paint, chances = self._paint_of(die), np.array(die.colours)
        if paint and paint.throws >= _LEAST_THROWS:
            chances = np.sqrt((np.array(paint.colours) + 1e-4) * (chances + 1e-4))
        told: list[Told] = []
        if paint and paint.answered:
            told.append((ColourAnswer(colour=paint.answered, asked=False), paint, SAME_PAINT / 2))
        if answers := self._gallery.colour_answers:
            distances = self._gallery.distances(die)
            told += [
                (answer, self._gallery.exemplars[index].colouring, distances[index])
                for index, answer in answers.items()
                if distances[index] < _ANSWER_REACH
                if not (numbering and answer.numbering) or numbering == answer.numbering
            ]
        chances /= chances.sum()
        if (answered := as_answered(chances, told)) is not chances:
            return answered
        return called(chances, paint.name) if paint and paint.name else chances

    def _learn_paint(self, die: Colouring) -> Paint:
        if (paint := self._paint_of(die)) is None:
            paint = Paint(**dict(die))
            kept = sorted(self.paints, key=lambda each: (each.answered is not None, each.throws))
            self.paints = [*kept[1 - _MOST_PAINTS :], paint]
        paint.throws += 1
        for field, now in die:
            mean = np.array(getattr(paint, field) or now)
            setattr(paint, field, type(now)((mean + (now - mean) / min(paint.throws, _MOST_THROWS)).tolist()))
        others = zip(self.paints, Palette(self.paints).distances(paint), strict=True)
        named = [(it.name, distance) for it, distance in others if it.name and it is not paint]
        paint.name = steady_name(np.array(paint.colours), paint.name, named)
        return paint

    def _learn_numbering(self, paint: Paint, numbering: str, colour: int) -> None:
        """A second white that looks unlike the first, and has another numbering, may be blue by lamplight."""
        rivals = (it for it in self.paints if it is not paint and it.numberings)
        claimed = {name for it in rivals if np.argmax(it.colours) == colour for name in it.numberings}
        if not claimed or numbering in claimed or paint.numberings:
            paint.numberings.add(numbering)
            seen = np.array(self.numberings.get(numbering, [0] * len(COLOURS)), float)
            seen[colour] += 1
            self.numberings[numbering] = (seen * min(1, _MOST_SIGHTS_OF_A_NUMBERING / seen.sum())).tolist()

    def _learn_neighbours(self, die: Detection, paint: Paint) -> None:
        clear = {
            index: MARKS[face.marks.argmax()]
            for index, face in enumerate(die.faces)
            if face.marks is not None and face.marks[:OTHER].max() > _CLEAR_MARK
        }
        borders = bordering(die)
        for one, other in itertools.permutations(clear, 2):
            if borders[one, other] and clear[one] in NUMERALS and clear[other] in NUMERALS:
                paint.neighbours.setdefault(die.solid, {}).setdefault(clear[one], set()).add(clear[other])

    def _learn_cube(self, die: Detection, paint: Paint) -> None:
        if die.solid != "d6" or (marks := die.likeliest_top.marks) is None:
            return
        if marks[MINUS + 1 :].sum() > 0.5:
            paint.numbered_cube = False
        elif paint.numbered_cube is None and marks[_TWO_TO_SIX].max() > _CLEAR_MARK:
            paint.numbered_cube = True

    def _paint_of(self, die: Colouring) -> Paint | None:
        if not self.paints:
            return None
        distances = Palette(self.paints).distances(die)
        return self.paints[distances.argmin()] if (distances < _OF_A_PAINT).any() else None


def _numbering_shown(die: Detection) -> str | None:
    """If it is a Go First die, any of its faces tells its numbering."""
    marks = die.likeliest_top.marks
    if marks is None or marks.max() < _CLEAR_MARK or not (mark := MARKS[marks.argmax()]).isdigit():
        return None
    return NUMBERING_OF.get(int(mark))
