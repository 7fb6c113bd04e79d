"""A list or a spreadsheet export as a header and rows of cells. Rows are never all in memory."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from dicecam.errors import DicecamError
from dicecam.text import choose_name, name_key, quoted

UNREAD_MARKS = {"?", "??", "x", "-", "na", "n/a", "#n/a", "nan", "null", "none", "unread", "cocked"}
ROLL_HEADINGS = {"roll", "rolled", "result", "value"}

Cells = tuple[str, ...]

_LINES_SAMPLED, _LETTERS_SAMPLED = 200, 100_000
_MOST_TITLE_ROWS, _MOST_TITLE_ROWS_WITH_NUMBERS = 100, 2
_END = "\x1a"
_PLAINER = str.maketrans("\u2212\u3001", "-,", f"\u200b\ufeff{_END}")
# A comment, Excel's note of its delimiter, or a ruled line. "#,Roll", "#1,7" and "#N/A" are none of these.
_SKIPPED_LINE = re.compile(r"(?i) *(#(?!\d*[,;\t]|n/a|[a-z/0]+[!?])|//|```|sep=.$|[|=_+:-]{3}[ |=_+:-]*$)")
# The numbers in "[7, 5]", "3. 19", "Roll 4: 2", "black: 7, 5, 19" and "7 # off the table".
_DRESSED_NUMBERS = re.compile(
    r"(?:[^\d,;\t]{0,40}\d+[.):] +(?=\d+$)|[^,;\t:]{0,40}[^\W\d]\d{0,9} ?: *(?=(?:\d+[ ,;\t]+){2}\d)| *\[)?"
    r"(?P<numbers>[\d?,;\t -]++)\]?(?:(?<= )#.*)?"
)
_NUMBER = re.compile(r"'?([+-]?\d{1,9}(?:\.\d{0,30}|,0{1,2})?(?:[eE]\+?0?\d)?)")
_NEARLY_A_NUMBER = re.compile(r"(?i)((about|around|approx\w*|maybe|probably|ca|~)\.? ?)?\d[\d\s,;?]*")
_SUMMARY = re.compile(r"(?i)(grand total|total|sum|average|mean)\b|count( of|\W*\d*$)")


class Row(NamedTuple):
    line: int
    cells: Cells

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@lru_cache(maxsize=4096)
def number_in(cell: str) -> int | None:
    """A whole number, even as a spreadsheet writes it: 7, 7.0, 7,00, 7.0E+00 or '7."""
    number = Decimal(match[1].replace(",", ".")) if (match := _NUMBER.fullmatch(cell)) else None
    return int(number) if number is not None and number == int(number) else None


class Spreadsheet:
    """`is_face` knows the words that are rolls, on a die with symbols."""

    def __init__(self, text: str, is_face: Callable[[str], bool]) -> None:
        self._text = unicodedata.normalize("NFKC", text).translate(_PLAINER)
        self._is_face = is_face
        self._delimiter = _delimiter(self._text[-_LETTERS_SAMPLED:].split("\n")[-_LINES_SAMPLED:])
        self.is_one_column = self._delimiter not in self._text
        self.heading = self._heading(list(islice(self._all_rows(), _MOST_TITLE_ROWS)))
        """The title and the header."""
        self.header = self.heading[-1].cells if self.heading else ()

    def rows(self) -> Iterator[Row]:
        """Those below the header, less repeats of it and totals."""
        for row in islice(self._all_rows(), len(self.heading), None):
            if row.cells != self.header and not _SUMMARY.match(next(filter(None, row.cells))):
                yield row

    def is_entry(self, cell: str) -> bool:
        """Whether a cell is meant for a roll, and so is no heading. "x" may be a heading."""
        is_number = number_in(cell) is not None or _NEARLY_A_NUMBER.fullmatch(cell) is not None
        return is_number or cell.lower() in UNREAD_MARKS - {"x"} or self._is_face(cell)

    def column(self, typed: str) -> int:
        """From a heading, or a number from 1."""
        if (number := number_in(typed.strip())) is None:
            return self.header.index(choose_name(typed, filter(None, self.header), "column"))
        width = max((len(row.cells) for row in islice(self._all_rows(), _LINES_SAMPLED)), default=1)
        if not 1 <= number <= width:
            raise DicecamError(f"there is no column {number}: choose from 1 to {width}")
        return number - 1

    def title(self, column: int) -> str:
        return Row(0, self.header).at(column)

    def name(self, column: int) -> str:
        """As a message calls it, and as `--column` takes it."""
        title = self.title(column)
        return quoted(title) if title and self.header.count(title) == 1 else str(column + 1)

    def _all_rows(self) -> Iterator[Row]:
        lines = chain(map(_content, io.StringIO(self._text)), [_END])
        reader, line = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True), 1
        try:
            for cells in reader:
                if cells and cells[-1].endswith(_END) and cells != [_END]:
                    raise csv.Error
                if any(stripped := tuple(map(str.strip, cells))) and cells != [_END]:
                    yield Row(line, stripped)
                line = reader.line_num + 1
        except csv.Error:
            raise DicecamError(
                f"line {line}: a quotation mark is not closed, or a cell is too long"
            ) from None

    def _heading(self, rows: list[Row]) -> list[Row]:
        end = 0
        for place, row in enumerate(rows):
            entries = [self.is_entry(cell) for cell in set(row.cells) if cell]
            header = rows[end - 1].cells if end else ()
            is_under_header = len(header) == len(row.cells) and sum(map(bool, header)) > 1
            if len(header) == len(row.cells) and ROLL_HEADINGS & set(map(name_key, header)):
                break
            # A row such as "Year, 2024" belongs to the title only if a header follows soon.
            if all(entries) or place - end > _MOST_TITLE_ROWS_WITH_NUMBERS:
                break
            if not any(entries):
                end = place + 1
            elif is_under_header:
                break
        return rows[:end]


@lru_cache(maxsize=4096)
def _content(line: str) -> str:
    bare = line.rstrip("\n")
    if _SKIPPED_LINE.match(bare):
        return "\n"
    return f"{dressed['numbers']}\n" if (dressed := _DRESSED_NUMBERS.fullmatch(bare)) else line


def _delimiter(lines: list[str]) -> str:
    """Not csv.Sniffer, which takes a list with uneven rows for a single column."""
    lines = [_content(line).strip("\n ") for line in lines]
    with_commas = [line for line in lines if re.search(r"\d,\d", line)]
    if len(with_commas) > 1 and all(re.fullmatch(r"\d+,00?", line) for line in with_commas):
        return ";"  # The commas are decimal ones.
    unquoted = [re.sub('"[^"]*"', "", line) for line in lines]
    uses = {mark: sum(mark in line for line in unquoted) for mark in "\t;|,"}
    uses[" "] = sum(" " in line and not line.strip("0123456789?- ") for line in lines)
    return max(uses, key=uses.__getitem__)
