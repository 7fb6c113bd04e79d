"""Who is at the table, whose dice are whose, and each player's rolls."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from dicecam.session.naming import Name, everybody, rolls_of
from dicecam.web.addresses import query_for
from dicecam.web.messages import PlayerRecord, player_json
from dicecam.web.routes.context import TheSession

router = APIRouter()


class Button(Name):
    path: str
    """Declares the roll, once a token is added."""


class PlayerWithRolls(PlayerRecord):
    rolls: list[Button]


@router.get("/players")
def players(session: TheSession) -> list[PlayerWithRolls]:
    return [
        {**player_json(player), "rolls": [_button(roll) for roll in rolls_of(session, player.name)]}
        for player in everybody(session)
    ]


@router.put("/players")
def seat_players(
    session: TheSession, seated: Annotated[list[dict[str, Any]], Body()]
) -> list[PlayerWithRolls]:
    # What GET gave may be sent back with a change.
    session.configure({"players": [{key: each[key] for key in each if key != "rolls"} for each in seated]})
    return players(session)


def _button(roll: Name) -> Button:
    return {**roll, "path": f"/api/do/declare?{query_for(roll['fields'])}"}
