"""The fairness test that is under way at a table. While it counts, throws go to it and make no rolls."""

import itertools
import threading
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from dicecam.errors import DicecamError
from dicecam.fairness.comparison import Comparison, Landing
from dicecam.fairness.subjects import odd_dice_in
from dicecam.files import write_atomically
from dicecam.session import Session
from dicecam.tracking.throw import Throw

_PURPOSE = "a fairness test"


class FairnessBench:
    """A test is kept until it is ended, since it may take several evenings. After a restart it is paused."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._path = session.folder / "fairness-test.json"
        self._lock = threading.RLock()
        self._revisions = itertools.count(1)
        self._unread: dict[int, int] = {}
        """For the latest throw: from a die's track to its place in the throw."""
        self._comparison = self._saved()

    @property
    def comparison(self) -> Comparison:
        if self._comparison is None:
            raise DicecamError("No fairness test is under way")
        return self._comparison

    @property
    def is_counting(self) -> bool:
        return self._session.table.diverted_to == _PURPOSE

    def start(self, comparison: Comparison) -> None:
        with self._lock:
            if self._comparison:
                raise DicecamError("A fairness test is under way: end that first")
            self._session.table.divert(self._count, _PURPOSE)
            self._become(comparison)

    def set_counting(self, counting: bool) -> None:
        with self._lock:
            if self.comparison and counting != self.is_counting:
                self._session.table.divert(self._count if counting else None, _PURPOSE)

    def correct(self, number: int, landings: Sequence[Landing] | None) -> None:
        """None takes the throw back."""
        with self._lock:
            if not 1 <= number <= len(self.comparison.throws):
                raise DicecamError(f"The test has no throw {number}")
            self._become(self.comparison.with_throw(number, landings))
            self._unread = {}

    def end(self) -> None:
        with self._lock:
            if self.is_counting:
                self._session.table.divert(None)
            self._become(None)

    def to_json(self) -> dict[str, Any]:
        comparison = self._comparison
        if comparison is None:
            return {"dice": None}
        reports = zip(comparison.dice, comparison.reports(), strict=True)
        odd_dice = odd_dice_in(self._session.dice_set.kinds)
        return {
            "dice": [
                {"label": die.label, "go_first": die.is_go_first, "warnings": die.warnings(odd_dice)}
                | report.to_json()
                for die, report in reports
            ],
            "planned": comparison.planned,
            "counting": self.is_counting,
            "throws": len(comparison.throws),
            "last_throw": [landing.model_dump() for throw in comparison.throws[-1:] for landing in throw],
            "left_out": comparison.left_out,
        }

    def _count(self, throw: Throw) -> None:
        with self._lock:
            comparison = self._comparison
            if comparison is None:
                return
            settled = {track: it for track, it in throw.reread.items() if track in self._unread and it.sure}
            if settled:
                last = list(comparison.throws[-1])
                for track, landing in comparison.landings(settled).items():
                    last[self._unread.pop(track)] = landing
                comparison = comparison.with_throw(len(comparison.throws), last)
            if landings := comparison.landings(throw.thrown):
                self._unread = {it: at for at, it in enumerate(landings) if not throw.thrown[it].sure}
                comparison = comparison.with_throw(len(comparison.throws) + 1, list(landings.values()))
            if comparison is not self._comparison:
                self._become(comparison)

    def _become(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        try:
            write_atomically(self._path, comparison.model_dump_json().encode() if comparison else b"")
            self._session.report("fairness", None)
        except DicecamError as error:
            self._session.report("fairness", f"{error}. The fairness test lasts until dicecam stops.")
        self._session.show("fairness", next(self._revisions))

    def _saved(self) -> Comparison | None:
        try:
            saved = self._path.read_bytes() if self._path.exists() else b""
            return Comparison.model_validate_json(saved) if saved else None
        except (OSError, ValidationError):
            self._session.report("fairness", f"{self._path} is damaged, and a new test will replace it")
            return None
