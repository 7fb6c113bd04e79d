"""What a check is told before the throw: a number, a switch, the shape of a die or a roll in notation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from dicecam.errors import DicecamError
from dicecam.rules.fields import pairs, plain, shape, whole_number
from dicecam.rules.total.parser import parse_notation
from dicecam.schema import EMPTY, Mistake, Named, Section, Text, YesNo, blaming, typed
from dicecam.text import choose_name, find_name, listed, name_key, quoted, yes_or_no

Given = int | str
"""An input's value. Switches are 1 and 0."""

NUMBER, SWITCH, DIE, NOTATION = TYPES = ("number", "switch", "die", "notation")
SHAPES = ("d4", "d6", "d8", "d10", "d12", "d20")
_MOST_IMPLIED = 12

Number = Annotated[int, typed(lambda text: whole_number(text, "this"))]


class Input(Section):
    type: Annotated[str, typed(lambda text: choose_name(text, TYPES, "type of input"))] = NUMBER
    default: Annotated[str | None, typed(str)] = None
    least: Number | None = None
    most: Number | None = None
    words: Named[Number] = EMPTY
    """Names for some of its numbers, such as advantage = 1."""
    implied: YesNo = False
    """The dice that land may show it, if nobody said."""
    label: Text = ""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.default is not None:
            with blaming("default"):
                self.read(self.default, "the default")
        if self.implied and not 0 < len(self.choices) <= _MOST_IMPLIED:
            raise Mistake(f"give a least and a most, with up to {_MOST_IMPLIED} values between", "implied")
        return self

    @property
    def usual(self) -> Given | None:
        if self.default is None:
            return 0 if self.type == SWITCH else None
        return self.read(self.default, "the default")

    @property
    def choices(self) -> Sequence[Given]:
        """Empty where there is no end to them."""
        if self.type == NUMBER and self.least is not None and self.most is not None:
            return range(self.least, self.most + 1)
        return {SWITCH: (0, 1), DIE: SHAPES}.get(self.type, ())

    @property
    def likeliest_first(self) -> list[Given]:
        return sorted(self.choices, key=lambda it: (abs(it), -it) if isinstance(it, int) else (0, 0))

    def read(self, given: object, name: str) -> Given:
        if self.type == SWITCH:
            return int(yes_or_no(given))
        if self.type == DIE:
            return shape(given)
        if self.type == NOTATION:
            return str(parse_notation(str(given)))
        number = self._number(given, name)
        if self.least is not None and number < self.least:
            raise DicecamError(f"{name} is at least {self.least}, not {number}")
        if self.most is not None and number > self.most:
            raise DicecamError(f"{name} is at most {self.most}, not {number}")
        return number

    def in_words(self, name: str, value: Given) -> str:
        """ "advantage", "pushed" or "pool 3"."""
        own = next((words for words, number in self.words.items() if number == value), None)
        name = self.label or name.replace("_", " ")
        return own or ((name if value else f"no {name}") if self.type == SWITCH else f"{name} {value}")

    def _number(self, given: object, name: str) -> int:
        if not self.words or plain(given).lstrip("+-").isdecimal():
            return whole_number(given, name)
        begun = [words for words in self.words if name_key(words).startswith(name_key(str(given)))]
        if words := find_name(str(given), self.words) or (begun[0] if len(begun) == 1 else None):
            return self.words[words]
        with suppress(DicecamError):
            return int(yes_or_no(given))
        raise DicecamError(f"{name} is a number, {listed(self.words, 'or')}, not {quoted(given)}")


def _in_full(entry: Any) -> Any:
    """An input may be written as its type alone, or as its default."""
    if isinstance(entry, str) and find_name(entry, TYPES):
        return {"type": entry}
    table = entry if isinstance(entry, dict) else {"default": entry}
    default = table.get("default")
    is_die = isinstance(default, str) and plain(default) in SHAPES
    if find_name("type", table) or not (is_die or isinstance(default, bool)):
        return table
    return {"type": DIE if is_die else SWITCH, **table}


Inputs = Named[Annotated[Input, BeforeValidator(_in_full)]]


def read_inputs(check_name: str, entries: Mapping[str, Input], given: object) -> dict[str, Given]:
    """Under the check's own names. A word of an input, such as "disadvantage", may be given as a switch."""
    inputs: dict[str, Given] = {}
    worded = {words: (name, it) for name, entry in entries.items() for words, it in entry.words.items()}
    added: Counter[str] = Counter()
    for key, value in named_values(given):
        if not find_name(key, entries) and (words := find_name(key, worded)):
            added[worded[words][0]] += worded[words][1] * yes_or_no(value)
        elif value not in (None, ""):
            name = choose_name(key, entries, f"input of {check_name}")
            inputs[name] = entries[name].read(value, name)
    for name, more in added.items():
        inputs[name] = entries[name].read(int(inputs.get(name, 0)) + more, name)
    return inputs


def named_values(given: object) -> list[tuple[str, Any]]:
    """From a mapping, or from a list or a text of NAME=VALUE."""
    if isinstance(given, list | tuple):
        return [pair for each in given for pair in named_values(each)]
    if isinstance(given, str) and "=" in given and given.count("=") == 1:
        name, _, value = given.partition("=")
        return [(name.strip(), value.strip())]
    return pairs(given, "pool=3")
