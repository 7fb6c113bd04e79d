"""Walking a game file or a set: keys in any spelling, and errors that say which key to change."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from types import MappingProxyType
from typing import TypeVar

from dicecam.errors import DicecamError
from dicecam.text import choose_name, name_key, quoted, words

T = TypeVar("T")


class SectionError(DicecamError):
    """Already says which file and key are at fault."""


@dataclass(frozen=True)
class Section:
    """A value in a file, with the keys that lead to it."""

    value: object
    source: str
    keys: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        with self.blamed():
            return words(self.keys[-1])

    @property
    def is_table(self) -> bool:
        return isinstance(self.value, dict)

    def error(self, problem: str) -> SectionError:
        path = ".".join(key if re.fullmatch(r"[\w-]{1,60}", key) else quoted(key) for key in self.keys)
        return SectionError(f"{self.source}{', at ' + path if path else ''}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except SectionError:
            raise
        except DicecamError as error:
            raise self.error(str(error)) from None

    def read(self, parse: Callable[[str], T]) -> T:
        """A single value, through a parser of typed text."""
        if isinstance(self.value, dict | list):
            raise self.error("expected one value here, not a table or a list")
        with self.blamed():
            return parse(json.dumps(self.value) if isinstance(self.value, bool) else str(self.value))

    def entries(self) -> list["Section"]:
        if not isinstance(self.value, dict):
            raise self.error(f"expected a table of name = value lines, not {quoted(self.value)}")
        entries: dict[str, Section] = {}
        for key, value in self.value.items():
            entry = Section(value, self.source, (*self.keys, key))
            if not name_key(entry.name):
                raise entry.error("the name is blank")
            if twin := entries.get(name_key(entry.name)):
                raise entry.error(f"this is the same name as {quoted(twin.name)}: remove or rename one")
            entries[name_key(entry.name)] = entry
        return list(entries.values())

    def each(self, build: Callable[["Section"], T]) -> Mapping[str, T]:
        """A table whose keys are the user's own names."""
        return MappingProxyType({entry.name: build(entry) for entry in self.entries()})

    def fixed_keys(self, *allowed: str) -> "Keys":
        """A table whose keys are the format's. Singular and plural are both taken."""
        found: dict[str, Section] = {}
        for entry in self.entries():
            alike = [key for key in allowed if _singular(key) == _singular(entry.name)]
            with entry.blamed():
                key = alike[0] if alike else choose_name(entry.name, allowed, "key")
            if key in found:
                raise entry.error(f"this is the same key as {quoted(found[key].name)}: merge the two")
            found[key] = entry
        return Keys(self, found)


@dataclass(frozen=True)
class Keys:
    owner: Section
    found: Mapping[str, Section]

    def table(self, key: str) -> Section:
        return self.found.get(key) or Section({}, self.owner.source, (*self.owner.keys, key))

    def optional(self, key: str, parse: Callable[[str], T]) -> T | None:
        return self.found[key].read(parse) if key in self.found else None

    def required(self, key: str, parse: Callable[[str], T], example: str) -> T:
        if key not in self.found:
            raise self.owner.error(f'add a line such as {key} = "{example}"')
        return self.found[key].read(parse)


def _singular(key: str) -> str:
    return name_key(key).removesuffix("s")
