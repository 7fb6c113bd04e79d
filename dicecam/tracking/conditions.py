"""Bad conditions that show during play, each with its remedy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Advice:
    problem: str
    """A name that scripts can rely on."""
    words: str
