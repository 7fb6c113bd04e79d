"""Plays frames through the tracker and the table, and scores what they announce against the truth."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from dicecam.capture.frames import Frame, Wanted
from dicecam.rules import declare
from dicecam.session.table import Table
from dicecam.sets import load_set
from dicecam.table.record import DieRecord, RollRecord
from dicecam.tracking.throw import Throw
from dicecam.tracking.tracker import Tracker
from dicecam.tracking.view import View

Die = tuple[str, int | None, str | None]
"""Shape, value and colour. The colour is None where the rules ignore it."""


class Result(StrEnum):
    RIGHT = "right without asking"
    ASKED = "asked"
    MISSED = "missed"
    NEEDLESS = "questions about no roll"
    INVENTED = "invented"
    DOUBLED = "doubled"
    WRONG = "wrong without asking"


@dataclass(frozen=True)
class TrueRoll:
    start_s: float
    """From here until the next roll starts, whatever is announced is taken to be about this roll."""
    rest_s: float
    dice: Sequence[Die]
    earlier: Sequence[Die] = ()
    """What lay at rest for a while before more dice came, and so may be announced first."""
    story: str = ""
    cocked: bool | None = False
    """A roll with a cocked die must end in a question. None if a die leans only a little, and so may."""
    identities: Sequence[int] = ()


@dataclass(frozen=True)
class Mark:
    result: Result
    truth: TrueRoll | None
    announced: Sequence[RollRecord] = ()

    @property
    def delay_s(self) -> float | None:
        """From the last die's stop to the verdict, for a roll that was right."""
        if self.result is not Result.RIGHT or self.truth is None or self.truth.cocked is not False:
            return None
        return (self.announced[0]["time_s"] or 0) - self.truth.rest_s

    def __str__(self) -> str:
        truth = f"at {self.truth.rest_s:.2f} s, {self.truth.story} {self.truth.dice}" if self.truth else ""
        said = [
            f"{each['time_s']:.2f} s {[_die_words(die) for die in each['dice']]}" for each in self.announced
        ]
        return f"{self.result}: {truth} Announced: {'; '.join(said)}"


def _die_words(die: DieRecord) -> str:
    return f"{die['colour']} {die['shape']} {die['value']} {die['doubt'] or ''}".strip()


def tracker_for(go_first: bool) -> Tracker:
    return Tracker(load_set("go-first" if go_first else None).reader(), View())


def watch(
    frames: Callable[[Wanted], Iterable[Frame]], go_first: bool, truths: Sequence[TrueRoll] = ()
) -> list[RollRecord]:
    tracker = tracker_for(go_first)
    return announce(filter(None, map(tracker.feed, frames(tracker.wants))), go_first, truths)


def announce(throws: Iterable[Throw], go_first: bool, truths: Sequence[TrueRoll] = ()) -> list[RollRecord]:
    """Everything that a table with no declarations announces.

    Nobody answers a question, but a roll that is still open when the next of `truths` starts is undone.
    Otherwise the new dice would rightly be taken for a rethrow.
    """
    table = Table(declare({}, default_rules="go-first" if go_first else "total"))
    announced: list[RollRecord] = []
    begun = 0
    for throw in throws:
        if (started := sum(it.start_s <= throw.time_s for it in truths)) > begun:
            begun = started
            for play in table.state.open:
                table.set_undone(play.roll.id, True)
        announced += table.take(throw)
    table.log.close()
    return announced


def mark_rolls(truths: Sequence[TrueRoll], announced: Sequence[RollRecord]) -> list[Mark]:
    """One mark for each true roll, and one for each announced roll too many."""
    rolls: dict[str, list[RollRecord]] = {}
    for record in announced:
        rolls.setdefault(record["id"], []).append(record)
    starts = [truth.start_s for truth in truths]
    during: dict[int, list[list[RollRecord]]] = {}
    for records in rolls.values():
        index = int(np.searchsorted(starts, records[0]["time_s"] or 0, side="right")) - 1
        during.setdefault(index, []).append(records)
    marks = [Mark(_extra(records, False), None, records) for records in during.get(-1, [])]
    for index, truth in enumerate(truths):
        first, *others = during.get(index) or [[]]
        marks.append(_mark(truth, first))
        for records in others:
            repeats = not Counter(_dice(records[0], truth)) - Counter(truth.dice)
            marks.append(Mark(_extra(records, repeats), truth, records))
    return marks


def _extra(records: Sequence[RollRecord], repeats: bool) -> Result:
    if all(record["state"] == "unsure" for record in records):
        return Result.NEEDLESS
    return Result.DOUBLED if repeats else Result.INVENTED


def _mark(truth: TrueRoll, records: Sequence[RollRecord]) -> Mark:
    """A wrong verdict counts even if it is put right a moment later, and so does a question."""
    verdicts = [record for record in records if record["state"] == "decided"]
    final = [record for record in verdicts if _agrees(record, truth, truth.dice)]
    if any(record not in final and not _agrees(record, truth, truth.earlier) for record in verdicts):
        return Mark(Result.WRONG, truth, records)
    if any(record["state"] == "unsure" for record in records) or (records and not verdicts):
        return Mark(Result.ASKED if truth.cocked is False else Result.RIGHT, truth, records)
    return Mark(Result.RIGHT, truth, final) if final else Mark(Result.MISSED, truth, records)


def _agrees(record: RollRecord, truth: TrueRoll, dice: Sequence[Die]) -> bool:
    """An unsure die does not hold a verdict that it cannot change, so its best guess may be off."""
    read = _dice(record, truth)
    sure = [die for die, whole in zip(read, record["dice"], strict=True) if whole["sure"]]
    real = sum(die["doubt"] not in ("maybe-no-die", "maybe-moved") for die in record["dice"])
    if truth.cocked and len(sure) == len(dice):
        return False
    return real <= len(dice) <= len(read) and not Counter(sure) - Counter(dice)


def _dice(record: RollRecord, truth: TrueRoll) -> list[Die]:
    by_colour = truth.dice[0][2] is not None
    return [(die["shape"], die["value"], die["colour"] if by_colour else None) for die in record["dice"]]
