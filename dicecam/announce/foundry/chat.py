"""The rolls that Foundry did not ask for, in the form in which the module posts them to the chat."""

import re
from collections.abc import Callable
from typing import Any

from dicecam.announce.output import Output, Supplies
from dicecam.announce.words import left_to_right, public_details, public_headline
from dicecam.dice import FACES
from dicecam.store.changes import Change
from dicecam.table.record import RollRecord

ASKED_FOR = "foundry asked"
"""Under this, the journal has the declarations that Foundry made. It posts their rolls itself."""
_POSTED = "foundry chat"


class Chat(Output):
    """A page that `resumes` gets the rolls that it missed. Any other gets only edits to its posts."""

    def __init__(
        self, name: str, send: Callable[[dict[str, Any]], None], supplies: Supplies, resumes: bool
    ) -> None:
        self._name, self._send, self._journal = name, send, supplies.journal
        self._posts_after = 0 if resumes else supplies.log.last_change

    def deliver(self, change: Change) -> None:
        record = change.record
        is_news = change.is_news and change.number > self._posts_after
        if record and is_news and not self._journal.get(ASKED_FOR, record["declaration_id"] or ""):
            # Several players may be connected, and one of them posts it.
            self._journal.claim(_POSTED, change.roll_id, self._name)
        if self._journal.get(_POSTED, change.roll_id) == self._name:
            self._send(
                {**_message(record), "news": is_news} if record else {"type": "erased", "id": change.roll_id}
            )

    def check(self) -> None:
        """It lasts only as long as its socket."""


def _message(record: RollRecord) -> dict[str, Any]:
    return {
        "type": "roll",
        "id": record["id"],
        "headline": left_to_right(public_headline(record)),
        "details": [left_to_right(line) for line in public_details(record)],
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
