"""Every roll, with its pictures, in SQLite."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dicecam.errors import DicecamError
from dicecam.paths import home
from dicecam.table.roll import Record

SCHEMA_VERSION = 1
MAX_PICTURE_BYTES = 200_000_000
"""For all pictures together. The oldest make way, and their rolls stay."""
_MAX_UNSAVED_PICTURES = 50
_PAGE = 500

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS rolls (
    place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, held INTEGER NOT NULL, record TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS pictures (
    place INTEGER PRIMARY KEY, roll TEXT NOT NULL, number INTEGER NOT NULL, jpeg BLOB NOT NULL,
    UNIQUE (roll, number)
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_SAVE_ROLL = """
INSERT INTO rolls (id, held, record) VALUES (?, ?, ?)
ON CONFLICT (id) DO UPDATE SET held = excluded.held, record = excluded.record
"""
_DROP_OLD_PICTURES = """
DELETE FROM pictures WHERE place IN (
    SELECT place FROM (SELECT place, sum(length(jpeg)) OVER (ORDER BY place DESC) AS bytes FROM pictures)
    WHERE bytes > ?
)
"""


class RollLog:
    """What cannot be written is kept in memory, is read back like the rest, and is tried again."""

    def __init__(self, path: Path | None = None, max_picture_bytes: int = MAX_PICTURE_BYTES) -> None:
        self.path = path or home() / "rolls.sqlite"
        self.problem: str | None = None
        """Why the last roll could not be saved."""
        self._max_picture_bytes = max_picture_bytes
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._unsaved: dict[str, Record] = {}
        self._unsaved_pictures: dict[tuple[str, int], bytes] = {}

    def save(self, record: Record, jpeg: bytes | None = None) -> None:
        """Adds or replaces a roll. `jpeg` is the last of the pictures that it lists."""
        with self._lock:
            self._unsaved[record["id"]] = record
            if jpeg:
                self._unsaved_pictures[record["id"], len(record["pictures"]) - 1] = jpeg
            if len(self._unsaved_pictures) > _MAX_UNSAVED_PICTURES:
                del self._unsaved_pictures[next(iter(self._unsaved_pictures))]
            self._flush()

    def get(self, roll_id: str) -> Record:
        with self._lock:
            if roll_id in self._unsaved:
                return self._unsaved[roll_id]
            for (text,) in self._read("SELECT record FROM rolls WHERE id = ?", roll_id):
                return dict(json.loads(text))
        raise DicecamError("There is no such roll")

    def recent(self, count: int) -> list[Record]:
        """Newest first."""
        return self._merged("SELECT record FROM rolls ORDER BY place DESC LIMIT ?", count)[:count]

    def held(self) -> list[Record]:
        """Oldest first."""
        records = self._merged("SELECT record FROM rolls WHERE held ORDER BY place DESC")
        return [record for record in reversed(records) if record["held"]]

    def records(self) -> Iterator[Record]:
        """Every saved roll, oldest first, fetched in pages so that a running table is never locked out."""
        place = 0
        query = "SELECT place, record FROM rolls WHERE place > ? ORDER BY place LIMIT ?"
        while rows := self._read(query, place, _PAGE, strict=True):
            yield from (json.loads(text) for _, text in rows)
            place = rows[-1][0]

    def picture(self, roll_id: str, number: int) -> bytes | None:
        with self._lock:
            rows = self._read("SELECT jpeg FROM pictures WHERE roll = ? AND number = ?", roll_id, number)
            return rows[0][0] if rows else self._unsaved_pictures.get((roll_id, number))

    def close(self) -> None:
        with self._lock:
            if self._unsaved:
                self._flush()
            if self._connection:
                self._connection.close()
            self._connection = None

    def _flush(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            database = self._connect()
            # Rolls first and on their own, so that on a nearly full disk it is only pictures that are lost.
            with database:
                rows = [(key, each["held"], json.dumps(each)) for key, each in self._unsaved.items()]
                database.executemany(_SAVE_ROLL, rows)
            self._unsaved.clear()
            if self._unsaved_pictures:
                with database:
                    database.executemany(
                        "INSERT OR REPLACE INTO pictures (roll, number, jpeg) VALUES (?, ?, ?)",
                        [(*key, jpeg) for key, jpeg in self._unsaved_pictures.items()],
                    )
                    database.execute(_DROP_OLD_PICTURES, [self._max_picture_bytes])
            self._unsaved_pictures.clear()
            self.problem = None
        except (OSError, sqlite3.Error, DicecamError) as error:
            lost = "Rolls" if self._unsaved else "Pictures"
            cause = error.strerror if isinstance(error, OSError) else error
            self.problem = f"{lost} are not being saved to {self.path} ({cause}). Play can go on."

    def _merged(self, query: str, *values: object) -> list[Record]:
        with self._lock:
            saved = {
                each["id"]: each for each in (json.loads(text) for (text,) in self._read(query, *values))
            }
            newer = [each for key, each in reversed(self._unsaved.items()) if key not in saved]
            return newer + [self._unsaved.get(key, each) for key, each in saved.items()]

    def _read(self, query: str, *values: object, strict: bool = False) -> list[Any]:
        """Unless `strict`, a log that cannot be read counts as empty: saving is what reports it."""
        with self._lock:
            try:
                return self._connect().execute(query, values).fetchall() if self.path.exists() else []
            except (OSError, sqlite3.Error, DicecamError) as error:
                if strict:
                    raise DicecamError(f"{self.path} cannot be read ({error})") from None
                return []

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            database = sqlite3.connect(self.path, timeout=0.5, check_same_thread=False)
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > SCHEMA_VERSION:
                raise DicecamError("a newer dicecam wrote it: upgrade this one")
            if version == 0:
                database.executescript(_SCHEMA)
            self._connection = database
        return self._connection
