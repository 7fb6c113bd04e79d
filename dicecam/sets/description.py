"""What a set says about its dice: the whole of a .toml set, and the head of a taught set's index."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from dicecam.errors import DicecamError
from dicecam.rules.fields import whole_number
from dicecam.schema import EMPTY, Mistake, Named, Section, YesNo, blaming, typed, validate
from dicecam.sets.cancelling import Pairs, pairs_text, parse_pairs
from dicecam.sets.dice_set import MAX_KINDS, DiceSet
from dicecam.sets.die_kinds import DieKind, describe_die
from dicecam.sets.examples import digest
from dicecam.sets.markings import parse_markings
from dicecam.text import find_name, name_key

VERSION = 3
"""Version 2 added symbols, `cancels` and `fate`, and version 3 added `id`."""

_Words = Annotated[str, typed(str)]


def describe(dice_set: DiceSet) -> dict[str, Any]:
    dice = {
        kind.name: {key: value for key, value in kind.to_json().items() if value and key != "name"}
        for kind in dice_set.kinds
    }
    optional = {"id": dice_set.id, "cancels": pairs_text(dice_set.cancels), "fate": dice_set.is_fate}
    optional = {key: value for key, value in optional.items() if value}
    return {"version": VERSION, "go_first": dice_set.is_go_first, **optional, "dice": dice}


def read_description(description: object, name: str, source: str) -> DiceSet:
    """`source` is what errors call the file."""
    file = validate(_Description, description, source)
    # A file with no id has the same one each time that it is opened, and keeps that when it is next saved.
    set_id = file.id or digest(name_key(name).encode(errors="replace"))
    return DiceSet(name, file.go_first, file.kinds(), (), file.cancels, file.fate, set_id)


def _joined(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def _checked_faces(text: str) -> str:
    parse_markings(text)
    return text


def _checked_id(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{20}", text):
        raise DicecamError("an id is 20 hexadecimal digits: leave it out, and dicecam will give the set one")
    return text


class _Die(Section):
    shape: _Words = Field(examples=["d6"])
    colour: _Words | None = None
    faces: Annotated[str | None, typed(_checked_faces), BeforeValidator(_joined)] = None
    role: _Words | None = None


class _Description(Section):
    version: object
    id: Annotated[str | None, typed(_checked_id)] = None
    go_first: YesNo = False
    fate: YesNo = False
    cancels: Annotated[Pairs, typed(parse_pairs), BeforeValidator(_joined)] = ()
    dice: Named[_Die] = EMPTY

    @model_validator(mode="before")
    @classmethod
    def _check_version(cls, file: object) -> object:
        """First, because a newer version may have keys that this one would refuse."""
        key = find_name("version", file) if isinstance(file, dict) else None
        if not isinstance(file, dict) or key is None:
            raise Mistake(f"this is not a set of dice, which starts with version = {VERSION}")
        with blaming(key):
            if not 1 <= whole_number(str(file[key]), "the version") <= VERSION:
                raise DicecamError(f"this dicecam reads version {VERSION} of the set format: upgrade it")
        return file

    @model_validator(mode="after")
    def _check_dice(self) -> "_Description":
        if len(self.dice) > MAX_KINDS:
            raise Mistake(f"a set holds at most {MAX_KINDS} kinds of die", "dice")
        self.kinds()
        return self

    def kinds(self) -> tuple[DieKind, ...]:
        kinds = []
        for name, die in self.dice.items():
            with blaming("dice", name):
                kinds.append(describe_die(name, die.shape, die.colour, die.faces, die.role))
        return tuple(kinds)
