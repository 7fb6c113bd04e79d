"""What every game file offers, whichever system it is for."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Game(ABC):
    """The characters and what they face. Made by `load_game`, and used through `declare`."""

    rules: ClassVar[str]
    title: str

    @property
    def warnings(self) -> tuple[str, ...]:
        """Advice that the file goes against."""
        return ()

    @abstractmethod
    def fill_in(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """The fields, plus those that their names lead to. Dice given outright are left as they are."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The names to choose from, for a menu."""
