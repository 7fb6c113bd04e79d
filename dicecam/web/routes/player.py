"""A player's own phone. It is told only what is public, and can act only for that player."""

import asyncio
from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, HTTPException, Path, Request, Response
from fastapi.concurrency import run_in_threadpool
from typing_extensions import TypedDict

from dicecam.dice import COLOURS, FACES, Doubt
from dicecam.errors import DicecamError
from dicecam.rules import Declaration, Entry
from dicecam.session import Session
from dicecam.session.naming import Name, character_of, name_roll, rolls_of, suggestions, variations
from dicecam.store.tokens import PLAYER
from dicecam.table import corrections, events
from dicecam.table.audience import EVERYBODY
from dicecam.table.players import GM_ID, Player, anybody_called, called, with_id
from dicecam.table.record import DieRecord, RollRecord
from dicecam.table.recording import roll_of, stored_declaration
from dicecam.table.state import ORDER_SEAT, Notice
from dicecam.table.turns import OrderPlace
from dicecam.text import choose_name, quoted
from dicecam.web import messages
from dicecam.web.access import TheGrant
from dicecam.web.routes.context import TheAccess, TheSession
from dicecam.web.routes.controls import described
from dicecam.web.routes.rolls import Correction, FollowUpChoice

router = APIRouter(prefix="/player")

_MOST_NAMES = 4
_ROLLS_SEARCHED = 30
_DENIABLE = (Doubt.MAYBE_NO_DIE, Doubt.MAYBE_MOVED, Doubt.HIDDEN)
_LOOKS_FOR_NEWS, _LOOK_EVERY_S = 50, 0.1

_Words = Annotated[str, Body(embed=True, max_length=500)]


class OwnRoll(TypedDict):
    roll: RollRecord
    entry: Entry
    targets: list[str]
    is_own: bool


class PlayerView(TypedDict):
    name: str
    rolls: list[str]
    has_turn: bool
    unnamed_roll: str | None
    """The latest roll, if it has no name yet and may be this player's."""
    likely_names: list[str]
    declared: messages.OpenRecord | None
    targets: list[str]
    """For the declaration."""
    shown: list[OwnRoll]
    """Their open rolls, their latest throw's and the table's latest, newest first."""
    has_camera: bool
    films: bool
    """Whether their phone is the camera of their own tray."""
    version: str
    choices: dict[str, Any]
    table: messages.PublicTable


def _player(session: TheSession, grant: TheGrant) -> Player:
    players = session.table.state.players
    return with_id(grant.player, players) or anybody_called(grant.name, players)


ThePlayer = Annotated[Player, Depends(_player)]


@router.get("")
async def news(request: Request, session: TheSession, access: TheAccess, after: str = "") -> PlayerView:
    """Gives all that a player's page shows. With its last `version` as `after`, it waits a while for news."""
    for _ in range(_LOOKS_FOR_NEWS):
        if _version(session) != after or session.closed:
            break
        await asyncio.sleep(_LOOK_EVERY_S)
    if (grant := access.grant(request)) is None:
        raise HTTPException(401, "this phone has been removed from the table")
    return await run_in_threadpool(view, session, _player(session, grant))


def view(session: Session, player: Player) -> PlayerView:
    with session.table.lock:
        version = _version(session)
        state, recent = session.table.state, _public_rolls(session)
    notice, unnamed = _own_notice(session, player), _unnamed_roll(recent, player)
    order, tray = state.turn_order, session.trays.filmed_by(player.id)
    return {
        "name": player.name,
        "rolls": [each["label"] for each in rolls_of(session, player)],
        "has_turn": order is not None and _is_theirs(order.places[order.turn], player),
        "unnamed_roll": unnamed["id"] if unnamed else None,
        "likely_names": [each["label"] for each in _names(session, unnamed, player)] if unnamed else [],
        "declared": messages.open_json(notice) if notice else None,
        "targets": _targets(session, notice.declaration) if notice and not notice.has_dice else [],
        "shown": [_shown(session, record, player) for record in _rolls_to_show(recent, player)],
        "has_camera": _has_camera(session, player),
        "films": bool(tray and tray.settings.is_browser and tray.settings.phone),
        "version": version,
        "choices": {"colours": list(COLOURS), "faces": FACES},
        "table": messages.public_table(session, state),
    }


@router.post("/declare")
def declare_own_roll(session: TheSession, player: ThePlayer, label: _Words) -> PlayerView:
    """Declares one of the player's `rolls` by its `label`."""
    declaration = described(session, _choose(label, rolls_of(session, player))["fields"])
    if declaration.is_order and _has_a_place(session, player):
        raise DicecamError("You have a place in the order. For a new one, the GM ends this one first")
    session.table.declare(declaration, EVERYBODY, asker=player.id)
    return view(session, player)


@router.post("/cancel")
def cancel_own_roll(session: TheSession, player: ThePlayer) -> PlayerView:
    """Drops the player's declaration."""
    session.table.apply(events.Cancel(seat=player.id, audience=EVERYBODY))
    return view(session, player)


@router.post("/target")
def choose_target(
    session: TheSession, player: ThePlayer, against: _Words, roll: Annotated[str | None, Body()] = None
) -> PlayerView:
    """Sets whom the player's declaration is `against`, or their `roll` that has no outcome yet."""
    if roll:
        record = _own_roll(session, player, roll)
        name_roll(session, roll, _aimed(session, stored_declaration(record["declaration"]), against, record))
    elif (notice := _own_notice(session, player)) and not notice.has_dice:
        session.table.declare(
            described(session, _aimed(session, notice.declaration, against)), EVERYBODY, asker=player.id
        )
    else:
        raise DicecamError("Tap a roll first")
    return view(session, player)


@router.post("/name")
def name_own_roll(session: TheSession, player: ThePlayer, roll: _Words, label: _Words) -> PlayerView:
    """Gives one of the `likely_names` to the `roll`."""
    unnamed = _unnamed_roll(_public_rolls(session), player)
    if not unnamed or roll != unnamed["id"]:
        raise DicecamError("That roll can no longer be named from your phone: use the console")
    _check_not_held(session, roll)
    name_roll(session, roll, _choose(label, _names(session, unnamed, player))["fields"])
    return view(session, player)


@router.post("/end-turn")
def end_own_turn(session: TheSession, player: ThePlayer) -> PlayerView:
    """Ends the player's turn."""
    with session.table.lock:
        order = session.table.state.turn_order
        if not (order and _is_theirs(order.places[order.turn], player)):
            raise DicecamError("It is not your turn")
        session.table.apply(events.PassTurn(1))
    return view(session, player)


@router.patch("/rolls/{roll_id}/dice/{die_id}")
def answer(session: TheSession, player: ThePlayer, roll_id: str, die_id: int, to: Correction) -> RollRecord:
    """Answers the question about one of the player's own dice."""
    with session.table.lock:
        _check_in_question(session, player, roll_id, die_id)
        before = session.table.roll(roll_id)
        record = session.table.edit(roll_id, lambda roll: to.applied(roll, die_id))
        after = session.table.roll(roll_id)
    # This takes the settings' lock, which must never be waited for with the table locked.
    session.playing.hear_answers(before, after)
    return _as_public(session, record)


@router.delete("/rolls/{roll_id}/dice/{die_id}")
def deny(session: TheSession, player: ThePlayer, roll_id: str, die_id: int) -> RollRecord:
    """Says that a thing in question is no die, or was not thrown."""
    with session.table.lock:
        if _check_in_question(session, player, roll_id, die_id)["doubt"] not in _DENIABLE:
            raise DicecamError("Only the console can leave a die out")
        return _as_public(session, session.table.leave_out(roll_id, die_id))


@router.post("/rolls/{roll_id}/dice/{die_id}/rethrow")
def ask_for_rethrow(session: TheSession, player: ThePlayer, roll_id: str, die_id: int) -> RollRecord:
    """Lets the next such die replace one of the player's own that holds up a verdict."""
    return _want_rethrow(session, player, roll_id, die_id, True)


@router.delete("/rolls/{roll_id}/dice/{die_id}/rethrow")
def cancel_rethrow(session: TheSession, player: ThePlayer, roll_id: str, die_id: int) -> RollRecord:
    """Withdraws that request."""
    return _want_rethrow(session, player, roll_id, die_id, False)


@router.post("/rolls/{roll_id}/follow-up")
def follow_up(session: TheSession, player: ThePlayer, roll_id: str, choice: FollowUpChoice) -> RollRecord:
    """Asks for one of the `follow_ups` of the player's own roll."""
    with session.table.lock:
        _own_roll(session, player, roll_id)
        asked = session.table.edit(
            roll_id, lambda roll: corrections.ask_for_follow_up(roll, choice.name, choice.dice)
        )
        return _as_public(session, asked)


@router.get("/rolls/{roll_id}/pictures/{number}")
def picture(
    session: TheSession, player: ThePlayer, roll_id: str, number: Annotated[int, Path(ge=0, le=10**6)]
) -> Response:
    """Gives a picture that was taken of the player's own tray."""
    record = session.log.public(roll_id)
    dice = [die for die in record["dice"] if die["picture"] == number] if record else []
    is_own = any(die["signed"] and die["owner_id"] == player.id for die in dice)
    if not (is_own and (jpeg := session.log.public_picture(roll_id, number))):
        raise HTTPException(404, "there is no such picture of your tray")
    return Response(jpeg, media_type="image/jpeg")


def _want_rethrow(session: Session, player: Player, roll_id: str, die_id: int, wanted: bool) -> RollRecord:
    with session.table.lock:
        # A doubt that cannot change the verdict must not buy a second try.
        if not _check_in_question(session, player, roll_id, die_id)["question"]:
            raise DicecamError("That die holds up no verdict: only the console can have it thrown again")
        record = session.table.edit(roll_id, lambda roll: corrections.ask_for_rethrow(roll, die_id, wanted))
        return _as_public(session, record)


def _is_theirs(seat: OrderPlace, player: Player) -> bool:
    return seat.player == player.id or called(seat.name, [player]) is not None


def _has_a_place(session: Session, player: Player) -> bool:
    """In the order that is running, while no other is being rolled. The GM can always use one more."""
    state = session.table.state
    if player.gm or not state.turn_order or any(it.seat == ORDER_SEAT for it in state.public.open):
        return False
    return any(_is_theirs(seat, player) for seat in state.turn_order.places)


def _has_camera(session: Session, player: Player) -> bool:
    return any(
        tray.status.connected for tray in session.trays if tray.settings.owner in (None, GM_ID, player.id)
    )


def _version(session: Session) -> str:
    trays = tuple((tray.settings.owner, tray.settings.phone, tray.status.connected) for tray in session.trays)
    return f"{session.table.state.public.revision}-{hash(trays):x}"


def _public_rolls(session: Session) -> list[RollRecord]:
    return [it for it in messages.recent_rolls(session, PLAYER, _ROLLS_SEARCHED) if not it["undone"]]


def _is_own(record: RollRecord, player: Player) -> bool:
    return record["player"] == player.id or any(
        die["owner_id"] == player.id and record["kind"] == "initiative" for die in record["dice"]
    )


def _rolls_to_show(recent: list[RollRecord], player: Player) -> list[RollRecord]:
    own = [record for record in recent if _is_own(record, player)]

    def is_current(record: RollRecord) -> bool:
        # An attack and its damage die are two rolls of one throw.
        return record["state"] == "unsure" or (record["at"], record["time_s"]) == (
            own[0]["at"],
            own[0]["time_s"],
        )

    return [record for record in recent if record is recent[0] or (record in own and is_current(record))]


def _shown(session: Session, record: RollRecord, player: Player) -> OwnRoll:
    declaration, is_own = stored_declaration(record["declaration"]), _is_own(record, player)
    targets = _targets(session, declaration) if is_own and not record["outcome"] else []
    return {"roll": record, "entry": declaration.entry, "targets": targets, "is_own": is_own}


def _own_notice(session: Session, player: Player) -> Notice | None:
    return next(
        (it for it in session.table.state.public.open if it.seat == player.id and it.declaration_id), None
    )


def _own_roll(session: Session, player: Player, roll_id: str) -> RollRecord:
    record = session.log.public(roll_id)
    if record is None or record["undone"] or not _is_own(record, player):
        raise DicecamError("That is not one of your rolls")
    _check_not_held(session, roll_id)
    return record


def _check_not_held(session: Session, roll_id: str) -> None:
    """Even a refusal could tell of its secret dice."""
    if session.table.state.holding or session.table.roll(roll_id).held:
        raise DicecamError("The GM is holding rolls back: try again once they are revealed")


def _check_in_question(session: Session, player: Player, roll_id: str, die_id: int) -> DieRecord:
    record = _own_roll(session, player, roll_id)
    for die in record["dice"]:
        is_theirs = die["owner_id"] == player.id or (not die["signed"] and record["player"] == player.id)
        if die["id"] == die_id and is_theirs and (die["question"] or not die["sure"]):
            return die
    raise DicecamError("That die is not in question: only the console can correct it")


def _as_public(session: Session, record: RollRecord) -> RollRecord:
    public = session.log.public(record["id"])
    assert public
    return public


def _targets(session: Session, declaration: Declaration) -> list[str]:
    """Those that the game file offers for a roll with a d20 in it."""
    if not (declaration.using and any(dice.shape == "d20" for dice in declaration.pool)):
        return []
    controls = session.form(_by_name(session, declaration))["controls"]
    options = next((it.get("options", []) for it in controls if it["name"] == "against"), [])
    return [str(option["value"]) for option in options]


def _aimed(
    session: Session, was: Declaration, against: str, record: RollRecord | None = None
) -> dict[str, Any]:
    targets = [] if record and record["outcome"] else _targets(session, was)
    if not targets:
        raise DicecamError("That roll takes no target from your phone: use the console")
    form = session.form(_by_name(session, was))
    return (
        session.form({**form["values"], "against": choose_name(against, targets, "target")})["fields"] or {}
    )


def _by_name(session: Session, declaration: Declaration) -> dict[str, Any]:
    player = called(declaration.who, session.table.state.players)
    return {**declaration.own_fields, "who": character_of(session, player) if player else declaration.who}


def _unnamed_roll(recent: list[RollRecord], player: Player) -> RollRecord | None:
    """The table's latest roll, or their own latest if that one is somebody else's."""
    is_free = recent and (not recent[0]["who"] or called(recent[0]["who"], [player]))
    latest = recent[0] if is_free else next((it for it in recent if it["player"] == player.id), None)
    is_clear = (
        latest and latest["declared"] and not (latest["player"] == player.id and variations(roll_of(latest)))
    )
    return None if is_clear else latest


def _names(session: Session, record: RollRecord, player: Player) -> list[Name]:
    roll = roll_of(record)
    likely = variations(roll) or suggestions(session, roll, player)[:_MOST_NAMES]
    return [{**each, "label": each["label"].removeprefix(f"{player.name}: ")} for each in likely]


def _choose(label: str, choices: Iterable[Name]) -> Name:
    for choice in choices:
        if choice["label"] == label:
            return choice
    raise DicecamError(f"{quoted(label)} is not one of your rolls")
