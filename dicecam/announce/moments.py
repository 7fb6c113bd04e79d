"""The moments that an effect can wait for, such as a critical."""

from typing import Literal, get_args

from dicecam.announce.journal import Journal
from dicecam.store.changes import Change
from dicecam.table.record import RollRecord

Moment = Literal[
    "critical-success", "critical-failure", "natural-20", "natural-1", "success", "partial", "failure", "any"
]

_UNFIRED = "unfired"


def moments_of(record: RollRecord) -> list[str]:
    """The most special comes first. A roll has none until it has a verdict that stands."""
    if record["state"] != "decided" or record["undone"]:
        return []
    outcome = record["outcome"] or ""
    found = (outcome, outcome.removeprefix("critical-"), f"natural-{record['natural']}", "any")
    return [moment for moment in get_args(Moment) if moment in found]


def fresh_moments(change: Change, journal: Journal, far_end: str) -> list[str]:
    """Those that may fire an effect now. Whoever fires one notes that in the journal, under the roll.

    A roll that was news and has fired nothing still can while it is live, as when naming it makes it a hit.
    """
    if change.is_news and journal.get(far_end, change.roll_id) is None:
        journal.put(far_end, change.roll_id, _UNFIRED)
    may_fire = (change.is_news or change.is_live) and journal.get(far_end, change.roll_id) == _UNFIRED
    return moments_of(change.record) if change.record and may_fire else []


def has_fired(roll_id: str, journal: Journal, far_end: str) -> bool:
    return journal.get(far_end, roll_id) not in (None, _UNFIRED)
