"""The fairness test that is under way at a table. While it counts, throws go to it and make no rolls."""

import base64
import itertools
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from dicecam.capture.pictures import encode_jpeg
from dicecam.dice import Box
from dicecam.errors import DicecamError
from dicecam.fairness.comparison import Comparison, ThrownDie
from dicecam.fairness.counting import Counting
from dicecam.fairness.faces import Side
from dicecam.fairness.subjects import odd_dice_in
from dicecam.files import write_atomically
from dicecam.picture import Picture
from dicecam.session.dice import DiceInPlay
from dicecam.session.status import Status
from dicecam.session.table import Table
from dicecam.tracking.throw import Throw

_PURPOSE = "a fairness test"
_PICTURES_KEPT, _QUESTIONS_SHOWN = 500, 4
_PICTURE_SIDE = 480


class FairnessTests:
    """A test is kept until it is ended, since it may take several evenings. After a restart it is paused."""

    def __init__(self, folder: Path, status: Status, dice: DiceInPlay, table: Table) -> None:
        self._path = folder / "fairness-test.json"
        self._status, self._dice, self._table = status, dice, table
        self._lock = threading.RLock()
        self._revisions = itertools.count(1)
        self._counting = Counting()
        self._pictures: dict[tuple[int, int], bytes] = {}
        """Of unread dice, by throw and place, so that they can be asked about after they are picked up."""
        self._comparison: Comparison | None = None

    @property
    def comparison(self) -> Comparison:
        if self._comparison is None:
            raise DicecamError("No fairness test is under way")
        return self._comparison

    @property
    def is_counting(self) -> bool:
        return self._table.diverted_to == _PURPOSE

    def recall(self) -> None:
        try:
            saved = self._path.read_bytes() if self._path.exists() else b""
            self._comparison = Comparison.model_validate_json(saved) if saved else None
        except (OSError, ValidationError):
            self._status.report("fairness", f"{self._path} is damaged, and a new test will replace it")

    def start(self, comparison: Comparison) -> None:
        with self._lock:
            if self._comparison:
                raise DicecamError("A fairness test is under way: end that first")
            self._table.divert(self._count, _PURPOSE)
            self._counting, self._pictures = Counting(), {}
            self._become(comparison)

    def set_counting(self, counting: bool) -> None:
        with self._lock:
            if self.comparison and counting != self.is_counting:
                self._table.divert(self._count if counting else None, _PURPOSE)
                self._counting = Counting()

    def set_handful(self, die: int, handful: int) -> None:
        with self._lock:
            self._become(self.comparison.with_handful(die, handful))

    def correct(self, number: int, landings: Sequence[ThrownDie] | None) -> None:
        """None takes the throw back."""
        with self._lock:
            throws = self.comparison.throws
            if not 1 <= number <= len(throws):
                raise DicecamError(f"The test has no throw {number}")
            corrected = self.comparison.with_throw(number, landings)
            if number == len(throws):
                self._counting.close_throw()
            if landings is None or len(landings) != len(throws[number - 1]):
                self._pictures = {
                    (throw - (throw > number and landings is None), place): jpeg
                    for (throw, place), jpeg in self._pictures.items()
                    if throw != number
                }
            self._become(corrected)

    def answer(self, number: int, place: int, face: Side | None) -> None:
        """Gives one die's face. None says that it was not thrown, or was no die."""
        with self._lock:
            throws = self.comparison.throws
            if not (1 <= number <= len(throws) and 0 <= place < len(throws[number - 1])):
                raise DicecamError(f"The test has no such die in throw {number}")
            landings = list(throws[number - 1])
            was = landings[place]
            landings[place] = (
                ThrownDie(die=None, missing=True) if face is None else ThrownDie(die=was.die, face=face)
            )
            self.correct(number, landings)

    def leave_unread(self, number: int, place: int) -> None:
        with self._lock:
            self._pictures.pop((number, place), None)
            self._status.show("fairness", next(self._revisions))

    def end(self) -> None:
        with self._lock:
            if self.is_counting:
                self._table.divert(None)
            self._become(None)

    def to_json(self) -> dict[str, Any]:
        with self._lock:
            comparison, pictures = self._comparison, dict(self._pictures)
        if comparison is None:
            return {"dice": None}
        odd_dice, questions = odd_dice_in(self._dice.set.kinds), _questions(comparison, pictures)
        return {
            "dice": [
                {"label": die.label, "go_first": die.is_go_first, "handful": die.handful}
                | {"warnings": die.warnings(odd_dice)}
                | report.to_json()
                for die, report in zip(comparison.dice, comparison.reports(), strict=True)
            ],
            "planned": comparison.planned,
            "counting": self.is_counting,
            "finished": comparison.is_finished,
            "throws": len(comparison.throws),
            "last_throw": [landing.model_dump() for throw in comparison.throws[-1:] for landing in throw],
            "left_out": comparison.left_out,
            "questions": questions,
        }

    def _count(self, throw: Throw) -> None:
        with self._lock:
            before = self._comparison
            if before is None:
                return
            after = self._counting.count(before, throw.thrown, throw.reread, throw.lying)
            if after is before:
                return
            for place, (track, landing) in enumerate(self._counting.latest):
                reading = None if track is None else throw.lying.get(track) or throw.thrown.get(track)
                self._pictures.pop((len(after.throws), place), None)
                if landing.face is None:
                    box = _around(reading.box) if reading and reading.box else throw.mat
                    self._pictures[len(after.throws), place] = _cut_out(throw.picture, box, throw.mat)
            self._pictures = dict(list(self._pictures.items())[-_PICTURES_KEPT:])
            self._become(after)

    def _become(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        stored = comparison.model_dump_json() if comparison else ""
        self._status.save("fairness", partial(write_atomically, self._path, stored.encode()))
        self._status.show("fairness", next(self._revisions))


def _questions(comparison: Comparison, pictures: dict[tuple[int, int], bytes]) -> list[dict[str, Any]]:
    """The oldest unread dice that there is a picture of, so that a new one moves no button."""
    unread = (
        (number, place, landing)
        for number, throw in enumerate(comparison.throws, start=1)
        for place, landing in enumerate(throw)
        if landing.die is not None and landing.face is None and (number, place) in pictures
    )
    return [
        {"throw": number, "place": place, **landing.model_dump()}
        | {"picture": f"data:image/jpeg;base64,{base64.b64encode(pictures[number, place]).decode()}"}
        for number, place, landing in itertools.islice(unread, _QUESTIONS_SHOWN)
    ]


def _around(box: Box) -> Box:
    left, top, right, bottom = box
    margin = max(right - left, bottom - top) // 3 + 1
    return left - margin, top - margin, right + margin, bottom + margin


def _cut_out(picture: Picture, box: Box, mat: Box) -> bytes:
    left, top, right, bottom = (
        max(box[0], mat[0]),
        max(box[1], mat[1]),
        min(box[2], mat[2]),
        min(box[3], mat[3]),
    )
    return encode_jpeg(picture[top : max(bottom, top + 1), left : max(right, left + 1)], _PICTURE_SIDE)
