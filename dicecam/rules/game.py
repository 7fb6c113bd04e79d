"""What every game file offers, whichever system it is for."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BeforeValidator, PrivateAttr

from dicecam.errors import DicecamError
from dicecam.rules.declaration import Fields, NamedRoll
from dicecam.rules.form import FormBuilder
from dicecam.schema import Mistake, Section, Text, blaming
from dicecam.text import choose_name, find_name, listed, name_key, words

T = TypeVar("T")


@dataclasses.dataclass
class _Origin:
    """Equal games stay equal, wherever each came from."""

    path: Path | None = dataclasses.field(default=None, compare=False)


class Game(Section, ABC):
    """The characters and what they face. Made by `load_game`, and used through `declare`."""

    rules: ClassVar[str]
    title: Text = ""
    characters: Mapping[str, Any]

    _origin: _Origin = PrivateAttr(default_factory=_Origin)

    @property
    def path(self) -> Path | None:
        """The file that it was loaded from, where its characters are edited."""
        return self._origin.path

    def read_from(self, path: Path) -> Self:
        self._origin = _Origin(path)
        return self

    @property
    def bundled(self) -> str | None:
        """Its name, if it is a bundled game and no more."""
        return None

    @property
    def needed_set(self) -> str | None:
        """The built-in set without which the camera cannot read its dice."""
        return None

    def character(self, name: str) -> str | None:
        """The character of that name, in the file's spelling."""
        return find_name(name, self.characters)

    def rephrase(self, fields: Fields) -> dict[str, Any]:
        """The fields, with any word that this game uses in its own way put where it belongs."""
        return dict(fields)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Advice that the file goes against."""
        return ()

    @abstractmethod
    def fill_in(self, fields: Fields) -> dict[str, Any]:
        """The fields, plus those that their names lead to. Dice given outright are left as they are."""

    @abstractmethod
    def form(self, form: FormBuilder) -> Fields | None:
        """Adds the controls that declare a roll by name, and returns the fields that they make."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The names to choose from, for a menu."""

    def named_rolls(self, who: str) -> Iterator[NamedRoll]:
        """Every roll that a character can make with nothing more to choose. None for a stranger."""
        if character := self.character(who):
            for label, fields in self.rolls_of(character):
                yield NamedRoll(label, {"who": character, **fields})

    def plain_rolls(self) -> Iterator[NamedRoll]:
        """Those that need no character."""
        return iter(())

    @abstractmethod
    def rolls_of(self, character: str) -> Iterator[NamedRoll]: ...

    def has_character(self, fields: Fields, dice_field: str) -> bool:
        """Whether `who` is to be looked up. Somebody who brings their own dice need not be in the file."""
        return "who" in fields and (dice_field not in fields or bool(self.character(words(fields["who"]))))


class Obstacle(Section):
    """Its own words for the headline. Each system adds a difficulty."""

    success: Text = ""
    failure: Text = ""
    cost: Text = ""

    @property
    def story(self) -> dict[str, str]:
        story = {"on_success": self.success, "on_failure": self.failure, "cost": self.cost}
        return {name: text for name, text in story.items() if text}


BARE_DIFFICULTY = BeforeValidator(lambda entry: entry if isinstance(entry, dict) else {"difficulty": entry})
"""An obstacle may be written as its difficulty alone."""


def look_up(fields: Fields, field: str, entries: Mapping[str, T], what: str) -> tuple[str, T]:
    """The entry that a field names, under its own spelling. A lone entry need not be named."""
    if field in fields:
        typed = words(fields[field])
        name = typed if typed in entries else choose_name(typed, entries, what)
    elif len(entries) == 1:
        (name,) = entries
    else:
        choices = f"choose {listed(entries, 'or')}" if entries else "the game file has none"
        raise DicecamError(f'name the {what} with "{field}": {choices}')
    return name, entries[name]


def check_kind(fields: Fields, name: str, *kinds: str) -> None:
    if fields.get("kind", kinds[0]) not in kinds:
        raise DicecamError(f"the roll against {name} is {listed(kinds, 'or')}, not {fields['kind']}")


def check_distinct(opponents: Iterable[str], table: str, obstacles: Iterable[str]) -> None:
    """Both are named by `against`, so they cannot share a name."""
    taken = set(map(name_key, opponents))
    for name in obstacles:
        if name_key(name) in taken:
            raise Mistake(f"this name is also under {table}: rename one", "obstacles", name)


def speller(names: Iterable[str], what: str) -> Callable[..., str]:
    """Catches a misspelling when the file is loaded, not in the middle of play. Takes a name and its keys."""
    known = {name_key(name): name for name in names}

    def spell(name: str, *keys: str) -> str:
        with blaming(*keys):
            return known.get(name_key(name)) or choose_name(name, known.values(), what)

    return spell
