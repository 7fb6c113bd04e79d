"""A roll that Foundry did not ask for, in the form in which the module posts it to the chat."""

import re
from typing import Any

from dicecam.announce.words import public_details, public_headline
from dicecam.dice import FACES
from dicecam.table.record import RollRecord


def chat_message(record: RollRecord) -> dict[str, Any]:
    return {
        "type": "roll",
        "id": record["id"],
        "headline": public_headline(record),
        "details": public_details(record),
        "sum": _as_sum(record),
    }


def _as_sum(record: RollRecord) -> dict[str, Any] | None:
    """Ordinary dice plus a number can be a real Foundry roll. Anything else is posted as words."""
    dice = [die for die in record["dice"] if not (die["stray"] or die["extra"])]
    values = [die["value"] or 0 for die in dice]
    if record["undone"] or record["total"] is None:
        return None
    if not all(die["sure"] and not die["faces"] and die["value"] in FACES[die["shape"]] for die in dice):
        return None
    results = [(int(die["shape"][1:]), value) for die, value in zip(dice, values, strict=True)]
    if sorted(faces for faces, _ in results) == [10, 100]:
        results = [(100, sum(value if faces == 100 else value % 10 for faces, value in results) or 100)]
    elif any(faces == 100 for faces, _ in results):
        return None
    modifier = sum(int(each) for each in record["modifiers"] if re.fullmatch(r"[+-]\d+", each))
    if sum(value for _, value in results) + modifier != record["total"]:
        return None
    return {"dice": [{"faces": faces, "result": value} for faces, value in results], "modifier": modifier}
