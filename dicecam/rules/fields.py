"""The values that declare a roll, taken as people type them."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer

from dicecam.dice import COLOURS, FACES, GO_FIRST_FACES, ROLES
from dicecam.errors import DicecamError
from dicecam.rules.limits import MAX_FACES, MAX_POOL, MAX_SIDES
from dicecam.text import choose_name, find_name, listed, name_key, quoted, words, yes_or_no

MODIFIER_SIZES = (2, 3, 4)

_DICE = re.compile(r"(?:(\d{1,2}) ?)?d ?(\d+)")


def plain(text: object) -> str:
    """Lower case, with full-width characters and typographic dashes as their keyboard forms."""
    keyboard = re.sub("[\u2010-\u2015\u2212\u02d7\u2796]", "-", unicodedata.normalize("NFKC", str(text)))
    return " ".join(keyboard.lower().split())


def items(value: object, separators: str = r"[\s,;]+") -> list[Any]:
    """A list, or a text such as "41, 8 11", as its items."""
    if isinstance(value, list | tuple):
        return [item for part in value for item in items(part, separators)]
    text = re.sub(r" ?[=:] ?", "=", plain(value))
    return [item.strip() for item in re.split(separators, text) if item.strip()]


def whole_number(value: object, what: str) -> int:
    match = re.fullmatch(r"([+-]?\d{1,9})(?:\.0+)?", plain(value))
    if not match:
        raise DicecamError(f"{what} must be a whole number, not {quoted(value)}")
    return int(match[1])


def dice_count(value: object) -> int:
    count = whole_number(value, "a number of dice")
    if not 0 <= count <= MAX_POOL:
        raise DicecamError(f"a number of dice must be from 0 to {MAX_POOL}, not {count}")
    return count


def shapes(value: object) -> tuple[str, ...]:
    """Dice such as "d6, d8", "d6 + d8" or "2d6", one shape for each die."""
    text = plain(words(",".join(map(str, value)) if isinstance(value, list | tuple) else value))
    dice = _DICE.findall(text)
    if _DICE.sub("", text).strip(" ,;+") or any(f"d{sides}" not in FACES for _, sides in dice):
        raise DicecamError(f"{quoted(text)} is not a die: write d4, d6, d8, d10, d12 or d20")
    return tuple(f"d{sides}" for count, sides in dice for _ in range(int(count or 1)))


def shape(value: object) -> str:
    found = shapes(f"d{value}" if plain(value).isdigit() else value)
    if len(found) != 1:
        raise DicecamError(f"{quoted(value)} must be one die, such as d6")
    return found[0]


def any_shape(value: object) -> str:
    """As `shape`, but also a die that can only be typed, such as a d7 or a d60."""
    match = re.fullmatch(r"(?:1? ?d ?)?(\d{1,9})", plain(value))
    if not match:
        return shape(value)
    if not 1 <= int(match[1]) <= MAX_SIDES:
        raise DicecamError(f"a die has from 1 to {MAX_SIDES} sides, not {match[1]}")
    return f"d{int(match[1])}"


def usual_faces(shape: str) -> tuple[int, ...]:
    """Those of an ordinary die of any shape."""
    return FACES.get(shape) or tuple(range(1, int(shape[1:]) + 1))


def colour(name: str) -> str:
    """A standard colour in its standard spelling. A user's own colour is left as it is."""
    return find_name(name, COLOURS) or words(name)


def role_of(colour_name: str) -> str:
    """The Go First role of a colour. Bought sets have green where the rules have white."""
    return "white" if name_key(colour_name) == "green" else colour(colour_name).lower()


def modifier_sizes(value: object) -> tuple[int, ...]:
    sizes = tuple(whole_number(item, "a bonus or penalty") for item in items(value))
    for size in sizes:
        if size not in MODIFIER_SIZES:
            raise DicecamError(f"a bonus or penalty is {listed(MODIFIER_SIZES, 'or')}, not {size}")
    return sizes


def _colours(value: object) -> tuple[str, ...]:
    # Not split at spaces: a user's own colour may be "dark red".
    return tuple(colour(item) for item in items(value, "[,;]"))


def _numbering(value: object) -> tuple[tuple[str, str], ...]:
    typed = [f"{key}={letter}" for key, letter in value.items()] if isinstance(value, Mapping) else value
    numbering = {}
    for pair in items(typed):
        role, equals, letter = pair.partition("=")
        if not equals:
            raise DicecamError(f"write a numbering as black=A,white=B,red=C,blue=D, not {quoted(pair)}")
        role = choose_name(role_of(role), ROLES, "Go First colour")
        numbering[role] = choose_name(letter, GO_FIRST_FACES, "numbering")
    if len(set(numbering.values())) < len(numbering):
        raise DicecamError("two colours have the same numbering: give each of A, B, C and D to one colour")
    return tuple((role, numbering[role]) for role in ROLES if role in numbering)


def pairs(value: object, example: str) -> list[tuple[str, Any]]:
    """A mapping, or a text such as "red=purple, blue=dark teal", as its names with their values."""
    if isinstance(value, Mapping):
        return [(words(name), each) for name, each in value.items()]
    found = [re.split("[=:]", pair) for pair in re.split("[,;]", str(value)) if pair.strip()]
    if any(len(pair) != 2 for pair in found):
        raise DicecamError(f"write it as {example}, not {quoted(value)}")
    return [(words(name), each) for name, each in found]


def _role_colours(value: object) -> tuple[tuple[str, str], ...]:
    given = {
        choose_name(role_of(role), ROLES, "Go First colour"): colour(str(name))
        for role, name in pairs(value, "red=purple")
    }
    return tuple((role, given[role]) for role in ROLES if given.get(role, role) != role)


def _faces(value: object) -> tuple[tuple[str, tuple[int, ...]], ...]:
    dice = [f"{side}{shape}" for side in ("", "player ", "gm ") for shape in FACES]
    given = {}
    for die, faces in pairs(value, "d6=1 1 2 2 3 3"):
        numbers = sorted(whole_number(face, "a face") for face in items(faces))
        if not 1 <= len(numbers) <= MAX_FACES:
            raise DicecamError(f"a die has from 1 to {MAX_FACES} faces, not {len(numbers)}")
        given[choose_name(die, dice, "die")] = tuple(numbers)
    return tuple(sorted(given.items()))


def _cancels(value: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(value, list | tuple) or any(len(items(pair, "/")) != 2 for pair in value):
        raise DicecamError(f"give the symbols that cancel as a list of pairs, not {quoted(value)}")
    return tuple((words(one), words(other)) for one, other in (items(pair, "/") for pair in value))


def _group_dice(value: object) -> tuple[tuple[str, str], ...]:
    """A group may be named again, or given a list, since each player has their own dice."""
    given = pairs(value, "hope=white,fear=black")
    # Among several sets a die is called "ann: red d12", whose colon `items` takes for an equals sign.
    found = {(name_key(group), die.replace("=", ": ")) for group, dice in given for die in _colours(dice)}
    return tuple(sorted(found))


def by_group(pairs: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    return {group: [die for own, die in pairs if own == group] for group, _ in pairs}


def one_of(what: str, *names: str) -> BeforeValidator:
    return BeforeValidator(lambda typed: choose_name(str(typed), names, what))


Words = Annotated[str | None, BeforeValidator(words)]
Count = Annotated[int | None, BeforeValidator(dice_count)]
Shape = Annotated[str | None, BeforeValidator(shape)]
Shapes = Annotated[tuple[str, ...], BeforeValidator(shapes)]
Modifiers = Annotated[tuple[int, ...], BeforeValidator(modifier_sizes)]
Colours = Annotated[tuple[str, ...], BeforeValidator(_colours)]
Cancels = Annotated[tuple[tuple[str, str], ...], BeforeValidator(_cancels)]
Switch = Annotated[bool, BeforeValidator(yes_or_no)]

AS_MAPPING = PlainSerializer(lambda pairs: dict(pairs))
"""Mappings are kept as pairs, so that a declaration can be hashed."""
Numbering = Annotated[tuple[tuple[str, str], ...], BeforeValidator(_numbering), AS_MAPPING]
RoleColours = Annotated[tuple[tuple[str, str], ...], BeforeValidator(_role_colours), AS_MAPPING]
Faces = Annotated[tuple[tuple[str, tuple[int, ...]], ...], BeforeValidator(_faces), AS_MAPPING]
GroupDice = Annotated[tuple[tuple[str, str], ...], BeforeValidator(_group_dice), PlainSerializer(by_group)]
