"""The latest verdict in a file, for a Text source in OBS."""

from dataclasses import dataclass
from pathlib import Path

from dicecam.announce.output import Output, Supplies
from dicecam.announce.words import left_to_right, public_headline
from dicecam.files import write_atomically
from dicecam.store.changes import Change

_NAME = "text file"
_SHOWN = "shown"
"""The journal's key for the id of the roll that the file shows."""


@dataclass(frozen=True)
class TextFileSettings:
    path: Path
    card: str = _NAME
    far_end: str = _NAME

    def open(self, supplies: Supplies) -> Output:
        return TextFile(self.path, supplies)


class TextFile(Output):
    def __init__(self, path: Path, supplies: Supplies) -> None:
        self._path = path
        self._log, self._journal = supplies.log, supplies.journal
        self._written: str | None = None

    def deliver(self, change: Change) -> None:
        record = change.record
        if record and record["joined_to"]:
            if change.roll_id == self._journal.get(_NAME, _SHOWN):
                self._journal.put(_NAME, _SHOWN, record["joined_to"])
        elif record and change.is_live:
            self._journal.put(_NAME, _SHOWN, change.roll_id)
        self.check()

    def check(self) -> None:
        """Writing is the check, and gives OBS a file to be pointed at before the first roll."""
        shown = self._journal.get(_NAME, _SHOWN)
        record = (shown and self._log.public(shown)) or self._log.latest_public()
        text = left_to_right(public_headline(record)) if record and not record["undone"] else ""
        if text != self._written:
            write_atomically(self._path, text.encode(), private=False)
            self._written = text
