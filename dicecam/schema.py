"""Files that people write, such as game files and sets: forgiving TOML, checked by pydantic models."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import MappingProxyType
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from dicecam.errors import DicecamError
from dicecam.text import choose_name, name_key, quoted, words, yes_or_no
from dicecam.validation import refusal

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

_MOST_KEY_PARTS = 10
"""tomllib's time and memory grow with the square of the parts in a dotted key."""

_STRING_OR_COMMENT = r'''
    """(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z) | \'\'\'.*?(?:'{3,5}|\Z) | "(?:\\.|[^"\\\n])*"? | '[^'\n]*'? | \#[^\n]*
'''
# Strings and comments are matched only so that nothing inside them is taken for a name.
_TOKEN = re.compile(
    _STRING_OR_COMMENT
    + r"""| [\u201c\u201d\u201e] (?P<curly> [^\u201c\u201d\u201e\n"]* ) [\u201c\u201d]
      | (?P<code_fence> ``` \w* )
      | (?P<odd_space> [^\S\n] )
      | (?P<bare> [^\s"\#=.,\[\]{}] [^\n"\#=.,\[\]{}]* ) (?P<ending> [=.\]]? )""",
    re.VERBOSE | re.DOTALL,
)
_VALUE = re.compile(
    r"""(?P<header> ^\ *\[ [^\n=,\#]* \] (?= \ * (?:\#|\r?$) ) ) | (?P<kept> \n | \#[^\n]* ) | (?:"""
    + _STRING_OR_COMMENT
    + r"""| [^\s"'\#=,\[\]{}.]+ (?:\.\d+)? ) (?P<ending> \ *[=.] )?""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """`source` is what error messages call the text."""
    text = text.removeprefix("\ufeff")
    toml = strict_toml(text)
    bare = re.sub(_STRING_OR_COMMENT, "", toml, flags=re.VERBOSE | re.DOTALL)
    if any(key.count(".") >= _MOST_KEY_PARTS for key in re.split("[\n=,]", bare)):
        raise DicecamError(f"{source} is nested too deeply: a key has at most {_MOST_KEY_PARTS} dotted parts")
    try:
        return tomllib.loads(toml)
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        if place is None:
            problem = "it is nested too deeply" if isinstance(error, RecursionError) else error
            last_line = text.rstrip().count("\n") + 1
            raise DicecamError(f"{source}, by line {last_line}: not valid TOML: {problem}") from None
        line = text.split("\n")[int(place[1]) - 1]
        problem = str(error)[: place.start()]
        hint = ': put text in straight quotes, as in "d6"' if problem == "Invalid value" else ""
        raise DicecamError(f"{source}, line {place[1]}: {problem} in {quoted(line)}{hint}") from None


def strict_toml(text: str) -> str:
    """The same lines as any TOML program reads them."""
    return _TOKEN.sub(_as_toml, unicodedata.normalize("NFC", text.removeprefix("\ufeff")))


def _as_toml(token: re.Match[str]) -> str:
    """Mends what people write and TOML refuses: curly quotes, and bare names with spaces or accents."""
    if token["curly"] is not None:
        return f'"{token["curly"]}"'
    if token["code_fence"]:
        return ""  # Left on a file that was pasted from a chat.
    if token["odd_space"]:
        return token["odd_space"] if token["odd_space"] == "\r" else " "
    if not token["ending"]:
        return token[0]
    name = token["bare"].rstrip()
    spaces = " " * (len(token["bare"]) - len(name))
    return (name if re.fullmatch(r"[A-Za-z0-9_+:-]+", name) else f'"{name}"') + spaces + token["ending"]


class Mistake(ValueError):
    """For a validator to raise. `keys` lead from the value that it checks to the one at fault."""

    def __init__(self, problem: str, *keys: str) -> None:
        super().__init__(problem)
        self.keys = keys


@contextmanager
def blaming(*keys: str) -> Iterator[None]:
    try:
        yield
    except DicecamError as error:
        raise Mistake(str(error), *keys) from None


def typed(parse: Callable[[str], Any]) -> BeforeValidator:
    """A single value, through a parser of typed text."""

    def read(value: object) -> Any:
        if isinstance(value, dict | list):
            raise Mistake("expected one value here, not a table or a list")
        with blaming():
            return parse(str(value).lower() if isinstance(value, bool) else str(value))

    return BeforeValidator(read)


def _names(table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise Mistake(f"expected a table of name = value lines, not {quoted(table)}")
    names: dict[str, str] = {}
    for key in table:
        with blaming(key):
            name = words(key)
        if not name_key(name):
            raise Mistake("the name is blank", key)
        if twin := names.get(name_key(name)):
            raise Mistake(f"this is the same name as {quoted(twin)}: remove or rename one", key)
        names[name_key(name)] = name
    return dict(zip(names.values(), table.values(), strict=True))


Named = Annotated[Mapping[str, T], BeforeValidator(_names), AfterValidator(MappingProxyType)]
"""A table whose keys are the user's own names."""
EMPTY: Any = Field(default_factory=dict)
"""The default for such a table."""
Text = Annotated[str, typed(words)]
YesNo = Annotated[bool, typed(yes_or_no)]


class Section(BaseModel):
    """A table whose keys are the format's, in any spelling, singular or plural."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, table: object) -> dict[str, Any]:
        keys = {name_key(key).removesuffix("s"): key for key in cls.model_fields}
        spelt = {}
        for name, value in _names(table).items():
            with blaming(name):
                key = keys.get(name_key(name).removesuffix("s")) or choose_name(name, keys.values(), "key")
            if key in spelt:
                raise Mistake(f"{key} is given twice: merge the two", name)
            spelt[key] = value
        for key, field in cls.model_fields.items():
            if field.is_required() and key not in spelt:
                example = f'such as {key} = "{field.examples[0]}"' if field.examples else f"for {key}"
                raise Mistake(f"add a line {example}")
        return spelt


def validate(model: type[Model], table: object, source: str, text: str = "") -> Model:
    """The first mistake is reported with the file, as `source` calls it, and the keys that lead to it.

    With the file's `text`, so is its line.
    """
    try:
        return model.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        places = (key + 1 if isinstance(key, int) else key for key in first["loc"])
        keys = [str(key) for key in (*places, *getattr(cause, "keys", ()))]
        path = ".".join(key if re.fullmatch(r"[\w-]{1,60}", key) else quoted(key) for key in keys)
        problem = cause or refusal(first)
        line = f", line {number}" if keys and (number := _line_of(keys, text)) else ""
        raise DicecamError(f"{source}{line}{', at ' + path if path else ''}: {problem}") from None


def _line_of(keys: Sequence[str], text: str) -> int | None:
    """tomllib keeps no places, so the text is read again with its line's number in place of each value."""
    line = 1

    def number(token: re.Match[str]) -> str:
        nonlocal line
        first, line = line, line + token[0].count("\n")
        if token["header"]:
            return f'{token[0]}\n"" = {first}'
        return token[0] if token["kept"] or token["ending"] else str(first)

    try:
        found: Any = tomllib.loads(_VALUE.sub(number, strict_toml(text)))
    except ValueError:
        return None
    for key in keys:
        # A key that is not there was filled in for a value that is written in short.
        if isinstance(found, list) and key.isdecimal() and 0 < int(key) <= len(found):
            found = found[int(key) - 1]
        elif isinstance(found, dict):
            spelt = {name_key(name).removesuffix("s"): name for name in found}
            found = found.get(key if key in found else spelt.get(name_key(key).removesuffix("s")), found)
    while isinstance(found, dict | list) and found:
        found = next(iter(found.values() if isinstance(found, dict) else found))
    return found if isinstance(found, int) else None
