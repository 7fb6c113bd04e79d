"""Carries the log's changes to one output, in order, on a thread of its own, so that no roll waits for it."""

import logging
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace

from dicecam.announce.output import Away, Missed, Output, Supplies
from dicecam.errors import DicecamError
from dicecam.store.changes import Change
from dicecam.text import listed

FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.5, 5.0
_PAUSE_WORTH_TELLING_S = 5
_MISSED_ROLLS_NAMED = 5

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Health:
    problem: str | None = None
    """Why the far end does not work now."""
    is_felt: bool = False
    """Whether a roll has met that problem. An OBS that is switched off all evening is no cause for alarm."""
    is_behind: bool = False
    """Whether changes wait for the far end."""
    missed_because: str | None = None
    missed: tuple[int, ...] = ()

    @property
    def missed_words(self) -> str | None:
        if not self.missed_because:
            return None
        numbers = [str(number) for number in self.missed[-_MISSED_ROLLS_NAMED:]]
        numbers += ["earlier ones"] * (len(self.missed) > len(numbers))
        rolls = f"roll{'s' * (len(numbers) > 1)} {listed(numbers)}" if numbers else "an erased roll"
        return f"{self.missed_because}, so {rolls} may be missing or out of date there"

    @property
    def problem_words(self) -> str | None:
        return f"{self.problem}. Rolls are waiting for it" if self.is_behind else self.problem

    @property
    def warning(self) -> str | None:
        return self.problem_words if self.is_felt else self.missed_words


class Courier:
    """A far end with no stored cursor starts at the next change. `tell` is called when `health` changes."""

    def __init__(self, far_end: str, output: Output, supplies: Supplies, tell: Callable[[], None]) -> None:
        self.far_end, self.output = far_end, output
        self.health = Health()
        self._log, self._journal, self._tell = supplies.log, supplies.journal, tell
        stored, last = self._journal.cursor(far_end), self._log.last_change
        # A cursor beyond the log's end belongs to a log that has been replaced.
        self._cursor = last if stored is None else min(stored, last)
        self._journal.move_cursor(far_end, self._cursor)
        self._state = threading.Condition()
        self._has_changes = self._wants_check = True
        self._is_closing = self._is_stopped = self._ends_pause = False
        self._thread = threading.Thread(target=self._run, name="an output", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        """The log may have changed."""
        with self._state:
            self._has_changes = True
            self._state.notify_all()

    def check(self) -> None:
        with self._state:
            self._wants_check = True
            self._state.notify_all()

    def use(self, output: Output) -> None:
        """For other choices with the same far end. What is on its way is not disturbed."""
        old, self.output = self.output, output
        old.close()
        self.check()

    def send_test(self) -> None:
        try:
            self.output.send_test()
        finally:
            self.check()
        self._start_afresh()

    def skip(self) -> None:
        """Gives up the changes that are waiting."""
        self._advance(self._log.last_change)
        self._start_afresh()

    def close(self, wait_s: float) -> None:
        """Gives what is waiting some time to go out. The rest stays behind the cursor."""
        with self._state:
            self._is_closing = True
            self._state.notify_all()
        self._thread.join(wait_s)
        with self._state:
            self._is_stopped = True
            self._state.notify_all()
        self.output.close()

    def _start_afresh(self) -> None:
        self._set(Health())
        with self._state:
            self._ends_pause = self._wants_check = True
            self._state.notify_all()

    def _run(self) -> None:
        pause_s = FIRST_PAUSE_S
        while not self._is_stopped:
            with self._state:
                is_last_round, wants_check = self._is_closing, self._wants_check
                self._has_changes = self._wants_check = self._ends_pause = False
            away = self._catch_up()
            if is_last_round and not (away and away.wait_s):
                return
            if not away and (wants_check or self.health.problem):
                self._check()
            if away and away.wait_s:
                self._wait(lambda: self._is_stopped or self._ends_pause, away.wait_s)
            elif away:
                self._wait(lambda: self._is_closing or self._ends_pause, pause_s)
            else:
                self._wait(
                    lambda: self._is_closing or self._has_changes or self._wants_check,
                    pause_s if self.health.problem else None,
                )
            pause_s = min(2 * pause_s, LONGEST_PAUSE_S) if self.health.problem else FIRST_PAUSE_S

    def _wait(self, is_over: Callable[[], bool], seconds: float | None) -> None:
        with self._state:
            self._state.wait_for(is_over, seconds)

    def _catch_up(self) -> Away | None:
        # One at a time, so that a roll which is erased meanwhile is not sent.
        while not self._is_stopped and (change := next(self._log.changes(self._cursor, page=1), None)):
            try:
                self._deliver(change)
            except Away as away:
                if away.wait_s is None or away.wait_s >= _PAUSE_WORTH_TELLING_S:
                    self._set(replace(self.health, problem=str(away), is_felt=True, is_behind=True))
                return away
            self._advance(change.number)
        return None

    def _deliver(self, change: Change) -> None:
        if self.health.is_behind:
            # If the far end is still away, this is taken back before anybody is told of it.
            health = replace(self.health, problem=None, is_felt=False, is_behind=False)
        else:
            health = self.health
        try:
            _guarded(lambda: self.output.deliver(change))
        except Away:
            raise
        except Missed as missed:
            rolls = (*health.missed, *([change.record["roll"]] if change.record else []))
            health = replace(health, missed_because=str(missed), missed=tuple(dict.fromkeys(rolls)))
        except DicecamError as error:
            health = replace(health, problem=str(error), is_felt=True)
        self._set(health)

    def _check(self) -> None:
        try:
            _guarded(self.output.check)
            self._set(replace(self.health, problem=None, is_felt=False, is_behind=False))
        except DicecamError as error:
            self._set(replace(self.health, problem=str(error), is_behind=False))

    def _advance(self, number: int) -> None:
        with self._state:
            if number > self._cursor and not self._is_stopped:
                self._cursor = number
                self._journal.move_cursor(self.far_end, number)

    def _set(self, health: Health) -> None:
        if health != self.health:
            self.health = health
            self._tell()


def _guarded(work: Callable[[], None]) -> None:
    try:
        work()
    except DicecamError:
        raise
    except Exception as error:
        # The exception's own words are left out, since they may quote a secret address.
        where = "".join(traceback.format_tb(error.__traceback__))
        _log.error("An output failed with %s:\n%s", type(error).__name__, where)
        raise Missed("A fault in dicecam interrupted an output") from None
