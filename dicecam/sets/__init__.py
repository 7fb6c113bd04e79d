"""A user's dice."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dicecam.text import choose_name
from dicecam.vision import Reader
from dicecam.vision.deciding import Expected

__all__ = ["DiceSet", "load_set", "set_names"]


@dataclass(frozen=True)
class DiceSet:
    name: str | None = None
    is_go_first: bool = False
    numberings: Mapping[str, str] = field(default_factory=dict)
    is_taught: bool = False

    def reader(self, tilt_degrees: float | None = None) -> Reader:
        return Reader(tilt_degrees=tilt_degrees, expected=Expected(self.is_go_first, self.numberings))


def set_names() -> list[str]:
    return ["go-first"]


def load_set(name_or_path: str | None) -> DiceSet:
    if name_or_path is None:
        return DiceSet()
    return DiceSet(choose_name(name_or_path, set_names(), "set"), is_go_first=True)
