"""From what lands on the mat to the throws of a test, in which every die under test is accounted for.

Which dice a camera misses depends on their faces, so a die is never passed over in silence. It is read, or
unread and asked about, or missing.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dicecam.dice import Doubt, Reading
from dicecam.fairness.comparison import Comparison, ThrownDie
from dicecam.fairness.subjects import Subject, side_of

_NOT_TOLD_APART = (Doubt.COLOUR, Doubt.SHAPE, Doubt.MAYBE_NO_DIE, Doubt.HIDDEN, Doubt.TOO_SMALL)

Readings = Mapping[int, Reading]
"""By track."""


class TrackedDie(NamedTuple):
    track: int | None
    """None for a die that is missing."""
    landing: ThrownDie


class Counting:
    """Remembers which dice on the mat have been counted, and lets late ones join the latest throw."""

    def __init__(self) -> None:
        self.latest: list[TrackedDie] = []
        """The test's last throw, for as long as the camera may add to it."""
        self._readings: dict[int, Reading] = {}
        self._counted: dict[int, int] = {}
        """For each die that lies on the mat from an earlier throw, its place among the dice under test."""

    def count(self, test: Comparison, thrown: Readings, reread: Readings, lying: Readings) -> Comparison:
        """The test after one change on the mat."""
        self._forget_what_left(lying)
        if settled := {track: reading for track, reading in reread.items() if track in self._readings}:
            test = self._record(test, len(test.throws), self._readings | settled)
        if thrown and self._joins(test, thrown, lying):
            return self._record(test, len(test.throws), self._readings | dict(thrown))
        if test.is_finished or all(landed.track is None for landed in self._landed(test, thrown)):
            return test
        self.close_throw()
        self._forget_what_left(lying)
        return self._record(test, len(test.throws) + 1, thrown)

    def close_throw(self) -> None:
        """After this, only a person changes the latest throw."""
        for track, landing in self.latest:
            if track is not None and landing.die is not None:
                self._counted[track] = landing.die
        self.latest, self._readings = [], {}

    def _forget_what_left(self, lying: Readings) -> None:
        self._counted = {track: die for track, die in self._counted.items() if track in lying}

    def _joins(self, test: Comparison, thrown: Readings, lying: Readings) -> bool:
        """Dice come out of a tower one by one. These join if they are the ones that were missing."""
        if not self._readings or not self._readings.keys() <= lying.keys():
            return False
        together = self._landed(test, self._readings | dict(thrown))
        found = sum(it.landing.missing for it in self.latest) - sum(it.landing.missing for it in together)
        return found >= max(1, sum(it.doubt is not Doubt.MAYBE_NO_DIE for it in thrown.values()))

    def _record(self, test: Comparison, number: int, readings: Readings) -> Comparison:
        self._readings, self.latest = dict(readings), self._landed(test, readings)
        # Who throws five like dice where one was expected is not asked to say so.
        read = Counter(landing.die for _, landing in self.latest if landing.face is not None)
        for place, die in enumerate(test.dice):
            test = test.with_handful(place, max(die.handful, read[place]))
        return test.with_throw(number, [landing for _, landing in self.latest])

    def _landed(self, test: Comparison, readings: Readings) -> list[TrackedDie]:
        dice = test.dice
        known = _known(dice, readings)
        spare = Counter({place: die.handful for place, die in enumerate(dice)}) - Counter(known.values())
        landed = []
        for track in sorted(readings, key=lambda track: readings[track].doubt is Doubt.MAYBE_NO_DIE):
            reading, place = readings[track], known.get(track)
            guess = None if reading.face is None else side_of(reading.face)
            is_read = place is not None and reading.sure and guess in dice[place].faces
            if place is None and (place := _likeliest(dice, list(+spare), reading)) is not None:
                spare[place] -= 1
            if place is not None and not is_read:
                landed.append(TrackedDie(track, ThrownDie(die=place, guess=guess)))
            elif reading.doubt is not Doubt.MAYBE_NO_DIE:
                landed.append(TrackedDie(track, ThrownDie(die=place, face=guess if reading.sure else None)))
        # A die that still lies where it was counted has not been thrown.
        missing = spare - Counter(self._counted.values())
        return landed + [TrackedDie(None, ThrownDie(die=place, missing=True)) for place in missing.elements()]


def _known(dice: Sequence[Subject], readings: Readings) -> dict[int, int]:
    """The tracks that are surely one of the dice under test, with that die's place."""
    known = {track: place for track, it in readings.items() if (place := _place_of(dice, it)) is not None}
    claims = Counter(known.values())

    def has_rival(track: int) -> bool:
        return sum(readings[track].shape in die.shapes for die in dice) > 1

    # Two red dice, where a red and an orange one were thrown, are one of each.
    return {it: at for it, at in known.items() if claims[at] <= dice[at].handful or not has_rival(it)}


def _place_of(dice: Sequence[Subject], reading: Reading) -> int | None:
    places = [
        place
        for place, die in enumerate(dice)
        if reading.shape in die.shapes and die.may_be(reading.name, reading.colour)
    ]
    if len(places) > 1 and reading.sure:  # A Go First die is known by its number.
        places = [place for place in places if reading.value in dice[place].faces]
    return places[0] if len(places) == 1 and reading.doubt not in _NOT_TOLD_APART else None


def _likeliest(dice: Sequence[Subject], absent: Sequence[int], reading: Reading) -> int | None:
    """Which of the dice that were not seen this one may be."""

    def likeness(place: int) -> tuple[bool, bool]:
        return reading.shape in dice[place].shapes, dice[place].may_be(reading.name, reading.colour)

    possible = [place for place in absent if reading.doubt or reading.shape in dice[place].shapes]
    return max(possible, key=likeness, default=None)
