"""Typing, correcting and exporting rolls."""

import io
import json
from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from dicecam.dice import Reading
from dicecam.errors import DicecamError
from dicecam.rules import parse_dice
from dicecam.store.export import write_csv
from dicecam.table import corrections
from dicecam.table.roll import Record
from dicecam.web.routes.context import TheSession

router = APIRouter()

TypedDice = Annotated[dict[str, str], Body(max_length=8)]
"""By side: {"black": "41, 8", "red": "36"}, {"player": "d6=3 d8=4"}, or {"dice": "d20=17"} for a total."""


class Correction(BaseModel, extra="forbid"):
    value: int = Field(ge=-9999, le=9999, strict=True)
    shape: str | None = None
    colour: str | None = None
    side: str | None = None


@router.post("/rolls")
def enter(session: TheSession, typed: TypedDice) -> Record:
    return session.table.enter(_readings(typed))


@router.patch("/rolls/{roll_id}")
def set_undone(session: TheSession, roll_id: str, undone: Annotated[bool, Body(embed=True)]) -> Record:
    return session.table.set_undone(roll_id, undone)


@router.post("/rolls/{roll_id}/dice")
def add_dice(session: TheSession, roll_id: str, typed: TypedDice) -> Record:
    return session.table.edit(roll_id, lambda roll: corrections.add_dice(roll, _readings(typed)))


@router.patch("/rolls/{roll_id}/dice/{die_id}")
def correct_die(session: TheSession, roll_id: str, die_id: int, to: Correction) -> Record:
    return session.table.edit(roll_id, lambda roll: corrections.correct_die(roll, die_id, **to.model_dump()))


@router.delete("/rolls/{roll_id}/dice/{die_id}")
def remove_die(session: TheSession, roll_id: str, die_id: int) -> Record:
    return session.table.edit(roll_id, lambda roll: corrections.remove_die(roll, die_id))


@router.post("/rolls/{roll_id}/dice/{die_id}/rethrow")
def ask_for_rethrow(session: TheSession, roll_id: str, die_id: int) -> Record:
    return session.table.edit(roll_id, lambda roll: corrections.ask_for_rethrow(roll, die_id))


@router.get("/log.csv")
def export_csv(session: TheSession) -> Response:
    text = io.StringIO()
    write_csv(session.table.log.records(), text)
    return Response(text.getvalue().encode("utf-8-sig"), media_type="text/csv")


@router.get("/log.jsonl")
def export_json(session: TheSession) -> Response:
    lines = "".join(f"{json.dumps(record)}\n" for record in session.table.log.records())
    return Response(lines, media_type="application/jsonl")


def _readings(typed: Mapping[str, str]) -> list[Reading]:
    readings = [
        die for side, text in typed.items() for die in parse_dice(text, None if side == "dice" else side)
    ]
    if not readings:
        raise DicecamError("Type at least one die")
    return readings
