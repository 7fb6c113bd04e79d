"""What every output is: something that brings its far end into line with the log's public changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from dicecam.announce.journal import Journal
from dicecam.errors import DicecamError
from dicecam.store.changes import Change
from dicecam.table.record import RollRecord


class Away(DicecamError):
    """The far end certainly did nothing, so the change comes again. `wait_s` is a pause that it asked for."""

    def __init__(self, message: str, wait_s: float | None = None) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class Missed(DicecamError):
    """The far end refused this change, or may have taken it. Either way it is not sent again."""


class Output(Protocol):
    """A courier calls these from one thread. Any other DicecamError says that the output is out of order:
    the change is dropped, and `check` is repeated until it passes."""

    def deliver(self, change: Change) -> None: ...

    def check(self) -> None:
        """Raises if the far end is known not to work. It must have no effect that an audience can see."""

    def send_test(self) -> None:
        """Called from a request's thread."""
        raise DicecamError("That output has no test")

    def close(self) -> None:
        return None


class PublicLog(Protocol):
    """All that an output may know of the log."""

    @property
    def last_change(self) -> int: ...

    def changes(self, after: int, page: int) -> Iterator[Change]: ...

    def public(self, roll_id: str) -> RollRecord | None: ...

    def latest_public(self) -> RollRecord | None: ...

    def public_picture(self, roll_id: str, number: int) -> bytes | None: ...


@dataclass(frozen=True)
class Supplies:
    log: PublicLog
    journal: Journal


class Choice(Protocol):
    """How the user has set up one output."""

    @property
    def card(self) -> str:
        """The name under which the console shows it."""

    @property
    def far_end(self) -> str:
        """The name of its cursor. Another far end starts at the next roll."""

    def open(self, supplies: Supplies) -> Output: ...
