"""One die's rolls in the spreadsheet that `dicecam log --csv` writes, which lists each roll's dice."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from dicecam.dice import COLOURS, FACES, FATE_FACES, GO_FIRST_FACES
from dicecam.fairness.faces import Side
from dicecam.fairness.sheet import Cells, Row, Spreadsheet

_VALUE = re.compile(r"-?\d+\??|\?")
_KIND = re.compile(r"d(\d+|F|\[\S*\])|go-first")


def is_log_export(header: Cells) -> bool:
    return {"id", "roll", "summary", "undone", "seen"} <= set(header)


class LogExport:
    """A file that was saved before there was a column of dice has them in its summary."""

    def __init__(self, sheet: Spreadsheet, die: Sequence[Side]) -> None:
        self.column = sheet.column("dice" if "dice" in sheet.header else "summary")
        self._undone = sheet.column("undone")
        self._die = tuple(die)
        self._is_go_first = self._die in GO_FIRST_FACES.values()
        self._is_this_kind = cache(self._has_these_faces)

    def cells_in(self, row: Row) -> list[str]:
        if row.at(self._undone).lower() in ("true", "1"):
            return []
        values = [value for group in row.at(self.column).split(",") for value in self._values_in(group)]
        values = ["?" if value.endswith("?") else value for value in values]
        return [it for it in values if not self._is_go_first or it == "?" or int(it) in self._die]

    def _values_in(self, group: str) -> list[str]:
        """From "d6 6 2", "player d6=3 d8=4 +1", or "black 41 8" for Go First dice."""
        kind, values = "", []
        for word in group.replace("=", " ").split():
            if _KIND.fullmatch(word):
                kind = word
            elif word in COLOURS and not kind:
                kind = "go-first"
            elif _VALUE.fullmatch(word) and ("=" not in group or f"{kind}={word}" in group):
                values += [word] * self._is_this_kind(kind)
        return values

    def _has_these_faces(self, kind: str) -> bool:
        if self._is_go_first:
            return kind in ("go-first", "d12")
        faces = FATE_FACES if kind == "dF" else FACES.get(kind) or re.findall(r"-?\d+", kind)
        own, die = list(map(str, faces)), list(map(str, self._die))
        # Each list is repeated so that 1, 2, 3 and 1, 1, 2, 2, 3, 3 come out alike.
        return bool(own) and Counter(own * len(die)) == Counter(die * len(own))
