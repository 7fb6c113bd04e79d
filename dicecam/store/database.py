"""The tables of rolls.sqlite, and the steps from one version of them to the next."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path

from dicecam.errors import DicecamError
from dicecam.store.sealing import seal
from dicecam.table.record import RollRecord

VERSION = 2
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
_LIST_DICE = """
INSERT OR REPLACE INTO dice
SELECT place, die.key, json_extract(die.value, '$.shape'), rolls.id, json_extract(record, '$.at'),
    json_extract(record, '$.declaration.rules'), json_extract(record, '$.declaration.notation') IS NOT NULL,
    json_extract(die.value, '$.colour'), json_extract(die.value, '$.name'),
    json_extract(die.value, '$.value'), json_extract(die.value, '$.sure'), json_extract(die.value, '$.doubt')
FROM rolls, json_each(CASE WHEN json_valid(record) THEN record ELSE '{}' END, '$.dice') AS die
WHERE die.type = 'object' AND NOT held
    AND CASE WHEN json_valid(record) THEN NOT json_extract(record, '$.undone') END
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


def connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=0.5, check_same_thread=False)


def open_log(path: Path, writing: bool) -> sqlite3.Connection:
    """An older file is brought up to date only for writing. A reader gets the newer tables in memory."""
    database = connect(path)
    try:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise DicecamError("a newer dicecam wrote it: upgrade this one")
        if version < VERSION and (writing or version == 0):
            steps = f"{_VERSION_1} {_VERSION_2.format(home='main')} {_LIST_DICE};"
            database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {VERSION}; COMMIT;")
        elif version < VERSION:
            database.executescript(f"PRAGMA temp_store = 2; {_VERSION_2.format(home='temp')} {_LIST_DICE};")
    except BaseException:
        database.close()
        raise
    return database


def write_rolls(database: sqlite3.Connection, records: Iterable[RollRecord]) -> None:
    for record in records:
        roll_id = [record["id"]]
        database.execute(_SAVE_ROLL, [record["id"], record["held"], seal(record)])
        database.execute("DELETE FROM dice WHERE place = (SELECT place FROM rolls WHERE id = ?)", roll_id)
        database.execute(f"{_LIST_DICE} AND rolls.id = ?", roll_id)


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
