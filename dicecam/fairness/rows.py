"""Splitting a list or a spreadsheet export into cells, a line at a time, so that a long one costs little."""

import csv
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

UNREAD_MARKS = {"?", "??", "x", "-", "na", "n/a", "#n/a", "nan", "null", "none", "unread", "cocked"}

Cells = tuple[str, ...]

_LINES_SAMPLED, _LETTERS_SAMPLED = 200, 100_000
_PLAINER = str.maketrans("\u2212\u3001", "-,", "\u200b\ufeff\x1a")
# A comment, Excel's note of its delimiter, or a ruled line. "#,Roll", "#N/A" and "#REF!" are none of these.
_SKIPPED_LINE = re.compile(r"(?i) *(#(?![,;\t]|n/a|[a-z/0]+[!?])|//|```|sep=.$|[|=_+:-]{3}[ |=_+:-]*$)")
_ONLY_NUMBERS = re.compile(r"[0-9,;\t]*")
_NUMBERED_LINE = re.compile(r"[^\d,;\t]*\d+[.):] +(\d+)")
_LABELLED_LIST = re.compile(r"[^,;\t:]*[^\W\d]\w* ?: *(?=(?:\d+[ ,;\t]+){2}\d)")
_NUMBER = re.compile(r"'?([+-]?\d{1,9}(?:\.\d{0,30}|,0{1,2})?(?:[eE]\+?0?\d)?)")
_FRACTION = re.compile(r"\d+,\d+")
_BETWEEN_NUMBERS = re.compile(r"[\s,;]+")


@lru_cache(maxsize=4096)
def number_in(cell: str) -> int | None:
    """A whole number, even as a spreadsheet writes it: 7, 7.0, 7,00, 7.0E+00 or '7."""
    number = Decimal(match[1].replace(",", ".")) if (match := _NUMBER.fullmatch(cell)) else None
    return int(number) if number is not None and number == int(number) else None


def is_entry(cell: str) -> bool:
    """Whether a cell cannot be a heading. "x" may be one."""
    return number_in(cell) is not None or cell.lower() in UNREAD_MARKS - {"x"}


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PLAINER)


def splitter(text: str) -> Callable[[str], Cells]:
    """From one of this text's lines to its cells, which are none if it is empty or a comment."""
    delimiter = _delimiter(list(map(_content, text[-_LETTERS_SAMPLED:].split("\n")[-_LINES_SAMPLED:])))

    @lru_cache(maxsize=4096)
    def cells_of(line: str) -> Cells:
        line = _content(line.rstrip("\n"))
        # The csv module would refuse a long list with spaces between its rolls as one huge cell.
        split = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) if '"' in line else None
        cells = tuple(part for cell in split or line.split(delimiter) for part in _split_numbers(cell))
        return cells if any(cells) else ()

    return cells_of


def _content(line: str) -> str:
    """Takes the rolls out of "[7, 5]", "3. 19", "black: 7, 5, 19" and "7 # off the table"."""
    if _ONLY_NUMBERS.fullmatch(line):
        return line
    line = "" if _SKIPPED_LINE.match(line) else line.partition(" #")[0].strip(" []")
    if numbered := _NUMBERED_LINE.fullmatch(line):
        return numbered[1]
    label = _LABELLED_LIST.match(line[:200])
    return line[label.end() :] if label else line


def _delimiter(lines: list[str]) -> str:
    with_commas = [line for line in lines if re.search(r"\d,\d", line)]
    if len(with_commas) > 1 and all(re.fullmatch(r"\d+,00?", line) for line in with_commas):
        return ";"  # The commas are decimal ones.
    # Not csv.Sniffer, which takes lists with uneven rows or mixed separators for a single column.
    return max("\t;|,", key=lambda mark: sum(mark in line for line in lines))


@lru_cache(maxsize=4096)
def _split_numbers(cell: str) -> Cells:
    """A cell such as "7 5 19" is several. One with any word in it, such as a title, stays whole."""
    cell = cell.strip()
    if cell.isdecimal() or number_in(cell) is not None or _FRACTION.fullmatch(cell):
        return (cell,)
    parts = tuple(_BETWEEN_NUMBERS.split(cell.strip(",;")))
    return parts if all(number_in(part) is not None or part == "?" for part in set(parts)) else (cell,)
