"""The faces of the die under test, from the name that a user gives it."""

import re
from typing import TypeVar

from dicecam.dice import FACES, FATE_FACES, GO_FIRST_FACES
from dicecam.errors import DicecamError
from dicecam.text import name_key, quoted

MAX_FACES = 1000

Side = int | str
"""A number, or a face's symbols in words."""
_Sides = TypeVar("_Sides", bound=tuple[Side, ...])


def faces_of(die: str) -> tuple[int, ...]:
    """The faces of "d20", of "d%" (1 to 100), of a Go First numbering "A" to "D", or as listed: "1,1,2,3"."""
    if re.fullmatch(r"\s*-?\d{1,9}([\s,;]+-?\d{1,9})+[\s,;]*", die):
        return checked(tuple(int(face) for face in re.findall(r"-?\d+", die)))
    key = name_key(die)
    if (letter := key.removeprefix("gofirst").upper()) in GO_FIRST_FACES:
        return GO_FIRST_FACES[letter]
    if key in ("df", "fate"):
        return FATE_FACES
    if key == "d%":
        return tuple(range(1, 101))
    if sides := re.fullmatch(r"(?:1?d)?(\d{1,4})", key):
        return FACES.get(f"d{sides[1]}") or checked(tuple(range(1, int(sides[1]) + 1)))
    raise DicecamError(
        f"unknown die {quoted(die)}: give one die such as d20, a Go First numbering from A to D,"
        " or its faces such as 1,1,2,2,3,3"
    )


def checked(faces: _Sides) -> _Sides:
    if len(set(faces)) < 2 or len(faces) > MAX_FACES:
        raise DicecamError(f"a die needs at least 2 different faces, and at most {MAX_FACES} in all")
    return faces


def not_a_face(value: Side, faces: tuple[Side, ...]) -> str:
    """Says that the die has no such face, and which die may have been meant."""
    hint = "check the roll, or the die that was named"
    if faces == FACES["d100"] and value in range(1, 101):
        hint = "d100 is the tens die alone, and d% is 1 to 100"
    elif faces in (FACES["d12"], *GO_FIRST_FACES.values()):
        for letter, own in GO_FIRST_FACES.items():
            hint = f"on Go First Dice it is on numbering {letter}" if value in own else hint
    return f"{value} is not a face of this die: {hint}"
