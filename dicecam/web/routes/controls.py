"""Running the table. Each control is also a GET, since that is all that a Stream Deck can send."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request

from dicecam.errors import DicecamError
from dicecam.rules import Form
from dicecam.session import Session
from dicecam.session.naming import name_roll
from dicecam.session.table import Table
from dicecam.table import events
from dicecam.text import choose_name
from dicecam.web import messages
from dicecam.web.addresses import fields_in
from dicecam.web.routes.context import TheSession

router = APIRouter()

_ACTIONS: dict[str, Callable[[Table], object]] = {
    "pause": lambda table: table.pause(True),
    "resume": lambda table: table.pause(False),
    "undo": Table.undo,
    "hold": Table.hold,
    "reveal": Table.reveal,
    "repeat": Table.repeat,
    "cancel": Table.cancel,
    "next": lambda table: table.apply(events.PassTurn(1)),
    "previous": lambda table: table.apply(events.PassTurn(-1)),
    "clear-order": lambda table: table.apply(events.ClearOrder()),
}

Fields = Annotated[dict[str, Any], Body()]


async def _fields_in_address(request: Request) -> dict[str, Any]:
    return fields_in(request.url.query)


FieldsInAddress = Annotated[dict[str, Any], Depends(_fields_in_address)]


@router.post("/odds")
def odds(session: TheSession, fields: Fields) -> messages.Description:
    return messages.describe(session.declaration(fields))


@router.post("/form")
def form(session: TheSession, values: Fields) -> Form:
    return session.form(values)


@router.post("/do/declare")
def declare(session: TheSession, fields: Fields) -> messages.ConsoleTable:
    return _apply(session, events.Declare, fields)


@router.get("/do/declare")
def declare_by_address(session: TheSession, fields: FieldsInAddress) -> messages.ConsoleTable:
    return declare(session, fields)


@router.post("/do/change")
def change(session: TheSession, fields: Fields) -> messages.ConsoleTable:
    return _apply(session, events.Change, fields)


@router.get("/do/change")
def change_by_address(session: TheSession, fields: FieldsInAddress) -> messages.ConsoleTable:
    return change(session, fields)


@router.post("/do/name")
def name_latest(session: TheSession, fields: Fields) -> messages.ConsoleTable:
    latest = session.table.latest()
    if latest is None:
        raise DicecamError("There is no roll to name")
    name_roll(session, latest.id, fields)
    return messages.console_table(session)


@router.get("/do/name")
def name_latest_by_address(session: TheSession, fields: FieldsInAddress) -> messages.ConsoleTable:
    return name_latest(session, fields)


@router.get("/do/turn")
@router.post("/do/turn")
def give_turn(session: TheSession, place: int) -> messages.ConsoleTable:
    session.table.apply(events.GiveTurn(place))
    return messages.console_table(session)


@router.get("/do/{action}")
@router.post("/do/{action}")
def act(session: TheSession, action: str) -> messages.ConsoleTable:
    _ACTIONS[choose_name(action, _ACTIONS, "control")](session.table)
    return messages.console_table(session)


def _apply(
    session: Session, event: type[events.Declare | events.Change], fields: dict[str, Any]
) -> messages.ConsoleTable:
    declaration = session.declaration(fields)
    # The odds of a large pool take a moment, which must not be spent with the table locked.
    messages.describe(declaration)
    session.table.apply(event(declaration))
    return messages.console_table(session)
