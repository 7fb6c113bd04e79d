"""Every roll, with its pictures, and the state of the table, in SQLite."""

import logging
import re
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from dicecam.dice import Reading
from dicecam.errors import DicecamError
from dicecam.paths import home
from dicecam.store import copies, database, salvage
from dicecam.store.changes import Change, change_of, row_of
from dicecam.store.sealing import seal, unseal
from dicecam.store.stored_rolls import read_roll
from dicecam.table.record import RollRecord
from dicecam.table.recording import public_view
from dicecam.text import listed

MAX_PICTURE_BYTES = 200_000_000
"""For all pictures together. The oldest make way, and their rolls stay."""
_MAX_UNSAVED_PICTURES = 50
_MAX_UNSAVED_CHANGES = 5000
_MOST_NAMED = 10
_PAGE = 100
_ROLLS = "SELECT place, CAST(record AS BLOB) FROM rolls"
_FAILURES = (OSError, sqlite3.Error, DicecamError)

_log = logging.getLogger(__name__)

T = TypeVar("T")


class RollLog:
    """What cannot be written is kept in memory, is read back like the rest, and is tried again.

    A damaged file is replaced by what can be saved of it, unless the log has only been read.
    """

    def __init__(self, path: Path | None = None, max_picture_bytes: int = MAX_PICTURE_BYTES) -> None:
        self.path = path or home() / "rolls.sqlite"
        self.is_watching = False
        """Set for `dicecam watch`, whose rolls are logged apart from those of the table that is served."""
        self._max_picture_bytes = max_picture_bytes
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._is_writer = self._is_writable = False
        self._unsaved: dict[str, RollRecord] = {}
        self._unsaved_watched: set[str] = set()
        self._unsaved_state: str | None = None
        self._unsaved_changes: list[Change] = []
        self._unsaved_erasures: set[str] = set()
        self._last_change: int | None = None
        self._unsaved_pictures: dict[tuple[str, int], bytes] = {}
        self._not_saving: str | None = None
        self._last_cause: object = None
        self._damage: list[str] = []
        self._damaged_rolls: dict[int, str] = {}
        self._copies_not_erased: set[Path] = set()
        with suppress(OSError):
            # SQLite would take it for a new log. It may be one, if a first start was killed or had no room.
            if self.path.stat().st_size == 0:
                self._tell_damage("was empty. If there were rolls in it, only a backup can bring them back")

    @property
    def problems(self) -> list[str]:
        problems = [*self._damage, *filter(None, [self._not_saving])]
        problems += (
            f"{path} may still hold what has been erased. Delete that file"
            for path in sorted(self._copies_not_erased)
            if path.exists()
        )
        if names := list(self._damaged_rolls.values()):
            fate = "is damaged, and is" if len(names) == 1 else "are damaged, and are"
            problems.append(f"In the log, {listed(names)} {fate} left out")
        return problems

    def save(
        self,
        *records: RollRecord,
        state: Mapping[str, Any] | None = None,
        pictures: Mapping[tuple[str, int], bytes] | None = None,
        changes: Iterable[Change] = (),
        erased: Iterable[str] = (),
    ) -> None:
        """Adds or replaces rolls, in one transaction with the state. Pictures go by roll and number."""
        with self._lock:
            self._is_writer = True
            self._unsaved |= {record["id"]: record for record in records}
            self._unsaved_watched |= {record["id"] for record in records if self.is_watching}
            self._forget(set(erased))
            for change in changes:
                self._unsaved_changes.append(change)
                self._last_change = change.number
            self._unsaved_state = seal(state) if state else self._unsaved_state
            self._unsaved_pictures |= pictures or {}
            while len(self._unsaved_pictures) > _MAX_UNSAVED_PICTURES:
                del self._unsaved_pictures[next(iter(self._unsaved_pictures))]
            self._flush()

    def erase_pictures(self) -> None:
        with self._lock:
            self._is_writer, self._unsaved_pictures = True, {}
            try:
                self._use(lambda it: it.executescript("DELETE FROM pictures"), writing=True)
            except _FAILURES as error:
                raise DicecamError(
                    f"The pictures in {self.path} cannot be erased ({_cause(error)})"
                ) from None
            self._copies_not_erased |= set(copies.erase_pictures(self.path))

    def check(self) -> None:
        """Looks through the whole file for damage, which would otherwise show only when it is in the way."""
        with self._lock:
            self._is_writer = True
            if self._read("PRAGMA quick_check(1)") not in ([], [("ok",)]):
                self._recover()

    def get(self, roll_id: str) -> RollRecord:
        with self._lock:
            if roll_id in self._unsaved:
                return self._unsaved[roll_id]
            rows = [] if roll_id in self._unsaved_erasures else self._read(f"{_ROLLS} WHERE id = ?", roll_id)
        for record in self._sound(rows):
            return record
        raise DicecamError("That roll is damaged in the log" if rows else "There is no such roll")

    def has(self, roll_id: str) -> bool:
        with suppress(DicecamError):
            return bool(self.get(roll_id))
        return False

    def public(self, roll_id: str) -> RollRecord | None:
        """The roll as everybody may know it, if they may know of it."""
        with suppress(DicecamError):
            return public_view(self.get(roll_id))
        return None

    def latest_public(self) -> RollRecord | None:
        """It may be undone, but its dice have joined no other roll."""
        public = filter(None, map(public_view, self.newest_first(own=True)))
        return next((record for record in public if not record["joined_to"]), None)

    def public_picture(self, roll_id: str, number: int) -> bytes | None:
        record = self.public(roll_id)
        is_shown = record and not record["undone"] and number < len(record["pictures"])
        return self.picture(roll_id, number) if is_shown else None

    @property
    def last_change(self) -> int:
        with self._lock:
            if self._last_change is None:
                saved = [] if self.is_watching else self._read("SELECT max(place) FROM changes")
                self._last_change = (saved and saved[0][0]) or 0
            return self._last_change

    def changes(self, after: int, page: int = _PAGE) -> Iterator[Change]:
        """The public's history of this table's rolls, in order, from the change after that number."""
        query = "SELECT place, roll, is_news, is_live, CAST(record AS BLOB) FROM changes WHERE place > ?"
        while True:
            with self._lock:
                rows = [] if self.is_watching else self._read(f"{query} ORDER BY place LIMIT ?", after, page)
                unsaved = [change for change in self._unsaved_changes if change.number > after]
                erased = set(self._unsaved_erasures)
            for change in filter(None, map(change_of, rows)) if rows else unsaved:
                yield replace(change, record=None) if change.roll_id in erased else change
            if not rows:
                return
            after = rows[-1][0]

    def was_news(self, roll_id: str) -> bool:
        with self._lock:
            is_unsaved = any(it.is_news and it.roll_id == roll_id for it in self._unsaved_changes)
            return is_unsaved or bool(self._read("SELECT 1 FROM changes WHERE roll = ? AND is_news", roll_id))

    def newest_first(self, before: str | None = None, own: bool = False) -> Iterator[RollRecord]:
        """`before` is a roll's id. With `own`, `serve` and `watch` each get only their own rolls."""
        with self._lock:
            unsaved = list(reversed(self._only_in_memory()))
            start = self._read("SELECT place FROM rolls WHERE id = ?", before)
        if before and not start:
            del unsaved[: unsaved.index(self.get(before)) + 1]
        yield from () if start else unsaved
        condition = f"AND id {'' if self.is_watching else 'NOT'} IN (SELECT roll FROM watched)" * own
        query = f"{_ROLLS} WHERE place < ? {condition} ORDER BY place DESC LIMIT ?"
        yield from self._pages(query, start[0][0] if start else 2**62, strict=False)

    def recent(self, count: int, before: str | None = None) -> list[RollRecord]:
        """Newest first."""
        return list(islice(self.newest_first(before), count))

    def records(self) -> Iterator[RollRecord]:
        """Every roll, oldest first."""
        with self._lock:
            unsaved = {record["id"]: record for record in self._only_in_memory()}
        query = f"{_ROLLS} WHERE place > ? ORDER BY place LIMIT ?"
        for record in self._pages(query, 0, strict=not unsaved):
            unsaved.pop(record["id"], None)
            yield record
        yield from unsaved.values()

    def count(self) -> int:
        """Of the saved rolls."""
        return sum(count for (count,) in self._read("SELECT count(*) FROM rolls"))

    def held(self) -> list[RollRecord]:
        """Oldest first."""
        with self._lock:
            saved = {it["id"]: it for it in self._sound(self._read(f"{_ROLLS} WHERE held ORDER BY place"))}
            return [record for record in (saved | self._unsaved).values() if record["held"]]

    def dice_of_shape(self, shape: str) -> list[tuple[Any, ...]]:
        """Rows for `fairness.roll_log`, from the saved rolls that stand and are public, oldest first."""
        columns = "roll, at, rules, has_notation, colour, name, value, sure, doubt"
        return self._read(f"SELECT {columns} FROM dice WHERE shape = ?", shape, strict=True)

    def taught_dice(self) -> list[Reading]:
        """Each die that a set has named, as it was last logged."""
        latest = "SELECT max(place) AS place, name FROM dice WHERE name IS NOT NULL GROUP BY name"
        rows = self._read(f"{_ROLLS} WHERE place IN (SELECT place FROM ({latest})) ORDER BY place")
        dice = (Reading.from_json(die) for record in self._sound(rows) for die in record["dice"])
        return list({die.name: die for die in dice if die.name}.values())

    def picture(self, roll_id: str, number: int) -> bytes | None:
        with self._lock:
            rows = self._read("SELECT jpeg FROM pictures WHERE roll = ? AND number = ?", roll_id, number)
            return rows[0][0] if rows else self._unsaved_pictures.get((roll_id, number))

    def state(self) -> dict[str, Any] | None:
        """The table as it was last saved, unless it never was or is damaged."""
        for (text,) in self._read("SELECT CAST(record AS BLOB) FROM state"):
            if state := unseal(text):
                return state
            self._damage.append("The saved table is damaged, so play starts with nothing declared")
        return None

    def close(self) -> None:
        """Tries once more to write what is only in memory."""
        with self._lock:
            if self._unsaved or self._unsaved_state or self._unsaved_erasures:
                self._disconnect()
                self._flush()
            self._disconnect()

    @property
    def loss(self) -> str | None:
        """What stopping now would lose."""
        lost = [f"roll {record['roll']}" for record in self._unsaved.values()]
        lost += ["the erasing of a roll"] * bool(self._unsaved_erasures)
        if not lost:
            return None
        words = listed(lost) if len(lost) <= _MOST_NAMED else f"{len(lost)} rolls"
        return f"Lost, since {self.path} cannot be written ({self._last_cause}): {words}"

    def _forget(self, roll_ids: set[str]) -> None:
        self._unsaved_erasures |= roll_ids
        self._unsaved = {key: record for key, record in self._unsaved.items() if key not in roll_ids}
        self._unsaved_pictures = {
            key: it for key, it in self._unsaved_pictures.items() if key[0] not in roll_ids
        }
        self._unsaved_changes = [
            replace(change, record=None) if change.roll_id in roll_ids else change
            for change in self._unsaved_changes[-_MAX_UNSAVED_CHANGES:]
        ]

    def _flush(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._use(self._write, writing=True)
            self._not_saving = None
        except _FAILURES as error:
            lost = "Rolls" if self._unsaved or self._unsaved_state else "Pictures"
            problem = f"{lost} are not being saved to {self.path} ({_cause(error)}). Play can go on."
            if problem != self._not_saving:
                _log.warning(problem)
            self._not_saving, self._last_cause = problem, _cause(error)
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_READONLY_DBMOVED:
                self._disconnect()

    def _write(self, connection: sqlite3.Connection) -> None:
        # Rolls first and on their own, so that on a nearly full disk it is only pictures that are lost.
        with connection:
            database.write_rolls(connection, self._unsaved.values())
            connection.executemany("INSERT OR IGNORE INTO watched VALUES (?)", zip(self._unsaved_watched))
            database.erase_rolls(connection, self._unsaved_erasures)
            database.write_changes(connection, () if self.is_watching else map(row_of, self._unsaved_changes))
            if self._unsaved_state:
                database.write_state(connection, self._unsaved_state)
        if self._unsaved_erasures:
            self._copies_not_erased |= set(copies.erase_rolls(self.path, self._unsaved_erasures))
        self._unsaved, self._unsaved_watched, self._unsaved_state = {}, set(), None
        self._unsaved_erasures, self._unsaved_changes = set(), self._unsaved_changes * self.is_watching
        if self._unsaved_pictures:
            with connection:
                for key, jpeg in self._unsaved_pictures.items():
                    database.write_picture(connection, *key, jpeg)
                database.drop_old_pictures(connection, self._max_picture_bytes)
            self._unsaved_pictures.clear()

    def _only_in_memory(self) -> list[RollRecord]:
        query = "SELECT 1 FROM rolls WHERE id = ?"
        return [record for key, record in self._unsaved.items() if not self._read(query, key)]

    def _pages(self, query: str, start: int, strict: bool) -> Iterator[RollRecord]:
        """Fetched a few at a time, so that a running table is never locked out."""
        place, given, mendings = start, set(), len(self._damage)
        while True:
            rows = self._read(query, place, _PAGE, strict=strict)
            if len(self._damage) != mendings:
                place, mendings = start, len(self._damage)  # A mended log has its rolls in new places.
                continue
            if not rows:
                return
            for record in self._sound(rows):
                if record["id"] not in given and record["id"] not in self._unsaved_erasures:
                    given.add(record["id"])
                    yield self._unsaved.get(record["id"], record)
            place = rows[-1][0]

    def _sound(self, rows: Iterable[tuple[int, bytes]]) -> Iterator[RollRecord]:
        for place, text in rows:
            if record := read_roll(text or b""):
                yield record
            else:
                number = re.match(rb'\{"roll": (\d{1,9}),', text or b"")
                self._damaged_rolls[place] = f"roll {int(number[1])}" if number else f"entry {place}"

    def _read(self, query: str, *values: object, strict: bool = False) -> list[Any]:
        """Unless `strict`, a log that cannot be read counts as empty: saving is what reports it."""
        with self._lock:
            try:
                exists = self._connection or self.path.exists()
                return self._use(lambda it: it.execute(query, values).fetchall()) if exists else []
            except _FAILURES as error:
                if strict:
                    raise DicecamError(f"{self.path} cannot be read ({_cause(error)})") from None
                return []

    def _use(self, work: Callable[[sqlite3.Connection], T], writing: bool = False) -> T:
        try:
            return work(self._connect(writing))
        except sqlite3.Error as error:
            if not database.is_damage(error):
                raise
        self._recover()
        return work(self._connect(writing))

    def _recover(self) -> None:
        self._disconnect()
        self._damaged_rolls.clear()
        try:
            if self._is_writer:
                aside, count = salvage.mend(self.path)
                kept = f"starts with the {count} rolls that could be saved" if count else "has been started"
                return self._tell_damage(f"was damaged. It is kept as {aside.name}, and a new log {kept}")
        except _FAILURES as error:
            _log.warning("The log could not be replaced: %s", _cause(error))
        self._connection = database.open_log(database.IN_MEMORY, writing=True)
        count = salvage.copy_what_is_left(self.path, self._connection)
        self._tell_damage(f"is damaged, and {count} rolls could be read from it")

    def _tell_damage(self, words: str) -> None:
        if (problem := f"{self.path} {words}") not in self._damage:
            _log.warning(problem)
            self._damage.append(problem)

    def _connect(self, writing: bool) -> sqlite3.Connection:
        if self._connection is None or (writing and not self._is_writable):
            self._disconnect()
            self._connection, self._is_writable = database.open_log(self.path, writing), writing
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._is_writable = None, False


def _cause(error: Exception) -> object:
    return error.strerror if isinstance(error, OSError) else error
