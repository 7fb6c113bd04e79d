"""Choosing the camera, the set, the rules and the game."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool

from dicecam.capture.cameras import list_cameras
from dicecam.dice import COLOURS, FACES
from dicecam.errors import DicecamError
from dicecam.rules import RULES
from dicecam.rules.declaring import SYSTEMS
from dicecam.sets import DiceSet, set_names
from dicecam.store.settings import Settings
from dicecam.text import choose_name, decode, one_line
from dicecam.web import messages
from dicecam.web.routes.context import TheAccess, TheSession
from dicecam.web.routes.trays import checked_source

router = APIRouter()


@router.get("/choices")
def choices(session: TheSession, access: TheAccess) -> messages.Json:
    """What the console fills its menus from."""
    return {
        "cameras": [asdict(camera) for camera in list_cameras()],
        "sets": set_names(),
        "taught_dice": _ownable(session.dice_set),
        "rules": RULES,
        "systems": [
            {"name": it.name, "title": it.title, "about": it.about, "habits": it.habits}
            for it in SYSTEMS.values()
            if it.title
        ],
        "colours": COLOURS,
        "faces": FACES,
        "game": session.game and {**session.game.to_json(), "warnings": session.game.warnings},
        "view_token": access.tokens.view,
        "text_file": str(session.text_file.absolute()),
    }


@router.patch("/settings")
def change_settings(session: TheSession, typed: Annotated[dict[str, Any], Body()]) -> messages.Json:
    """Changes and saves some settings, all or none. Null restores a default. `source` cannot be a file."""
    changes = {choose_name(name, Settings.model_fields, "setting"): value for name, value in typed.items()}
    for name in changes.keys() & {"trays", "cameras", "certificate", "certificate_key"}:
        raise DicecamError(f"The setting {name} cannot be changed here")
    if "source" in changes:
        changes["source"] = checked_source(session, changes["source"])
    for name in session.settings.changed(changes).sets if "sets" in changes else ():
        choose_name(name, set_names(), "set")
    session.configure(changes)
    return messages.settings_state(session)


@router.put("/game")
async def load_game(session: TheSession, request: Request, name: str = "the game file") -> messages.Json:
    """Loads the game file that is the body, and switches to its rules."""
    name = one_line(name)[:200]
    text, doubt = decode(await request.body(), name)
    await run_in_threadpool(session.use_game, text, name, doubt)
    return session.game.to_json() if session.game else {}


@router.delete("/game")
def forget_game(session: TheSession) -> messages.Json:
    """Forgets the game."""
    session.use_game(None)
    return {}


def _ownable(dice_set: DiceSet) -> list[str]:
    """Each taught die and, where several sets are in play, each whole set."""
    dice = [kind.name for kind in dice_set.kinds]
    return [*dict.fromkeys(name.partition(": ")[0] for name in dice if ": " in name), *dice]
