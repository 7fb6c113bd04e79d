"""What each output has done about each roll, kept on disk so that a restart repeats nothing."""

import json
import threading
from contextlib import suppress
from pathlib import Path

_VERSION = 1


class Ledger:
    """A file of JSON lines that only grows, so a crash or a damaged line loses one entry at most."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: dict[tuple[str, str], str] = {}
        self._lock = threading.Lock()
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError, LookupError, TypeError):
                    entry = json.loads(line)
                    if entry["version"] == _VERSION:
                        self._entries[entry["output"], entry["roll"]] = str(entry["note"])

    def get(self, output: str, roll_id: str) -> str | None:
        return self._entries.get((output, roll_id))

    def put(self, output: str, roll_id: str, note: str) -> None:
        entry = {"version": _VERSION, "output": output, "roll": roll_id, "note": note}
        # With a full disk, which the roll log reports, the entry lasts until dicecam stops.
        with self._lock, suppress(OSError):
            self._entries[output, roll_id] = note
            with self._path.open("a", encoding="utf-8") as file:
                # The line break comes first, to end any line that a crash left unfinished.
                file.write(f"\n{json.dumps(entry)}")
