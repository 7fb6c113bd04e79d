"""The fairness report on the roll log. Counting from the log means that corrections and undo count too."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from dicecam.fairness import RollList, assess, faces_of, rolls_in_log
from dicecam.fairness.roll_log import NotThrownError
from dicecam.table.roll import Record
from dicecam.text import name_key
from dicecam.web.messages import Json
from dicecam.web.routes.context import TheSession

router = APIRouter()


@router.get("/fairness")
def fairness(
    session: TheSession,
    die: str,
    rolls: Annotated[int, Query(le=1_000_000)],
    colour: str | None = None,
    since: Literal["now"] | datetime | None = None,
) -> Json:
    """`rolls` is required, because a verdict that is asked for after each throw must wait for a count."""
    faces = faces_of(die)
    start = datetime.now().astimezone().replace(microsecond=0) if since == "now" else since
    records = [_only(record, colour) for record in session.table.log.records()]
    found = RollList((), 0, ())
    with suppress(NotThrownError):
        found = rolls_in_log(records, faces, since=start)
    report = assess(found.values, faces, unread=found.unread, planned=rolls)
    return {**report.to_json(), "since": start and start.isoformat(), "warnings": found.warnings}


def _only(record: Record, colour: str | None) -> Record:
    """The roll with only its dice of this colour, or with all its dice as if of one colour."""
    dice = [die for die in record["dice"] if not colour or name_key(die["colour"] or "") == name_key(colour)]
    return {**record, "dice": [{**die, "colour": colour or "such"} for die in dice]}
