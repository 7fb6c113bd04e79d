"""The guided calibration that the terminal and the console share: show dice, confirm them, finish."""

import itertools
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np
from pydantic import BaseModel

from dicecam.dice import Box
from dicecam.errors import DicecamError
from dicecam.picture import Picture
from dicecam.rules.fields import whole_number
from dicecam.rules.go_first_dice import NUMBERING_OF
from dicecam.sets.dice_set import DiceSet
from dicecam.sets.die_kinds import DieKind, describe_die
from dicecam.sets.examples import KeptExample
from dicecam.sets.fitting import Progress, teaching_material
from dicecam.sets.proposals import Looks, Proposal, Specimen, propose
from dicecam.sets.summary import Outcome, finish
from dicecam.text import quoted
from dicecam.vision.reader import SeenDie
from dicecam.vision.teaching import Specialist, example_of
from dicecam.vision.tilt import Tilt

_MOST_THROWS_WAITING = 20
_REFIT_AFTER_GROWTH = 1.2
_SAME_PLACE = 0.15
_SAME_LOOK = 0.93


class Answer(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    """What the user says a proposed die is. The last four fields count only for a die that is new."""

    id: int
    value: str
    name: str | None = None
    shape: str | None = None
    colour: str | None = None
    faces: str | None = None
    role: str | None = None


class Lesson:
    """Nothing is stored until `finish`. Only `show` may be called from a second thread."""

    def __init__(self, dice_set: DiceSet, tilt_degrees: float | None = None) -> None:
        self.dice_set = dice_set
        self._reader = DiceSet(is_go_first=dice_set.is_go_first).reader()
        self._tilt = Tilt(tilt_degrees)
        self._pictures: deque[Picture] = deque(maxlen=_MOST_THROWS_WAITING)
        self._batches: deque[list[Specimen]] = deque()
        self._lying: list[SeenDie] = []
        self._open: dict[int, Proposal] = {}
        self._ids = itertools.count(1)
        self._called: dict[Looks, str] = {}
        self._history: list[DiceSet] = []
        self._specialist: Specialist | None = None
        self._fitted_to = DiceSet()

    @property
    def has_changes(self) -> bool:
        return bool(self._history)

    @property
    def waiting(self) -> int:
        """Throws behind the one that is proposed."""
        return len(self._pictures) + len(self._batches)

    @property
    def knows_numberings(self) -> bool:
        return len(self.dice_set.numberings) == len(set(NUMBERING_OF.values()))

    def show(self, picture: Picture, mat: Box) -> None:
        """Dice at rest within `mat`. They are read only when their turn comes, so this takes no time."""
        left, top, right, bottom = mat
        self._pictures.append(picture[top:bottom, left:right])

    def offer(self, batches: Iterable[list[Specimen]]) -> None:
        """Dice that were seen elsewhere, as in the roll log."""
        self._batches.extend(batches)

    def proposals(self) -> dict[int, Proposal]:
        """By id, left to right: the dice of the oldest throw that has not been answered."""
        while not self._open and self.waiting:
            specimens = self._batches.popleft() if self._batches else self._new_dice(self._pictures.popleft())
            self._open = {next(self._ids): proposal for proposal in self._propose(specimens)}
        return self._open

    def confirm(self, answers: Sequence[Answer]) -> None:
        """All or none. Proposed dice that get no answer are left out."""
        taught = self.dice_set
        for answer in answers:
            if answer.id not in self._open:
                raise DicecamError("Those dice have been answered already")
            kind = kind_meant(answer, taught)
            taught = taught if kind in taught.kinds else taught.with_kind(kind)
            specimen, value = self._open[answer.id].specimen, kind.value_of(answer.value)
            taught = taught.with_examples([replace(specimen.example, kind=kind.name, value=value)])
            self._called[specimen.looks] = kind.name
        if taught.is_go_first:
            _check_roles(taught.kinds)
        self._open = {}
        self.change(taught)

    def change(self, dice_set: DiceSet) -> None:
        """A step that can be undone, such as renaming a die."""
        if dice_set != self.dice_set:
            self._history.append(self.dice_set)
            self._become(dice_set)

    def undo(self) -> None:
        if not self._history:
            raise DicecamError("There is nothing to undo")
        self._become(self._history.pop())

    def finish(self, progress: Progress | None = None) -> Outcome:
        if not self.dice_set.examples:
            raise DicecamError("No die has been confirmed, so there is nothing to save")
        return finish(self.dice_set, progress)

    def _become(self, dice_set: DiceSet) -> None:
        self.dice_set = dice_set
        if self._open:  # They may name a die that is no more.
            self._batches.appendleft([proposal.specimen for proposal in self._open.values()])
            self._open = {}

    def _new_dice(self, picture: Picture) -> list[Specimen]:
        """A die left lying would be tested against its own twin, and flatter the estimate."""
        before, self._lying = self._lying, self._reader.see([picture], self._tilt)
        return [
            Specimen(KeptExample.of(example_of(die, "", 0)), die.reading, die)
            for die in self._lying
            if not any(_has_not_moved(old, die) for old in before)
        ]

    def _propose(self, specimens: list[Specimen]) -> list[Proposal]:
        if not specimens:
            return []
        now, then = self.dice_set, self._fitted_to
        # Refitting after every throw would keep the user waiting longer and longer.
        grown = not len(then.examples) <= len(now.examples) <= _REFIT_AFTER_GROWTH * len(then.examples)
        if grown or now.kinds != then.kinds:
            self._specialist, self._fitted_to = (
                Specialist.fit(*teaching_material(now.kinds, now.examples)),
                now,
            )
        return propose(specimens, now, self._specialist, self._called)


def kind_meant(answer: Answer, dice_set: DiceSet) -> DieKind:
    """One of the set's kinds, or a new one. A Go First die's value tells its numbering."""
    if answer.name and (known := dice_set.find_kind(answer.name)):
        return known
    if not dice_set.is_go_first:
        if answer.shape is None:
            raise DicecamError("A die that is new to the set needs a shape")
        kind = describe_die(answer.name, answer.shape, answer.colour, answer.faces, answer.role)
        return dice_set.find_kind(kind.name) or kind
    value = whole_number(answer.value, "a Go First die's value")
    if value not in NUMBERING_OF:
        raise DicecamError(f"A Go First die cannot show {value}: its faces are 1 to 48")
    kind = describe_die(answer.name, "d12", answer.colour, NUMBERING_OF[value], answer.role)
    known = dice_set.find_kind(kind.name) or kind
    if known.numbering != kind.numbering:
        raise DicecamError(
            f"{value} is on numbering {kind.numbering}, but {quoted(known.name)} carries {known.numbering}:"
            " correct the value, or give two similar colours different names"
        )
    return known


def _check_roles(kinds: Sequence[DieKind]) -> None:
    for kind in kinds:
        if kind.go_first_role is None:
            raise DicecamError(f"Give {quoted(kind.name)} a role: black, white, red or blue")
    for one, other in itertools.combinations(kinds, 2):
        same_role, both = (
            one.go_first_role == other.go_first_role,
            f"{quoted(one.name)} and {quoted(other.name)}",
        )
        if same_role and one.numbering != other.numbering:
            raise DicecamError(f"{both} both have the role of {one.go_first_role}: give each its own")
        if one.numbering == other.numbering and not same_role:
            raise DicecamError(f"{both} both show a number from numbering {one.numbering}: is one misread?")


def _has_not_moved(old: SeenDie, new: SeenDie) -> bool:
    before, now = old.sighting, new.sighting
    if np.abs(before.box - now.box).max() > _SAME_PLACE * max(now.box[2:] - now.box[:2]):
        return False
    # The middle only, because a die turned over where it lay keeps its outline and its surroundings.
    likeness = cv2.matchTemplate(
        now.crops[-1][20:-20, 20:-20], before.crops[-1][36:-36, 36:-36], cv2.TM_CCOEFF_NORMED
    )
    return bool(likeness.max() > _SAME_LOOK)
