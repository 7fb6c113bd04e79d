"""What the pages are told. Only the control token gets what is held back or private."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, Literal, cast

from typing_extensions import TypedDict

from dicecam.announce.declared import pool_and_odds
from dicecam.rules import Declaration, Entry
from dicecam.session import Session
from dicecam.session.table import Update
from dicecam.session.tray import CameraRecord
from dicecam.session.trays import TrayRecord
from dicecam.store.tokens import CONTROL
from dicecam.table.players import Player
from dicecam.table.record import PoolRecord, ReadingRecord, RollRecord
from dicecam.table.recording import public_view, reading_json
from dicecam.table.state import Notice, Phase, Play, TableState
from dicecam.table.turns import TurnOrder

API_VERSION = 1
_SNAPSHOT_ROLLS = 30

Json = dict[str, Any]


class DeclarationRecord(TypedDict):
    """A declaration, with the dice to roll and their odds."""

    declaration: Json
    title: str
    pool: list[PoolRecord]
    pool_words: str
    odds: dict[str, str]
    results: dict[str, str]
    result_outcomes: dict[str, str | None]
    assumption: str | None
    warnings: list[str]
    entry: Entry


class SeatRecord(TypedDict):
    name: str
    colour: str | None
    value: int | None


class TurnOrderRecord(TypedDict):
    roll: str
    places: list[SeatRecord]
    turn: int
    round: int


class PlayerRecord(TypedDict):
    id: str
    name: str
    character: str | None
    colours: list[str]
    dice: list[str]
    gm: bool


class LyingRecord(ReadingRecord):
    id: int | None
    roll: str | None
    aside: str | None


class OpenRecord(TypedDict):
    """A declaration that has had no verdict, or a roll that waits for dice or an answer."""

    id: str
    who: str | None
    declaration_id: str | None
    declared: DeclarationRecord | None
    roll: str | None


class ConsoleOpenRecord(OpenRecord):
    waits_for: str
    held: bool


class PublicTable(TypedDict):
    revision: int
    paused: bool
    holding: bool
    declared: DeclarationRecord | None
    declaration_id: str | None
    in_play: str | None
    open: Sequence[OpenRecord]
    turn_order: TurnOrderRecord | None
    players: list[PlayerRecord]


class ConsoleTable(PublicTable):
    phase: Phase
    standing: DeclarationRecord
    order_kind: str
    repeatable: str | None
    latest: str | None
    rolls_in_play: list[str]
    secrets: int
    lying: list[LyingRecord]
    notes: list[str]
    diverted_to: str | None
    camera: CameraRecord
    trays: list[TrayRecord]
    problems: list[str]
    status: Json
    settings: Json
    game: dict[str, str] | None


class Snapshot(TypedDict):
    type: Literal["snapshot"]
    version: int
    table: ConsoleTable | PublicTable
    rolls: list[RollRecord]


@lru_cache(maxsize=128)
def describe(declaration: Declaration) -> DeclarationRecord:
    """Cached, because every change at the table sends it again."""
    described = pool_and_odds(declaration, declaration.odds() if declaration.has_odds else {})
    return cast(DeclarationRecord, {**described, "entry": declaration.entry})


def table_for(role: str, session: Session, state: TableState) -> ConsoleTable | PublicTable:
    return console_table(session, state) if role == CONTROL else public_table(session, state)


def public_table(session: Session, state: TableState) -> PublicTable:
    public = _table(session, state, state.public.open)
    if state.holding:
        return {**public, "revision": 0, "declared": None, "declaration_id": None, "in_play": None}
    return public


def roll_events(update: Update, role: str) -> Iterator[Json]:
    if role == CONTROL:
        yield from ({"type": "roll", "roll": record} for record in update.rolls)
        yield from ({"type": "erased", "id": roll_id} for roll_id in update.erased)
    else:
        for change in update.changes:
            yield (
                {"type": "roll", "roll": change.record}
                if change.record
                else {"type": "erased", "id": change.roll_id}
            )


def console_table(session: Session, state: TableState | None = None) -> ConsoleTable:
    table, game = session.table, session.game
    state = state or table.state
    return {
        **_table(session, state, [Notice.of(play) for play in state.open]),
        "revision": state.revision,
        "in_play": state.in_play.id if state.in_play else None,
        "open": [_console_open_json(play) for play in state.open],
        "latest": state.latest,
        "rolls_in_play": [play.roll.id for play in state.plays if play.roll.dice and not play.roll.undone],
        "secrets": len(state.secrets),
        "phase": state.phase,
        "standing": describe(state.standing),
        "order_kind": state.standing.order_kind,
        "repeatable": state.last_declared[-1].declaration.title if state.last_declared else None,
        "lying": [
            {**reading_json(it.reading), "id": it.id, "roll": it.roll, "aside": it.aside}
            for it in table.lying_in()
        ],
        "notes": list(table.notes),
        "diverted_to": table.diverted_to,
        "camera": session.feed.to_json(),
        "trays": session.trays.to_json(),
        "problems": session.problems,
        "status": session.status,
        "settings": settings_state(session),
        "game": {"title": game.title, "rules": game.rules} if game else None,
    }


def player_json(player: Player) -> PlayerRecord:
    return cast(PlayerRecord, player.model_dump(mode="json"))


def settings_state(session: Session) -> Json:
    """The webhook is a secret, and so may part of a stream's address be."""
    settings = session.settings
    shown = settings.model_dump(mode="json", exclude={"source", "trays", "cameras", "discord_webhook"})
    return {**shown, "has_discord_webhook": session.outputs.settings.discord.address is not None}


def recent_rolls(session: Session, role: str, count: int, before: str | None = None) -> list[RollRecord]:
    records = session.log.newest_first(before)
    return list(islice(records if role == CONTROL else filter(None, map(public_view, records)), count))


def snapshot(session: Session, role: str) -> Snapshot:
    with session.table.lock:
        # The rolls come first, because reading them may find a problem for the table to show.
        rolls = recent_rolls(session, role, _SNAPSHOT_ROLLS)
        table = table_for(role, session, session.table.state)
        return {"type": "snapshot", "version": API_VERSION, "table": table, "rolls": rolls}


def _table(session: Session, state: TableState, notices: Sequence[Notice]) -> PublicTable:
    declared = max(
        (it for it in reversed(notices) if it.declaration_id), key=lambda it: it.touched, default=None
    )
    return {
        "revision": state.public.revision,
        "paused": state.paused,
        "holding": state.holding,
        "declared": describe(declared.declaration) if declared else None,
        "declaration_id": declared.declaration_id if declared else None,
        "in_play": state.public.in_play,
        "open": [open_json(notice) for notice in notices],
        "turn_order": _turn_order_json(state.turn_order) if state.turn_order else None,
        "players": [player_json(player) for player in session.settings.players],
    }


def open_json(notice: Notice) -> OpenRecord:
    return {
        "id": notice.id,
        "who": notice.who,
        "declaration_id": notice.declaration_id,
        "declared": describe(notice.declaration) if notice.declaration_id else None,
        "roll": notice.id if notice.has_dice else None,
    }


def _console_open_json(play: Play) -> ConsoleOpenRecord:
    return {**open_json(Notice.of(play)), "waits_for": play.waits_for, "held": play.roll.held}


def _turn_order_json(order: TurnOrder) -> TurnOrderRecord:
    places = [SeatRecord(name=seat.name, colour=seat.colour, value=seat.value) for seat in order.places]
    return {"roll": order.roll, "places": places, "turn": order.turn, "round": order.round}
