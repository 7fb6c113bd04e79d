"""Puts a thread between the table and an output, so that a slow or dead output never delays a roll."""

import threading
from collections.abc import Callable

from dicecam.errors import DicecamError
from dicecam.table.roll import Record

_MAX_WAITING = 100


class Outbox:
    """A listener for the table. `report` gets each new problem, and None once the output works again."""

    def __init__(self, send: Callable[[Record], None], report: Callable[[str | None], None]) -> None:
        self._send = send
        self._report = report
        self._problem: str | None = None
        self._waiting: dict[str, Record] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._deliver, name="outbox", daemon=True)
        self._thread.start()

    def __call__(self, record: Record) -> None:
        with self._changed:
            # A roll that changes while it waits is sent once, as it now stands.
            self._waiting[record["id"]] = record
            if len(self._waiting) > _MAX_WAITING:
                del self._waiting[next(iter(self._waiting))]
            self._changed.notify()

    def close(self, wait_s: float = 5) -> None:
        """Gives what is waiting a little time to go out."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(wait_s)

    def _deliver(self) -> None:
        while record := self._next():
            problem = None
            try:
                self._send(record)
            except (DicecamError, OSError) as error:
                problem = str(error)
            if problem != self._problem:
                self._problem = problem
                self._report(problem)

    def _next(self) -> Record | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            return self._waiting.pop(next(iter(self._waiting))) if self._waiting else None
