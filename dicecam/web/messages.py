"""What the pages are told. Those with the view token get nothing that is held back or private."""

from functools import lru_cache
from typing import Any

from dicecam.announce.declared import pool_and_odds
from dicecam.rules import Declaration
from dicecam.session import Session
from dicecam.web.access import CONTROL

API_VERSION = 1
_SNAPSHOT_ROLLS = 30

Json = dict[str, Any]


@lru_cache(maxsize=16)
def describe(declaration: Declaration) -> Json:
    """The dice to roll and their odds. Cached, because every change at the table sends it again."""
    return pool_and_odds(declaration, declaration.odds() if declaration.has_odds else {})


def table_state(session: Session, role: str) -> Json:
    table = session.table
    public = {
        "paused": table.paused,
        "holding": table.holding,
        "declared": table.declared and describe(table.declared),
        "in_play": table.in_play and table.in_play.id,
    }
    if role != CONTROL:
        return {**public, "declared": None, "in_play": None} if table.holding else public
    return {
        **public,
        "standing": describe(table.standing),
        "repeatable": table.last_declared and table.last_declared.title,
        "lying": [{**reading.to_json(), "id": die_id} for reading, die_id in table.lying],
        "diverted": table.diverted_to is not None,
        "camera": session.feed.to_json(),
        "problems": session.problems,
        "settings": settings_state(session),
        "game": session.game and {"title": session.game.title, "rules": session.game.rules},
    }


def settings_state(session: Session) -> Json:
    """The webhook is a secret, and so may part of a stream's address be."""
    settings = session.settings
    shown = settings.model_dump(exclude={"source", "discord_webhook"})
    return {**shown, "has_discord_webhook": settings.discord_webhook is not None}


def recent_rolls(session: Session, role: str, count: int) -> list[Json]:
    return [record for record in session.table.log.recent(count) if may_see(record, role)]


def may_see(record: Json, role: str) -> bool:
    return role == CONTROL or not record["held"]


def snapshot(session: Session, role: str) -> Json:
    with session.table.lock:
        rolls = recent_rolls(session, role, _SNAPSHOT_ROLLS)
        return {
            "type": "snapshot",
            "version": API_VERSION,
            "table": table_state(session, role),
            "rolls": rolls,
        }
