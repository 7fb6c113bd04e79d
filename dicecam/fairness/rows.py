"""Splitting a list or a spreadsheet export into rows of cells."""

import csv
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from dicecam.errors import DicecamError

UNREAD_MARKS = {"?", "??", "x", "-", "na", "n/a", "#n/a", "nan", "null", "none", "unread", "cocked"}

_LINES_SAMPLED = 200
# A comment, Excel's note of its delimiter, or a ruled line. "#,Roll", "#N/A" and "#REF!" are none of these.
_SKIPPED_LINE = re.compile(r"(?i) *(#(?![,;\t]|n/a|[a-z/0]+[!?])|//|```|sep=.$|[|=_+:-]{3}[ |=_+:-]*$)")
_NUMBERED_LINE = re.compile(r"[^\d,;\t]*\d+[.):] +(\d+)")
_LABELLED_LIST = re.compile(r"[^,;\t:]*[^\W\d]\w* ?: *(?=(?:\d+[ ,;\t]+){2}\d)")


class Row(NamedTuple):
    line: int
    cells: list[str]


@lru_cache(maxsize=4096)
def number_in(cell: str) -> int | None:
    """A whole number, even as a spreadsheet writes it: 7, 7.0, 7,00, 7.0E+00 or '7."""
    if re.fullmatch(r"\d(\.\d+)?[eE]\+?0?\d", cell) and float(cell).is_integer():
        return int(float(cell))
    match = re.fullmatch(r"'?([+-]?\d{1,9})(?:\.0*|,0{1,2})?", cell)
    return int(match[1]) if match else None


def is_entry(cell: str) -> bool:
    """Whether a cell cannot be a heading. "x" may be one."""
    return number_in(cell) is not None or cell.lower() in UNREAD_MARKS - {"x"}


def split_rows(text: str, source: str) -> list[Row]:
    plain = unicodedata.normalize("NFKC", text).replace("\u2212", "-").replace("\u3001", ",")
    lines = {
        number: _without_labels(line)
        for number, line in enumerate(re.sub("[\u200b\ufeff\x1a]", "", plain).split("\n"), 1)
        if not _SKIPPED_LINE.match(line)
    }
    delimiter = _delimiter(list(lines.values())[-_LINES_SAMPLED:])
    rows = []
    for number, line in lines.items():
        try:
            cells = _cells(line, delimiter)
        except csv.Error as error:
            raise DicecamError(f"{source}, line {number}: {error}") from None
        row = Row(number, [part for cell in cells for part in _split_numbers(cell.strip())])
        if any(row.cells):
            rows.append(row)
    return rows


def _cells(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _without_labels(line: str) -> str:
    """Takes the rolls out of "[7, 5]", "3. 19", "black: 7, 5, 19" and "7 # off the table"."""
    line = line.partition(" #")[0].strip(" []")
    if numbered := _NUMBERED_LINE.fullmatch(line):
        return numbered[1]
    label = _LABELLED_LIST.match(line[:200])
    return line[label.end() :] if label else line


def _delimiter(lines: list[str]) -> str:
    with_commas = [line for line in lines if re.search(r"\d,\d", line)]
    if len(with_commas) > 1 and all(re.fullmatch(r"\d+,00?", line) for line in with_commas):
        return ";"  # The commas are decimal ones.
    return max("\t;|,", key=lambda mark: sum(mark in line for line in lines))


def _split_numbers(cell: str) -> list[str]:
    """A cell such as "7 5 19" is several. One with any word in it, such as a title, stays whole."""
    if number_in(cell) is not None:
        return [cell]
    parts = re.split(r"[\s,;]+", cell.strip(",;"))
    is_fraction = re.fullmatch(r"\d+,\d+", cell)
    return (
        parts
        if not is_fraction and all(number_in(part) is not None or part == "?" for part in parts)
        else [cell]
    )
