"""Logged rolls as a spreadsheet."""

import csv
from collections.abc import Iterable
from typing import TextIO

from dicecam.table.record import RollRecord

_COLUMNS = (
    *("at", "id", "roll", "who", "kind", "state", "outcome", "headline", "summary"),
    *("total", "player_total", "gm_total", "corrected", "undone"),
    *("origin", "seen"),
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(records: Iterable[RollRecord], file: TextIO) -> None:
    # Every cell is quoted, or a spreadsheet that splits at semicolons would find a formula inside one.
    writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    for record in records:
        cells: dict[str, object] = {**record, "seen": record["seen_summary"]}
        writer.writerow([_as_text(cells[column]) for column in _COLUMNS])


def _as_text(value: object) -> object:
    """A name such as "=SUM(A1)" must not be run by the spreadsheet that opens it."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value
