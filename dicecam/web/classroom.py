"""The calibration that is under way at a table. While there is one, throws go to it and make no rolls."""

import base64
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dicecam.dice import GO_FIRST_FACES, Reading
from dicecam.errors import DicecamError
from dicecam.session import Session
from dicecam.sets.corrections import corrected_dice
from dicecam.sets.dice_set import DiceSet
from dicecam.sets.lesson import Lesson
from dicecam.sets.library import in_place_of
from dicecam.sets.proposals import Proposal
from dicecam.sets.summary import Outcome, contents, die_contents, face_json
from dicecam.text import quoted


class Classroom:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._lesson: Lesson | None = None
        # Not the table's lock: fitting takes seconds, and the camera must go on meanwhile.
        self._lock = threading.RLock()
        self._lying: set[Reading] = set()
        session.follow("noticing dice for a lesson", lambda _: self._notice_dice())

    def start(self, dice_set: DiceSet, corrections: bool, hands_free: bool) -> None:
        table = self._session.table
        with self._lock:
            if self._lesson:
                name = quoted(self._lesson.dice_set.name)
                raise DicecamError(f"{name} is being calibrated: finish or cancel that first")
            lesson = Lesson(dice_set, self._session.settings.tilt_degrees, hands_free)
            if corrections:
                lesson.offer(corrected_dice(table.log.records(), table.log.picture, dice_set))
            table.divert(lambda _: None)
            self._lesson = lesson

    @contextmanager
    def lesson(self) -> Iterator[Lesson]:
        with self._lock:
            if self._lesson is None:
                raise DicecamError("No calibration is under way")
            yield self._lesson

    def look_now(self) -> None:
        """For dice that were lying there already, or were turned over too gently to be noticed."""
        with self.lesson() as lesson:
            if not (self._session.feed.status.connected and self._show_mat(lesson, again=True)):
                raise DicecamError("The camera has no picture to show")

    def finish(self) -> Outcome:
        with self.lesson() as lesson:
            outcome = lesson.finish()
            self.stop()
        name = outcome.dice_set.name or ""
        follow_set(self._session, name, name)
        return outcome

    def stop(self) -> None:
        with self._lock:
            if self._lesson:  # Otherwise the throws may be a fairness test's.
                self._session.table.divert(None)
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
                "proposals": proposals,
                "asked": [{"die": name, **face_json(face)} for name, face in lesson.asked],
                "taken": [{"die": name, **face_json(face)} for name, face in lesson.taken_unasked],
                "waiting": lesson.waiting,
                "changed": lesson.has_changes,
                "go_first_faces": GO_FIRST_FACES,
            }

    def _notice_dice(self) -> None:
        """Goes by what lies on the mat, because a die that is turned face up by hand is no throw."""
        before, self._lying = self._lying, {reading for reading, _ in self._session.table.lying}
        if (lesson := self._lesson) and self._lying - before:
            self._show_mat(lesson)

    def _show_mat(self, lesson: Lesson, again: bool = False) -> bool:
        frame, view = self._session.feed.newest, self._session.settings.view
        if frame:
            lesson.show(view.unmirror(frame.picture), view.window(frame.picture), again)
        return frame is not None


def follow_set(session: Session, old: str, new: str | None) -> None:
    """If the table plays with a set that has been changed, renamed or removed, it takes that up."""
    if (changed := in_place_of(session.settings.sets, old, new)) is not None:
        session.configure({"sets": changed})
    note_change_of_sets(session)


def note_change_of_sets(session: Session) -> None:
    """Makes every console list the sets again."""
    session.show("sets", time.time_ns() // 1000)


def _proposal_json(lesson: Lesson, proposal_id: int, proposal: Proposal) -> dict[str, Any]:
    picture = f"data:image/jpeg;base64,{base64.b64encode(proposal.specimen.example.jpeg).decode()}"
    return {
        "id": proposal_id,
        "die": die_contents(lesson.dice_set, proposal.kind),
        **face_json(proposal.face if proposal.worth_teaching else None),
        "doubt": proposal.doubt and proposal.doubt.reason,
        "picture": picture,
    }
