"""Threads that never die in silence: a failure is logged and shown, and the work starts again."""

import logging
import queue
import threading
from collections.abc import Callable
from typing import TypeVar

_FIRST_PAUSE_S = 0.1
_LONGEST_PAUSE_S = 5

_log = logging.getLogger(__name__)

T = TypeVar("T")


class Workers:
    def __init__(self, report: Callable[[str, str | None], None]) -> None:
        self._report = report
        self._stopping = threading.Event()
        self._finishers: list[Callable[[], None]] = []

    def start(self, name: str, work: Callable[[], object]) -> threading.Thread:
        """Runs `work` until it returns. `name` completes "A fault in dicecam interrupted ..."."""
        thread = threading.Thread(target=self._keep_running, args=[name, work], name=name, daemon=True)
        thread.start()
        return thread

    def queue_for(self, name: str, handle: Callable[[T], object]) -> Callable[[T], None]:
        """Gives a function that never waits: its arguments are handled in order, on another thread."""
        waiting = queue.SimpleQueue[T | None]()

        def handle_each() -> None:
            while (item := waiting.get()) is not None:
                handle(item)

        def finish() -> None:
            waiting.put(None)
            thread.join(timeout=2)

        thread = self.start(name, handle_each)
        self._finishers.append(finish)
        return waiting.put

    def tell_of_failure(self, name: str, error: BaseException | None, is_restarted: bool) -> None:
        _log.error("A fault interrupted %s", name, exc_info=error)
        remedy = "It has been started again" if is_restarted else "Restart dicecam if something is missing"
        self._report(
            f"fault in {name}",
            f"A fault in dicecam interrupted {name}. {remedy}: dicecam.log has the details",
        )

    def tell_of_death(self, death: threading.ExceptHookArgs) -> None:
        """For `threading.excepthook`, which hears of the threads that were not started here."""
        name = f"the thread {death.thread.name}" if death.thread else "a thread"
        self.tell_of_failure(name, death.exc_value, is_restarted=False)

    def stop(self) -> None:
        """Gives the queues a moment to empty."""
        for finish in self._finishers:
            finish()
        self._stopping.set()

    def _keep_running(self, name: str, work: Callable[[], object]) -> None:
        pause_s = _FIRST_PAUSE_S
        while True:
            try:
                work()
                return
            except Exception as error:
                self.tell_of_failure(name, error, is_restarted=True)
            if self._stopping.wait(pause_s):
                return
            pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
