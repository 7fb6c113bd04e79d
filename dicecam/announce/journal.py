"""How far each output has got in the log, and what it did about each roll, kept across restarts."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from dicecam.errors import DicecamError
from dicecam.files import write_atomically

_VERSION = 2
"""Version 1 had notes, which are as they were, and no cursors."""


class Journal:
    """A file of JSON lines, so a crash or a damaged line loses one entry at most. With no path, only memory.

    A later line overrides an earlier one, and those that no longer count are dropped at each start.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._notes: dict[tuple[str, str], str | None] = {}
        self._cursors: dict[str, int | None] = {}
        self._lock = threading.RLock()
        if path:
            with suppress(OSError, DicecamError):
                self._load(path)

    @property
    def far_ends(self) -> list[str]:
        """Those that have a cursor."""
        return [far_end for far_end, cursor in list(self._cursors.items()) if cursor is not None]

    def cursor(self, far_end: str) -> int | None:
        return self._cursors.get(far_end)

    def move_cursor(self, far_end: str, cursor: int | None) -> None:
        if cursor != self.cursor(far_end):
            self._cursors[far_end] = cursor
            self._append(_line(far_end, cursor=cursor))

    def get(self, far_end: str, roll_id: str) -> str | None:
        return self._notes.get((far_end, roll_id))

    def put(self, far_end: str, roll_id: str, note: str | None) -> None:
        if note != self.get(far_end, roll_id):
            self._notes[far_end, roll_id] = note
            self._append(_line(far_end, roll=roll_id, note=note))

    def claim(self, far_end: str, roll_id: str, note: str) -> None:
        """Puts the note, unless another thread has put one first."""
        with self._lock:
            self.put(far_end, roll_id, self.get(far_end, roll_id) or note)

    def _append(self, line: str) -> None:
        # With a full disk, which the roll log reports, the entry lasts until dicecam stops.
        if self._path:
            with self._lock, suppress(OSError), self._path.open("a", encoding="utf-8") as file:
                # The line break comes first, to end any line that a crash left unfinished.
                file.write(f"\n{line}")

    def _load(self, path: Path) -> None:
        from_later_versions = []
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, LookupError, TypeError):
                entry = json.loads(line)
                if entry["version"] > _VERSION:
                    from_later_versions.append(line.decode())
                elif "cursor" in entry:
                    self._cursors[entry["output"]] = entry["cursor"] and int(entry["cursor"])
                else:
                    self._notes[entry["output"], entry["roll"]] = entry["note"] and str(entry["note"])
        notes = [_line(output, roll=roll, note=note) for (output, roll), note in self._notes.items() if note]
        cursors = [_line(far_end, cursor=self.cursor(far_end)) for far_end in self.far_ends]
        write_atomically(path, "\n".join([*from_later_versions, *notes, *cursors]).encode())


def _line(far_end: str, **fields: Any) -> str:
    return json.dumps({"version": _VERSION, "output": far_end, **fields})
