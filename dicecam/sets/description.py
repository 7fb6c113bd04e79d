"""What a set says about its dice: the whole of a .toml set, and the head of a taught set's index."""

from typing import Any

from dicecam.errors import DicecamError
from dicecam.rules.fields import whole_number
from dicecam.rules.section import Section
from dicecam.sets.cancelling import pairs_text, parse_pairs
from dicecam.sets.dice_set import MAX_KINDS, DiceSet
from dicecam.sets.die_kinds import DieKind, describe_die
from dicecam.sets.markings import parse_markings
from dicecam.text import choose_name, name_key

VERSION = 2
"""It added symbols, `cancels` and `fate`."""


def describe(dice_set: DiceSet) -> dict[str, Any]:
    dice = {
        kind.name: {key: value for key, value in kind.to_json().items() if value and key != "name"}
        for kind in dice_set.kinds
    }
    newer = {"cancels": pairs_text(dice_set.cancels), "fate": dice_set.is_fate}
    newer = {key: value for key, value in newer.items() if value}
    # The oldest version that can hold the set, so that a friend with an older dicecam can open it.
    version = VERSION if newer or any(kind.has_symbols for kind in dice_set.kinds) else 1
    return {"version": version, "go_first": dice_set.is_go_first, **newer, "dice": dice}


def read_description(description: object, name: str, source: str) -> DiceSet:
    """`source` is what errors call the file."""
    file = Section(description, source)
    # First, because a newer version may have keys that this one would refuse.
    version = next((entry for entry in file.entries() if name_key(entry.name) == "version"), None)
    if version is None:
        raise file.error(f"this is not a set of dice, which starts with version = {VERSION}")
    version.read(_check_version)
    keys = file.fixed_keys("version", "go_first", "fate", "cancels", "dice")
    dice = keys.table("dice")
    if len(dice.entries()) > MAX_KINDS:
        raise dice.error(f"a set holds at most {MAX_KINDS} kinds of die")
    go_first = keys.optional("go_first", lambda typed: choose_name(typed, ("true", "false"), "answer"))
    fate = keys.optional("fate", lambda typed: choose_name(typed, ("true", "false"), "answer"))
    cancels = keys.optional("cancels", parse_pairs) or ()
    return DiceSet(
        name, go_first == "true", tuple(dice.each(_read_kind).values()), (), cancels, fate == "true"
    )


def _check_version(typed: str) -> None:
    if not 1 <= whole_number(typed, "the version") <= VERSION:
        raise DicecamError(f"this dicecam reads version {VERSION} of the set format: upgrade it")


def _read_kind(die: Section) -> DieKind:
    keys = die.fixed_keys("shape", "colour", "faces", "role")
    faces = None
    if entry := keys.found.get("faces"):
        faces = ", ".join(map(str, entry.value)) if isinstance(entry.value, list) else entry.read(str)
        with entry.blamed():
            parse_markings(faces)
    shape = keys.required("shape", str, "d6")
    with die.blamed():
        return describe_die(die.name, shape, keys.optional("colour", str), faces, keys.optional("role", str))
