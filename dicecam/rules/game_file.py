"""Reading a game file: its version, and which system it is for."""

import re
from pathlib import Path
from typing import Annotated

from dicecam.errors import DicecamError
from dicecam.rules.declaring import SYSTEMS
from dicecam.rules.fields import whole_number
from dicecam.rules.game import Game
from dicecam.rules.limits import MAX_GAME_FILE_BYTES
from dicecam.schema import Table, parse_toml, typed, validate
from dicecam.text import choose_name, decode_text, listed, name_key, quoted, read_bytes

FORMAT_VERSION = 1
_GAMES = {name: system.game for name, system in SYSTEMS.items() if system.game}
# Windows-1252 has signs where Windows-1251 has its rarer letters, and Windows-1253 its accented capitals.
_CAPITALS = "À-ÖØ-Ýß" + "ЁІЇЄҐ".encode("cp1251").decode("cp1252")
_SMALL = "à-ÿ" + "ёіїєґ".encode("cp1251").decode("cp1252")
_LETTERS = f"À-ÿ{_CAPITALS}{_SMALL}" + "ΆΈΉΊΌΎΏ".encode("cp1253").decode("cp1252")
_GARBLED_NAME = re.compile(
    rf"^[^#\n]*?(?<!\w)(?=[{_LETTERS}]{{0,2}}[À-ÖØ-öø-ÿ])([{_LETTERS}]{{3,}}|[{_CAPITALS}][{_SMALL}])(?!\w)",
    re.MULTILINE,
)
"""A word that is all accents, outside a comment. Cyrillic and Greek look so when read as Windows-1252."""


def _version(text: str) -> int:
    if whole_number(text, "the version") != FORMAT_VERSION:
        raise DicecamError(f"this dicecam reads version {FORMAT_VERSION}: upgrade it, or correct the version")
    return FORMAT_VERSION


class _Header(Table):
    """Read before the rest, since a newer version may have tables that this one would refuse."""

    version: Annotated[int, typed(_version)] = FORMAT_VERSION
    rules: Annotated[str, typed(lambda rules: choose_name(rules, _GAMES, "rules"))] = ""


def load_game(path: str | Path) -> Game:
    return parse_game(game_text(read_bytes(path, MAX_GAME_FILE_BYTES), str(path)), str(path))


def game_text(data: bytes, source: str) -> str:
    """Refuses a file whose names would go on the screen garbled."""
    text = decode_text(data, source)
    if (garbled := _GARBLED_NAME.search(text)) and garbled[1].encode("cp1252") in data:
        raise DicecamError(
            f"{source} is in an encoding that turns a name into {quoted(garbled[1])}: save it as UTF-8"
        )
    return text


def parse_game(text: str, source: str = "the game file") -> Game:
    """`source` is what error messages call the text."""
    if len(text) > MAX_GAME_FILE_BYTES:
        raise DicecamError(f"{source} is too large: the limit is {MAX_GAME_FILE_BYTES / 1_000_000:g} MB")
    file = parse_toml(text, source)
    header = {key: file.pop(key) for key in list(file) if name_key(key) in _Header.model_fields}
    rules = validate(_Header, header, source).rules
    if not rules:
        choices = listed((f'"{name}"' for name in _GAMES), "or")
        raise DicecamError(f"{source}: start the file with rules = {choices}")
    return validate(_GAMES[rules], file, source)
