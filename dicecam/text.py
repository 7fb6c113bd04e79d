"""Text as people save and type it: encodings, names in any case, and near misses."""

import difflib
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import chardet

from dicecam.errors import DicecamError
from dicecam.paths import user_path

# With more code pages to choose from, a few accents in a short file are often taken for another alphabet.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BRITISH = {"defens": "defenc", "color": "colour", "gray": "grey"}
_YES, _NO = ("true", "yes", "on", "1", "y", "t"), ("false", "no", "off", "0", "n", "f")
_LONGEST_NAME = 200
_LONGEST_QUOTE = 60
_MOST_NAMES_LISTED = 12


class Decoded(NamedTuple):
    text: str
    """With every line ending turned into a line feed."""
    doubt: str | None
    """Why its names may be garbled. Nothing in a file tells Windows-1252 from another code page."""


def decode(data: bytes, source: str) -> Decoded:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(encoding or "utf-8")):
            is_sure = text.isascii() or (encoding or "utf-8").lower().startswith("utf")
            doubt = f"{source} was read as Windows-1252, which garbles other alphabets: save it as UTF-8"
            return Decoded(re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff")), None if is_sure else doubt)
    raise DicecamError(f"{source} is not a text file: save it as plain text in UTF-8")


def decode_text(data: bytes, source: str) -> str:
    """Gives any doubt as a `UnicodeWarning`, which the command line prints."""
    text, doubt = decode(data, source)
    if doubt:
        warnings.warn(doubt, UnicodeWarning, stacklevel=2)
    return text


def read_bytes(path: str | Path, max_bytes: int) -> bytes:
    """A user's file, refused if it is larger than `max_bytes`."""
    try:
        with user_path(path).open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise DicecamError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise DicecamError(f"{path} is too large: the limit is {max_bytes / 1_000_000:g} MB")
    return data


def read_text(path: str | Path, max_bytes: int) -> str:
    return decode_text(read_bytes(path, max_bytes), str(path))


def one_line(text: str) -> str:
    """The text with single spaces, and with no control character that could steer a terminal."""
    kept = (" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    return " ".join("".join(kept).split())


def words(value: object) -> str:
    """A name or a phrase that a user gave, on one line."""
    if len(str(value)) > _LONGEST_NAME:
        raise DicecamError(f"{quoted(value)} is too long: the limit is {_LONGEST_NAME} characters")
    return one_line(str(value))


def yes_or_no(value: object) -> bool:
    if name_key(str(value)) not in _YES + _NO:
        raise DicecamError(f"write true or false, not {quoted(value)}")
    return name_key(str(value)) in _YES


def quoted(value: object) -> str:
    """A user's value, cut to a length that fits in a message."""
    text = one_line(str(value)[: _LONGEST_QUOTE + 1])
    return f'"{text[:_LONGEST_QUOTE]}..."' if len(text) > _LONGEST_QUOTE else f'"{text}"'


def name_key(name: str) -> str:
    """What two spellings of one name share, whatever their case, spacing or side of the Atlantic."""
    key = unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'")
    key = re.sub(r"[\s_\-\u2010-\u2015]+", "", key)
    for american, british in _BRITISH.items():
        key = key.replace(american, british)
    return key


def _without_accents(key: str) -> str:
    # Only Latin, Greek and Cyrillic accents: in other scripts a combining mark makes another word.
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", key))


def find_name(typed: str, names: Iterable[str]) -> str | None:
    """The one of `names` that was meant. Accents may be left off where that leaves no doubt."""
    # An exact name needs no search, and tells -1 from 1.
    if isinstance(names, Mapping) and typed in names:
        return typed
    key = name_key(typed)
    keys = {name_key(name): name for name in names}
    if key in keys:
        return keys[key]
    alike = [name for other, name in keys.items() if _without_accents(other) == _without_accents(key)]
    return alike[0] if len(alike) == 1 else None


def choose_name(typed: str, names: Iterable[str], what: str) -> str:
    """Like `find_name`, but an unknown name is an error that suggests the nearest."""
    known = list(names)
    if (found := find_name(typed, known)) is not None:
        return found
    keys = {name_key(name): name for name in known}
    key = name_key(typed[:_LONGEST_NAME])
    nearest = difflib.get_close_matches(key, keys, n=1) or [other for other in keys if key and key in other]
    if nearest:
        advice = f"did you mean {quoted(keys[nearest[0]])}?"
    else:
        advice = f"choose {listed(known, 'or')}" if known else "there are none"
    raise DicecamError(f"unknown {what} {quoted(typed)}: {advice}")


def listed(words: Iterable[object], joiner: str = "and") -> str:
    """Words as a sentence lists them: "a, b and c"."""
    items = [str(word) for word in words]
    if len(items) > _MOST_NAMES_LISTED:
        items[_MOST_NAMES_LISTED - 1 :] = [f"{len(items) - _MOST_NAMES_LISTED + 1} others"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)
