"""Saying what a roll is for: afterwards, or beforehand with one tap."""

from collections.abc import Mapping
from typing import Any

from dicecam.rules import declare
from dicecam.session.session import Session
from dicecam.table import events
from dicecam.table.record import RollRecord


def name_roll(session: Session, roll_id: str, fields: Mapping[str, Any]) -> RollRecord:
    """Judges the same dice again. A roller's name alone leaves the rest of the declaration as it is."""
    was = session.table.roll(roll_id).declaration
    if fields.keys() == {"who"}:
        declaration = declare({**was.to_json(), **fields})
    else:
        declaration = session.declaration({"one_set": was.one_set, **fields})
    return session.table.apply_to(roll_id, lambda roll: events.Name(roll, declaration))
