"""The latest verdict in a file, for a Text source in OBS."""

import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from dicecam.announce.words import headline
from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.table.roll import Record


class TextFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._latest = (0.0, 0)
        # OBS can be pointed only at a file that exists. A failure is reported with the first roll.
        with suppress(DicecamError, OSError):
            if not path.exists():
                write_atomically(path, b"")

    def __call__(self, record: Record) -> None:
        begun = (datetime.fromisoformat(record["at"]).timestamp(), record["roll"])
        if record["held"] or begun < self._latest:
            return
        self._latest = begun
        data = b"" if record["undone"] else headline(record).encode()
        try:
            write_atomically(self._path, data)
        except DicecamError:
            # Windows will not replace a file during the moment that OBS is reading it.
            time.sleep(0.2)
            write_atomically(self._path, data)
