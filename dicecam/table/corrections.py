"""What people may change about a roll after the camera has had its say. Pure functions."""

from collections.abc import Sequence
from dataclasses import replace

from dicecam.dice import FACES, Reading
from dicecam.errors import DicecamError
from dicecam.rules import State
from dicecam.rules.fields import colour as colour_name
from dicecam.rules.verdict import GM, PLAYER
from dicecam.table.roll import Roll
from dicecam.table.throws import with_dice
from dicecam.text import choose_name


def correct_die(
    roll: Roll,
    die_id: int,
    value: int,
    shape: str | None = None,
    colour: str | None = None,
    side: str | None = None,
) -> Roll:
    """Settles every doubt about the die. What is not given stays as it was read."""
    die = roll.die(die_id)
    was = die.reading
    shape = choose_name(shape, FACES, "shape") if shape else was.shape
    colour = colour_name(colour) if colour else was.colour
    # A role came with the colour that the set took the die for.
    role = was.role if colour == was.colour else None
    role = choose_name(side, (PLAYER, GM), "side") if side else role
    reading = Reading(shape, 10 if (shape, value) == ("d10", 0) else value, colour, was.box, role=role)
    changed = roll.updated(replace(die, reading=reading, seen=die.seen or was, rethrow=False))

    # The rules know which faces there are: a Go First d12 goes up to 48, and a taught die may show anything.
    with_usual_face = changed.updated(replace(die, reading=replace(reading, value=FACES[shape][0])))
    if changed.verdict.state is State.IMPOSSIBLE and with_usual_face.verdict.state is not State.IMPOSSIBLE:
        raise DicecamError(changed.verdict.headline)
    return replace(changed, corrected=True)


def remove_die(roll: Roll, die_id: int) -> Roll:
    changed = roll.without(roll.die(die_id))
    if not changed.dice:
        raise DicecamError("That is the roll's only die: undo the roll instead")
    return replace(changed, corrected=True)


def add_dice(roll: Roll, readings: Sequence[Reading]) -> Roll:
    """For dice that the camera missed."""
    return replace(with_dice(roll, [(None, reading) for reading in readings]), corrected=True)


def ask_for_rethrow(roll: Roll, die_id: int) -> Roll:
    return roll.updated(replace(roll.die(die_id), rethrow=True))
