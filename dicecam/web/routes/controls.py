"""Running the table. Each control is also a GET, since that is all that a Stream Deck can send."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request

from dicecam.errors import DicecamError
from dicecam.rules import Declaration, Form
from dicecam.session import Session
from dicecam.session.naming import declaration_for, name_roll
from dicecam.session.table import Table
from dicecam.table import events
from dicecam.table.players import anybody_called
from dicecam.text import choose_name
from dicecam.web import messages
from dicecam.web.addresses import fields_in
from dicecam.web.routes.context import TheSession
from dicecam.web.taps import revision_seen

router = APIRouter()

_ACTIONS: dict[str, Callable[[Table], object]] = {
    "pause": lambda table: table.pause(True),
    "resume": lambda table: table.pause(False),
    "hold": Table.hold,
    "reveal": Table.reveal,
    "next": lambda table: table.apply(events.PassTurn(1)),
    "previous": lambda table: table.apply(events.PassTurn(-1)),
    "clear-order": lambda table: table.apply(events.ClearOrder()),
}
_CONTROLS = (*_ACTIONS, "undo", "repeat", "cancel")

Fields = Annotated[dict[str, Any], Body()]


async def _fields_in_address(request: Request) -> dict[str, Any]:
    return fields_in(request.url.query)


FieldsInAddress = Annotated[dict[str, Any], Depends(_fields_in_address)]


@router.post("/odds")
def odds(session: TheSession, fields: Fields) -> messages.DeclarationRecord:
    """Gives a declaration's pool and exact odds, and changes nothing."""
    return messages.describe(declaration_for(session, fields))


@router.post("/form")
def form(session: TheSession, values: Fields) -> Form:
    """Gives the rules' form as data: its `controls`, their `values`, and the `fields` that they declare."""
    return session.form(values)


@router.post("/do/declare")
def declare(session: TheSession, fields: Fields) -> messages.ConsoleTable:
    """Declares one roll. It replaces only the declaration of the person whom `who` names."""
    session.table.declare(described(session, fields))
    return messages.console_table(session)


@router.get("/do/declare")
def declare_by_address(session: TheSession, fields: FieldsInAddress) -> messages.ConsoleTable:
    return declare(session, fields)


@router.post("/do/change")
def change(session: TheSession, fields: Fields) -> messages.ConsoleTable:
    """Replaces the fields of the latest declaration, or that of `declaration_id`, and keeps its dice."""
    given = dict(fields)
    declaration_id = given.pop("declaration_id", None)
    session.table.apply(events.Change(described(session, given), declaration_id and str(declaration_id)))
    return messages.console_table(session)


@router.get("/do/change")
def change_by_address(session: TheSession, fields: FieldsInAddress) -> messages.ConsoleTable:
    return change(session, fields)


@router.post("/do/name")
def name_latest(request: Request, session: TheSession, fields: Fields) -> messages.ConsoleTable:
    """Judges the latest roll again under these fields."""
    latest = session.table.latest(revision_seen(request))
    if latest is None:
        raise DicecamError("There is no roll to name")
    name_roll(session, latest.id, fields)
    return messages.console_table(session)


@router.get("/do/name")
def name_latest_by_address(
    request: Request, session: TheSession, fields: FieldsInAddress
) -> messages.ConsoleTable:
    return name_latest(request, session, fields)


@router.get("/do/turn")
@router.post("/do/turn")
def give_turn(session: TheSession, place: int) -> messages.ConsoleTable:
    """Gives the turn to a place in the order, counted from 0."""
    session.table.apply(events.GiveTurn(place))
    return messages.console_table(session)


@router.get("/do/{action}")
@router.post("/do/{action}")
def act(
    request: Request, session: TheSession, action: str, who: str | None = None, id: str | None = None
) -> messages.ConsoleTable:
    """Runs a control that takes no fields, such as `undo` or `hold`."""
    table = session.table
    seat = anybody_called(who, table.state.players).id if who else None
    match choose_name(action, _CONTROLS, "control"):
        case "undo":
            table.undo(revision_seen(request))
        case "repeat":
            table.apply(events.Repeat(seat))
        case "cancel":
            table.apply(events.Cancel(id, seat))
        case name:
            _ACTIONS[name](table)
    return messages.console_table(session)


def described(session: Session, fields: Mapping[str, Any]) -> Declaration:
    declaration = declaration_for(session, fields)
    # The odds of a large pool take a moment, which must not be spent with the table locked.
    messages.describe(declaration)
    return declaration
