"""The latest verdict in a file, for a Text source in OBS."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tenacity import retry, stop_after_attempt, wait_fixed

from dicecam.announce.words import public_headline
from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.table.record import RollRecord


class TextFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._latest = (0.0, 0)
        # OBS can be pointed only at a file that exists. A failure is reported with the first roll.
        with suppress(DicecamError, OSError):
            if not path.exists():
                write_atomically(path, b"", private=False)

    def __call__(self, record: RollRecord) -> bool:
        begun = (datetime.fromisoformat(record["at"]).timestamp(), record["roll"])
        if begun < self._latest:
            return False
        self._latest = begun
        self._write("" if record["undone"] else public_headline(record))
        return True

    # Windows will not replace a file during the moment that OBS is reading it.
    @retry(stop=stop_after_attempt(3), wait=wait_fixed(0.1), reraise=True)
    def _write(self, text: str) -> None:
        write_atomically(self._path, text.encode(), private=False)
