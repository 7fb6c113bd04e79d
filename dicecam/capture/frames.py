"""What every source of moving pictures gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from dicecam.picture import Picture

MAX_FRAME_PIXELS = 40_000_000


@dataclass(frozen=True)
class Frame:
    picture: Picture
    time_s: float
    """A video's own timestamp, or the time since a live source was opened."""
    after_gap: bool = False
    """The source has just come back, so anything may have happened since the frame before."""


@dataclass(frozen=True)
class SourceStatus:
    connected: bool
    problem: str | None = None
    note: str | None = None
    """Worth saying, but no fault."""


StatusListener = Callable[[SourceStatus], None]


class Source(Protocol):
    name: str
    """Safe to show: a stream's password is left out."""

    def frames(self) -> Iterator[Frame]:
        """Runs until a video ends or `close` is called."""

    def close(self) -> None:
        """May be called from any thread."""
