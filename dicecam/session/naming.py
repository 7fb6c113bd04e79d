"""Saying what a roll is for: afterwards, or beforehand with one tap."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from typing_extensions import TypedDict

from dicecam.rules import Declaration, declare, likely_names
from dicecam.session.session import Session
from dicecam.table import events
from dicecam.table.players import Player
from dicecam.table.record import RollRecord
from dicecam.table.roll import stored_declaration
from dicecam.text import find_name

_ROLLS_REMEMBERED = 60
_MOST_BUTTONS = 60


class Name(TypedDict):
    """What one tap can call a roll."""

    label: str
    fields: dict[str, Any]


def name_roll(session: Session, roll_id: str, fields: Mapping[str, Any]) -> RollRecord:
    """Judges the same dice again. A roller's name alone leaves the rest of the declaration as it is."""
    was = session.table.roll(roll_id).declaration
    if fields.keys() == {"who"}:
        declaration = declare({**was.to_json(), **fields})
    else:
        declaration = session.declaration({"one_set": was.one_set, **fields})
    return session.table.apply_to(roll_id, lambda roll: events.Name(roll, declaration))


def suggestions(session: Session, roll_id: str, who: str | None = None) -> list[Name]:
    """What the roll may have been for, likeliest first. With `who`, only that player's rolls."""
    roll, order = session.table.roll(roll_id), session.table.state.turn_order
    to_play = order and find_name(order.places[order.turn].name, (each.name for each in everybody(session)))
    rollers = [who] if who else [name for name in (roll.verdict.who, to_play) if name]
    likely = likely_names(
        [die.reading for die in roll.dice],
        roll.declaration,
        session.game,
        who=rollers,
        recent=_declared_lately(session, with_held=who is None),
        mat=roll.mat,
        throws=[die.throw for die in roll.dice],
        owners=[die.owner for die in roll.dice],
    )
    names = [Name(label=label, fields=fields) for label, fields in likely]
    if who:
        names = [name for name in names if find_name(name["fields"].get("who", ""), [who])]
    if rollers and not (roll.verdict.who or roll.verdict.ranking):
        names.append(Name(label=rollers[0], fields={"who": rollers[0]}))
    return names


def everybody(session: Session) -> list[Player]:
    """The players, and then the game's other characters."""
    players = session.settings.players
    known = [player.name for player in players]
    characters = session.game.characters if session.game else ()
    return [
        *players,
        *(Player.model_construct(name=name) for name in characters if not find_name(name, known)),
    ]


def rolls_of(session: Session, who: str) -> list[Name]:
    """A character's named rolls. Somebody who is in no game file gets what they have rolled lately."""
    if named := list(islice(session.game.named_rolls(who) if session.game else (), _MOST_BUTTONS)):
        return [Name(label=label, fields=fields) for label, fields in named]
    own = (each for each in _declared_lately(session, with_held=False) if find_name(each.who or "", [who]))
    by_label = {each.title.removeprefix(f"{each.who}: "): each for each in reversed(list(own))}
    return [Name(label=label, fields=roll.own_fields) for label, roll in sorted(by_label.items())]


def _declared_lately(session: Session, with_held: bool) -> list[Declaration]:
    """Newest first. A turn order is nobody's own roll, and is seldom the next."""
    rolls = (
        stored_declaration(record["declaration"])
        for record in session.log.recent(_ROLLS_REMEMBERED)
        if record["declared"] and not record["undone"] and (with_held or not record["held"])
    )
    return [roll for roll in rolls if not roll.is_order]
