"""What is on the faces of a die, and how people write it: "1, 2, skull=6" or "blank, hit, hit+hit"."""

import re
from dataclasses import dataclass

from dicecam.dice import BLANK, GO_FIRST_FACES, Face, Symbols, face_words, parse_symbols
from dicecam.errors import DicecamError
from dicecam.rules import fields
from dicecam.text import find_name, quoted, words

MAX_FACES = 100
MAX_SYMBOLS_A_FACE = 10
_MAX_FACES_TEXT = 4000

NUMBER = r"[+-]?\d{1,6}"
_NUMBERED = re.compile(rf"\s*(?:(?P<logo>[^\s=\d+-][^=]*?) ?= ?)?(?P<value>{NUMBER})(?: |$)")
_SYMBOL = re.compile(r"[^\s=\d,;-][^=,;]{0,39}")
_EXAMPLE = "list every face, with commas between, as in 1, 2, 3, 4, 5, skull=6 or blank, hit, hit+hit"


@dataclass(frozen=True)
class Marking:
    """One side of a die."""

    face: Face
    logo: str | None = None
    """What the user calls a picture that stands for a number."""

    def __str__(self) -> str:
        return f"{self.logo}={self.face}" if self.logo else face_words(self.face)

    @property
    def is_picture(self) -> bool:
        return bool(self.logo) or isinstance(self.face, tuple)


def parse_markings(typed: str) -> tuple[Marking, ...]:
    """A Go First numbering such as "A", or a list of faces."""
    if letter := find_name(typed, GO_FIRST_FACES):
        return tuple(map(Marking, GO_FIRST_FACES[letter]))
    if len(typed) > _MAX_FACES_TEXT:
        raise DicecamError(f"the list of faces is too long: the limit is {_MAX_FACES_TEXT} characters")
    items = [fields.plain(item) for item in re.split("[,;]", fields.plain(typed))]
    # With no comma, "hit miss blank" would pass for one symbol with a long name.
    markings = [each for item in items if item for each in _parse_item(item, may_be_symbols=len(items) > 1)]
    if not markings:
        raise DicecamError(f"there are no faces: {_EXAMPLE}")
    if len(markings) > MAX_FACES:
        raise DicecamError(f"a die may have at most {MAX_FACES} faces, not {len(markings)}")
    logos = {each.logo: each.face for each in markings if each.logo}
    if twin := next((each.logo for each in markings if each.logo and logos[each.logo] != each.face), None):
        raise DicecamError(f"the logo {quoted(twin)} stands for two values: give it one")
    return tuple(markings)


def markings_text(markings: tuple[Marking, ...]) -> str:
    """The reverse of `parse_markings`."""
    is_lone_symbol = len(markings) == 1 and isinstance(markings[0].face, tuple)
    return ", ".join(map(str, markings)) + "," * is_lone_symbol


def symbols_in(typed: str) -> Symbols:
    """A face such as "hit+surge" or "blank"."""
    names = [name.strip() for name in fields.plain(typed).split("+")]
    if not all(_SYMBOL.fullmatch(name) for name in names):
        raise DicecamError(
            f"cannot read the face {quoted(typed)}: write its symbols as in hit+hit, or {BLANK}"
        )
    if len(names) > MAX_SYMBOLS_A_FACE:
        raise DicecamError(f"a face may carry at most {MAX_SYMBOLS_A_FACE} symbols, not {len(names)}")
    return parse_symbols("+".join(names))


def _parse_item(item: str, may_be_symbols: bool) -> list[Marking]:
    """Numbers may be separated by spaces alone."""
    markings, rest = [], item
    while match := _NUMBERED.match(rest):
        markings.append(Marking(int(match["value"]), match["logo"] and words(match["logo"])))
        rest = rest[match.end() :]
    if not rest:
        return markings
    if markings or not may_be_symbols or not _SYMBOL.match(rest) or "=" in rest:
        raise DicecamError(f"cannot read the faces from {quoted(item)} on: {_EXAMPLE}")
    return [Marking(symbols_in(rest))]
