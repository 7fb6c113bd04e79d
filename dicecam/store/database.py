"""The tables of rolls.sqlite, and the steps from one version of them to the next."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from dicecam.errors import DicecamError
from dicecam.files import draft_beside, move_into_place
from dicecam.store.sealing import seal
from dicecam.table.record import RollRecord

VERSION = 3
IN_MEMORY = Path(":memory:")

_VERSION_1 = """
CREATE TABLE IF NOT EXISTS rolls (
    place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, held INTEGER NOT NULL, record TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS pictures (
    place INTEGER PRIMARY KEY, roll TEXT NOT NULL, number INTEGER NOT NULL, jpeg BLOB NOT NULL,
    UNIQUE (roll, number)
);
"""
# `watched` lists the rolls of `dicecam watch`, which the console's Undo passes over.
# `dice` repeats the dice of the public rolls that stand, so that counting them needs no JSON.
_VERSION_2 = """
CREATE TABLE IF NOT EXISTS {home}.state (place INTEGER PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS {home}.watched (roll TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS {home}.dice (
    place INTEGER, number INTEGER, shape, roll, at, rules, has_notation, colour, name, value, sure, doubt,
    PRIMARY KEY (place, number)
) WITHOUT ROWID;
"""
# `changes` has each public revision of a roll, for the outputs. Erasing a roll empties its `record`s.
_VERSION_3 = """
CREATE TABLE IF NOT EXISTS {home}.changes (
    place INTEGER PRIMARY KEY, roll TEXT NOT NULL, is_news INTEGER NOT NULL, is_live INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS {home}.changes_of_a_roll ON changes (roll);
"""
_LIST = """
INSERT OR REPLACE INTO dice
SELECT place, NUMBER, json_extract(die.value, '$.shape'), rolls.id, json_extract(record, '$.at'),
    json_extract(record, '$.declaration.rules'), json_extract(record, '$.declaration.notation') IS NOT NULL,
    json_extract(die.value, '$.colour'), json_extract(die.value, '$.name'),
    json_extract(die.value, '$.value'), json_extract(die.value, '$.sure'), json_extract(die.value, '$.doubt')
FROM rolls, json_each(CASE WHEN json_valid(record) THEN record ELSE '{}' END, '$.LIST') AS die
WHERE die.type = 'object' AND NOT held
    AND CASE WHEN json_valid(record) THEN NOT json_extract(record, '$.undone') END
"""
_LIST_DICE = _LIST.replace("NUMBER", "die.key").replace("LIST", "dice")
_LIST_EARLIER_DICE = _LIST.replace("NUMBER", "-1 - die.key").replace("LIST", "earlier_dice")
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


def connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0.5, check_same_thread=False)
    # What is erased must leave the file, and not only its index.
    database.execute("PRAGMA secure_delete = ON")
    return database


def open_log(path: Path, writing: bool) -> sqlite3.Connection:
    """An older file is brought up to date only for writing. A reader gets the newer tables in memory."""
    database = connect(path)
    try:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise DicecamError("a newer dicecam wrote it: upgrade this one")
        steps = "".join((_VERSION_1, f"{_VERSION_2} {_LIST_DICE};", _VERSION_3)[version:])
        if steps and (writing or version == 0):
            if version:
                _keep_a_copy(database, path.with_stem(f"{path.stem}-version-{version}"))
            steps = steps.replace("{home}", "main")
            database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {VERSION}; COMMIT;")
            with suppress(sqlite3.Error):  # Erasing could not reach what an earlier release had freed.
                database.executescript("VACUUM" if version else "")
            with suppress(OSError):  # It holds pictures of somebody's home, and the GM's secrets.
                path.chmod(0o600)
        elif steps:
            database.executescript(f"PRAGMA temp_store = 2; {steps.replace('{home}', 'temp')}")
    except BaseException:
        database.close()
        raise
    return database


def _keep_a_copy(database: sqlite3.Connection, path: Path) -> None:
    """The release that wrote a log cannot open it once it has been migrated."""
    draft = draft_beside(path)
    try:
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as copy:
            database.backup(copy)
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_rolls(database: sqlite3.Connection, records: Iterable[RollRecord]) -> None:
    for record in records:
        roll_id = [record["id"]]
        database.execute(_SAVE_ROLL, [record["id"], record["held"], seal(record)])
        database.execute("DELETE FROM dice WHERE place = (SELECT place FROM rolls WHERE id = ?)", roll_id)
        for listing in (_LIST_DICE, _LIST_EARLIER_DICE):
            database.execute(f"{listing} AND rolls.id = ?", roll_id)


def erase_rolls(database: sqlite3.Connection, roll_ids: Iterable[str]) -> None:
    for roll_id in roll_ids:
        database.execute("DELETE FROM rolls WHERE id = ?", [roll_id])
        database.execute("UPDATE changes SET record = '' WHERE roll = ?", [roll_id])
        for table in ("dice", "pictures", "watched"):
            database.execute(f"DELETE FROM {table} WHERE roll = ?", [roll_id])


def write_changes(database: sqlite3.Connection, rows: Iterable[tuple[object, ...]]) -> None:
    database.executemany("INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?)", rows)


def write_state(database: sqlite3.Connection, sealed: str) -> None:
    database.execute("INSERT OR REPLACE INTO state VALUES (1, ?)", [sealed])


def write_picture(database: sqlite3.Connection, roll_id: str, number: int, jpeg: bytes) -> None:
    database.execute(
        "INSERT OR REPLACE INTO pictures (roll, number, jpeg) VALUES (?, ?, ?)", [roll_id, number, jpeg]
    )


def drop_old_pictures(database: sqlite3.Connection, most_bytes: int) -> None:
    database.execute(_DROP_OLD_PICTURES, [most_bytes])


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
