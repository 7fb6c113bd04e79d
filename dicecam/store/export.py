"""Logged rolls as a spreadsheet."""

import csv
from collections.abc import Iterable
from typing import TextIO

from dicecam.table.roll import Record

_COLUMNS = (
    *("at", "id", "roll", "who", "kind", "state", "outcome", "headline", "summary"),
    *("total", "player_total", "gm_total", "corrected", "undone"),
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(records: Iterable[Record], file: TextIO) -> None:
    # Every cell is quoted, or a spreadsheet that splits at semicolons would find a formula inside one.
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    writer.writerows([_as_text(record[column]) for column in _COLUMNS] for record in records)


def _as_text(value: object) -> object:
    """A name such as "=SUM(A1)" must not be run by the spreadsheet that opens it."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value
