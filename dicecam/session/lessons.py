"""The lesson that is under way at a table. While it is teaching, throws go to it and make no rolls."""

import base64
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from dicecam.dice import GO_FIRST_FACES, Reading
from dicecam.errors import DicecamError
from dicecam.session.configuration import Configuration
from dicecam.session.dice import DiceInPlay
from dicecam.session.pictures import only_watched
from dicecam.session.status import Status
from dicecam.session.table import Table
from dicecam.session.tray import WatchedTray
from dicecam.sets import library
from dicecam.sets.corrections import corrected_dice
from dicecam.sets.dice_set import DiceSet
from dicecam.sets.lesson import Lesson
from dicecam.sets.proposals import Proposal
from dicecam.sets.summary import LessonSummary, contents, die_contents, face_json
from dicecam.text import name_key, quoted

_PURPOSE = "a calibration"


class Lessons:
    """Each step of a lesson is kept as a draft of its set. After a restart the lesson is there, paused."""

    def __init__(
        self, configuration: Configuration, status: Status, dice: DiceInPlay, table: Table, tray: WatchedTray
    ) -> None:
        self._configuration, self._status, self._dice = configuration, status, dice
        self._table, self._tray = table, tray
        self._lesson: Lesson | None = None
        # Not the table's lock: fitting takes seconds, and the camera must go on meanwhile.
        self._lock = threading.RLock()
        self._lying: set[Reading] = set()

    @property
    def is_teaching(self) -> bool:
        return self._table.diverted_to == _PURPOSE

    def recall(self) -> None:
        for name in library.draft_names()[:1]:
            try:
                self._lesson = self._lesson_for(library.set_to_teach(name), hands_free=True)
                words = f"{quoted(name)} is half taught. Go on with it, or cancel it, on the Calibrate page."
            except DicecamError as error:
                words = str(error)
            self._status.report("lesson", words)

    def start(self, name: str, *, go_first: bool, afresh: bool, corrections: bool, hands_free: bool) -> None:
        """Naming the set of a paused lesson goes on with it."""
        with self._lock:
            begun = self._lesson and str(self._lesson.dice_set.name)
            if begun and (self.is_teaching or name_key(begun) != name_key(name)):
                raise DicecamError(f"{quoted(begun)} is being calibrated: finish or cancel that first")
            dice_set = library.set_to_teach(name, afresh, go_first)
            lesson = self._lesson_for(dice_set, hands_free, afresh)
            if corrections:
                lesson.offer(corrected_dice(self._table.log.records(), self._table.log.picture, dice_set))
            self._divert(True)
            self._lesson = lesson

    @contextmanager
    def lesson(self) -> Iterator[Lesson]:
        with self._lock:
            if self._lesson is None:
                raise DicecamError("No calibration is under way")
            yield self._lesson

    def set_teaching(self, teaching: bool) -> None:
        with self.lesson():
            self._divert(teaching)

    def look_now(self) -> None:
        """For dice that were lying there already, or were turned over too gently to be noticed."""
        with self.lesson() as lesson:
            if not (self._tray.status.connected and self._show_mat(lesson, again=True)):
                raise DicecamError("The camera has no picture to show")

    def notice_dice(self) -> None:
        """Goes by what lies on the mat, because a die that is turned face up by hand is no throw."""
        before, self._lying = self._lying, {each.reading for each in self._table.lying_in()}
        if (lesson := self._lesson) and self.is_teaching and self._lying - before:
            self._show_mat(lesson)

    def finish(self) -> LessonSummary:
        with self.lesson() as lesson:
            outcome = lesson.finish()
            self.stop()
        name = str(outcome.dice_set.name)
        self._dice.follow(name, name)
        return outcome

    def stop(self) -> None:
        with self._lock:
            if self._lesson:
                library.discard_draft(str(self._lesson.dice_set.name))
            self._divert(False)
            self._lesson = None

    def to_json(self) -> dict[str, Any]:
        with self._lock:
            lesson = self._lesson
            if lesson is None:
                return {"set": None}
            # First, because a throw that needs no confirming changes the set.
            proposals = [_proposal_json(lesson, *item) for item in lesson.proposals().items()]
            return {
                "set": contents(lesson.dice_set),
                "teaching": self.is_teaching,
                "proposals": proposals,
                "asked": [{"die": name, **face_json(face)} for name, face in lesson.asked],
                "taken": [{"die": name, **face_json(face)} for name, face in lesson.taken_unasked],
                "waiting": lesson.waiting,
                "changed": lesson.has_changes,
                "can_undo": lesson.can_undo,
                "go_first_faces": GO_FIRST_FACES,
            }

    def _lesson_for(self, dice_set: DiceSet, hands_free: bool, afresh: bool = False) -> Lesson:
        is_resumed = not afresh and dice_set.name in library.draft_names()
        return Lesson(dice_set, self._configuration.settings.tilt_degrees, hands_free, self._keep, is_resumed)

    def _keep(self, dice_set: DiceSet) -> None:
        self._status.save("lesson", partial(library.save_draft, dice_set))

    def _divert(self, teaching: bool) -> None:
        if teaching != self.is_teaching:
            self._table.divert((lambda _: None) if teaching else None, _PURPOSE)
        self._status.report("lesson", None)

    def _show_mat(self, lesson: Lesson, again: bool = False) -> bool:
        frame, view = self._tray.newest, self._tray.view
        if frame:
            lesson.show(view.unmirror(only_watched(frame.picture, view)), view.window(frame.picture), again)
        return frame is not None


def _proposal_json(lesson: Lesson, proposal_id: int, proposal: Proposal) -> dict[str, Any]:
    picture = f"data:image/jpeg;base64,{base64.b64encode(proposal.specimen.example.jpeg).decode()}"
    return {
        "id": proposal_id,
        "die": die_contents(lesson.dice_set, proposal.kind),
        **face_json(proposal.face if proposal.worth_teaching else None),
        "doubt": proposal.doubt and proposal.doubt.reason,
        "picture": picture,
    }
