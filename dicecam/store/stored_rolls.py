"""Reading a roll as the log holds it, whichever release wrote it."""

import json
from functools import cache
from typing import Any, cast

from pydantic import TypeAdapter

from dicecam.errors import DicecamError
from dicecam.store.sealing import unseal
from dicecam.table.record import RollRecord
from dicecam.table.roll import Roll, reading_json

_ROLL_SINCE_VERSION_1: dict[str, Any] = {
    **dict.fromkeys(
        ("label", "natural", "chance", "certain", "needs", "declaration_id", "roller", "joined_to")
    ),
    **{name: [] for name in ("modifiers", "ranking", "missing", "left_out")},
    "symbols": {},
    "final": False,
}
_DIE_SINCE_VERSION_1 = {"owner": None, "stray": False, "replaced": False, "dropped": False}


def read_roll(text: bytes) -> RollRecord | None:
    """None if it is damaged. Version 1 had no checksum, so there only a broken shape shows."""
    if record := unseal(text):
        return cast(RollRecord, record)
    try:
        record = json.loads(text)
        is_version_1 = not {"checksum", "origin"} & record.keys()
        return _checker().validate_python(_from_version_1(record)) if is_version_1 else None
    except (ValueError, LookupError, TypeError, AttributeError, DicecamError):
        return None


def _from_version_1(old: Any) -> dict[str, Any]:
    """Adds the newer fields. The verdict stays as it was announced, and is not judged again."""
    roll = Roll.from_json(old)
    dice = [
        {
            **_DIE_SINCE_VERSION_1,
            **reading_json(die.reading),
            **fields,
            "seen": die.seen and reading_json(die.seen),
            "origin": die.origin,
            "rethrow_by": "person" if fields["rethrow"] else None,
        }
        for die, fields in zip(roll.dice, old["dice"], strict=True)
    ]
    title, _, numbers = old["headline"].partition(": ")
    return {
        **_ROLL_SINCE_VERSION_1,
        **old,
        "dice": dice,
        "parts": {"title": title, "story": "", "numbers": numbers, "aside": ""},
        "title": roll.declaration.title,
        "declared": roll.declaration.is_declared,
        # A die that was left out left no trace but this flag.
        "origin": "corrected" if old["corrected"] and not _shows_correction(roll) else roll.origin,
        "seen_summary": roll.seen_summary,
    }


def _shows_correction(roll: Roll) -> bool:
    return any(die.seen or die.picture is None for die in roll.dice)


@cache
def _checker() -> TypeAdapter[RollRecord]:
    return TypeAdapter(RollRecord)
