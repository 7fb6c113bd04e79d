"""The bonuses and penalties that a game file gives a character, an NPC or an obstacle."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from dicecam.rules.fields import modifier_sizes
from dicecam.schema import EMPTY, Mistake, Section, blaming
from dicecam.text import find_name

_SPELLINGS = {"bonus": "bonus", "bonuses": "bonus", "penalty": "penalty", "penalties": "penalty"}
_ALWAYS = ""


def modifier_key(name: str) -> str | None:
    return _SPELLINGS.get(find_name(name, _SPELLINGS) or "")


def sizes(entry: object, *keys: str) -> dict[str, int]:
    """`keys` lead to the entry, for a message."""
    largest = {}
    for name, value in entry.items() if isinstance(entry, dict) else [(_ALWAYS, entry)]:
        with blaming(*keys, *filter(None, [name])):
            largest[name] = max(modifier_sizes(value), default=0)
    return largest


_Sizes = Annotated[Mapping[str, int], BeforeValidator(lambda entry: sizes(entry))]
"""The largest for each stat, skill or competence that it is limited to."""


class Modified(Section):
    bonus: _Sizes = EMPTY
    penalty: _Sizes = EMPTY

    @model_validator(mode="wrap")
    @classmethod
    def _spell_plurals(cls, table: object, validate: Callable[[object], Any]) -> Any:
        if not isinstance(table, dict):
            return validate(table)
        spelt = {modifier_key(name) or name: value for name, value in table.items()}
        if len(spelt) < len(table):
            raise Mistake("bonus or penalty is given twice: merge the two")
        return validate(spelt)

    def check_names(self, spell: Callable[..., str], *keys: str) -> None:
        for key, given in {"bonus": self.bonus, "penalty": self.penalty}.items():
            for name in given.keys() - {_ALWAYS}:
                spell(name, *keys, key, name)

    def modifiers(self, rolled: Iterable[str | None], prefix: str = "") -> dict[str, int]:
        """The largest of each that applies when these stats, skills or competences are rolled."""
        names = [name for name in rolled if name]
        largest = {
            prefix + key: max(
                (size for it, size in given.items() if not it or find_name(it, names)), default=0
            )
            for key, given in {"bonus": self.bonus, "penalty": self.penalty}.items()
        }
        return {key: size for key, size in largest.items() if size}
