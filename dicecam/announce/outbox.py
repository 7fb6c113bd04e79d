"""Puts a thread between the table and an output, so that a slow or dead output never delays a roll."""

import logging
import threading
import traceback
from collections.abc import Callable

from dicecam.errors import DicecamError
from dicecam.table.record import RollRecord

Send = Callable[[RollRecord], bool | None]
"""An output. It gives False for a record that it had no use for, and raises if it fails."""

_MAX_WAITING = 1000

_log = logging.getLogger(__name__)


class Outbox:
    """`report` gets each failure, and None once something has been delivered again."""

    def __init__(self, send: Send, report: Callable[[str | None], None]) -> None:
        self._send = send
        self._report = report
        self._waiting: dict[str, RollRecord] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._abandoned = False
        self._thread = threading.Thread(target=self._deliver, name="outbox", daemon=True)
        self._thread.start()

    def __call__(self, record: RollRecord) -> None:
        with self._changed:
            # A roll that changes while it waits is sent once, as it now stands.
            self._waiting[record["id"]] = record
            if len(self._waiting) > _MAX_WAITING:
                del self._waiting[next(iter(self._waiting))]
            self._changed.notify()

    def close(self, wait_s: float = 5) -> None:
        """Gives what is waiting a little time to go out, and drops the rest."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(wait_s)
        self._abandoned = True

    def _deliver(self) -> None:
        is_failing = False
        while record := self._next():
            problem = None
            try:
                if self._send(record) is False:
                    # That says nothing of whether the output has been mended.
                    continue
            except DicecamError as error:
                problem = str(error)
            except Exception as error:
                # The exception's own words are left out, since they may quote a secret address.
                where = "".join(traceback.format_tb(error.__traceback__))
                _log.error("An output failed with %s:\n%s", type(error).__name__, where)
                problem = f"Roll {record['roll']} was not sent out, because of a fault in dicecam"
            if (problem or is_failing) and not self._abandoned:
                self._report(problem)
            is_failing = bool(problem)

    def _next(self) -> RollRecord | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._abandoned or not self._waiting:
                return None
            return self._waiting.pop(next(iter(self._waiting)))
