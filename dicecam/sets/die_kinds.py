"""One kind of die in a set, and how people write it."""

import re
from dataclasses import dataclass
from typing import Any

from dicecam.dice import FACES, GO_FIRST_FACES
from dicecam.errors import DicecamError
from dicecam.rules import fields
from dicecam.rules.verdict import GM, PLAYER
from dicecam.text import choose_name, find_name, listed, name_key, quoted

ROLES = (PLAYER, GM, *fields.ROLES)
MAX_FACES = 100
_MAX_FACES_TEXT = 2000

_NUMBER = r"[+-]?\d{1,6}"
_FACE = re.compile(rf"[\s,;]*(?:(?P<logo>[^\s,;=\d+-][^,;=]*?) ?= ?)?(?P<value>{_NUMBER})(?=[\s,;]|$)[\s,;]*")


@dataclass(frozen=True)
class Face:
    value: int
    logo: str | None = None
    """What the user calls the picture that stands for the value."""

    def __str__(self) -> str:
        return f"{self.logo}={self.value}" if self.logo else str(self.value)


@dataclass(frozen=True)
class DieKind:
    """Dice that look alike and count alike."""

    name: str
    shape: str
    faces: tuple[Face, ...]
    colour: str | None = None
    role: str | None = None

    @property
    def values(self) -> tuple[int, ...]:
        """Each once, although a number may be on several faces."""
        return tuple(sorted({face.value for face in self.faces}))

    @property
    def numbering(self) -> str | None:
        """A to D for a Go First die."""
        return next((letter for letter, faces in GO_FIRST_FACES.items() if faces == self.values), None)

    @property
    def go_first_role(self) -> str | None:
        role = self.role if self.role in fields.ROLES else fields.role_of(self.colour or "")
        return role if role in fields.ROLES else None

    @property
    def faces_text(self) -> str:
        """As `describe_die` takes them."""
        has_logos = any(face.logo for face in self.faces)
        return self.numbering if self.numbering and not has_logos else ", ".join(map(str, self.faces))

    def value_of(self, typed: object) -> int:
        """The face that a number, or the name of a logo, stands for."""
        logos = {face.logo: face.value for face in self.faces if face.logo}
        if logo := find_name(str(typed), logos):
            return logos[logo]
        text = fields.plain(typed)
        if re.fullmatch(_NUMBER, text):
            if int(text) in self.values:
                return int(text)
            if (self.shape, int(text)) == ("d10", 0) and 10 in self.values:
                return 10
        faces = listed(dict.fromkeys(self.faces), "or")
        raise DicecamError(f"{quoted(self.name)} has no face {quoted(typed)}: it shows {faces}")

    def to_json(self) -> dict[str, Any]:
        described = {"name": self.name, "shape": self.shape, "colour": self.colour}
        return {**described, "faces": self.faces_text, "role": self.role}


def describe_die(
    name: str | None, shape: str, colour: str | None = None, faces: str | None = None, role: str | None = None
) -> DieKind:
    """From typed text. With no name a die is called after its colour and shape."""
    shape = fields.shape(shape)
    colour = fields.colour(colour or "") or None
    name = fields.words(name or "")
    role = (role or "").strip()
    return DieKind(
        name if name_key(name) else fields.words(f"{colour or ''} {shape}"),
        shape,
        parse_faces(faces) if faces and faces.strip() else tuple(map(Face, FACES[shape])),
        colour,
        choose_name(fields.role_of(role), ROLES, "role") if role else None,
    )


def parse_faces(typed: str) -> tuple[Face, ...]:
    """A Go First numbering such as "A", or a list such as "1, 2, 3, 4, 5, skull=6"."""
    if letter := find_name(typed, GO_FIRST_FACES):
        return tuple(map(Face, GO_FIRST_FACES[letter]))
    if len(typed) > _MAX_FACES_TEXT:
        raise DicecamError(f"the list of faces is too long: the limit is {_MAX_FACES_TEXT} characters")
    text, faces = fields.plain(typed), []
    while text:
        match = _FACE.match(text)
        if match is None:
            raise DicecamError(
                f"cannot read the faces from {quoted(text)} on: list every face, as in 1, 2, 3, 4, 5, skull=6"
            )
        faces.append(Face(int(match["value"]), match["logo"] and fields.words(match["logo"])))
        text = text[match.end() :]
    if len(faces) > MAX_FACES:
        raise DicecamError(f"a die may have at most {MAX_FACES} faces, not {len(faces)}")
    logos = {face.logo: face.value for face in faces if face.logo}
    if twin := next((face.logo for face in faces if face.logo and logos[face.logo] != face.value), None):
        raise DicecamError(f"the logo {quoted(twin)} stands for two values: give it one")
    return tuple(faces)
