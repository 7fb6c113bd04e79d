"""A player's own phone. Its token can declare and name that player's rolls and end their turn."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Body
from typing_extensions import TypedDict

from dicecam.errors import DicecamError
from dicecam.session import Session
from dicecam.session.naming import Name, name_roll, rolls_of, suggestions
from dicecam.store.tokens import PLAYER
from dicecam.table import events
from dicecam.text import name_key, quoted
from dicecam.web import messages
from dicecam.web.access import TheGrant, allow
from dicecam.web.routes.context import TheSession

open_router = APIRouter(prefix="/api/player", dependencies=[allow(PLAYER)])

_MOST_NAMES = 4

_Words = Annotated[str, Body(embed=True, max_length=500)]


class PlayerView(TypedDict):
    name: str
    rolls: list[str]
    has_turn: bool
    unnamed_roll: str | None
    """The latest roll, if it has no name yet and may be this player's."""
    likely_names: list[str]


@open_router.get("")
def player(session: TheSession, grant: TheGrant) -> PlayerView:
    roll_id, names = _unnamed_roll(session, grant.name)
    return {
        "name": grant.name,
        "rolls": [each["label"] for each in rolls_of(session, grant.name)],
        "has_turn": _has_turn(session, grant.name),
        "unnamed_roll": roll_id,
        "likely_names": [each["label"] for each in names],
    }


@open_router.post("/declare")
def declare_own_roll(session: TheSession, grant: TheGrant, label: _Words) -> PlayerView:
    declaration = session.declaration(_choose(label, rolls_of(session, grant.name))["fields"])
    # The odds of a large pool take a moment, which must not be spent with the table locked.
    messages.describe(declaration)
    session.table.declare(declaration)
    return player(session, grant)


@open_router.post("/name")
def name_own_roll(session: TheSession, grant: TheGrant, roll: _Words, label: _Words) -> PlayerView:
    roll_id, names = _unnamed_roll(session, grant.name)
    if roll != roll_id:
        raise DicecamError("That roll can no longer be named from your phone: use the console")
    name_roll(session, roll, _choose(label, names)["fields"])
    return player(session, grant)


@open_router.post("/end-turn")
def end_own_turn(session: TheSession, grant: TheGrant) -> PlayerView:
    with session.table.lock:
        if not _has_turn(session, grant.name):
            raise DicecamError("It is not your turn")
        session.table.apply(events.PassTurn(1))
    return player(session, grant)


def _has_turn(session: Session, name: str) -> bool:
    order = session.table.state.turn_order
    return order is not None and name_key(order.places[order.turn].name) == name_key(name)


def _unnamed_roll(session: Session, name: str) -> tuple[str | None, list[Name]]:
    """Its id and its likely names. A held roll is passed over, so that the answer tells nothing of it."""
    public = (each for each in session.log.newest_first() if not (each["undone"] or each["held"]))
    latest = next(public, None)
    if latest is None or latest["declared"] or name_key(latest["who"] or name) != name_key(name):
        return None, []
    likely = suggestions(session, latest["id"], who=name)[:_MOST_NAMES]
    return latest["id"], [{**each, "label": each["label"].removeprefix(f"{name}: ")} for each in likely]


def _choose(label: str, choices: Iterable[Name]) -> Name:
    for choice in choices:
        if choice["label"] == label:
            return choice
    raise DicecamError(f"{quoted(label)} is not one of your rolls")
