"""The guided calibration that the terminal and the console share: show dice, confirm them, finish."""

import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from pydantic import BaseModel

from dicecam.dice import NUMBERING_OF, ROLES, Box, Face
from dicecam.errors import DicecamError
from dicecam.picture import Picture
from dicecam.rules.fields import whole_number
from dicecam.sets.dice_set import DiceSet
from dicecam.sets.die_kinds import DieKind, describe_die
from dicecam.sets.examples import KeptExample
from dicecam.sets.fitting import Progress, teaching_material
from dicecam.sets.markings import Marking, symbols_in
from dicecam.sets.proposals import Looks, Proposal, Specimen, as_asked, propose
from dicecam.sets.summary import LessonSummary, finish
from dicecam.sets.weak_faces import weakest_faces
from dicecam.text import quoted
from dicecam.vision.reader import SeenDie
from dicecam.vision.teaching import Specialist, example_of
from dicecam.vision.tilt import Tilt

_MOST_THROWS_WAITING = 20
_REFIT_AFTER_GROWTH = 1.2
_EXAMPLES_FITTED_QUICKLY = 150
_SAME_PLACE = 0.15
_SAME_LOOK = 0.93


class Answer(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    """What the user says a proposed die is. Shape, colour and faces count only for a new die."""

    id: int
    value: str
    name: str | None = None
    shape: str | None = None
    colour: str | None = None
    faces: str | None = None
    role: str | None = None


@dataclass(frozen=True)
class _Shown:
    picture: Picture
    again: bool
    asked: tuple[tuple[str, Face], ...]


class Lesson:
    """`keep` gets the set after each step. Only `show` may be called from a second thread."""

    def __init__(
        self,
        dice_set: DiceSet,
        tilt_degrees: float | None = None,
        hands_free: bool = False,
        keep: Callable[[DiceSet], object] = lambda _: None,
        is_resumed: bool = False,
    ) -> None:
        self._keep, self._is_resumed = keep, is_resumed
        self.dice_set = dice_set
        self.hands_free = hands_free
        """Dice that are read as the very faces that were asked for need no confirming."""
        self.taken_unasked: list[tuple[str, Face]] = []
        """The latest throw, if it was confirmed in that way."""
        self._reader = DiceSet(is_go_first=dice_set.is_usual_go_first).reader()
        self._tilt = Tilt(tilt_degrees)
        self._pictures: deque[_Shown] = deque(maxlen=_MOST_THROWS_WAITING)
        self._batches: deque[list[Specimen]] = deque()
        self._lying: list[Specimen] = []
        self._handfuls = Counter[str]()
        self._is_placing = True
        self._open: dict[int, Proposal] = {}
        self._ids = itertools.count(1)
        self._called: dict[Looks, str] = {}
        self._history: list[DiceSet] = []
        self._specialist: Specialist | None = None
        self._fitted_to = DiceSet()

    @property
    def has_changes(self) -> bool:
        return self._is_resumed or self.can_undo

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    @property
    def waiting(self) -> int:
        """Throws behind the one that is proposed."""
        return len(self._pictures) + len(self._batches)

    @property
    def knows_numberings(self) -> bool:
        return len(self.dice_set.numberings) == len(ROLES)

    @property
    def asked(self) -> list[tuple[str, Face]]:
        """The dice and faces to turn up next: the weakest of each kind, and more where it has like dice."""
        return [
            (kind.name, face)
            for kind in self.dice_set.kinds
            for face in weakest_faces(self.dice_set, kind)[: self._handfuls[kind.name] or 1]
        ]

    def show(self, picture: Picture, mat: Box, again: bool = False) -> None:
        """Dice at rest within `mat`. They are read only when their turn comes, so this takes no time.

        With `again`, dice that have lain there since before are proposed too, unless they were taught.
        """
        left, top, right, bottom = mat
        self._pictures.append(_Shown(picture[top:bottom, left:right], again, tuple(self.asked)))

    def offer(self, batches: Iterable[list[Specimen]]) -> None:
        """Dice that were seen elsewhere, as in the roll log."""
        self._batches.extend(batches)

    def proposals(self) -> dict[int, Proposal]:
        """By id, left to right: the dice of the oldest throw that has not been answered."""
        while not self._open and self.waiting:
            if self._batches:
                specimens, may_take = self._batches.popleft(), False
            else:
                throw = self._pictures.popleft()
                specimens, may_take = self._new_dice(throw), self.hands_free and not throw.again
            proposals = self._propose(specimens)
            self._open = {next(self._ids): proposal for proposal in proposals}
            if may_take and self._are_read_as_asked(proposals):
                shown = [(each.kind, each.face) for each in proposals if each.face is not None]
                self._learn(self.dice_set, [(each, *it) for each, it in zip(proposals, shown, strict=True)])
                self.taken_unasked = [(kind.name, face) for kind, face in shown]
        return self._open

    def confirm(self, answers: Sequence[Answer]) -> None:
        """All or none. Proposed dice that get no answer are left out."""
        if any(answer.id not in self._open for answer in answers):
            raise DicecamError("Those dice have been answered already")
        described, answered = self.dice_set, []
        for answer in answers:
            was = self.dice_set.find_kind(answer.name or "")
            # Of two like dice, one may have been given a new role while the other still has the old.
            keeps_role = was is not None and answer.role in (was.role, was.go_first_role)
            kind = kind_meant(answer.model_copy(update={"role": None}) if keeps_role else answer, described)
            described = _with(described, kind)
            answered.append((self._open[answer.id], kind, kind.face_named(answer.value)))
        self._learn(described, answered)

    def _learn(self, taught: DiceSet, answered: Sequence[tuple[Proposal, DieKind, Face]]) -> None:
        for proposal, kind, face in answered:
            example = replace(proposal.specimen.example, kind=kind.name, face=face)
            taught = taught.with_examples([replace(example, foreseen=proposal.foresees(kind, face))])
        if taught.is_usual_go_first:
            _check_roles(taught.kinds)
        shown, asked = [(kind.name, face) for _, kind, face in answered], self.asked
        if shown and asked and self._handfuls:  # The first throw says nothing of how requests are met.
            self._is_placing = 2 * sum(each in asked for each in shown) > len(shown)
        self._handfuls |= Counter(name for name, _ in shown)
        self._called |= {proposal.specimen.looks: kind.name for proposal, kind, _ in answered}
        self._open, self.taken_unasked = {}, []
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
        self.taken_unasked = []

    def finish(self, progress: Progress | None = None) -> LessonSummary:
        if not self.dice_set.examples:
            raise DicecamError("No die has been confirmed, so there is nothing to save")
        return replace(finish(self.dice_set, progress), left_out=bool(self._open) + self.waiting)

    def _become(self, dice_set: DiceSet) -> None:
        self.dice_set = dice_set
        self._keep(dice_set)
        if self._open:  # They may name a die that is no more.
            self._batches.appendleft([proposal.specimen for proposal in self._open.values()])
            self._open = {}

    def _new_dice(self, throw: _Shown) -> list[Specimen]:
        """A die left lying would be tested against its own twin, and flatter the estimate."""
        taught = {example.origin for example in self.dice_set.examples}
        before = [old for old in self._lying if not throw.again or old.example.origin in taught]
        new, self._lying = [], []
        for die in self._reader.see([throw.picture], self._tilt):
            specimen = next((old for old in before if old.seen and _has_not_moved(old.seen, die)), None)
            if specimen is None:
                specimen = Specimen(KeptExample.of(example_of(die)), die.reading, die, asked=throw.asked)
                new.append(specimen)
            self._lying.append(specimen)
        return new

    def _are_read_as_asked(self, proposals: Sequence[Proposal]) -> bool:
        """The reader and the request agree, and either would be right by chance only seldom."""
        read = Counter((it.kind.name, it.face) for it in proposals if it.worth_teaching and it.confidence)
        shown_before = {name for name, _ in self.dice_set.counts}
        asked = Counter(each for each in self.asked if each[0] in shown_before)
        return 0 < read.total() == len(proposals) and read <= asked

    def _propose(self, specimens: list[Specimen]) -> list[Proposal]:
        if not specimens:
            return []
        now, then = self.dice_set, self._fitted_to
        # Refitting after every throw would keep the user waiting longer and longer.
        grown = not len(then.examples) <= len(now.examples) <= _REFIT_AFTER_GROWTH * len(then.examples)
        is_quick = len(now.examples) <= _EXAMPLES_FITTED_QUICKLY
        if now != then and (is_quick or grown or now.kinds != then.kinds):
            self._specialist, self._fitted_to = (
                Specialist.fit(*teaching_material(now.kinds, now.examples)),
                now,
            )
        proposals = propose(specimens, now, self._specialist, self._called)
        # Describing a die makes new requests, which dice that were down already cannot be answering.
        asked = [each for each in self.asked if each in specimens[0].asked]
        read = [it for it in proposals if it.doubt is None and it.face is not None]
        telling = [(it.kind.name, it.face) in asked for it in read]
        were_placed = 2 * sum(telling) > len(telling) if telling else self._is_placing
        return as_asked(proposals, [(now.kind(name), face) for name, face in asked], were_placed)


def _with(dice_set: DiceSet, kind: DieKind) -> DiceSet:
    known = dice_set.find_kind(kind.name)
    return dice_set if known == kind else dice_set.with_kind(kind, known.name if known else None)


def kind_meant(answer: Answer, dice_set: DiceSet) -> DieKind:
    """One of the set's kinds, or a new one. A Go First die's value tells its numbering."""
    if answer.name and (known := dice_set.find_kind(answer.name)):
        if known.may_gain_faces and answer.value[:1].isalpha():
            known = known.with_markings([Marking(symbols_in(answer.value))])
        if known.numbering and answer.value.isdecimal():
            _check_numbering(known, whole_number(answer.value, "a Go First die's value"))
        return _in_role(known, answer.role)
    if not dice_set.is_usual_go_first:
        if answer.shape is None:
            raise DicecamError("A die that is new to the set needs a shape")
        kind = describe_die(answer.name, answer.shape, answer.colour, answer.faces, answer.role)
        return dice_set.find_kind(kind.name) or kind
    value = whole_number(answer.value, "a Go First die's value")
    if value not in NUMBERING_OF:
        raise DicecamError(f"A Go First die cannot show {value}: its faces are 1 to 48")
    kind = describe_die(answer.name, "d12", answer.colour, NUMBERING_OF[value], answer.role)
    known = dice_set.find_kind(kind.name) or kind
    _check_numbering(known, value)
    return _in_role(known, answer.role)


def _check_numbering(kind: DieKind, value: int) -> None:
    if NUMBERING_OF.get(value) not in (None, kind.numbering):
        raise DicecamError(
            f"{value} is on numbering {NUMBERING_OF[value]}, but {quoted(kind.name)} carries"
            f" {kind.numbering}: correct the value. If two dice are both called {kind.colour or kind.name},"
            " change the colour of one, in any words, and give each its own role"
        )


def _in_role(kind: DieKind, typed: str | None) -> DieKind:
    role = describe_die(None, kind.shape, role=typed).role
    return kind if role in (None, kind.role, kind.go_first_role) else replace(kind, role=role)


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
    before, now = old.detection, new.detection
    if np.abs(before.box - now.box).max() > _SAME_PLACE * max(now.box[2:] - now.box[:2]):
        return False
    # The middle only, because a die turned over where it lay keeps its outline and its surroundings.
    likeness = cv2.matchTemplate(
        now.crops[-1][20:-20, 20:-20], before.crops[-1][36:-36, 36:-36], cv2.TM_CCOEFF_NORMED
    )
    return bool(likeness.max() > _SAME_LOOK)
