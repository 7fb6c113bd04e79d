"""Finding the rolls in a list as people keep it: one a line, separated by commas, or in a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

from dicecam.dice import FACES
from dicecam.errors import DicecamError
from dicecam.fairness.columns import (
    Row,
    doubtful_headings,
    may_hold_rolls,
    named_columns,
    roll_columns,
    split_heading,
)
from dicecam.fairness.faces import not_a_face
from dicecam.fairness.rows import UNREAD_MARKS, number_in, plain, splitter
from dicecam.text import quoted, read_text

MAX_FILE_BYTES = 10_000_000
_ROWS_SURVEYED = 5000
"""They tell which columns hold the rolls. The other lines are never all in memory as rows."""

T = TypeVar("T")


@dataclass(frozen=True)
class RollList:
    values: tuple[int, ...]
    unread: int = 0
    warnings: tuple[str, ...] = ()


def read_roll_list(path: str | Path, faces: Sequence[int], column: str | None = None) -> RollList:
    return parse_roll_list(read_text(path, MAX_FILE_BYTES), faces, column, str(path))


def parse_roll_list(
    text: str, faces: Sequence[int], column: str | None = None, source: str = "the list"
) -> RollList:
    """`column` is a heading, a number from 1, or "all". `source` is what error messages call the text."""
    text, die = plain(text), tuple(faces)
    cells_of, value_of = splitter(text), {face: face for face in die} | _printed_zero(die)
    first_rows = list(islice(_each_line(text, cells_of, source), _ROWS_SURVEYED))
    header, rows = split_heading([Row(*row) for row in first_rows])
    if not rows:
        raise DicecamError(f"{source} has no rolls: write one number a line, or separate them with commas")
    try:
        holds_rolls = named_columns(column, header, rows) if column else roll_columns(header, rows, die)
    except DicecamError as error:
        raise DicecamError(f"{source}: {error}") from None

    @lru_cache(maxsize=4096)
    def roll_in(cell: str) -> int | None:
        number = number_in(cell)
        if number is not None and number not in value_of:
            raise DicecamError(not_a_face(number, die))
        if number is None and cell.lower() not in UNREAD_MARKS:
            raise DicecamError(f"{quoted(cell)} is not a roll: correct it, or write ?")
        return None if number is None else value_of[number]

    @lru_cache(maxsize=4096)
    def rolls_in(line: str) -> list[int | None]:
        if not may_hold_rolls(cells := cells_of(line), header):
            return []
        return [roll_in(cell) for position, cell in enumerate(cells) if cell and holds_rolls(position)]

    found = [roll for _, rolls in _each_line(text, rolls_in, source, rows[0].line) for roll in rolls]
    values = tuple(roll for roll in found if roll is not None)
    doubtful = doubtful_headings([Row(line, cells) for line, cells in first_rows if line < rows[0].line])
    warnings = (f"line {line}, {quoted(cells[0])}, is taken for a heading" for line, cells in doubtful)
    return RollList(values, len(found) - len(values), tuple(warnings))


def _each_line(text: str, read: Callable[[str], T], source: str, first: int = 1) -> Iterator[tuple[int, T]]:
    """What is read from each line that holds anything, with the line's number."""
    for number, line in islice(enumerate(io.StringIO(text), 1), first - 1, None):
        try:
            if found := read(line):
                yield number, found
        except (DicecamError, csv.Error) as error:
            raise DicecamError(f"{source}, line {number}: {error}") from None


def _printed_zero(die: tuple[int, ...]) -> dict[int, int]:
    """A d10 prints its 10 as 0, and percentile dice print 100 as 00."""
    if die == FACES["d100"]:
        return {100: 0}
    return {0: len(die)} if die in (FACES["d10"], tuple(range(1, 101))) else {}
