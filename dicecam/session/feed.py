"""Runs the camera for the server: frames go to the table, and the newest is kept for the pages."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from dicecam.capture.cameras import CameraOptions
from dicecam.capture.frames import Frame, Source, SourceStatus
from dicecam.capture.pictures import encode_jpeg
from dicecam.capture.sources import open_source
from dicecam.capture.videos import Video
from dicecam.errors import DicecamError
from dicecam.table.table import Table
from dicecam.tracking.tracker import Tracker
from dicecam.vision.draw import annotate

_SERVED_SIDE = 1920
_REOPEN_AFTER_S = 2
_RATE_OVER_S = 5


class Feed:
    def __init__(self, table: Table, make_tracker: Callable[[], Tracker], play: type[Video]) -> None:
        self.newest: Frame | None = None
        self._table = table
        self._make_tracker = make_tracker
        self._tracker = make_tracker()
        self._play = play
        self._source: Source | None = None
        self._thread: threading.Thread | None = None
        self._stopped = threading.Event()
        self._status = SourceStatus(connected=False)
        self._reading_problem: str | None = None
        self._rate: int | None = None
        self._encoding = threading.Lock()
        self._encoded: dict[bool, tuple[Frame, bytes]] = {}

    def open(self, text: str, options: CameraOptions) -> None:
        """Raises if the source cannot be opened. `start` then sets it running."""
        self.stop()
        self._source = self._connect(text, options, self._stopped)

    def start(self, text: str, options: CameraOptions) -> None:
        """Without an `open` that worked, keeps trying in the background."""
        self.restart_tracking()
        arguments = (self._source, text, options, self._stopped)
        self._thread = threading.Thread(target=self._run, args=arguments, name="feed", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._source:
            self._source.close()
        if self._thread:
            self._thread.join(timeout=3)
        self._source = self._thread = self._rate = None
        self._stopped = threading.Event()

    def restart_tracking(self) -> None:
        """After a change of set, view or source."""
        self._tracker = self._make_tracker()

    def jpeg(self, frame: Frame, annotated: bool) -> bytes:
        """Encoded once, however many pages ask."""
        with self._encoding:
            if annotated not in self._encoded or self._encoded[annotated][0] is not frame:
                picture = self._tracker.view.unmirror(frame.picture)
                if annotated:
                    picture = annotate(picture, [reading for reading, _ in self._table.lying])
                self._encoded[annotated] = frame, encode_jpeg(picture, _SERVED_SIDE, quality=80)
            return self._encoded[annotated][1]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self._source and self._source.name,
            "connected": self._status.connected,
            "problem": self._status.problem or self._reading_problem,
            "size": self.newest and self.newest.picture.shape[1::-1],
            "fps": self._rate,
        }

    def _connect(self, text: str, options: CameraOptions, stopped: threading.Event) -> Source:
        return open_source(text, options, lambda status: self._report(status, stopped), self._play)

    def _report(self, status: SourceStatus, stopped: threading.Event) -> None:
        if not stopped.is_set():
            with self._table.changing():
                self._status = status

    def _run(
        self, source: Source | None, text: str, options: CameraOptions, stopped: threading.Event
    ) -> None:
        while source is None:
            try:
                source = self._connect(text, options, stopped)
            except DicecamError as error:
                self._report(SourceStatus(connected=False, problem=str(error)), stopped)
                if stopped.wait(_REOPEN_AFTER_S):
                    return
        with closing(source):
            if not stopped.is_set():
                self._source = source
                self._watch(source)

    def _watch(self, source: Source) -> None:
        counted, counting_since = 0, time.monotonic()
        for frame in source.frames():
            previous, self.newest = self.newest, frame
            counted, elapsed_s = counted + 1, time.monotonic() - counting_since
            resized = previous is None or previous.picture.shape != frame.picture.shape
            if resized or elapsed_s > _RATE_OVER_S:
                with self._table.changing():
                    self._rate = None if resized or frame.after_gap else round(counted / elapsed_s)
                counted, counting_since = 0, time.monotonic()
            try:
                if throw := self._tracker.feed(frame):
                    self._reading_problem = throw.problem
                    self._table.take(throw)
            except Exception as error:
                # This thread has no caller to tell, and a table that silently stops reading is worse.
                with self._table.changing():
                    self._reading_problem = f"A throw was not read: {type(error).__name__}: {error}"
                self.restart_tracking()
