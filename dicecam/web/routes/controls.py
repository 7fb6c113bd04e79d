"""Running the table. Each control is also a GET, since that is all that a Stream Deck can send."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request

from dicecam.table.table import Table
from dicecam.text import choose_name
from dicecam.web import messages
from dicecam.web.access import CONTROL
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
}

# In an address a plus stands for a space, so "2d6+3" arrives as "2d6 3". But "2 d6" is two dice.
_LOST_PLUS = re.compile(r"([a-z]\d+) (?=d?\d)|(\d) (?=\d)", re.IGNORECASE)

Fields = Annotated[dict[str, Any], Body()]


@router.post("/odds")
def odds(session: TheSession, fields: Fields) -> messages.Json:
    return messages.describe(session.declaration(fields))


@router.post("/do/declare")
def declare(session: TheSession, fields: Fields) -> messages.Json:
    declaration = session.declaration(fields)
    # The odds of a large pool take a moment, which must not be spent with the table locked.
    messages.describe(declaration)
    session.table.declare(declaration)
    return messages.table_state(session, CONTROL)


@router.get("/do/declare")
def declare_by_address(session: TheSession, request: Request) -> messages.Json:
    query = request.query_params
    fields = {name: ",".join(query.getlist(name)) for name in query if name != "token"}
    if "notation" in fields:
        fields["notation"] = _LOST_PLUS.sub(r"\1\2+", fields["notation"])
    switches = {name: text == "true" for name, text in fields.items() if text in ("true", "false")}
    return declare(session, {**fields, **switches})


@router.api_route("/do/{action}", methods=["GET", "POST"])
def act(session: TheSession, action: str) -> messages.Json:
    _ACTIONS[choose_name(action, _ACTIONS, "control")](session.table)
    return messages.table_state(session, CONTROL)
