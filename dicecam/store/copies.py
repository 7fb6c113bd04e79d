"""Erasing from the copies of the log that an upgrade or damage has left beside it."""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from dicecam.store import database

_ROWS_OF_A_ROLL = {
    "rolls": "id = ?",
    "state": "instr(record, ?)",
    **dict.fromkeys(("pictures", "dice", "watched", "changes"), "roll = ?"),
}
"""In the tables of every version."""


def erase_rolls(log: Path, roll_ids: Collection[str]) -> list[Path]:
    """Gives the copies that may still hold them."""

    def erase(copy: sqlite3.Connection) -> None:
        tables = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
        for table in tables & _ROWS_OF_A_ROLL.keys():
            copy.executemany(f"DELETE FROM {table} WHERE {_ROWS_OF_A_ROLL[table]}", zip(roll_ids))

    return _in_each(log, erase)


def erase_pictures(log: Path) -> list[Path]:
    """Gives the copies that may still hold some."""
    return _in_each(log, lambda copy: copy.execute("DELETE FROM pictures"))


def _in_each(log: Path, erase: Callable[[sqlite3.Connection], object]) -> list[Path]:
    # In a damaged file, rolls can lie on pages that SQLite no longer reaches.
    out_of_reach = sorted(log.parent.glob(f"{log.stem}-damaged-*{log.suffix}"))
    for path in log.parent.glob(f"{log.stem}-version-*{log.suffix}"):
        try:
            with closing(database.connect(path)) as copy:
                with copy:
                    erase(copy)
                if copy.total_changes:
                    copy.execute("VACUUM")  # An earlier release left old revisions in the free pages.
        except sqlite3.Error:
            out_of_reach.append(path)
    return out_of_reach
