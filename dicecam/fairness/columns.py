"""Which column holds the rolls: the only one that can. Where several can, the user is asked."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from dicecam.dice import FACES
from dicecam.errors import DicecamError
from dicecam.fairness.faces import Side
from dicecam.fairness.sheet import ROLL_HEADINGS, UNREAD_MARKS, Row, Spreadsheet, number_in
from dicecam.text import listed, name_key

ROLL_AMONG_TEXT = re.compile(r"(?i)\b\d{0,3}d\d{1,4}\b(?: ?[+-] ?\d+)?[^\d+-]{1,20}\d")
"""As a dice bot writes it: "1d20 (18)"."""
_DIE = re.compile(r"(?i)(?:\D{1,40} )?(\d{0,3}[dw](?:\d{1,4}|%|f)(?: ?[+-] ?\w+)*)(?: \D{1,40})?")
_DIE_HEADINGS = {"die", "dice", "sides", "shape"}
_TALLY_HEADINGS = {"count", "counts", "frequency", "tally", "times", "occurrences"}
_FEWEST_NUMBERED_ROWS, _FEWEST_RISING_ROWS = 3, 8


class Survey:
    """What the first rows hold, column by column."""

    def __init__(self, sheet: Spreadsheet, rows: Sequence[Row], is_face: Callable[[str], bool]) -> None:
        self._sheet, self._is_face = sheet, is_face
        self._columns: dict[int, list[str]] = defaultdict(list)
        for row in rows:
            for column, cell in enumerate(row.cells):
                if cell:
                    self._columns[column].append(cell)

    @property
    def row_numbers(self) -> set[int]:
        first = min(self._columns)
        numbering = {at for at, cells in self._columns.items() if _numbers_the_rows(cells, at == first)}
        return numbering if len(self._columns) > 1 else set()

    @property
    def naming_the_die(self) -> list[int]:
        def names_dice(column: int, cells: list[str]) -> bool:
            is_sides = len(set(cells)) > 1 and all(f"d{cell}" in FACES for cell in cells)
            is_headed_so = name_key(self._sheet.title(column)) in _DIE_HEADINGS
            return _mostly(_DIE.fullmatch, cells) or (is_sides and is_headed_so and len(self._columns) > 1)

        return [column for column, cells in self._columns.items() if names_dice(column, cells)]

    def candidates(self, ruled_out: Collection[int]) -> list[int]:
        """One mistyped roll rules no column out: that would leave another to be counted in its place."""
        columns = {at: cells for at, cells in sorted(self._columns.items()) if at not in ruled_out}
        numeric = [at for at, cells in columns.items() if _mostly(self._sheet.is_entry, cells)]
        with_faces = [at for at in numeric if any(map(self._is_face, columns[at]))]
        worded = [at for at, cells in columns.items() if _mostly(ROLL_AMONG_TEXT.search, cells)]
        # With no better column, one is still given, so that the cell that is wrong gets named.
        return sorted(with_faces + worded) or numeric or (list(columns) if len(columns) == 1 else [])

    def the_one(self, candidates: list[int], die: Sequence[Side]) -> int:
        if self._is_tally(candidates, die):
            raise DicecamError(
                "this looks like a count for each face: list the rolls themselves, or give --column"
            )
        if len(candidates) == 1:
            return candidates[0]
        sound = [column for column in candidates if all(map(self._is_roll, self._columns[column]))]
        if len(sound) == 1 and name_key(self._sheet.title(sound[0])) in ROLL_HEADINGS:
            return sound[0]
        names = listed(map(self._sheet.name, candidates), "or")
        raise DicecamError(f"which column has the rolls? Give --column {names}, or --column all")

    def _is_roll(self, cell: str) -> bool:
        return self._is_face(cell) or cell.lower() in UNREAD_MARKS

    def _is_tally(self, candidates: list[int], die: Sequence[Side]) -> bool:
        headings = {name_key(self._sheet.title(column)) for column in candidates}
        lists_each_face = list(map(number_in, self._columns[min(self._columns)])) == list(dict.fromkeys(die))
        is_tally = headings & _TALLY_HEADINGS or (lists_each_face and not headings & ROLL_HEADINGS)
        return len(self._columns) > 1 and bool(is_tally)


def die_in(cell: str) -> str:
    """The "d20" of "red 1d20", "W20" or "20"."""
    return match[1].lower().replace("w", "d") if (match := _DIE.fullmatch(cell)) else f"d{cell}"


def _mostly(holds: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * sum(bool(holds(cell)) for cell in cells) >= len(cells)


def _numbers_the_rows(cells: list[str], is_first: bool) -> bool:
    """A long column may start anywhere and skip numbers, since rolls do not keep rising or falling."""
    numbers = [(place, number) for place, cell in enumerate(cells) if (number := number_in(cell)) is not None]
    if len(numbers) >= _FEWEST_RISING_ROWS:
        steps = [other - one for (_, one), (_, other) in pairwise(numbers)]
        return min(steps) > 0 or max(steps) < 0
    counts_up = {number - place for place, number in numbers} in ({0}, {1})
    return is_first and counts_up and len(numbers) >= _FEWEST_NUMBERED_ROWS
