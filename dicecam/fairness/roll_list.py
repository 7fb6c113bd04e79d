"""Finding the rolls in a list as people keep it: one a line, separated by commas, or in a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dicecam.dice import FACES
from dicecam.errors import DicecamError
from dicecam.fairness.columns import doubtful_headings, named_columns, roll_columns, split_heading
from dicecam.fairness.faces import not_a_face
from dicecam.fairness.rows import UNREAD_MARKS, number_in, split_rows
from dicecam.text import quoted, read_text

MAX_FILE_BYTES = 10_000_000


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
    every_row = split_rows(text, source)
    header, rows = split_heading(every_row)
    if not rows:
        raise DicecamError(f"{source} has no rolls: write one number a line, or separate them with commas")
    die = tuple(faces)
    try:
        columns = named_columns(column, header, rows) if column else roll_columns(header, rows, die)
    except DicecamError as error:
        raise DicecamError(f"{source}: {error}") from None

    value_of = {face: face for face in die} | _printed_zero(die)
    values, unread = [], 0
    for line, cells in rows:
        for cell in (cell for position, cell in enumerate(cells) if cell and position in columns):
            number = number_in(cell)
            if number in value_of:
                values.append(value_of[number])
            elif number is not None:
                raise DicecamError(f"{source}, line {line}: {not_a_face(number, die)}")
            elif cell.lower() in UNREAD_MARKS:
                unread += 1
            else:
                raise DicecamError(
                    f"{source}, line {line}: {quoted(cell)} is not a roll: correct it, or write ?"
                )
    doubtful = doubtful_headings([row for row in every_row if row.line < rows[0].line])
    warnings = (f"line {line}, {quoted(cells[0])}, is taken for a heading" for line, cells in doubtful)
    return RollList(tuple(values), unread, tuple(warnings))


def _printed_zero(die: tuple[int, ...]) -> dict[int, int]:
    """A d10 prints its 10 as 0, and percentile dice print 100 as 00."""
    if die == FACES["d100"]:
        return {100: 0}
    return {0: len(die)} if die in (FACES["d10"], tuple(range(1, 101))) else {}
