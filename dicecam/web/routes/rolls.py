"""Typing, naming, correcting and exporting rolls."""

import io
import json
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from dicecam.errors import DicecamError
from dicecam.session.naming import Name, name_roll, suggestions
from dicecam.store.export import write_csv
from dicecam.table import corrections, events
from dicecam.table.record import RollRecord
from dicecam.web.routes.context import TheSession

router = APIRouter()

TypedDice = Annotated[dict[str, str], Body(max_length=8)]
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


@router.post("/rolls")
def enter(session: TheSession, typed: TypedDice) -> RollRecord:
    return session.table.type(typed)


@router.patch("/rolls/{roll_id}")
def change_roll(session: TheSession, roll_id: str, change: RollChange) -> RollRecord:
    if change.declaration is None and change.undone is None:
        raise DicecamError("Say what the roll was for, or whether it is undone")
    if change.declaration is not None:
        name_roll(session, roll_id, change.declaration)
    if change.undone is not None:
        session.table.set_undone(roll_id, change.undone)
    return session.log.get(roll_id)


@router.get("/rolls/{roll_id}/suggestions")
def likely_names(session: TheSession, roll_id: str) -> list[Name]:
    return suggestions(session, roll_id)


@router.post("/rolls/{roll_id}/split")
def split(session: TheSession, roll_id: str, dice: Annotated[list[int], Body(embed=True)]) -> RollRecord:
    """Answers with the new roll."""
    with session.table.lock:
        return session.table.apply(events.Split(session.table.roll(roll_id), tuple(dice)))[-1]


@router.post("/rolls/{roll_id}/join")
def join(session: TheSession, roll_id: str) -> RollRecord:
    """Answers with the roll before, which now has the dice of both."""
    before = session.table.latest(before=roll_id)
    if before is None:
        raise DicecamError("There is no earlier roll to join")
    return session.table.apply_to(before.id, lambda into: events.Join(session.table.roll(roll_id), into))


@router.post("/rolls/{roll_id}/dice")
def add_dice(session: TheSession, roll_id: str, typed: TypedDice) -> RollRecord:
    return session.correct(roll_id, lambda roll: corrections.add_dice(roll, roll.typed_dice(typed)))


@router.patch("/rolls/{roll_id}/dice/{die_id}")
def correct_die(session: TheSession, roll_id: str, die_id: int, to: Correction) -> RollRecord:
    if not to.model_dump(exclude_none=True):
        raise DicecamError("Say what the die shows, or its shape, colour or side")
    face = to.value if to.symbols is None else tuple(sorted(to.symbols))
    return session.correct(
        roll_id, lambda roll: corrections.correct_die(roll, die_id, face, to.shape, to.colour, to.side)
    )


@router.delete("/rolls/{roll_id}/dice/{die_id}")
def remove_die(session: TheSession, roll_id: str, die_id: int) -> RollRecord:
    return session.correct(roll_id, lambda roll: corrections.remove_die(roll, die_id))


@router.post("/rolls/{roll_id}/dice/{die_id}/rethrow")
def ask_for_rethrow(session: TheSession, roll_id: str, die_id: int) -> RollRecord:
    return session.table.edit(roll_id, lambda roll: corrections.ask_for_rethrow(roll, die_id))


@router.delete("/rolls/{roll_id}/dice/{die_id}/rethrow")
def cancel_rethrow(session: TheSession, roll_id: str, die_id: int) -> RollRecord:
    return session.table.edit(roll_id, lambda roll: corrections.ask_for_rethrow(roll, die_id, wanted=False))


@router.get("/log.csv")
def export_csv(session: TheSession) -> Response:
    text = io.StringIO()
    write_csv(session.log.records(), text)
    return Response(text.getvalue().encode("utf-8-sig"), media_type="text/csv")


@router.get("/log.jsonl")
def export_json(session: TheSession) -> Response:
    lines = "".join(f"{json.dumps(record)}\n" for record in session.log.records())
    return Response(lines, media_type="application/jsonl")
