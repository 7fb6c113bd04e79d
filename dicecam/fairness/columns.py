"""Telling a spreadsheet's rolls from its title, header, row numbers and notes."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from dicecam.errors import DicecamError
from dicecam.fairness.rows import Cells, is_entry, number_in
from dicecam.text import choose_name, listed, name_key, quoted

_ROLL_HEADINGS = {"roll", "rolled", "result", "results", "value", "values"}
_TALLY_HEADINGS = {"count", "counts", "frequency", "tally", "times", "occurrences"}
_SUMMARY = re.compile(r"(?i)(grand total|total|sum|average|mean|count)\b")
_MOST_MIXED_TITLE_ROWS = 2
_FEWEST_NUMBERED_ROWS = 3
_FEWEST_RISING_ROWS = 8
_COLUMNS_SURVEYED = 1000

Columns = Callable[[int], bool]
"""Whether the column at this position, from 0, holds rolls."""


class Row(NamedTuple):
    line: int
    cells: Cells


def split_heading(rows: list[Row]) -> tuple[Cells, list[Row]]:
    """The last row of any title or header, and the rows below, less repeats of it and summary rows."""
    start = 0
    for position, row in enumerate(rows):
        entries = [is_entry(cell) for cell in set(row.cells) if cell]
        # A row such as "Year, 2024" belongs to the title only if a header follows soon.
        if all(entries) or position - start > _MOST_MIXED_TITLE_ROWS:
            break
        if not any(entries):
            start = position + 1
        elif start and _is_header_of(rows[start - 1], row):
            break
    header = rows[start - 1].cells if start else ()
    return header, [row for row in rows[start:] if may_hold_rolls(row.cells, header)]


def doubtful_headings(heading: list[Row]) -> list[Row]:
    """Rows of the heading that may really be a mistyped first roll, such as "1O"."""
    doubtful, past_header = [], False
    for row in heading:
        names_rolls = any(name_key(cell) in _ROLL_HEADINGS for cell in row.cells)
        if not names_rolls and (past_header or row.cells[0][:1].isdigit()):
            doubtful.append(row)
        past_header = past_header or names_rolls
    return doubtful


def _is_header_of(row: Row, below: Row) -> bool:
    return sum(map(bool, row.cells)) > 1 and len(row.cells) == len(below.cells)


def may_hold_rolls(cells: Cells, header: Cells) -> bool:
    return bool(cells) and cells != header and not _SUMMARY.match(next(filter(None, cells)))


def named_columns(column: str, header: Cells, rows: list[Row]) -> Columns:
    width = max(len(row.cells) for row in rows)
    if name_key(column) == "all":
        return lambda _: True
    position = number_in(column.strip())
    if position is None:
        return {header.index(choose_name(column, filter(None, header), "column"))}.__contains__
    if not 1 <= position <= width:
        raise DicecamError(f"there is no column {position}: choose from 1 to {width}")
    return {position - 1}.__contains__


def roll_columns(header: Cells, rows: list[Row], die: tuple[int, ...]) -> Columns:
    """The columns that hold rolls, going by the first rows. Where that would be a guess, it asks."""
    numbers: dict[int, list[int | None]] = defaultdict(list)
    for row in rows:
        for position, cell in enumerate(row.cells[:_COLUMNS_SURVEYED]):
            if cell:
                numbers[position].append(number_in(cell))
    headings = {position: name_key(name) for position, name in enumerate(header) if name}
    has_header = len(headings) > 1
    if len(numbers) <= 1 or (len(rows) == 1 and not has_header):
        return numbers.__contains__ if has_header else lambda _: True

    first = numbers[min(numbers)]
    lists_each_face = first == sorted(set(die)) and headings.get(max(numbers)) not in _ROLL_HEADINGS
    if lists_each_face or _TALLY_HEADINGS & set(headings.values()):
        raise DicecamError(
            "this looks like a count for each face: list the rolls themselves, or give --column"
        )
    candidates = set(numbers) - ({min(numbers)} if _numbers_the_rows(first) else set())
    if has_header:
        candidates = {position for position in candidates if any(it is not None for it in numbers[position])}
    else:
        # Only a whole column of text is notes. A stray word must come to light as an error.
        candidates = {
            position for position in candidates if numbers[position].count(None) < max(2, len(rows) * 0.8)
        }
    titled = {position for position in candidates if headings.get(position) in _ROLL_HEADINGS}
    if candidates and not has_header:
        return lambda position: position in candidates or position not in numbers
    if len(candidates) == 1 or len(titled) == 1:
        return (titled or candidates).__contains__
    names = [quoted(header[it]) if it in headings else it + 1 for it in sorted(candidates or numbers)]
    raise DicecamError(f"which column has the rolls? Give --column {listed([*names, 'all'], 'or')}")


def _numbers_the_rows(column: list[int | None]) -> bool:
    """A long column may start anywhere and skip numbers, since rolls do not keep rising."""
    if len(column) >= _FEWEST_RISING_ROWS:
        return all(one is not None and other is not None and one < other for one, other in pairwise(column))
    counts_up = column in ([*range(len(column))], [*range(1, len(column) + 1)])
    return counts_up and len(column) >= _FEWEST_NUMBERED_ROWS
