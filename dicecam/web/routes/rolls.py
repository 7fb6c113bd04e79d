"""Typing, naming, correcting and exporting rolls."""

from itertools import chain
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from dicecam.errors import DicecamError
from dicecam.misreads.clips import erase_clips
from dicecam.session.naming import Name, name_roll, suggestions
from dicecam.store.export import csv_lines, json_lines
from dicecam.table import corrections
from dicecam.table.record import RollRecord
from dicecam.table.roll import Roll
from dicecam.text import one_line
from dicecam.web.routes.context import TheSession

router = APIRouter()

_LONGEST_NAME = 100

TypedDice = Annotated[dict[str, str], Body(max_length=20)]
"""By side: {"black": "41, 8", "red": "36"}, {"player": "d6=3 d8=4"}, or {"dice": "d20=17"} for a total."""


class RollChange(BaseModel):
    undone: bool | None = None
    declaration: dict[str, Any] | None = None


class Correction(BaseModel, extra="forbid"):
    value: int | None = Field(None, ge=-9999, le=9999, strict=True)
    symbols: list[str] | None = Field(None, max_length=20)
    shape: str | None = None
    colour: str | None = None
    side: str | None = None

    def applied(self, roll: Roll, die_id: int) -> Roll:
        if not self.model_dump(exclude_none=True):
            raise DicecamError("Say what the die shows, or its shape, colour or side")
        face = self.value if self.symbols is None else tuple(sorted(self.symbols))
        return corrections.correct_die(roll, die_id, face, self.shape, self.colour, self.side)


class FollowUpChoice(BaseModel, extra="forbid"):
    name: str = Field(max_length=200)
    dice: list[int] | None = Field(None, max_length=200)


@router.post("/rolls")
def enter(session: TheSession, typed: TypedDice, into: str | None = None) -> RollRecord:
    """Types dice, which are dealt as thrown ones are. `who` in the body says whose they are."""
    sides = dict(typed)
    who = one_line(sides.pop("who", "")) or None
    if who and len(who) > _LONGEST_NAME:
        raise DicecamError(f"A name has at most {_LONGEST_NAME} letters")
    return session.table.type(sides, who, into)


@router.patch("/rolls/{roll_id}")
def change_roll(session: TheSession, roll_id: str, change: RollChange) -> RollRecord:
    """Undoes or restores a roll with `undone`, or judges it again under a `declaration`."""
    if change.declaration is None and change.undone is None:
        raise DicecamError("Say what the roll was for, or whether it is undone")
    if change.declaration is not None:
        name_roll(session, roll_id, change.declaration)
    if change.undone is not None:
        session.table.set_undone(roll_id, change.undone)
    return session.log.get(roll_id)


@router.delete("/rolls/{roll_id}")
def erase(session: TheSession, roll_id: str) -> dict[str, list[str]]:
    """Erases a roll for good, with its pictures and its clip."""
    erased = session.table.erase(roll_id)
    erase_clips(session.folder, erased)
    session.trays.learning.catch_up()
    return {"erased": list(erased)}


@router.delete("/pictures")
def erase_pictures(session: TheSession) -> dict[str, list[str]]:
    """Erases every roll's pictures and clips, with the pictures of learned dice, and keeps the rolls."""
    session.log.erase_pictures()
    erase_clips(session.folder)
    session.trays.learning.forget()
    return {"erased": []}


@router.get("/rolls/{roll_id}/suggestions")
def likely_names(session: TheSession, roll_id: str) -> list[Name]:
    """Lists what the roll may have been for, each with a `label` and the `fields` that declare it."""
    return suggestions(session, session.table.roll(roll_id))


@router.post("/rolls/{roll_id}/split")
def split(session: TheSession, roll_id: str, dice: Annotated[list[int], Body(embed=True)]) -> RollRecord:
    """Takes these `dice` out of the roll, and answers with the roll that they go to."""
    return session.table.split(roll_id, dice)


@router.post("/rolls/{roll_id}/join")
def join(session: TheSession, roll_id: str, into: str | None = None) -> RollRecord:
    """Adds the roll's dice to the roll before, or to `into`. A complete roll takes them as bonus dice."""
    return session.table.join(roll_id, into)


@router.post("/rolls/{roll_id}/follow-up")
def follow_up(session: TheSession, roll_id: str, choice: FollowUpChoice) -> RollRecord:
    """Asks for one of the roll's `follow_ups` by its `name`. The next such dice replace those in `dice`."""
    return session.table.edit(
        roll_id, lambda roll: corrections.ask_for_follow_up(roll, choice.name, choice.dice)
    )


@router.post("/rolls/{roll_id}/dice")
def add_dice(session: TheSession, roll_id: str, typed: TypedDice) -> RollRecord:
    """Adds dice that the camera missed."""
    return session.table.edit(roll_id, lambda roll: corrections.add_dice(roll, roll.typed_dice(typed)))


@router.patch("/rolls/{roll_id}/dice/{die_id}")
def correct_die(session: TheSession, roll_id: str, die_id: int, to: Correction) -> RollRecord:
    """Corrects or confirms a die's `value`, `symbols`, `shape`, `colour` or `side`."""
    before = session.table.roll(roll_id)
    record = session.table.edit(roll_id, lambda roll: to.applied(roll, die_id))
    session.playing.hear_answers(before, session.table.roll(roll_id))
    return record


@router.delete("/rolls/{roll_id}/dice/{die_id}")
def remove_die(session: TheSession, roll_id: str, die_id: int) -> RollRecord:
    """Leaves the die out. If it is unsure and the roll's only one, the roll is undone."""
    return session.table.leave_out(roll_id, die_id)


@router.post("/rolls/{roll_id}/dice/{die_id}/rethrow")
def ask_for_rethrow(session: TheSession, roll_id: str, die_id: int) -> RollRecord:
    """Lets the next such die replace this one, which stays in `earlier_dice`."""
    return session.table.edit(roll_id, lambda roll: corrections.ask_for_rethrow(roll, die_id))


@router.delete("/rolls/{roll_id}/dice/{die_id}/rethrow")
def cancel_rethrow(session: TheSession, roll_id: str, die_id: int) -> RollRecord:
    """Withdraws the request for a rethrow."""
    return session.table.edit(roll_id, lambda roll: corrections.ask_for_rethrow(roll, die_id, wanted=False))


@router.get("/log.csv")
def export_csv(session: TheSession) -> Response:
    """Exports the public rolls as a spreadsheet."""
    # Without the mark, Excel takes UTF-8 for the system's own code page.
    return StreamingResponse(chain("\ufeff", csv_lines(session.log.records())), media_type="text/csv")


@router.get("/log.jsonl")
def export_json(session: TheSession) -> Response:
    """Exports the public rolls' records, one a line."""
    return StreamingResponse(json_lines(session.log.records()), media_type="application/jsonl")
