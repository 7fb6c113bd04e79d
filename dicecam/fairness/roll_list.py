"""Finding the rolls in a list as people keep it: one a line, separated by commas, or in a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Self

from dicecam.dice import FACES
from dicecam.errors import DicecamError
from dicecam.fairness.columns import ROLL_AMONG_TEXT, Survey, die_in
from dicecam.fairness.faces import Side, faces_of, not_a_face
from dicecam.fairness.log_export import LogExport, is_log_export
from dicecam.fairness.sheet import UNREAD_MARKS, Row, Spreadsheet, number_in
from dicecam.text import listed, name_key, quoted, read_text

MAX_FILE_BYTES = 10_000_000
_ROWS_SURVEYED = 5000
_NO_ROLLS = "it has no rolls: write one number a line, or separate them with commas"


@dataclass(frozen=True)
class RollList:
    values: tuple[Side, ...]
    unread: int = 0
    warnings: tuple[str, ...] = ()
    in_order: tuple[Side | None, ...] = field(default=(), compare=False, repr=False)
    """The values, with None for each unread roll."""
    columns: tuple[str, ...] = field(default=(), compare=False)
    """Of a file: the headings, or the numbers from 1, of the columns that were counted."""
    rows: int = field(default=0, compare=False)
    """Of a file: how many rows gave a roll."""

    @classmethod
    def of(cls, rolls: Iterable[Side | None], warnings: Iterable[str] = ()) -> Self:
        in_order = tuple(rolls)
        values = tuple(roll for roll in in_order if roll is not None)
        return cls(values, len(in_order) - len(values), tuple(warnings), in_order)


def read_roll_list(
    path: str | Path,
    faces: Sequence[Side],
    column: str | None = None,
    where: Mapping[str, str] | None = None,
) -> RollList:
    return parse_roll_list(read_text(path, MAX_FILE_BYTES), faces, column, str(path), where)


def parse_roll_list(
    text: str,
    faces: Sequence[Side],
    column: str | None = None,
    source: str = "the list",
    where: Mapping[str, str] | None = None,
) -> RollList:
    """`column` is a heading, a number from 1, or "all". `where` keeps the rows with these values.

    `source` is what error messages call the text.
    """
    try:
        return _Reader(text, tuple(faces)).read(column, where or {})
    except DicecamError as error:
        raise DicecamError(f"{source}{',' if str(error).startswith('line ') else ':'} {error}") from None


class _Reader:
    def __init__(self, text: str, die: tuple[Side, ...]) -> None:
        self._die = die
        self._faces = {it if isinstance(it, int) else name_key(it): it for it in die} | _printed_zero(die)
        self._face_in = lru_cache(maxsize=4096)(self._look_up)
        self._sheet = Spreadsheet(text, self._is_face)
        self._filters: dict[int, Callable[[str], bool]] = {}

    def read(self, column: str | None, where: Mapping[str, str]) -> RollList:
        sheet, first = self._sheet, list(islice(self._sheet.rows(), _ROWS_SURVEYED))
        if not first:
            raise DicecamError(_NO_ROLLS)
        for name, value in where.items():
            self._keep(sheet.column(name), _same_as(value), f"has {quoted(value)}")
        if not column and is_log_export(sheet.header):
            export = LogExport(sheet, self._die)
            return self._counted([export.column], export.cells_in)
        is_all = name_key(column or "") == "all"
        if len(first) == 1 and sum(map(bool, sheet.header)) < 2 and (is_all or not column):
            return self._counted([], _every_number)

        survey = Survey(sheet, first, self._is_face)
        named = [sheet.column(column)] if column and not is_all else []
        for at in set(survey.naming_the_die) - {*self._filters, *named}:
            self._keep(at, lru_cache(maxsize=4096)(self._is_this_die), "names this die")
        columns = named or self._columns({*survey.row_numbers, *self._filters}, is_all)
        return self._counted(columns, lambda row: filter(None, map(row.at, columns)))

    def _keep(self, column: int, wanted: Callable[[str], bool], words: str) -> None:
        """From here on, only the rows whose cell in this column is wanted."""
        if not any(wanted(row.at(column)) for row in self._rows()):
            there = dict.fromkeys(row.at(column) for row in islice(self._rows(), _ROWS_SURVEYED))
            raise DicecamError(
                f"no row {words} in column {self._sheet.name(column)}, which has"
                f" {listed(map(quoted, there))}: choose the rows with --where COLUMN=VALUE"
            )
        self._filters[column] = wanted

    def _rows(self) -> Iterator[Row]:
        rows, filters = self._sheet.rows(), self._filters.items()
        return (row for row in rows if all(keep(row.at(at)) for at, keep in filters)) if filters else rows

    def _columns(self, ruled_out: set[int], is_all: bool) -> list[int]:
        # A row that is wider than any before it brings new columns, however far down it is.
        rows, width = [], 0
        for place, row in enumerate(
            islice(self._rows(), _ROWS_SURVEYED if self._sheet.is_one_column else None)
        ):
            if place < _ROWS_SURVEYED or len(row.cells) > width:
                rows.append(row)
                width = max(width, len(row.cells))
        survey = Survey(self._sheet, rows, self._is_face)
        if not (candidates := survey.candidates(ruled_out)):
            raise DicecamError("no column holds rolls: each needs a cell of its own, with only its number")
        return candidates if is_all else [survey.the_one(candidates, self._die)]

    def _counted(self, columns: list[int], cells_in: Callable[[Row], Iterable[str]]) -> RollList:
        rolls: list[Side | None] = []
        rows = 0
        for row in self._rows():
            before = len(rolls)
            try:
                rolls += map(self._roll_in, cells_in(row))
            except DicecamError as error:
                raise DicecamError(f"line {row.line}: {error}") from None
            rows += len(rolls) > before
        if not rolls and not columns:
            raise DicecamError(_NO_ROLLS)
        if not rolls:
            raise DicecamError(f"it has no rolls of this die in column {self._sheet.name(columns[0])}")
        names = tuple(self._sheet.title(column) or str(column + 1) for column in columns)
        return replace(RollList.of(rolls, self._doubtful_headings()), columns=names or ("all",), rows=rows)

    def _roll_in(self, cell: str) -> Side | None:
        if (face := self._face_in(cell)) is not None or cell.lower() in UNREAD_MARKS:
            return face
        if (number := number_in(cell)) is not None:
            raise DicecamError(not_a_face(number, self._die))
        if ROLL_AMONG_TEXT.search(cell):
            raise DicecamError(
                f"{quoted(cell)} has its roll among other text: give the number its own column"
            )
        raise DicecamError(f"{quoted(cell)} is not a roll: correct it, or write ?")

    def _look_up(self, cell: str) -> Side | None:
        number = number_in(cell)
        return self._faces.get(name_key(cell[:500]) if number is None else number)

    def _is_face(self, cell: str) -> bool:
        return self._face_in(cell) is not None

    def _is_this_die(self, cell: str) -> bool:
        """A Go First die is a d12, and one that shows 1, 1, 2, 2, 3, 3 is a d6."""
        with suppress(DicecamError):
            faces = faces_of(die_in(cell))
            return faces == self._die or faces == tuple(range(1, len(self._die) + 1))
        return False

    def _doubtful_headings(self) -> Iterator[str]:
        """A mistyped first roll, such as "1O", cannot be told from a title."""
        header = self._sheet.header
        for line, cells in self._sheet.heading:
            is_header = cells is header and sum(map(bool, cells)) > 1
            for cell in () if is_header else cells:
                if re.fullmatch(r"\d\w?\w?", cell) or any(map(self._is_face, cell.split()[-2:])):
                    yield f"line {line}, {quoted(cell)}, is taken for a heading"


def _every_number(row: Row) -> Iterator[str]:
    """A list on one line may mix its separators."""
    for cell in filter(None, row.cells):
        parts = re.findall(r"[^\s,;]+", cell)
        is_several = number_in(cell) is None and all(it == "?" or number_in(it) is not None for it in parts)
        yield from parts if is_several else [cell]


def _same_as(value: str) -> Callable[[str], bool]:
    number, key = number_in(value.strip()), name_key(value)
    return lru_cache(maxsize=4096)(
        lambda cell: name_key(cell) == key if number is None else number_in(cell) == number
    )


def _printed_zero(die: tuple[Side, ...]) -> dict[Side, Side]:
    """A d10 prints its 10 as 0, and percentile dice print 100 as 00."""
    if die == FACES["d100"]:
        return {100: 0}
    return {0: len(die)} if die in (FACES["d10"], tuple(range(1, 101))) else {}
