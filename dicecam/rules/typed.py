"""Dice whose values were typed, not seen."""

import re

from dicecam.dice import FACES, Reading
from dicecam.errors import DicecamError
from dicecam.rules.candidate import face_problem
from dicecam.rules.fields import items, role_of, shape, whole_number
from dicecam.rules.go_first_dice import NUMBERING_OF
from dicecam.rules.limits import MAX_DICE_JUDGED
from dicecam.rules.verdict import GM, PLAYER
from dicecam.text import choose_name, quoted

_SIDES = ("black", "white", "green", "red", "blue", PLAYER, GM)


def parse_dice(text: str, side: str | None = None) -> list[Reading]:
    """Readings for "41,8,11" on a Go First colour, or for "d6=3,d8=4" on "player", "gm" or no side."""
    typed = items(text, r"[\s,;+]+")
    if len(typed) > MAX_DICE_JUDGED:
        raise DicecamError(f"{len(typed)} dice are too many for one roll: the limit is {MAX_DICE_JUDGED}")
    side = choose_name(side, _SIDES, "side") if side else None
    if side is None or side in (PLAYER, GM):
        return [_ordinary_die(item, side) for item in typed]
    return [_go_first_die(item, side) for item in typed]


def _go_first_die(item: str, colour: str) -> Reading:
    value = whole_number(item, f"the value of a {colour} die")
    if value not in NUMBERING_OF:
        raise DicecamError(f"a {role_of(colour)} Go First die cannot show {value}: its faces are 1 to 48")
    return Reading("d12", value, colour)


def _ordinary_die(item: str, role: str | None) -> Reading:
    match = re.fullmatch(r"([^=]+)=([^=]+)", item.replace("d%", "d100"))
    if not match:
        raise DicecamError(f"write each die with its value, such as d6=3, not {quoted(item)}")
    die_shape = shape(match[1])
    value = whole_number(match[2], f"the value of a {die_shape}")
    die = Reading(die_shape, 10 if (die_shape, value) == ("d10", 0) else value, role=role)
    if die.value not in FACES[die_shape]:
        raise DicecamError(face_problem(die))
    return die
