"""What every game file offers, whichever system it is for."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, TypeVar

from dicecam.errors import DicecamError
from dicecam.rules.fields import words
from dicecam.rules.section import Keys, Section
from dicecam.text import choose_name, listed, name_key

T = TypeVar("T")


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


@dataclass(frozen=True)
class Story:
    """An obstacle's own words for the headline."""

    KEYS: ClassVar = ("success", "failure", "cost")
    on_success: str | None = None
    on_failure: str | None = None
    cost: str | None = None

    @classmethod
    def read(cls, keys: Keys) -> "Story":
        return cls(*(keys.optional(key, words) for key in cls.KEYS))

    def fields(self) -> dict[str, str]:
        return {name: text for name, text in asdict(self).items() if text}


def look_up(fields: Mapping[str, Any], field: str, entries: Mapping[str, T], what: str) -> tuple[str, T]:
    """The entry that a field names, under its own spelling. A lone entry need not be named."""
    if field in fields:
        name = choose_name(words(fields[field]), entries, what)
    elif len(entries) == 1:
        (name,) = entries
    else:
        choices = f"choose {listed(entries, 'or')}" if entries else "the game file has none"
        raise DicecamError(f'name the {what} with "{field}": {choices}')
    return name, entries[name]


def check_kind(fields: Mapping[str, Any], name: str, *kinds: str) -> None:
    if fields.get("kind", kinds[0]) not in kinds:
        raise DicecamError(f"the roll against {name} is {listed(kinds, 'or')}, not {fields['kind']}")


def check_distinct(opponents: Section, obstacles: Section) -> None:
    """Both are named by `against`, so they cannot share a name."""
    taken = {name_key(entry.name) for entry in opponents.entries()}
    for obstacle in obstacles.entries():
        if name_key(obstacle.name) in taken:
            raise obstacle.error(f"this name is also under {opponents.name}: rename one")
